//! The state and properties of all joints. Angles are in radians.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use glam::{DQuat, DVec3};

use super::bodies::Bodies;
use super::slots::{Slots, put};
use crate::definition::{Corners, TimeFunction, Validator};
use crate::{Error, Joint, JointId, JointKind, Part, ServoTarget, State};

/// A joint must be able to turn a point, so the point gets a radius of gyration of this fraction of
/// its distance from the joint. That changes a pendulum's period by half its square.
const POINT_GYRATION: f64 = 0.002;
/// The spring or the cone of a ball joint twists the point against that inertia alone, which needs short steps.
const SPRUNG_POINT_GYRATION: f64 = 0.03;
/// The size of a joint between points that are in one place, in metres.
const DEFAULT_SIZE: f64 = 0.1;

#[derive(Clone, Debug)]
pub(crate) struct JointData {
    pub kind: JointKind,
    /// `None` is the world.
    pub bodies: [Option<usize>; 2],
    /// For each side in its own coordinates: the joint's place from the centre of mass, and a frame
    /// whose Z is the axis. The two sides agree at position 0.
    pub anchors: [DVec3; 2],
    pub frames: [DQuat; 2],
    /// The length that its tolerances are relative to.
    pub size: f64,
    /// For a ball joint, the second is the angle of the cone.
    pub limits: [f64; 2],
    pub motor: Option<f64>,
    pub strength: f64,
    pub stiffness: f64,
    pub damping: f64,
    pub tolerance: f64,
    /// A hinge's angle at the end of the latest step, which counts the whole turns.
    pub angle: f64,
    /// A break at the end of the latest step can still be undone.
    pub broken_at: Option<Duration>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Joints {
    pub slots: Slots,
    pub all: Vec<JointData>,
    pub servos: BTreeMap<usize, Servo>,
    /// The joints that broke in the latest step.
    pub new_breaks: Vec<usize>,
    /// Each joint under each of its bodies: that body, the other one or `usize::MAX`, and the joint.
    by_body: BTreeSet<[usize; 3]>,
}

impl Joints {
    pub fn id(&self, joint: usize) -> JointId {
        JointId(self.slots.key(joint))
    }

    pub fn index(&self, id: JointId) -> Result<usize, Error> {
        self.slots.find(id.0, Part::Joint(id))
    }

    /// Stores a validated joint, with the bodies as they are at the time `now`.
    pub fn insert(&mut self, joint: Joint, bodies: &mut Bodies, now: Duration) {
        let (index, unit) = (self.slots.occupy(), joint.kind.unit());
        let (last, ends) = (joint.last.index(), [joint.first, Some(joint.last)]);
        let ends = ends.map(|end| end.map(|id| id.index()));
        let point = joint
            .point
            .unwrap_or_else(|| bodies.state(last).of_point(-bodies.center_of_mass(last)).position);
        let states = ends.map(|end| end.map_or(State::default(), |body| bodies.state(body)));
        let axis = (joint.axis / joint.axis.abs().max_element()).normalize();
        let frame = DQuat::from_rotation_arc(DVec3::Z, axis);

        let reach = |body: usize| {
            bodies.position[body].distance(point).max(bodies.shape(body).bounding_radius())
        };
        let reaches = ends.into_iter().flatten().map(reach).filter(|&reach| reach > 0.0);
        let size = reaches.reduce(f64::min).unwrap_or(DEFAULT_SIZE);
        let is_sprung_ball =
            joint.kind == JointKind::Ball && (joint.stiffness > 0.0 || joint.cone.is_some());
        let gyration = if is_sprung_ball { SPRUNG_POINT_GYRATION } else { POINT_GYRATION };
        for body in ends.into_iter().flatten() {
            bodies.mark_jointed(body, gyration * size.max(bodies.position[body].distance(point)));
        }

        let cone =
            joint.cone.filter(|&angle| angle < 180.0).map(|angle| [f64::NEG_INFINITY, angle]);
        let limits = joint.limit.or(cone).unwrap_or([f64::NEG_INFINITY, f64::INFINITY]);
        let data = JointData {
            kind: joint.kind,
            bodies: ends,
            anchors: states.map(|state| state.rotation.inverse() * (point - state.position)),
            frames: states.map(|state| state.rotation.inverse() * frame),
            size,
            limits: limits.map(|limit| limit * unit),
            motor: joint.motor.map(|speed| speed * unit),
            strength: joint.strength,
            stiffness: joint.stiffness,
            damping: joint.damping,
            tolerance: joint.tolerance,
            angle: 0.0,
            broken_at: None,
        };
        put(&mut self.all, index, data);
        self.by_body.extend(entries(index, ends));
        if let Some(function) = joint.servo {
            let current = scaled(function.evaluate(now), unit);
            let (corners, cache) = (joint.corners, (now, current));
            self.servos
                .insert(index, Servo { joint: index, corners, current, function, unit, cache });
        }
    }

    /// Leaves a broken joint in the slot.
    pub fn remove(&mut self, joint: usize) {
        self.all[joint].broken_at = Some(Duration::ZERO);
        self.servos.remove(&joint);
        entries(joint, self.all[joint].bodies).for_each(|entry| _ = self.by_body.remove(&entry));
        self.slots.vacate(joint);
    }

    pub fn intact(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.all.len()).filter(|&joint| self.all[joint].broken_at.is_none())
    }

    /// The joints of `body`, intact or not.
    pub fn of_body(&self, body: usize) -> impl Iterator<Item = usize> + '_ {
        self.by_body.range([body, 0, 0]..[body + 1, 0, 0]).map(|&[.., joint]| joint)
    }

    /// The joints between two bodies, intact or not.
    pub fn between(&self, a: usize, b: usize) -> impl Iterator<Item = usize> + '_ {
        self.by_body.range([a, b, 0]..[a, b + 1, 0]).map(|&[.., joint]| joint)
    }

    /// Advances each servo's target to `time`.
    pub fn update_servos(&mut self, time: Duration) -> Result<(), Error> {
        for servo in self.servos.values_mut() {
            servo.current = servo.evaluate(time)?;
        }
        Ok(())
    }
}

fn entries(joint: usize, [a, b]: [Option<usize>; 2]) -> impl Iterator<Item = [usize; 3]> {
    let entry = move |(own, other): (Option<usize>, Option<usize>)| {
        Some([own?, other.unwrap_or(usize::MAX), joint])
    };
    [(a, b), (b, a)].into_iter().filter_map(entry)
}

/// The target of a joint whose position is a function of time.
#[derive(Clone, Debug)]
pub(crate) struct Servo {
    pub joint: usize,
    pub corners: Option<Corners>,
    pub current: ServoTarget,
    function: TimeFunction<ServoTarget>,
    unit: f64,
    /// The latest evaluation of `function`.
    cache: (Duration, ServoTarget),
}

impl Servo {
    pub fn evaluate(&mut self, time: Duration) -> Result<ServoTarget, Error> {
        if self.cache.0 != time {
            let target = self.function.evaluate(time);
            target.validate(Validator(Part::joint(self.joint)))?;
            self.cache = (time, scaled(target, self.unit));
        }
        Ok(self.cache.1)
    }

    /// The result of the latest call of [`evaluate`](Self::evaluate).
    pub fn upcoming(&self) -> ServoTarget {
        self.cache.1
    }
}

fn scaled(target: ServoTarget, unit: f64) -> ServoTarget {
    ServoTarget::new(target.position * unit, target.speed * unit)
}
