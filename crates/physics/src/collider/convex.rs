//! The convex shapes that every collider is made of.

use std::sync::Arc;

use glam::DVec3;
use parry3d_f64::math::{Matrix, Pose, Vector};
use parry3d_f64::shape::{
    Ball, Capsule, ConvexPolyhedron, Cuboid, Cylinder, HalfSpace, PackedFeatureId,
    PolygonalFeature, PolygonalFeatureMap, Shape, SupportMap, Triangle, TrianglePseudoNormals,
};

use super::interop::{from_parry, to_parry};

/// A convex shape, placed relative to its body's centre of mass.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub pose: Pose,
    pub shape: Convex,
}

#[derive(Clone, Debug)]
pub(crate) enum Convex {
    Ball(Ball),
    Cuboid(Cuboid),
    Cylinder(Cylinder),
    Capsule(Capsule),
    Hull(Arc<Hull>),
    /// A triangle of a mesh, with the normals that its edges allow.
    Triangle(Triangle, Option<TrianglePseudoNormals>),
    HalfSpace(HalfSpace),
}

impl Convex {
    pub fn as_shape(&self) -> &dyn Shape {
        match self {
            Self::Ball(shape) => shape,
            Self::Cuboid(shape) => shape,
            Self::Cylinder(shape) => shape,
            Self::Capsule(shape) => shape,
            Self::Hull(hull) => &hull.0,
            Self::Triangle(shape, _) => shape,
            Self::HalfSpace(shape) => shape,
        }
    }

    /// The shape's faces and edges, and the radius that rounds them. A ball and a half-space have
    /// none.
    pub fn features(&self) -> Option<(&dyn PolygonalFeatureMap, f64)> {
        match self {
            Self::Hull(hull) => Some((&**hull, 0.0)),
            _ => self.as_shape().as_polygonal_feature_map(),
        }
    }

    /// The distance of a point from the surface, which is negative inside, and the outward normal.
    #[inline]
    pub fn signed_distance(&self, point: DVec3) -> (f64, DVec3) {
        match self {
            Self::Ball(ball) => {
                let (normal, distance) = point.normalize_and_length();
                (distance - ball.radius, normal)
            }
            Self::HalfSpace(plane) => {
                (point.dot(from_parry(plane.normal)), from_parry(plane.normal))
            }
            _ => self.distance_by_projection(point),
        }
    }

    fn distance_by_projection(&self, point: DVec3) -> (f64, DVec3) {
        let project = |point: DVec3| {
            let projection = self.as_shape().project_local_point(to_parry(point), false);
            let (normal, distance) = (point - from_parry(projection.point)).normalize_and_length();
            if projection.is_inside { (-distance, -normal) } else { (distance, normal) }
        };
        let (distance, normal) = project(point);
        // A point on the surface has no offset, so one a little further out gives the normal.
        match self {
            _ if distance.abs() > 1e-9 * point.length() => (distance, normal),
            Self::Triangle(triangle, _) => {
                (0.0, from_parry(triangle.normal().unwrap_or(Vector::Z)))
            }
            _ => (0.0, project(point * (1.0 + 1e-6)).1),
        }
    }

    /// A cheap lower bound on the gap to `other`, which has `pose` in this shape's coordinates. It
    /// is the separating axis test on face normals alone, and is 0 or less where that shows nothing.
    #[inline]
    pub fn least_gap(&self, other: &Self, pose: &Pose) -> f64 {
        let Some((other_half, other_radius)) = other.rounded_box() else { return 0.0 };
        let to_other = Matrix::from_quat(pose.rotation.inverse());
        let beyond =
            |offset: Vector, half: Vector| (offset.abs() - half).max(Vector::ZERO).length();
        let above = |point: Vector, normal: Vector| {
            ((pose.translation - point).dot(normal), (to_other * normal).abs().dot(other_half))
        };
        let gap = match (self, self.rounded_box()) {
            (_, Some((half, radius))) => {
                let spread = to_other.abs();
                let own = beyond(pose.translation, half + spread.transpose() * other_half);
                own.max(beyond(to_other * pose.translation, other_half + spread * half)) - radius
            }
            (Self::HalfSpace(plane), _) => {
                let (height, extent) = above(Vector::ZERO, plane.normal);
                height - extent
            }
            (Self::Triangle(triangle, _), _) => {
                let (height, extent) = above(triangle.a, triangle.normal().unwrap_or_default());
                let [a, b, c] = [triangle.a, triangle.b, triangle.c]
                    .map(|corner| to_other * (corner - pose.translation));
                let (low, high) = (a.min(b).min(c), a.max(b).max(c));
                beyond(0.5 * (low + high), other_half + 0.5 * (high - low))
                    .max(height.abs() - extent)
            }
            _ => 0.0,
        };
        gap - other_radius
    }

