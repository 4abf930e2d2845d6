//! The meshes of objects. The radius is in the mesh, so that an object's node is never scaled and
//! an animator can hang a model on it.

use super::Document;
use super::meshes::{Color, Sides, VERTICES, primitive};
use glam::DVec3;
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::{Accessor, Index, Mesh};
use std::collections::HashMap;
use std::f64::consts::{PI, TAU};

/// Meridians, and bands from pole to pole.
const SLICES: u32 = 24;
const STACKS: u32 = 12;
/// How bright the darker quarters are, which show a sphere's spin.
const SHADE: f32 = 0.7;

#[derive(Clone, Copy)]
pub struct Sphere {
    pub radius: f64,
    pub color: Color,
    pub style: Style,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Style {
    Plain,
    Quartered,
    Wireframe,
}

/// What spheres have in common is written once.
#[derive(Default)]
pub struct Spheres {
    normals: Option<Index<Accessor>>,
    indices: HashMap<Part, Index<Accessor>>,
    vertices: HashMap<u64, Index<Accessor>>,
    meshes: HashMap<Vec<Likeness>, Index<Mesh>>,
}

/// A [`Sphere`] with its numbers as bits.
type Likeness = (u64, [u32; 3], Style);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Part {
    Faces,
    /// Every second quarter, from the first or from the second.
    Quarters(u32),
    Edges,
}

impl Spheres {
    /// One mesh of all the spheres about an object, if it has any.
    pub fn mesh(&mut self, document: &mut Document, spheres: &[Sphere]) -> Option<Index<Mesh>> {
        let likeness = |it: &Sphere| (it.radius.to_bits(), it.color.map(f32::to_bits), it.style);
        let key: Vec<_> = spheres.iter().map(likeness).collect();
        if key.is_empty() || self.meshes.contains_key(&key) {
            return self.meshes.get(&key).copied();
        }
        let mut primitives = Vec::new();
        for &Sphere { radius, color, style } in spheres {
            let mut add = |part, color| primitives.push(self.part(document, radius, part, color));
            match style {
                Style::Plain => add(Part::Faces, color),
                Style::Wireframe => add(Part::Edges, color),
                Style::Quartered => {
                    add(Part::Quarters(0), color);
                    add(Part::Quarters(1), color.map(|part| part * SHADE));
                }
            }
        }
        Some(*self.meshes.entry(key).or_insert(document.mesh("sphere", primitives)))
    }

    fn part(
        &mut self,
        document: &mut Document,
        radius: f64,
        part: Part,
        color: Color,
    ) -> Primitive {
        let file = &mut document.file;
        let vertices = *self.vertices.entry(radius.to_bits()).or_insert_with(|| {
            let vertices: Vec<_> = directions().map(|it| file.narrow(it * radius)).collect();
            file.bounded_accessor(&vertices, VERTICES)
        });
        let normals = *self.normals.get_or_insert_with(|| {
            let normals: Vec<_> = directions().map(|it| file.narrow(it)).collect();
            file.accessor(&normals, VERTICES)
        });
        let indices = *self.indices.entry(part).or_insert_with(|| document.indices(&indices(part)));
        let mode = if part == Part::Edges { Mode::Lines } else { Mode::Triangles };
        let attributes = [(Semantic::Positions, vertices), (Semantic::Normals, normals)];
        primitive(mode, attributes, indices, document.material(color, Sides::Front))
    }
}

/// The top, each ring going down, and the bottom.
fn directions() -> impl Iterator<Item = DVec3> {
    let rings = (1..STACKS).flat_map(|stack| {
        let (across, y) = (PI * f64::from(stack) / f64::from(STACKS)).sin_cos();
        (0..SLICES).map(move |slice| {
            let (x, z) = (TAU * f64::from(slice) / f64::from(SLICES)).sin_cos();
            DVec3::new(x * across, y, z * across)
        })
    });
    [DVec3::Y].into_iter().chain(rings).chain([DVec3::NEG_Y])
}

fn indices(part: Part) -> Vec<u32> {
    let vertex = |stack: u32, slice: u32| match stack {
        0 => 0,
        STACKS => 1 + (STACKS - 1) * SLICES,
        _ => 1 + (stack - 1) * SLICES + slice % SLICES,
    };
    let mut indices = Vec::new();
    for (stack, slice) in (0..STACKS).flat_map(|it| (0..SLICES).map(move |slice| (it, slice))) {
        let [a, b] = [vertex(stack, slice), vertex(stack + 1, slice)];
        let [c, d] = [vertex(stack + 1, slice + 1), vertex(stack, slice + 1)];
        // At a pole two corners are one.
        match part {
            Part::Edges => {
                indices.extend([[a, b], [b, c]].iter().filter(|[p, q]| p != q).flatten())
            }
            Part::Quarters(which) if slice / (SLICES / 4) % 2 != which => {}
            _ => indices.extend([[b, c, a], [d, a, c]].iter().filter(|[p, q, _]| p != q).flatten()),
        }
    }
    indices
}
