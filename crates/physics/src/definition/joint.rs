//! The definition of a joint.

use std::time::Duration;

use glam::DVec3;

use super::time_function::{Corners, TimeFunction};
use super::validator::Validator;
use crate::{Error, ObjectId};

/// The motion that a [`Joint`] leaves free.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum JointKind {
    /// Turning about the axis, as a door or a wheel does.
    Hinge,
    /// Sliding along the axis, as a piston does.
    Slider,
    /// Turning in every direction, as a shoulder does.
    Ball,
    /// None.
    Weld,
}

impl JointKind {
    /// The engine's unit of the joint's position, for each of the user's.
    pub(crate) fn unit(self) -> f64 {
        if self == Self::Slider { 1.0 } else { 1_f64.to_radians() }
    }

    fn with_article(self) -> &'static str {
        match self {
            Self::Hinge => "a hinge",
            Self::Slider => "a slider",
            Self::Ball => "a ball joint",
            Self::Weld => "a weld",
        }
    }

    pub(crate) fn check_has_axis(
        self,
        validator: Validator,
        what: &'static str,
    ) -> Result<(), Error> {
        validator.exclusive(matches!(self, Self::Ball | Self::Weld), self.with_article(), what)
    }
}

/// A joint between two objects, or between one and the world. Pass it to
/// [`Builder::join`](crate::Builder::join) or [`World::join`](crate::World::join), which validate it.
///
/// The joint's *position* is the angle or the distance of the last object against the first, in
/// degrees or metres. It is 0 when the joint is made. The two objects do not collide with each other.
///
/// ```
/// use motile_physics::{Collider, Joint, JointKind, Object, World};
/// use std::time::Duration;
///
/// let mut builder = World::builder().gravity([0.0, 0.0, -9.81]);
/// let door = builder.add(Object::at([0.5, 0.0, 1.0]).shape(Collider::cuboid([1.0, 0.05, 2.0])?))?;
/// let hinge = Joint::to_world(JointKind::Hinge, door).at([0.0, 0.0, 1.0]);
/// let hinge = builder.join(hinge.limit(0.0, 90.0).motor(30.0))?;
/// let mut world = builder.build()?;
/// world.advance_to(Duration::from_secs(5))?;
/// assert!((world.joint_state(hinge)?.position - 90.0).abs() < 1e-3);
/// # Ok::<(), motile_physics::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Joint {
    pub(crate) kind: JointKind,
    pub(crate) first: Option<ObjectId>,
    pub(crate) last: ObjectId,
    pub(crate) point: Option<DVec3>,
    pub(crate) axis: DVec3,
    pub(crate) limit: Option<[f64; 2]>,
    pub(crate) cone: Option<f64>,
    pub(crate) motor: Option<f64>,
    pub(crate) servo: Option<TimeFunction<ServoTarget>>,
    pub(crate) corners: Option<Corners>,
    pub(crate) strength: f64,
    pub(crate) stiffness: f64,
    pub(crate) damping: f64,
    pub(crate) tolerance: f64,
}

impl Joint {
    /// Joins two objects as they are now.
    pub fn between(kind: JointKind, first: ObjectId, last: ObjectId) -> Self {
        Self { first: Some(first), ..Self::to_world(kind, last) }
    }

    /// Joins an object to the world, where it is now.
    pub fn to_world(kind: JointKind, object: ObjectId) -> Self {
        Self {
            kind,
            first: None,
            last: object,
            point: None,
            axis: DVec3::Z,
            limit: None,
            cone: None,
            motor: None,
            servo: None,
            corners: None,
            strength: f64::INFINITY,
            stiffness: 0.0,
            damping: 0.0,
            tolerance: f64::INFINITY,
        }
    }

    /// Sets where the joint is, in the world's coordinates. The default is the last object's position.
    pub fn at(self, point: impl Into<DVec3>) -> Self {
        Self { point: Some(point.into()), ..self }
    }

    /// Sets the axis, in the world's coordinates. It may have any length but 0. The default is Z.
    pub fn axis(self, axis: impl Into<DVec3>) -> Self {
        Self { axis: axis.into(), ..self }
    }

