//! [`RigidContacts`]: the stages of hard contact that [`Solver::step`](crate::solver::Solver::step)
//! calls, and the state that they share.

use glam::DVec3;

use super::collision::{
    BroadPhase, Manifold, NarrowPhase, PREFETCH_DISTANCE, Pair, PairFilter, body_size,
};
use super::coupled::{self, CoupledIslands, Linked};
use super::groups::Groups;
use super::motion::Motions;
use super::sleep::Sleep;
use super::step_records::{ContactForces, StepRecords};
use super::ties::Ties;
use super::timestep_criterion::{PairLimits, fall_time_fraction, limit_step};
use super::{rattle, seams};
use crate::event::EventQueue;
use crate::storage::{Bodies, Connections, Links};
use crate::timestep::{DtLimit, MotionBounds, StepInterval, time_to_travel};
use crate::{Cause, Error, Part, Plane};

/// The broad phase may hold this many pairs, plus so many per body. More is an [`Error::Crowded`].
const MAX_PAIRS_BASE: usize = 1_000_000;
const MAX_PAIRS_PER_BODY: usize = 100;
/// With more pairs per awake body than this, a step in which bodies pass many others is halved.
const PREFERRED_PAIRS_PER_BODY: usize = 16;
/// A step that ends exactly at an impact costs one unit for each awake body. Each full step earns
/// this many units, and this many can be saved up. So every impact in a small scene has its exact
/// time, and a large scene does not slow down.
const IMPACT_BUDGET_PER_STEP: f64 = 32.0;
pub(super) const MAX_IMPACT_BUDGET: f64 = 192.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct RigidContacts {
    pub(super) planes: Vec<Plane>,
    pub(super) ties: Ties,
    pub(super) may_sleep: bool,
    /// Whether a sleeping body can get a force from a spring, from gravity or from a soft contact.
    pub(super) has_variable_forces: bool,

    pub(super) broad_phase: BroadPhase,
    pub(super) narrow_phase: NarrowPhase,
    /// The pairs with at least one body that is awake.
    pub(super) pairs: Vec<Pair>,
    pub(super) motions: Motions,
    pub(super) groups: Groups,
    pub(super) coupled: CoupledIslands,
    pub(super) sleep: Sleep,
    pub(super) records: StepRecords,
    pub(super) forces: ContactForces,
    pub(super) impact_budget: f64,
    pub(super) history: rattle::History,
}

/// The stages of a step, in order.
impl RigidContacts {
    /// Lets the bodies that are at rest sleep, and wakes those that a force has reached. `dt` is
    /// the length of the latest step.
    pub fn update_sleep(&mut self, bodies: &mut Bodies, linked: Linked, dt: f64) {
        let Self { sleep, pairs, groups, broad_phase, .. } = self;
        if self.has_variable_forces && sleep.has_sleepers() {
            let is_forced =
                |&body: &usize| sleep.is_asleep(body) && bodies.force[body] != DVec3::ZERO;
            for body in Vec::from_iter(bodies.active_indices().filter(is_forced)) {
                sleep.wake(body, bodies, pairs, broad_phase);
            }
        }
        if self.may_sleep && dt > 0.0 && sleep.is_check_due(dt) {
            let assemblies = linked.assemblies(bodies, |body| sleep.is_asleep(body));
            sleep.update(&assemblies, bodies, pairs, &mut groups.islands, broad_phase);
        }
    }

    /// Lets the bodies whose connection or joint broke in the latest step collide, once they are apart.
    pub fn commit_breaks(&mut self, Links { connections, joints, .. }: &Links) {
        if !joints.new_breaks.is_empty() {
            self.ties.list_joints(joints);
        }
        if !(connections.new_breaks.is_empty() && joints.new_breaks.is_empty()) {
            for pair in self.pairs.iter_mut().filter(|pair| pair.filter == PairFilter::Connected) {
                if !self.ties.has(pair.body as usize, pair.partner, connections) {
                    pair.filter = PairFilter::PassingThrough;
                }
            }
        }
    }

