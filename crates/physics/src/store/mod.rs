//! The data of objects and connections, one array for each quantity.

mod bodies;
mod buckets;
mod links;
mod muscle;
mod palette;

pub(crate) use bodies::{Bodies, CHUNK, Turning, separation};
pub(crate) use buckets::Buckets;
pub(crate) use links::{Break, Flow, Links, Material};
pub(crate) use muscle::Muscle;
pub(crate) use palette::{Palette, intern};