    /// Keeps the position of a hinge or a slider within a range, which must include 0. The stops do
    /// not bounce.
    pub fn limit(self, least: f64, most: f64) -> Self {
        Self { limit: Some([least, most]), ..self }
    }

    /// Keeps a ball joint within this many degrees of its axis. It can still twist.
    pub fn cone(self, degrees: f64) -> Self {
        Self { cone: Some(degrees), ..self }
    }

    /// Drives a hinge or a slider at this many degrees or metres per second. A speed of 0 with a
    /// [`strength`](Self::strength) is a brake, or dry friction.
    pub fn motor(self, speed: f64) -> Self {
        Self { motor: Some(speed), ..self }
    }

    /// Makes the position of a hinge or a slider follow a function of time. If its
    /// [`strength`](Self::strength) is too low, it falls behind, and catches up when it can.
    ///
    /// The engine calls `target` at arbitrary times, so the result must depend only on the time.
    pub fn servo(self, target: impl Fn(Duration) -> ServoTarget + Send + Sync + 'static) -> Self {
        Self { servo: Some(TimeFunction::new(target)), ..self }
    }

    /// Declares the breakpoints of a [servo](Self::servo)'s function, as
    /// [`Object::corners`](crate::Object::corners) does for a path.
    pub fn corners(
        self,
        next: impl Fn(Duration) -> Option<Duration> + Send + Sync + 'static,
    ) -> Self {
        Self { corners: Some(Corners::new(next)), ..self }
    }

    /// Sets the largest torque or force of the motor or the servo. The default is infinite.
    pub fn strength(self, strength: f64) -> Self {
        Self { strength, ..self }
    }

    /// Adds a spring toward position 0, in N/m or in N·m per radian.
    pub fn stiffness(self, stiffness: f64) -> Self {
        Self { stiffness, ..self }
    }

    /// Adds a damper, in N·s/m or in N·m·s per radian.
    pub fn damping(self, damping: f64) -> Self {
        Self { damping, ..self }
    }

    /// Sets the force above which the joint breaks. The default is infinite, so it never breaks.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    pub(crate) fn validate(&self, validator: Validator, now: Duration) -> Result<(), Error> {
        if self.first == Some(self.last) {
            return Err(Error::SelfConnection(self.last));
        }
        let (kind, noun) = (self.kind, self.kind.with_article());
        validator.vector("at", self.point.unwrap_or_default())?;
        validator.vector("axis", self.axis)?;
        validator.positive("axis", self.axis.abs().max_element())?;
        if let Some([least, most]) = self.limit {
            kind.check_has_axis(validator, "given a limit")?;
            validator.require(least <= 0.0, "limit", "from 0 or less", least)?;
            validator.require(most >= 0.0, "limit", "up to 0 or more", most)?;
        }
        if let Some(angle) = self.cone {
            validator.exclusive(kind != JointKind::Ball, noun, "given a cone")?;
            validator.require(
                angle > 0.0 && angle <= 180.0,
                "cone",
                "above 0, up to 180",
                angle,
            )?;
        }
        if let Some(speed) = self.motor {
            kind.check_has_axis(validator, "a motor")?;
            validator.number("motor", speed)?;
        }
        if let Some(servo) = &self.servo {
            kind.check_has_axis(validator, "a servo")?;
            validator.exclusive(self.motor.is_some(), "a motor", "a servo")?;
            servo.evaluate(now).validate(validator)?;
        }
        validator.threshold("strength", self.strength)?;
        validator.non_negative("stiffness", self.stiffness)?;
        validator.non_negative("damping", self.damping)?;
        let has_spring = self.stiffness > 0.0 || self.damping > 0.0;
        validator.exclusive(kind == JointKind::Weld && has_spring, noun, "a spring or a damper")?;
        validator.threshold("tolerance", self.tolerance)
    }
}

/// Where a [servo](Joint::servo) should be at one time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ServoTarget {
    pub(crate) position: f64,
    pub(crate) speed: f64,
}

impl ServoTarget {
    /// Creates a target in degrees or metres. `speed` must be the derivative of `position`.
    pub fn new(position: f64, speed: f64) -> Self {
        Self { position, speed }
    }

    pub(crate) fn validate(&self, validator: Validator) -> Result<(), Error> {
        validator.number("position", self.position)?;
        validator.number("speed", self.speed)
    }
}
