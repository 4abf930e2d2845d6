//! Objects and planes.

use super::{Amount, Attachment, Member, Playback};
use crate::stage;
use glam::DVec3;
use motile_timeline::Pose;

/// An object as the file describes it. [`Stage::objects`](crate::Stage::objects) tells where it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub(crate) position: DVec3,
    pub(crate) velocity: DVec3,
    pub(crate) mass: f64,
    pub(crate) radius: f64,
    pub(crate) traits: Member<Traits>,
}

/// What is commonly the same for many objects.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Traits {
    pub orientation: DVec3,
    pub color: Option<[f32; 3]>,
    pub playback: Option<Playback>,
    pub attachment: Option<Attachment>,
    pub is_fixed: bool,
    pub body: Body,
}

impl Object {
    pub(crate) const DEFAULT_MASS: f64 = 1.0;

    /// The id, or `#n` for the nth object if it has none. No two objects share one.
    pub fn id(&self) -> &str {
        self.traits.name()
    }

    /// Red, green and blue from 0 to 1, if the file gives them.
    pub fn color(&self) -> Option<[f32; 3]> {
        self.traits.color
    }

    /// Metres. It is 0 for a point.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// Kilograms.
    pub fn mass(&self) -> f64 {
        self.mass
    }

    /// Whether forces move it: it is not fixed, and not scripted.
    pub fn is_free(&self) -> bool {
        !self.traits.is_fixed && !self.is_scripted()
    }

    /// Whether it plays an animation, is attached to a group, or trails a leader.
    pub fn is_scripted(&self) -> bool {
        self.traits.playback.is_some() || self.traits.attachment.is_some()
    }

    /// Whether the file says anything of it that only the physics needs.
    pub(crate) fn is_physical(&self) -> bool {
        (self.velocity, self.mass, self.radius) != (DVec3::ZERO, Self::DEFAULT_MASS, 0.0)
            || self.traits.body != Body::default()
    }

    /// The pose that its timeline counts from.
    pub(crate) fn origin(&self) -> Pose {
        Pose::new(self.position.as_vec3(), self.traits.orientation.as_vec3())
    }

    /// Where its own timeline has it at time 0. A group, a leader or a stagger may change that.
    pub(crate) fn start(&self) -> DVec3 {
        self.traits.playback.as_ref().map_or(self.position, |playback| {
            stage::first_pose(self.origin(), playback).position.as_dvec3()
        })
    }
}

/// What else the laws need to know of an object.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Body {
    pub spin: DVec3,
    pub force: DVec3,
    pub is_source: Option<bool>,
    pub is_recipient: Option<bool>,
    pub tolerance: Option<Amount>,
    pub surface: Surface,
}

/// One side of a contact.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Surface {
    pub stiffness: Option<Amount>,
    pub damping: Option<Amount>,
    pub friction: Option<Amount>,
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
