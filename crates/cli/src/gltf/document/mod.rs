//! Makes a glTF document of a scene and its recording.

mod animation;
mod container;
mod look;
mod meshes;
mod setting;
mod skins;
mod spans;
mod spheres;

use super::recorder::Recording;
use container::Container;
use gltf_json::animation::{Channel, Property, Sampler};
use gltf_json::scene::UnitQuaternion;
use gltf_json::{Index, Material, Node};
use look::Look;
use meshes::{Color, Sides};
use motile_scene::{Scene, ShapeKind};
use spheres::{Sphere, Spheres, Style};
use std::{collections::HashMap, io::Write, time::Duration};

const OBJECT_COLOR: Color = [0.55, 0.65, 0.8];

#[derive(Default)]
struct Document {
    file: Container,
    roots: Vec<Index<Node>>,
    samplers: Vec<Sampler>,
    channels: Vec<Channel>,
    materials: HashMap<([u32; 3], Sides), Index<Material>>,
}

impl Document {
    fn add_root(&mut self, node: Node) {
        self.roots.push(self.file.root.push(node));
    }
}

/// The objects' nodes come first, in the scene's order. `name` is that of the animation.
pub fn write(
    scene: &Scene,
    recording: &Recording,
    (name, end): (&str, Duration),
    out: &mut impl Write,
) -> anyhow::Result<()> {
    let (mut document, look) = (Document::default(), Look::new(scene, recording));
    let (mut paths, mut meshes) = (Vec::new(), Spheres::default());
    let objects = scene.objects().iter().zip(&recording.tracks);
    for ((object, track), spheres) in objects.zip(spheres(scene, recording, &look)) {
        let path = document.path(&track.places);
        let node = document.node_on(path, object.id().into());
        let turns = document.sampler(&track.turns);
        document.animate(node, Property::Rotation, turns);
        let mesh = meshes.mesh(&mut document, &spheres);
        let rotation = Some(UnitQuaternion(document.file.narrow(track.turns.first())));
        let made = &mut document.file.root.nodes[node.value()];
        (made.mesh, made.rotation) = (mesh, rotation);
        document.roots.push(node);
        paths.push(path);
    }
    let nodes = document.roots.clone();
    spans::add(&mut document, scene, recording, &paths, &look);
    for (plane, number) in scene.planes().iter().zip(1..) {
        setting::add_plane(&mut document, plane, number, &look);
    }
    setting::add_camera(&mut document, scene.graphics(), &nodes, &look);
    if let Some((&node, path)) = nodes.first().zip(paths.first()) {
        document.finish_animation(name, (node, path.start), end);
    }

    let Document { mut file, roots: nodes, .. } = document;
    let (name, extras) = (Some(name.into()), Default::default());
    file.root.scene =
        Some(file.root.push(gltf_json::Scene { name, nodes, extensions: None, extras }));
    file.root.asset.generator = Some(concat!("Motile ", env!("CARGO_PKG_VERSION")).into());
    file.write(out)
}

/// The spheres about each object: those of the scene's shapes, or one if it has no shapes at all.
fn spheres(scene: &Scene, recording: &Recording, look: &Look) -> Vec<Vec<Sphere>> {
    let sphere = |index: usize, scale: f64, color: Option<Color>, is_wireframe| {
        let object = &scene.objects()[index];
        let is_still = recording.tracks[index].turns.is_constant();
        let solid = if is_still { Style::Plain } else { Style::Quartered };
        Sphere {
            radius: scale
                * if object.radius() > 0.0 { object.radius() } else { look.marker_radius },
            color: color.or(object.color()).unwrap_or(OBJECT_COLOR),
            style: if is_wireframe { Style::Wireframe } else { solid },
        }
    };
    let (graphics, count) = (scene.graphics(), scene.objects().len());
    if graphics.draws_everything() {
        return (0..count).map(|it| vec![sphere(it, 1.0, None, graphics.is_wireframe())]).collect();
    }
    let mut spheres = vec![Vec::new(); count];
    for shape in graphics.shapes() {
        if let ShapeKind::Sphere(index) = shape.kind() {
            spheres[index].push(sphere(index, shape.scale(), shape.color(), shape.is_wireframe()));
        }
    }
    spheres
}
