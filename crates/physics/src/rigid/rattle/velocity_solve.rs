//! The velocity solve, which resolves the impacts and finds the contact forces.

use std::ops::Range;

use glam::{DMat3, DVec3};

use crate::event::EventQueue;
use crate::rigid::collision::{Manifold, Pair, PairFilter};
use crate::rigid::crushing;
use crate::rigid::groups::{Group, Groups};
use crate::rigid::solve::{Constraint, ContactSolver, Coupling, Impact, OPEN, Settling, Sweeps};
use crate::rigid::step_records::{ContactForces, StepRecords};
use crate::rigid::timestep_criterion::min_bounce_speed;
use crate::storage::Bodies;
use crate::timestep::StepInterval;
use crate::{EventKind, ObjectId, Part};

const SWEEPS: Sweeps = Sweeps { usual: 8, most: 12, updates: 20_000 };
/// For stopping what the impacts leave closing.
const FINAL_SWEEPS: Sweeps = Sweeps { usual: 4, most: 4, updates: 10_000 };
/// In a heap, a loaded point touches at a gap of up to this fraction of the slop.
const HEAP_TOUCHING_GAP: f64 = 0.25;
/// A point that was pushed still touches at a gap of up to this fraction of the pair's size. A
/// curved path opens such gaps, because the position solve is linearised.
const MAX_DRIFT_GAP: f64 = 0.05;

/// Two half steps, and some to spare.
const CURVING_MARGIN: f64 = 3.0;
/// An island with a relative tolerance below this is solved exactly in every step.
const EXACT_TOLERANCE: f64 = 1e-5;
/// Every island tries the shortcut for islands at rest once in this many steps.
const STEPS_PER_SETTLING: u64 = 16;
/// How much of the usual step is remembered after each shorter one.
const USUAL_DT_DECAY: f64 = 0.95;

/// What the solve needs to know about the steps before this one.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::rigid) struct History {
    /// The number of steps that had contacts to solve.
    step_count: u64,
    /// The longest of the recent steps.
    usual_dt: f64,
}

impl History {
    pub fn start_step(&mut self, dt: f64) {
        self.usual_dt = dt.max(USUAL_DT_DECAY * self.usual_dt);
    }

    fn tries_settling(&self) -> bool {
        self.step_count.is_multiple_of(STEPS_PER_SETTLING)
    }
}

#[inline]
pub(in crate::rigid) fn takes_part_in_velocities(pair: &Pair, manifold: &Manifold) -> bool {
    // A point that has opened still takes part if it has a force, which must be taken back.
    let matters = manifold.points().iter().any(|point| point.force > 0.0 || point.was_pushed);
    pair.filter == PairFilter::Collides && (matters || manifold.gap <= pair.slop())
}

/// Resolves the impacts, and makes the velocities agree with the contacts. The manifolds must
/// describe the end of the step.
pub(in crate::rigid) fn solve_velocities(
    pairs: &mut [Pair],
    groups: &mut Groups,
    (records, forces): (&mut StepRecords, &mut ContactForces),
    bodies: &mut Bodies,
    includes: impl Fn(&Pair, &Manifold) -> bool + Copy,
    (interval, history): (StepInterval, &mut History),
    events: &mut EventQueue,
) {
    let waves = groups.plan(pairs, bodies, includes);
    for wave in &waves {
        loop {
            assemble_velocities(groups, (wave, pairs), (records, bodies), includes, interval.dt);
            groups.solve(|solver, group| {
                solver.start(&group.bodies, &group.constraints, 0.5);
                finish_velocities(solver, group, history, &mut ());
            });
            if !crushing::release(groups.all(), pairs) {
                break;
            }
        }

        for group in groups.all() {
            store_velocities(group, pairs, (records, forces), bodies, (interval, history), events);
        }
    }
    history.step_count += u64::from(!waves.is_empty());
}

pub(in crate::rigid) fn assemble_velocities(
    groups: &mut Groups,
    wave: (&Range<usize>, &mut [Pair]),
    (records, bodies): (&StepRecords, &Bodies),
    includes: impl Fn(&Pair, &Manifold) -> bool,
    dt: f64,
) {
    groups.assemble(wave, (bodies, &bodies.rotation), dt, includes, |group, pair, manifold| {
        prepare_impact(group, pair, manifold, records, bodies, dt);
    });
}

/// The solver must have taken up the group, with the second half of the old forces.
pub(in crate::rigid) fn finish_velocities(
    solver: &mut ContactSolver,
    group: &mut Group,
    history: &History,
    coupling: &mut impl Coupling,
) {
    let Group { bodies, constraints, impacts, saved, .. } = group;
    let mut sweeps = SWEEPS;
    if solver.resolve_impacts(bodies, constraints, (impacts, saved), sweeps, coupling) {
        sweeps = FINAL_SWEEPS;
    }
    if history.tries_settling()
        || !constraints.iter().any(Constraint::is_loaded)
        || group.settling != Settling::Unhelpful
    {
        solver.settle(bodies, constraints, &mut group.settling);
    }
    group.has_converged = solver.finish(bodies, constraints, sweeps, coupling);
}

