//! The public [`Collider`], and its validation.

use std::f64::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{DMat3, DQuat, DVec3};
use motile_math::euler;
use parry3d_f64::bounding_volume::{Aabb, BoundingVolume};
use parry3d_f64::math::{Pose, Rotation};
use parry3d_f64::partitioning::{Bvh, BvhBuildStrategy};
use parry3d_f64::query::{Ray, RayCast};
use parry3d_f64::shape::{
    Ball, Capsule, ConvexPolyhedron, Cuboid, Cylinder, TriMesh, TriMeshFlags,
};
use parry3d_f64::transformation::try_convex_hull;

use super::convex::{Convex, Hull, Part};
use super::interop::{from_parry, to_parry, to_pose};
use super::mass_properties::MassDistribution;
use crate::ShapeError;

/// Within these bounds, a moment of inertia and the products in a collision test fit in an `f64`.
const MIN_LENGTH: f64 = 1e-30;
const MAX_LENGTH: f64 = 1e30;
/// A hull that is thinner than this fraction of its width is flat.
const MIN_HULL_ASPECT: f64 = 1e-6;
const THIN_HULL_ASPECT: f64 = 0.01;

/// The shape of an [`Object`](crate::Object). Its centre of mass and its inertia follow from it.
///
/// Clones share their data, so make a collider once and give clones of it to many objects.
///
/// ```
/// use motile_physics::{Collider, Object, Piece};
///
/// let brick = Object::at([0.0, 0.0, 1.0]).shape(Collider::cuboid([0.2, 0.1, 0.06])?).density(1900.0);
///
/// let hammer = Collider::compound([
///     Piece::new(Collider::cylinder(0.015, 0.3)?),
///     Piece::new(Collider::cuboid([0.12, 0.04, 0.04])?).position([0.0, 0.0, 0.17]),
/// ])?;
/// assert!(hammer.center_of_mass().z > 0.05);
/// # Ok::<(), motile_physics::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Collider(pub(crate) Arc<ColliderData>);

/// What a [`Collider`] is, for drawing it. All coordinates are the object's own.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Geometry {
    /// A sphere, centred on the origin.
    Sphere {
        /// In metres.
        radius: f64,
    },
    /// A box, centred on the origin.
    Cuboid {
        /// The full lengths of the edges.
        size: DVec3,
    },
    /// A cylinder along Z, centred on the origin.
    Cylinder {
        /// In metres.
        radius: f64,
        /// The full length.
        length: f64,
    },
    /// A cylinder along Z with a hemisphere on each end, centred on the origin.
    Capsule {
        /// In metres.
        radius: f64,
        /// The length without the hemispheres.
        length: f64,
    },
    /// A convex polyhedron.
    Hull {
        /// The corners. Points that were given but lie inside are left out.
        vertices: Vec<DVec3>,
        /// Indices into `vertices`, counter-clockwise from outside.
        triangles: Vec<[u32; 3]>,
    },
    /// A surface of triangles, which collide on both sides.
    Mesh {
        /// The corners.
        vertices: Vec<DVec3>,
        /// Indices into `vertices`.
        triangles: Vec<[u32; 3]>,
    },
    /// Several shapes that move as one. No piece is a compound or a mesh.
    Compound(Vec<Piece>),
}

/// One shape in a [compound](Collider::compound).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
#[non_exhaustive]
pub struct Piece {
    /// The shape of the piece.
    pub collider: Collider,
    /// Where the piece's origin is, in the object's coordinates.
    pub position: DVec3,
    /// How the piece is turned, in the object's coordinates.
    pub rotation: DQuat,
}

#[derive(Clone, Debug)]
pub(crate) struct ColliderData {
    geometry: Geometry,
    pub is_hollow: bool,
    pub mass: MassDistribution,
    /// What collides, relative to the centre of mass.
    pub solid: Solid,
    pub aabb: Aabb,
    /// The radius of a sphere about the centre of mass that contains the shape.
    pub bounding_radius: f64,
    /// The smallest width of any part. Tolerances and time steps are relative to it.
    pub thickness: f64,
    pub is_curved: bool,
}

