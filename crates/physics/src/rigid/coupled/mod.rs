//! The islands in which contacts act together with mechanisms or soft bodies.
//!
//! Each kind has its own solver, and an island takes them in turn (block Gauss–Seidel) on the bodies'
//! own velocities. The two solves are those of [`rattle`](super::rattle). A mechanism that touches
//! nothing is not solved here, and keeps its full accuracy.

mod islands;
mod iteration;
mod solves;

pub(super) use islands::CoupledIslands;
pub(crate) use islands::Linked;
pub(super) use solves::{solve_positions, solve_velocities};
