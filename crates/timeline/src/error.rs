//! Why a call was refused.

use std::{ops::RangeInclusive, time::Duration};

/// Why a call was refused. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The animator has been removed.
    #[error("the animator does not exist")]
    StaleHandle,
    /// There is nothing to play.
    #[error("the timeline has no nodes")]
    EmptyTimeline,
    /// The animator is playing already.
    #[error("the animator is already playing")]
    AlreadyPlaying,
    /// The call needs an animator that is playing.
    #[error("the animator is not playing")]
    NotPlaying,
    /// The call needs an animator that is paused.
    #[error("the animator is not paused")]
    NotPaused,
    /// A coordinate or an angle, or a running sum of them, is NaN or beyond ±10³⁰.
    #[error("a coordinate or angle must be a number within ±1e30, not {0:e}")]
    InvalidValue(f64),
    /// A speed is NaN, infinite or negative.
    #[error("a speed must be a finite number from 0 up, not {0}")]
    InvalidSpeed(f64),
    /// A tolerance is NaN, infinite, zero or negative.
    #[error("a tolerance must be a finite number above 0, not {0}")]
    InvalidTolerance(f32),
    /// A seek went past the end of the timeline.
    #[error("cannot seek to {time:?} in a timeline of {duration:?}")]
    #[non_exhaustive]
    SeekPastEnd {
        /// The time asked for.
        time: Duration,
        /// The length of the timeline.
        duration: Duration,
    },
    /// No easing has this name.
    #[error("there is no easing named {0:?}")]
    UnknownEasing(String),
    /// The timeline holds [`Timeline::MAX_NODES`](crate::Timeline::MAX_NODES) already.
    #[error("a timeline holds at most {} nodes", crate::Timeline::MAX_NODES)]
    TooManyNodes,
    /// More than [`Timeline::MAX_OVERLAPPING`](crate::Timeline::MAX_OVERLAPPING) nodes would start
    /// with one another.
    #[error("at most {} nodes overlap, nested ones included", crate::Timeline::MAX_OVERLAPPING)]
    TooManyOverlapping,
    /// Timelines or groups would nest more than 16 deep.
    #[error("timelines and groups nest at most {DEEPEST} deep")]
    TooDeep,
    /// An animator would be a part of itself.
    #[error("an animator cannot be attached to, or trail, itself or one of its parts")]
    Cycle,
    /// The timeline has no label of this name.
    #[error("there is no label named {0:?}")]
    UnknownLabel(String),
    /// The axis of a hinge or an orbit has no direction.
    #[error("an axis needs a direction, not 0, 0, 0")]
    NoAxis,
    /// A recording is empty, or its times do not rise.
    #[error("a recording needs poses, each later than the one before it")]
    UnorderedRecording,
    /// A number of an easing, a path, a speed or a trail is not one that it takes.
    #[error("{rule}, not {value}")]
    #[non_exhaustive]
    OutOfRange {
        /// What would do.
        rule: &'static str,
        /// What was given.
        value: f32,
    },
    /// The event is not one that [`Pool::return_to`](crate::Pool::return_to) can go back to.
    #[error("the animator cannot return to that event")]
    StaleEvent,
}

pub(crate) const DEEPEST: usize = 16;

impl Error {
    /// Adding 0 turns −0 into 0.
    pub(crate) fn check(
        value: f32,
        range: RangeInclusive<f32>,
        rule: &'static str,
    ) -> Result<f32, Self> {
        if range.contains(&value) { Ok(value + 0.0) } else { Err(Self::OutOfRange { rule, value }) }
    }
}
