//! Turns the manifolds into constraints, in groups that can be solved in parallel.
//!
//! A group holds whole islands. Small islands share a group, so that they fill SIMD lanes, and the
//! group still fits in the processor's cache. Groups are assembled, solved and written back in
//! *waves* that reuse the same memory, so a large world's constraints never leave the cache either.

use std::ops::Range;

use glam::{DQuat, DVec3};

use super::collision::{Manifold, ManifoldPoint, PREFETCH_DISTANCE, Pair};
use super::islands::{Islands, relative_tolerance};
use super::solve::{
    Constraint, ContactSolver, Impact, Impulses, Settling, SolverBody, SolverPool, Twist,
};
use crate::collections::Buckets;
use crate::jobs;
use crate::storage::Bodies;

/// A group takes more islands until it has this many contacts.
const GROUP_CONTACTS: usize = 64;
/// The cost of a solve per constraint.
const SOLVE_COST_NS: usize = 200;
/// A wave takes more groups until it has this many.
const WAVE_CONTACTS: usize = 1024;
const UNASSIGNED: (u32, u32) = (u32::MAX, 0);

#[derive(Clone, Debug, Default)]
pub(super) struct Group {
    /// The first is the static body.
    pub bodies: Vec<SolverBody>,
    /// The free ones among `bodies`: the index there, and in the world.
    pub free_bodies: Vec<(u32, u32)>,
    pub constraints: Vec<Constraint>,
    /// The pair and the manifold of each constraint.
    pub sources: Vec<(u32, u32)>,
    /// For the velocity solve, one for each constraint.
    pub impacts: Vec<Impact>,
    /// A by-product of the solve, for each of `bodies`. Each solve says what it holds.
    pub saved: Vec<Twist>,
    /// For the position solve, unless this is a heap, one for each constraint.
    pub starting_impulses: Vec<Impulses>,
    /// For the position solve: the constraints whose paths curve, each with a bound on that speed.
    pub curving: Vec<(usize, f64)>,
    pub island_count: u32,
    /// Whether this is one island that is too large to solve exactly.
    pub is_heap: bool,
    pub has_driven_body: bool,
    /// The highest of its pairs'. The solve updates it.
    pub settling: Settling,
    pub has_converged: bool,
    /// For a coupled island, the mass of all its bodies, which may be more than those here.
    pub coupled_mass: f64,
}

/// A pair that takes part, and its island.
#[derive(Clone, Copy, Debug, Default)]
struct Member {
    pair: u32,
    /// The island's number within its group, and its contacts.
    island: u32,
    contact_count: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Groups {
    pub islands: Islands,
    /// The pairs of each planned group.
    members: Buckets<Member>,
    /// The latest wave is the first `count`. The others keep their memory.
    groups: Vec<Group>,
    count: usize,
    /// For planning: the pairs that take part, each with its island's root, and for each root its
    /// group and its number there.
    included: Vec<(u32, u32)>,
    group_of: Vec<(u32, u32)>,
    /// For a free body of the latest wave, its index in its group.
    index_of: Vec<u32>,
    solvers: SolverPool,
}

impl Groups {
    /// The groups of the latest wave.
    pub fn all(&mut self) -> &mut [Group] {
        &mut self.groups[..self.count]
    }

    /// Calls `solve` for each group, in parallel.
    pub fn solve(&mut self, solve: impl Fn(&mut ContactSolver, &mut Group) + Sync) {
        let (groups, solvers) = (&mut self.groups[..self.count], &self.solvers);
        let constraint_count: usize = groups.iter().map(|group| group.constraints.len()).sum();
        jobs::for_each(constraint_count * SOLVE_COST_NS, groups.iter_mut(), |group| {
            solvers.with_solver(|solver| solve(solver, group));
        });
    }

