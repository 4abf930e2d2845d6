//! The playback state machine. Commands set a target time, and the stage catches up in slices.
//!
//! Wall-clock time arrives as [`PlaybackCommand::Tick`], so the tests need no clock.

use super::history::{DragInput, History};
use super::messages::{
    EndBehavior, PlaybackCommand, PlaybackSettings, PlaybackSnapshot, StageCopy,
};
use super::recording::PlaybackRecording;
use motile_render::{RenderFrame, SceneStyle, Trails, steps_per_slice};
use motile_scene::Stage;
use std::{sync::Arc, time::Duration};

/// The step buttons move by this much wall-clock time, times the speed.
const FRAME_STEP: Duration = Duration::from_nanos(16_666_667);
/// The target is at most this much wall-clock time ahead of the stage. So a scene that cannot keep
/// up plays in slow motion, and does not fall ever further behind.
pub const MAX_LAG: Duration = Duration::from_millis(250);
/// The end of a stage's clock.
const MAX_STAGE_TIME: Duration = Duration::from_nanos(u64::MAX);

pub struct PlaybackController {
    history: History,
    recording: PlaybackRecording,
    style: Arc<SceneStyle>,
    settings: PlaybackSettings,
    target_time: Duration,
    /// The scene's duration, or the latest time reached beyond it.
    timeline_end: Duration,
    is_playing: bool,
    /// Whether the target comes from a seek. Ticks are ignored until it is reached.
    is_seeking: bool,
    is_dragging: bool,
    /// Why the stage stopped, or refused a drag.
    error: Option<String>,
}

impl PlaybackController {
    /// It starts playing, unless the scene has no duration.
    pub fn new(stage: Stage, style: Arc<SceneStyle>, settings: PlaybackSettings) -> Self {
        debug_assert!(stage.time().is_zero(), "playback starts at time 0");
        let style = with_mesh(style, &stage, settings.shows_mesh);
        Self {
            recording: PlaybackRecording::new(&stage, settings.selection),
            timeline_end: stage.duration(),
            is_playing: !stage.duration().is_zero(),
            history: History::new(stage),
            style,
            settings,
            target_time: Duration::ZERO,
            is_seeking: false,
            is_dragging: false,
            error: None,
        }
    }

    /// It never advances the stage. [`advance`](Self::advance) does that.
    pub fn apply(&mut self, command: PlaybackCommand) {
        let step = FRAME_STEP.mul_f64(self.settings.speed);
        match command {
            PlaybackCommand::Tick(elapsed) => self.tick(elapsed),
            PlaybackCommand::TogglePlay if !self.is_playing => {
                if self.end_time().is_some_and(|end| self.time() >= end) {
                    self.seek(Duration::ZERO);
                }
                self.is_playing = self.end_time() != Some(Duration::ZERO);
            }
            PlaybackCommand::TogglePlay | PlaybackCommand::Pause => self.pause(),
            PlaybackCommand::StepForward => {
                self.pause();
                self.seek(self.target_time.saturating_add(step));
            }
            PlaybackCommand::StepBack => {
                self.pause();
                self.seek(self.target_time.saturating_sub(step));
            }
            PlaybackCommand::Seek(time) => self.seek(time),
            PlaybackCommand::Restart => {
                let stage = self.history.initial_stage().clone();
                let fresh = Self::new(stage, Arc::clone(&self.style), self.settings);
                *self = Self { is_playing: self.is_playing && fresh.is_playing, ..fresh };
            }
            PlaybackCommand::Drag(input) => self.drag(input),
            PlaybackCommand::SetSettings(settings) => {
                self.settings = settings;
                self.recording.select(settings.selection);
                self.set_style(Arc::clone(&self.style));
            }
            PlaybackCommand::SetStyle(style) => self.set_style(style),
        }
    }

    /// Simulates one slice. Returns whether the stage is still behind its target.
    pub fn advance(&mut self) -> bool {
        if self.time() < self.target_time {
            let stop = self.target_time.min(self.recording.next_sample_time(self.time()));
            let steps = steps_per_slice(self.history.stage().scene());
            match self.history.advance_toward(stop, steps) {
                Ok(()) => self.recording.record(self.history.stage()),
                Err(error) => {
                    self.error = Some(format!("Stopped: {error}"));
                    (self.target_time, self.is_playing) = (self.time(), false);
                }
            }
            self.timeline_end = self.timeline_end.max(self.time());
        }
        let is_behind = self.time() < self.target_time;
        self.is_seeking &= is_behind;
        is_behind
    }

