//! The style of joints, and of the connections that are coils or strings or have anchors.

use super::solids::FittingOwner;
use motile_scene::appearance::{self, Fitting, Route};
use motile_scene::{JointKind, Scene};

/// The glyph of a joint.
#[derive(Debug)]
pub struct JointStyle {
    /// The radius of the glyph's body.
    pub radius: f64,
    /// Its first object, or `None` for the world, and its last.
    pub objects: [Option<usize>; 2],
    /// Whether its axis means anything: it is a hinge, a slider, or a ball joint with a cone.
    pub has_axis: bool,
    /// The radius of a bar between its anchors, if it has one.
    pub(crate) link_radius: Option<f64>,
}

#[derive(Default)]
pub struct Mechanisms {
    pub routes: Vec<Route>,
    pub joints: Vec<JointStyle>,
    pub fittings: Vec<(FittingOwner, Fitting)>,
}

impl Mechanisms {
    /// There are none if the scene lists the shapes to draw.
    pub fn new(scene: &Scene, scene_size: f64) -> Self {
        if !scene.graphics().draws_everything() {
            return Self::default();
        }
        let routes = appearance::routes(scene);
        let wheels = routes.iter().flat_map(|it| appearance::pulley_wheels(scene, it, scene_size));
        let mut fittings: Vec<_> = wheels.map(|wheel| (FittingOwner::Pulley, wheel)).collect();
        let joints = scene.joints().iter().enumerate().map(|(index, joint)| {
            let glyph = appearance::joint_glyph(scene, joint, scene_size);
            fittings.extend(glyph.fittings.into_iter().map(|it| (FittingOwner::Joint(index), it)));
            let (first, last) = joint.objects();
            JointStyle {
                radius: glyph.radius,
                objects: [first, Some(last)],
                has_axis: matches!(joint.kind(), JointKind::Hinge | JointKind::Slider)
                    || joint.cone().is_some(),
                link_radius: glyph.link_radius,
            }
        });
        Self { joints: joints.collect(), routes, fittings }
    }
}
