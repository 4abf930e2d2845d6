//! Draws joints and pulleys.

use crate::draw_list::DrawList;
use crate::style::{FittingOwner, SceneStyle, palette};
use glam::DVec3;
use motile_scene::appearance::ARM_COLOR;
use motile_scene::{ObjectState, Stage};

/// Where a joint's glyph is, in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointPose {
    /// The joint's point on its last object.
    pub position: DVec3,
    /// A unit vector.
    pub axis: DVec3,
}

/// Returns the pose of each of the style's joints, or `None` for one that is broken.
pub fn draw(
    list: &mut DrawList,
    style: &SceneStyle,
    stage: &Stage,
    states: &[ObjectState],
) -> Vec<Option<JointPose>> {
    let mut poses = Vec::with_capacity(style.joints.len());
    for (joint, (_, state)) in style.joints.iter().zip(stage.joints()) {
        let pose = JointPose { position: state.anchors[1], axis: state.axis };
        poses.push((!state.is_broken).then_some(pose));
        if let Some(radius) = joint.link_radius.filter(|_| !state.is_broken) {
            list.cylinder(state.anchors, radius, palette::from_normalized(ARM_COLOR));
        }
    }
    for part in &style.solid_parts.fittings {
        if matches!(part.owner, FittingOwner::Joint(index) if poses[index].is_none()) {
            continue;
        }
        let fitting = &part.fitting;
        let carrier = fitting.object.map(|it| (states[it].position, states[it].quaternion()));
        let (origin, rotation) = carrier.unwrap_or_default();
        let pose = (origin + rotation * fitting.position, rotation * fitting.rotation);
        let color = palette::from_normalized(fitting.color);
        match part.mesh {
            None => list.sphere(pose, part.size.scale.x, color, false),
            Some(mesh) => list.shape(mesh, pose, part.size, color, false),
        }
    }
    poses
}
