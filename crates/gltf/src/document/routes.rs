//! The connections that are more than a rod between two objects: coils, slack strings, and
//! whatever has anchors or pulleys. Each has joints of its own.

use super::builder::{AnimatedTranslation, DocumentBuilder, LINE_COLOR};
use super::derived_motion::{Anchor, rotation_curves, sample_times, translation_curve};
use super::skins::{SkinBuilder, SkinJoint};
use super::tubes;
use crate::recording::RecordedMotion;
use glam::DVec3;
use gltf_json::{Index, Node};
use motile_scene::Scene;
use motile_scene::appearance::{
    self, ARM_COLOR, Coil, Route, RouteLook, STRING_SCALE, TubeRing, curve_frames,
};
use std::time::Duration;

pub struct RouteBuilder<'a> {
    document: &'a mut DocumentBuilder,
    scene: &'a Scene,
    recording: &'a RecordedMotion,
    /// One for each object.
    translations: &'a [AnimatedTranslation],
    rod_radius: f64,
    /// The z of the highest horizontal plane, or minus infinity.
    floor_z: f64,
    skins: SkinBuilder,
    joints: Vec<Index<Node>>,
}

impl<'a> RouteBuilder<'a> {
    pub fn new(
        document: &'a mut DocumentBuilder,
        scene: &'a Scene,
        recording: &'a RecordedMotion,
        translations: &'a [AnimatedTranslation],
        rod_radius: f64,
    ) -> Self {
        let floors = scene.planes().iter().filter(|plane| plane.up() == DVec3::Z);
        let floor_z = floors.map(|plane| plane.position().z).fold(f64::NEG_INFINITY, f64::max);
        let (skins, joints) = (SkinBuilder::new("connections"), Vec::new());
        Self { document, scene, recording, translations, rod_radius, floor_z, skins, joints }
    }

    /// Returns the nodes of the joints, to which the caller must give a parent.
    pub fn finish(mut self) -> Vec<Index<Node>> {
        self.skins.flush(self.document);
        self.joints
    }

    pub fn add_route(&mut self, route: &Route) {
        let (name, first_joint) =
            (self.scene.connections()[route.connection].id(), self.joints.len());
        let anchors = [0, 1].map(|end| self.anchor(Some(route.objects[end]), route.anchors[end]));
        let ends =
            [0, 1].map(|end| self.add_anchor(Some(route.objects[end]), route.anchors[end], name));
        match route.look {
            RouteLook::Coil(coil) if !self.scene.graphics().is_wireframe() => {
                self.add_coil(coil, anchors, ends)
            }
            RouteLook::String { .. } => self.add_string(route, anchors, ends, name),
            _ => self.add_rod(ends, self.rod_radius, LINE_COLOR),
        }
        self.hide_from(first_joint, self.recording.break_times.get(&route.connection));
    }

    /// Adds the bar between the two anchors of each slider.
    pub fn add_slider_links(&mut self, scene_size: f64) {
        for (index, joint) in self.scene.joints().iter().enumerate() {
            let glyph = appearance::joint_glyph(self.scene, joint, scene_size);
            let Some(radius) = glyph.link_radius else { continue };
            let ((first, last), first_joint) = (joint.objects(), self.joints.len());
            let ends = [0, 1].map(|side| {
                self.add_anchor([first, Some(last)][side], joint.anchors()[side], joint.id())
            });
            self.add_rod(ends, radius, ARM_COLOR);
            self.hide_from(first_joint, self.recording.joint_break_times.get(&index));
        }
    }

