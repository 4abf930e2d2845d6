//! The errors of the scene builder.

use crate::escape::quoted;
use motile_timeline::Timeline;
use std::time::Duration;

/// Why a [`SceneBuilder`](crate::SceneBuilder) refused a call. A refused call changes nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum BuildError {
    /// A number is NaN or outside the range of its property.
    #[error("`{property}` must be {expected}, not {value:?}")]
    #[non_exhaustive]
    InvalidValue {
        /// The name of the method or parameter that took the number.
        property: &'static str,
        /// The valid range, in words.
        expected: &'static str,
        /// The number. A time is in seconds.
        value: f64,
    },
    /// A direction is the zero vector.
    #[error("`{property}` needs a direction, not 0 0 0")]
    #[non_exhaustive]
    ZeroDirection {
        /// The name of the method that took the vector.
        property: &'static str,
    },
    /// A property was set on something that does not have it, such as a seed on a rope.
    #[error("`{property}` does not apply to {target}")]
    #[non_exhaustive]
    NotApplicable {
        /// The name of the method that set it.
        property: &'static str,
        /// What it was set on, in words.
        target: &'static str,
    },
    /// An id, or the name of an event or a label, is empty, is too long, or has a control character
    /// other than tab.
    #[error("{} must have 1 to {max_bytes} bytes and no control character", quoted(id))]
    #[non_exhaustive]
    InvalidId {
        /// The id or name.
        id: String,
        /// The greatest length in bytes of UTF-8.
        max_bytes: usize,
    },
    /// Two items of one kind have the same id. This includes the ids that a generator makes.
    #[error("the {kind} id {} is used twice", quoted(id))]
    #[non_exhaustive]
    DuplicateId {
        /// `"object"`, `"connection"`, `"joint"` or `"animation"`.
        kind: &'static str,
        /// The id.
        id: String,
        /// The index of the item that already has the id.
        existing: usize,
    },
    /// An id has the form `#n`, which is also the automatic id of the nth item.
    #[error(
        "`{}#{number}` is the name of {kind} {number}, which has no id",
        automatic_id_prefix(kind)
    )]
    #[non_exhaustive]
    ReservedId {
        /// `"object"`, `"connection"`, `"joint"` or `"animation"`.
        kind: &'static str,
        /// The n in `#n`.
        number: usize,
        /// The index of the item that was given the id.
        existing: usize,
    },
    /// A handle comes from another builder, or refers to an object that has not been added.
    #[error("a handle refers to nothing in this builder")]
    InvalidHandle,
    /// The scene would have more objects, connections, joints or planes than a scene may have.
    #[error("a scene has at most {max} {what}")]
    #[non_exhaustive]
    TooMany {
        /// What there would be too many of, such as `"objects"`.
        what: &'static str,
        /// How many there would be. It saturates at `usize::MAX`.
        count: usize,
        /// The limit.
        max: usize,
    },
    /// Copies of animations would take too much memory. Each append makes a copy. So does each
    /// object or muscle whose timeline is not [shared](Timeline::is_shared), and each leader.
    #[error("copies of animations take more than {} MiB here", max_bytes >> 20)]
    #[non_exhaustive]
    CopyBudgetExceeded {
        /// The limit.
        max_bytes: usize,
    },

    /// An animation has no nodes.
    #[error("this animation has no nodes")]
    EmptyAnimation,
    /// An animation lasts 2⁶⁴ nanoseconds or longer.
    #[error("this node makes the animation longer than 584 years")]
    AnimationTooLong,
    /// The timeline refused a node.
    #[error("the animation cannot take this node: {0}")]
    InvalidNode(motile_timeline::Error),
    /// A playback seeks to a label that its animation does not have.
    #[error("the animation has no label {}", quoted(.0))]
    UnknownLabel(String),
    /// A playback seeks past the end of its animation.
    #[error("the animation lasts only {duration:?}")]
    #[non_exhaustive]
    SeekPastEnd {
        /// The animation's duration.
        duration: Duration,
    },

    /// An object both trails a leader and plays an animation.
    #[error("an object that trails another cannot `play` an animation")]
    FollowerPlays,
    /// The object with this id is trailed, but neither plays an animation nor trails another.
    #[error("{} has no way to trail along", quoted(.0))]
    LeaderHasNoPath(String),
    /// The object with this id has a part attached, but is moved by forces.
    #[error("{} is moved by forces, and so cannot carry a part", quoted(.0))]
    GroupIsFree(String),
    /// The object with this id is attached to itself or trails itself, directly or indirectly.
    #[error("the groups form a cycle: {} leads back to itself", quoted(.0))]
    GroupCycle(String),
    /// A chain of groups and leaders is longer than [`Timeline::MAX_DEPTH`].
    #[error("groups nest at most {} deep", Timeline::MAX_DEPTH)]
    GroupsTooDeep,

    /// Both ends of a connection are the same object.
    #[error("an object cannot be connected to itself")]
    SelfConnection,
    /// A muscle has a finite yield force.
    #[error("a muscle cannot yield")]
    MuscleYields,
    /// A node of a muscle's animation ends at a negative rest length.
    #[error("the animation takes this muscle's length below 0")]
    #[non_exhaustive]
    NegativeMuscleLength {
        /// The rest length at which the animation starts.
        initial_length: f64,
    },

    /// A rope has only one object.
    #[error("a rope needs a `count` of 2 objects or more")]
    RopeTooShort,
    /// A generator has a stagger, but none of its objects plays an animation.
    #[error("`stagger` needs objects that play an animation")]
    StaggerWithoutAnimation,
    /// A selection does not have one [`Pick`](crate::Pick) for each axis of its generator.
    #[error("a selection needs one pick for each axis, which is {axes} here")]
    #[non_exhaustive]
    WrongPickCount {
        /// The generator's number of axes.
        axes: usize,
    },
    /// A [`Pick`](crate::Pick) is past the end of its axis.
    #[error("there is no index {index}: the count on this axis is {count}")]
    #[non_exhaustive]
    PickOutOfRange {
        /// The index, from 0.
        index: usize,
        /// The number of objects along the axis.
        count: usize,
    },
    /// A generator's pins and parts select each object more than 32 times on average.
    #[error("`pin` and `part` pick each object over 32 times")]
    TooManyPicks,
    /// A cloud's spheres do not fit into it without overlapping.
    #[error("this cloud is too crowded: its spheres may fill a fifth of it")]
    CloudTooCrowded,
    /// A generator would place an object beyond ±10³⁰.
    #[error("a generated object lies beyond ±1e30")]
    GeneratorOutOfRange,

    /// A line or a triangle is mounted twice on one object.
    #[error("the shape is mounted twice on one object")]
    RepeatedMount,
    /// The camera looks at its own position.
    #[error("the camera cannot look at its own position")]
    CameraLooksAtItself,
    /// The camera's up direction is parallel to its line of sight.
    #[error("`up` cannot lie along the camera's line of sight")]
    CameraUpAlongSight,

    /// A point is hollow or has a density, or a mesh has a density.
    #[error("`{property}` needs a shape that has a volume")]
    #[non_exhaustive]
    NeedsVolume {
        /// `"hollow"` or `"density"`.
        property: &'static str,
    },
    /// The density times the volume is not from 1e-60 to 1e60.
    #[error("this `density` gives a mass of {mass:.1e} kg, which is not from 1e-60 to 1e60")]
    #[non_exhaustive]
    MassOutOfRange {
        /// The mass in kilograms.
        mass: f64,
    },
    /// An object whose shape is a mesh is moved by forces.
    #[error("an object with a mesh must be fixed, play an animation, or be attached")]
    MeshIsFree,
    /// [`piece_colors`](crate::ObjectDesc::piece_colors) does not have one entry for each piece.
    #[error(
        "`piece_colors` needs one entry for each piece of an earlier shape, which has {pieces}"
    )]
    #[non_exhaustive]
    WrongPieceColorCount {
        /// The number of pieces. It is 0 unless the shape is a compound.
        pieces: usize,
    },

    /// Two properties exclude each other, such as a rod's and a spring's.
    #[error("`{first}` and `{second}` cannot be used together")]
    #[non_exhaustive]
    Conflict {
        /// The name of the method that set one.
        first: &'static str,
        /// The name of the method that set the other.
        second: &'static str,
    },
    /// A connection that is not a rope runs over a pulley.
    #[error("only a rope can run `over` a point")]
    PulleyWithoutRope,
    /// A connection runs over too many pulleys.
    #[error("a connection runs `over` at most {max} points")]
    #[non_exhaustive]
    TooManyPulleys {
        /// The limit.
        max: usize,
    },
    /// A generator has a total mass, and its objects have a mass or a density too.
    #[error("the total `mass` is given, and so is the `mass` or `density` of the objects")]
    MassGivenTwice,
    /// A generator's total mass leaves under 1e-60 kg for each object.
    #[error("this `mass` leaves under 1e-60 kg for each object")]
    MassTooSmallToShare,

    /// Both objects of a joint are the same.
    #[error("an object cannot be joined to itself")]
    SelfJoint,
    /// The least position of a joint is above the most.
    #[error("the least value of this `limit` is above the most")]
    LimitOutOfOrder,
    /// The limit of a joint does not include 0, where the joint starts.
    #[error("this `limit` leaves out the start, which is 0")]
    LimitExcludesStart,
    /// A joint has a strength, but neither a motor nor a servo.
    #[error("`strength` needs a motor or a servo")]
    StrengthWithoutMotor,
    /// A servo's animation rotates, but never changes its x.
    #[error("a servo follows its animation's x, but this animation only rotates")]
    ServoOnlyRotates,
}

/// What comes before the `#n` in the id of an item that was given none. Joints share the files of
/// forces and events with connections, so their ids must differ.
pub fn automatic_id_prefix(kind: &'static str) -> &'static str {
    if kind == "joint" { kind } else { "" }
}

/// Decides what a builder step does about an error. Returning `Err` aborts the step, so `Err`
/// itself is the handler of the public API. Returning `Ok` has the step carry on as best it can,
/// after which the builder is good only for finding more errors.
pub trait ErrorHandler: FnMut(BuildError) -> Result<(), BuildError> {}

impl<F: FnMut(BuildError) -> Result<(), BuildError>> ErrorHandler for F {}
