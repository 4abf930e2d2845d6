//! [`Mechanisms`]: the stages that [`Solver::step`](crate::solver::Solver::step) calls.

use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use super::link::LinkId;
use super::partition::partition;
use super::state::Mechanism;
use crate::EventKind;
use crate::event::EventQueue;
use crate::integrator::correction::redo_drift;
use crate::storage::{Bodies, Links};
use crate::timestep::{DtLimit, MotionBounds, StepInterval};

/// A conflict names at most this many links: those whose error is at least this share of the largest.
const MAX_NAMED: usize = 8;
const NAMED_SHARE: f64 = 0.2;
/// The forces at the start are found in a trial step of this fraction of a real one, or of a second.
const TRIAL_FRACTION: f64 = 1e-3;

#[derive(Clone, Debug, Default)]
pub(crate) struct Mechanisms {
    pub all: Vec<Mechanism>,
    /// The mechanism of each link, and its place there. Likewise for each free body.
    pub(super) link_places: FxHashMap<LinkId, (usize, usize)>,
    pub(super) body_places: FxHashMap<usize, (usize, usize)>,
    /// The mechanisms whose forces are not known yet.
    new: Vec<usize>,
    has_breaks: bool,
    /// The links that a warning has named.
    named: FxHashSet<LinkId>,
}

impl Mechanisms {
    /// Sorts the links again. Those that were there before keep their forces.
    pub fn rebuild(&mut self, links: &Links, bodies: &Bodies) {
        let old = std::mem::take(self);
        for (index, ids) in partition(links, bodies).into_iter().enumerate() {
            let mut mechanism = Mechanism::new(&ids, links, bodies);
            let mut is_new = false;
            for (place, link) in mechanism.links.iter().enumerate() {
                self.link_places.insert(link.id, (index, place));
                let before =
                    old.link_places.get(&link.id).map(|&(index, place)| (&old.all[index], place));
                let Some((before, place)) =
                    before.filter(|(it, place)| it.links[*place].rows.len() == link.rows.len())
                else {
                    is_new = true;
                    continue;
                };
                for (row, old_row) in link.rows.clone().zip(before.links[place].rows.clone()) {
                    mechanism.conditions[row].force = before.conditions[old_row].force;
                }
                (mechanism.history, mechanism.is_in_conflict) =
                    (before.history, before.is_in_conflict && mechanism.has_loop);
                mechanism.is_smooth = false;
            }
            self.new.extend(is_new.then_some(index));
            self.body_places
                .extend(mechanism.bodies().enumerate().map(|(place, body)| (body, (index, place))));
            self.all.push(mechanism);
        }
        self.named = old.named;
        self.named.retain(|id| self.link_places.contains_key(id));
    }