    /// Both joints turn with the coil's axis. Blending them then stretches the helix, and each ring
    /// of the wire has one weight, so the wire keeps its thickness.
    fn add_coil(&mut self, coil: Coil, anchors: [Anchor<'_>; 2], ends: [SkinJoint; 2]) {
        let (times, ends_at) = (sample_times(&anchors), |time| anchors.map(|it| it.at(time)));
        let curves = rotation_curves(&times, |index| vec![coil.frame(ends_at(times[index]))]);
        let rotation = self.document.add_rotation(&curves[0]);
        let joints = ends.map(|joint| joint.turning(self.document, rotation));
        let (weights, points): (Vec<_>, Vec<_>) = coil.points(ends_at(Duration::ZERO)).unzip();
        let frames = curve_frames(&points, coil.frame(ends_at(Duration::ZERO)));
        let rings = (points.iter().zip(frames)).map(|(&center, frame)| TubeRing {
            center,
            frame,
            radius: coil.wire_radius(),
        });
        let rings: Vec<_> = weights.into_iter().map(|weight| weight as f32).zip(rings).collect();
        let (vertices, indices) = tubes::mesh(&rings, [true; 2], 1.0);
        self.skins.add_smooth(self.document, joints, (&vertices, &indices), LINE_COLOR);
    }

    /// A leg that is ever slack gets a third joint, which is the control point of its parabola.
    fn add_string(
        &mut self,
        route: &Route,
        anchors: [Anchor<'_>; 2],
        ends: [SkinJoint; 2],
        name: &str,
    ) {
        let pulleys = route.pulleys.iter().map(|&point| self.add_anchor(None, point, name));
        let joints: Vec<_> = [ends[0]].into_iter().chain(pulleys).chain([ends[1]]).collect();
        let (radius, tolerance) =
            (STRING_SCALE * self.rod_radius, self.tolerance(route.objects[0]));
        // The keyframes' own error must not count as slack.
        let length = self
            .recording
            .string_lengths
            .get(&route.connection)
            .map_or(0.0, |it| it - 2.0 * tolerance);
        let times = sample_times(&anchors);
        let legs_at = |&time: &Duration| {
            route.legs(anchors.map(|it| it.at(time)), length, self.floor_z + radius)
        };
        let samples: Vec<_> = times.iter().map(legs_at).collect();
        for (leg, pair) in joints.windows(2).enumerate() {
            if samples.iter().all(|legs| legs[leg].1 == DVec3::ZERO) {
                self.add_rod([pair[0], pair[1]], radius, LINE_COLOR);
                continue;
            }
            let curve = translation_curve(&times, tolerance, |index| {
                let ([from, to], sag) = samples[index][leg];
                from.midpoint(to) + 2.0 * sag
            });
            let motion = self.document.add_translation(&curve);
            let control = self.add_joint(motion, name);
            self.skins.add_curved_rod(
                self.document,
                [pair[0], control, pair[1]],
                radius,
                LINE_COLOR,
            );
        }
    }

    fn add_rod(&mut self, ends: [SkinJoint; 2], radius: f64, color: [f32; 3]) {
        self.skins.add_rod(self.document, ends, [(0.0, radius), (1.0, radius)], color);
    }

    fn anchor(&self, object: Option<usize>, point: DVec3) -> Anchor<'a> {
        Anchor { track: object.map(|index| &self.recording.tracks[index]), point }
    }

    fn tolerance(&self, object: usize) -> f64 {
        self.recording.tracks[object].translation.tolerance()
    }

    /// Adds a joint that follows a point of an object, or stays at a point of the world.
    fn add_anchor(&mut self, object: Option<usize>, point: DVec3, name: &str) -> SkinJoint {
        let motion = match object {
            Some(index) if point == DVec3::ZERO => self.translations[index],
            _ => {
                let anchor = self.anchor(object, point);
                let (times, tolerance) =
                    (sample_times(&[anchor]), self.tolerance(object.unwrap_or(0)));
                let curve =
                    translation_curve(&times, tolerance / 2.0, |index| anchor.at(times[index]));
                self.document.add_translation(&curve)
            }
        };
        self.add_joint(motion, name)
    }

    fn add_joint(&mut self, motion: AnimatedTranslation, name: &str) -> SkinJoint {
        let joint = SkinJoint::new(self.document, motion, format!("{name} anchor"));
        self.joints.push(joint.node);
        joint
    }

    /// Scaling the joints to zero leaves their mesh no thickness.
    fn hide_from(&mut self, first_joint: usize, break_time: Option<&Duration>) {
        if let Some(&time) = break_time {
            self.document.hide_at(&self.joints[first_joint..], time);
        }
    }
}
