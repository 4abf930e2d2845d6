//! Finds the contacts of soft bodies with themselves and with each other: nodes against triangles,
//! and edges against edges.
//!
//! A region whose normals lie within a cone cannot meet itself, so smooth patches are skipped. See
//! Volino and Magnenat-Thalmann (1994), "Efficient self-collision detection on smoothly discretized
//! surface animations using geometrical shape regularity", *Computer Graphics Forum* 13.

use glam::DVec3;
use parry3d_f64::query::PointQueryWithLocation;
use parry3d_f64::query::details::closest_points_segment_segment_with_locations_nD;
use parry3d_f64::shape::Triangle;

use super::contacts::{Contacts, Key, OWN_SPEED_SHARE, Touch};
use super::surface::{Element, Patch};
use super::topology::MISSING;
use crate::collider::to_parry;
use crate::geometry::Aabb;
use crate::storage::Bodies;

/// Neighbouring patches are smooth if their normals are within this many radians of one direction.
const SMOOTH_CONE: f64 = 1.3;
/// Elements that are at most this many cells apart meet only if their normals' cosine is below that.
const NEAR_CELLS: i32 = 2;
const FOLDED_COSINE: f64 = 0.92;
/// The edges of surfaces keep this fraction of the gap, so layers that lie flat need no such contacts.
const EDGE_CLEARANCE: f64 = 0.85;
/// Contacts between edges have keys that no shape has.
const EDGE_KEY: u32 = u32::MAX;
const TRIANGLE_KEY: u32 = u32::MAX - 1;

/// Where an element is, and how it moves.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    bounds: Aabb,
    /// For an edge, its direction.
    normal: DVec3,
    velocity: DVec3,
    /// How much its corners' velocities differ from that.
    spread: f64,
}

/// A cone that contains the normals of a patch.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cone {
    axis: DVec3,
    angle: f64,
}

impl Extent {
    #[inline]
    pub fn of(element: &Element, bodies: &Bodies) -> Self {
        let corners @ [a, b, c, d] = element.bodies.map(|body| bodies.position[body as usize]);
        let normal = match element.corner_count {
            2 => b - a,
            3 => (b - a).cross(c - a),
            _ => {
                // A square that is creased along its diagonal has no one normal, and counts as folded.
                let (first, second) = ((b - a).cross(c - a), (c - a).cross(d - a));
                let cosine = first.dot(second);
                let is_flat = cosine > 0.0
                    && cosine * cosine > 0.25 * first.length_squared() * second.length_squared();
                if is_flat { first + second } else { DVec3::ZERO }
            }
        };
        let velocities = Aabb::from_points(
            element.bodies.into_iter().map(|body| bodies.velocity[body as usize]),
        );
        Self {
            bounds: Aabb::from_points(corners.into_iter()),
            normal: normal.normalize_or_zero(),
            velocity: 0.5 * (velocities.min + velocities.max),
            spread: 0.5 * velocities.size().length(),
        }
    }

    #[inline]
    pub fn relative_speed(&self, other: &Self) -> f64 {
        self.velocity.distance(other.velocity) + self.spread + other.spread
    }

    /// The speed at which they may close during the step.
    #[inline]
    fn closing_speed(&self, other: &Self) -> f64 {
        let own = self.velocity.length_squared().max(other.velocity.length_squared()).sqrt();
        self.relative_speed(other).max(OWN_SPEED_SHARE * own)
    }
}

impl Cone {
    pub fn of(extents: &[Extent]) -> Self {
        let axis = extents.iter().map(|it| it.normal).sum::<DVec3>().normalize_or_zero();
        Self {
            axis,
            angle: extents
                .iter()
                .map(|it| it.normal.dot(axis))
                .fold(1.0, f64::min)
                .max(-1.0)
                .acos(),
        }
    }

