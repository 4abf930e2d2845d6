//! What else acts on the bodies of a group while its contacts are solved.

use super::constraint::SolverBody;
use super::gauss_seidel::{GaussSeidel, Sweeps};

/// The defaults are for a group on which nothing else does.
pub(crate) trait Coupling {
    /// Solves the constraints that `solver` holds, and returns whether they converged. If it holds only
    /// some of the group's bodies, `members` has the index of each after the first.
    fn solve(
        &mut self,
        solver: &mut GaussSeidel,
        _members: Option<&[usize]>,
        sweeps: Sweeps,
    ) -> bool {
        solver.solve(sweeps)
    }

    /// Marks the start and the end of the impacts.
    fn set_impact(&mut self, _is_impact: bool) {}

    /// Updates the group's bodies after a solve of only some. Returns whether any other may have changed.
    fn read(&self, _bodies: &mut [SolverBody]) -> bool {
        false
    }
}

impl Coupling for () {}
