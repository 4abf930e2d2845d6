//! Finds the contacts of a patch with a shape or a plane.
//!
//! The distance to a convex part is a convex function. So the distances and the normals at the nodes
//! show where an edge or a triangle can come nearer than its corners, and only those are examined.

use glam::DVec3;
use parry3d_f64::bounding_volume::Aabb;
use parry3d_f64::math::Pose;
use parry3d_f64::shape::PolygonalFeature;

use super::contacts::{Contacts, Key, Touch};
use super::surface::Patch;
use super::topology::MISSING;
use crate::collider::{Convex, ConvexPart, ShapeRef, from_parry, to_parry};
use crate::storage::Bodies;

// These are fractions of the surface's radius, which is half its thickness.
/// Edges and triangles may come nearer than nodes by this much. On a gentle curve they then need no
/// contacts of their own.
const DIP: f64 = 0.25;
/// What is first found deeper than this inside a shape passes through until it is clear.
const MAX_FIRST_DEPTH: f64 = 0.5;
/// An edge lies on a face if the cosine between their normals is above this.
const FLAT_COSINE: f64 = 0.95;
const EDGE_ITERATIONS: usize = 8;
/// A corner of the shape meets a triangle if it is at most this far outside, in barycentric terms.
const TRIANGLE_MARGIN: f64 = 0.02;

/// The side that a patch is tested against.
#[derive(Clone, Copy)]
pub(super) struct Obstacle<'a> {
    pub shape: ShapeRef<'a>,
    pub pose: Pose,
    /// Its place among the contacts' partners, and a number that it keeps from step to step.
    pub partner: u32,
    pub id: u32,
    /// An upper bound on the speed of its surface against the patch.
    pub speed: f64,
    pub friction: f64,
    /// Whether it is tied to a node, which may then be too near it to keep its distance.
    pub is_tied: bool,
}

/// A point in a part's coordinates, its signed distance from the part, and the gradient of that.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sample {
    point: DVec3,
    distance: f64,
    normal: DVec3,
}

struct Search<'a> {
    obstacle: Obstacle<'a>,
    part: &'a ConvexPart,
    part_index: u32,
    pose: Pose,
    radius: f64,
    /// No contact is further than this from the part.
    reach: f64,
    /// How much further than its clearance the patch may move against the part during the step.
    excess_travel: f64,
    bodies: &'a Bodies,
    dt: f64,
}

/// Adds the contacts, and returns the least distance of the patch from the obstacle, or more.
pub(super) fn collide(
    (patch, radius): (&Patch, f64),
    obstacle: Obstacle,
    (contacts, samples): (&mut Contacts, &mut Vec<Sample>),
    bodies: &Bodies,
    dt: f64,
) -> f64 {
    let reach = radius + Contacts::margin(radius, obstacle.speed, dt);
    let region = || {
        let bounds =
            Aabb::new(to_parry(patch.bounds.min - reach), to_parry(patch.bounds.max + reach));
        bounds.transform_by(&obstacle.pose.inverse())
    };
    let mut nearest = f64::INFINITY;
    obstacle.shape.for_each_numbered_part(region, |part_index, part| {
        let search = Search {
            obstacle,
            part,
            part_index,
            pose: obstacle.pose * part.pose,
            radius,
            reach,
            excess_travel: (obstacle.speed * dt - 0.5 * radius).max(0.0),
            bodies,
            dt,
        };
        nearest = nearest.min(search.run(patch, contacts, samples));
    });
    nearest
}

