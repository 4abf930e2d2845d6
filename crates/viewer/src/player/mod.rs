//! Plays a stage as the window tells it to. [`Player`] knows no thread and no wall clock, and
//! [`Remote`] runs one on a thread of its own.

mod history;
mod messages;
mod records;
mod remote;
mod selection;

#[cfg(test)]
mod tests;

pub use history::Grip;
pub use messages::{Command, Ending, Moment, Settings};
pub use records::Curves;
pub use remote::Remote;
pub use selection::{Part, Reading};

use crate::look::{Frame, Look, steps_per_slice};
use history::History;
use motile_scene::Stage;
use records::Records;
use std::{sync::Arc, time::Duration};

/// A single step takes this much of the time on the wall.
const STEP: Duration = Duration::from_nanos(16_666_667);
/// The most time on the wall that is ever owed, so that a heavy scene slows down and never piles up.
const MOST_OWED: Duration = Duration::from_millis(250);
/// Where a stage's clock ends.
const LAST_TIME: Duration = Duration::from_nanos(u64::MAX);

pub struct Player {
    history: History,
    records: Records,
    look: Arc<Look>,
    settings: Settings,
    goal: Duration,
    span: Duration,
    is_playing: bool,
    /// Whether the goal is one to jump to, and not to be watched on the way.
    is_seeking: bool,
    is_gripping: bool,
    trouble: Option<String>,
}

impl Player {
    pub fn new(stage: Stage, look: Arc<Look>, settings: Settings) -> Self {
        Self {
            records: Records::new(&stage, settings.selection),
            span: stage.duration(),
            is_playing: !stage.duration().is_zero(),
            history: History::new(stage),
            look,
            settings,
            goal: Duration::ZERO,
            is_seeking: false,
            is_gripping: false,
            trouble: None,
        }
    }

    pub fn obey(&mut self, command: Command) {
        let step = STEP.mul_f64(self.settings.speed);
        match command {
            Command::Tick(passed) => self.tick(passed),
            Command::TogglePlay if !self.is_playing => {
                if self.end().is_some_and(|end| self.time() >= end) {
                    self.seek(Duration::ZERO);
                }
                self.is_playing = self.end() != Some(Duration::ZERO);
            }
            Command::TogglePlay | Command::Pause => self.pause(),
            Command::StepForward => {
                self.pause();
                self.seek(self.goal.saturating_add(step));
            }
            Command::StepBack => {
                self.pause();
                self.seek(self.goal.saturating_sub(step));
            }
            Command::Seek(time) => self.seek(time),
            Command::Restart => {
                let stage = self.history.first_stage().clone();
                let fresh = Self::new(stage, Arc::clone(&self.look), self.settings);
                *self = Self { is_playing: self.is_playing && fresh.is_playing, ..fresh };
            }
            Command::Grip(grip) => self.grip(grip),
            Command::Set(settings) => {
                self.settings = settings;
                self.records.select(settings.selection);
            }
            Command::Restyle(look) => self.look = look,
        }
    }

    /// Does a slice of what is owed, and says whether there is more.
    pub fn work(&mut self) -> bool {
        if self.time() < self.goal {
            let stop = self.goal.min(self.records.next_after(self.time()));
            let steps = steps_per_slice(self.history.stage().scene());
            match self.history.advance_toward(stop, steps) {
                Ok(()) => self.records.note(self.history.stage()),
                Err(error) => {
                    self.trouble = Some(format!("Stopped: {error}"));
                    (self.goal, self.is_playing) = (self.time(), false);
                }
            }
            self.span = self.span.max(self.time());
        }
        self.is_seeking &= self.time() < self.goal;
        self.time() < self.goal
    }

    pub fn moment(&self) -> Moment {
        let stage = self.history.stage();
        let trails = |drawing: &mut _| {
            if self.settings.shows_trails {
                self.records.draw_trails(drawing, stage);
            }
        };
        let notices = stage.notices().iter().map(ToString::to_string);
        Moment {
            frame: Frame::new(&self.look, stage, trails),
            time: stage.time(),
            duration: stage.duration(),
            span: self.span,
            is_playing: self.is_playing,
            totals: stage.totals(),
            selected: self.records.reading(stage),
            curves: self.records.curves.clone(),
            messages: notices.chain(self.trouble.clone()).collect(),
        }
    }

    fn time(&self) -> Duration {
        self.history.stage().time()
    }

    /// A scene that has been pulled at goes on, so that it is not snatched from the hand.
    fn end(&self) -> Option<Duration> {
        let goes_on = self.settings.ending == Ending::GoOn || self.history.has_grips();
        (!goes_on).then(|| self.history.stage().duration())
    }

    fn tick(&mut self, passed: Duration) {
        if !self.is_playing || self.is_seeking {
            return;
        }
        match self.end() {
            Some(end) if self.time() >= end => {
                self.is_playing = self.settings.ending == Ending::Repeat && !end.is_zero();
                if self.is_playing {
                    self.seek(Duration::ZERO);
                }
            }
            end => {
                let [passed, most] = [passed, MOST_OWED].map(|it| it.mul_f64(self.settings.speed));
                let goal = self.goal.saturating_add(passed).min(self.time().saturating_add(most));
                self.goal = goal.min(end.unwrap_or(LAST_TIME));
            }
        }
    }

    fn pause(&mut self) {
        self.is_playing = false;
        if !self.is_seeking {
            self.goal = self.time();
        }
    }

    fn seek(&mut self, time: Duration) {
        self.grip(None);
        self.history.jump_toward(time);
        self.records.note(self.history.stage());
        (self.goal, self.is_seeking) = (time.clamp(self.time(), LAST_TIME), true);
        self.trouble = None;
    }

    fn grip(&mut self, grip: Grip) {
        if grip.is_none() && !self.is_gripping {
            return;
        }
        let result = self.history.grip(grip);
        self.is_gripping = grip.is_some() && result.is_ok();
        self.is_playing |= self.is_gripping;
        if result.is_ok() {
            if std::mem::take(&mut self.is_seeking) {
                self.goal = self.time();
            }
            self.records.forget_after(self.time());
            self.span = self.time().max(self.history.stage().duration());
        }
        self.trouble = result.err().map(|error| format!("Cannot drag: {error}"));
    }
}
