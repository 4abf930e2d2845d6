//! The smooth-shaded mesh of a cloth, or of the outside of a lattice.

use crate::model::{SoftBody, SoftBodyKind};
use glam::DVec3;
use motile_math::mesh::Vertex;
use std::collections::HashMap;

/// An indexed mesh over a soft body's objects. The six sides of a lattice share no vertices, so
/// its edges stay sharp.
#[derive(Clone, Debug)]
pub struct SurfaceMesh {
    /// For each vertex, the index of its object in the scene.
    pub objects: Vec<usize>,
    pub faces: Vec<SurfaceFace>,
    /// For each vertex, the first vertex of the same object.
    first_copies: Vec<usize>,
    /// How far outside its objects the surface lies. A cloth is drawn through its objects.
    offset: f64,
}

/// Half of a cell of the grid.
#[derive(Clone, Copy, Debug)]
pub struct SurfaceFace {
    /// The cell's diagonal runs from the first to the last.
    pub vertices: [usize; 3],
    /// Whether they run clockwise, seen from the front.
    pub is_reversed: bool,
    /// The face exists while these three of the scene's connections are intact.
    pub connections: [usize; 3],
}

impl SurfaceFace {
    /// The vertices, counter-clockwise from the front.
    pub fn wound(&self) -> [usize; 3] {
        let [a, b, c] = self.vertices;
        if self.is_reversed { [a, c, b] } else { [a, b, c] }
    }
}

impl SurfaceMesh {
    pub fn new(body: &SoftBody) -> Self {
        let ([_, ny, nz], start) = (body.counts(), body.objects().start);
        let cell = |object: usize| {
            [(object - start) / nz / ny, (object - start) / nz % ny, (object - start) % nz]
        };
        let (mut objects, mut first_copies) = (Vec::new(), Vec::new());
        let (mut vertex_indices, mut first_by_object) = (HashMap::new(), HashMap::new());
        let faces = body.triangles().map(|triangle| {
            let [a, b, c] = triangle.objects;
            let side =
                (0..3).find(|&axis| [b, c].iter().all(|&it| cell(it)[axis] == cell(a)[axis]));
            let mut sorted = triangle.objects;
            sorted.sort_unstable();
            let vertices = sorted.map(|object| {
                *vertex_indices.entry((object, side)).or_insert_with(|| {
                    first_copies.push(*first_by_object.entry(object).or_insert(objects.len()));
                    objects.push(object);
                    objects.len() - 1
                })
            });
            let is_reversed = ![[a, b, c], [b, c, a], [c, a, b]].contains(&sorted);
            SurfaceFace { vertices, is_reversed, connections: triangle.connections }
        });
        let faces = faces.collect();
        let offset =
            if body.kind() == SoftBodyKind::Lattice { body.thickness() / 2.0 } else { 0.0 };
        Self { objects, faces, first_copies, offset }
    }

    /// The vertices, given each object's position. A normal is the mean of those of the intact
    /// faces, weighted by their areas. A vertex that has none gets Z.
    pub fn vertices(
        &self,
        position: impl Fn(usize) -> DVec3,
        is_intact: impl Fn(&SurfaceFace) -> bool,
    ) -> Vec<Vertex> {
        let at_rest = |&object: &usize| Vertex { position: position(object), normal: DVec3::ZERO };
        let mut vertices: Vec<_> = self.objects.iter().map(at_rest).collect();
        for corners in self.faces.iter().filter(|face| is_intact(face)).map(SurfaceFace::wound) {
            let [a, b, c] = corners.map(|corner| vertices[corner].position);
            corners.into_iter().for_each(|corner| vertices[corner].normal += (b - a).cross(c - a));
        }
        // Each side that meets at an object moves all of its copies outward, so no seam opens.
        let mut shifts = vec![DVec3::ZERO; vertices.len()];
        for (vertex, &first) in vertices.iter_mut().zip(&self.first_copies) {
            let normal = vertex.normal.try_normalize();
            shifts[first] += normal.unwrap_or_default() * self.offset;
            vertex.normal = normal.unwrap_or(DVec3::Z);
        }
        for (vertex, &first) in vertices.iter_mut().zip(&self.first_copies) {
            vertex.position += shifts[first];
        }
        vertices
    }
}
