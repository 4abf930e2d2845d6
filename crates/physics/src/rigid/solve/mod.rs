//! The contact solver, which finds the impulses that keep bodies apart. It sees only velocities and
//! constraints, and knows nothing of shapes.

mod batch;
mod constraint;
mod contact_solver;
mod coupling;
mod gauss_seidel;
mod impacts;
mod layers;
mod load_path;
mod subproblem;
#[cfg(test)]
mod tests;

pub(super) use constraint::{Constraint, Impulses, MAX_POINTS, OPEN, SolverBody, Twist};
pub(super) use contact_solver::{ContactSolver, SolverPool};
pub(super) use coupling::Coupling;
pub(super) use gauss_seidel::{GaussSeidel, Sweeps};
pub(super) use impacts::Impact;
pub(super) use load_path::Settling;
