//! Computes the pose of a game entity that is rigidly attached to a simulated body or link.

use motile_physics::State;
use motile_scene::{DVec3, Scene, Stage};
use motile_timeline::{Pose, Quat, Vec3};

/// The largest coordinate that a timeline accepts. Clamping to it lets any pose become an origin.
const MAX_COORDINATES: DVec3 = DVec3::splat(1e30);

/// The position and orientation of one body at one instant.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BodyTransform {
    pub position: Vec3,
    pub orientation: Quat,
}

impl BodyTransform {
    /// The transform of a body in this state, translated by `offset`.
    pub fn new(state: &State, offset: DVec3) -> Self {
        let position = (state.position() + offset).clamp(-MAX_COORDINATES, MAX_COORDINATES);
        Self { position: position.as_vec3(), orientation: state.quaternion().as_quat() }
    }

    /// The transform of each of the stage's objects.
    pub fn capture_all(stage: &Stage) -> impl Iterator<Item = Self> {
        stage.objects().map(move |(_, state)| Self {
            position: state.position.as_vec3(),
            orientation: Pose::new(Vec3::ZERO, (state.orientation % 360.0).as_vec3()).quaternion(),
        })
    }

    /// Interpolates the orientation by normalised lerp, and keeps it exact if it does not change.
    pub fn lerp(self, next: Self, t: f32) -> Self {
        let position = self.position + (next.position - self.position) * t;
        let rotates = self.orientation != next.orientation;
        let orientation =
            if rotates { self.orientation.lerp(next.orientation, t) } else { self.orientation };
        Self { position, orientation }
    }

    /// Whether `other` is within this distance and this angle.
    pub fn is_near(self, other: Self, metres: f32, degrees: f32) -> bool {
        // For a small angle, unit quaternions are half of it apart. Unlike an arc cosine, their
        // difference keeps its precision.
        let (a, b) = (self.orientation, other.orientation);
        let radians = 2.0 * (a - b).length().min((a + b).length());
        self.position.distance(other.position) <= metres && radians <= degrees.to_radians()
    }
}

/// What an entity can be attached to. The numbers are indices of bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Carrier {
    Body(usize),
    /// The line between two bodies. It tilts even if they are point masses, which never rotate.
    Link([usize; 2]),
}

impl Carrier {
    /// The object with this id, or else the connection.
    pub fn find(scene: &Scene, id: &str) -> Option<Self> {
        let body = scene.objects().iter().position(|object| object.id() == id).map(Self::Body);
        body.or_else(|| {
            Some(Self::Link(scene.connections().iter().find(|it| it.id() == id)?.ends()))
        })
    }

    /// The transforms of its two ends. For a body, both are the body's.
    pub fn ends(self, transform_of: impl Fn(usize) -> BodyTransform) -> [BodyTransform; 2] {
        match self {
            Self::Body(index) => [transform_of(index); 2],
            Self::Link(ends) => ends.map(transform_of),
        }
    }
}

/// A pose that is fixed relative to a carrier.
#[derive(Clone, Copy, Debug)]
pub struct CarrierBinding {
    carrier: Carrier,
    /// The attached pose and the carrier's ends, at the moment of attaching.
    bind_pose: Pose,
    bind_ends: [BodyTransform; 2],
}

impl CarrierBinding {
    pub fn new(
        carrier: Carrier,
        pose: Pose,
        transform_of: impl Fn(usize) -> BodyTransform,
    ) -> Self {
        Self { carrier, bind_pose: pose, bind_ends: carrier.ends(transform_of) }
    }

    /// The velocity of the attached point: v + ω × r, where v is the velocity of the carrier's
    /// centre and r leads from there to the point. For a link, ω = d × ḋ / |d|², where d leads from
    /// end to end. The `ends` have the velocities of the bodies' origins.
    pub fn velocity(
        &self,
        [a, b]: [State; 2],
        transform_of: impl Fn(usize) -> BodyTransform,
    ) -> DVec3 {
        let span = b.position() - a.position();
        let angular_velocity = match self.carrier {
            Carrier::Body(_) => a.spin().map(f64::to_radians),
            Carrier::Link(_) if span == DVec3::ZERO => DVec3::ZERO,
            Carrier::Link(_) => span.cross(b.velocity() - a.velocity()) / span.length_squared(),
        };
        let [first, last] = self.carrier.ends(&transform_of).map(|it| it.position.as_dvec3());
        let offset = self.pose(transform_of).position.as_dvec3() - first.midpoint(last);
        let velocity = a.velocity().midpoint(b.velocity()) + angular_velocity.cross(offset);
        velocity.clamp(-MAX_COORDINATES, MAX_COORDINATES)
    }

    /// While the carrier has not rotated, the Euler angles are exactly those of the bind pose.
    pub fn pose(&self, transform_of: impl Fn(usize) -> BodyTransform) -> Pose {
        let (bind, now) = (self.bind_ends, self.carrier.ends(transform_of));
        let centre =
            |[a, b]: [BodyTransform; 2]| a.position.as_dvec3().midpoint(b.position.as_dvec3());
        let direction =
            |[a, b]: [BodyTransform; 2]| (b.position - a.position).as_dvec3().try_normalize();
        let rotation = match self.carrier {
            Carrier::Link(_) => direction(bind)
                .zip(direction(now))
                .filter(|(from, to)| from != to)
                .map(|(from, to)| shortest_arc(from, to)),
            Carrier::Body(_) if bind[0].orientation == now[0].orientation => None,
            Carrier::Body(_) => Some(now[0].orientation * bind[0].orientation.inverse()),
        };
        let offset = (self.bind_pose.position.as_dvec3() - centre(bind)).as_vec3();
        let position = |offset: Vec3| {
            (centre(now) + offset.as_dvec3()).clamp(-MAX_COORDINATES, MAX_COORDINATES).as_vec3()
        };
        match rotation {
            Some(rotation) => Pose::from_quaternion(
                position(rotation * offset),
                rotation * self.bind_pose.quaternion(),
            ),
            None => Pose::new(position(offset), self.bind_pose.rotation),
        }
    }
}

/// The smallest rotation from one unit vector to another. `atan2` keeps small angles precise.
fn shortest_arc(from: DVec3, to: DVec3) -> Quat {
    let (axis, cos) = (from.cross(to), from.dot(to));
    let unit = axis.try_normalize().unwrap_or_else(|| from.any_orthonormal_vector());
    Quat::from_axis_angle(unit.as_vec3(), axis.length().atan2(cos) as f32)
}