    /// Sorts the pairs that have a manifold which `includes` accepts into groups, and unmarks those
    /// that are coupled instead. Returns the groups of each wave.
    #[inline]
    pub fn plan(
        &mut self,
        pairs: &mut [Pair],
        bodies: &Bodies,
        includes: impl Fn(&Pair, &Manifold) -> bool,
    ) -> Vec<Range<usize>> {
        let Self { islands, members, included, group_of, .. } = self;
        included.drain(..).for_each(|(_, root)| group_of[root as usize] = UNASSIGNED);
        group_of.resize(bodies.len(), UNASSIGNED);
        islands.clear(bodies.len());
        for (index, pair) in pairs.iter_mut().enumerate() {
            if !std::mem::take(&mut pair.is_coupled)
                && pair.manifolds.iter().any(|manifold| includes(pair, manifold))
            {
                included.push((index as u32, islands.join(pair, bodies) as u32));
            }
        }

        let (mut waves, mut group_count, mut islands_in_group) = (Vec::<Range<_>>::new(), 0, 0);
        let (mut contacts_in_group, mut contacts_in_wave) = (GROUP_CONTACTS, WAVE_CONTACTS);
        for (_, body) in &mut *included {
            let root = islands.root(*body as usize);
            *body = root as u32;
            if group_of[root] != UNASSIGNED {
                continue;
            }
            let contact_count = islands.contact_count(root);
            if contacts_in_group >= GROUP_CONTACTS || contact_count >= GROUP_CONTACTS {
                match waves.last_mut().filter(|_| contacts_in_wave < WAVE_CONTACTS) {
                    Some(wave) => wave.end += 1,
                    None => {
                        waves.push(group_count..group_count + 1);
                        contacts_in_wave = 0;
                    }
                }
                (group_count, contacts_in_group, islands_in_group) = (group_count + 1, 0, 0);
            }
            contacts_in_group += contact_count;
            // Heaps take long, so a wave needs several to keep the threads busy.
            contacts_in_wave += contact_count.min(GROUP_CONTACTS);
            islands_in_group += 1;
            group_of[root] = (group_count as u32 - 1, islands_in_group);
        }
        let member = |&(pair, root): &(u32, u32)| {
            let (group, island) = group_of[root as usize];
            let contact_count = islands.contact_count(root as usize) as u32;
            (group as usize, Member { pair, island, contact_count })
        };
        members.rebuild(group_count, included.iter().map(member));
        waves
    }

    /// Plans one group of these pairs, with the tolerance of an island of `contact_count`.
    pub fn plan_one(&mut self, pairs: &[u32], contact_count: usize) {
        let contact_count = contact_count as u32;
        self.members
            .rebuild(1, pairs.iter().map(|&pair| (0, Member { pair, island: 1, contact_count })));
    }

    /// Calls `solve` for the first group of the latest wave.
    pub fn solve_first(&mut self, solve: impl FnOnce(&mut ContactSolver, &mut Group)) {
        self.solvers.with_solver(|solver| solve(solver, &mut self.groups[0]));
    }

    /// Makes a constraint of each manifold in a planned wave that `includes` accepts. `finish` sets
    /// its targets, and its impulses are those of the previous forces acting for `duration`.
    ///
    /// The bodies' inertia is taken at `rotations`, which must match the manifolds.
    #[inline]
    pub fn assemble(
        &mut self,
        (wave, pairs): (&Range<usize>, &mut [Pair]),
        (bodies, rotations): (&Bodies, &[DQuat]),
        duration: f64,
        includes: impl Fn(&Pair, &Manifold) -> bool,
        mut finish: impl FnMut(&mut Group, &Pair, &Manifold),
    ) {
        self.groups[..self.count].iter_mut().for_each(|group| group.clear(&mut self.index_of));
        self.index_of.resize(bodies.len(), 0);
        self.count = wave.len();
        self.groups.resize_with(self.groups.len().max(self.count), Group::default);
        for (group, planned) in self.groups.iter_mut().zip(wave.clone()) {
            let members = &self.members[planned];
            group.bodies.push(SolverBody::STATIC);
            group.is_heap =
                members.first().is_some_and(|it| it.contact_count as usize >= GROUP_CONTACTS);
            for (turn, &Member { pair: index, island, contact_count }) in members.iter().enumerate()
            {
                members
                    .get(turn + PREFETCH_DISTANCE / 2)
                    .inspect(|it| pairs[it.pair as usize].prefetch());
                let pair = &mut pairs[index as usize];
                let mut add =
                    |body| group.add_body(body, island, bodies, rotations, &mut self.index_of);
                let indices = [add(pair.body as usize), pair.partner.body().map_or(0, add)];
                pair.tolerance = relative_tolerance(contact_count as usize);
                group.settling = group.settling.max(pair.settling);
                group.island_count = group.island_count.max(island);
                let pair = &*pair;
                for (number, manifold) in
                    pair.manifolds.iter().enumerate().filter(|it| includes(pair, it.1))
                {
                    let masses = indices.map(|index| group.bodies[index as usize].inverse_mass);
                    let count = group.constraints.len();
                    group.constraints.push(Constraint::EMPTY);
                    group.constraints[count].bodies = indices;
                    fill_constraint(
                        &mut group.constraints[count],
                        pair,
                        manifold,
                        masses,
                        duration,
                    );
                    group.sources.push((index, number as u32));
                    finish(group, pair, manifold);
                }
            }
        }
    }
}

impl Group {
    fn clear(&mut self, index_of: &mut [u32]) {
        self.free_bodies.drain(..).for_each(|(_, body)| index_of[body as usize] = 0);
        self.bodies.clear();
        self.constraints.clear();
        self.sources.clear();
        self.impacts.clear();
        self.saved.clear();
        self.starting_impulses.clear();
        self.curving.clear();
        (self.island_count, self.has_driven_body, self.settling, self.coupled_mass) =
            Default::default();
    }

