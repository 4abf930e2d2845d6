//! Descriptions: the chainable values that a caller passes to the builder.
//!
//! A setter never fails. Each description has a `validate` method, which the builder calls, for the
//! checks that need nothing but the description itself.

mod animation;
mod body;
mod connection;
mod contact;
mod generator;
mod graphics;
mod joint;
mod object;
mod plane;
mod playback;

pub use animation::{AnimationDesc, AnimationStep};
pub use connection::{ConnectionDesc, SpringDesc};
pub(super) use contact::{contact_setters, validate_contact};
pub use generator::{GeneratorDesc, GeneratorKind, Pick, SurfaceDesc};
pub use graphics::{CameraDesc, ShapeDesc};
pub use joint::JointDesc;
pub use object::{ObjectDesc, ObjectPropertiesDesc};
pub use plane::PlaneDesc;
pub use playback::PlaybackDesc;