#[derive(Clone, Debug)]
pub(crate) enum Solid {
    Convex(Part),
    Compound(Vec<Part>, Bvh),
    Mesh(Box<TriMesh>),
}

impl Piece {
    /// A piece at the object's origin, not turned.
    pub fn new(collider: Collider) -> Self {
        Self { collider, position: DVec3::ZERO, rotation: DQuat::IDENTITY }
    }

    /// Sets the position, in the object's coordinates.
    pub fn position(self, position: impl Into<DVec3>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// Sets the angles about the object's x, y and z, in degrees, composed as Rz·Rx·Ry.
    pub fn orientation(self, degrees: impl Into<DVec3>) -> Self {
        Self { rotation: euler::to_quaternion(degrees.into()), ..self }
    }
}

impl PartialEq for Collider {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || (self.0.geometry == other.0.geometry && self.0.is_hollow == other.0.is_hollow)
    }
}

impl Collider {
    /// The most points that [`hull`](Self::hull) takes.
    pub const MAX_HULL_POINTS: usize = 10_000;
    /// The most pieces in a [`compound`](Self::compound).
    pub const MAX_PIECES: usize = 10_000;

    /// A sphere. [`Object::radius`](crate::Object::radius) is a shorter way to make a solid one.
    ///
    /// # Errors
    /// If a length is not from 1e-30 to 1e30. The other constructors fail in the same way.
    pub fn sphere(radius: f64) -> Result<Self, ShapeError> {
        let ball = Convex::Ball(Ball::new(length("radius", radius)?));
        Ok(Self::convex(Geometry::Sphere { radius }, Pose::identity(), ball, 2.0 * radius))
    }

    /// A box with these full edge lengths.
    pub fn cuboid(size: impl Into<DVec3>) -> Result<Self, ShapeError> {
        let size = size.into();
        size.to_array().into_iter().try_for_each(|edge| length("edge length", edge).map(drop))?;
        let cuboid = Convex::Cuboid(Cuboid::new(to_parry(size / 2.0)));
        Ok(Self::convex(Geometry::Cuboid { size }, Pose::identity(), cuboid, size.min_element()))
    }

    /// A cylinder along Z. It rolls as a true circle.
    pub fn cylinder(radius: f64, full_length: f64) -> Result<Self, ShapeError> {
        let (radius, length) = (length("radius", radius)?, length("length", full_length)?);
        let cylinder = Convex::Cylinder(Cylinder::new(length / 2.0, radius));
        let thickness = length.min(2.0 * radius);
        Ok(Self::convex(Geometry::Cylinder { radius, length }, y_to_z(), cylinder, thickness))
    }

    /// A capsule along Z. `straight_length` leaves out the two hemispheres.
    pub fn capsule(radius: f64, straight_length: f64) -> Result<Self, ShapeError> {
        let (radius, length) = (length("radius", radius)?, length("length", straight_length)?);
        let capsule = Convex::Capsule(Capsule::new_y(length / 2.0, radius));
        Ok(Self::convex(Geometry::Capsule { radius, length }, y_to_z(), capsule, 2.0 * radius))
    }

