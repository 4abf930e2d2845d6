//! The crate's error type.

use std::time::Duration;

use crate::{Cause, ObjectId, Part};

/// The reason why a call was rejected or a simulation stopped.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A property, or a value returned by a driven object's or a muscle's function, is out of
    /// range.
    #[error("the {property} of {part} must be {expected}, not {value:?}")]
    #[non_exhaustive]
    InvalidValue {
        /// The part that has the value. A rejected part has the id that it would have been given.
        part: Part,
        /// The name of the method that sets it.
        property: &'static str,
        /// The values allowed, in words.
        expected: &'static str,
        /// The value given. For a vector, this is the invalid component.
        value: f64,
    },
    /// A collider could not be made.
    #[error(transparent)]
    Shape(#[from] ShapeError),
    /// The id comes from another world.
    #[error("{0} does not exist")]
    Unknown(Part),
    /// The id is that of something which has been removed.
    #[error("{0} has been removed")]
    Removed(Part),
    /// Both ends of a connection or a joint are the same object.
    #[error("{0} cannot be connected to itself")]
    SelfConnection(ObjectId),
    /// Two properties exclude each other, or an object cannot be moved in the way asked.
    #[error("{part} cannot be both {first} and {second}")]
    #[non_exhaustive]
    Conflict {
        /// The part that has the properties.
        part: Part,
        /// The first property.
        first: &'static str,
        /// The second property, or the action that was asked for.
        second: &'static str,
    },
    /// There are no ids left.
    #[error("a world holds at most 2³² parts of a kind")]
    Full,
    /// So many spheres overlap that their pairs would fill the memory.
    #[error("more than {most} pairs of spheres overlap or all but touch; set them apart")]
    #[non_exhaustive]
    Crowded {
        /// The maximum number of pairs: one million, plus 100 for each sphere.
        most: usize,
    },
    /// The requested time is in the past. To go back in time, keep a clone of the world.
    #[error("cannot go back from {now:?} to {time:?}")]
    #[non_exhaustive]
    Backward {
        /// The time asked for.
        time: Duration,
        /// The world's current time.
        now: Duration,
    },
    /// The forces need a time step so short that the simulation would make no progress.
    #[error("at {time:?} the {cause} of {part} needs steps of {needed:.1e} s, which is too short")]
    #[non_exhaustive]
    NoSaneStep {
        /// When the world stopped.
        time: Duration,
        /// The criterion that requires the short step.
        cause: Cause,
        /// The part that requires it.
        part: Part,
        /// The required step in seconds. It is not a `Duration`, because it may be below a
        /// nanosecond.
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

/// Why a [`Collider`](crate::Collider) could not be made.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ShapeError {
    /// A size is zero, negative or out of range.
    #[error("the {what} of a shape must be from 1e-30 to 1e30, not {value:?}")]
    #[non_exhaustive]
    InvalidLength {
        /// Which size, in words.
        what: &'static str,
        /// The value given.
        value: f64,
    },
    /// A coordinate of a point or of a piece is out of range.
    #[error("a coordinate in a shape must be within ±1e30, not {value:?}")]
    #[non_exhaustive]
    InvalidCoordinate {
        /// The value given.
        value: f64,
    },
    /// The rotation of a piece is not a unit quaternion.
    #[error("the orientation of a piece must be finite")]
    InvalidRotation,
    /// The points of a hull enclose no volume.
    #[error("a hull needs at least four points that are not in one plane")]
    FlatHull,
    /// A triangle of a mesh names a vertex that does not exist.
    #[error("a triangle uses vertex {index}, which the mesh does not have")]
    #[non_exhaustive]
    UnknownVertex {
        /// The index given.
        index: u32,
    },
    /// A compound has no pieces, or a mesh has no triangle with an area.
    #[error("the shape is empty")]
    Empty,
    /// A piece of a compound is a mesh.
    #[error("a mesh cannot be a piece of a compound")]
    MeshInCompound,
    /// A hull has too many points, or a compound too many pieces.
    #[error("a shape has at most {most} {what}")]
    #[non_exhaustive]
    TooMany {
        /// `points` or `pieces`.
        what: &'static str,
        /// The limit.
        most: usize,
    },
}
