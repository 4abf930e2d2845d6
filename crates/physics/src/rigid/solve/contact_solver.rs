//! The order in which the solver's methods are applied to one group of constraints.

use std::sync::{Mutex, PoisonError};

use super::constraint::{Constraint, SolverBody, Twist};
use super::coupling::Coupling;
use super::gauss_seidel::{GaussSeidel, Sweeps};
use super::impacts::{Impact, resolve_impacts};
use super::load_path::{Settling, pass_load_down};

#[derive(Debug, Default)]
pub(crate) struct ContactSolver {
    whole: GaussSeidel,
    /// For the parts of the group that impacts and layers need.
    part: GaussSeidel,
}

impl ContactSolver {
    /// Takes up a group, and applies `fraction` of its starting impulses. The rest of them must be
    /// in the velocities already.
    pub fn start(&mut self, bodies: &[SolverBody], constraints: &[Constraint], fraction: f64) {
        self.whole.load(bodies, constraints);
        self.whole.warm_start(fraction);
    }

    pub fn velocities(&self) -> impl Iterator<Item = Twist> + '_ {
        self.whole.velocities()
    }

    pub fn read_velocities(&mut self, bodies: &[SolverBody]) {
        self.whole.read_velocities(bodies);
    }

    /// Takes up the group again with its present velocities, after `edit` has changed the constraints.
    pub fn restart(
        &mut self,
        bodies: &mut [SolverBody],
        constraints: &mut [Constraint],
        edit: impl FnOnce(&[SolverBody], &mut [Constraint]),
    ) {
        self.whole.write_velocities(bodies);
        edit(bodies, constraints);
        self.whole.load(bodies, constraints);
    }

    /// See [`GaussSeidel::push_only`].
    pub fn push_only(&mut self) {
        self.whole.push_only();
    }

    /// Resolves the impacts, and adds each body's change of velocity to `changes`. Returns whether
    /// any contact was arriving, in which case the others have had their `sweeps`.
    ///
    /// The starting impulses are only a guess, and an impact cannot be taken back. So the lasting
    /// contacts are solved first, or a wrong guess would turn into a real bounce and add energy.
    pub fn resolve_impacts(
        &mut self,
        bodies: &mut [SolverBody],
        constraints: &[Constraint],
        (impacts, changes): (&mut [Impact], &mut Vec<Twist>),
        sweeps: Sweeps,
        coupling: &mut impl Coupling,
    ) -> bool {
        if !impacts.iter().any(|impact| impact.is_new) {
            return false;
        }
        self.whole.write_velocities(bodies);
        let mut has_arrivals = false;
        for (constraint, impact) in constraints.iter().zip(&mut *impacts) {
            impact.is_new = impact.is_new && constraint.closing_speed(bodies) > impact.min_speed;
            has_arrivals |= impact.is_new;
        }
        if !has_arrivals {
            return false;
        }
        let is_arriving = |index: usize| impacts[index].is_new;
        self.whole.open_unloaded_points(constraints, is_arriving, true);
        if coupling.solve(&mut self.whole, None, sweeps) {
            // These impulses acted before the impact, whatever it does.
            self.whole.require_impulses(|_| 1.0);
        }
        self.whole.open_unloaded_points(constraints, is_arriving, false);

        self.whole.write_velocities(bodies);
        coupling.set_impact(true);
        let has_impacts = resolve_impacts(bodies, constraints, impacts, &mut self.part, coupling);
        coupling.set_impact(false);
        if has_impacts {
            changes.extend(
                bodies.iter().zip(self.velocities()).map(|(body, old)| body.velocity - old),
            );
            self.whole.read_velocities(bodies);
        }
        true
    }

    /// Tries the shortcut for islands at rest.
    pub fn settle(
        &mut self,
        bodies: &mut [SolverBody],
        constraints: &mut [Constraint],
        settling: &mut Settling,
    ) {
        self.whole.write_velocities(bodies);
        self.whole.write_impulses(constraints);
        if pass_load_down(bodies, constraints, settling, &mut self.part) {
            self.whole.read_velocities(bodies);
            self.whole.read_impulses(constraints);
        }
    }

    /// Solves the group, and writes the velocities and the impulses back. Returns whether they
    /// converged.
    pub fn finish(
        &mut self,
        bodies: &mut [SolverBody],
        constraints: &mut [Constraint],
        sweeps: Sweeps,
        coupling: &mut impl Coupling,
    ) -> bool {
        let has_converged = coupling.solve(&mut self.whole, None, sweeps);
        self.whole.write_velocities(bodies);
        self.whole.write_impulses(constraints);
        has_converged
    }
}

/// Keeps the solvers' memory from step to step. There is one solver for each thread at work.
#[derive(Debug, Default)]
pub(crate) struct SolverPool {
    #[expect(clippy::vec_box, reason = "a solver is moved for each job")]
    solvers: Mutex<Vec<Box<ContactSolver>>>,
}

impl SolverPool {
    pub fn with_solver<T>(&self, work: impl FnOnce(&mut ContactSolver) -> T) -> T {
        let solvers = || self.solvers.lock().unwrap_or_else(PoisonError::into_inner);
        let mut solver = solvers().pop().unwrap_or_default();
        let result = work(&mut solver);
        solvers().push(solver);
        result
    }
}

/// No result depends on what the solvers hold, so a copy starts empty.
impl Clone for SolverPool {
    fn clone(&self) -> Self {
        Self::default()
    }
}
