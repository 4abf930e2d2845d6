//! A rod, a string or a joint within a mechanism, and the conditions that it imposes.

use std::ops::Range;

use glam::{DQuat, DVec3};

use super::joint_geometry::{JointPose, Measure, about, lock_counts};
use crate::storage::{Bodies, JointData, Links, Span};
use crate::{JointKind, Part};

/// A servo that has fallen behind closes the gap on this time scale, in seconds.
const SERVO_TIME: f64 = 0.05;
/// The size of a rod or a muscle that has no length, in metres.
const MIN_SIZE: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum LinkId {
    Connection(usize),
    Joint(usize),
}

impl LinkId {
    pub fn part(self) -> Part {
        match self {
            Self::Connection(index) => Part::connection(index),
            Self::Joint(index) => Part::joint(index),
        }
    }

    pub(super) fn joint(self, links: &Links) -> Option<&JointData> {
        if let Self::Joint(index) = self { Some(&links.joints.all[index]) } else { None }
    }

    /// `None` is the world.
    pub fn bodies(self, links: &Links) -> [Option<usize>; 2] {
        match self {
            Self::Connection(index) => links.connections.ends(index).map(Some),
            Self::Joint(index) => links.joints.all[index].bodies,
        }
    }
}

/// What a row does with the value that it measures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// Keeps it at the goal.
    Lock,
    /// Keeps it at or above the goal. A string measures minus its length, and an upper stop minus
    /// the joint's position.
    String,
    LowerStop,
    UpperStop,
    /// Changes it at a speed, or makes it follow the goal, within the joint's strength.
    Motor,
    WeakServo,
    /// A servo of unlimited strength, which locks it to the goal.
    Servo,
    Spring,
}

impl Role {
    #[inline]
    pub fn is_one_sided(self) -> bool {
        matches!(self, Self::String | Self::LowerStop | Self::UpperStop)
    }

    pub fn is_drive(self) -> bool {
        matches!(self, Self::Motor | Self::WeakServo | Self::Servo)
    }
}

/// The state of one row, at the latest poses.
#[derive(Clone, Copy, Debug)]
pub(super) struct Condition {
    pub role: Role,
    pub is_angle: bool,
    pub value: f64,
    /// The value and the speed that it should have.
    pub goal: f64,
    pub speed: f64,
    /// The value that it should have after the drift.
    pub wanted: f64,
    /// In the latest drift, the value changed by this times dt² more than its speed accounts for.
    pub curvature: f64,
    /// The mean force of the latest step, and how much the force grew from its middle to its end.
    pub force: f64,
    pub trend: f64,
    /// The speed that a drive or a spring had after the previous step.
    pub last_speed: Option<f64>,
}

impl Condition {
    /// How far it is from holding. Motors and springs have no such error.
    #[inline]
    pub fn error(&self) -> f64 {
        match self.role {
            Role::Lock | Role::Servo => self.value - self.goal,
            role if role.is_one_sided() => (self.value - self.goal).min(0.0),
            _ => 0.0,
        }
    }

    /// The speed that it should have, with what lets a servo catch up.
    #[inline]
    pub fn wanted_speed(&self, dt: f64) -> f64 {
        if self.role == Role::WeakServo { self.speed + self.catch_up_speed(dt) } else { self.speed }
    }

