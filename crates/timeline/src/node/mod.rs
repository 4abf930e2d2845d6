//! The steps that a timeline is made of.

mod action;
mod path;
mod recording;

pub(crate) use action::{Action, Change, KEEP};
pub use path::Path;
pub use recording::Recording;

use crate::playback::nanos;
use crate::{Easing, Error, Pose, Timeline};
use glam::Vec3;
use std::{sync::Arc, time::Duration};

/// One step of a [`Timeline`]. Its values are checked when it joins one.
///
/// A move or turn of zero duration applies its end value at once.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub(crate) action: Action,
    pub(crate) length: Length,
    pub(crate) easing: Easing,
    /// How long after the start of the node before it this one starts, if it does not wait.
    pub(crate) lag: Option<u64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Length {
    Nanos(u64),
    Speed(f32),
}

impl Node {
    pub(crate) fn of(action: Action, duration: Duration, easing: Easing) -> Self {
        Self { action, length: Length::Nanos(nanos(duration)), easing, lag: None }
    }

    fn new(position: Change, rotation: Change, duration: Duration, easing: Easing) -> Self {
        Self::of(Action::Change { position, rotation }, duration, easing)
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
        Self::of(Action::Event(name.into()), Duration::ZERO, Easing::Linear)
    }

    /// Names this place for [`Pool::seek_label`](crate::Pool::seek_label), in no time.
    pub fn label(name: impl Into<Arc<str>>) -> Self {
        Self::of(Action::Label(name.into()), Duration::ZERO, Easing::Linear)
    }

    /// Moves along the object's own axes, as they are when the node starts.
    pub fn move_local(offset: impl Into<Vec3>, duration: Duration, easing: Easing) -> Self {
        Self::of(Action::MoveLocal(offset.into()), duration, easing)
    }

    /// Swings about a pivot and an axis in the object's own coordinates. A positive angle is
    /// anticlockwise, seen from where the axis points.
    ///
    /// ```
    /// use motile_timeline::{Easing, Node, Pose, Timeline, Vec3};
    /// use std::time::Duration;
    ///
    /// // The door is 2 m wide, and has its origin in the middle.
    /// let second = Duration::from_secs(1);
    /// let open = Node::hinge([-1.0, 0.0, 0.0], Vec3::Z, 90.0, second, Easing::OutQuad);
    /// let end = Timeline::from_nodes([open])?.sample(Pose::default(), second);
    /// assert!(end.position.abs_diff_eq(Vec3::new(-1.0, 1.0, 0.0), 1e-6));
    /// assert_eq!(end.rotation.z, 90.0);
    /// # Ok::<(), motile_timeline::Error>(())
    /// ```
    pub fn hinge(
        pivot: impl Into<Vec3>,
        axis: impl Into<Vec3>,
        degrees: f32,
        duration: Duration,
        easing: Easing,
    ) -> Self {
        let (pivot, axis) = (pivot.into(), axis.into());
        Self::of(Action::Turn { pivot, axis, degrees, is_local: true }, duration, easing)
    }

    /// As [`hinge`](Self::hinge), with the pivot and the axis in the world's coordinates.
    pub fn orbit(
        pivot: impl Into<Vec3>,
        axis: impl Into<Vec3>,
        degrees: f32,
        duration: Duration,
        easing: Easing,
    ) -> Self {
        let (pivot, axis) = (pivot.into(), axis.into());
        Self::of(Action::Turn { pivot, axis, degrees, is_local: false }, duration, easing)
    }

    /// Travels a path. The easing gives the share of its length, so a linear one is even speed.
    pub fn follow(path: Path, duration: Duration, easing: Easing) -> Self {
        Self::of(Action::Follow(path), duration, easing)
    }

    /// Moves the point that the object looks at. Its +Y then stays on that point, with no roll,
    /// until a node sets its rotation. Passing right over or under the point, it turns round gradually.
    pub fn look_at(point: impl Into<Vec3>, duration: Duration, easing: Easing) -> Self {
        Self::of(Action::LookAt(point.into()), duration, easing)
    }

    /// Takes over from the nodes before it, at their position and velocity, and comes to rest at a
    /// new position. It turns the short way to `rotation`, or else lets any turning die away. It
    /// does not overshoot a position or an angle that it is heading for, but arrives early.
    ///
    /// Start it in mid-move by [`with_previous`](Self::with_previous). For an animator that is
    /// playing, see [`Pool::retarget`](crate::Pool::retarget).
    pub fn retarget(position: impl Into<Vec3>, rotation: Option<Vec3>, duration: Duration) -> Self {
        let action = Action::Retarget { position: position.into(), rotation, launch: None };
        Self::of(action, duration, Easing::Linear)
    }

    /// Plays a recording from where the object is.
    pub fn replay(recording: Recording) -> Self {
        let duration = Duration::from_nanos(recording.length());
        Self::of(Action::Replay(recording), duration, Easing::Linear)
    }

    /// All the nodes of another timeline. They are numbered one by one, but count as one node for
    /// [`with_previous`](Self::with_previous).
    pub fn nest(timeline: Timeline) -> Self {
        Self::of(Action::Nested(timeline), Duration::ZERO, Easing::Linear)
    }

    /// Starts `lag` after the start of the node before it. The next node that does not do so waits
    /// for them all. The changes of nodes that overlap add up.
    ///
    /// ```
    /// use motile_timeline::{Easing, Node, Pose, Timeline};
    /// use std::time::Duration;
    ///
    /// let s = Duration::from_secs;
    /// let both = Timeline::from_nodes([
    ///     Node::move_by([0.0, 0.0, 4.0], s(2), Easing::Linear),
    ///     Node::rotate_by([0.0, 0.0, 90.0], s(3), Easing::Linear).with_previous(s(0)),
    /// ])?;
    /// assert_eq!(both.duration(), s(3));
    /// assert_eq!(both.sample(Pose::default(), s(1)), Pose::new([0.0, 0.0, 2.0], [0.0, 0.0, 30.0]));
    /// # Ok::<(), motile_timeline::Error>(())
    /// ```
    #[must_use]
    pub fn with_previous(self, lag: Duration) -> Self {
        Self { lag: Some(nanos(lag)), ..self }
    }

    /// Takes the duration from a mean speed: metres a second, or degrees a second for a hinge, an
    /// orbit or a node that only turns. A node with no way to go takes no time.
    #[must_use]
    pub fn at_speed(self, speed: f32) -> Self {
        Self { length: Length::Speed(speed), ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        if let Length::Speed(speed) = self.length {
            let rule = "a node's speed must be a finite number above 0";
            Error::check(speed, f32::MIN_POSITIVE..=f32::MAX, rule)?;
        }
        self.action.check()
    }

    /// Whether it can be resolved with no origin, and follows the node before it.
    pub(crate) fn is_plain(&self) -> bool {
        let is_simple = match &self.action {
            Action::Nested(timeline) => timeline.is_plain(),
            action => action.changes().is_some() && matches!(self.length, Length::Nanos(_)),
        };
        is_simple && self.lag.is_none()
    }
}