    /// Returns the body's index in the group. A driven body gets a new one for each of its pairs,
    /// because it may touch several groups.
    #[inline]
    fn add_body(
        &mut self,
        body: usize,
        island: u32,
        bodies: &Bodies,
        rotations: &[DQuat],
        index_of: &mut [u32],
    ) -> u32 {
        if index_of[body] != 0 {
            return index_of[body];
        }
        let velocity = Twist { linear: bodies.velocity[body], angular: bodies.spin[body] };
        let index = self.bodies.len() as u32;
        if bodies.is_free(body) {
            index_of[body] = index;
            self.free_bodies.push((index, body as u32));
        } else if velocity == Twist::default() {
            return 0;
        } else {
            self.has_driven_body = true;
        }
        let inverse_inertia = bodies.inverse_inertia_tensor(body, rotations[body]);
        self.bodies.push(SolverBody {
            velocity,
            inverse_mass: bodies.inverse_mass[body],
            inverse_inertia,
            island: if bodies.is_free(body) { island } else { 0 },
        });
        index
    }
}

/// Describes a manifold in an empty constraint, except for the targets.
#[inline]
fn fill_constraint(
    constraint: &mut Constraint,
    pair: &Pair,
    manifold: &Manifold,
    inverse_masses: [f64; 2],
    duration: f64,
) {
    let (points, normal) = (manifold.points(), manifold.normal);
    let (first, second) = normal.any_orthonormal_pair();
    let load: f64 = points.iter().map(|point| point.force).sum();
    // Both bodies get their impulse at one point, which conserves angular momentum. It is on the
    // lighter body's surface, so a ball rolls on its true radius.
    let toward_partner = inverse_masses[1] / (inverse_masses[0] + inverse_masses[1]);
    let on_surface = |point: &ManifoldPoint| point.arm - normal * (point.gap * toward_partner);

    let center = if let [point] = points {
        on_surface(point)
    } else {
        // The centre of pressure comes from the latest forces. A new contact has none, and uses
        // the points that will touch first.
        let weight = |point: &ManifoldPoint| {
            if load > 0.0 {
                point.force
            } else {
                f64::from(point.gap <= manifold.gap + pair.slop())
            }
        };
        let scale = points.iter().map(weight).sum::<f64>().recip();
        let center: DVec3 = points.iter().map(|it| on_surface(it) * (weight(it) * scale)).sum();
        for (offset, point) in constraint.offsets.iter_mut().zip(points) {
            let (x, y) = ((point.arm - center).dot(first), (point.arm - center).dot(second));
            *offset = [x, y];
            constraint.patch_radius += weight(point) * scale * (x * x + y * y).sqrt();
        }
        constraint.patch_radius *= pair.patch_factor;
        center
    };
    constraint.axes = [normal, first, second];
    constraint.arms = [center, center + pair.offset];
    constraint.point_count = points.len();
    (constraint.friction, constraint.rolling_arm) = (pair.material.friction, pair.rolling_arm);
    (constraint.size, constraint.speed_scale) = (pair.size, pair.speed_scale);
    constraint.tolerance = pair.tolerance * pair.speed_scale;

    for (impulse, point) in constraint.impulses.normal.iter_mut().zip(points) {
        *impulse = point.force * duration;
    }
    if load > 0.0 {
        let friction = &manifold.friction;
        let limit = pair.material.friction * load;
        let twist = if constraint.patch_radius > 0.0 {
            (friction.twist - center.cross(friction.force).dot(normal)) / constraint.patch_radius
        } else {
            0.0
        };
        let sliding =
            [friction.force.dot(first), friction.force.dot(second), twist.max(-limit).min(limit)];
        constraint.impulses.friction = sliding.map(|force| force * duration);
        constraint.impulses.rolling =
            constraint.axes.map(|axis| friction.rolling.dot(axis) * duration);
    }
}
