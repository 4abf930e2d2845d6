//! The helpers that the tests share.

mod animators;
mod errors;
mod fixture;
mod poses;
mod scriptfiles;
mod worlds;

pub use animators::*;
pub(crate) use errors::*;
pub use fixture::Fixture;
pub use poses::*;
pub use scriptfiles::use_scriptfiles;
pub use worlds::*;
