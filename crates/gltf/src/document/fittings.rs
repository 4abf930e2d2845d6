//! The glyphs of joints and the wheels of pulleys, as nodes that the objects carry.

use super::builder::{DocumentBuilder, Sidedness, primitive};
use super::solids::tessellate;
use crate::container::VERTEX_BUFFER;
use crate::recording::RecordedMotion;
use glam::DVec3;
use gltf_json::mesh::{Mode, Semantic};
use gltf_json::scene::UnitQuaternion;
use gltf_json::{Index, Mesh, Node};
use motile_math::y_up;
use motile_scene::appearance::{self, Fitting};
use motile_scene::{Geometry, Scene};
use std::{collections::HashMap, mem::Discriminant};

/// Fittings of one kind and colour share a mesh of unit size, which their nodes scale.
type UnitMeshes = HashMap<(Discriminant<Geometry>, [u32; 3]), Index<Mesh>>;

/// `nodes` has the node of each object.
pub fn add(
    document: &mut DocumentBuilder,
    scene: &Scene,
    recording: &RecordedMotion,
    nodes: &[Index<Node>],
    scene_size: f64,
) {
    if !scene.graphics().draws_everything() {
        return;
    }
    let mut meshes = UnitMeshes::new();
    for (index, joint) in scene.joints().iter().enumerate() {
        for fitting in appearance::joint_glyph(scene, joint, scene_size).fittings {
            let node = add_node(document, &mut meshes, &fitting, format!("joint {}", joint.id()));
            match fitting.object {
                Some(object) => {
                    document.node_mut(nodes[object]).children.get_or_insert_default().push(node)
                }
                None => document.make_root(node),
            }
            if let Some(&time) = recording.joint_break_times.get(&index) {
                document.hide_at(&[node], time);
            }
        }
    }
    for route in appearance::routes(scene) {
        for wheel in appearance::pulley_wheels(scene, &route, scene_size) {
            let name = format!("pulley {}", scene.connections()[route.connection].id());
            let node = add_node(document, &mut meshes, &wheel, name);
            document.make_root(node);
        }
    }
}

fn add_node(
    document: &mut DocumentBuilder,
    meshes: &mut UnitMeshes,
    fitting: &Fitting,
    name: String,
) -> Index<Node> {
    let (unit, scale) = match fitting.geometry {
        Geometry::Cylinder { radius, length } => {
            (Geometry::Cylinder { radius: 1.0, length: 1.0 }, DVec3::new(radius, radius, length))
        }
        Geometry::Cuboid { size } => (Geometry::Cuboid { size: DVec3::ONE }, size),
        Geometry::Sphere { radius } => (Geometry::Sphere { radius: 1.0 }, DVec3::splat(radius)),
        ref other => (other.clone(), DVec3::ONE),
    };
    let key = (std::mem::discriminant(&unit), fitting.color.map(f32::to_bits));
    let mesh = *meshes.entry(key).or_insert_with(|| add_mesh(document, &unit, fitting.color));
    let container = &mut document.container;
    let node = Node {
        name: Some(name),
        mesh: Some(mesh),
        translation: Some(container.narrow(y_up::vector(fitting.position))),
        rotation: Some(UnitQuaternion(container.narrow(y_up::quaternion(fitting.rotation)))),
        scale: Some(container.narrow(y_up::vector(scale).abs())),
        ..Node::default()
    };
    document.add_node(node)
}

fn add_mesh(document: &mut DocumentBuilder, geometry: &Geometry, color: [f32; 3]) -> Index<Mesh> {
    let (mesh, container) = (tessellate(geometry, false), &mut document.container);
    let mut narrow = |vector| container.narrow(y_up::vector(vector));
    let (positions, normals): (Vec<_>, Vec<_>) =
        mesh.vertices.iter().map(|it| (narrow(it.position), narrow(it.normal))).unzip();
    let attributes = [
        (Semantic::Positions, container.add_accessor_with_bounds(&positions, VERTEX_BUFFER)),
        (Semantic::Normals, container.add_accessor(&normals, VERTEX_BUFFER)),
    ];
    let indices =
        container.add_indices(&Vec::from_iter(mesh.triangles.iter().flat_map(|it| it.corners)));
    let material = document.material(color, Sidedness::SingleSided);
    document.add_mesh("fitting", vec![primitive(Mode::Triangles, attributes, indices, material)])
}
