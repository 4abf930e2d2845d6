//! Meshes that stretch between objects, by being skinned to joints.
//!
//! A joint shares its object's keys of place but does not turn, or a spinning ball would wring the
//! rods that end in it. So a rod's section cannot turn either: it is a tetrahedron swept from end to
//! end, which has body whichever way the rod points. There are no normals, as none would stay true.

use super::Document;
use super::animation::Path;
use super::meshes::{Color, Sides, VERTICES, primitive};
use glam::{DMat4, DVec3};
use gltf_json::mesh::{Mode, Semantic};
use gltf_json::{Index, Material, Node, Skin};
use std::collections::BTreeMap;

/// Some renderers take no more in one skin, and an index then fits a byte.
const MOST_JOINTS: usize = 256;
const CORNERS: [[f64; 3]; 4] = [[1., 1., 1.], [1., -1., -1.], [-1., 1., -1.], [-1., -1., 1.]];
const EDGES: [[u32; 2]; 6] = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]];

#[derive(Clone, Copy)]
pub struct Joint {
    pub node: Index<Node>,
    start: DVec3,
}

impl Joint {
    pub fn new(document: &mut Document, path: Path, name: String) -> Self {
        Self { node: document.node_on(path, name), start: path.start }
    }
}

/// A place along a rod, as a share of the way, and its radius there.
pub type Station = (f32, f64);

/// The skin being filled.
#[derive(Default)]
pub struct Skins {
    joints: Vec<Joint>,
    surfaces: BTreeMap<Index<Material>, Surface>,
}

#[derive(Default)]
struct Surface {
    vertices: Vec<DVec3>,
    joints: Vec<[u8; 4]>,
    weights: Vec<[f32; 4]>,
    indices: Vec<u32>,
}

impl Skins {
    pub fn rod(&mut self, to: &mut Document, ends: [Joint; 2], shape: [Station; 2], color: Color) {
        let ([a, b], surface) = self.surface(to, ends, color);
        let first = surface.vertices.len() as u32;
        for (share, radius) in shape {
            let centre = ends[0].start.lerp(ends[1].start, share.into());
            for corner in CORNERS.map(DVec3::from) {
                surface.vertex(
                    centre + corner * radius * 0.5_f64.sqrt(),
                    [(a, 1.0 - share), (b, share)],
                );
            }
        }
        let quads = EDGES.into_iter().flat_map(|[p, q]| [p, q, q + 4, p, q + 4, p + 4]);
        surface.indices.extend(quads.map(|index| first + index));
    }

    /// `scale` shrinks it about its middle. It cannot grow, as that would take weights below 0.
    pub fn triangle(&mut self, to: &mut Document, corners: [Joint; 3], scale: f64, color: Color) {
        let (slots, surface) = self.surface(to, corners, color);
        let middle = corners.iter().map(|corner| corner.start).sum::<DVec3>() / 3.0;
        let scale = scale.min(1.0);
        let other = ((1.0 - scale) / 3.0) as f32;
        for (corner, own) in corners.into_iter().zip(slots) {
            let weights = slots.map(|it| (it, if it == own { 1.0 - 2.0 * other } else { other }));
            surface.indices.push(surface.vertices.len() as u32);
            surface.vertex(middle.lerp(corner.start, scale), weights);
        }
    }

    /// Makes room for the joints in this skin or the next, and gives their indices there.
    fn surface<const N: usize>(
        &mut self,
        document: &mut Document,
        joints: [Joint; N],
        color: Color,
    ) -> ([u8; N], &mut Surface) {
        if self.joints.len() + N > MOST_JOINTS {
            self.flush(document);
        }
        let slots = joints.map(|joint| {
            let known = self.joints.iter().rposition(|it| it.node == joint.node);
            self.joints.extend(known.is_none().then_some(joint));
            known.unwrap_or(self.joints.len() - 1) as u8
        });
        (slots, self.surfaces.entry(document.material(color, Sides::Both)).or_default())
    }

    /// Adds the skin so far, with its mesh and the node of both.
    pub fn flush(&mut self, document: &mut Document) {
        let Self { joints, surfaces } = std::mem::take(self);
        if joints.is_empty() {
            return;
        }
        let mut primitives = Vec::new();
        for (material, surface) in surfaces {
            let file = &mut document.file;
            let vertices: Vec<_> = surface.vertices.iter().map(|&it| file.narrow(it)).collect();
            let attributes = [
                (Semantic::Positions, file.bounded_accessor(&vertices, VERTICES)),
                (Semantic::Joints(0), file.accessor(&surface.joints, VERTICES)),
                (Semantic::Weights(0), file.accessor(&surface.weights, VERTICES)),
            ];
            let indices = document.indices(&surface.indices);
            primitives.push(primitive(Mode::Triangles, attributes, indices, material));
        }
        let name = format!("skin {}", document.file.root.skins.len() + 1);
        let mesh = Some(document.mesh(&name, primitives));

        let file = &mut document.file;
        let unbind = |it: &Joint| file.narrow(DMat4::from_translation(-it.start).to_cols_array());
        let matrices: Vec<_> = joints.iter().map(unbind).collect();
        let skin = Skin {
            joints: joints.iter().map(|joint| joint.node).collect(),
            inverse_bind_matrices: Some(file.accessor(&matrices, None)),
            skeleton: None,
            name: None,
            extensions: None,
            extras: Default::default(),
        };
        let skin = Some(file.root.push(skin));
        document.add_root(Node { name: Some(name), mesh, skin, ..Node::default() });
    }
}

impl Surface {
    fn vertex<const N: usize>(&mut self, place: DVec3, shares: [(u8, f32); N]) {
        let (mut joints, mut weights) = ([0; 4], [0.0; 4]);
        // A joint with no weight must be given as 0.
        for (slot, share) in shares.into_iter().filter(|share| share.1 > 0.0).enumerate() {
            (joints[slot], weights[slot]) = share;
        }
        self.vertices.push(place);
        self.joints.push(joints);
        self.weights.push(weights);
    }
}