    /// The convex hull of some points, such as a wedge, a cone or a rock.
    ///
    /// # Errors
    /// If the points all lie in one plane, a coordinate is out of range, or there are more than
    /// [`MAX_HULL_POINTS`](Self::MAX_HULL_POINTS).
    pub fn hull(points: impl IntoIterator<Item = impl Into<DVec3>>) -> Result<Self, ShapeError> {
        let points = points.into_iter().take(Self::MAX_HULL_POINTS + 1);
        let points: Vec<_> =
            points.map(|point| coordinates(point.into())).collect::<Result<_, _>>()?;
        if points.len() > Self::MAX_HULL_POINTS {
            return Err(ShapeError::TooMany { what: "points", most: Self::MAX_HULL_POINTS });
        }
        let heights = simplex_heights(&points).ok_or(ShapeError::FlatHull)?;
        let width = heights[0].length();
        length("width", width)?;

        // Parry's tolerances suit a shape of about unit size. The origin must be inside, because
        // the narrow phase scales the hull about it.
        let origin = points.iter().sum::<DVec3>() / points.len() as f64;
        let scale = width.log2().round().exp2();
        // Parry takes a thin slab for flat. Stretching the points changes no face of their hull.
        let stretch = |offset: DVec3| {
            let thin =
                heights[1..].iter().filter(|height| height.length() < THIN_HULL_ASPECT * width);
            thin.fold(offset, |offset, &height| {
                offset + offset.project_onto(height) * (width / height.length())
            })
        };
        // Its Quickhull fails on points that lie in a face but for rounding. This sinks them.
        let dent = |offset: DVec3| to_parry(offset * (1.0 + 1e-6 * offset.length_squared()));
        let stretched = Vec::from_iter(points.iter().map(|&it| dent(stretch(it - origin) / scale)));
        let (corners, triangles) = try_convex_hull(&stretched).map_err(|_| ShapeError::FlatHull)?;
        let given =
            |corner| points[stretched.iter().position(|&point| point == corner).unwrap_or(0)];
        let vertices = Vec::from_iter(corners.into_iter().map(given));
        let scaled = vertices.iter().map(|&point| to_parry((point - origin) / scale)).collect();
        let polyhedron = ConvexPolyhedron::from_convex_mesh(scaled, &triangles)
            .and_then(|polyhedron| polyhedron.scaled(to_parry(DVec3::splat(scale))))
            .ok_or(ShapeError::FlatHull)?;

        let extent = |normal| {
            let heights = polyhedron.points().iter().map(|point| point.dot(normal));
            heights.clone().fold(f64::MIN, f64::max) - heights.fold(f64::MAX, f64::min)
        };
        let thickness =
            polyhedron.faces().iter().map(|face| extent(face.normal)).fold(width, f64::min);
        let (pose, hull) = (to_pose(origin, DQuat::IDENTITY), Arc::new(Hull(polyhedron)));
        Ok(Self::convex(
            Geometry::Hull { vertices, triangles },
            pose,
            Convex::Hull(hull),
            thickness,
        ))
    }

    /// A surface of triangles, such as a landscape, for a fixed or driven object. Both sides
    /// collide, and objects cross the edges between triangles without a bump.
    ///
    /// # Errors
    /// If a coordinate or an index is out of range, or no triangle has an area.
    pub fn mesh(
        vertices: impl IntoIterator<Item = impl Into<DVec3>>,
        triangles: impl IntoIterator<Item = [u32; 3]>,
    ) -> Result<Self, ShapeError> {
        let vertices = vertices.into_iter().map(|vertex| coordinates(vertex.into()));
        let vertices: Vec<_> = vertices.collect::<Result<_, _>>()?;
        let mut triangles = Vec::from_iter(triangles);
        let mut indices = triangles.iter().flatten();
        if let Some(&index) = indices.find(|&&index| index as usize >= vertices.len()) {
            return Err(ShapeError::UnknownVertex { index });
        }
        triangles.retain(|triangle| {
            let [a, b, c] = triangle.map(|corner| vertices[corner as usize]);
            (b - a).cross(c - a).try_normalize().is_some()
        });

        let points = vertices.iter().copied().map(to_parry).collect();
        let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED;
        let mesh =
            TriMesh::with_flags(points, triangles.clone(), flags).map_err(|_| ShapeError::Empty)?;
        let aabb = mesh.local_aabb();
        Ok(Self(Arc::new(ColliderData {
            geometry: Geometry::Mesh { vertices, triangles },
            is_hollow: false,
            mass: MassDistribution::NONE,
            solid: Solid::Mesh(Box::new(mesh)),
            aabb,
            bounding_radius: aabb.mins.abs().max(aabb.maxs.abs()).length(),
            thickness: aabb.extents().max_element(),
            is_curved: false,
        })))
    }

