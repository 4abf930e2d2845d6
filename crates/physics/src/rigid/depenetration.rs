//! Moves apart the shapes that overlap at the start, without giving them any speed.

use glam::{DMat3, DVec3};
use rustc_hash::FxHashMap;

use super::collision::{Manifold, Pair, PairFilter};
use super::groups::Groups;
use super::solve::{Sweeps, Twist};
use crate::storage::Bodies;

const SWEEPS: Sweeps = Sweeps { usual: 30, most: 30, updates: 10_000 };

/// Whether the pair overlaps by more than its slop.
pub(super) fn overlaps(pair: &Pair) -> bool {
    pair.filter == PairFilter::Collides && pair.gap() < -pair.slop()
}

/// An immovable body that `is_new` passes through an older one that it traps against another. Moving
/// that one would press it into the floor, or right through a mesh.
pub(super) fn release_trapped(pairs: &mut [Pair], bodies: &Bodies, is_new: impl Fn(usize) -> bool) {
    const OPPOSITE: f64 = -0.5;
    // For each free body: the pair, the direction in which it is pushed, and the gap.
    let mut walls = FxHashMap::<usize, Vec<(usize, DVec3, f64)>>::default();
    for (index, pair) in pairs.iter().enumerate().filter(|it| it.1.filter == PairFilter::Collides) {
        let mut free = pair.bodies().filter(|&body| bodies.is_free(body));
        if let (Some(body), None) = (free.next().filter(|&body| !is_new(body)), free.next()) {
            let sign = if body == pair.body as usize { 1.0 } else { -1.0 };
            let contacts = pair.manifolds.iter().map(|it| (index, it.normal * sign, it.gap));
            walls.entry(body).or_default().extend(contacts);
        }
    }
    for walls in walls.values() {
        for &(index, normal, gap) in walls {
            let pair = &mut pairs[index];
            let leaves_no_room = |other: &(usize, DVec3, f64)| {
                other.0 != index && other.1.dot(normal) < OPPOSITE && gap + other.2 < -pair.slop()
            };
            if pair.bodies().any(&is_new) && walls.iter().any(leaves_no_room) {
                pair.filter = PairFilter::PassingThrough;
            }
        }
    }
}

/// Translates the bodies by the smallest mass-weighted distances that close the overlaps, if the
/// normals stayed as they are. The caller repeats this, since they do not.
pub(super) fn separate(pairs: &mut [Pair], groups: &mut Groups, bodies: &mut Bodies) {
    // The solver's velocities serve as displacements, for a step of one second.
    let includes = |pair: &Pair, _: &Manifold| pair.filter == PairFilter::Collides;
    for wave in groups.plan(pairs, bodies, includes) {
        groups.assemble(
            (&wave, pairs),
            (bodies, &bodies.rotation),
            0.0,
            includes,
            |group, pair, manifold| {
                let Some(constraint) = group.constraints.last_mut() else { return };
                (constraint.friction, constraint.rolling_arm) = (0.0, 0.0);
                constraint.tolerance = 0.01 * pair.slop();
                for (target, point) in constraint.targets.iter_mut().zip(manifold.points()) {
                    *target = -point.gap;
                }
            },
        );
        groups.solve(|solver, group| {
            for body in &mut group.bodies {
                (body.velocity, body.inverse_inertia) = (Twist::default(), DMat3::ZERO);
            }
            solver.start(&group.bodies, &group.constraints, 0.0);
            solver.finish(&mut group.bodies, &mut group.constraints, SWEEPS, &mut ());
        });
        for group in groups.all() {
            for &(index, body) in &group.free_bodies {
                bodies.position[body as usize] += group.bodies[index as usize].velocity.linear;
            }
        }
    }
}