    pub fn catch_up_speed(&self, dt: f64) -> f64 {
        (self.goal - self.value) / SERVO_TIME.max(2.0 * dt)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Link {
    pub id: LinkId,
    /// Its members and its rows in the mechanism's system.
    pub ends: [usize; 2],
    pub rows: Range<usize>,
    /// The length that its tolerances are relative to.
    pub size: f64,
    /// A connection's length is this times its rest length.
    pub play: f64,
    /// Whether its goals change with time.
    pub is_scripted: bool,
    pub has_route: bool,
    pub is_in_rope: bool,
    /// From the last body's centre of mass, in its coordinates.
    pub last_anchor: DVec3,
    pub tolerance: f64,
    /// Whether it broke in the present step.
    pub is_broken: bool,
    /// Under a load of 1 N, its bodies swing about their anchors at an ω² of about this.
    pub swing_response: f64,
    /// A joint's [`drive_response`].
    pub drive_response: f64,
    /// The length of a connection's shorter end, about which it swings.
    pub reach: f64,
}

/// The role of each row of a link, and whether it measures an angle.
pub(super) fn roles(id: LinkId, links: &Links) -> Vec<(Role, bool)> {
    let index = match id {
        LinkId::Joint(index) => index,
        LinkId::Connection(index) => {
            let is_string = links.connections.material[index].is_rope;
            return vec![(if is_string { Role::String } else { Role::Lock }, false)];
        }
    };
    let joint = &links.joints.all[index];
    let [translations, rotations] = lock_counts(joint.kind);
    let mut roles =
        Vec::from_iter((0..translations + rotations).map(|row| (Role::Lock, row >= translations)));
    let is_strong = joint.strength.is_infinite();
    let drive = match (links.joints.servos.contains_key(&index), joint.motor) {
        (true, _) => Some(if is_strong { Role::Servo } else { Role::WeakServo }),
        (false, motor) => motor.map(|_| Role::Motor),
    };
    // An unlimited drive would fight its stops, so it keeps within them by itself.
    let stops = [Role::LowerStop, Role::UpperStop].into_iter().zip(joint.limits);
    let stops = stops.filter(|(_, limit)| limit.is_finite() && !(drive.is_some() && is_strong));
    let springs = match joint.kind {
        _ if joint.stiffness == 0.0 && joint.damping == 0.0 => 0,
        JointKind::Ball => 3,
        _ => 1,
    };
    let others =
        stops.map(|(role, _)| role).chain(drive).chain(std::iter::repeat_n(Role::Spring, springs));
    roles.extend(others.map(|role| (role, joint.kind != JointKind::Slider)));
    roles
}

pub(super) fn size(id: LinkId, links: &Links) -> f64 {
    match id {
        LinkId::Joint(index) => links.joints.all[index].size,
        LinkId::Connection(index) => {
            Some(links.connections.rest_length[index]).filter(|&it| it > 0.0).unwrap_or(MIN_SIZE)
        }
    }
}

impl Link {
    /// Calls `visit` with each row's index and measure, with the two sides at `poses`. Returns the
    /// [`reach`](Self::reach) of a connection, and the position of a joint that needs one.
    #[inline(always)]
    pub fn measure(
        &self,
        links: &Links,
        role_of: impl Fn(usize) -> Role,
        poses: [(DVec3, DQuat); 2],
        mut visit: impl FnMut(usize, Measure),
    ) -> f64 {
        let joint = match self.id {
            LinkId::Joint(index) => &links.joints.all[index],
            LinkId::Connection(index) => {
                let route =
                    if self.has_route { links.connections.routes.get(&index) } else { None };
                let span = Span::new(route, [poses[0].0, poses[1].0], || [poses[0].1, poses[1].1]);
                visit(self.rows.start, (-span.length, [span.wrench(0, 1.0), span.wrench(1, 1.0)]));
                return span.end_length;
            }
        };
        let pose = JointPose::new(joint, poses);
        let lock_count: usize = lock_counts(joint.kind).iter().sum();
        (0..lock_count).for_each(|row| visit(self.rows.start + row, pose.lock(row)));
        let (position, jacobian) = pose.position(joint.angle);
        for row in self.rows.start + lock_count..self.rows.end {
            let measure = match role_of(row) {
                Role::UpperStop => (-position, jacobian.map(|it| it * -1.0)),
                Role::Spring if joint.kind == JointKind::Ball => {
                    let axis = DVec3::AXES[self.rows.end - 1 - row];
                    about(pose.rotation_vector().dot(axis), axis)
                }
                _ => (position, jacobian),
            };
            visit(row, measure);
        }
        position
    }

    /// A row's goal and its speed: now, or at the end of the coming step.
    pub fn goal(&self, condition: &Condition, links: &Links, is_upcoming: bool) -> (f64, f64) {
        let index = match self.id {
            LinkId::Joint(index) => index,
            LinkId::Connection(index) => {
                let rest = match links.connections.muscles.get(&index) {
                    Some(muscle) if is_upcoming => muscle.upcoming(),
                    _ => links.connections.prescribed_rest_lengths(index)[1],
                };
                return (-rest.length * self.play, -rest.rate * self.play);
            }
        };
        let joint = &links.joints.all[index];
        match condition.role {
            Role::LowerStop => (joint.limits[0], 0.0),
            Role::UpperStop => (-joint.limits[1], 0.0),
            Role::Motor => (0.0, motor_speed(joint, condition.value)),
            Role::Servo | Role::WeakServo => {
                let servo = &links.joints.servos[&index];
                let target = if is_upcoming { servo.upcoming() } else { servo.current };
                let position = target.position.clamp(joint.limits[0], joint.limits[1]);
                (position, if position == target.position { target.speed } else { 0.0 })
            }
            Role::Lock | Role::String | Role::Spring => (0.0, 0.0),
        }
    }

    pub fn joint<'a>(&self, links: &'a Links) -> Option<&'a JointData> {
        self.id.joint(links)
    }
}

/// An unlimited motor stops by itself within this fraction of a metre or a radian from a limit.
fn motor_speed(joint: &JointData, position: f64) -> f64 {
    const AT_LIMIT: f64 = 1e-5;
    let speed = joint.motor.unwrap_or(0.0);
    let room = if speed > 0.0 { joint.limits[1] - position } else { position - joint.limits[0] };
    if joint.strength.is_infinite() && room < AT_LIMIT { 0.0 } else { speed }
}

/// An upper bound on a joint's acceleration under a unit of its own force. A body that turns about a
/// distant joint must also swing its mass, as far as the other side holds the joint still.
pub(super) fn drive_response(joint: &JointData, bodies: &Bodies) -> f64 {
    let inverse_mass: f64 =
        joint.bodies.iter().flatten().map(|&body| bodies.inverse_mass[body]).sum();
    let response = |side: usize| {
        let Some(body) = joint.bodies[side].filter(|&body| bodies.is_free(body)) else {
            return 0.0;
        };
        let (axis, moments) = (joint.frames[side] * DVec3::Z, bodies.principal_inertia(body).1);
        if joint.kind == JointKind::Ball {
            return moments.min_element().recip();
        }
        let moment = bodies.spin_momentum(body, DQuat::IDENTITY, axis).dot(axis);
        (moment + joint.anchors[side].cross(axis).length_squared() / inverse_mass).recip()
    };
    if joint.kind == JointKind::Slider { inverse_mass } else { response(0) + response(1) }
}
