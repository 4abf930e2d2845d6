//! One view of everything that collides: spheres, points, colliders and planes.

use glam::{DMat3, DQuat, DVec3};
use parry3d_f64::bounding_volume::Aabb;
use parry3d_f64::math::Pose;
use parry3d_f64::query::{PointQuery, PointQueryWithLocation};
use parry3d_f64::shape::{Ball, HalfSpace};

use super::convex::{Convex, Part};
use super::interop::{from_parry, to_parry};
use super::shape::{ColliderData, Geometry, Solid};
use crate::Collider;

/// A shape in its own coordinates, whose origin is its centre of mass.
#[derive(Clone, Copy)]
pub(crate) enum ShapeRef<'a> {
    /// A radius of 0 is a point.
    Sphere(f64),
    Collider(&'a ColliderData),
    /// A half-space through the origin, with this normal.
    Plane(DVec3),
}

impl<'a> From<&'a Collider> for ShapeRef<'a> {
    #[inline]
    fn from(collider: &'a Collider) -> Self {
        match *collider.geometry() {
            Geometry::Sphere { radius } => Self::Sphere(radius),
            _ => Self::Collider(&collider.0),
        }
    }
}

impl ShapeRef<'_> {
    pub fn is_point(self) -> bool {
        matches!(self, Self::Sphere(0.0))
    }

    /// Whether it is one convex part.
    #[inline]
    pub fn is_convex(self) -> bool {
        !matches!(
            self,
            Self::Collider(ColliderData { solid: Solid::Compound(..) | Solid::Mesh(_), .. })
        )
    }

    pub fn is_mesh(self) -> bool {
        matches!(self, Self::Collider(collider) if matches!(collider.solid, Solid::Mesh(_)))
    }

    #[inline]
    pub fn is_compound(self) -> bool {
        matches!(self, Self::Collider(ColliderData { solid: Solid::Compound(..), .. }))
    }

    /// The mean distance of a face from its centre, over that of its corners. With even pressure,
    /// that is the lever of the friction against a twist. A hoop and the legs of a table have no face.
    pub fn patch_factor(self) -> f64 {
        /// (√2 + ln(1 + √2))/(3·√2). It is 0.5 for a line.
        const SQUARE: f64 = 0.541;
        let Self::Collider(ColliderData { solid: Solid::Convex(part), is_hollow, .. }) = self
        else {
            return 1.0;
        };
        match part.shape {
            Convex::Cylinder(_) if *is_hollow => 1.0,
            Convex::Cylinder(_) => 2.0 / 3.0,
            _ => SQUARE,
        }
    }

    pub fn is_curved(self) -> bool {
        match self {
            Self::Sphere(_) => true,
            Self::Collider(collider) => collider.is_curved,
            Self::Plane(_) => false,
        }
    }

    pub fn bounding_radius(self) -> f64 {
        match self {
            Self::Sphere(radius) => radius,
            Self::Collider(collider) => collider.bounding_radius,
            Self::Plane(_) => f64::INFINITY,
        }
    }

    /// How far the surface can move when the shape turns by one radian. It is 0 for a sphere.
    #[inline]
    pub fn swing_radius(self) -> f64 {
        if let Self::Collider(collider) = self { collider.bounding_radius } else { 0.0 }
    }

    /// The smallest width.
    #[inline]
    pub fn thickness(self) -> f64 {
        match self {
            Self::Sphere(radius) => 2.0 * radius,
            Self::Collider(collider) => collider.thickness,
            Self::Plane(_) => f64::INFINITY,
        }
    }

    /// The radius of a sphere or a capsule about its core, and 0 for a shape with only flat faces.
    #[inline]
    pub fn rounding(self) -> Option<f64> {
        match self {
            Self::Sphere(radius) => Some(radius),
            Self::Collider(ColliderData {
                solid: Solid::Convex(Part { shape: Convex::Capsule(capsule), .. }),
                ..
            }) => Some(capsule.radius),
            _ => (!self.is_curved()).then_some(0.0),
        }
    }

    /// The radius that it rolls on. For a shape that is not round, this is half its thickness.
    pub fn rolling_radius(self) -> f64 {
        if let Self::Collider(ColliderData { solid: Solid::Convex(part), .. }) = self
            && let Convex::Cylinder(cylinder) = part.shape
        {
            return cylinder.radius;
        }
        0.5 * self.thickness()
    }

    /// The centre and the half extents of a box along the world's axes that contains the shape.
    #[inline]
    pub fn rotated_bounds(self, rotation: DQuat) -> (DVec3, DVec3) {
        let Self::Collider(collider) = self else {
            return (DVec3::ZERO, DVec3::splat(self.bounding_radius()));
        };
        let rotation = DMat3::from_quat(rotation);
        let (center, half) = (collider.aabb.center(), collider.aabb.half_extents());
        (rotation * from_parry(center), rotation.abs() * from_parry(half))
    }

    /// How far the shape reaches from its centre of mass along a unit direction.
    pub fn extent_along(self, direction: DVec3) -> f64 {
        let Self::Collider(collider) = self else { return self.bounding_radius() };
        let (direction, mut extent) = (to_parry(direction), f64::NEG_INFINITY);
        self.for_each_part(
            || collider.aabb,
            |part| {
                if let Some(shape) = part.shape.as_shape().as_support_map() {
                    extent = extent.max(shape.support_point(&part.pose, direction).dot(direction));
                }
            },
        );
        extent
    }

    /// A box that contains the shape when it has this pose.
    pub fn bounds_at(self, pose: &Pose) -> Aabb {
        match self {
            Self::Collider(collider) => collider.aabb.transform_by(pose),
            _ => Aabb::from_half_extents(
                pose.translation,
                to_parry(DVec3::splat(self.bounding_radius())),
            ),
        }
    }

    /// The distance from `point` to the shape, which is 0 or less inside. A convex shape also gives
    /// the direction from it toward the point. It lies wholly behind the plane that this defines.
    pub fn distance_to(self, point: DVec3) -> (f64, Option<DVec3>) {
        let collider = match self {
            Self::Sphere(radius) => return (point.length() - radius, point.try_normalize()),
            Self::Plane(up) => return (point.dot(up), Some(up)),
            Self::Collider(collider) => collider,
        };
        let point = to_parry(point);
        let offset = |part: &Part| {
            point - part.shape.as_shape().project_point(&part.pose, point, true).point
        };
        match &collider.solid {
            Solid::Convex(part) => {
                let offset = from_parry(offset(part));
                (offset.length(), offset.try_normalize())
            }
            Solid::Compound(parts, bvh) => {
                let nearest = bvh.find_best(
                    f64::MAX,
                    |node, _| node.aabb().distance_to_local_point(point, true),
                    |index, _| Some(offset(&parts[index as usize]).length()),
                );
                (nearest.map_or(0.0, |(_, distance)| distance), None)
            }
            Solid::Mesh(mesh) => {
                let (projection, _) = mesh.project_local_point_and_get_location(point, true);
                (projection.point.distance(point), None)
            }
        }
    }

    /// The distance at which a ray with a unit `direction` meets the shape, and the normal there.
    /// From inside, the distance is 0 and the normal is meaningless.
    pub fn cast_ray(self, origin: DVec3, direction: DVec3) -> Option<(f64, DVec3)> {
        match self {
            Self::Collider(collider) => collider.cast_ray(origin, direction),
            Self::Plane(up) => {
                let (height, descent) = (origin.dot(up), -direction.dot(up));
                let distance = if height < 0.0 { 0.0 } else { height / descent };
                (height < 0.0 || descent > 0.0).then_some((distance, up))
            }
            Self::Sphere(radius) => {
                // Going by the nearest point of the line avoids cancellation for a distant sphere.
                let ahead = -origin.dot(direction);
                let nearest = origin + direction * ahead;
                let half_chord = (radius * radius - nearest.length_squared()).sqrt();
                let normal = (nearest - direction * half_chord) / radius;
                (radius > 0.0 && ahead + half_chord > 0.0)
                    .then_some(((ahead - half_chord).max(0.0), normal))
            }
        }
    }

    /// Visits the convex parts. A shape with several visits only those that `region` touches.
    pub fn for_each_part(self, region: impl FnOnce() -> Aabb, mut visit: impl FnMut(&Part)) {
        self.for_each_numbered_part(region, |_, part| visit(part));
    }

    /// Like [`for_each_part`](Self::for_each_part), and gives each part's number.
    pub fn for_each_numbered_part(
        self,
        region: impl FnOnce() -> Aabb,
        mut visit: impl FnMut(u32, &Part),
    ) {
        let whole = |shape| Part { pose: Pose::identity(), shape };
        match self {
            Self::Sphere(radius) => visit(0, &whole(Convex::Ball(Ball::new(radius)))),
            Self::Plane(up) => visit(0, &whole(Convex::HalfSpace(HalfSpace::new(to_parry(up))))),
            Self::Collider(collider) => match &collider.solid {
                Solid::Convex(part) => visit(0, part),
                Solid::Compound(parts, bvh) => {
                    bvh.intersect_aabb(&region())
                        .for_each(|index| visit(index, &parts[index as usize]));
                }
                Solid::Mesh(mesh) => {
                    for index in mesh.bvh().intersect_aabb(&region()) {
                        let normals = mesh.triangle_normal_constraints(index);
                        visit(index, &whole(Convex::Triangle(mesh.triangle(index), normals)));
                    }
                }
            },
        }
    }
}
