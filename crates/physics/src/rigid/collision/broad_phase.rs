//! The broad phase: which bodies may touch during a step.
//!
//! Each body has a *fat* box in a bounding volume hierarchy, as in Box2D. The box is larger than the
//! body's path in a step, so only a body that leaves it is looked up again. Planes are few, and are
//! tested one by one.

use glam::DVec3;
use parry3d_f64::bounding_volume::{Aabb, BoundingVolume};
use parry3d_f64::partitioning::Bvh;
use rustc_hash::FxHashSet;

use super::pair::{Pair, body_size};
use super::side::Partner;
use crate::Plane;
use crate::collider::{from_parry, to_parry, to_tree};
use crate::forces::contacts::{handles_pair, handles_plane_contact};
use crate::storage::Bodies;

/// A body's path and its fat box are widened by these fractions of its size.
const PATH_MARGIN: f64 = 0.02;
const FAT_MARGIN: f64 = 0.05;
/// A fat box also covers this many more steps of the body's motion.
const STEPS_AHEAD: f64 = 1.0;
/// A fat box is replaced once it is this many times as wide as a new one would be.
const MAX_OVERSIZE: f64 = 1.25;

#[derive(Clone, Debug, Default)]
pub(crate) struct BroadPhase {
    /// `None` for a body that does not collide, or has not been inserted yet.
    fat_boxes: Vec<Option<Aabb>>,
    tree: Bvh,
    /// Points do not collide with each other, so a world of points needs no tree.
    has_shapes: bool,
    /// Updates only ever widen the tree's nodes, so it is rebuilt after many.
    updates_since_rebuild: usize,
    /// The bodies to look up in the next search.
    moved: Vec<u32>,
    /// The pairs that exist, whether awake or asleep.
    known: FxHashSet<(u32, Partner)>,
}

impl BroadPhase {
    /// Makes sure that the body's fat box contains its path during a step of `dt`.
    #[inline]
    pub fn cover_path(&mut self, body: usize, bodies: &Bodies, dt: f64) {
        let shape = bodies.shape(body);
        let (center, half) = shape.rotated_bounds(bodies.rotation[body]);
        let (center, size) = (bodies.position[body] + center, body_size(shape));
        let swing = (bodies.spin[body].length() * dt).min(2.0) * shape.swing_radius();
        let half = half + (PATH_MARGIN * size + swing);
        // The parabola lies within the triangle of its control points.
        let drift = bodies.velocity[body] * dt;
        let travel = drift + bodies.acceleration(body) * (0.5 * dt * dt);
        let (behind, ahead) =
            (travel.min(drift).min(DVec3::ZERO), travel.max(drift).max(DVec3::ZERO));
        let (low, high) = (center - half + behind, center + half + ahead);

        let padding = DVec3::splat(FAT_MARGIN * size);
        let (fat_low, fat_high) =
            (low - padding + behind * STEPS_AHEAD, high + padding + ahead * STEPS_AHEAD);
        if let Some(Some(old)) = self.fat_boxes.get(body) {
            let (old_low, old_high) = (from_parry(old.mins), from_parry(old.maxs));
            let is_oversized = (old_high - old_low).element_sum()
                > MAX_OVERSIZE * (fat_high - fat_low).element_sum();
            if old_low.cmple(low).all() && old_high.cmpge(high).all() && !is_oversized {
                return;
            }
        }
        if self.fat_boxes.len() <= body {
            self.fat_boxes.resize(bodies.len(), None);
        }
        self.has_shapes |= !shape.is_point();
        self.fat_boxes[body] = Some(Aabb::new(to_parry(fat_low), to_parry(fat_high)));
        self.moved.push(body as u32);
    }

    /// Keeps the tree even in a world of points, because surfaces look for those too.
    pub fn require_tree(&mut self) {
        if !std::mem::replace(&mut self.has_shapes, true) {
            self.update_tree();
        }
    }

    /// Takes out a body that no longer collides. It must have no pairs.
    pub fn remove(&mut self, body: usize) {
        if self.fat_boxes.get_mut(body).and_then(Option::take).is_some() {
            self.tree.remove(body as u32);
        }
    }

    /// Makes the next search look `body` up, even if it has not moved.
    pub fn search_again(&mut self, body: usize) {
        if self.fat_box(body).is_some() {
            self.moved.push(body as u32);
        }
    }

    /// Calls `visit` with each body whose fat box overlaps that of `body`, which may include itself.
    pub fn for_each_neighbour(&self, body: usize, visit: impl FnMut(usize)) {
        if let Some(fat) = self.fat_box(body) {
            self.tree.intersect_aabb(fat).map(|other| other as usize).for_each(visit);
        }
    }

