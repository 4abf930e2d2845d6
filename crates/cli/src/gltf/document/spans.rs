//! What spans between objects: connections, or else the scene's lines, triangles and arrows.

use super::animation::Path;
use super::meshes::Color;
use super::skins::{Joint, Skins};
use super::{Document, Look, OBJECT_COLOR};
use crate::gltf::recorder::Recording;
use gltf_json::{Index, Node};
use motile_scene::{Scene, ShapeKind};
use std::{collections::HashMap, time::Duration};

const LINE_COLOR: Color = [0.45, 0.47, 0.5];
const VELOCITY_COLOR: Color = [0.2, 0.7, 0.3];
const FORCE_COLOR: Color = [0.78, 0.18, 0.63];
/// Where an arrow's head starts, and how many times wider than its shaft it is.
const NECK: f32 = 0.75;
const HEAD: f64 = 3.0;

struct Spans<'a> {
    document: &'a mut Document,
    scene: &'a Scene,
    paths: &'a [Path],
    skins: Skins,
    /// The joint of each object, for all that never breaks.
    lasting: Vec<Option<Joint>>,
    /// The children of the node that holds all joints.
    skeleton: Vec<Index<Node>>,
}

pub fn add(
    document: &mut Document,
    scene: &Scene,
    recording: &Recording,
    paths: &[Path],
    look: &Look,
) {
    let (skins, lasting) = (Skins::default(), vec![None; paths.len()]);
    let mut spans = Spans { document, scene, paths, skins, lasting, skeleton: Vec::new() };
    if scene.graphics().draws_everything() {
        for (index, connection) in scene.connections().iter().enumerate() {
            let end = recording.breaks.get(&index).copied();
            spans.line(connection.ends(), end, look.rod_radius, LINE_COLOR);
        }
    }
    if !scene.graphics().shapes().is_empty() {
        spans.shapes(recording, look);
    }
    spans.skins.flush(spans.document);
    if !spans.skeleton.is_empty() {
        let (name, children) = (Some("joints".into()), Some(spans.skeleton));
        document.add_root(Node { name, children, ..Node::default() });
    }
}

impl Spans<'_> {
    fn shapes(&mut self, recording: &Recording, look: &Look) {
        let (scene, mut tips) = (self.scene, recording.tips.iter());
        let partings = partings(scene, recording);
        let parting = |[a, b]: [usize; 2]| *partings.get(&[a.min(b), a.max(b)])?;
        for shape in scene.graphics().shapes() {
            let (radius, color) = (look.rod_radius * shape.scale(), shape.color());
            match shape.kind() {
                ShapeKind::Line(ends) => {
                    self.line(ends, parting(ends), radius, color.unwrap_or(LINE_COLOR));
                }
                ShapeKind::Triangle([a, b, c]) => {
                    let color = color.or(scene.objects()[a].color()).unwrap_or(OBJECT_COLOR);
                    let edges = [[a, b], [b, c], [c, a]];
                    let end = edges.into_iter().filter_map(parting).min();
                    if shape.is_wireframe() {
                        edges.into_iter().for_each(|edge| self.line(edge, end, radius, color));
                    } else {
                        self.triangle([a, b, c], end, shape.scale(), color);
                    }
                }
                kind @ (ShapeKind::Velocity(object) | ShapeKind::Force(object)) => {
                    let tip = self.document.path(tips.next().expect("each arrow is recorded"));
                    let is_force = kind == ShapeKind::Force(object);
                    let usual = if is_force { FORCE_COLOR } else { VELOCITY_COLOR };
                    self.arrow(object, tip, look.rod_radius, color.unwrap_or(usual));
                }
                _ => {}
            }
        }
    }

    /// One that ends has joints of its own, whose shrinking leaves it no thickness.
    fn line(&mut self, ends: [usize; 2], end: Option<Duration>, radius: f64, color: Color) {
        let joints = ends.map(|it| if end.is_some() { self.joint(it) } else { self.lasting(it) });
        if let Some(time) = end {
            let nodes = joints.map(|joint| joint.node);
            self.document.vanish(&nodes, time);
            self.skeleton.extend(nodes);
        }
        self.skins.rod(self.document, joints, [(0.0, radius), (1.0, radius)], color);
    }

    /// One that ends has joints of its own under one node, whose shrinking draws them to a point.
    fn triangle(&mut self, corners: [usize; 3], end: Option<Duration>, scale: f64, color: Color) {
        let joints =
            corners.map(|it| if end.is_some() { self.joint(it) } else { self.lasting(it) });
        if let Some(time) = end {
            let (name, children) = (Some("tear".into()), Some(joints.map(|it| it.node).into()));
            let node = self.document.file.root.push(Node { name, children, ..Node::default() });
            self.document.vanish(&[node], time);
            self.skeleton.push(node);
        }
        self.skins.triangle(self.document, joints, scale, color);
    }

    fn arrow(&mut self, object: usize, tip: Path, radius: f64, color: Color) {
        let name = format!("{} tip", self.scene.objects()[object].id());
        let ends = [self.lasting(object), Joint::new(self.document, tip, name)];
        self.skeleton.push(ends[1].node);
        self.skins.rod(self.document, ends, [(0.0, radius), (NECK, radius)], color);
        self.skins.rod(self.document, ends, [(NECK, HEAD * radius), (1.0, 0.0)], color);
    }

    fn lasting(&mut self, object: usize) -> Joint {
        self.lasting[object].unwrap_or_else(|| {
            let joint = self.joint(object);
            self.skeleton.push(joint.node);
            *self.lasting[object].insert(joint)
        })
    }

    fn joint(&mut self, object: usize) -> Joint {
        let name = format!("{} joint", self.scene.objects()[object].id());
        Joint::new(self.document, self.paths[object], name)
    }
}

/// For each connected pair, the lower index first: when its last connection broke, if all did.
fn partings(scene: &Scene, recording: &Recording) -> HashMap<[usize; 2], Option<Duration>> {
    let mut partings = HashMap::new();
    for (index, connection) in scene.connections().iter().enumerate() {
        let ([a, b], end) = (connection.ends(), recording.breaks.get(&index).copied());
        let latest = partings.entry([a.min(b), a.max(b)]).or_insert(end);
        *latest = latest.zip(end).map(|(one, other)| one.max(other));
    }
    partings
}
