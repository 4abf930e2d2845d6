//! Runs the collision detection of all soft bodies for one step.

use glam::DVec3;
use parry3d_f64::bounding_volume::Aabb as Bounds;
use parry3d_f64::partitioning::Bvh;

use super::all::{NearElements, Softs};
use super::body::Soft;
use super::contacts::Partner;
use super::self_collision::{Cone, Extent, Layer, Meeting, near_elements};
use super::shape_collision::{self, Obstacle, Sample};
use super::surface::Patch;
use crate::collider::{ShapeRef, to_parry, to_pose, to_tree};
use crate::geometry::Aabb;
use crate::storage::{Bodies, Links};
use crate::timestep::DtLimit;
use crate::{Cause, Part, Plane};

/// In a step, a surface moves against what it touches by at most four times its radius, within these
/// fractions of its spacing.
const TRAVEL: [f64; 2] = [0.1, 0.4];
/// The list of near elements has this fraction of the spacing to spare, and is kept until that is used.
const SKIN: f64 = 0.1;

/// What soft bodies may meet.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub bodies: &'a Bodies,
    pub links: &'a Links,
    pub planes: &'a [Plane],
    /// The boxes that contain the shapes' paths.
    pub tree: &'a Bvh,
    /// The driven bodies that move in this step, in order.
    pub moving: &'a [usize],
    pub is_asleep: &'a dyn Fn(usize) -> bool,
}

impl Softs {
    /// Finds the contacts for a step of at most `dt`, and returns the longest step that they allow.
    /// If it adds any bodies to `to_wake`, wake them and call it again.
    pub fn find_contacts(
        &mut self,
        around: Surroundings,
        mut dt: f64,
        to_wake: &mut Vec<usize>,
    ) -> DtLimit {
        let is_awake = |soft: &Soft| !(around.is_asleep)(soft.representative());
        let mut limit = DtLimit::NONE;
        for (index, soft) in
            self.numbered().filter(|it| is_awake(it.1) && (it.1.holds_shape || it.1.was_solved))
        {
            limit.tighten(DtLimit {
                dt: soft.control.dt,
                cause: Cause::Joint,
                part: Part::soft_body(index),
            });
        }
        dt = dt.min(limit.dt);
        for (index, soft) in self
            .all
            .iter_mut()
            .enumerate()
            .filter_map(|(index, soft)| Some((index, soft.as_mut()?)))
        {
            if !is_awake(soft) {
                to_wake.extend(soft.is_disturbed(around).then_some(soft.representative()));
                continue;
            }
            soft.contacts.clear();
            soft.stops.find(&mut soft.contacts, &around.links.connections, around.bodies, dt);
            soft.surface.cover_path(
                around.bodies,
                dt,
                2.0 * soft.radius + 0.5 * SKIN * soft.spacing,
                soft.longest_edge(),
            );
            let contact_dt = soft.collide_with_shapes(index, around, &mut self.near.samples, dt);
            limit.tighten(DtLimit {
                dt: contact_dt,
                cause: Cause::Contact,
                part: Part::soft_body(index),
            });
        }
        if !self.is_list_valid(around, dt) {
            self.list_near_elements(around, dt);
        }
        limit.tighten(self.collide_elements(around.bodies, dt));
        for (_, soft) in self.numbered().filter(|it| is_awake(it.1)) {
            let near = soft.near_shapes.iter().chain(&soft.near_nodes).map(|&body| body as usize);
            to_wake.extend(near.filter(|&body| (around.is_asleep)(body)));
        }
        limit.at_least_sustainable()
    }

    fn is_list_valid(&self, Surroundings { bodies, is_asleep, .. }: Surroundings, dt: f64) -> bool {
        let is_valid = |(index, soft): (usize, &Soft)| {
            let Some(reference) = self.near.references.get(index) else { return false };
            let (is_listed, patches) = (!reference.is_empty(), &soft.surface.patches);
            let speed = patches.iter().map(|patch| patch.max_speed).fold(0.0, f64::max);
            let room = 0.5 * SKIN * soft.spacing - 1.5 * speed * dt;
            let has_stayed = |((_, body), old): ((usize, usize), &DVec3)| {
                bodies.position[body].distance_squared(*old) < room * room
            };
            match is_asleep(soft.representative()) || patches.is_empty() {
                true => !is_listed,
                false => {
                    is_listed && room > 0.0 && soft.topology.nodes().zip(reference).all(has_stayed)
                }
            }
        };
        self.numbered().all(is_valid)
    }

