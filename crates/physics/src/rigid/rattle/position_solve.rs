//! The position solve, which corrects the drift so that no shapes overlap.

use std::ops::Range;

use glam::DVec2;

use crate::integrator::correction::redo_drift;
use crate::rigid::collision::{Manifold, Pair, PairFilter};
use crate::rigid::crushing;
use crate::rigid::groups::{Group, Groups};
use crate::rigid::solve::{
    Constraint, ContactSolver, Coupling, MAX_POINTS, Settling, SolverBody, Sweeps, Twist,
};
use crate::rigid::step_records::StepRecords;
use crate::storage::Bodies;

const SWEEPS: Sweeps = Sweeps { usual: 4, most: 8, updates: 4_000 };
/// An overlap shrinks by this fraction in each of its pair's time scales.
const RECOVERY_RATE: f64 = 0.5;
/// A gap below this fraction of the slop is not closed, so bodies at rest stay exactly still.
const IGNORED_GAP: f64 = 0.25;
/// The contact of a wobbling coin runs round its rim far faster than the coin turns, and curves by
/// about 4·g (Moffatt 2000, *Nature* 404). So a cylinder's bound also has this many times its load, but at
/// most that many times its centripetal acceleration.
const RIM_LOAD_FACTOR: f64 = 8.0;
const MAX_RIM_FACTOR: f64 = 1000.0;

#[inline]
pub(in crate::rigid) fn takes_part_in_positions(pair: &Pair, manifold: &Manifold) -> bool {
    pair.filter == PairFilter::Collides && manifold.gap <= pair.margin
}

/// Corrects the drift of the bodies in contact, and gives them the first half of their contact
/// forces. The manifolds must describe the start of the step.
pub(in crate::rigid) fn solve_positions(
    pairs: &mut [Pair],
    groups: &mut Groups,
    records: &mut StepRecords,
    bodies: &mut Bodies,
    includes: impl Fn(&Pair, &Manifold) -> bool + Copy,
    dt: f64,
) {
    for wave in groups.plan(pairs, bodies, includes) {
        loop {
            assemble_positions(groups, (&wave, pairs), bodies, includes, dt);
            groups.solve(|solver, group| {
                start_positions(solver, group);
                finish_positions(solver, group, &mut ());
            });
            if !crushing::release(groups.all(), pairs) {
                break;
            }
        }

        groups.all().iter().for_each(|group| store_drift(group, pairs, records, bodies, dt));
    }
}

pub(in crate::rigid) fn assemble_positions(
    groups: &mut Groups,
    wave: (&Range<usize>, &mut [Pair]),
    bodies: &Bodies,
    includes: impl Fn(&Pair, &Manifold) -> bool,
    dt: f64,
) {
    let rotations = bodies.angular.as_ref().map_or(&bodies.rotation, |it| &it.previous_rotation);
    groups.assemble(wave, (bodies, rotations), 0.5 * dt, includes, |group, pair, manifold| {
        set_targets(group, pair, manifold, dt);
        note_curving(group, pair, manifold, bodies, dt);
    });
}

/// Applies the old forces for half a step.
pub(in crate::rigid) fn start_positions(solver: &mut ContactSolver, group: &mut Group) {
    solver.start(&group.bodies, &group.constraints, 1.0);
    if !group.is_heap {
        group.starting_impulses.extend(group.constraints.iter().map(|it| it.impulses));
    }
}

/// Notes the present velocities as those of the half step, and finds those of the drift.
pub(in crate::rigid) fn finish_positions(
    solver: &mut ContactSolver,
    group: &mut Group,
    coupling: &mut impl Coupling,
) {
    let Group { bodies, constraints, curving, .. } = group;
    if !curving.is_empty() {
        solver.restart(bodies, constraints, |bodies, constraints| {
            for &(index, bound) in &*curving {
                follow_curve(&mut constraints[index], bodies, bound);
            }
        });
    }
    group.saved.extend(solver.velocities());
    if !constraints.iter().any(Constraint::is_loaded) && group.coupled_mass == 0.0 {
        solver.settle(bodies, constraints, &mut Settling::default());
    }
    if group.is_heap {
        solver.push_only();
    }
    group.has_converged = solver.finish(bodies, constraints, SWEEPS, coupling);
    take_back_parting_forces(group);
}

/// Completes the group's latest constraint.
#[inline]
fn set_targets(group: &mut Group, pair: &Pair, manifold: &Manifold, dt: f64) {
    let Some(constraint) = group.constraints.last_mut() else { return };
    let recovery = RECOVERY_RATE / pair.recovery_time().max(dt);
    for (target, point) in constraint.targets.iter_mut().zip(manifold.points()) {
        let overlap = (-point.gap - pair.slop() - pair.allowed_overlap).max(0.0);
        let gap = if group.is_heap {
            (point.gap + pair.slop()).max(0.0)
        } else if point.gap > IGNORED_GAP * pair.slop() {
            point.gap
        } else {
            0.0
        };
        *target = overlap * recovery - gap / dt;
    }
}