/// Keeps the result of the velocity solve in a group's manifolds, and reports its hits.
fn store_forces(
    group: &Group,
    pairs: &mut [Pair],
    forces: &mut ContactForces,
    (interval, history): (StepInterval, &History),
    events: &mut EventQueue,
) {
    let (dt, rate) = (interval.dt, interval.dt.recip());
    for ((constraint, impact), &(pair, manifold)) in
        group.constraints.iter().zip(&group.impacts).zip(&group.sources)
    {
        let pair = &mut pairs[pair as usize];
        pair.settling = group.settling;
        let (manifold, impulses) = (&mut pair.manifolds[manifold as usize], &constraint.impulses);
        // In a short step, the correction of a small error would look like a huge force. The
        // next step starts from this force, so it takes only this step's share of the change.
        let share = if pair.tolerance < EXACT_TOLERANCE || !constraint.is_loaded() {
            1.0
        } else {
            (dt / history.usual_dt.min(pair.time_scale)).min(1.0)
        };
        let (keep, rate) = (1.0 - share, share * rate);
        for (point, impulse) in manifold.points_mut().iter_mut().zip(impulses.normal) {
            (point.force, point.was_pushed) = (point.force * keep + impulse * rate, false);
        }
        let ([normal, first, second], [x, y, twist]) = (constraint.axes, impulses.friction);
        let friction = &mut manifold.friction;
        let sliding = first * x + second * y;
        let twist = twist * constraint.patch_radius + constraint.arms[0].cross(sliding).dot(normal);
        friction.force = friction.force * keep + sliding * rate;
        friction.twist = friction.twist * keep + twist * rate;
        friction.rolling = friction.rolling * keep
            + DMat3::from_cols(normal, first, second) * DVec3::from(impulses.rolling) * rate;
        let force = manifold.force();
        forces.add(pair, force);
        if impact.speed > events.min_hit_speed {
            report_hit(pair, impact.speed, interval, events);
        }
    }
}

pub(in crate::rigid) fn store_velocities(
    group: &Group,
    pairs: &mut [Pair],
    (records, forces): (&mut StepRecords, &mut ContactForces),
    bodies: &mut Bodies,
    step: (StepInterval, &History),
    events: &mut EventQueue,
) {
    store_forces(group, pairs, forces, step, events);
    for &(index, body) in &group.free_bodies {
        let (end, body) = (group.bodies[index as usize].velocity, body as usize);
        let record = records.entry(body, bodies);
        record.impact = group.saved.get(index as usize).copied().unwrap_or_default();
        // Of two estimates, the smaller is the one with no sudden change in it.
        let change = end.linear - record.impact.linear - bodies.previous.velocity[body];
        if change.length_squared() < record.velocity_change.length_squared() {
            record.velocity_change = change;
        }
        (bodies.velocity[body], bodies.spin[body]) = (end.linear, end.angular);
    }
}

/// Completes the group's latest constraint for the velocity solve.
#[inline]
fn prepare_impact(
    group: &mut Group,
    pair: &Pair,
    manifold: &Manifold,
    records: &StepRecords,
    bodies: &Bodies,
    dt: f64,
) {
    let Some(constraint) = group.constraints.last_mut() else { return };
    let mut impact = Impact { bounce: pair.material.bounce, ..Impact::default() };
    for (target, point) in constraint.targets.iter_mut().zip(manifold.points()) {
        let is_loaded = point.force > 0.0;
        let touching_gap = if point.was_pushed {
            MAX_DRIFT_GAP * pair.size
        } else if is_loaded && group.is_heap {
            HEAP_TOUCHING_GAP * pair.slop()
        } else {
            pair.slop()
        };
        let is_closed = point.gap <= touching_gap;
        // A point that opens under load keeps its force for as long as it would close again.
        *target = match (is_closed, is_loaded) {
            (true, _) => 0.0,
            (false, true) => (touching_gap - point.gap) / dt,
            (false, false) => OPEN,
        };
        impact.is_new |= is_closed && point.force == 0.0;
    }
    impact.min_speed =
        min_bounce_speed(pair, manifold.normal, bodies).max(10.0 * constraint.tolerance);
    // Rolling closes a contact too. If that bounced, a coin would rattle and never get a force.
    impact.min_speed += CURVING_MARGIN * pair.curving_speed;
    if impact.is_new {
        // By the work–energy theorem, v² = u² − 2·a·d for the distance d that was not travelled.
        let (mut distance, mut acceleration) = (0.0, 0.0);
        for ((body, arm), sign) in pair.bodies().zip(constraint.arms).zip([1.0, -1.0]) {
            distance += sign
                * dt
                * records.get(body).map_or(0.0, |it| it.correction.at(arm).dot(manifold.normal));
            acceleration -= sign * bodies.acceleration(body).dot(manifold.normal);
        }
        impact.excess_speed_squared = 2.0 * acceleration.max(0.0) * distance.max(0.0);
    }
    group.impacts.push(impact);
}

fn report_hit(pair: &Pair, speed: f64, interval: StepInterval, events: &mut EventQueue) {
    let (object, partner) = match pair.partner.contact_part(pair.body as usize) {
        Part::Pair(first, second) => (first, Part::Object(second)),
        Part::OnPlane(object, plane) => (object, Part::Plane(plane)),
        other => (ObjectId::from_index(pair.body as usize), other),
    };
    events.push(interval.end, EventKind::Hit { object, partner, speed });
}
