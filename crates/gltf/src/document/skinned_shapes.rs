//! The shapes that stretch between objects: connections, soft bodies, lines, triangles and arrows.
//!
//! A line or a triangle is skinned to joints that reuse the objects' translation samplers, so it adds
//! no keyframes unless it breaks.

use super::builder::{
    AnimatedTranslation, DEFAULT_OBJECT_COLOR, DocumentBuilder, LINE_COLOR, Srgb,
};
use super::dimensions::SceneDimensions;
use super::routes::RouteBuilder;
use super::skins::{SkinBuilder, SkinJoint};
use super::soft_bodies;
use crate::recording::RecordedMotion;
use gltf_json::{Index, Node};
use motile_scene::{Scene, ShapeKind, appearance};
use std::{collections::HashMap, time::Duration};

const VELOCITY_COLOR: Srgb = [0.2, 0.7, 0.3];
const FORCE_COLOR: Srgb = [0.78, 0.18, 0.63];
/// Where an arrow's head starts, as a fraction of the arrow's length.
const ARROW_HEAD_START: f32 = 0.75;
/// The radius of an arrow's head, as a multiple of the shaft's.
const ARROW_HEAD_SCALE: f64 = 3.0;

/// Adds the skins, and the root node `joints` that holds their joints. `translations` has one
/// entry for each object.
pub fn add(
    document: &mut DocumentBuilder,
    scene: &Scene,
    recording: &RecordedMotion,
    translations: &[AnimatedTranslation],
    dimensions: &SceneDimensions,
) {
    let mut builder = SkinnedShapeBuilder {
        document,
        scene,
        translations,
        skins: SkinBuilder::new("skin"),
        shared_joints: vec![None; translations.len()],
        skeleton: Vec::new(),
    };
    if scene.graphics().draws_everything() {
        builder.add_everything(recording, dimensions);
    }
    if !scene.graphics().shapes().is_empty() {
        builder.add_shapes(recording, dimensions.rod_radius);
    }
    builder.skins.flush(builder.document);
    if !builder.skeleton.is_empty() {
        let (name, children) = (Some("joints".into()), Some(builder.skeleton));
        document.add_root_node(Node { name, children, ..Node::default() });
    }
}

struct SkinnedShapeBuilder<'a> {
    document: &'a mut DocumentBuilder,
    scene: &'a Scene,
    translations: &'a [AnimatedTranslation],
    skins: SkinBuilder,
    /// For each object, the joint that all its unbroken shapes share. It is added on first use.
    shared_joints: Vec<Option<SkinJoint>>,
    /// The children of the node `joints`.
    skeleton: Vec<Index<Node>>,
}

