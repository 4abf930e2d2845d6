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
    pub eases_back: bool,
    /// It plays toward time 0: from `start`, or else from the end.
    pub is_backward: bool,
    pub delay: Duration,
    pub start: Option<Start>,
}

impl Playback {
    /// Roughly the most memory that a leader's measured way takes. Where paths or overlaps give it
    /// tables, those are far larger than the nodes.
    pub fn way_bytes(&self) -> usize {
        self.timeline.len().saturating_mul(if self.timeline.is_shared() { 160 } else { 64 << 10 })
    }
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
    pub joint: Joint,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Joint {
    Rigid,
    /// It hangs from this pivot.
    Upright(Vec3),
    /// So many metres behind, or else as far as the two are apart in the file.
    Trail(Option<f32>),
}

impl Attachment {
    pub fn is_trail(&self) -> bool {
        matches!(self.joint, Joint::Trail(_))
    }
}
