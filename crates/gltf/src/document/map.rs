//! The game's map: a mesh for each model, and a node for each building.

use super::builder::{DocumentBuilder, Sidedness, Srgb, primitive};
use crate::container::VERTEX_BUFFER;
use gltf_json::mesh::{Mode, Semantic};
use gltf_json::scene::UnitQuaternion;
use gltf_json::{Index, Mesh, Node};
use motile_math::y_up;
use motile_scene::{BuildingGroup, MapRegion};

const MAP_COLOR: Srgb = [0.78, 0.77, 0.73];

/// Adds a root node named `map`. Its children are named after their models, as in `model 980`.
pub fn add(document: &mut DocumentBuilder, map: &MapRegion) {
    let mut children = Vec::new();
    for group in map.groups() {
        let name = format!("model {}", group.model());
        let mesh = Some(add_mesh(document, &group, &name));
        for building in group.buildings() {
            let container = &mut document.container;
            let translation = Some(container.narrow(y_up::vector(building.position)));
            let rotation =
                Some(UnitQuaternion(container.narrow(y_up::quaternion(building.rotation))));
            let node =
                Node { name: Some(name.clone()), mesh, translation, rotation, ..Node::default() };
            children.push(document.add_node(node));
        }
    }
    if !children.is_empty() {
        let (name, children) = (Some("map".into()), Some(children));
        document.add_root_node(Node { name, children, ..Node::default() });
    }
}

/// It has no normals, so it is shaded flat and its triangles can share their vertices.
fn add_mesh(document: &mut DocumentBuilder, group: &BuildingGroup, name: &str) -> Index<Mesh> {
    let (vertices, triangles) = group.mesh();
    let container = &mut document.container;
    let points = Vec::from_iter(vertices.into_iter().map(|it| container.narrow(y_up::vector(it))));
    let attributes =
        [(Semantic::Positions, container.add_accessor_with_bounds(&points, VERTEX_BUFFER))];
    let indices = container.add_indices(triangles.as_flattened());
    let material = document.material(MAP_COLOR, Sidedness::DoubleSided);
    document.add_mesh(name, vec![primitive(Mode::Triangles, attributes, indices, material)])
}