    fn list_near_elements(
        &mut self,
        Surroundings { bodies, is_asleep, .. }: Surroundings,
        dt: f64,
    ) {
        let Self { all, near: NearElements { pairs, references, extents, .. }, .. } = self;
        references.resize_with(all.len(), Vec::new);
        extents.resize_with(all.len(), Vec::new);
        let mut patches = Vec::new();
        for (index, soft) in all.iter_mut().enumerate() {
            references[index].clear();
            let Some(soft) = soft.as_mut().filter(|soft| soft.radius > 0.0) else { continue };
            let is_awake = !is_asleep(soft.representative());
            if is_awake {
                references[index]
                    .extend(soft.topology.nodes().map(|(_, body)| bodies.position[body]));
                extents[index].clear();
                extents[index].extend(
                    soft.surface.elements.iter().map(|element| Extent::of(element, bodies)),
                );
                soft.near_nodes.clear();
            }
            for (place, patch) in
                soft.surface.patches.iter().enumerate().filter(|it| !it.1.elements.is_empty())
            {
                let cone = if is_awake {
                    Cone::of(&extents[index][patch.elements.clone()])
                } else {
                    Cone::default()
                };
                patches.push((index, place, is_awake, cone, to_bounds(patch.bounds)));
            }
        }

        pairs.clear();
        let (tree, mut neighbours) =
            (to_tree(patches.iter().map(|it| it.4).enumerate().collect()), Vec::new());
        let side = |number: usize| {
            let (index, place, _, cone, _) = &patches[number];
            let soft = all[*index].as_ref()?;
            Some((
                soft,
                &soft.surface.patches[*place],
                cone,
                Layer { elements: &soft.surface.elements, extents: &extents[*index] },
            ))
        };
        for (first, &(own, .., bounds)) in patches.iter().enumerate().filter(|it| it.1.2) {
            for second in tree.intersect_aabb(&bounds).map(|it| it as usize) {
                let (other, _, is_awake, ..) = patches[second];
                let (Some(a), Some(b)) = (side(first), side(second)) else { continue };
                if own != other {
                    neighbours.push((own, b.0.representative() as u32));
                }
                let rank = a.0.topology.grid.rank();
                if second < first
                    || !is_awake
                    || (own == other && Cone::are_smooth([(a.1, a.2), (b.1, b.2)], rank))
                {
                    continue;
                }
                // In a thick body, elements that are a few cells apart overlap even at rest.
                let ignored = Some((4.0 * a.0.radius / a.0.spacing).ceil() as i32)
                    .filter(|&cells| cells > 1)
                    .unwrap_or(-1);
                let reach =
                    1.3 * (a.0.radius + b.0.radius) + 0.5 * SKIN * (a.0.spacing + b.0.spacing);
                near_elements(
                    [(a.3, a.1), (b.3, b.1)],
                    (own == other).then_some((rank, ignored)),
                    (reach, dt),
                    |a, b| {
                        pairs.push([own, other, a, b].map(|it| it as u32));
                    },
                );
            }
        }
        neighbours.sort_unstable();
        neighbours.dedup();
        for (index, node) in neighbours {
            all[index].iter_mut().for_each(|soft| soft.near_nodes.push(node));
        }
    }

    fn collide_elements(&mut self, bodies: &Bodies, dt: f64) -> DtLimit {
        let mut limit = DtLimit::NONE;
        for run in self.near.pairs.chunk_by(|a, b| a[..2] == b[..2]) {
            let (own, other) = (run[0][0] as usize, run[0][1] as usize);
            let Some(mut contacts) =
                self.all[own].as_mut().map(|soft| std::mem::take(&mut soft.contacts))
            else {
                continue;
            };
            if let (Some(first), Some(second)) = (&self.all[own], &self.all[other]) {
                let [a, b] = [first, second].map(|soft| &bodies.surface[soft.representative()]);
                let (friction, clearance) =
                    (a.hard_with(b, 1.0).friction, first.radius + second.radius);
                let travel = first.max_travel().max(second.max_travel());
                for &[_, _, a, b] in run {
                    let elements =
                        [&first.surface.elements[a as usize], &second.surface.elements[b as usize]];
                    let (distance, speed) = Meeting { elements, clearance, friction, bodies, dt }
                        .collide(&mut contacts);
                    let dt = ((distance - clearance).max(0.0) + travel) / speed;
                    limit.tighten(DtLimit {
                        dt,
                        cause: Cause::Contact,
                        part: Part::soft_body(own),
                    });
                }
            }
            if let Some(soft) = &mut self.all[own] {
                soft.contacts = contacts;
            }
        }
        limit
    }
}

impl Soft {
    fn max_travel(&self) -> f64 {
        (4.0 * self.radius).clamp(TRAVEL[0] * self.spacing, TRAVEL[1] * self.spacing)
    }

