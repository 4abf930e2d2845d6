//! Takes an island's solvers in turn, with the acceleration that
//! [`GaussSeidel`](crate::rigid::solve::GaussSeidel) describes.

use super::islands::{Island, Linked, Scratch};
use crate::rigid::crushing::CRUSHING_IMPULSE;
use crate::rigid::solve::{Coupling, GaussSeidel, SolverBody, Sweeps};
use crate::soft::{Residual, Soft};
use crate::storage::Bodies;
use crate::twist::Twist;

const MAX_ROUNDS: usize = 300;
/// A light rope under a heavy load converges slowly, and what is left would make it shake. A cloth is
/// never solved exactly, and gets the usual updates, or a quarter of them if it moves no other body.
const MIN_UPDATES: usize = 20_000;
/// An error of this many tolerances could be seen, and gets this many times the usual updates.
const GROSS_ERROR: f64 = 10.0;
const GROSS_UPDATES: usize = 3;
/// While the drift of a cloth misses by this fraction of its spacing, it gets this many times as many again.
const SEVERE_ERROR: f64 = 0.012;
const SEVERE_ROUNDS: usize = 4;
/// A link is solved so that it misses by at most this fraction of its size in a usual step.
const LINK_TOLERANCE: f64 = 1e-5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    Drift,
    Velocities,
    /// Soft bodies do not bounce, so they take no part in this.
    Impact,
}

pub(super) struct IslandSolver<'a, 'b> {
    pub island: &'a Island,
    pub linked: &'a mut Linked<'b>,
    pub bodies: &'a mut Bodies,
    pub scratch: &'a mut Scratch,
    /// For each body of the hard contacts' group, the world's, if it is free.
    pub group_bodies: Vec<Option<usize>>,
    pub stage: Stage,
    pub dt: f64,
    pub max_impulse: f64,
    pub impact_bounds: Vec<Vec<[f64; 2]>>,
}

impl Island {
    fn softs<'a>(&'a self, linked: &'a Linked) -> impl Iterator<Item = &'a Soft> {
        self.softs.iter().filter_map(|&index| linked.softs.all[index].as_ref())
    }

    /// Its free bodies, with the nodes last.
    pub fn all_bodies<'a>(&'a self, linked: &'a Linked) -> impl Iterator<Item = usize> + 'a {
        let nodes = self.softs(linked).flat_map(|soft| &soft.free_bodies);
        self.bodies.iter().copied().chain(nodes.map(|&body| body as usize))
    }

    pub fn has_threads(&self, linked: &Linked) -> bool {
        self.softs(linked).any(Soft::has_threads)
    }

    /// Its mass, and the impulse that no motion of it needs.
    pub fn mass_and_max_impulse(&self, linked: &Linked, bodies: &Bodies) -> (f64, f64) {
        let mass = self
            .bodies
            .iter()
            .map(|&body| bodies.mass[body])
            .chain(self.softs(linked).map(|it| it.mass))
            .sum::<f64>();
        let links =
            self.mechanisms.iter().map(|&index| linked.mechanisms.all[index].typical_speed(bodies));
        let softs = self.softs(linked).map(|soft| soft.typical_speed(bodies));
        let speed = self
            .bodies
            .iter()
            .map(|&body| bodies.velocity[body].length())
            .chain(links)
            .chain(softs)
            .fold(0.0, f64::max);
        (mass, CRUSHING_IMPULSE * mass * speed)
    }
}

impl IslandSolver<'_, '_> {
    pub fn for_each_soft(&mut self, mut visit: impl FnMut(&mut Soft, &mut Bodies)) {
        for &index in &self.island.softs {
            self.linked.softs.all[index].iter_mut().for_each(|soft| visit(soft, self.bodies));
        }
    }

    /// Copies the velocities from the hard contacts' solver to the bodies. `members` is as for
    /// [`Coupling::solve`].
    pub fn publish(&mut self, velocities: impl Iterator<Item = Twist>, members: Option<&[usize]>) {
        for (index, velocity) in velocities.enumerate().skip(1) {
            if let Some(body) = self.group_bodies[members.map_or(index, |it| it[index - 1])] {
                self.bodies.set_motion(body, velocity);
            }
        }
    }

    /// One sweep of each solver. The errors are in units of their tolerances.
    fn round(
        &mut self,
        hard: &mut GaussSeidel,
        members: Option<&[usize]>,
        round: usize,
    ) -> Residual {
        let (is_forward, mut total) = (round % 2 == 1, Residual::default());
        let mut add = |Residual { squares, worst }: Residual, tolerance: f64| {
            total = Residual {
                squares: total.squares + squares / (tolerance * tolerance),
                worst: total.worst.max(worst / tolerance),
            };
        };
        let Self { stage, dt, max_impulse, .. } = *self;
        let at_end = stage == Stage::Drift && round > 1;
        if stage != Stage::Impact {
            self.for_each_soft(|soft, bodies| {
                add(soft.relax_threads(bodies, at_end, dt, is_forward), soft.tolerance())
            });
        }
        for &index in &self.island.mechanisms {
            let worst = self.linked.mechanisms.all[index].relax(self.bodies, LINK_TOLERANCE, dt);
            add(Residual { squares: worst * worst, worst }, 1.0);
        }
        if stage != Stage::Impact {
            self.for_each_soft(|soft, bodies| {
                add(
                    soft.relax_contacts(
                        bodies,
                        max_impulse,
                        !(at_end && soft.has_threads()),
                        is_forward,
                    ),
                    soft.tolerance(),
                )
            });
        }
        if hard.constraint_count() > 0 {
            self.fetch(hard, members);
            let (squares, worst) = hard.sweep_once(is_forward);
            add(Residual { squares, worst }, 1.0);
            self.publish(hard.velocities(), members);
        }
        total
    }

