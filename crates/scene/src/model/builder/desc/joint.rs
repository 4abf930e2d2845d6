//! The description of a joint.

use super::PlaybackDesc;
use crate::model::builder::{BuildError, ranges, rules};
use crate::model::{JointKind, JointProperties, PackedF64};
use glam::DVec3;
use std::time::Duration;

/// Describes a joint for [`SceneBuilder::join`](crate::SceneBuilder::join) or
/// [`join_to_world`](crate::SceneBuilder::join_to_world).
///
/// Its position is that of the last object against the first, and is 0 at time 0. It is in degrees
/// for a hinge, and in metres for a slider. Two objects do not collide while they are joined.
///
/// ```
/// use motile_scene::{Collider, JointDesc, JointKind, ObjectDesc, Scene};
///
/// let mut builder = Scene::builder();
/// let door = ObjectDesc::at([0.5, 0.0, 1.0]).shape(Collider::cuboid([1.0, 0.05, 2.0])?);
/// let door = builder.add(door)?;
/// let hinge = JointDesc::new(JointKind::Hinge).at([0.0, 0.0, 1.0]).limit(0.0, 110.0);
/// builder.join_to_world(door, hinge.motor(30.0).strength(20.0))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct JointDesc {
    pub(in crate::model::builder) id: Option<String>,
    pub(in crate::model::builder) properties: JointProperties,
    pub(in crate::model::builder) servo: Option<PlaybackDesc>,
}

impl JointDesc {
    /// A joint at the last object's position and about Z, which moves freely and never breaks.
    pub fn new(kind: JointKind) -> Self {
        let properties = JointProperties {
            kind,
            at: None,
            axis: DVec3::Z,
            limit: None,
            cone: None,
            motor_speed: None,
            strength: None,
            stiffness: None,
            damping: None,
            tolerance: None,
            phase: Duration::ZERO,
        };
        Self { id: None, properties, servo: None }
    }

    /// Sets the id: 1 to 1,000 bytes, unique among the joints, with no control character but tab.
    /// The nth joint without an id is called `joint#n`.
    pub fn id(mut self, id: impl Into<String>) -> Self {
        self.id = Some(id.into());
        self
    }

    /// Sets where it is in the world at time 0. The default is the last object's position.
    pub fn at(mut self, point: impl Into<DVec3>) -> Self {
        self.properties.at = Some(point.into());
        self
    }

    /// Sets its axis in the world at time 0. The default is Z.
    pub fn axis(mut self, direction: impl Into<DVec3>) -> Self {
        self.properties.axis = direction.into();
        self
    }

    /// Limits the position of a hinge or a slider. The range must include 0.
    pub fn limit(mut self, least: f64, most: f64) -> Self {
        self.properties.limit = Some([least, most].map(PackedF64::new));
        self
    }

    /// Limits how far a ball joint swings away from its axis, to above 0 and up to 180 degrees.
    pub fn cone(mut self, degrees: f64) -> Self {
        self.properties.cone = Some(PackedF64::new(degrees));
        self
    }

    /// Drives a hinge or a slider at this many degrees or metres a second.
    pub fn motor(mut self, speed: f64) -> Self {
        self.properties.motor_speed = Some(PackedF64::new(speed));
        self
    }

    /// Drives a hinge or a slider to the x of an animation, which starts at 0. It takes the same
    /// options as a [muscle](crate::ConnectionDesc::muscle). A joint cannot also have a motor.
    pub fn servo(mut self, playback: impl Into<PlaybackDesc>) -> Self {
        self.servo = Some(playback.into());
        self
    }

    /// Sets how long a [servo](Self::servo) has already played at time 0.
    pub fn phase(mut self, phase: Duration) -> Self {
        self.properties.phase = phase;
        self
    }

    /// Sets the greatest torque or force of the motor or the servo. The default is infinite.
    pub fn strength(mut self, strength: f64) -> Self {
        self.properties.strength = Some(PackedF64::new(strength));
        self
    }

    /// Adds a spring toward the start, in N/m or N·m per radian. A weld cannot have one.
    pub fn stiffness(mut self, stiffness: f64) -> Self {
        self.properties.stiffness = Some(PackedF64::new(stiffness));
        self
    }

    /// Adds a damper, in N·s/m or N·m·s per radian. A weld cannot have one.
    pub fn damping(mut self, damping: f64) -> Self {
        self.properties.damping = Some(PackedF64::new(damping));
        self
    }

    /// Sets the force in newtons above which it breaks permanently. The default is infinite.
    pub fn tolerance(mut self, force: f64) -> Self {
        self.properties.tolerance = Some(PackedF64::new(force));
        self
    }

    pub(in crate::model::builder) fn validate(&self) -> Result<(), BuildError> {
        let it = &self.properties;
        ranges::check_id(self.id.as_deref(), ranges::MAX_ID_BYTES)?;
        ranges::COORDINATE.check_vector("at", it.at)?;
        ranges::unit_direction("axis", it.axis)?;
        ranges::COORDINATE.check("limit", it.limit.into_iter().flatten())?;
        ranges::CONE.check("cone", it.cone)?;
        ranges::COORDINATE.check("motor", it.motor_speed)?;
        ranges::THRESHOLD.check("strength", it.strength)?;
        ranges::COEFFICIENT.check("stiffness", it.stiffness)?;
        ranges::COEFFICIENT.check("damping", it.damping)?;
        ranges::THRESHOLD.check("tolerance", it.tolerance)?;
        ranges::check_time("phase", it.phase)?;
        self.servo.iter().try_for_each(|servo| servo.validate_for("a servo"))?;

        let (has_motor, has_servo) = (it.motor_speed.is_some(), self.servo.is_some());
        let (is_axial, moves) = (rules::is_axial(it.kind), it.kind != JointKind::Weld);
        for (property, is_given, applies) in [
            ("limit", it.limit.is_some(), is_axial),
            ("cone", it.cone.is_some(), it.kind == JointKind::Ball),
            ("motor", has_motor, is_axial),
            ("servo", has_servo, is_axial),
            ("stiffness", it.stiffness.is_some(), moves),
            ("damping", it.damping.is_some(), moves),
        ] {
            rules::check_joint_property(it.kind, property, applies || !is_given)?;
        }
        it.limit.iter().try_for_each(|limit| rules::check_limit(limit.map(PackedF64::get)))?;
        rules::check_exclusive(has_motor && has_servo, ["motor", "servo"])?;
        rules::check_strength(it.strength.is_some(), has_motor || has_servo)
    }
}
