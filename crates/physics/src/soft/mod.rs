//! Ropes, cloths and lattices: what holds their shape, and how their surfaces collide.
//!
//! Their nodes are ordinary bodies. With no stiffness, a rope's connections are a
//! [mechanism](crate::mechanism), a cloth's are [`threads`], and a lattice's are firm springs.
//!
//! | Stage | Where |
//! |---|---|
//! | Choose the laws and the thickness | [`material`] |
//! | Find what is left of the grid | [`topology`], [`surface`] |
//! | Find the contacts | [`detection`], with [`shape_collision`], [`self_collision`] and [`stops`] |
//! | Solve them, in the islands of [`rigid`](crate::rigid) | [`contacts`], [`threads`] |
//! | Bend and damp | [`internal_forces`] |
//! | Choose the next step | [`timestep_criterion`] |

mod all;
mod body;
mod contacts;
mod detection;
mod internal_forces;
mod material;
mod self_collision;
mod shape_collision;
mod stops;
mod surface;
mod thread_kernel;
mod threads;
mod timestep_criterion;
mod topology;

pub(crate) use all::Softs;
pub(crate) use body::Soft;
pub(crate) use detection::Surroundings;
pub(crate) use material::choose_materials;
pub(crate) use thread_kernel::Residual;
