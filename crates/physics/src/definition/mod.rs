//! What the user describes: objects, connections, joints, soft bodies, planes and the world's settings.
//!
//! These are plain values that know how to validate themselves. [`Builder`](crate::Builder) copies
//! them into [`storage`](crate::storage).

mod connection;
mod contact_material;
mod joint;
mod object;
mod plane;
mod settings;
mod soft_body;
mod time_function;
mod validator;

pub use connection::{Connection, RestLength};
pub use joint::{Joint, JointKind, ServoTarget};
pub use object::Object;
pub use plane::Plane;
pub use soft_body::SoftBody;

pub(crate) use contact_material::{ContactMaterial, HardMaterial, Surface, surface_setters};
pub(crate) use settings::WorldSettings;
pub(crate) use time_function::{Corners, TimeFunction};
pub(crate) use validator::Validator;
