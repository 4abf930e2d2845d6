//! Choosing steps and taking them. Nothing here knows what times the caller asks about.

mod drives;
mod engine;
mod extent;
mod grip;
mod limit;
mod pace;
mod plan;
mod scripts;
mod span;
mod turning;
mod verlet;

pub(crate) use drives::Drives;
pub(crate) use engine::Engine;
pub(crate) use extent::Extent;
pub(crate) use limit::{Limit, Loads, time_to_cover};
pub(crate) use span::Span;
