//! How scripted objects and muscles move.

use glam::Vec3;
use motile_timeline::Timeline;
use serde::{Deserialize, Serialize};
use std::{ops::Range, time::Duration};

/// What an object or a muscle plays, and how.
#[derive(Clone, Debug, PartialEq)]
pub struct Playback {
    /// Never empty.
    pub timeline: Timeline,
    pub looping: Looping,
    pub ping_pong: bool,
    pub speed: f64,
    pub carries_on: bool,
    pub delay: Duration,
    pub start: Option<Start>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Looping {
    #[default]
    Off,
    /// This many passes in all. 0 is for ever.
    Passes(u32),
}

/// Where the first pass begins.
#[derive(Clone, Debug, PartialEq)]
pub enum Start {
    Time(Duration),
    Label(Box<str>),
}

impl Start {
    /// On a timeline that has been resolved for its object.
    pub fn time(&self, timeline: &Timeline) -> Duration {
        match self {
            Self::Time(time) => timeline.duration().min(*time),
            Self::Label(name) => timeline.label(name).unwrap_or_default(),
        }
    }
}

/// Each of these objects starts `gap` later than the one before it.
#[derive(Clone, Debug, PartialEq)]
pub struct Stagger {
    pub objects: Range<usize>,
    pub gap: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Attachment {
    /// The index of an object.
    pub group: u32,
    /// What it hangs from, if it stays upright.
    pub pivot: Option<Vec3>,
}