    /// Several shapes that move as one, all of the same density. A piece that is itself a compound
    /// adds all its pieces.
    ///
    /// # Errors
    /// If there are no pieces or more than [`MAX_PIECES`](Self::MAX_PIECES), a piece is a mesh, or
    /// a piece's position or rotation is out of range.
    pub fn compound(pieces: impl IntoIterator<Item = Piece>) -> Result<Self, ShapeError> {
        let mut flat = Vec::new();
        for Piece { collider, position, rotation } in pieces {
            coordinates(position)?;
            if !rotation.is_normalized() {
                return Err(ShapeError::InvalidRotation);
            }
            match collider.geometry() {
                Geometry::Mesh { .. } => return Err(ShapeError::MeshInCompound),
                Geometry::Compound(inner) => flat.extend(inner.iter().map(|piece| Piece {
                    collider: piece.collider.clone(),
                    position: position + rotation * piece.position,
                    rotation: rotation * piece.rotation,
                })),
                _ => flat.push(Piece { collider, position, rotation }),
            }
            if flat.len() > Self::MAX_PIECES {
                return Err(ShapeError::TooMany { what: "pieces", most: Self::MAX_PIECES });
            }
        }
        let thickness = flat.iter().map(|piece| piece.collider.0.thickness).reduce(f64::min);
        let parts = flat.iter().flat_map(|piece| {
            let placement = to_pose(piece.position, piece.rotation);
            let place = move |part: Part| Part { pose: placement * part.pose, ..part };
            piece.collider.parts().map(place)
        });
        let (parts, thickness) = (parts.collect(), thickness.ok_or(ShapeError::Empty)?);
        Ok(Self::from_parts(Geometry::Compound(flat), parts, thickness, false))
    }

    /// Sets whether the shape has the inertia of a thin shell, as a football has. A hollow cylinder
    /// is an open tube, such as a hoop. For a compound this applies to every piece. A hollow shape
    /// still collides as a solid one.
    #[must_use]
    pub fn hollow(self, is_hollow: bool) -> Self {
        if is_hollow == self.0.is_hollow || self.is_mesh() {
            return self;
        }
        Self::from_parts(
            self.0.geometry.clone(),
            self.parts().collect(),
            self.0.thickness,
            is_hollow,
        )
    }

    /// What the shape is.
    pub fn geometry(&self) -> &Geometry {
        &self.0.geometry
    }

    /// Whether it is a [thin shell](Self::hollow).
    pub fn is_hollow(&self) -> bool {
        self.0.is_hollow
    }

    /// The volume that it encloses, in m³. It is 0 for a mesh.
    pub fn volume(&self) -> f64 {
        self.0.mass.volume
    }

    /// The centre of mass, in the object's coordinates.
    pub fn center_of_mass(&self) -> DVec3 {
        self.0.mass.center
    }

    /// The inertia tensor about the centre of mass, in the object's coordinates, for `mass` kg.
    pub fn inertia(&self, mass: f64) -> DMat3 {
        let axes = DMat3::from_quat(self.0.mass.axes);
        axes * DMat3::from_diagonal(self.0.mass.moments * mass) * axes.transpose()
    }

    /// The lowest and the highest corner of a box that contains it, in the object's coordinates.
    pub fn bounds(&self) -> [DVec3; 2] {
        [self.0.aabb.mins, self.0.aabb.maxs].map(|corner| from_parry(corner) + self.0.mass.center)
    }

    /// The first point at which a ray in the object's coordinates meets the shape. It returns that
    /// point's multiple of `direction`, and the normal there. A ray that starts inside gives 0.
    pub fn cast_ray(
        &self,
        origin: impl Into<DVec3>,
        direction: impl Into<DVec3>,
    ) -> Option<(f64, DVec3)> {
        self.0.cast_ray(origin.into() - self.0.mass.center, direction.into())
    }

    pub(crate) fn is_mesh(&self) -> bool {
        matches!(self.0.solid, Solid::Mesh(_))
    }