    pub fn is_seeking(&self) -> bool {
        self.is_seeking
    }

    pub fn snapshot(&self) -> PlaybackSnapshot {
        let stage = self.history.stage();
        let draw_trails = |list: &mut _| {
            if self.settings.shows_trails {
                self.recording.draw_trails(list, stage);
            }
        };
        let notices = stage.notices().iter().map(ToString::to_string);
        PlaybackSnapshot {
            frame: RenderFrame::new(&self.style, stage, draw_trails),
            time: stage.time(),
            duration: stage.duration(),
            timeline_end: self.timeline_end,
            is_playing: self.is_playing,
            totals: stage.totals(),
            selected: self.recording.selection_details(stage),
            plots: self.recording.plots.clone(),
            warnings: notices.chain(self.error.clone()).collect(),
        }
    }

    pub fn copy_current_stage(&self) -> StageCopy {
        let trails = self.settings.shows_trails.then(|| self.recording.trails.clone());
        StageCopy { stage: self.history.stage().clone(), trails }
    }

    /// The copy is at time 0, before any dragging.
    pub fn copy_initial_stage(&self) -> StageCopy {
        let stage = self.history.initial_stage().clone();
        StageCopy { trails: self.settings.shows_trails.then(|| Trails::new(&stage)), stage }
    }

    fn set_style(&mut self, style: Arc<SceneStyle>) {
        self.style = with_mesh(style, self.history.stage(), self.settings.shows_mesh);
    }

    fn time(&self) -> Duration {
        self.history.stage().time()
    }

    /// The time at which playback stops or repeats. A scene that has been dragged has none, so that
    /// it does not rewind while the user is interacting with it.
    fn end_time(&self) -> Option<Duration> {
        let continues = self.settings.at_end == EndBehavior::Continue || self.history.has_drags();
        (!continues).then(|| self.history.stage().duration())
    }

    fn tick(&mut self, elapsed: Duration) {
        if !self.is_playing || self.is_seeking {
            return;
        }
        match self.end_time() {
            Some(end) if self.time() >= end => {
                self.is_playing = self.settings.at_end == EndBehavior::Repeat && !end.is_zero();
                if self.is_playing {
                    self.seek(Duration::ZERO);
                }
            }
            end => {
                let to_scene_time = |wall_time: Duration| wall_time.mul_f64(self.settings.speed);
                let target = self.target_time.saturating_add(to_scene_time(elapsed));
                let max_target = self.time().saturating_add(to_scene_time(MAX_LAG));
                self.target_time = target.min(max_target).min(end.unwrap_or(MAX_STAGE_TIME));
            }
        }
    }

    fn pause(&mut self) {
        self.is_playing = false;
        if !self.is_seeking {
            self.target_time = self.time();
        }
    }

    fn seek(&mut self, time: Duration) {
        self.drag(None);
        self.history.restore_before(time);
        self.recording.record(self.history.stage());
        (self.target_time, self.is_seeking) = (time.clamp(self.time(), MAX_STAGE_TIME), true);
        self.error = None;
    }

    fn drag(&mut self, input: DragInput) {
        if input.is_none() && !self.is_dragging {
            return;
        }
        let result = self.history.drag(input);
        self.is_dragging = input.is_some() && result.is_ok();
        self.is_playing |= self.is_dragging;
        if result.is_ok() {
            if std::mem::take(&mut self.is_seeking) {
                self.target_time = self.time();
            }
            self.recording.truncate_after(self.time());
            self.timeline_end = self.time().max(self.history.stage().duration());
        }
        self.error = result.err().map(|error| format!("Cannot drag: {error}"));
    }
}

fn with_mesh(style: Arc<SceneStyle>, stage: &Stage, shows_mesh: bool) -> Arc<SceneStyle> {
    match style.shows_mesh == shows_mesh {
        true => style,
        false => Arc::new(SceneStyle::with_mesh(stage.scene(), style.extent.clone(), shows_mesh)),
    }
}
