//! Impacts, which spread through touching bodies as a wave.
//!
//! Each round solves only the contacts that are closing, all at once. The velocities that result
//! may close other contacts, which form the next round. That passes a blow along Newton's cradle,
//! and keeps a symmetric impact symmetric. See Smith, Kaufman, Vouga, Tamstorf and Grinspun (2012),
//! "Reflections on simultaneous impact", *ACM Transactions on Graphics* 31.
//!
//! Their rounds are perfectly elastic. Here each follows Poisson's law, so that every contact has
//! its own restitution: it takes the impulse that stops it, and then `bounce` times that again.
//! Inelastic rounds may never end, so their number is limited. The velocity solve that follows
//! stops whatever is still closing.

use super::constraint::{Constraint, SolverBody};
use super::coupling::Coupling;
use super::gauss_seidel::{GaussSeidel, Sweeps};
use super::subproblem::Subproblem;

/// The rounds may check this many constraints in all, within these numbers of rounds.
const CHECK_BUDGET: usize = 20_000;
const MIN_ROUND_LIMIT: usize = 3;
const MAX_ROUND_LIMIT: usize = 1_000;
const SWEEPS: Sweeps = Sweeps { usual: 4, most: 8, updates: 2_000 };

/// How a constraint behaves in an impact.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Impact {
    pub bounce: f64,
    /// A contact that closes more slowly than this just stops.
    pub min_speed: f64,
    /// Whether a point that carried no force has just closed. Only such a contact starts a wave.
    pub is_new: bool,
    /// How much of the squared closing speed is not real. A body that was stopped at the surface
    /// during the step has the speed that it would have gained by going on.
    pub excess_speed_squared: f64,
    /// The results: the closing speed at its first impact, or 0, and the normal impulse of all.
    pub speed: f64,
    pub impulse: f64,
}

/// Applies the impacts to the bodies' velocities. Returns whether there were any.
pub(super) fn resolve_impacts(
    bodies: &mut [SolverBody],
    constraints: &[Constraint],
    impacts: &mut [Impact],
    solver: &mut GaussSeidel,
    coupling: &mut impl Coupling,
) -> bool {
    let (mut closing, mut was_hit) = (Subproblem::default(), Vec::<bool>::new());
    let (mut sources, mut factors) = (Vec::new(), Vec::new());
    let round_limit =
        (CHECK_BUDGET / constraints.len().max(1)).clamp(MIN_ROUND_LIMIT, MAX_ROUND_LIMIT);
    let mut failures = 0;
    for round in 0..round_limit {
        closing.clear();
        factors.clear();
        for (index, (constraint, impact)) in constraints.iter().zip(&mut *impacts).enumerate() {
            let [a, b] = constraint.bodies.map(|body| body as usize);
            if !(if round == 0 { impact.is_new } else { was_hit[a] || was_hit[b] }) {
                continue;
            }
            let speed = constraint.closing_speed(bodies);
            let excess = if round == 0 { impact.excess_speed_squared } else { 0.0 };
            let true_speed = (speed * speed - excess).max(0.0).sqrt();
            if speed.min(true_speed) <= impact.min_speed {
                continue;
            }
            if impact.speed == 0.0 {
                impact.speed = true_speed;
            }
            sources.push(index);
            factors.push(1.0 + impact.bounce * true_speed / speed);
            closing.push(Constraint { impulses: Default::default(), ..*constraint }, bodies);
        }
        if closing.constraints.is_empty() {
            return round > 0;
        }

        solver.load(&closing.bodies, &closing.constraints);
        let has_converged = coupling.solve(solver, Some(&closing.members), SWEEPS);
        solver.require_impulses(|index| factors[index]);
        coupling.solve(solver, Some(&closing.members), SWEEPS);
        solver.write_impulses(&mut closing.constraints);
        for (index, constraint) in sources.drain(..).zip(&closing.constraints) {
            impacts[index].impulse += constraint.impulses.normal.iter().sum::<f64>();
        }

        was_hit.clear();
        was_hit.resize(bodies.len(), coupling.read(bodies));
        for (&body, velocity) in closing.members.iter().zip(solver.velocities().skip(1)) {
            (bodies[body].velocity, was_hit[body]) = (velocity, true);
        }
        // A body that is being crushed has no solution, and each try uses every sweep.
        failures += usize::from(!has_converged);
        if failures == MIN_ROUND_LIMIT {
            break;
        }
    }
    true
}