    /// Takes out the links that broke in the latest step, and puts back those whose break was undone.
    pub fn commit_breaks(&mut self, links: &mut Links, bodies: &Bodies) {
        links.joints.new_breaks.clear();
        if std::mem::take(&mut self.has_breaks) {
            self.rebuild(links, bodies);
            for mechanism in &mut self.all {
                mechanism.take_up(bodies, links);
                mechanism.read_velocities(bodies);
                mechanism.update_dt_limit(bodies, links, mechanism.history.dt);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Makes the poses and the velocities agree with the links, at the start and after edits.
    pub fn restart(
        &mut self,
        bodies: &mut Bodies,
        links: &mut Links,
        is_asleep: impl Fn(usize) -> bool,
    ) {
        for mechanism in &mut self.all {
            let is_asleep = mechanism.is_asleep(&is_asleep);
            mechanism.was_coupled |= is_asleep;
            mechanism.follow_poses(bodies, links, 0.0);
            if !is_asleep {
                mechanism.system.impulses.fill(0.0);
                mechanism.start_velocity_solve(bodies, links, 0.0);
                mechanism.solve_speeds(0.0);
                mechanism.write_velocities(bodies);
                mechanism
                    .bodies()
                    .for_each(|body| bodies.predicted_velocity[body] = bodies.velocity[body]);
            }
            mechanism.conditions.iter_mut().for_each(|condition| condition.trend = 0.0);
            mechanism.history.was_smooth = false;
        }
    }

    /// Finds the forces of new links, and a first step. The other forces must be up to date.
    pub fn find_starting_forces(
        &mut self,
        bodies: &mut Bodies,
        links: &Links,
        now: Duration,
        events: &mut EventQueue,
    ) {
        for mechanism in &mut self.all {
            mechanism.is_smooth = false;
            mechanism.update_dt_limit(bodies, links, mechanism.history.dt);
        }
        for index in std::mem::take(&mut self.new) {
            let mechanism = &mut self.all[index];
            let dt = TRIAL_FRACTION * mechanism.dt_limit.dt.min(1.0);
            let motions =
                Vec::from_iter(mechanism.bodies().map(|body| (body, bodies.motion(body))));
            for &(body, _) in &motions {
                let kick = bodies.acceleration(body) * (0.5 * dt);
                bodies.velocity[body] += kick;
            }
            mechanism.solve_drift(bodies, links, dt, true);
            motions.into_iter().for_each(|(body, motion)| bodies.set_motion(body, motion));
            mechanism.read_velocities(bodies);
            for (condition, impulse) in
                mechanism.conditions.iter_mut().zip(&mechanism.system.impulses)
            {
                condition.force = impulse / (0.5 * dt);
            }
            (mechanism.is_smooth, mechanism.history.swing) = (false, f64::INFINITY);
            mechanism.update_dt_limit(bodies, links, 0.5 * dt);
        }
        for mechanism in self.all.iter_mut().filter(|it| it.is_misaligned) {
            mechanism.update_conflict(&mut self.named, now, events);
        }
    }

    pub fn dt_limit(&self, is_asleep: impl Fn(usize) -> bool) -> DtLimit {
        let mut limit = DtLimit::NONE;
        self.all
            .iter()
            .filter(|it| !it.is_asleep(&is_asleep))
            .for_each(|it| limit.tighten(it.dt_limit));
        limit
    }

    /// Corrects the drift of the mechanisms that the contacts have not solved. Returns the furthest
    /// that it moved any body.
    pub fn solve_positions(
        &mut self,
        bodies: &mut Bodies,
        links: &Links,
        is_asleep: impl Fn(usize) -> bool,
        dt: f64,
    ) -> f64 {
        let mut fastest = 0.0_f64;
        for mechanism in self.all.iter_mut().filter(|it| !it.is_asleep(&is_asleep)) {
            mechanism.was_coupled = std::mem::take(&mut mechanism.is_coupled);
            if mechanism.was_coupled {
                continue;
            }
            mechanism.solve_drift(bodies, links, dt, false);
            for (member, record) in mechanism.system.members.iter().zip(&mechanism.records) {
                member.body.into_iter().for_each(|body| {
                    redo_drift(bodies, body, member.velocity, member.velocity, dt)
                });
                fastest = fastest.max(record.change.length_squared());
            }
        }
        fastest.sqrt() * dt
    }

    /// Takes up the poses at the end of a step. Returns the furthest that it moved any body.
    pub fn follow_poses(
        &mut self,
        bodies: &mut Bodies,
        links: &mut Links,
        is_asleep: impl Fn(usize) -> bool,
        dt: f64,
    ) -> f64 {
        let awake = self.all.iter_mut().filter(|it| !it.is_asleep(&is_asleep));
        awake.map(|mechanism| mechanism.follow_poses(bodies, links, dt)).fold(0.0, f64::max)
    }

    /// Completes the step's velocities and forces, and extends `motion` to the new velocities.
    pub fn solve_velocities(
        &mut self,
        (bodies, links): (&mut Bodies, &mut Links),
        is_asleep: impl Fn(usize) -> bool,
        interval: StepInterval,
        motion: &mut MotionBounds,
        events: &mut EventQueue,
    ) {
        for mechanism in self.all.iter_mut().filter(|it| !it.is_asleep(&is_asleep)) {
            if mechanism.is_coupled {
                mechanism.read_velocities(bodies);
            } else {
                mechanism.start_velocity_solve(bodies, links, interval.dt);
            }
            mechanism.solve_speeds(interval.dt);
            if mechanism.can_break {
                self.has_breaks |= mechanism.break_overloaded(links, interval, events);
            }
            mechanism.is_coupled = false;
            mechanism.write_velocities(bodies);
            mechanism.store_forces(interval.dt);
            if mechanism.has_loop {
                mechanism.update_conflict(&mut self.named, interval.end, events);
            }
            mechanism.update_dt_limit(bodies, links, interval.dt);
            mechanism.bodies().for_each(|body| motion.include(bodies.velocity[body], 0.0));
        }
    }
}

impl Mechanism {
    /// A mechanism sleeps as a whole.
    #[inline]
    pub fn is_asleep(&self, is_asleep: impl Fn(usize) -> bool) -> bool {
        self.system.members[0].body.is_some_and(is_asleep)
    }

    /// Notes whether the links conflict, and names them when that begins.
    fn update_conflict(
        &mut self,
        named: &mut FxHashSet<LinkId>,
        time: Duration,
        events: &mut EventQueue,
    ) {
        let is_in_conflict = self.is_misaligned || self.has_stalled_drive();
        if std::mem::replace(&mut self.is_in_conflict, is_in_conflict) == is_in_conflict {
            return;
        }
        self.soften(if is_in_conflict { super::stabilization::CONFLICT_SOFTNESS } else { 0.0 });
        if !is_in_conflict {
            return;
        }
        let error = |row: usize| {
            let is_free = f64::from(self.system.rows[row].is_free);
            let error = if self.is_misaligned {
                self.conditions[row].error()
            } else {
                is_free * self.system.residual(row)
            };
            error.abs() / self.system.rows[row].scale
        };
        let mut errors = Vec::from_iter(
            self.links
                .iter()
                .map(|link| (link.rows.clone().map(error).fold(0.0, f64::max), link.id)),
        );
        errors.sort_by(|a, b| b.0.total_cmp(&a.0));
        for &(_, id) in errors.iter().take(MAX_NAMED).filter(|it| it.0 >= NAMED_SHARE * errors[0].0)
        {
            if named.insert(id) {
                events.push(time, EventKind::CannotHold(id.part()));
            }
        }
    }
}