    /// Whether two patches of one body, which may be the same, cannot meet.
    pub fn are_smooth([a, b]: [(&Patch, &Self); 2], rank: usize) -> bool {
        let are_neighbours =
            a.0.piece == b.0.piece && (a.0.block - b.0.block).abs().max_element() <= 1;
        let between = || a.1.axis.dot(b.1.axis).clamp(-1.0, 1.0).acos();
        let widest = a.1.angle.max(b.1.angle);
        // The stops keep a lattice from folding within a few cells.
        are_neighbours
            && (rank == 3
                || (widest < SMOOTH_CONE
                    && 0.5 * (between() + a.1.angle + b.1.angle) < SMOOTH_CONE))
    }
}

/// One soft body's side of a search.
#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    pub elements: &'a [Element],
    pub extents: &'a [Extent],
}

/// Visits the elements of two patches that may come within `reach` during `dt`. Within one body,
/// `neighbours` gives the rank, and the number of cells within which elements never collide.
pub(super) fn near_elements(
    [(own, first), (other, second)]: [(Layer, &Patch); 2],
    neighbours: Option<(usize, i32)>,
    (reach, dt): (f64, f64),
    mut visit: impl FnMut(usize, usize),
) {
    let is_one_patch = std::ptr::eq(first, second);
    let farthest = reach + 1.5 * (first.max_speed + second.max_speed) * dt;
    for a in first.elements.clone() {
        let extent = &own.extents[a];
        if extent.bounds.min_distance_squared(second.bounds) > farthest * farthest {
            continue;
        }
        for b in (if is_one_patch { a + 1 } else { second.elements.start })..second.elements.end {
            let distance_squared = extent.bounds.min_distance_squared(other.extents[b].bounds);
            if distance_squared > farthest * farthest {
                continue;
            }
            if let Some((rank, ignored)) = neighbours {
                let cells = (own.elements[a].cell - other.elements[b].cell).abs().max_element();
                let is_folded =
                    rank < 3 && extent.normal.dot(other.extents[b].normal) < FOLDED_COSINE;
                if cells <= ignored || (cells <= NEAR_CELLS && !is_folded) {
                    continue;
                }
            }
            if distance_squared
                <= (reach + 1.5 * extent.closing_speed(&other.extents[b]) * dt).powi(2)
            {
                visit(a, b);
            }
        }
    }
}

/// Two elements that may touch, and what they keep between them.
pub(super) struct Meeting<'a> {
    pub elements: [&'a Element; 2],
    pub clearance: f64,
    pub friction: f64,
    pub bodies: &'a Bodies,
    pub dt: f64,
}

