//! Objects and planes.

use super::Playback;
use glam::DVec3;
use motile_timeline::Pose;
use std::time::Duration;

/// An object as the file describes it. [`Stage::objects`](crate::Stage::objects) tells where it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub(crate) id: Box<str>,
    pub(crate) position: DVec3,
    pub(crate) orientation: DVec3,
    pub(crate) color: Option<[f32; 3]>,
    pub(crate) playback: Option<Playback>,
    pub(crate) is_fixed: bool,
    pub(crate) body: Body,
}

impl Object {
    /// The id, or `#n` for the nth object if it has none. No two objects share one.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Red, green and blue from 0 to 1, if the file gives them.
    pub fn color(&self) -> Option<[f32; 3]> {
        self.color
    }

    /// Metres. It is 0 for a point.
    pub fn radius(&self) -> f64 {
        self.body.radius
    }

    /// Kilograms.
    pub fn mass(&self) -> f64 {
        self.body.mass
    }

    /// Whether forces move it: it is not fixed, and plays no animation.
    pub fn is_free(&self) -> bool {
        !self.is_fixed && self.playback.is_none()
    }

    /// The pose that its timeline counts from.
    pub(crate) fn origin(&self) -> Pose {
        Pose::new(self.position.as_vec3(), self.orientation.as_vec3())
    }

    /// Where it is at time 0, after any jump with which its timeline opens.
    pub(crate) fn start(&self) -> DVec3 {
        self.playback.as_ref().map_or(self.position, |playback| {
            playback.timeline.sample(self.origin(), Duration::ZERO).position.as_dvec3()
        })
    }
}

/// What the laws need to know of an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Body {
    pub velocity: DVec3,
    pub spin: DVec3,
    pub force: DVec3,
    pub mass: f64,
    pub radius: f64,
    pub is_source: bool,
    pub is_recipient: bool,
    pub tolerance: f64,
    pub surface: Surface,
}

impl Body {
    pub const DEFAULT: Self = Self {
        velocity: DVec3::ZERO,
        spin: DVec3::ZERO,
        force: DVec3::ZERO,
        mass: 1.0,
        radius: 0.0,
        is_source: false,
        is_recipient: true,
        tolerance: f64::INFINITY,
        surface: Surface::DEFAULT,
    };
}

/// One side of a contact.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Surface {
    pub stiffness: f64,
    pub damping: f64,
    pub friction: f64,
}

impl Surface {
    pub const DEFAULT: Self = Self { stiffness: 10_000.0, damping: 10.0, friction: 0.0 };
}

/// The face of an endless fixed solid.
#[derive(Clone, Debug, PartialEq)]
pub struct Plane {
    pub(crate) position: DVec3,
    pub(crate) up: DVec3,
    pub(crate) surface: Surface,
}

impl Plane {
    /// A point on it.
    pub fn position(&self) -> DVec3 {
        self.position
    }

    /// The direction out of the solid, of length 1.
    pub fn up(&self) -> DVec3 {
        self.up
    }
}
