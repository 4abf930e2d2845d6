//! The position solve and the velocity solve of the coupled islands.

use super::islands::{CoupledIslands, Island, Linked, Scratch};
use super::iteration::{IslandSolver, Stage};
use crate::event::EventQueue;
use crate::integrator::correction::redo_drift;
use crate::rigid::collision::{Manifold, Pair};
use crate::rigid::crushing;
use crate::rigid::groups::{Group, Groups};
use crate::rigid::rattle::{self, History};
use crate::rigid::solve::Coupling;
use crate::rigid::step_records::{ContactForces, StepRecords};
use crate::storage::Bodies;
use crate::timestep::{MotionBounds, StepInterval};
use crate::twist::Twist;

/// The hard contacts get at least the tolerance of an island with this many, or beside a cloth that many.
const MIN_CONTACTS: usize = 20;
const MIN_CONTACTS_WITH_CLOTH: usize = 60;

/// The velocity solve is repeated for at most this many breaks in a step.
const MAX_BREAKS: usize = 16;

type Hard<'a> = (&'a mut [Pair], &'a mut Groups, &'a mut StepRecords);

/// Corrects the drift. Returns the highest speed that this added to a node.
pub(in crate::rigid) fn solve_positions(
    CoupledIslands { all, scratch, .. }: &mut CoupledIslands,
    (pairs, groups, records): Hard,
    (linked, bodies): (&mut Linked, &mut Bodies),
    includes: impl Fn(&Pair, &Manifold) -> bool + Copy,
    dt: f64,
) -> f64 {
    let mut fastest = 0.0_f64;
    for island in &*all {
        plan(island, groups, linked, bodies, scratch);
        loop {
            rattle::assemble_positions(groups, (&(0..1), pairs), bodies, includes, dt);
            groups.solve_first(|solver, group| {
                let mut coupling =
                    IslandSolver::new((island, group), linked, bodies, scratch, Stage::Drift, dt);
                rattle::start_positions(solver, group);
                coupling.publish(solver.velocities(), None);
                coupling.for_each_soft(|soft, bodies| soft.warm_start(bodies, dt, false));
                let IslandSolver { linked, bodies, scratch, max_impulse, .. } = &mut coupling;
                for &index in &island.mechanisms {
                    linked.mechanisms.all[index].start_coupled_drift(
                        bodies,
                        linked.links,
                        dt,
                        *max_impulse,
                    );
                }
                scratch.half_step.clear();
                scratch.half_step.extend(island.all_bodies(linked).map(|body| bodies.motion(body)));
                coupling.read(&mut group.bodies);
                solver.read_velocities(&group.bodies);
                rattle::finish_positions(solver, group, &mut coupling);
            });
            if !crushing::release(groups.all(), pairs) {
                break;
            }
            restore(island, linked, bodies, scratch);
        }

        island
            .mechanisms
            .iter()
            .for_each(|&index| linked.mechanisms.all[index].finish_coupled_drift());
        for &index in &island.softs {
            linked.softs.all[index].iter_mut().for_each(|soft| soft.finish_drift(bodies, dt));
        }
        let motions = scratch.before.iter().zip(&scratch.half_step);
        for (place, (body, (&before, &half_step))) in
            island.all_bodies(linked).zip(motions).enumerate()
        {
            let drift = bodies.motion(body);
            bodies.set_motion(body, before);
            if place < island.bodies.len() {
                rattle::store_body_drift(body, [drift, half_step], records, bodies, dt);
            } else {
                redo_drift(bodies, body, drift, half_step, dt);
                fastest = fastest.max(drift.linear.distance_squared(before.linear));
            }
        }
        // The group's own half-step velocities lack the forces of the contacts that were parting.
        groups
            .all()
            .iter()
            .for_each(|group| rattle::store_drift(group, pairs, records, bodies, dt));
    }
    fastest.sqrt()
}

