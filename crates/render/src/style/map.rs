//! The style of the game's map. Each building is an instance of its model's mesh.

use super::palette;
use crate::draw_list::{Color, MeshSize};
use crate::shape_meshes::ShapeMeshes;
use glam::{DQuat, DVec3};
use motile_math::mesh::TriangleMesh;
use motile_scene::MapRegion;

#[derive(Debug)]
pub(crate) struct BuildingPart {
    pub pose: (DVec3, DQuat),
    /// An index into the meshes.
    pub mesh: usize,
    pub size: MeshSize,
    pub color: Color,
}

/// The parts are sorted by mesh, so that each model takes one draw call.
pub fn parts(map: &MapRegion, meshes: &mut ShapeMeshes) -> Vec<BuildingPart> {
    let mut parts = Vec::new();
    for group in map.groups() {
        let (vertices, triangles) = group.mesh();
        let mesh = meshes.add(&TriangleMesh::polyhedron(&vertices, &triangles), true);
        let size = MeshSize { scale: DVec3::ONE, stretch: 0.0 };
        // The map has no colours, so each model gets a shade of its own.
        let color = palette::varied(palette::MAP, group.model() as usize);
        let poses = group.buildings().iter().map(|it| (it.position, it.rotation));
        parts.extend(poses.map(|pose| BuildingPart { pose, mesh, size, color }));
    }
    parts
}
