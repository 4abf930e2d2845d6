//! The narrow phase: the contact points of two shapes.
//!
//! Parry finds the normal, by the separating axis test for boxes and by GJK and EPA for other
//! shapes, and clips the nearest faces against each other. Points are kept up to a *margin* of
//! separation, so that the solver can stop bodies before they overlap (speculative contacts).

use glam::{DQuat, DVec3};
use parry3d_f64::bounding_volume::{Aabb, BoundingVolume};
use parry3d_f64::math::{Pose, Rotation, Vector};
use parry3d_f64::query::details::{
    contact_manifold_capsule_capsule, contact_manifold_halfspace_pfm,
};
use parry3d_f64::query::{
    ContactManifold, DefaultQueryDispatcher, PersistentQueryDispatcher, PointQuery,
};
use parry3d_f64::shape::Cuboid;

use super::gjk_clipping::{clip_by_gjk, edge_normals};
use super::manifold::{Candidate, Load};
use crate::collider::{Convex, ConvexPart, ShapeRef, from_parry, to_parry, to_pose};

/// Parry's clipping loses the corners where the edges of two boxes coincide, as they do in a wall.
/// So one of the boxes is made smaller by this fraction.
const BOX_INSET: f64 = 1e-9;

/// Capsules whose axes have a cosine below this touch at one point.
const CROSSED_COSINE: f64 = 0.95;

/// A point within this fraction of a sphere's radius of a plane lies on it.
const FLAT: f64 = 1e-9;
/// A lip of up to this fraction of a sphere's radius is ignored until the sphere is about to touch it.
const MAX_LIP: f64 = 0.05;

/// Whether a point near a sphere lies behind the tangent plane of a `nearer` one. Each is given by its
/// normal and its gap.
pub(crate) fn is_behind(radius: f64, (normal, gap): (DVec3, f64), nearer: (DVec3, f64)) -> bool {
    let height = (radius + nearer.1) - (radius + gap) * normal.dot(nearer.0);
    height <= FLAT * radius + (gap - nearer.1).min(MAX_LIP * radius)
}

/// Scratch space for the narrow phase.
#[derive(Clone, Debug, Default)]
pub(crate) struct NarrowPhase {
    clipped: ContactManifold<(), ()>,
    pub(super) candidates: Vec<Candidate>,
    pub(super) loads: Vec<Load>,
}

impl NarrowPhase {
    /// Fills `candidates` with the points of `a` that are within `margin` of `b`. The pose is that
    /// of `a` in the coordinates of `b`.
    pub(super) fn collide(&mut self, a: ShapeRef, b: ShapeRef, pose: (DVec3, DQuat), margin: f64) {
        self.collide_within(a, b, pose, margin, margin);
    }

    /// Like [`collide`](Self::collide), and returns a distance within which there are no other
    /// points. It is at least `margin`, and is more where that is cheap to show. No effort goes into
    /// showing more than `reach`.
    pub(super) fn collide_within(
        &mut self,
        a: ShapeRef,
        b: ShapeRef,
        (position, rotation): (DVec3, DQuat),
        margin: f64,
        reach: f64,
    ) -> f64 {
        self.candidates.clear();
        let is_ball = matches!(a, ShapeRef::Sphere(_));
        if !matches!(b, ShapeRef::Collider(_)) || (is_ball && b.is_convex()) {
            let (distance, normal) = b.distance_to(position);
            let gap = distance - a.bounding_radius();
            if gap > margin {
                return gap;
            }
            // Spheres at one point separate along z. Inside a collider, the depth is not known yet.
            let normal = if let ShapeRef::Collider(_) = b {
                normal.filter(|_| distance > 0.01 * a.bounding_radius())
            } else {
                normal.or(Some(DVec3::Z))
            };
            if let (ShapeRef::Sphere(radius), Some(normal)) = (a, normal) {
                self.candidates.push(Candidate { normal, point: position - normal * radius, gap });
                return margin;
            }
        }

        if let (ShapeRef::Sphere(radius), true) = (a, b.is_mesh()) {
            self.collide_sphere_with_mesh((position, radius), b, margin.max(reach));
            let beyond = self.candidates.partition_point(|it| it.gap <= margin);
            let searched = self.candidates.get(beyond).map_or(reach, |it| it.gap);
            self.candidates.truncate(beyond);
            return searched.max(margin);
        }

        let pose = to_pose(position, rotation);
        let region_of_b = || match b {
            ShapeRef::Plane(_) => a.bounds_at(&Pose::identity()),
            _ => b.bounds_at(&pose.inverse()).loosened(reach),
        };
        let mut searched = if a.is_convex() && b.is_convex() { f64::MAX } else { reach };
        a.for_each_part(region_of_b, |first| {
            let pose = pose * first.pose;
            b.for_each_part(
                || first.shape.as_shape().compute_aabb(&pose).loosened(reach),
                |second| {
                    let relative = second.pose.inv_mul(&pose);
                    let least_gap = second.shape.least_gap(&first.shape, &relative);
                    if least_gap <= margin {
                        self.collide_parts(&first.shape, relative, second, margin);
                    }
                    searched = searched.min(least_gap.max(margin));
                },
            );
        });
        searched
    }