impl Search<'_> {
    fn run(&self, patch: &Patch, contacts: &mut Contacts, samples: &mut Vec<Sample>) -> f64 {
        let to_part = self.pose.inverse();
        samples.clear();
        let local =
            |&body: &u32| from_parry(to_part * to_parry(self.bodies.position[body as usize]));
        samples.extend(patch.bodies.iter().map(|body| self.sample(local(body))));
        for (&body, sample) in patch.bodies.iter().zip(&*samples).take(patch.own_count) {
            if sample.distance < self.reach {
                self.add(
                    [body, MISSING, MISSING],
                    [1.0, 0.0, 0.0],
                    0,
                    *sample,
                    self.radius,
                    contacts,
                );
            }
        }
        let mut nearest = samples.iter().map(|it| it.distance).fold(f64::INFINITY, f64::min);
        // Against a sphere, a triangle dips by about its longest side squared over 6·R.
        let longest_squared = patch.longest_edge.powi(2);
        let deepest_dip = match self.part.shape {
            Convex::HalfSpace(_) => 0.0,
            Convex::Ball(ball) => {
                (longest_squared / (5.0 * (nearest + ball.radius).abs())).min(patch.longest_edge)
            }
            _ => patch.longest_edge,
        };
        if !(deepest_dip > DIP * self.radius && nearest - deepest_dip < self.reach) {
            return nearest;
        }
        let clearance = (1.0 - DIP) * self.radius;
        for edge in &patch.edges {
            let [a, b] = edge.map(usize::from);
            let found = self.nearest_on_edge(samples[a], samples[b]);
            let Some(found) = found.or_else(|| self.overhang(samples[a], samples[b])) else {
                continue;
            };
            let both = self.across_face([samples[a].point, samples[b].point], found.1.normal);
            for (&(share, sample), side) in
                both.as_ref().map_or(&[found][..], |it| it).iter().zip(0..)
            {
                let ends = [patch.bodies[a], patch.bodies[b], MISSING];
                nearest = nearest.min(sample.distance);
                self.add(ends, [1.0 - share, share, 0.0], side, sample, clearance, contacts);
            }
        }
        for triangle in &patch.triangles {
            let [a, b, c] = triangle.map(usize::from);
            self.nearest_on_triangle(
                [&samples[a], &samples[b], &samples[c]],
                |corner, weights, sample| {
                    nearest = nearest.min(sample.distance);
                    self.add(
                        [a, b, c].map(|it| patch.bodies[it]),
                        weights,
                        corner,
                        sample,
                        clearance,
                        contacts,
                    );
                },
            );
        }
        nearest
    }

    #[inline]
    fn sample(&self, point: DVec3) -> Sample {
        let (distance, normal) = self.part.shape.signed_distance(point);
        Sample { point, distance, normal }
    }

    /// Whether something at this distance needs a contact beside that of a corner at `of_corners`.
    #[inline]
    fn is_needed(&self, distance: f64, of_corners: f64) -> bool {
        distance < self.reach.min(of_corners - DIP * self.radius)
            && of_corners > -MAX_FIRST_DEPTH * self.radius
    }

    /// Finds the minimum by cutting planes: the tangents at two points meet below it.
    #[inline]
    fn nearest_on_edge(&self, start: Sample, end: Sample) -> Option<(f64, Sample)> {
        let (along, of_corners) = (end.point - start.point, start.distance.min(end.distance));
        let [mut low, mut high] = [(0.0, start), (1.0, end)];
        for iteration in 0.. {
            let (down, up) = (low.1.normal.dot(along), high.1.normal.dot(along));
            if !(down < 0.0 && up >= 0.0) {
                return None;
            }
            let share =
                (high.1.distance - low.1.distance + down * low.0 - up * high.0) / (down - up);
            let bound = low.1.distance + down * (share - low.0);
            if !self.is_needed(bound, of_corners) {
                return None;
            }
            let middle = (share, self.sample(start.point + along * share));
            let is_found =
                middle.1.distance - bound < 0.02 * self.radius || iteration == EDGE_ITERATIONS;
            *(if middle.1.normal.dot(along) < 0.0 { &mut low } else { &mut high }) = middle;
            if is_found {
                // The blend of the last two whose normal is perpendicular to the edge changes smoothly.
                let (down, up) = (low.1.normal.dot(along), high.1.normal.dot(along));
                let blend = down / (down - up);
                let (share, normal) = (
                    low.0 + (high.0 - low.0) * blend,
                    low.1.normal.lerp(high.1.normal, blend).try_normalize()?,
                );
                let middle = (share, self.sample(start.point + along * share));
                return self
                    .is_needed(middle.1.distance, of_corners)
                    .then_some((share, Sample { normal, ..middle.1 }));
            }
        }
        None
    }

    /// An edge that comes down flat on a rim is no nearer than its corners, but one of them will stop
    /// and the other go on. This finds where it will then meet the rim, by bisection on the slope.
    fn overhang(&self, start: Sample, end: Sample) -> Option<(f64, Sample)> {
        let (along, is_reversed) = (end.point - start.point, end.distance < start.distance);
        let tilt = 0.5 * self.excess_travel * if is_reversed { -1.0 } else { 1.0 };
        let is_past = |sample: &Sample| sample.normal.dot(along) > tilt;
        if tilt == 0.0
            || is_past(&start)
            || !is_past(&end)
            || !self.is_needed(start.distance.min(end.distance), self.reach + self.radius)
        {
            return None;
        }
        let (mut share, mut sample) = (0.5, self.sample(start.point + along * 0.5));
        for step in [0.25, 0.125, 0.0625, 0.03125] {
            share += if is_past(&sample) { -step } else { step };
            sample = self.sample(start.point + along * share);
        }
        (start.distance.min(end.distance) > 0.0).then_some((share, sample))
    }

    /// An edge that lies right across a face would rock on one point. So it gets the two at which it
    /// enters and leaves.
    fn across_face(&self, [start, end]: [DVec3; 2], normal: DVec3) -> Option<[(f64, Sample); 2]> {
        let mut feature = PolygonalFeature::default();
        self.part.shape.features()?.0.local_support_feature(to_parry(normal), &mut feature);
        let (corners, count, along) =
            (feature.vertices.map(from_parry), feature.num_vertices, end - start);
        let winding = (corners[1] - corners[0])
            .cross(corners[2] - corners[0])
            .try_normalize()
            .filter(|_| count > 2)?;
        let face = Some(winding * winding.dot(normal).signum())
            .filter(|it| it.dot(normal) > FLAT_COSINE)?;
        let (mut enters, mut leaves) = (0.0_f64, 1.0_f64);
        for (index, &corner) in corners[..count].iter().enumerate() {
            let inward = winding.cross(corners[(index + 1) % count] - corner);
            let share = (corner - start).dot(inward) / along.dot(inward);
            if along.dot(inward) >= 0.0 {
                enters = enters.max(share)
            } else {
                leaves = leaves.min(share)
            }
        }
        let normal = face.reject_from(along).try_normalize()?;
        let at = |share: f64| {
            let point = start + along * share;
            (
                share,
                Sample {
                    point,
                    distance: (point - corners[0]).dot(face) * face.dot(normal),
                    normal,
                },
            )
        };
        (0.0 < enters && enters < leaves && leaves < 1.0 && !self.part.shape.is_curved())
            .then(|| [at(enters), at(leaves)])
    }

    /// The inside of a triangle can be nearest only to the part's furthest points along its normal.
    #[inline]
    fn nearest_on_triangle(
        &self,
        corners: [&Sample; 3],
        mut visit: impl FnMut(u32, [f64; 3], Sample),
    ) {
        let [a, b, c] = corners;
        let of_corners = a.distance.min(b.distance).min(c.distance);
        // A corner that stops lets the rest go on.
        let of_corners = of_corners
            + if of_corners > 0.0 && !self.part.shape.is_curved() {
                self.excess_travel
            } else {
                0.0
            };
        let (first, second) = (b.point - a.point, c.point - a.point);
        // By convexity, the triangle is nowhere lower than the tangent plane at a corner.
        let bound = |own: &Sample| {
            own.distance
                + corners
                    .map(|it| own.normal.dot(it.point - own.point))
                    .into_iter()
                    .fold(0.0, f64::min)
        };
        if !(self.is_needed(bound(a), of_corners)
            && self.is_needed(bound(b).max(bound(c)), of_corners))
        {
            return;
        }
        let area = first.cross(second);
        let Some(normal) = area.try_normalize() else { return };
        let normal = normal * (a.normal + b.normal + c.normal).dot(normal).signum();
        let mut feature = PolygonalFeature::default();
        let rounding = match self.part.shape.features() {
            Some((features, rounding)) => {
                features.local_support_feature(to_parry(normal), &mut feature);
                rounding
            }
            None => {
                feature.num_vertices = 1;
                self.part.shape.as_shape().as_ball().map_or(0.0, |ball| ball.radius)
            }
        };
        for (&vertex, id) in feature.vertices.iter().zip(feature.vids).take(feature.num_vertices) {
            let offset = from_parry(vertex) - a.point;
            let distance = -offset.dot(normal) - rounding;
            let [v, w] = [offset.cross(second), first.cross(offset)]
                .map(|it| it.dot(area) / area.length_squared());
            let weights = [1.0 - v - w, v, w];
            if self.is_needed(distance, of_corners)
                && weights.iter().all(|&it| it > -TRIANGLE_MARGIN)
            {
                visit(
                    id.0,
                    weights,
                    Sample { point: a.point + first * v + second * w, distance, normal },
                );
            }
        }
    }

    #[inline]
    fn add(
        &self,
        [a, b, c]: [u32; 3],
        [u, v, w]: [f64; 3],
        corner: u32,
        sample: Sample,
        clearance: f64,
        contacts: &mut Contacts,
    ) {
        let key: Key = [a, b, c, self.obstacle.id, self.part_index ^ corner.rotate_left(20)];
        let (mut normal, mut distance) =
            (from_parry(self.pose.rotation * to_parry(sample.normal)), sample.distance);
        let is_plane = matches!(self.part.shape, Convex::HalfSpace(_));
        if distance < -MAX_FIRST_DEPTH * self.radius
            && !is_plane
            && contacts.old_normal(&key).is_none()
        {
            return;
        }
        // What has slipped through a thin shape is pulled back.
        if distance < clearance
            && !is_plane
            && contacts.old_normal(&key).is_some_and(|old| old.dot(normal) < -0.5)
        {
            (normal, distance) = (-normal, -distance.abs());
        }
        let gap = if self.obstacle.is_tied {
            (distance - clearance).max(0.0)
        } else {
            distance - clearance
        };
        let point = self.pose * to_parry(sample.point - sample.normal * sample.distance);
        let Obstacle { partner, friction, .. } = self.obstacle;
        let arm = from_parry(point - self.obstacle.pose.translation);
        let touch = Touch {
            key,
            bodies: [a, b, c, MISSING],
            weights: [u, v, w, 0.0],
            partner,
            arm,
            normal,
            clearance: self.radius,
            gap,
            friction,
        };
        contacts.add(touch, self.bodies, self.dt);
    }
}
