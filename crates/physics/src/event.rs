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
    /// A contact began. These come only when [asked for](crate::World::report_hits).
    #[non_exhaustive]
    Hit {
        /// One side. Of two objects, it is the one added first.
        object: ObjectId,
        /// The other side: a [`Part::Object`] or a [`Part::Plane`].
        partner: Part,
        /// How fast they closed, in m/s.
        speed: f64,
    },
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