    /// Finds the nearest point of each triangle within `reach`, in order of gap.
    ///
    /// A point that lies on or behind the tangent plane of a nearer one cannot be reached first, so
    /// it is left out. That hides the mesh's inner edges. Parry's cones of normals would hide its
    /// open edges too, and a ball would fall through the smallest crack between two meshes.
    fn collide_sphere_with_mesh(
        &mut self,
        (center, radius): (DVec3, f64),
        mesh: ShapeRef,
        reach: f64,
    ) {
        let candidates = &mut self.candidates;
        let region = || Aabb::from_half_extents(to_parry(center), Vector::splat(radius + reach));
        mesh.for_each_part(region, |part| {
            let Convex::Triangle(triangle, _) = &part.shape else { return };
            let offset =
                center - from_parry(triangle.project_local_point(to_parry(center), false).point);
            // A centre exactly on the surface has no normal of its own.
            let normal = offset.try_normalize().or_else(|| triangle.normal().map(from_parry));
            let gap = offset.length() - radius;
            if let Some(normal) = normal.filter(|_| gap <= reach) {
                candidates.push(Candidate { normal, point: center - normal * radius, gap });
            }
        });
        candidates.sort_by(|a, b| a.gap.total_cmp(&b.gap));
        let mut kept = 0;
        for index in 0..candidates.len() {
            let Candidate { normal, gap, .. } = candidates[index];
            let hides =
                |nearer: &Candidate| is_behind(radius, (normal, gap), (nearer.normal, nearer.gap));
            if !candidates[..kept].iter().any(hides) {
                candidates.swap(kept, index);
                kept += 1;
            }
        }
        candidates.truncate(kept);
    }

    /// `relative` is the pose of `first` in the coordinates of `second`.
    fn collide_parts(
        &mut self,
        first: &Convex,
        mut relative: Pose,
        second: &ConvexPart,
        margin: f64,
    ) {
        let is_rod = |shape: &Convex| matches!(shape, Convex::Cylinder(_) | Convex::Capsule(_));
        if is_rod(first) && is_rod(&second.shape) && (relative.rotation * Vector::Y).y < 0.0 {
            // Parry gives parallel rods two points only if their axes agree. A rod is symmetric.
            relative.rotation *= Rotation::from_xyzw(1.0, 0.0, 0.0, 0.0);
        }
        if let Convex::Ball(_) = first {
            // A centre exactly on the surface has no normal.
            relative.translation *= 1.0 + 1e-14;
        }

        let clipped = &mut self.clipped;
        clipped.clear();
        clipped.local_n1 = Vector::ZERO;
        let is_near =
            |clipped: &ContactManifold<(), ()>| clipped.points.iter().any(|it| it.dist <= margin);
        match (&second.shape, first) {
            (Convex::Ball(_), _)
            | (_, Convex::Ball(_))
            | (Convex::Triangle(..), Convex::Cuboid(_))
            | (Convex::Cuboid(_), Convex::Triangle(..) | Convex::Cuboid(_)) => {
                let inset = match first {
                    Convex::Cuboid(it) => Some(Cuboid::new(it.half_extents * (1.0 - BOX_INSET))),
                    _ => None,
                };
                // Every pair of these shapes is supported.
                _ = DefaultQueryDispatcher.contact_manifold_convex_convex(
                    &relative,
                    second.shape.as_shape(),
                    inset.as_ref().map_or(first.as_shape(), |cuboid| cuboid),
                    edge_normals(&second.shape),
                    edge_normals(first),
                    margin,
                    clipped,
                );
                if let Some(inset) = inset {
                    let lost = BOX_INSET * inset.half_extents.dot(clipped.local_n2.abs());
                    clipped.points.iter_mut().for_each(|contact| contact.dist -= lost);
                }
                // Boxes that approach corner to corner are near, though their faces do not overlap.
                let are_boxes =
                    matches!((&second.shape, first), (Convex::Cuboid(_), Convex::Cuboid(_)));
                if are_boxes && clipped.local_n1 != Vector::ZERO && !is_near(clipped) {
                    clipped.clear();
                    clip_by_gjk(&relative, &second.shape, first, margin, clipped);
                }
            }
            (Convex::Capsule(second), Convex::Capsule(first))
                if (relative.rotation * Vector::Y).y < CROSSED_COSINE =>
            {
                contact_manifold_capsule_capsule(&relative, second, first, margin, clipped);
            }
            (Convex::HalfSpace(plane), _) => {
                let Some((features, radius)) = first.features() else { return };
                contact_manifold_halfspace_pfm(
                    &relative, plane, features, radius, margin, clipped, false,
                );
            }
            _ => clip_by_gjk(&relative, &second.shape, first, margin, clipped),
        }

        let normal = from_parry(second.pose.rotation * clipped.local_n1);
        for contact in clipped.points.iter().filter(|contact| contact.dist <= margin) {
            let point = from_parry(second.pose * contact.local_p1) + normal * contact.dist;
            self.candidates.push(Candidate { normal, point, gap: contact.dist });
        }
    }
}
