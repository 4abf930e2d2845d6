//! What a node does, as the user gave it.

use super::{Path, Recording};
use crate::space::{Exact, check_range};
use crate::{Error, Timeline};
use glam::Vec3;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    Change {
        position: Change,
        rotation: Change,
    },
    Event(Arc<str>),
    Label(Arc<str>),
    MoveLocal(Vec3),
    Turn {
        pivot: Vec3,
        axis: Vec3,
        degrees: f32,
        /// Whether the pivot and the axis are in the object's own coordinates.
        is_local: bool,
    },
    Follow(Path),
    LookAt(Vec3),
    Retarget {
        position: Vec3,
        rotation: Option<Vec3>,
        /// The rates at which it sets off, if not those of the nodes before it.
        launch: Option<Box<Exact>>,
    },
    Replay(Recording),
    Nested(Timeline),
}

/// What a node does to the position or to the rotation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    By(Vec3),
    To(Vec3),
    /// To these angles, plus the whole turns that make the way shortest.
    ShortWayTo(Vec3),
}

pub const KEEP: Change = Change::By(Vec3::ZERO);

impl Change {
    pub fn value(self) -> Vec3 {
        let (Self::By(value) | Self::To(value) | Self::ShortWayTo(value)) = self;
        value
    }
}

impl Action {
    pub fn check(&self) -> Result<(), Error> {
        let check = |vectors: &[Vec3]| vectors.iter().try_for_each(|it| check_range(it.as_dvec3()));
        match *self {
            Self::Change { position, rotation } => check(&[position.value(), rotation.value()]),
            Self::MoveLocal(vector) | Self::LookAt(vector) => check(&[vector]),
            Self::Turn { axis: Vec3::ZERO, .. } => Err(Error::NoAxis),
            Self::Turn { pivot, axis, degrees, .. } => check(&[pivot, axis, Vec3::splat(degrees)]),
            Self::Retarget { position, rotation, .. } => {
                check(&[position, rotation.unwrap_or_default()])
            }
            Self::Follow(ref path) => path.check(),
            Self::Nested(ref timeline) => timeline.check_nestable(),
            Self::Event(_) | Self::Label(_) | Self::Replay(_) => Ok(()),
        }
    }

    /// Its changes to the position and to the rotation, if it is that simple.
    pub fn changes(&self) -> Option<(Change, Change)> {
        match *self {
            Self::Change { position, rotation } => Some((position, rotation)),
            Self::Event(_) | Self::Label(_) => Some((KEEP, KEEP)),
            _ => None,
        }
    }
}
