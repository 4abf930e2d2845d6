//! Ropes as tubes, and cloths and lattices as smooth surfaces.
//!
//! Each object gets a joint that shares its translation, and that turns with the tube or the
//! surface there. So the normals stay correct, and a tube keeps its cross-section.

use super::builder::{
    AnimatedRotation, AnimatedTranslation, DEFAULT_OBJECT_COLOR, DocumentBuilder, Srgb,
};
use super::derived_motion::{Anchor, frame_times, rotation_curves};
use super::skins::{SkinBuilder, SkinJoint, SmoothVertex};
use super::tubes;
use crate::recording::RecordedMotion;
use glam::{DQuat, DVec2, DVec3};
use gltf_json::{Index, Node};
use motile_math::y_up;
use motile_scene::appearance::{
    SurfaceFace, SurfaceMesh, TubeRing, curve_frames, pieces_per_segment,
};
use motile_scene::{Scene, SoftBody, SoftBodyKind};
use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

/// The scale of a rope's joints, whose Y axis is the tangent. Blending two turned joints bends the
/// tube between them twice as far from the chord as a circular arc lies, and this halves that.
const ROPE_JOINT_SCALE: [f32; 3] = [1.0, 0.5, 1.0];

/// Adds the body's skins. Returns the nodes to which the caller must give a parent.
pub fn add(
    document: &mut DocumentBuilder,
    (scene, body): (&Scene, &SoftBody),
    recording: &RecordedMotion,
    translations: &[AnimatedTranslation],
) -> Vec<Index<Node>> {
    let breaks = body.connections().filter_map(|index| recording.break_times.get(&index).copied());
    let mut builder = SoftBodyBuilder {
        document,
        scene,
        body,
        recording,
        translations,
        times: frame_times(recording, &recording.tracks[body.objects()], breaks),
        rotations: Vec::new(),
        skins: SkinBuilder::new(&format!("{} skin", body.id())),
        joints: HashMap::new(),
        nodes_by_break_time: BTreeMap::new(),
    };
    let roots = match body.kind() {
        SoftBodyKind::Rope => builder.add_rope(),
        _ => builder.add_surface(),
    };
    builder.skins.flush(builder.document);
    roots
}

/// An object's index here counts from the body's first object.
struct SoftBodyBuilder<'a> {
    document: &'a mut DocumentBuilder,
    scene: &'a Scene,
    body: &'a SoftBody,
    recording: &'a RecordedMotion,
    /// One for each object of the scene.
    translations: &'a [AnimatedTranslation],
    /// When the rotations are sampled.
    times: Vec<Duration>,
    /// One for each object. It is `None` inside a lattice.
    rotations: Vec<Option<AnimatedRotation>>,
    skins: SkinBuilder,
    /// An object has one joint for the parts that last, and one for each time at which parts vanish.
    joints: HashMap<(usize, Option<Duration>), SkinJoint>,
    nodes_by_break_time: BTreeMap<Option<Duration>, Vec<Index<Node>>>,
}