    fn fetch(&self, hard: &mut GaussSeidel, members: Option<&[usize]>) {
        hard.replace_velocities(|index| {
            let in_group = members.map_or(Some(index), |it| Some(it[index.checked_sub(1)?]))?;
            self.group_bodies[in_group].map(|body| self.bodies.motion(body))
        });
    }

    /// Adds `factor` times the previous change to every velocity and impulse. `None` restarts.
    fn extrapolate(&mut self, hard: &mut GaussSeidel, factor: Option<f64>) {
        let (Scratch { previous, direction, .. }, mut next) = (&mut *self.scratch, 0);
        let (momentum, memory) = factor.map_or((0.0, 0.0), |factor| (factor, 1.0));
        let mut visit = |values: &mut [f64]| {
            let range = next..next + values.len();
            next = range.end;
            if previous.len() < next {
                previous.resize(2 * next, 0.0);
                direction.resize(2 * next, 0.0);
            }
            for ((value, previous), direction) in
                values.iter_mut().zip(&mut previous[range.clone()]).zip(&mut direction[range])
            {
                *value += *direction * momentum;
                (*direction, *previous) = ((*value - *previous) * memory, *value);
            }
        };
        for body in self.island.all_bodies(self.linked) {
            visit(self.bodies.velocity[body].as_mut());
            visit(self.bodies.spin[body].as_mut());
        }
        for &index in &self.island.mechanisms {
            visit(self.linked.mechanisms.all[index].impulses_mut());
        }
        for &index in &self.island.softs {
            self.linked.softs.all[index]
                .iter_mut()
                .for_each(|soft| soft.for_each_impulse(&mut visit));
        }
        hard.impulses_mut().iter_mut().for_each(|impulses| visit(&mut impulses.0));
    }
}

impl Coupling for IslandSolver<'_, '_> {
    fn solve(&mut self, hard: &mut GaussSeidel, members: Option<&[usize]>, sweeps: Sweeps) -> bool {
        self.publish(hard.velocities(), members);
        let of_links: usize = self
            .island
            .mechanisms
            .iter()
            .map(|&it| self.linked.mechanisms.all[it].row_count())
            .sum();
        let of_softs: usize = self.island.softs(self.linked).map(|soft| soft.work()).sum();
        let work = 1 + hard.constraint_count() + of_links + of_softs;
        let has_threads = self.island.has_threads(self.linked);
        let sweeps = if has_threads {
            Sweeps {
                usual: 2,
                most: 4,
                updates: sweeps.updates / if self.island.bodies.is_empty() { 4 } else { 1 },
            }
        } else {
            Sweeps { updates: sweeps.updates.max(MIN_UPDATES), ..sweeps }
        };
        let usual = (sweeps.updates / work).clamp(sweeps.usual, MAX_ROUNDS);
        let most = (GROSS_UPDATES * sweeps.updates / work).clamp(sweeps.most, MAX_ROUNDS);
        // The threads keep no impulses when they correct the drift, so an excess could not be taken back.
        let accelerates = !(has_threads && self.stage == Stage::Drift);

        let cloths = self
            .island
            .softs(self.linked)
            .filter(|it| it.has_threads() && self.stage == Stage::Drift);
        let visible_error = cloths
            .map(|it| SEVERE_ERROR * it.spacing / (self.dt * it.tolerance()))
            .fold(f64::INFINITY, f64::min);

        let (mut norm, mut previous_norm, mut round) = (0.0, 0.0, 0);
        let has_converged = loop {
            round += 1;
            let Residual { squares, worst } = self.round(hard, members, round);
            let is_done = worst <= 1.0 && (accelerates || round > 1);
            let limit = match worst {
                _ if worst > visible_error => SEVERE_ROUNDS * most,
                _ if worst > GROSS_ERROR => most,
                _ => usual,
            };
            if is_done || round >= limit.min(MAX_ROUNDS) {
                break is_done;
            }
            norm += squares;
            if accelerates && round % 2 == 0 && most > 4 {
                self.extrapolate(hard, Some(norm / previous_norm).filter(|&factor| factor <= 1.0));
                previous_norm = std::mem::take(&mut norm);
            }
        };
        self.fetch(hard, members);
        has_converged
    }

    fn set_impact(&mut self, is_impact: bool) {
        self.stage = if is_impact { Stage::Impact } else { Stage::Velocities };
        let mut bounds = std::mem::take(&mut self.impact_bounds).into_iter();
        for &index in &self.island.mechanisms {
            let mechanism = &mut self.linked.mechanisms.all[index];
            match bounds.next() {
                Some(bounds) => mechanism.end_impact(bounds),
                None => self.impact_bounds.push(mechanism.begin_impact()),
            }
        }
    }

    fn read(&self, bodies: &mut [SolverBody]) -> bool {
        for (solver_body, body) in bodies.iter_mut().zip(&self.group_bodies) {
            solver_body.velocity =
                body.map_or(solver_body.velocity, |body| self.bodies.motion(body));
        }
        true
    }
}
