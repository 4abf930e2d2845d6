//! Choosing steps and taking them. Nothing here knows what times the caller asks about.

mod drives;
mod engine;
mod extent;
mod grip;
mod limit;
mod loads;
mod pace;
mod plan;
mod queue;
mod scripts;
mod span;
mod turning;
mod verlet;

pub(crate) use drives::Drives;
pub(crate) use engine::Engine;
pub(crate) use extent::Extent;
pub(crate) use limit::{Limit, time_to_cover};
pub(crate) use loads::Loads;
pub(crate) use queue::Queue;
pub(crate) use span::Span;
