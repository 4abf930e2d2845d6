//! The bodies, links and joints of a world, as scripts know them.

use super::definitions::{BodyDefinition, JointDefinition, LinkDefinition, Surface};
use super::rest::RestDetector;
use super::shape::Shape;
use super::steering::Leader;
use crate::pawn::Cell;
use motile_physics::{ConnectionId, JointId, ObjectId};
use motile_timeline::{Handle, Vec3};

#[derive(Clone, Copy, PartialEq)]
pub enum MemberKind {
    Body,
    Link,
    Joint,
}

impl MemberKind {
    pub fn with_article(self) -> &'static str {
        match self {
            Self::Body => "a body",
            Self::Link => "a link",
            Self::Joint => "a joint",
        }
    }
}

/// Where a member came from, and so how `OA_WorldReset` makes it again.
#[derive(Clone, Copy)]
pub enum Origin<Id, Definition> {
    /// It has this id in the world as that was loaded.
    Scene(Id),
    Script(Definition),
}

/// What moves a body.
#[derive(Clone, Copy)]
pub enum Role {
    Free,
    Fixed,
    /// It is one of a scene's animated objects, or a group of them.
    Animated,
    /// It follows an animator.
    Follower(Leader),
    /// It is a player or a vehicle.
    Pusher,
}

pub struct Body {
    /// `None` for a pusher that is far from all free bodies, and so is left out of the engine.
    pub object: Option<ObjectId>,
    pub origin: Origin<ObjectId, BodyDefinition>,
    pub shape: Shape,
    pub role: Role,
    /// What `OA_BodySetSurface` has set.
    pub surface: Option<Surface>,
    /// If the place where it was added was crowded: that place, and the one that it got.
    pub displacement: Option<[Vec3; 2]>,
    /// Only a free body has one.
    pub rest: Option<RestDetector>,
    /// Its links and joints.
    pub attachments: Vec<Cell>,
    /// The animators that are tied to it, or to one of its links.
    pub animators: Vec<Handle>,
}

impl Body {
    pub fn new(origin: Origin<ObjectId, BodyDefinition>, shape: Shape, role: Role) -> Self {
        let (attachments, animators) = (Vec::new(), Vec::new());
        Self {
            object: None,
            origin,
            shape,
            role,
            surface: None,
            displacement: None,
            rest: None,
            attachments,
            animators,
        }
    }

    pub fn is_free(&self) -> bool {
        matches!(self.role, Role::Free)
    }

    /// Whether anything depends on its staying in the engine.
    pub fn is_in_use(&self) -> bool {
        !self.attachments.is_empty() || !self.animators.is_empty() || self.surface.is_some()
    }
}

pub struct Link {
    pub id: ConnectionId,
    pub origin: Origin<ConnectionId, LinkDefinition>,
    pub bodies: [Cell; 2],
}

pub struct Joint {
    pub id: JointId,
    pub origin: Origin<JointId, JointDefinition>,
    pub body: Cell,
    /// `None` for the world.
    pub base: Option<Cell>,
    /// The speed and the strength that `OA_JointSetMotor` has set.
    pub motor: Option<[f64; 2]>,
}
