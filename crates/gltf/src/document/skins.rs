//! Rods and triangles that stretch between joints, by glTF's linear blend skinning.
//!
//! A joint shares its object's translation but not its rotation, because a spinning ball would
//! otherwise twist the rods that end in it. So a rod's cross-section cannot rotate either. The rod
//! is a tetrahedron swept from end to end, which has thickness in whichever direction it points.
//! These meshes have no normals, because none would stay correct as the joints move. A smooth mesh
//! has them, and needs joints that turn with it.

use super::builder::{
    AnimatedRotation, AnimatedTranslation, DocumentBuilder, Sidedness, Srgb, primitive,
};
use crate::container::VERTEX_BUFFER;
use glam::{DMat4, DQuat, DVec3};
use gltf_json::mesh::{Mode, Semantic};
use gltf_json::{Index, Material, Node, Skin};
use std::collections::{BTreeMap, HashMap};

/// Some renderers accept no more joints in one skin, and a joint's index then fits a `u8`.
const MAX_JOINTS_PER_SKIN: usize = 256;
const TETRAHEDRON_VERTICES: [[f64; 3]; 4] =
    [[1., 1., 1.], [1., -1., -1.], [-1., 1., -1.], [-1., -1., 1.]];
const TETRAHEDRON_EDGES: [[u32; 2]; 6] = [[0, 1], [0, 2], [0, 3], [1, 2], [1, 3], [2, 3]];

#[derive(Clone, Copy)]
pub struct SkinJoint {
    pub node: Index<Node>,
    /// The position at time 0, which is the bind pose.
    bind_position: DVec3,
    bind_rotation: DQuat,
}

impl SkinJoint {
    /// Adds the joint's node, to which the caller must give a parent.
    pub fn new(document: &mut DocumentBuilder, motion: AnimatedTranslation, name: String) -> Self {
        let node = document.add_moving_node(motion, name);
        Self { node, bind_position: motion.start, bind_rotation: DQuat::IDENTITY }
    }

    pub fn turning(self, document: &mut DocumentBuilder, rotation: AnimatedRotation) -> Self {
        document.set_rotation(self.node, rotation);
        Self { bind_rotation: rotation.start, ..self }
    }
}

/// A vertex of a smooth mesh at time 0, with Y up, and the weight of each of its part's joints.
#[derive(Clone, Copy)]
pub struct SmoothVertex<const N: usize> {
    pub position: DVec3,
    pub normal: DVec3,
    pub weights: [f32; N],
}

/// A cross-section of a rod: the fraction of the way from its first joint to its second, and the
/// radius there.
pub type RodSection = (f32, f64);

/// Collects geometry into a skin, and starts a new skin whenever one has too many joints.
pub struct SkinBuilder {
    /// Each skin is named by this and its number.
    name: String,
    joints: Vec<SkinJoint>,
    /// The key has whether there are normals. The map is ordered so that the output is
    /// deterministic.
    primitives: BTreeMap<(Index<Material>, bool), SkinnedPrimitive>,
}

/// The geometry of one material. The first three vectors have one entry for each vertex.
#[derive(Default)]
struct SkinnedPrimitive {
    positions: Vec<DVec3>,
    joints: Vec<[u8; 4]>,
    weights: Vec<[f32; 4]>,
    indices: Vec<u32>,
    /// It is empty unless the geometry is smooth.
    normals: Vec<DVec3>,
    /// The smooth vertices, by their first joint and the bits of their position and normal.
    shared_vertices: HashMap<(u8, [[u64; 3]; 2]), u32>,
}