    /// The half extents of a box about the origin, and a radius around it, that contain the shape.
    #[inline]
    fn rounded_box(&self) -> Option<(Vector, f64)> {
        match self {
            Self::Ball(ball) => Some((Vector::ZERO, ball.radius)),
            Self::Cuboid(cuboid) => Some((cuboid.half_extents, 0.0)),
            Self::Capsule(capsule) => Some((capsule.segment.b.abs(), capsule.radius)),
            Self::Cylinder(it) => Some((Vector::new(it.radius, it.half_height, it.radius), 0.0)),
            Self::Hull(_) | Self::Triangle(..) | Self::HalfSpace(_) => None,
        }
    }

    pub fn is_curved(&self) -> bool {
        matches!(self, Self::Ball(_) | Self::Cylinder(_) | Self::Capsule(_))
    }
}

/// A convex polyhedron that can stand on a face with many corners.
///
/// A contact feature has at most four corners. Parry takes a face's first four, which for the base
/// of a cone are all on one side. This takes four that are spread around the face.
#[derive(Debug)]
pub(crate) struct Hull(pub ConvexPolyhedron);

impl SupportMap for Hull {
    fn local_support_point(&self, direction: Vector) -> Vector {
        self.0.local_support_point(direction)
    }
}

impl PolygonalFeatureMap for Hull {
    fn local_support_feature(&self, direction: Vector, feature: &mut PolygonalFeature) {
        let (points, faces) = (self.0.points(), self.0.faces());
        let mut deepest = 0;
        for (index, (point, vertex)) in points.iter().zip(self.0.vertices()).enumerate() {
            let is_on_a_face = |index: usize| self.0.vertices()[index].num_adj_faces_or_edge > 0;
            let is_deeper = point.dot(direction) > points[deepest].dot(direction);
            if vertex.num_adj_faces_or_edge > 0 && (is_deeper || !is_on_a_face(deepest)) {
                deepest = index;
            }
        }

        // The face must contain the deepest corner, which the best-aligned of all faces may not.
        let vertex = self.0.vertices()[deepest];
        let adjacent = &self.0.faces_adj_to_vertex()[vertex.first_adj_face_or_edge as usize..]
            [..vertex.num_adj_faces_or_edge as usize];
        let alignment = |face: u32| faces[face as usize].normal.dot(direction);
        let best = adjacent.iter().copied().max_by(|&a, &b| alignment(a).total_cmp(&alignment(b)));
        let Some(face_index) = best else {
            return self.0.local_support_feature(direction, feature);
        };
        let face = faces[face_index as usize];
        let corners = &self.0.vertices_adj_to_face()[face.first_vertex_or_edge as usize..]
            [..face.num_vertices_or_edges as usize];

        let start = corners.iter().position(|&corner| corner as usize == deepest).unwrap_or(0);
        feature.num_vertices = corners.len().min(4);
        feature.fid = PackedFeatureId::face(face_index);
        for slot in 0..feature.num_vertices {
            let offset = (slot * corners.len() + feature.num_vertices / 2) / feature.num_vertices;
            let corner = corners[(start + offset) % corners.len()];
            feature.vertices[slot] = points[corner as usize];
            feature.vids[slot] = PackedFeatureId::vertex(corner);
            feature.eids[slot] = PackedFeatureId::edge(corner);
        }
    }
}
