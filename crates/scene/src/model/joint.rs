//! Joints: hinges, sliders, ball joints and welds.

use super::{PackedF64, Playback};
use glam::DVec3;
use motile_physics::JointKind;
use std::time::Duration;

/// A joint as the scene describes it. [`Stage::joints`](crate::Stage::joints) gives its position
/// and its force during a run.
///
/// ```
/// use motile_scene::{DVec3, JointKind, Scene};
///
/// let scene = Scene::parse(
///     "object { id { door } box { 1 0.05 2 } position { 0.5 0 1 } }
///      joint { connect { door } type { hinge } at { 0 0 1 } limit { 0 110 } }",
/// )?;
/// let hinge = &scene.joints()[0];
/// assert_eq!((hinge.kind(), hinge.objects()), (JointKind::Hinge, (None, 0)));
/// assert_eq!(hinge.anchors(), [DVec3::new(0.0, 0.0, 1.0), DVec3::new(-0.5, 0.0, 0.0)]);
/// # Ok::<(), motile_scene::SceneError>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    pub(crate) id: Box<str>,
    pub(crate) first: Option<u32>,
    pub(crate) last: u32,
    pub(crate) properties: JointProperties,
    pub(crate) servo: Option<Box<Playback>>,
    pub(crate) anchors: [DVec3; 2],
    pub(crate) axes: [DVec3; 2],
}

/// The plain values of a joint. `None` means the physics' default.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointProperties {
    pub kind: JointKind,
    /// In the world, at time 0.
    pub at: Option<DVec3>,
    /// In the world, at time 0. It is a unit vector in a finished scene.
    pub axis: DVec3,
    pub limit: Option<[PackedF64; 2]>,
    pub cone: Option<PackedF64>,
    pub motor_speed: Option<PackedF64>,
    pub strength: Option<PackedF64>,
    pub stiffness: Option<PackedF64>,
    pub damping: Option<PackedF64>,
    pub tolerance: Option<PackedF64>,
    /// How long the servo has already played at time 0.
    pub phase: Duration,
}

impl Joint {
    /// The id, or `joint#n` for the nth joint if it has none. It is unique among the joints.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The kind of joint.
    pub fn kind(&self) -> JointKind {
        self.properties.kind
    }

    /// The indices in [`Scene::objects`](crate::Scene::objects) of its first and its last object.
    /// The first is `None` if the last is joined to the world.
    pub fn objects(&self) -> (Option<usize>, usize) {
        (self.first.map(|index| index as usize), self.last as usize)
    }

    /// Its point in the first and in the last object's own coordinates, or in the world's where
    /// there is no object.
    ///
    /// This ignores any jump that a group or a leader makes at time 0.
    /// [`Stage::joints`](crate::Stage::joints) does not.
    pub fn anchors(&self) -> [DVec3; 2] {
        self.anchors
    }

    /// Its axis as a unit vector, in the same coordinates as [`anchors`](Self::anchors).
    pub fn axes(&self) -> [DVec3; 2] {
        self.axes
    }

    /// The least and the most that a hinge can turn, in degrees, or a slider can move, in metres.
    pub fn limit(&self) -> Option<[f64; 2]> {
        self.properties.limit.map(|limit| limit.map(PackedF64::get))
    }

    /// The most that a ball joint can swing away from its axis, in degrees.
    pub fn cone(&self) -> Option<f64> {
        self.properties.cone.map(PackedF64::get)
    }

    /// Whether it has a motor or a servo.
    pub fn is_driven(&self) -> bool {
        self.properties.motor_speed.is_some() || self.servo.is_some()
    }
}