impl SkinBuilder {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), joints: Vec::new(), primitives: BTreeMap::new() }
    }

    /// Adds a part of a smooth mesh. It shares the vertices that an earlier part has.
    pub fn add_smooth<const N: usize>(
        &mut self,
        document: &mut DocumentBuilder,
        joints: [SkinJoint; N],
        (vertices, indices): (&[SmoothVertex<N>], &[u32]),
        color: Srgb,
    ) {
        let (joints, primitive) = self.reserve(document, joints, color, true);
        let place = |&SmoothVertex { position, normal, weights }: &SmoothVertex<N>| {
            let first_joint = joints[weights.iter().position(|&it| it > 0.0).unwrap_or(0)];
            let key = (first_joint, [position, normal].map(|it| it.to_array().map(f64::to_bits)));
            let next = primitive.positions.len() as u32;
            let index = *primitive.shared_vertices.entry(key).or_insert(next);
            if index == next {
                primitive
                    .add_vertex::<N>(position, std::array::from_fn(|n| (joints[n], weights[n])));
                primitive.normals.push(normal);
            }
            index
        };
        let placed: Vec<_> = vertices.iter().map(place).collect();
        primitive.indices.extend(indices.iter().map(|&index| placed[index as usize]));
    }

    /// Adds a rod along the quadratic Bézier curve of three joints, which is a parabola.
    pub fn add_curved_rod(
        &mut self,
        document: &mut DocumentBuilder,
        joints: [SkinJoint; 3],
        radius: f64,
        color: Srgb,
    ) {
        // With a power of two, the weights are exact and add up to 1.
        const PIECES: u8 = 16;
        let sections = (0..=PIECES).map(|piece| {
            let t = f32::from(piece) / f32::from(PIECES);
            ([(1.0 - t) * (1.0 - t), 2.0 * t * (1.0 - t), t * t], radius)
        });
        self.sweep(document, joints, sections, color);
    }

    /// Adds the part of a rod between two cross-sections.
    pub fn add_rod(
        &mut self,
        document: &mut DocumentBuilder,
        ends: [SkinJoint; 2],
        sections: [RodSection; 2],
        color: Srgb,
    ) {
        self.sweep(document, ends, sections.map(|(t, radius)| ([1.0 - t, t], radius)), color);
    }

    /// Each cross-section has the weights of the joints, and a radius.
    fn sweep<const N: usize>(
        &mut self,
        document: &mut DocumentBuilder,
        joints: [SkinJoint; N],
        sections: impl IntoIterator<Item = ([f32; N], f64)>,
        color: Srgb,
    ) {
        let (indices, primitive) = self.reserve(document, joints, color, false);
        let first_vertex = primitive.positions.len() as u32;
        for (weights, radius) in sections {
            let center: DVec3 =
                (0..N).map(|n| joints[n].bind_position * f64::from(weights[n])).sum();
            for corner in TETRAHEDRON_VERTICES.map(DVec3::from) {
                let position = center + corner * radius * 0.5_f64.sqrt();
                primitive
                    .add_vertex::<N>(position, std::array::from_fn(|n| (indices[n], weights[n])));
            }
        }
        // Each edge of the tetrahedron sweeps out one quad.
        let quads = TETRAHEDRON_EDGES.map(|[p, q]| [p, q, q + 4, p, q + 4, p + 4]);
        for section in (first_vertex..primitive.positions.len() as u32 - 4).step_by(4) {
            primitive.indices.extend(quads.as_flattened().iter().map(|index| section + index));
        }
    }

    /// Adds a triangle, scaled about its centroid. A `scale` above 1 counts as 1, because it would
    /// need negative weights, which glTF forbids.
    pub fn add_triangle(
        &mut self,
        document: &mut DocumentBuilder,
        corners: [SkinJoint; 3],
        scale: f64,
        color: Srgb,
    ) {
        let (joint_indices, primitive) = self.reserve(document, corners, color, false);
        let centroid = corners.iter().map(|corner| corner.bind_position).sum::<DVec3>() / 3.0;
        let scale = scale.min(1.0);
        let other_weight = ((1.0 - scale) / 3.0) as f32;
        let own_weight = 1.0 - 2.0 * other_weight;
        for (corner, own_joint) in corners.into_iter().zip(joint_indices) {
            let influences = joint_indices
                .map(|joint| (joint, if joint == own_joint { own_weight } else { other_weight }));
            primitive.indices.push(primitive.positions.len() as u32);
            primitive.add_vertex(centroid.lerp(corner.bind_position, scale), influences);
        }
    }

    /// Puts `joints` in the current skin, or in a new one if they might not fit. Returns their
    /// indices in that skin, and its primitive for `color`.
    fn reserve<const N: usize>(
        &mut self,
        document: &mut DocumentBuilder,
        joints: [SkinJoint; N],
        color: Srgb,
        is_smooth: bool,
    ) -> ([u8; N], &mut SkinnedPrimitive) {
        if self.joints.len() + N > MAX_JOINTS_PER_SKIN {
            self.flush(document);
        }
        let indices = joints.map(|joint| {
            let existing = self.joints.iter().rposition(|other| other.node == joint.node);
            existing.unwrap_or_else(|| {
                self.joints.push(joint);
                self.joints.len() - 1
            }) as u8
        });
        debug_assert!(self.joints.len() <= MAX_JOINTS_PER_SKIN, "a joint's index fits a u8");
        let material = document.material(color, Sidedness::DoubleSided);
        (indices, self.primitives.entry((material, is_smooth)).or_default())
    }

    /// Adds the current skin to the document, with its mesh and a root node that holds both.
    pub fn flush(&mut self, document: &mut DocumentBuilder) {
        let (joints, primitives) =
            (std::mem::take(&mut self.joints), std::mem::take(&mut self.primitives));
        if joints.is_empty() {
            return;
        }
        let container = &mut document.container;
        let primitives = primitives.into_iter().map(|((material, is_smooth), geometry)| {
            let positions: Vec<_> =
                geometry.positions.iter().map(|&position| container.narrow(position)).collect();
            let attributes = [
                (
                    Semantic::Positions,
                    container.add_accessor_with_bounds(&positions, VERTEX_BUFFER),
                ),
                (Semantic::Joints(0), container.add_accessor(&geometry.joints, VERTEX_BUFFER)),
                (Semantic::Weights(0), container.add_accessor(&geometry.weights, VERTEX_BUFFER)),
            ];
            let normals = is_smooth.then(|| {
                let normals: Vec<_> =
                    geometry.normals.iter().map(|&it| container.narrow(it)).collect();
                (Semantic::Normals, container.add_accessor(&normals, VERTEX_BUFFER))
            });
            let indices = container.add_indices(&geometry.indices);
            primitive(Mode::Triangles, attributes.into_iter().chain(normals), indices, material)
        });
        let primitives = primitives.collect();
        let name = format!("{} {}", self.name, container.json.skins.len() + 1);
        let mesh = Some(document.add_mesh(&name, primitives));

        let container = &mut document.container;
        let inverse_bind_matrix = |joint: &SkinJoint| {
            let inverse = joint.bind_rotation.inverse();
            let matrix = DMat4::from_rotation_translation(inverse, inverse * -joint.bind_position);
            container.narrow(matrix.to_cols_array())
        };
        let matrices: Vec<_> = joints.iter().map(inverse_bind_matrix).collect();
        let skin = Skin {
            joints: joints.iter().map(|joint| joint.node).collect(),
            inverse_bind_matrices: Some(container.add_accessor(&matrices, None)),
            skeleton: None,
            name: None,
            extensions: None,
            extras: Default::default(),
        };
        let skin = Some(container.json.push(skin));
        document.add_root_node(Node { name: Some(name), mesh, skin, ..Node::default() });
    }
}

impl SkinnedPrimitive {
    /// Each influence is a joint's index in the skin, and its weight.
    fn add_vertex<const N: usize>(&mut self, position: DVec3, influences: [(u8, f32); N]) {
        let (mut joints, mut weights) = ([0; 4], [0.0; 4]);
        // Khronos's validator warns unless an unused slot has joint 0.
        let influences = influences.into_iter().filter(|&(_, weight)| weight > 0.0);
        for (slot, influence) in influences.enumerate() {
            (joints[slot], weights[slot]) = influence;
        }
        self.positions.push(position);
        self.joints.push(joints);
        self.weights.push(weights);
    }
}
