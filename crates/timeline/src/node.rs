//! The steps that a timeline is made of.

use crate::{Easing, Pose};
use glam::Vec3;
use std::{sync::Arc, time::Duration};

/// One step of a [`Timeline`](crate::Timeline). Its values are checked when it joins one.
///
/// A move or turn of zero duration applies its end value at once.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub(crate) position: Change,
    pub(crate) rotation: Change,
    pub(crate) duration: Duration,
    pub(crate) easing: Easing,
    pub(crate) event: Option<Arc<str>>,
}

/// What a node does to the position or to the rotation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Change {
    By(Vec3),
    To(Vec3),
    /// To these angles, plus the whole turns that make the way shortest.
    ShortWayTo(Vec3),
}

const KEEP: Change = Change::By(Vec3::ZERO);

impl Node {
    fn new(position: Change, rotation: Change, duration: Duration, easing: Easing) -> Self {
        Self { position, rotation, duration, easing, event: None }
    }

    /// Moves to a position.
    pub fn move_to(position: impl Into<Vec3>, duration: Duration, easing: Easing) -> Self {
        Self::new(Change::To(position.into()), KEEP, duration, easing)
    }

    /// Moves along the world's axes, from where the node before it ends.
    pub fn move_by(offset: impl Into<Vec3>, duration: Duration, easing: Easing) -> Self {
        Self::new(Change::By(offset.into()), KEEP, duration, easing)
    }

    /// Turns the short way on each axis: from 350 to 10 it ends at 370. A tie turns +180.
    pub fn rotate_to(angles: impl Into<Vec3>, duration: Duration, easing: Easing) -> Self {
        Self::new(KEEP, Change::ShortWayTo(angles.into()), duration, easing)
    }

    /// Turns by the whole of each angle: 720 is two turns.
    pub fn rotate_by(angles: impl Into<Vec3>, duration: Duration, easing: Easing) -> Self {
        Self::new(KEEP, Change::By(angles.into()), duration, easing)
    }

    /// [`move_to`](Self::move_to) and [`rotate_to`](Self::rotate_to) together.
    pub fn transform_to(pose: Pose, duration: Duration, easing: Easing) -> Self {
        Self::new(Change::To(pose.position), Change::ShortWayTo(pose.rotation), duration, easing)
    }

    /// [`move_by`](Self::move_by) and [`rotate_by`](Self::rotate_by) together.
    pub fn transform_by(change: Pose, duration: Duration, easing: Easing) -> Self {
        Self::new(Change::By(change.position), Change::By(change.rotation), duration, easing)
    }

    /// Jumps to a position, in no time.
    pub fn set_position(position: impl Into<Vec3>) -> Self {
        Self::move_to(position, Duration::ZERO, Easing::Linear)
    }

    /// Jumps to exactly these angles, in no time.
    pub fn set_rotation(angles: impl Into<Vec3>) -> Self {
        Self::new(KEEP, Change::To(angles.into()), Duration::ZERO, Easing::Linear)
    }

    /// Holds the pose.
    pub fn wait(duration: Duration) -> Self {
        Self::new(KEEP, KEEP, duration, Easing::Linear)
    }

    /// Reports [`EventKind::Named`](crate::EventKind::Named), in no time.
    pub fn event(name: impl Into<Arc<str>>) -> Self {
        Self { event: Some(name.into()), ..Self::wait(Duration::ZERO) }
    }
}
