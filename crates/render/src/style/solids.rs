//! The style of the objects that have a shape other than a sphere. Each is split into parts, and
//! each part is an instance of a shared mesh.

use super::map::{self, BuildingPart};
use super::palette;
use crate::draw_list::{Color, MeshSize};
use crate::metrics::solid_shape;
use crate::prepass::SceneExtent;
use crate::shape_meshes::ShapeMeshes;
use glam::{DQuat, DVec3};
use motile_math::mesh::TriangleMesh;
use motile_scene::appearance::Fitting;
use motile_scene::{Collider, Geometry, Object, Scene};
use std::{collections::HashMap, sync::Arc};

/// An object that is drawn as its collider.
#[derive(Debug)]
pub struct SolidStyle {
    /// The object's index.
    pub object: usize,
    /// Its shape.
    pub collider: Collider,
    /// Whether physics moves it.
    pub is_free: bool,
    /// Whether it is fixed and far larger than the motion, as a floor is.
    pub is_backdrop: bool,
}

/// A whole shape, or one piece of a compound.
#[derive(Debug)]
pub(crate) struct SolidPart {
    pub object: usize,
    /// The pose in the object's coordinates.
    pub position: DVec3,
    pub rotation: DQuat,
    /// An index into the meshes. It is `None` for a sphere, whose radius is the size's scale.
    pub mesh: Option<usize>,
    pub size: MeshSize,
    pub color: Color,
    /// Whether it could turn without changing its outline, and so needs a pattern.
    pub is_round: bool,
}

/// What a fitting stands for. A joint's fittings vanish when it breaks, but a pulley stays.
#[derive(Clone, Copy, Debug)]
pub(crate) enum FittingOwner {
    Joint(usize),
    Pulley,
}

#[derive(Debug)]
pub(crate) struct FittingPart {
    pub owner: FittingOwner,
    pub fitting: Fitting,
    /// As in [`SolidPart`].
    pub mesh: Option<usize>,
    pub size: MeshSize,
}

/// What is drawn for a scene's shapes.
#[derive(Debug)]
pub(crate) struct SolidParts {
    /// They are sorted by mesh, so that each mesh takes one draw call.
    pub parts: Vec<SolidPart>,
    pub meshes: Arc<ShapeMeshes>,
    pub is_wireframe: bool,
    /// The parts of joints and pulleys, which use the same meshes and are sorted likewise.
    pub fittings: Vec<FittingPart>,
    /// The game's map, likewise.
    pub buildings: Vec<BuildingPart>,
}

/// No keyword of `graphics` draws these shapes, so they are drawn whatever that block lists.
pub fn styles(
    scene: &Scene,
    extent: &SceneExtent,
    fittings: Vec<(FittingOwner, Fitting)>,
) -> (Vec<SolidStyle>, SolidParts) {
    let (mut solids, mut parts, mut cache) = (Vec::new(), Vec::new(), MeshCache::default());
    for (index, object) in scene.objects().iter().enumerate() {
        let Some(collider) = solid_shape(object) else { continue };
        let (is_free, is_backdrop) = (object.is_free(), extent.is_backdrop(index));
        solids.push(SolidStyle { object: index, collider: collider.clone(), is_free, is_backdrop });
        add_parts(&mut parts, &mut cache, (index, object), collider);
    }
    parts.sort_by_key(|part| part.mesh);
    let fittings = fittings.into_iter().map(|(owner, fitting)| {
        let (mesh, size) = cache.mesh_and_size(&fitting.geometry, false);
        FittingPart { owner, fitting, mesh, size }
    });
    let mut fittings: Vec<_> = fittings.collect();
    fittings.sort_by_key(|part| part.mesh);
    let buildings = scene.map().map_or_else(Vec::new, |it| map::parts(it, &mut cache.meshes));
    let (meshes, is_wireframe) = (Arc::new(cache.meshes), scene.graphics().is_wireframe());
    (solids, SolidParts { parts, meshes, is_wireframe, fittings, buildings })
}