    /// The convex parts, in the object's coordinates.
    fn parts(&self) -> impl Iterator<Item = Part> + '_ {
        let parts = match &self.0.solid {
            Solid::Convex(part) => std::slice::from_ref(part),
            Solid::Compound(parts, _) => parts,
            Solid::Mesh(_) => &[],
        };
        let center = to_parry(self.0.mass.center);
        parts
            .iter()
            .map(move |part| Part { pose: part.pose.append_translation(center), ..part.clone() })
    }

    fn convex(geometry: Geometry, pose: Pose, shape: Convex, thickness: f64) -> Self {
        Self::from_parts(geometry, vec![Part { pose, shape }], thickness, false)
    }

    /// `parts` are in the object's coordinates, and there is at least one.
    fn from_parts(
        geometry: Geometry,
        mut parts: Vec<Part>,
        thickness: f64,
        is_hollow: bool,
    ) -> Self {
        let mut mass = MassDistribution::of(&parts, is_hollow);
        // A symmetric shape keeps its centre exactly, so that its position is reported unrounded.
        let is_rounding = mass.center.abs().cmplt(DVec3::splat(1e-12 * thickness));
        mass.center = DVec3::select(is_rounding, DVec3::ZERO, mass.center);
        for part in &mut parts {
            part.pose.translation -= to_parry(mass.center);
        }

        let boxes =
            Vec::from_iter(parts.iter().map(|part| part.shape.as_shape().compute_aabb(&part.pose)));
        let aabb = boxes.iter().fold(boxes[0], |whole, aabb| whole.merged(aabb));
        let spheres =
            parts.iter().map(|part| part.shape.as_shape().compute_bounding_sphere(&part.pose));
        let bounding_radius =
            spheres.map(|sphere| sphere.center.length() + sphere.radius).fold(0.0, f64::max);
        let is_curved = parts.iter().any(|part| part.shape.is_curved());
        let solid = match <[Part; 1]>::try_from(parts) {
            Ok([part]) => Solid::Convex(part),
            Err(parts) => {
                Solid::Compound(parts, Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes))
            }
        };
        Self(Arc::new(ColliderData {
            geometry,
            is_hollow,
            mass,
            solid,
            aabb,
            bounding_radius,
            thickness,
            is_curved,
        }))
    }
}

impl ColliderData {
    /// As [`Collider::cast_ray`], with `origin` relative to the centre of mass.
    pub fn cast_ray(&self, origin: DVec3, direction: DVec3) -> Option<(f64, DVec3)> {
        let ray = Ray::new(to_parry(origin), to_parry(direction));
        let cast = |part: &Part| {
            part.shape.as_shape().cast_ray_and_get_normal(&part.pose, &ray, f64::MAX, true)
        };
        let hit = match &self.solid {
            Solid::Convex(part) => cast(part),
            Solid::Compound(parts, bvh) => bvh
                .cast_ray(&ray, f64::MAX, |index, _| {
                    Some(cast(&parts[index as usize])?.time_of_impact)
                })
                .and_then(|(index, _)| cast(&parts[index as usize])),
            Solid::Mesh(mesh) => mesh.cast_local_ray_and_get_normal(&ray, f64::MAX, true),
        };
        hit.map(|hit| (hit.time_of_impact, from_parry(hit.normal)))
    }
}

/// Parry's round shapes lie along Y.
fn y_to_z() -> Pose {
    Pose::from_rotation(Rotation::from_rotation_x(FRAC_PI_2))
}

fn length(what: &'static str, value: f64) -> Result<f64, ShapeError> {
    let is_valid = (MIN_LENGTH..=MAX_LENGTH).contains(&value);
    is_valid.then_some(value).ok_or(ShapeError::InvalidLength { what, value })
}

fn coordinates(point: DVec3) -> Result<DVec3, ShapeError> {
    match point.to_array().into_iter().find(|value| value.is_nan() || value.abs() > MAX_LENGTH) {
        Some(value) => Err(ShapeError::InvalidCoordinate { value }),
        None => Ok(point),
    }
}

/// The three heights of a large tetrahedron among `points`, longest first, or `None` if they are flat.
/// Each corner is the point furthest from the span of the earlier ones, as at the start of Quickhull.
fn simplex_heights(points: &[DVec3]) -> Option<[DVec3; 3]> {
    let mut offsets = Vec::from_iter(points.iter().map(|&point| point - points[0]));
    let (mut heights, mut width) = ([DVec3::ZERO; 3], 0.0);
    for height in &mut heights {
        let furthest =
            *offsets.iter().max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()))?;
        width = furthest.length().max(width);
        if furthest.length() <= MIN_HULL_ASPECT * width {
            return None;
        }
        offsets.iter_mut().for_each(|offset| *offset = offset.reject_from(furthest));
        *height = furthest;
    }
    Some(heights)
}
