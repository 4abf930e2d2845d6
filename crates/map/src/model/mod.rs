//! The collision of one of the game's models.

mod parts;
mod weld;

mod colliders;
mod hull;

mod shared;

pub(crate) use parts::Parts;
pub use shared::Model;
pub use weld::Surface;