fn add_parts(
    parts: &mut Vec<SolidPart>,
    cache: &mut MeshCache,
    (index, object): (usize, &Object),
    collider: &Collider,
) {
    let own_color = palette::object_color(object);
    let mut add = |geometry: &Geometry, position, rotation, color| {
        let (mesh, size) = cache.mesh_and_size(geometry, collider.is_hollow());
        let is_round = matches!(geometry, Geometry::Cylinder { .. } | Geometry::Capsule { .. });
        // Fixed shapes often join into one surface, which should have one shade.
        let color = if object.is_free() { palette::varied(color, index) } else { color };
        parts.push(SolidPart { object: index, position, rotation, mesh, size, color, is_round });
    };
    match collider.geometry() {
        Geometry::Compound(pieces) => {
            for (piece, color) in pieces.iter().zip(object.piece_colors()) {
                let color = color.map_or(own_color, palette::from_normalized);
                add(piece.collider.geometry(), piece.position, piece.rotation, color);
            }
        }
        geometry => add(geometry, DVec3::ZERO, DQuat::IDENTITY, own_color),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum MeshKey {
    Cuboid,
    Cylinder,
    Tube,
    Capsule,
    /// Clones of a collider share their geometry, so its address identifies it.
    Polyhedron(*const Geometry),
}

#[derive(Default)]
struct MeshCache {
    meshes: ShapeMeshes,
    indices: HashMap<MeshKey, usize>,
}

impl MeshCache {
    /// The meshes are of unit size, so that `f32` suits a shape of any size.
    fn mesh_and_size(&mut self, geometry: &Geometry, is_hollow: bool) -> (Option<usize>, MeshSize) {
        let is_two_sided = matches!(geometry, Geometry::Mesh { .. });
        let mut mesh = |key, tessellate: &dyn Fn() -> TriangleMesh| {
            let add = || self.meshes.add(&tessellate(), is_two_sided);
            Some(*self.indices.entry(key).or_insert_with(add))
        };
        let scaled = |scale| MeshSize { scale, stretch: 0.0 };
        match geometry {
            &Geometry::Sphere { radius } => (None, scaled(DVec3::splat(radius))),
            &Geometry::Cuboid { size } => {
                let cube = mesh(MeshKey::Cuboid, &|| TriangleMesh::cuboid(DVec3::splat(2.0)));
                (cube, scaled(size / 2.0))
            }
            &Geometry::Cylinder { radius, length } => {
                let unit = match is_hollow {
                    true => mesh(MeshKey::Tube, &|| TriangleMesh::tube(1.0, 2.0)),
                    false => mesh(MeshKey::Cylinder, &|| TriangleMesh::cylinder(1.0, 2.0)),
                };
                (unit, scaled(DVec3::new(radius, radius, length / 2.0)))
            }
            &Geometry::Capsule { radius, length } => {
                let unit = mesh(MeshKey::Capsule, &|| TriangleMesh::capsule(1.0, 2.0));
                (unit, MeshSize { scale: DVec3::splat(radius), stretch: length / 2.0 - radius })
            }
            Geometry::Hull { vertices, triangles } | Geometry::Mesh { vertices, triangles } => {
                let scale = vertices.iter().map(|it| it.abs().max_element()).fold(0.0, f64::max);
                let unit = mesh(MeshKey::Polyhedron(geometry), &|| {
                    let points: Vec<_> = vertices.iter().map(|vertex| vertex / scale).collect();
                    TriangleMesh::polyhedron(&points, triangles)
                });
                (unit, scaled(DVec3::splat(scale)))
            }
            // `Geometry` is non-exhaustive, so the compiler does not report a kind that is missing.
            other => {
                debug_assert!(false, "no mesh for {other:?}");
                (None, scaled(DVec3::ZERO))
            }
        }
    }
}