impl SoftBodyBuilder<'_> {
    fn add_rope(&mut self) -> Vec<Index<Node>> {
        let break_times: Vec<_> =
            self.body.connections().map(|it| self.break_time(&[it])).collect();
        let mut frames = vec![DQuat::IDENTITY; self.body.objects().len()];
        let mut bind_frames = Vec::new();
        let curves = rotation_curves(&self.times, |index| {
            let (time, mut first) = (self.times[index], 0);
            let points = self.positions(time);
            // Each run continues from its own last frame, so its rotation is continuous in time.
            for run in break_times.split(|&broke| index > 0 && broke.is_some_and(|it| it <= time)) {
                let run_frames = curve_frames(&points[first..=first + run.len()], frames[first]);
                frames[first..].iter_mut().zip(run_frames).for_each(|(old, new)| *old = new);
                first += run.len() + 1;
            }
            if index == 0 {
                bind_frames.clone_from(&frames);
            }
            frames.clone()
        });
        self.rotations = curves.iter().map(|it| Some(self.document.add_rotation(it))).collect();

        let (points, pieces) = (self.positions(Duration::ZERO), pieces_per_segment(curves.len()));
        for (first, &break_time) in break_times.iter().enumerate() {
            let ring = |piece: usize| {
                let t = piece as f64 / pieces as f64;
                // The ends are exact, so that two segments share the vertices of their ring.
                let (center, frame) = match (piece % pieces, first + piece / pieces) {
                    (0, object) => (points[object], bind_frames[object]),
                    _ => (
                        points[first].lerp(points[first + 1], t),
                        bind_frames[first].slerp(bind_frames[first + 1], t),
                    ),
                };
                (t as f32, TubeRing { center, frame, radius: self.body.thickness() / 2.0 })
            };
            // A dome at an end that will break is hidden inside the next segment until then.
            let caps =
                [first.wrapping_sub(1), first + 1].map(|it| break_times.get(it) != Some(&None));
            let (vertices, indices) = tubes::mesh(
                &Vec::from_iter((0..=pieces).map(ring)),
                caps,
                ROPE_JOINT_SCALE[1].into(),
            );
            let (joints, color) =
                ([first, first + 1].map(|it| self.joint(it, break_time)), self.color(first));
            self.skins.add_smooth(self.document, joints, (&vertices, &indices), color);
        }
        for (break_time, nodes) in &self.nodes_by_break_time {
            nodes
                .iter()
                .for_each(|&node| self.document.node_mut(node).scale = Some(ROPE_JOINT_SCALE));
            if let &Some(time) = break_time {
                self.document.hide_at(nodes, time);
            }
        }
        self.nodes_by_break_time.values().flatten().copied().collect()
    }

    fn add_surface(&mut self) -> Vec<Index<Node>> {
        let (mesh, start) = (SurfaceMesh::new(self.body), self.body.objects().start);
        let corners = |face: &SurfaceFace| face.wound().map(|vertex| mesh.objects[vertex] - start);
        let faces: Vec<_> = (mesh.faces.iter())
            .map(|face| (corners(face), self.break_time(&face.connections)))
            .collect();
        let rest = self.positions(Duration::ZERO);
        let mut rotations = vec![DQuat::IDENTITY; rest.len()];
        let curves = rotation_curves(&self.times, |index| {
            let time = self.times[index];
            let intact = faces.iter().filter(|(_, broke)| broke.is_none_or(|it| it > time));
            if index > 0 {
                fit_rotations(
                    &mut rotations,
                    [&rest, &self.positions(time)],
                    intact.map(|face| face.0),
                );
            }
            rotations.clone()
        });
        self.rotations = vec![None; rest.len()];
        for object in mesh.objects.iter().map(|object| object - start) {
            self.rotations[object]
                .get_or_insert_with(|| self.document.add_rotation(&curves[object]));
        }

        let vertices = mesh.vertices(|object| rest[object - start], |_| true);
        for (face, &(objects, break_time)) in mesh.faces.iter().zip(&faces) {
            let corners = [0, 1, 2].map(|corner| {
                let vertex = vertices[face.wound()[corner]];
                SmoothVertex {
                    position: y_up::vector(vertex.position),
                    normal: y_up::vector(tilted(vertex.normal)),
                    weights: [0, 1, 2].map(|joint| f32::from(joint == corner)),
                }
            });
            // Both halves of a cell start at the same object, and so have the same colour.
            let (joints, color) =
                (objects.map(|it| self.joint(it, break_time)), self.color(objects[0]));
            self.skins.add_smooth(self.document, joints, (&corners, &[0, 1, 2]), color);
        }
        // Scaling their common parent to zero collapses the torn triangles to a point.
        let mut roots = Vec::new();
        for (break_time, nodes) in std::mem::take(&mut self.nodes_by_break_time) {
            let Some(time) = break_time else {
                roots.extend(nodes);
                continue;
            };
            let (name, children) = (Some("tear".into()), Some(nodes));
            let parent = self.document.add_node(Node { name, children, ..Node::default() });
            self.document.hide_at(&[parent], time);
            roots.push(parent);
        }
        roots
    }

    /// When the first of these connections broke.
    fn break_time(&self, connections: &[usize]) -> Option<Duration> {
        connections.iter().filter_map(|index| self.recording.break_times.get(index)).min().copied()
    }

    fn positions(&self, time: Duration) -> Vec<DVec3> {
        let tracks = self.recording.tracks[self.body.objects()].iter();
        tracks.map(|track| Anchor { track: Some(track), point: DVec3::ZERO }.at(time)).collect()
    }

    fn color(&self, object: usize) -> Srgb {
        self.scene.objects()[self.body.objects().start + object]
            .color()
            .unwrap_or(DEFAULT_OBJECT_COLOR)
    }

    fn joint(&mut self, object: usize, break_time: Option<Duration>) -> SkinJoint {
        *self.joints.entry((object, break_time)).or_insert_with(|| {
            let index = self.body.objects().start + object;
            let name = format!("{} frame", self.scene.objects()[index].id());
            let rotation =
                self.rotations[object].expect("each object on the surface has a rotation");
            let joint = SkinJoint::new(self.document, self.translations[index], name);
            self.nodes_by_break_time.entry(break_time).or_default().push(joint.node);
            joint.turning(self.document, rotation)
        })
    }
}

/// Blender imports a face as flat if its normals equal its own, and it then stays flat as it bends.
/// A cloth starts as a plane, so its normals are tilted by 0.1°, which cannot be seen.
fn tilted(normal: DVec3) -> DVec3 {
    (normal + 0.002 * normal.any_orthonormal_vector()).normalize()
}

/// Finds how the surface has turned at each object, from the first positions to the second. The
/// rotation takes the old mean normal to the new one, and then twists about it by the mean angle of
/// the edges. An object that is in no triangle keeps its rotation.
fn fit_rotations(
    rotations: &mut [DQuat],
    positions: [&[DVec3]; 2],
    triangles: impl Iterator<Item = [usize; 3]> + Clone,
) {
    let mut normals = vec![[DVec3::ZERO; 2]; rotations.len()];
    for corners @ [a, b, c] in triangles.clone() {
        let [old, new] = positions.map(|at| (at[b] - at[a]).cross(at[c] - at[a]));
        corners
            .into_iter()
            .for_each(|it| normals[it] = [normals[it][0] + old, normals[it][1] + new]);
    }
    for (rotation, normals) in rotations.iter_mut().zip(&mut normals) {
        *normals = normals.map(DVec3::normalize_or_zero);
        if !normals.contains(&DVec3::ZERO) {
            *rotation = DQuat::from_rotation_arc(*rotation * normals[0], normals[1]) * *rotation;
        }
    }
    // Each sum has the cosine and the sine of the twist, weighted by the lengths of the edges.
    let mut twists = vec![DVec2::ZERO; rotations.len()];
    for [from, to] in triangles.flat_map(|[a, b, c]| [[a, b], [b, c], [c, a]]) {
        let ([old, new], normal) = (positions.map(|at| at[to] - at[from]), normals[from][1]);
        let old = (rotations[from] * old).reject_from(normal);
        twists[from] += DVec2::new(old.dot(new), old.cross(new).dot(normal));
    }
    for ((rotation, [_, normal]), twist) in rotations.iter_mut().zip(normals).zip(twists) {
        if twist.is_finite() {
            *rotation =
                (DQuat::from_scaled_axis(normal * twist.to_angle()) * *rotation).normalize();
        }
    }
}
