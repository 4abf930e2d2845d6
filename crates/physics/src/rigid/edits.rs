//! Starts the hard contacts, and keeps them valid when the world is edited.

use std::collections::BTreeSet;
use std::time::Duration;

use glam::DVec3;

use super::collision::{Pair, PairFilter};
use super::contacts::MAX_IMPACT_BUDGET;
use super::solve::Twist;
use super::timestep_criterion::min_bounce_speed;
use super::{RigidContacts, depenetration};
use crate::event::{EventQueue, REPORTED_OVERLAP};
use crate::storage::{Bodies, Connections, Links};
use crate::{Error, EventKind, Plane};

const MAX_DEPENETRATION_ROUNDS: usize = 64;

impl RigidContacts {
    /// Whether a world can have a contact that the kernels for spring contacts do not handle.
    pub fn is_needed(bodies: &Bodies, planes: &[Plane]) -> bool {
        let solid = || (0..bodies.len()).filter(|&body| bodies.is_solid[body]);
        let is_shape = |body: &usize| !bodies.shape(*body).is_point();
        let has_stiffness = |body: usize| bodies.surface[body].stiffness.is_some();
        let free = || solid().filter(|&body| bodies.is_free(body));
        if free().next().is_none() {
            return false;
        }
        let has_general_shape = solid().any(|body| !bodies.suits_sphere_kernels(body));
        let has_hard_body = free().any(|body| !has_stiffness(body));
        let on_planes = planes.iter().any(|Plane { surface, .. }| {
            has_general_shape
                || surface.needs_general_law()
                || (has_hard_body && surface.stiffness.is_none())
        });
        let shape_count = solid().filter(is_shape).count();
        let has_points = shape_count > 0 && free().any(|body| !is_shape(&body));
        let hard_spheres = solid().filter(is_shape).filter(|&body| !has_stiffness(body)).count();
        on_planes || has_points || (shape_count > 1 && has_general_shape) || hard_spheres > 1
    }

    /// Sets up the contacts, and moves apart the shapes that overlap.
    pub fn new(
        bodies: &mut Bodies,
        Links { connections, joints, .. }: &Links,
        planes: Vec<Plane>,
        may_sleep: bool,
        events: &mut EventQueue,
    ) -> Result<Self, Error> {
        let mut contacts =
            Self { may_sleep, planes, impact_budget: MAX_IMPACT_BUDGET, ..Self::default() };
        contacts.ties.adjacency = connections.adjacency(bodies.len());
        contacts.ties.list_joints(joints);
        contacts.forces.on_body = vec![DVec3::ZERO; bodies.len()];
        contacts.sleep.list(0..bodies.len(), bodies);
        for body in (0..bodies.len()).filter(|&body| collides(body, bodies)) {
            contacts.broad_phase.cover_path(body, bodies, 0.0);
        }
        for round in 0..MAX_DEPENETRATION_ROUNDS {
            contacts.update_broad_phase(bodies, connections, &[], 0.0)?;
            contacts.update_manifolds(bodies);
            if round == 0 {
                contacts.report_overlaps(bodies, events);
            }
            if !contacts.pairs.iter().any(depenetration::overlaps) {
                break;
            }
            depenetration::separate(&mut contacts.pairs, &mut contacts.groups, bodies);
        }
        Ok(contacts)
    }

    /// See [`BroadPhase::require_tree`](super::collision::BroadPhase::require_tree).
    pub fn require_tree(&mut self) {
        self.broad_phase.require_tree();
    }

    /// Wakes the island of `body`, if it is asleep.
    pub fn wake(&mut self, body: usize, bodies: &mut Bodies) {
        self.sleep.wake(body, bodies, &mut self.pairs, &mut self.broad_phase);
    }

    /// Sets whether a sleeping body can get a force from a spring, from gravity or from a spring
    /// contact.
    pub fn set_variable_forces(&mut self, has_variable_forces: bool) {
        self.has_variable_forces = has_variable_forces;
    }

    /// Wakes `body`, and keeps it from falling asleep at once. Call this before it is edited.
    pub fn disturb(&mut self, body: usize, bodies: &mut Bodies) {
        self.wake(body, bodies);
        self.sleep.disturb(body);
    }

    /// Disturbs all that may rest on `body`. Call this before it is moved or removed.
    pub fn disturb_neighbours(&mut self, body: usize, bodies: &mut Bodies) {
        let mut neighbours = Vec::new();
        self.broad_phase.for_each_neighbour(body, |other| neighbours.push(other));
        neighbours.into_iter().for_each(|other| self.disturb(other, bodies));
    }

    /// Follows a batch of edits. The `reset` bodies were added, removed or teleported, or have
    /// become or stopped being free, so their contacts are dropped.
    pub fn update_bodies(&mut self, bodies: &Bodies, reset: &BTreeSet<usize>) {
        self.sleep.relist(bodies);
        if reset.is_empty() {
            return;
        }
        for pair in self.pairs.extract_if(.., |pair| pair.bodies().any(|it| reset.contains(&it))) {
            self.broad_phase.forget(&pair);
        }
        self.forces.on_body.resize(bodies.len(), DVec3::ZERO);
        for &body in reset {
            self.forces.on_body[body] = DVec3::ZERO;
            self.sleep.clear_resting_load(body);
            self.broad_phase.remove(body);
            if collides(body, bodies) {
                self.broad_phase.cover_path(body, bodies, 0.0);
            }
        }
    }

