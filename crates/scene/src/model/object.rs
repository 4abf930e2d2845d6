//! Objects, their attachments to one another, and planes.

use super::{BatchEntry, ObjectShape, PackedF64, Playback};
use glam::{DQuat, DVec3, Vec3};
use motile_math::euler;
use motile_physics::Collider;
use motile_timeline::Pose;

/// An object as the scene describes it. [`Stage::objects`](crate::Stage::objects) gives its state
/// during a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub(crate) position: DVec3,
    pub(crate) velocity: DVec3,
    pub(crate) mass: f64,
    pub(crate) radius: f64,
    pub(crate) properties: BatchEntry<ObjectProperties>,
}

impl Object {
    pub(crate) const DEFAULT_MASS: f64 = 1.0;

    /// The id, or `#n` for the nth object if it has none. It is unique among the objects.
    pub fn id(&self) -> &str {
        self.properties.id()
    }

    /// Red, green and blue from 0 to 1, if the scene gives a colour.
    pub fn color(&self) -> Option<[f32; 3]> {
        self.properties.color
    }

    /// The position of its origin at the start, before any animation.
    pub fn position(&self) -> DVec3 {
        self.position
    }

    /// Its angles at the start, before any animation.
    pub fn orientation(&self) -> DVec3 {
        self.properties.orientation
    }

    /// The radius in metres. It is 0 unless the object is a sphere.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// The shape. It is `None` for a point, and for a sphere that is not hollow.
    pub fn collider(&self) -> Option<&Collider> {
        self.properties.shape.as_ref().map(|shape| &shape.collider)
    }

    /// For each piece of a compound, its colour if the scene gives it one of its own. It is empty
    /// for every other shape.
    pub fn piece_colors(&self) -> &[Option<[f32; 3]>] {
        self.properties.shape.as_ref().map_or(&[], ObjectShape::piece_colors)
    }

    /// Whether it collides with other things.
    pub fn is_solid(&self) -> bool {
        self.properties.physical.is_solid.unwrap_or(true)
    }

    /// The mass in kilograms, whether the scene gives it or a density.
    pub fn mass(&self) -> f64 {
        self.mass
    }

    /// Whether forces move it (a dynamic body): it is neither fixed nor scripted.
    pub fn is_free(&self) -> bool {
        !self.properties.is_fixed && !self.is_scripted()
    }

    /// Whether timelines move it (a kinematic body): it plays an animation, is attached to a
    /// group, or trails a leader.
    pub fn is_scripted(&self) -> bool {
        self.properties.playback.is_some() || self.properties.attachment.is_some()
    }

    /// Whether any property that only the physics reads differs from its default. A collider and
    /// `is_solid` do not count, because they matter only where something is free.
    pub(crate) fn needs_physics(&self) -> bool {
        (self.velocity, self.mass, self.radius) != (DVec3::ZERO, Self::DEFAULT_MASS, 0.0)
            || PhysicalProperties { is_solid: None, ..self.properties.physical }
                != PhysicalProperties::default()
    }

    pub(crate) fn is_point(&self) -> bool {
        self.radius == 0.0 && self.properties.shape.is_none()
    }

    /// The radius of a sphere about its position that contains it, however it is turned.
    pub(crate) fn bounding_radius(&self) -> f64 {
        match self.collider().filter(|_| self.radius == 0.0).map(Collider::bounds) {
            Some([low, high]) => low.abs().max(high.abs()).length(),
            None => self.radius,
        }
    }

    /// Where `anchor`, a point in its own coordinates, is in the given pose. The default is its
    /// centre of mass.
    pub(crate) fn world_point(
        &self,
        anchor: Option<DVec3>,
        position: DVec3,
        rotation: impl Fn() -> DQuat,
    ) -> DVec3 {
        match anchor.or_else(|| self.collider().map(Collider::center_of_mass)) {
            None | Some(DVec3::ZERO) => position,
            Some(point) => position + rotation() * point,
        }
    }

    /// The pose to which its timeline is relative.
    pub(crate) fn origin(&self) -> Pose {
        Pose::new(self.position.as_vec3(), self.properties.orientation.as_vec3())
    }

    /// Its pose at time 0 under its own timeline, ignoring any group, leader or stagger.
    pub(crate) fn initial_pose(&self) -> (DVec3, DQuat) {
        let (position, angles) = self.initial_position_and_angles();
        (position, euler::to_quaternion(angles))
    }

    /// The [`world_point`](Self::world_point) in its [initial pose](Self::initial_pose).
    pub(crate) fn initial_point(&self, anchor: Option<DVec3>) -> DVec3 {
        let (position, angles) = self.initial_position_and_angles();
        self.world_point(anchor, position, || euler::to_quaternion(angles))
    }

    fn initial_position_and_angles(&self) -> (DVec3, DVec3) {
        match &self.properties.playback {
            Some(playback) => {
                let pose = playback.initial_pose(self.origin());
                (pose.position.as_dvec3(), pose.rotation.as_dvec3())
            }
            None => (self.position, self.properties.orientation),
        }
    }
}

/// The properties that many objects commonly share, and that are therefore stored per batch.
#[derive(Clone, Debug, PartialEq)]
pub struct ObjectProperties {
    pub orientation: DVec3,
    pub color: Option<[f32; 3]>,
    pub shape: Option<ObjectShape>,
    pub playback: Option<Playback>,
    pub attachment: Option<ObjectAttachment>,
    pub is_fixed: bool,
    pub physical: PhysicalProperties,
}

/// The shared properties that only the physics reads. `None` means the physics' default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct PhysicalProperties {
    pub spin: DVec3,
    pub force: DVec3,
    pub is_gravity_source: Option<bool>,
    pub is_gravity_recipient: Option<bool>,
    pub is_solid: Option<bool>,
    pub tolerance: Option<PackedF64>,
    pub contact: ContactProperties,
}

/// The contact material of an object or a plane. `None` means the physics' default.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ContactProperties {
    pub stiffness: Option<PackedF64>,
    pub damping: Option<PackedF64>,
    pub friction: Option<PackedF64>,
    pub bounce: Option<PackedF64>,
    pub rolling: Option<PackedF64>,
}

/// An object's link to its parent: the group that carries it, or the leader that it trails.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ObjectAttachment {
    /// An index into the scene's objects.
    pub parent: u32,
    pub kind: AttachmentKind,
}

/// How an object follows its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AttachmentKind {
    /// It moves and rotates with the parent.
    Rigid,
    /// It hangs from this pivot, in its own coordinates, and does not rotate with the parent.
    Upright(Vec3),
    /// It follows the parent's path this many metres behind. `None` means their initial distance.
    Trail(Option<f32>),
}

impl AttachmentKind {
    pub fn is_trail(self) -> bool {
        matches!(self, Self::Trail(_))
    }
}

/// The surface of an infinite, fixed half-space.
#[derive(Clone, Debug, PartialEq)]
pub struct Plane {
    pub(crate) position: DVec3,
    pub(crate) up: DVec3,
    pub(crate) contact: ContactProperties,
}

impl Plane {
    /// A point on the plane.
    pub fn position(&self) -> DVec3 {
        self.position
    }

    /// The unit normal, which points out of the solid.
    pub fn up(&self) -> DVec3 {
        self.up
    }
}