impl SkinnedShapeBuilder<'_> {
    /// Adds every connection, as part of a smooth body, along its route, or else as a plain rod.
    fn add_everything(&mut self, recording: &RecordedMotion, dimensions: &SceneDimensions) {
        let Self { document, scene, translations, skeleton, .. } = self;
        let mut is_drawn = vec![false; scene.connections().len()];
        for body in appearance::smooth_bodies(scene) {
            is_drawn[body.connections()].fill(true);
            skeleton.extend(soft_bodies::add(document, (scene, body), recording, translations));
        }
        let mut routes =
            RouteBuilder::new(document, scene, recording, translations, dimensions.rod_radius);
        for route in appearance::routes(scene) {
            is_drawn[route.connection] = true;
            routes.add_route(&route);
        }
        routes.add_slider_links(dimensions.diagonal);
        skeleton.extend(routes.finish());
        for (index, connection) in
            self.scene.connections().iter().enumerate().filter(|it| !is_drawn[it.0])
        {
            let break_time = recording.break_times.get(&index).copied();
            self.add_line(connection.ends(), break_time, dimensions.rod_radius, LINE_COLOR);
        }
    }

    /// Adds the shapes of the scene's `graphics` block. A line or a triangle disappears when the
    /// connections along one of its edges have all broken.
    fn add_shapes(&mut self, recording: &RecordedMotion, rod_radius: f64) {
        let (scene, mut arrow_tips) = (self.scene, recording.arrow_tips.iter());
        let edge_break_times = edge_break_times(scene, recording);
        let break_time_of = |[a, b]: [usize; 2]| *edge_break_times.get(&[a.min(b), a.max(b)])?;
        for shape in scene.graphics().shapes() {
            let (radius, color) = (rod_radius * shape.scale(), shape.color());
            match shape.kind() {
                ShapeKind::Line(ends) => {
                    self.add_line(ends, break_time_of(ends), radius, color.unwrap_or(LINE_COLOR));
                }
                ShapeKind::Triangle([a, b, c]) => {
                    let color =
                        color.or(scene.objects()[a].color()).unwrap_or(DEFAULT_OBJECT_COLOR);
                    let edges = [[a, b], [b, c], [c, a]];
                    let break_time = edges.into_iter().filter_map(break_time_of).min();
                    if shape.is_wireframe() {
                        for edge in edges {
                            self.add_line(edge, break_time, radius, color);
                        }
                    } else {
                        self.add_triangle([a, b, c], break_time, shape.scale(), color);
                    }
                }
                kind @ (ShapeKind::Velocity(object) | ShapeKind::Force(object)) => {
                    let tip = arrow_tips.next().expect("each arrow is recorded");
                    let tip = self.document.add_translation(tip);
                    let is_force = kind == ShapeKind::Force(object);
                    let default_color = if is_force { FORCE_COLOR } else { VELOCITY_COLOR };
                    self.add_arrow(object, tip, rod_radius, color.unwrap_or(default_color));
                }
                // Spheres are the meshes of the objects' own nodes.
                _ => {}
            }
        }
        debug_assert!(arrow_tips.next().is_none(), "each recorded tip belongs to an arrow");
    }

    /// A line that breaks has its own joints. Scaling them to zero leaves it no thickness.
    fn add_line(
        &mut self,
        ends: [usize; 2],
        break_time: Option<Duration>,
        radius: f64,
        color: Srgb,
    ) {
        let joints = self.joints_for(ends, break_time);
        if let Some(time) = break_time {
            let nodes = joints.map(|joint| joint.node);
            self.document.hide_at(&nodes, time);
            self.skeleton.extend(nodes);
        }
        self.skins.add_rod(self.document, joints, [(0.0, radius), (1.0, radius)], color);
    }

    /// A triangle that breaks has its own joints, under a common parent. Scaling the parent to
    /// zero collapses the triangle to a point.
    fn add_triangle(
        &mut self,
        corners: [usize; 3],
        break_time: Option<Duration>,
        scale: f64,
        color: Srgb,
    ) {
        let joints = self.joints_for(corners, break_time);
        if let Some(time) = break_time {
            let (name, children) = (Some("tear".into()), Some(joints.map(|it| it.node).into()));
            let parent = self.document.add_node(Node { name, children, ..Node::default() });
            self.document.hide_at(&[parent], time);
            self.skeleton.push(parent);
        }
        self.skins.add_triangle(self.document, joints, scale, color);
    }

    fn add_arrow(&mut self, object: usize, tip: AnimatedTranslation, radius: f64, color: Srgb) {
        let name = format!("{} tip", self.scene.objects()[object].id());
        let ends = [self.shared_joint(object), SkinJoint::new(self.document, tip, name)];
        self.skeleton.push(ends[1].node);
        let shaft = [(0.0, radius), (ARROW_HEAD_START, radius)];
        let head = [(ARROW_HEAD_START, ARROW_HEAD_SCALE * radius), (1.0, 0.0)];
        self.skins.add_rod(self.document, ends, shaft, color);
        self.skins.add_rod(self.document, ends, head, color);
    }

    /// The shared joints of `objects`, or for a shape that breaks, new joints with no parent yet.
    fn joints_for<const N: usize>(
        &mut self,
        objects: [usize; N],
        break_time: Option<Duration>,
    ) -> [SkinJoint; N] {
        objects.map(|object| match break_time {
            Some(_) => self.new_joint(object),
            None => self.shared_joint(object),
        })
    }

    fn shared_joint(&mut self, object: usize) -> SkinJoint {
        self.shared_joints[object].unwrap_or_else(|| {
            let joint = self.new_joint(object);
            self.skeleton.push(joint.node);
            *self.shared_joints[object].insert(joint)
        })
    }

    fn new_joint(&mut self, object: usize) -> SkinJoint {
        let name = format!("{} joint", self.scene.objects()[object].id());
        SkinJoint::new(self.document, self.translations[object], name)
    }
}

/// Maps each connected pair of objects, lower index first, to the time at which its last
/// connection broke. The time is `None` if any of its connections never breaks.
fn edge_break_times(
    scene: &Scene,
    recording: &RecordedMotion,
) -> HashMap<[usize; 2], Option<Duration>> {
    let mut edges = HashMap::new();
    for (index, connection) in scene.connections().iter().enumerate() {
        let ([a, b], break_time) = (connection.ends(), recording.break_times.get(&index).copied());
        let latest = edges.entry([a.min(b), a.max(b)]).or_insert(break_time);
        *latest = latest.zip(break_time).map(|(one, other)| one.max(other));
    }
    edges
}
