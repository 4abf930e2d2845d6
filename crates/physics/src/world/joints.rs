//! Making, changing and reading joints.

use glam::DVec3;

use super::World;
use super::builder::validate_joint;
use crate::definition::Validator;
use crate::mechanism::{JointPose, LinkId};
use crate::twist::Twist;
use crate::{Error, Joint, JointId, ObjectId, Part, State};

/// A joint at one time. See [`World::joint_state`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct JointState {
    /// The angle or the distance from the start, in degrees or metres. A hinge counts whole turns.
    /// For a ball joint it is the swing away from the axis, and for a weld it is 0.
    pub position: f64,
    /// The rate at which that changes, per second.
    pub speed: f64,
    /// The joint's point in the world, as each side carries it.
    pub anchors: [DVec3; 2],
    /// The unit axis in the world, as the first side carries it.
    pub axis: DVec3,
    /// The force on the last object, with that of any motor, limit, spring or damper. It is 0 if the
    /// joint is broken, or neither side is free.
    pub force: DVec3,
    /// The torque on the last object, about its anchor.
    pub torque: DVec3,
    /// Whether it has broken.
    pub is_broken: bool,
}

impl World {
    /// Adds a joint between objects as they are now. If their velocities do not suit it, they are
    /// changed as by a blow.
    ///
    /// # Errors
    /// As for [`Builder::join`](crate::Builder::join), or if the world has stopped.
    pub fn join(&mut self, joint: Joint) -> Result<JointId, Error> {
        self.check_running()?;
        let id = validate_joint(&joint, &self.solver.bodies, &self.solver.links, self.now)?;
        self.edit().add_joint(joint);
        Ok(id)
    }

    /// Removes a joint, whether broken or not.
    ///
    /// # Errors
    /// If the joint is unknown or already removed, or the world has stopped.
    pub fn unjoin(&mut self, joint: JointId) -> Result<(), Error> {
        self.check_running()?;
        let index = self.solver.links.joints.index(joint)?;
        self.edit().remove_joint(index);
        Ok(())
    }

    /// Gives a hinge or a slider a [motor](Joint::motor) with this [strength](Joint::strength), which
    /// may be infinite. It replaces any motor or servo.
    ///
    /// # Errors
    /// As for [`unjoin`](Self::unjoin), or if a number is out of range, or the joint is of another kind.
    pub fn set_motor(&mut self, joint: JointId, speed: f64, strength: f64) -> Result<(), Error> {
        self.check_running()?;
        let (index, validator) =
            (self.solver.links.joints.index(joint)?, Validator(Part::Joint(joint)));
        let data = &self.solver.links.joints.all[index];
        data.kind.check_has_axis(validator, "a motor")?;
        validator.number("motor", speed)?;
        validator.threshold("strength", strength)?;
        let motor = Some(speed * data.kind.unit());
        if (motor, strength) != (data.motor, data.strength) {
            self.edit().set_motor(index, motor, strength);
        }
        Ok(())
    }

    /// Takes away a joint's motor or servo, if it has one, so that it moves freely.
    ///
    /// # Errors
    /// As for [`unjoin`](Self::unjoin).
    pub fn stop_motor(&mut self, joint: JointId) -> Result<(), Error> {
        self.check_running()?;
        let joints = &self.solver.links.joints;
        let index = joints.index(joint)?;
        if joints.all[index].motor.is_some() || joints.servos.contains_key(&index) {
            self.edit().set_motor(index, None, f64::INFINITY);
        }
        Ok(())
    }

    /// Every joint with its first and its last object, in order of index, broken or not. The first is
    /// `None` for the world.
    pub fn joints(
        &self,
    ) -> impl ExactSizeIterator<Item = (JointId, Option<ObjectId>, ObjectId)> + '_ {
        let (bodies, joints) = (&self.solver.bodies, &self.solver.links.joints);
        joints.slots.occupied().map(move |index| {
            let [first, last] = joints.all[index].bodies.map(|body| body.map(|it| bodies.id(it)));
            (joints.id(index), first, last.expect("the last side is an object"))
        })
    }

    /// The position of a joint, and its load.
    ///
    /// # Errors
    /// If the joint has been removed, or is not from this world.
    pub fn joint_state(&self, joint: JointId) -> Result<JointState, Error> {
        let index = self.solver.links.joints.index(joint)?;
        let world = if self.solver.changes.as_ref().is_some_and(|it| it.has_other_joints) {
            self.with_current_forces()
        } else {
            self
        };
        Ok(world.current_joint(index))
    }

    pub(super) fn is_joint_broken_now(&self, joint: usize) -> bool {
        self.solver.links.joints.all[joint].broken_at.is_some_and(|time| time <= self.now)
    }

    pub(super) fn current_joint(&self, index: usize) -> JointState {
        let (joint, is_broken) =
            (&self.solver.links.joints.all[index], self.is_joint_broken_now(index));
        let states =
            joint.bodies.map(|body| body.map_or(State::default(), |it| self.current_state(it)));
        let pose = JointPose::new(joint, states.map(|state| (state.position, state.rotation)));
        let (position, jacobian) = pose.position(joint.angle);
        let speeds = states
            .iter()
            .zip(jacobian)
            .map(|(state, row)| row.linear.dot(state.velocity) + row.angular.dot(state.spin));
        let load = if is_broken {
            Twist::default()
        } else {
            self.solver.mechanisms.load(LinkId::Joint(index), self.fraction).0
        };
        JointState {
            position: position / joint.kind.unit(),
            speed: speeds.sum::<f64>() / joint.kind.unit(),
            anchors: pose.points,
            axis: pose.frames[0].z_axis,
            force: load.linear,
            torque: load.angular,
            is_broken,
        }
    }
}