    /// Follows the making or cutting of connections and joints, whose ends must be awake.
    pub fn update_connections(
        &mut self,
        bodies: &Bodies,
        Links { connections, joints, .. }: &Links,
        has_new: bool,
    ) {
        if has_new {
            self.ties.adjacency = connections.adjacency(bodies.len());
        }
        self.ties.list_joints(joints);
        for pair in &mut self.pairs {
            if self.ties.has(pair.body as usize, pair.partner, connections) {
                *pair = Pair::new(pair.body as usize, pair.partner, bodies, &self.planes);
                pair.filter = PairFilter::Connected;
            } else if pair.filter == PairFilter::Connected {
                pair.filter = PairFilter::PassingThrough;
            }
        }
    }

    /// Finds the pairs after [`update_bodies`](Self::update_bodies), and moves the `added` bodies
    /// apart from what they overlap. The correction spreads only as far as it causes new overlaps.
    pub fn separate(
        &mut self,
        added: &BTreeSet<usize>,
        bodies: &mut Bodies,
        connections: &Connections,
    ) -> Result<(), Error> {
        let mut involved = added.clone();
        for _ in 0..MAX_DEPENETRATION_ROUNDS {
            self.update_broad_phase(bodies, connections, &[], 0.0)?;
            let count = self.update_pairs_of(&involved, bodies);
            let mut overlapping =
                self.pairs[..count].iter().filter(|it| depenetration::overlaps(it));
            let Some(first) = overlapping.next() else { break };
            let ends = overlapping.chain([first]).flat_map(Pair::bodies);
            for body in Vec::from_iter(ends.filter(|&body| bodies.is_free(body))) {
                self.wake(body, bodies);
                involved.insert(body);
            }

            let count = self.update_pairs_of(&involved, bodies);
            let near = self.pairs[..count].iter().filter(|pair| !pair.manifolds.is_empty());
            for body in Vec::from_iter(near.flat_map(Pair::bodies)) {
                self.wake(body, bodies);
            }
            let before = Vec::from_iter(
                self.pairs[..count]
                    .iter()
                    .flat_map(Pair::bodies)
                    .map(|it| (it, bodies.position[it])),
            );
            let is_new = |body: usize| added.contains(&body);
            depenetration::release_trapped(&mut self.pairs[..count], bodies, is_new);
            depenetration::separate(&mut self.pairs[..count], &mut self.groups, bodies);
            let moved = before.into_iter().filter(|&(body, old)| bodies.position[body] != old);
            involved.extend(moved.map(|(body, _)| body));
        }
        Ok(())
    }

    /// Moves the pairs of the `involved` bodies to the front, updates their manifolds, and counts
    /// them.
    fn update_pairs_of(&mut self, involved: &BTreeSet<usize>, bodies: &Bodies) -> usize {
        let mut count = 0;
        for index in 0..self.pairs.len() {
            let pair = &mut self.pairs[index];
            if pair.bodies().any(|body| involved.contains(&body)) {
                pair.is_current = false;
                pair.update(bodies, &self.planes, &mut self.narrow_phase);
                self.pairs.swap(count, index);
                count += 1;
            }
        }
        count
    }

    /// Takes the forces off the contacts that began with an impact at the end of the latest step.
    /// The bodies have been set back to before then, and those forces would slow their approach.
    pub fn undo_impacts(&mut self, bodies: &Bodies) {
        let was_hit = |body| self.records.get(body).is_some_and(|it| it.impact != Twist::default());
        let motion =
            |body: usize| Twist { linear: bodies.velocity[body], angular: bodies.spin[body] };
        for pair in self.pairs.iter_mut().filter(|pair| pair.bodies().any(was_hit)) {
            let own = motion(pair.body as usize);
            let other = pair.partner.body().map(motion).unwrap_or_default();
            for index in 0..pair.manifolds.len() {
                let (normal, offset) = (pair.manifolds[index].normal, pair.offset);
                let min_speed = min_bounce_speed(pair, normal, bodies);
                let closing = |arm| (other.at(arm + offset) - own.at(arm)).dot(normal);
                let manifold = &mut pair.manifolds[index];
                if manifold.points().iter().any(|point| closing(point.arm) > min_speed) {
                    manifold.points_mut().iter_mut().for_each(|point| point.force = 0.0);
                    manifold.friction = Default::default();
                }
            }
        }
    }

    /// Forgets the latest step, which was cut short by an edit.
    pub fn restart(&mut self, bodies: &Bodies) {
        self.records.clear(bodies.len());
        self.pairs.iter_mut().for_each(|pair| pair.is_current = false);
    }

    /// Reports the deepest overlap of two bodies, and of a body and a plane, if they are large.
    fn report_overlaps(&self, bodies: &Bodies, events: &mut EventQueue) {
        for is_on_plane in [false, true] {
            let pairs = self.pairs.iter().filter(|pair| {
                matches!(pair.filter, PairFilter::Collides | PairFilter::Spring)
                    && pair.partner.body().is_none() == is_on_plane
            });
            let depths = pairs.map(|pair| {
                let is_point = bodies.shape(pair.body as usize).is_point();
                let allowed = if is_point && is_on_plane {
                    pair.slop()
                } else {
                    REPORTED_OVERLAP * pair.size
                };
                (pair, -pair.gap() / allowed)
            });
            if let Some((pair, _)) =
                depths.filter(|it| it.1 > 1.0).min_by(|a, b| b.1.total_cmp(&a.1))
            {
                events.warn_once(
                    Duration::ZERO,
                    EventKind::StartsOverlapping(pair.partner.contact_part(pair.body as usize)),
                );
            }
        }
    }
}

/// A fixed or driven point is only an anchor.
fn collides(body: usize, bodies: &Bodies) -> bool {
    bodies.is_solid[body]
        && !bodies.is_in_surface(body)
        && (bodies.is_free(body) || !bodies.shape(body).is_point())
}