/// Lists the group's latest constraint if it touches and its path may curve. See [`follow_curve`].
#[inline]
fn note_curving(group: &mut Group, pair: &Pair, manifold: &Manifold, bodies: &Bodies, dt: f64) {
    let touches = |it: &&Constraint| it.is_loaded() || manifold.gap <= pair.slop();
    let Some(constraint) = group.constraints.last().filter(|it| !group.is_heap && touches(it))
    else {
        return;
    };
    let velocities = constraint.bodies.map(|body| group.bodies[body as usize].velocity);
    let speed_squared = velocities[0].linear.distance_squared(velocities[1].linear);
    // A flat face is straight, and a ball's spin does not move its contact.
    let is_on_a_curve = pair.partner.body().is_some_and(|body| bodies.shape(body).is_curved());
    let mut acceleration = if is_on_a_curve { 2.0 * speed_squared / pair.size } else { 0.0 };
    for (side, body) in pair.bodies().enumerate() {
        let shape = bodies.shape(body);
        if side == 1 || shape.swing_radius() > 0.0 {
            let spin_squared = velocities[side].angular.length_squared();
            let centripetal = spin_squared * constraint.arms[side].length();
            acceleration += 2.0 * centripetal;
            if shape.rounding().is_none() {
                let load = bodies.previous.force[body].length().max(manifold.force().length())
                    * bodies.inverse_mass[body];
                acceleration += (RIM_LOAD_FACTOR * load).min(MAX_RIM_FACTOR * centripetal);
            }
        }
    }
    let bound = acceleration * 0.5 * dt;
    if bound > constraint.tolerance {
        group.curving.push((group.constraints.len() - 1, bound));
    }
}

/// Lets a lasting contact keep the velocity that its old force has just given it, up to `bound`.
///
/// On a curved path, such as that of a box on a turntable, the drift must follow the chord and not
/// the tangent. Half a step of the old force is exactly that difference, so a solve that removed it
/// would be only first order. The bound keeps a sudden change from passing for a curve.
fn follow_curve(constraint: &mut Constraint, bodies: &[SolverBody], bound: f64) {
    if !constraint.is_loaded() {
        return;
    }
    let [first, second] = constraint.bodies.map(|body| &bodies[body as usize].velocity);
    for point in 0..constraint.point_count {
        if constraint.impulses.normal[point] > 0.0 {
            let speed = constraint.separation_speed(point, [first, second]);
            constraint.targets[point] += speed.clamp(-bound, bound);
        }
    }
    let velocity = first.at(constraint.arms[0]) - second.at(constraint.arms[1]);
    let slip = DVec2::new(velocity.dot(constraint.axes[1]), velocity.dot(constraint.axes[2]));
    constraint.slip_target = slip.clamp_length_max(bound).into();
}

/// Moves a group's bodies by the result of the position solve.
pub(in crate::rigid) fn store_drift(
    group: &Group,
    pairs: &mut [Pair],
    records: &mut StepRecords,
    bodies: &mut Bodies,
    dt: f64,
) {
    for (constraint, &(pair, manifold)) in group.constraints.iter().zip(&group.sources) {
        pairs[pair as usize].curving_speed = 0.0;
        let manifold = &mut pairs[pair as usize].manifolds[manifold as usize];
        if !group.is_heap && !constraint.is_loaded() {
            manifold.unload();
        }
        for (point, impulse) in manifold.points_mut().iter_mut().zip(constraint.impulses.normal) {
            point.was_pushed = impulse > 0.0;
        }
    }
    for &(index, bound) in &group.curving {
        pairs[group.sources[index].0 as usize].curving_speed = bound;
    }
    for &(index, body) in &group.free_bodies {
        let (drift, half_step) =
            (group.bodies[index as usize].velocity, group.saved[index as usize]);
        store_body_drift(body as usize, [drift, half_step], records, bodies, dt);
    }
}

#[inline]
pub(in crate::rigid) fn store_body_drift(
    body: usize,
    [drift, half_step]: [Twist; 2],
    records: &mut StepRecords,
    bodies: &mut Bodies,
    dt: f64,
) {
    redo_drift(bodies, body, drift, half_step, dt);
    let start = bodies.previous.velocity[body];
    let record = records.entry(body, bodies);
    (record.correction, record.velocity_change) =
        (drift - half_step, 2.0 * (half_step.linear - start));
}

/// Removes the old forces of the contacts that turned out to be parting from the half-step
/// velocities. The velocity solve would remove them too, but at other points and along other normals.
fn take_back_parting_forces(group: &mut Group) {
    for (constraint, start) in group.constraints.iter().zip(&group.starting_impulses) {
        if constraint.is_loaded() || start.normal == [0.0; MAX_POINTS] {
            continue;
        }
        for (body, impulse) in constraint.on_bodies(constraint.wrench(start)) {
            group.saved[body] = group.saved[body] - group.bodies[body].response(impulse);
        }
    }
}
