//! Descriptions of a world's parts, and the builder that checks and gathers them.

mod builder;
mod check;
mod connection;
mod object;
mod plane;
mod script;
mod surface;

pub use builder::Builder;
pub use connection::{Connection, RestLength};
pub use object::Object;
pub use plane::Plane;

pub(crate) use check::Check;
pub(crate) use script::{Corners, Script};
pub(crate) use surface::Surface;
