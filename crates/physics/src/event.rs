//! What happened while a world advanced.

use std::fmt;
use std::time::Duration;

use crate::{ConnectionId, ObjectId, Part, PlaneId};

/// Something that happened, with its own time, which may lie within a step.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// When it happened.
    pub time: Duration,
    /// What happened.
    pub kind: EventKind,
}

/// The kinds of [`Event`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum EventKind {
    /// A connection's force passed its tolerance, and it is gone for good.
    Break(ConnectionId),
    /// A contact's force passed its tolerance. The spheres pass through each other until clear.
    ContactBreak(ObjectId, ObjectId),
    /// A warning, given once in a world's life: two spheres were too soft to stop each other.
    TooSoft(ObjectId, ObjectId),
    /// A warning, given once in a world's life: a sphere has sunk wholly into a plane.
    Sunk(ObjectId, PlaneId),
    /// A notice, given once in a world's life: the engine takes steps shorter than the
    /// [longest step](crate::Builder::max_step) that it was given.
    #[non_exhaustive]
    StepShortened {
        /// The step demanded at that time. Later ones may be shorter still.
        step: Duration,
        /// What demands it.
        cause: Cause,
        /// Where the demand comes from.
        part: Part,
    },
}

/// What limits the length of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// A connection or contact is stiff for the masses that it moves.
    Stiffness,
    /// A connection or contact is heavily damped for the masses that it moves.
    Damping,
    /// Spheres move fast for their size, or a connection's ends for their distance.
    Speed,
    /// The air slows an object quickly.
    Air,
    /// Two objects that attract are close.
    Gravity,
    /// A driven object or a muscle has to be watched, as it may move at any time.
    Drive,
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Stiffness => "stiffness",
            Self::Damping => "damping",
            Self::Speed => "speed",
            Self::Air => "air resistance",
            Self::Gravity => "gravity",
            Self::Drive => "driven motion",
        })
    }
}

/// Events from steps that have run ahead of the time shown.
#[derive(Clone, Debug, Default)]
pub(crate) struct Queue(Vec<Event>);

impl Queue {
    pub fn push(&mut self, time: Duration, kind: EventKind) {
        self.0.push(Event { time, kind });
    }

    /// Moves the events that are due at `now` to `due`.
    pub fn release(&mut self, now: Duration, due: &mut Vec<Event>) {
        // Stable, so that events at one time keep their order however they are batched.
        if !self.0.is_sorted_by_key(|event| event.time) {
            self.0.sort_by_key(|event| event.time);
        }
        let count = self.0.partition_point(|event| event.time <= now);
        due.extend(self.0.drain(..count));
    }
}