    /// Adds the pairs that the moved bodies now form, and removes those that have parted. Returns
    /// `false`, with some pairs missing, if there would be more than `max_pairs`.
    pub fn update_pairs(
        &mut self,
        pairs: &mut Vec<Pair>,
        bodies: &Bodies,
        planes: &[Plane],
        max_pairs: usize,
        mut make_pair: impl FnMut(usize, Partner) -> Pair,
    ) -> bool {
        if self.moved.is_empty() {
            return true;
        }
        self.update_tree();
        let Self { fat_boxes, tree, moved, known, .. } = self;
        let fat_box = |body: u32| fat_boxes[body as usize].as_ref();
        let may_touch = |body: u32, partner: Partner| match (fat_box(body), partner) {
            (Some(own), Partner::Body(other)) => {
                fat_box(other).is_some_and(|it| it.intersects(own))
            }
            (Some(own), Partner::Plane(plane)) => reaches_plane(own, &planes[plane as usize]),
            (None, _) => false,
        };
        retain_unordered(pairs, |pair| {
            let is_kept = may_touch(pair.body, pair.partner);
            if !is_kept {
                known.remove(&(pair.body, pair.partner));
            }
            is_kept
        });

        // A pair is far larger than its key, so none is made until all are known to fit.
        let mut found = Vec::new();
        for &body in &*moved {
            let Some(fat) = fat_box(body) else { continue };
            let on_planes = planes.iter().zip(0..).filter(|(plane, _)| {
                bodies.is_free(body as usize)
                    && reaches_plane(fat, plane)
                    && !handles_plane_contact(plane, bodies, body as usize)
            });
            let on_planes = on_planes.map(|(_, plane)| (body, Partner::Plane(plane)));
            let others = tree.intersect_aabb(fat).filter_map(|other| ordered(body, other, bodies));
            found.extend(on_planes.chain(others).filter(|&key| known.insert(key)));
            if known.len() > max_pairs {
                found.iter().for_each(|key| _ = known.remove(key));
                return false;
            }
        }
        pairs.extend(found.into_iter().map(|(body, partner)| make_pair(body as usize, partner)));
        moved.clear();
        true
    }

    /// Lets a later search find a pair that the caller has dropped.
    pub fn forget(&mut self, pair: &Pair) {
        self.known.remove(&(pair.body, pair.partner));
    }

    /// The fat boxes as of the latest search, by body. It is empty in a world of points.
    pub fn tree(&self) -> &Bvh {
        &self.tree
    }

    fn fat_box(&self, body: usize) -> Option<&Aabb> {
        self.fat_boxes.get(body)?.as_ref()
    }

    fn update_tree(&mut self) {
        if !self.has_shapes {
            return;
        }
        self.updates_since_rebuild += self.moved.len();
        if self.tree.is_empty() || self.updates_since_rebuild > 2 * self.tree.leaf_count() as usize
        {
            let leaves =
                self.fat_boxes.iter().enumerate().filter_map(|(body, it)| Some((body, (*it)?)));
            self.tree = to_tree(leaves.collect());
            self.updates_since_rebuild = 0;
            return;
        }
        for &body in &self.moved {
            if let Some(fat) = self.fat_boxes[body as usize] {
                self.tree.insert(fat, body);
            }
        }
    }
}

/// The pair of two bodies with the smaller one first, or `None` if they do not collide here.
fn ordered(a: u32, b: u32, bodies: &Bodies) -> Option<(u32, Partner)> {
    let radius = |body: u32| bodies.shape(body as usize).bounding_radius();
    let (small, large) = if (radius(a), b) < (radius(b), a) { (a, b) } else { (b, a) };
    let (is_small_free, is_large_free) =
        (bodies.is_free(small as usize), bodies.is_free(large as usize));
    let collides = a != b
        && radius(large) > 0.0
        // A fixed or driven point is only an anchor.
        && (is_small_free || (is_large_free && radius(small) > 0.0))
        && !handles_pair(bodies, a as usize, b as usize);
    collides.then_some((small, Partner::Body(large)))
}

fn reaches_plane(aabb: &Aabb, plane: &Plane) -> bool {
    plane.signed_distance(from_parry(aabb.center()))
        <= from_parry(aabb.half_extents()).dot(plane.up.abs())
}

/// Like [`Vec::retain`], but moves only one pair for each that it removes.
fn retain_unordered(pairs: &mut Vec<Pair>, mut keep: impl FnMut(&Pair) -> bool) {
    let mut index = 0;
    while index < pairs.len() {
        if keep(&pairs[index]) {
            index += 1;
        } else {
            pairs.swap_remove(index);
        }
    }
}
