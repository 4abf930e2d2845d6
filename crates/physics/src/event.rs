//! What happened while a world advanced.

use std::fmt;
use std::time::Duration;

use crate::laws::Onset;
use crate::step::Span;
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

/// Events from steps that have run ahead of the time shown.
#[derive(Clone, Debug)]
pub(crate) struct Queue {
    events: Vec<Event>,
    pub least_hit_speed: f64,
}

impl Default for Queue {
    fn default() -> Self {
        Self { events: Vec::new(), least_hit_speed: f64::INFINITY }
    }
}

impl Queue {
    pub fn push(&mut self, time: Duration, kind: EventKind) {
        self.events.push(Event { time, kind });
    }

    pub fn hit(
        &mut self,
        span: Span,
        Onset { early, speed }: Onset,
        object: ObjectId,
        partner: Part,
    ) {
        if speed > self.least_hit_speed {
            self.push(span.before_end(early), EventKind::Hit { object, partner, speed });
        }
    }

    /// For a step that is cut short at `now`: drops the later events that are undone with it, and
    /// brings the others forward.
    pub fn cut(&mut self, now: Duration) {
        let undone = |kind| matches!(kind, EventKind::Break(_) | EventKind::Hit { .. });
        self.events.retain(|event| event.time <= now || !undone(event.kind));
        self.events.iter_mut().for_each(|event| event.time = event.time.min(now));
    }

    /// Moves the events that are due at `now` to `due`.
    pub fn release(&mut self, now: Duration, due: &mut Vec<Event>) {
        // Stable, so that events at one time keep their order however they are batched.
        if !self.events.is_sorted_by_key(|event| event.time) {
            self.events.sort_by_key(|event| event.time);
        }
        let count = self.events.partition_point(|event| event.time <= now);
        due.extend(self.events.drain(..count));
    }
}