    /// Finds the contacts that may act during a step of `dt`, and wakes the bodies in them. Returns
    /// the longest step that they allow, and a step that ends at the next impact.
    ///
    /// `moving` lists the driven bodies that move in this step.
    pub fn find_contacts(
        &mut self,
        bodies: &mut Bodies,
        connections: &Connections,
        moving: &[usize],
        mut dt: f64,
    ) -> Result<(DtLimit, f64), Error> {
        let mut limit = DtLimit::NONE;
        loop {
            self.update_broad_phase(bodies, connections, moving, dt)?;
            let is_crowded = self.pairs.len()
                > PREFERRED_PAIRS_PER_BODY * (self.sleep.awake_bodies().len() + 64);
            if !is_crowded || 0.5 * dt < self.initial_dt(bodies) {
                break;
            }
            dt *= 0.5;
            limit = DtLimit { dt, cause: Cause::Speed, part: Part::World };
        }

        // No impact is looked for if the budget could not pay for it.
        let cost = self.sleep.awake_bodies().len() as f64;
        let mut limits = PairLimits {
            dt,
            fall_time_fraction: fall_time_fraction(cost as usize),
            impact: if self.impact_budget >= cost { f64::INFINITY } else { 0.0 },
        };
        self.motions.invalidate(bodies.len());
        let mut index = 0;
        while index < self.pairs.len() {
            self.pairs.get(index + PREFETCH_DISTANCE).inspect(|pair| pair.prefetch());
            let pair = &mut self.pairs[index];
            index += 1;
            if pair.filter == PairFilter::Connected {
                continue;
            }
            // A driven body may have been teleported.
            pair.is_current &= moving.is_empty() || pair.bodies().all(|body| bodies.is_free(body));
            let before = limits.dt;
            limit_step(
                pair,
                &mut limits,
                (bodies, &self.planes),
                (&mut self.motions, &self.forces.on_body),
                &mut self.narrow_phase,
            );
            if limits.dt < before {
                limit = DtLimit {
                    dt: limits.dt,
                    cause: Cause::Contact,
                    part: pair.partner.contact_part(pair.body as usize),
                };
            }
            if pair.is_near() && !self.sleep.is_pair_awake(pair) {
                // This adds the island's pairs to the list, so they are handled in turn.
                for body in pair.bodies() {
                    self.sleep.wake(body, bodies, &mut self.pairs, &mut self.broad_phase);
                }
                self.motions.invalidate(bodies.len());
            }
        }

        seams::hide_ghost_contacts(&mut self.pairs, bodies);

        let is_cut_short = limits.impact > 0.0 && limits.impact < limits.dt;
        let earned =
            IMPACT_BUDGET_PER_STEP * if is_cut_short { limits.impact / limits.dt } else { 1.0 };
        let spent = if is_cut_short { cost } else { 0.0 };
        self.impact_budget = (self.impact_budget + earned - spent).min(MAX_IMPACT_BUDGET);
        Ok((limit.at_least_sustainable(), if is_cut_short { limits.impact } else { f64::INFINITY }))
    }

    /// Corrects the drift that has just been made. Returns the furthest that it moved any body.
    pub fn solve_positions(&mut self, bodies: &mut Bodies, mut linked: Linked, dt: f64) -> f64 {
        let Self { pairs, groups, records, sleep, coupled, .. } = self;
        records.clear(bodies.len());
        let includes = |pair: &Pair, manifold: &Manifold| {
            rattle::takes_part_in_positions(pair, manifold) && sleep.is_pair_awake(pair)
        };
        let mut fastest = 0.0;
        if !linked.is_empty() {
            coupled.find(pairs, &linked, bodies, |body| sleep.is_asleep(body), includes);
            fastest = coupled::solve_positions(
                coupled,
                (pairs, groups, records),
                (&mut linked, bodies),
                includes,
                dt,
            );
        }
        rattle::solve_positions(pairs, groups, records, bodies, includes, dt);
        records.bodies().map(|(_, speed)| speed).fold(fastest, f64::max) * dt
    }

