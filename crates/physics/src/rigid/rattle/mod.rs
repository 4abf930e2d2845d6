//! The two contact solves of a step. They extend velocity Verlet as RATTLE does (Andersen 1983,
//! *Journal of Computational Physics* 52), with one-sided constraints.
//!
//! 1. The **position solve** follows the first kick. It finds the velocities with which the drift
//!    closes no gap by more than its width.
//! 2. The **velocity solve** follows the second kick. It resolves the impacts, and then finds the
//!    step's total impulses, with which no touching point is closing.
//!
//! RATTLE keeps the first solve's impulses. Here they change only the drift. The velocity gets the
//! previous step's forces for half a step instead, and the second solve corrects that. For a
//! lasting contact the two agree to second order. The difference is what stops an arriving body or
//! removes an overlap, so neither of those can add energy.
//!
//! A heap is never solved exactly. Its leftover errors act as stiff springs, and a position solve
//! that fought them would make it creep and shake. So there the position solve only pushes, without
//! friction, where shapes would overlap by more than the slop. Gaps close through the velocities.

mod position_solve;
mod velocity_solve;

pub(super) use position_solve::{
    assemble_positions, finish_positions, solve_positions, start_positions, store_body_drift,
    store_drift, takes_part_in_positions,
};
pub(super) use velocity_solve::{
    History, assemble_velocities, finish_velocities, solve_velocities, store_velocities,
    takes_part_in_velocities,
};
