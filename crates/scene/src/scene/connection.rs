//! Connections.

use super::{Amount, Member, Playback};
use glam::DVec3;
use std::time::Duration;

/// A connection as the file describes it. [`Stage::connections`](crate::Stage::connections) tells
/// what it bears.
#[derive(Clone, Debug, PartialEq)]
pub struct Connection {
    pub(crate) ends: [u32; 2],
    pub(crate) spring: Member<Spring>,
}

impl Connection {
    /// The id, or `#n` for the nth connection if it has none. No two connections share one.
    pub fn id(&self) -> &str {
        self.spring.name()
    }

    /// The indices of its two objects in [`Scene::objects`](crate::Scene::objects).
    pub fn ends(&self) -> [usize; 2] {
        self.ends.map(|end| end as usize)
    }

    /// The x from which a muscle's timeline counts, within the range that a timeline takes.
    pub(crate) fn muscle_origin(&self, position: impl Fn(usize) -> DVec3) -> f64 {
        let [a, b] = self.ends().map(position);
        self.spring.length.map_or(a.distance(b).min(1e30), f64::from)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Spring {
    /// `None` for the distance at the start.
    pub length: Option<Amount>,
    pub stiffness: Option<Amount>,
    pub damping: Option<Amount>,
    pub tolerance: Option<Amount>,
    pub is_rope: bool,
    /// Kept apart, since few springs have it.
    pub change: Option<Box<Change>>,
}

impl Spring {
    pub fn playback(&self) -> Option<&Playback> {
        self.change.as_ref()?.playback.as_ref()
    }

    pub fn phase(&self) -> Duration {
        self.change.as_ref().map_or(Duration::ZERO, |change| change.phase)
    }
}

/// How a rest length changes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Change {
    pub yield_force: Option<Amount>,
    pub hardening: Option<Amount>,
    /// Makes it a muscle, whose rest length is the timeline's x.
    pub playback: Option<Playback>,
    /// How long the muscle has played by time 0.
    pub phase: Duration,
}