    /// Updates the contacts for the bodies' new poses.
    pub fn update_manifolds(&mut self, bodies: &Bodies) {
        self.motions.invalidate(bodies.len());
        for index in 0..self.pairs.len() {
            self.pairs.get(index + PREFETCH_DISTANCE).inspect(|pair| pair.prefetch());
            let pair = &mut self.pairs[index];
            pair.is_current = false;
            let odometer = self.motions.odometer(pair, bodies);
            pair.update_unless_clear(odometer, bodies, &self.planes, &mut self.narrow_phase);
        }
        seams::hide_ghost_contacts(&mut self.pairs, bodies);
    }

    /// Applies the impacts and the contact forces, and extends `motion` to the new velocities.
    pub fn solve_velocities(
        &mut self,
        (bodies, mut linked): (&mut Bodies, Linked),
        interval: StepInterval,
        motion: &mut MotionBounds,
        events: &mut EventQueue,
    ) {
        let Self { pairs, groups, records, sleep, forces, coupled, history, .. } = self;
        let includes = |pair: &Pair, manifold: &Manifold| {
            rattle::takes_part_in_velocities(pair, manifold) && sleep.is_pair_awake(pair)
        };
        forces.clear();
        history.start_step(interval.dt);
        if !linked.is_empty() {
            coupled.find(pairs, &linked, bodies, |body| sleep.is_asleep(body), includes);
            let hard = ((&mut pairs[..], &mut *groups, &mut *records), &mut *forces);
            coupled::solve_velocities(
                coupled,
                hard,
                (&mut linked, bodies),
                includes,
                (interval, history),
                (motion, events),
            );
        }
        rattle::solve_velocities(
            pairs,
            groups,
            (records, forces),
            bodies,
            includes,
            (interval, history),
            events,
        );
        records.bodies().for_each(|(body, _)| motion.include(bodies.velocity[body], 0.0));
    }

    /// A first step in which no body moves much further than its own size.
    pub fn initial_dt(&self, bodies: &Bodies) -> f64 {
        let time = |body: usize| {
            let (speed, acceleration) =
                (bodies.velocity[body].length(), bodies.acceleration(body).length());
            time_to_travel(body_size(bodies.shape(body)), speed, acceleration)
        };
        self.sleep.awake_bodies().map(time).fold(f64::INFINITY, f64::min)
    }

    pub(super) fn update_broad_phase(
        &mut self,
        bodies: &mut Bodies,
        connections: &Connections,
        moving: &[usize],
        dt: f64,
    ) -> Result<(), Error> {
        let Self { broad_phase, pairs, sleep, planes, ties, narrow_phase, .. } = self;
        for &body in moving {
            if !bodies.is_solid[body] || bodies.shape(body).is_point() {
                continue;
            }
            // It may have teleported from under the first of these.
            wake_neighbours(body, bodies, pairs, sleep, broad_phase);
            broad_phase.cover_path(body, bodies, dt);
            wake_neighbours(body, bodies, pairs, sleep, broad_phase);
        }
        let awake = sleep.awake_bodies().filter(|&body| !bodies.is_in_surface(body));
        awake.for_each(|body| broad_phase.cover_path(body, bodies, dt));

        let max_pairs = MAX_PAIRS_BASE + MAX_PAIRS_PER_BODY * bodies.len();
        let make_pair = |body, partner| {
            let mut pair = Pair::new(body, partner, bodies, planes);
            if ties.has(body, partner, connections) {
                pair.filter = PairFilter::Connected;
            } else if bodies.shape(body).is_point() {
                pair.update(bodies, planes, narrow_phase);
                if pair.is_point_inside_shape(bodies) {
                    pair.filter = PairFilter::PassingThrough;
                }
            }
            pair
        };
        let fits = broad_phase.update_pairs(pairs, bodies, planes, max_pairs, make_pair);
        if fits { Ok(()) } else { Err(Error::Crowded { most: max_pairs }) }
    }
}

pub(super) fn wake_neighbours(
    body: usize,
    bodies: &mut Bodies,
    pairs: &mut Vec<Pair>,
    sleep: &mut Sleep,
    broad_phase: &mut BroadPhase,
) {
    if sleep.has_sleepers() {
        let mut sleepers = Vec::new();
        broad_phase.for_each_neighbour(body, |other| {
            sleepers.extend(sleep.is_asleep(other).then_some(other))
        });
        sleepers.into_iter().for_each(|other| sleep.wake(other, bodies, pairs, broad_phase));
    }
}
