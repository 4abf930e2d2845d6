//! [`SceneBuilder`], the only way to make a scene, and the rules that a scene must obey.
//!
//! The builder has two callers. A Rust program wants the first error and an unchanged builder. The
//! scene language wants every error in a file, so it must carry on after one. Each step that can
//! fail therefore has a crate-private form, such as `add_with`, that passes its errors to an
//! [`ErrorHandler`]. The public method validates the description and calls that form with a handler
//! that aborts. The language has already checked each value where it is written, with the same
//! [`ranges`] and [`rules`], and calls that form with a handler that logs the error and continues.

mod animation;
mod batcher;
mod build;
mod cloud;
mod connections;
mod desc;
mod error;
mod generators;
mod handles;
mod id_table;
mod joints;
mod limits;
mod map;
mod objects;
pub mod ranges;
pub mod rules;
mod scene_builder;
mod soft_bodies;

pub use animation::Animation;
pub use desc::{
    AnimationDesc, CameraDesc, ConnectionDesc, GeneratorDesc, GeneratorKind, JointDesc, ObjectDesc,
    Pick, PlaneDesc, PlaybackDesc, ShapeDesc, SurfaceDesc,
};
pub use error::{BuildError, ErrorHandler};
pub use handles::{AnimationHandle, ConnectionHandle, GeneratorHandle, JointHandle, ObjectHandle};
pub use id_table::IdTable;
pub use limits::{CopyBudget, Counts, Limits, MAX_JOINTS, MAX_PLANES, MAX_PULLEYS};
pub use map::MapDesc;
pub use scene_builder::SceneBuilder;
