//! Why a call was refused, or a world stopped.

use std::time::Duration;

use crate::{Cause, ObjectId, Part};

/// Why a call was refused, or a world stopped.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A property, or a value from a driving function, is out of range.
    #[error("the {property} of {part} must be {expected}, not {value:?}")]
    #[non_exhaustive]
    InvalidValue {
        /// Whose value it is. A part that was refused has the id it would have been given.
        part: Part,
        /// The name of the method that sets it.
        property: &'static str,
        /// The values allowed, in words.
        expected: &'static str,
        /// The value given, or the component at fault.
        value: f64,
    },
    /// The id comes from another world.
    #[error("{0} does not exist")]
    Unknown(Part),
    /// Both ends of a connection are the same object.
    #[error("{0} cannot be connected to itself")]
    SelfConnection(ObjectId),
    /// Two properties exclude each other, or an object cannot be moved in the way asked.
    #[error("{part} cannot be both {first} and {second}")]
    #[non_exhaustive]
    Conflict {
        /// Whose properties they are.
        part: Part,
        /// One of them.
        first: &'static str,
        /// The other.
        second: &'static str,
    },
    /// There are no ids left.
    #[error("a world holds at most 2³² parts of a kind")]
    Full,
    /// So many spheres overlap that their pairs would fill the memory.
    #[error("more than {most} pairs of spheres overlap or all but touch; set them apart")]
    #[non_exhaustive]
    Crowded {
        /// A million, and a hundred for each sphere.
        most: usize,
    },
    /// Time runs forward only. Keep a clone of the world to go back to.
    #[error("cannot go back from {now:?} to {time:?}")]
    #[non_exhaustive]
    Backward {
        /// The time asked for.
        time: Duration,
        /// The time of the world.
        now: Duration,
    },
    /// Following the forces would take steps too short to get anywhere.
    #[error("at {time:?} the {cause} of {part} needs steps of {needed:.1e} s, which is too short")]
    #[non_exhaustive]
    NoSaneStep {
        /// When the world stopped.
        time: Duration,
        /// What demands such steps.
        cause: Cause,
        /// Where the demand comes from.
        part: Part,
        /// The step it demands, in seconds, as it may be below a nanosecond.
        needed: f64,
    },
    /// An object's motion left the range of `f64`.
    #[error("at {time:?} the motion of {object} overflows")]
    #[non_exhaustive]
    Overflow {
        /// When the world stopped.
        time: Duration,
        /// The first object affected.
        object: ObjectId,
    },
}
