//! Adds joints to a builder, and finds where they are on their objects.

use super::handles::TaggedIndex;
use super::{
    BuildError, ErrorHandler, JointDesc, JointHandle, MAX_JOINTS, ObjectHandle, SceneBuilder,
    ranges, rules,
};
use crate::model::{Joint, JointProperties, Object};
use glam::{DQuat, DVec3};

impl SceneBuilder {
    /// Joins two objects. The joint's position is that of `last` against `first`.
    ///
    /// # Errors
    /// If a number is out of range, the id is invalid or in use, a handle is invalid, the objects
    /// are the same, a property does not apply to this kind of joint, the limit leaves out the
    /// start, or there are 1,000,000 joints already.
    pub fn join(
        &mut self,
        first: ObjectHandle,
        last: ObjectHandle,
        desc: JointDesc,
    ) -> Result<JointHandle, BuildError> {
        let (first, last) = (self.object_index(first)?, self.object_index(last)?);
        rules::check_joined([first, last])?;
        self.add_joint((Some(first), last), desc)
    }

    /// Joins an object to the world, which does not move.
    ///
    /// # Errors
    /// As for [`join`](Self::join).
    pub fn join_to_world(
        &mut self,
        object: ObjectHandle,
        desc: JointDesc,
    ) -> Result<JointHandle, BuildError> {
        self.add_joint((None, self.object_index(object)?), desc)
    }

    fn add_joint(
        &mut self,
        objects: (Option<usize>, usize),
        desc: JointDesc,
    ) -> Result<JointHandle, BuildError> {
        desc.validate()?;
        self.check_animation(desc.servo.as_ref())?;
        if self.joints.len() == MAX_JOINTS {
            let count = MAX_JOINTS + 1;
            return Err(BuildError::TooMany { what: "joints", count, max: MAX_JOINTS });
        }
        self.transaction(|builder| {
            builder.joint_ids.declare(desc.id.as_deref())?;
            builder.join_with(objects, desc, Err)
        })
    }

    /// Adds a joint that has been declared in `joint_ids`.
    pub(crate) fn join_with(
        &mut self,
        (first, last): (Option<usize>, usize),
        JointDesc { properties, servo, .. }: JointDesc,
        mut on_error: impl ErrorHandler,
    ) -> Result<JointHandle, BuildError> {
        if let Some(servo) = &servo {
            self.reserve_animators_with(servo, 1, &mut on_error)?;
            servo.animation(&self.animations).check_servo().or_else(on_error)?;
        }
        let index = self.joints.len();
        let axis = ranges::unit_direction("axis", properties.axis).expect("the caller checked it");
        self.joints.push(Joint {
            id: self.joint_ids.id(index).into(),
            first: first.map(|index| index as u32),
            last: last as u32,
            properties: JointProperties { axis, ..properties },
            servo: servo.map(|servo| servo.resolve(&self.animations).into()),
            // `build` sets these. Reading an object here would end its batch.
            anchors: Default::default(),
            axes: Default::default(),
        });
        Ok(JointHandle(TaggedIndex::new(self.tag, index)))
    }
}

/// Converts a joint's point and axis to the coordinates of its objects.
pub fn anchor(joint: &mut Joint, objects: &[Object]) {
    let (first, last) = joint.objects();
    let first = first.map_or((DVec3::ZERO, DQuat::IDENTITY), |it| objects[it].initial_pose());
    let poses = [first, objects[last].initial_pose()];
    let point = joint.properties.at.unwrap_or(poses[1].0);
    joint.anchors = poses.map(|(position, rotation)| rotation.inverse() * (point - position));
    joint.axes = poses.map(|(_, rotation)| rotation.inverse() * joint.properties.axis);
}
