//! The data that passes between the UI and the playback task.

use super::history::DragInput;
use super::recording::PlotSeries;
use super::selection::{Selection, SelectionDetails};
use motile_render::{RenderFrame, SceneStyle, Trails};
use motile_scene::{Stage, Totals};
use std::{sync::Arc, time::Duration};

/// What happens when playback reaches the scene's duration.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EndBehavior {
    Repeat,
    Stop,
    Continue,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlaybackSettings {
    /// Seconds of scene time for each second of wall-clock time.
    pub speed: f64,
    pub at_end: EndBehavior,
    pub shows_trails: bool,
    /// Whether ropes, cloths and lattices are drawn as objects and connections.
    pub shows_mesh: bool,
    pub selection: Option<Selection>,
}

impl Default for PlaybackSettings {
    fn default() -> Self {
        Self {
            speed: 1.0,
            at_end: EndBehavior::Repeat,
            shows_trails: false,
            shows_mesh: false,
            selection: None,
        }
    }
}

#[derive(Debug)]
pub enum PlaybackCommand {
    /// This much wall-clock time has passed.
    Tick(Duration),
    TogglePlay,
    Pause,
    StepForward,
    StepBack,
    Seek(Duration),
    /// Returns to time 0, and discards all dragging.
    Restart,
    Drag(DragInput),
    SetSettings(PlaybackSettings),
    SetStyle(Arc<SceneStyle>),
}

/// Everything that the UI shows of one instant.
#[derive(Debug)]
pub struct PlaybackSnapshot {
    pub frame: RenderFrame,
    pub time: Duration,
    pub duration: Duration,
    /// The end of the time bar: the duration, or the latest time reached beyond it.
    pub timeline_end: Duration,
    pub is_playing: bool,
    pub totals: Totals,
    pub selected: Option<SelectionDetails>,
    pub plots: PlotSeries,
    /// The stage's notices, and the reason why it stopped or refused a drag.
    pub warnings: Vec<String>,
}

/// A copy of the stage for an export, with its trails if they are switched on.
pub struct StageCopy {
    pub stage: Stage,
    pub trails: Option<Trails>,
}