impl Meeting<'_> {
    /// Adds their contacts. Returns a lower bound on their distance, and their relative speed.
    pub fn collide(&self, contacts: &mut Contacts) -> (f64, f64) {
        let [first, second] = self.elements;
        let extents = self.elements.map(|element| Extent::of(element, self.bodies));
        let speed = extents[0].relative_speed(&extents[1]);
        let margin =
            Contacts::margin(self.clearance, extents[0].closing_speed(&extents[1]), self.dt);
        let corners = self.elements.map(|element| element.bodies.map(|body| self.position(body)));
        let separation_along = |axis: DVec3| {
            let [a, b] = corners.map(|it| {
                glam::DVec4::from_array(it.map(|corner| (corner - corners[0][0]).dot(axis)))
            });
            (a.min_element() - b.max_element()).max(b.min_element() - a.max_element())
        };
        let between = (corners[1].iter().sum::<DVec3>() - corners[0].iter().sum::<DVec3>())
            .normalize_or_zero();
        let mut separation = 0.0_f64;
        for axis in [extents[0].normal, extents[1].normal, between] {
            separation = separation.max(separation_along(axis));
            if separation > self.clearance + margin {
                return (separation, speed);
            }
        }

        for (own, other) in [(first, second), (second, first)] {
            for node in own.own_corners() {
                for triangle in other.triangles().filter(|triangle| !triangle.contains(&node)) {
                    self.collide_node(node, triangle, margin, contacts);
                }
            }
        }
        let are_surfaces = first.corner_count.min(second.corner_count) > 2;
        let clearance = self.clearance * if are_surfaces { EDGE_CLEARANCE } else { 1.0 };
        if separation <= clearance + margin {
            for own in first.own_edges() {
                for other in
                    second.own_edges().filter(|other| !other.iter().any(|it| own.contains(it)))
                {
                    self.collide_edges([own, other], (clearance, margin), contacts);
                }
            }
        }
        (separation, speed)
    }

    #[inline]
    fn position(&self, body: u32) -> DVec3 {
        self.bodies.position[body as usize]
    }

    fn collide_node(&self, node: u32, corners: [u32; 3], margin: f64, contacts: &mut Contacts) {
        let [a, b, c] = corners.map(|body| self.position(body) - self.position(node));
        let triangle = Triangle::new(to_parry(a), to_parry(b), to_parry(c));
        let (_, location) =
            triangle.project_local_point_and_get_location(Default::default(), false);
        let Some([u, v, w]) = location.barycentric_coordinates() else { return };
        let (offset, face) = (-(a * u + b * v + c * w), (b - a).cross(c - a).normalize_or_zero());
        // A node that is well to the side meets another triangle, or an edge.
        let sideways = offset.reject_from_normalized(face).length_squared();
        if offset.length_squared() < (self.clearance + margin).powi(2) && sideways < margin * margin
        {
            let [a, b, c] = corners;
            let is_inside = u.min(v).min(w) > 0.0;
            self.add(
                [node, a, b, c, TRIANGLE_KEY],
                [1.0, -u, -v, -w],
                (offset, face, is_inside),
                self.clearance,
                contacts,
            );
        }
    }

    fn collide_edges(
        &self,
        edges: [[u32; 2]; 2],
        (clearance, margin): (f64, f64),
        contacts: &mut Contacts,
    ) {
        let [[p, q], [r, s]] = if edges[0] < edges[1] { edges } else { [edges[1], edges[0]] };
        let [a, b, c, d] = [p, q, r, s].map(|body| self.position(body) - self.position(p));
        let bounds = [[a, b], [c, d]].map(|ends| Aabb::from_points(ends.into_iter()));
        if bounds[0].min_distance_squared(bounds[1]) > (clearance + margin).powi(2) {
            return;
        }
        let locations = closest_points_segment_segment_with_locations_nD(
            (&to_parry(a), &to_parry(b)),
            (&to_parry(c), &to_parry(d)),
        );
        let ([t, u], [v, w]) =
            (locations.0.barycentric_coordinates(), locations.1.barycentric_coordinates());
        let offset = b * u - (c * v + d * w);
        if offset.length_squared() < (clearance + margin).powi(2) {
            let (across, is_inside) =
                (b.cross(d - c).normalize_or(DVec3::Z), t.min(u).min(v.min(w)) > 0.0);
            self.add(
                [p, q, r, s, EDGE_KEY],
                [t, u, -v, -w],
                (offset, across, is_inside),
                clearance,
                contacts,
            );
        }
    }

    /// `fallback` is the normal where there is no offset.
    fn add(
        &self,
        key: Key,
        weights: [f64; 4],
        (offset, fallback, is_inside): (DVec3, DVec3, bool),
        clearance: f64,
        contacts: &mut Contacts,
    ) {
        let mut distance = offset.length();
        let mut normal = if distance > 1e-6 * clearance { offset / distance } else { fallback };
        // What has slipped through is pulled back.
        if is_inside
            && distance < clearance
            && contacts.old_normal(&key).is_some_and(|old| old.dot(normal) < -0.5)
        {
            (normal, distance) = (-normal, -distance);
        }
        let ([a, b, c, d, _], gap) = (key, distance - clearance);
        let touch = Touch {
            key,
            bodies: [a, b, c, d],
            weights,
            partner: MISSING,
            arm: DVec3::ZERO,
            normal,
            clearance,
            gap,
            friction: self.friction,
        };
        contacts.add(touch, self.bodies, self.dt);
    }
}