pub(in crate::rigid) fn solve_velocities(
    CoupledIslands { all, scratch, .. }: &mut CoupledIslands,
    ((pairs, groups, records), forces): (Hard, &mut ContactForces),
    (linked, bodies): (&mut Linked, &mut Bodies),
    includes: impl Fn(&Pair, &Manifold) -> bool + Copy,
    (interval, history): (StepInterval, &History),
    (motion, events): (&mut MotionBounds, &mut EventQueue),
) {
    let dt = interval.dt;
    for island in &*all {
        plan(island, groups, linked, bodies, scratch);
        for repeat in 0.. {
            rattle::assemble_velocities(groups, (&(0..1), pairs), (records, bodies), includes, dt);
            groups.solve_first(|solver, group| {
                let mut coupling = IslandSolver::new(
                    (island, group),
                    linked,
                    bodies,
                    scratch,
                    Stage::Velocities,
                    dt,
                );
                solver.start(&group.bodies, &group.constraints, 0.5);
                coupling.publish(solver.velocities(), None);
                coupling.for_each_soft(|soft, bodies| soft.warm_start(bodies, dt, true));
                let IslandSolver { linked, bodies, max_impulse, .. } = &mut coupling;
                for &index in &island.mechanisms {
                    linked.mechanisms.all[index].start_coupled_velocities(
                        bodies,
                        linked.links,
                        dt,
                        *max_impulse,
                    );
                }
                coupling.read(&mut group.bodies);
                solver.read_velocities(&group.bodies);
                rattle::finish_velocities(solver, group, history, &mut coupling);
            });
            let breaks = |&index: &usize| linked.mechanisms.all[index].break_worst(dt).is_some();
            let has_breaks = repeat < MAX_BREAKS && island.mechanisms.iter().any(breaks);
            if !(has_breaks || crushing::release(groups.all(), pairs)) {
                break;
            }
            restore(island, linked, bodies, scratch);
        }
        for group in groups.all() {
            rattle::store_velocities(
                group,
                pairs,
                (records, forces),
                bodies,
                (interval, history),
                events,
            );
        }
        island.all_bodies(linked).for_each(|body| motion.include(bodies.velocity[body], 0.0));
    }
}

/// Plans the group of the hard contacts, and notes the velocities.
fn plan(
    island: &Island,
    groups: &mut Groups,
    linked: &Linked,
    bodies: &Bodies,
    scratch: &mut Scratch,
) {
    let least = if island.has_threads(linked) { MIN_CONTACTS_WITH_CLOTH } else { MIN_CONTACTS };
    groups.plan_one(&island.pairs, island.pairs.len().max(least));
    scratch.before.clear();
    scratch.before.extend(island.all_bodies(linked).map(|body| bodies.motion(body)));
}

fn restore(island: &Island, linked: &Linked, bodies: &mut Bodies, scratch: &Scratch) {
    let motions: &[Twist] = &scratch.before;
    island
        .all_bodies(linked)
        .zip(motions)
        .for_each(|(body, &motion)| bodies.set_motion(body, motion));
}

impl<'a, 'b> IslandSolver<'a, 'b> {
    fn new(
        (island, group): (&'a Island, &mut Group),
        linked: &'a mut Linked<'b>,
        bodies: &'a mut Bodies,
        scratch: &'a mut Scratch,
        stage: Stage,
        dt: f64,
    ) -> Self {
        let mut group_bodies = vec![None; group.bodies.len()];
        group
            .free_bodies
            .iter()
            .for_each(|&(index, body)| group_bodies[index as usize] = Some(body as usize));
        let (mass, max_impulse) = island.mass_and_max_impulse(linked, bodies);
        group.coupled_mass = mass;
        Self {
            island,
            linked,
            bodies,
            scratch,
            group_bodies,
            stage,
            dt,
            max_impulse,
            impact_bounds: Vec::new(),
        }
    }
}