    /// Whether a shape that moves is near this sleeping body, or one of its nodes is being driven.
    fn is_disturbed(
        &self,
        Surroundings { bodies, tree, moving, is_asleep, .. }: Surroundings,
    ) -> bool {
        let moves = |body: usize| {
            if bodies.is_free(body) {
                !is_asleep(body)
            } else {
                moving.binary_search(&body).is_ok()
            }
        };
        let is_near =
            |bounds: Aabb| tree.intersect_aabb(&to_bounds(bounds)).any(|body| moves(body as usize));
        let is_touched = self.radius > 0.0
            && is_near(self.surface.bounds)
            && self.surface.patches.iter().any(|it| is_near(it.bounds));
        is_touched || (!moving.is_empty() && self.supports(bodies).any(moves))
    }

    /// Returns the longest step that the shapes allow.
    fn collide_with_shapes(
        &mut self,
        index: usize,
        around: Surroundings,
        samples: &mut Vec<Sample>,
        dt: f64,
    ) -> f64 {
        let Surroundings { bodies, links, planes, tree, .. } = around;
        let (surface, travel, mut max_dt) =
            (&bodies.surface[self.representative()], self.max_travel(), f64::INFINITY);
        self.near_shapes.clear();
        let Self { contacts, radius, .. } = self;
        for (number, plane) in planes.iter().enumerate() {
            let reaches = |bounds: Aabb| {
                plane.signed_distance(0.5 * (bounds.min + bounds.max))
                    <= 0.5 * bounds.size().dot(plane.up.abs())
            };
            let (pose, partner) =
                (to_pose(plane.position, Default::default()), contacts.partners.len() as u32);
            let friction = surface.hard_with(&plane.surface, 1.0).friction;
            contacts.partners.push(Partner::plane(number));
            for patch in self.surface.patches.iter().filter(|patch| reaches(patch.bounds)) {
                let (shape, id) = (ShapeRef::Plane(plane.up), !(number as u32));
                let obstacle = Obstacle {
                    shape,
                    pose,
                    partner,
                    id,
                    speed: patch.max_speed,
                    friction,
                    is_tied: false,
                };
                let distance = shape_collision::collide(
                    (patch, *radius),
                    obstacle,
                    (contacts, samples),
                    bodies,
                    dt,
                );
                max_dt = max_dt.min(room(distance, travel) / patch.max_speed);
            }
        }

        let is_own = |body: u32| {
            links.soft_bodies.place_of(body as usize).is_some_and(|place| place.0 == index)
        };
        let mut near: Vec<(u32, &Patch)> = Vec::new();
        for patch in &self.surface.patches {
            near.extend(
                tree.intersect_aabb(&to_bounds(patch.bounds))
                    .filter(|&body| !is_own(body))
                    .map(|body| (body, patch)),
            );
        }
        near.sort_by_key(|it| it.0);
        for run in near.chunk_by(|a, b| a.0 == b.0) {
            let (id, body) = (run[0].0, run[0].0 as usize);
            let (shape, pose) =
                (bodies.shape(body), to_pose(bodies.position[body], bodies.rotation[body]));
            let own_speed =
                bodies.velocity[body].length() + bodies.spin[body].length() * shape.swing_radius();
            let (partner, is_tied) = (contacts.partners.len() as u32, self.tied.contains(&body));
            let friction = surface.hard_with(&bodies.surface[body], 1.0).friction;
            contacts.partners.push(Partner::body(body, bodies));
            self.near_shapes.push(id);
            for &(_, patch) in run {
                let obstacle = Obstacle {
                    shape,
                    pose,
                    partner,
                    id,
                    speed: own_speed + patch.max_speed,
                    friction,
                    is_tied,
                };
                let distance = shape_collision::collide(
                    (patch, *radius),
                    obstacle,
                    (contacts, samples),
                    bodies,
                    dt,
                );
                let relative = |&node: &u32| {
                    bodies.velocity[node as usize].distance_squared(bodies.velocity[body])
                };
                let swing = own_speed - bodies.velocity[body].length();
                let room = room(distance, travel);
                if room < obstacle.speed * dt.min(max_dt) {
                    max_dt = max_dt.min(
                        room / (patch.bodies.iter().map(relative).fold(0.0, f64::max).sqrt()
                            + swing),
                    );
                }
            }
        }
        max_dt
    }
}

/// How far a surface may move against a shape at this distance. Contacts that are found from afar are
/// in the wrong places, so it first comes near.
fn room(distance: f64, travel: f64) -> f64 {
    if distance > 2.0 * travel { distance - travel } else { distance.max(0.0) + travel }
}

fn to_bounds(aabb: Aabb) -> Bounds {
    Bounds::new(to_parry(aabb.min), to_parry(aabb.max))
}
