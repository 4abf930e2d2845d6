//! Events, and the queue that holds them until the world's time reaches them.

use std::fmt;
use std::time::Duration;

use crate::{ConnectionId, JointId, ObjectId, Part, PlaneId};

/// An overlap at the start is reported if it is over this fraction of the smaller shape.
pub(crate) const REPORTED_OVERLAP: f64 = 0.1;

/// Something that happened while a world advanced. Its time may lie between two steps.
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
    /// A connection's force exceeded its tolerance, so the connection broke permanently.
    Break(ConnectionId),
    /// A joint's force exceeded its tolerance, so the joint broke permanently.
    JointBreak(JointId),
    /// A joint, a rod or a string conflicts with others, so they give way for as long as that
    /// lasts. This is a [`Part::Joint`] or a [`Part::Connection`]. Up to eight of these warnings
    /// with the same time name one conflict, and no part is named twice.
    CannotHold(Part),
    /// A contact's force exceeded its tolerance. The objects pass through each other until they no
    /// longer overlap.
    ContactBreak(ObjectId, ObjectId),
    /// A contact began. Hits are reported only after a call to
    /// [`World::report_hits`](crate::World::report_hits).
    #[non_exhaustive]
    Hit {
        /// The object that hit. If two objects hit each other, this is the one with the lower
        /// [index](ObjectId::index).
        object: ObjectId,
        /// What it hit: a [`Part::Object`] or a [`Part::Plane`].
        partner: Part,
        /// The closing speed along the contact normal, in m/s.
        speed: f64,
    },
    /// A spring contact was too soft to stop two objects. A world gives this warning only once.
    TooSoft(ObjectId, ObjectId),
    /// A shape with a spring contact has sunk completely into a plane. A world gives this warning only once.
    Sunk(ObjectId, PlaneId),
    /// At the start, two shapes overlapped by more than a tenth of the smaller one, or a point was
    /// behind a plane. This is a [`Part::Pair`] or a [`Part::OnPlane`]. Hard shapes were moved
    /// apart, and a spring contact pushes them apart. A world gives at most one warning of each kind.
    StartsOverlapping(Part),
    /// The engine needs steps shorter than [`Builder::max_step`](crate::Builder::max_step). A world
    /// gives this notice only once.
    #[non_exhaustive]
    StepShortened {
        /// The step required at that time. Later steps may be shorter still.
        step: Duration,
        /// The criterion that requires it.
        cause: Cause,
        /// The part that requires it.
        part: Part,
    },
}

/// The criterion that limits the length of a time step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cause {
    /// A connection or contact is stiff for the masses that it moves.
    Stiffness,
    /// A connection or contact is heavily damped for the masses that it moves.
    Damping,
    /// Spheres move fast relative to their size, or a connection's ends relative to their distance.
    Speed,
    /// Air resistance slows an object quickly.
    Air,
    /// Two objects that attract are close.
    Gravity,
    /// A driven object or a muscle must be sampled often enough to follow its motion.
    Drive,
    /// Hard shapes touch, or are about to.
    Contact,
    /// A joint, a rod, a rope or a cloth turns quickly, or carries a load that is large for its masses.
    Joint,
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
            Self::Contact => "contact",
            Self::Joint => "motion or load",
        })
    }
}

/// Holds the events of the latest step, which may end later than the world's current time.
#[derive(Clone, Debug)]
pub(crate) struct EventQueue {
    events: Vec<Event>,
    /// One bit for each kind of warning that has been given.
    warned: u8,
    /// Only hits faster than this are reported.
    pub min_hit_speed: f64,
}

impl Default for EventQueue {
    fn default() -> Self {
        Self { events: Vec::new(), warned: 0, min_hit_speed: f64::INFINITY }
    }
}

impl EventQueue {
    pub fn push(&mut self, time: Duration, kind: EventKind) {
        self.events.push(Event { time, kind });
    }

    /// Queues a warning, unless the world has already given one of its kind.
    pub fn warn_once(&mut self, time: Duration, kind: EventKind) {
        let bit = match kind {
            EventKind::TooSoft(..) => 1,
            EventKind::Sunk(..) => 2,
            EventKind::StartsOverlapping(Part::OnPlane(..)) => 4,
            EventKind::StartsOverlapping(_) => 8,
            _ => 0,
        };
        debug_assert_ne!(bit, 0, "not a warning");
        if self.warned & bit == 0 {
            self.warned |= bit;
            self.push(time, kind);
        }
    }

    /// Adjusts the queue for a step that is cut short at `now`. Later breaks and hits are dropped,
    /// because they no longer happen. Other later events are moved to `now`.
    pub fn truncate(&mut self, now: Duration) {
        let is_undone = |kind| {
            matches!(kind, EventKind::Break(_) | EventKind::JointBreak(_) | EventKind::Hit { .. })
        };
        self.events.retain(|event| event.time <= now || !is_undone(event.kind));
        self.events.iter_mut().for_each(|event| event.time = event.time.min(now));
    }

    pub fn kinds_mut(&mut self) -> impl Iterator<Item = &mut EventKind> {
        self.events.iter_mut().map(|event| &mut event.kind)
    }

    /// Moves the events at or before `now` to `due`, in order of time.
    pub fn drain_due(&mut self, now: Duration, due: &mut Vec<Event>) {
        // The sort is stable, so the order of simultaneous events does not depend on the frame
        // rate.
        if !self.events.is_sorted_by_key(|event| event.time) {
            self.events.sort_by_key(|event| event.time);
        }
        let count = self.events.partition_point(|event| event.time <= now);
        due.extend(self.events.drain(..count));
    }
}
