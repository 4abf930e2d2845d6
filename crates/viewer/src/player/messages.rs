//! What passes between the window and the player.

use super::{Curves, Grip, Part, Reading};
use crate::look::{Frame, Look};
use motile_scene::Totals;
use std::{sync::Arc, time::Duration};

/// What happens when the scene's duration is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Repeat,
    Stop,
    GoOn,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Settings {
    pub speed: f64,
    pub ending: Ending,
    pub shows_trails: bool,
    pub selection: Option<Part>,
}

impl Default for Settings {
    fn default() -> Self {
        Self { speed: 1.0, ending: Ending::Repeat, shows_trails: false, selection: None }
    }
}

#[derive(Debug)]
pub enum Command {
    /// This much time has passed on the wall.
    Tick(Duration),
    TogglePlay,
    Pause,
    StepForward,
    StepBack,
    Seek(Duration),
    /// Goes back to time 0, and forgets all dragging.
    Restart,
    Grip(Grip),
    Set(Settings),
    Restyle(Arc<Look>),
}

/// All that the window shows of one instant.
#[derive(Debug)]
pub struct Moment {
    pub frame: Frame,
    pub time: Duration,
    pub duration: Duration,
    /// The duration, or the latest time reached beyond it.
    pub span: Duration,
    pub is_playing: bool,
    pub totals: Totals,
    pub selected: Option<Reading>,
    pub curves: Curves,
    /// What the physics warned of, and why it stopped or refused a drag.
    pub messages: Vec<String>,
}
