//! An animation under construction: a timeline, and the smallest x at which any of its nodes ends.
//!
//! A muscle uses an animation's x as its rest length, which must not be negative. A servo uses it
//! as its joint's position.

use super::{BuildError, CopyBudget, ranges};
use motile_timeline::{EventKind, Node, Pool, Pose, Timeline, Vec3};
use std::time::Duration;

/// The duration at which a timeline saturates.
const MAX_DURATION: Duration = Duration::from_nanos(u64::MAX);

#[derive(Clone, Default)]
pub struct Animation {
    timeline: Timeline,
    /// Whether any node so far moves to an absolute position. From then on, x does not depend on
    /// the origin.
    is_absolute: bool,
    /// The smallest x at the end of a node before the first absolute one, relative to the origin.
    min_relative_x: f32,
    /// The smallest x at the end of any later node. Both minimums are at most 0.
    min_absolute_x: f32,
    /// Whether any node ends at another x than the origin's, and at other angles.
    moves_x: bool,
    rotates: bool,
}

impl Animation {
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    /// Adds a node. `is_absolute` says whether it ends at a position that is independent of where
    /// it starts. After [`BuildError::AnimationTooLong`], the node has been added.
    pub fn push(&mut self, node: Node, is_absolute: bool) -> Result<(), BuildError> {
        let was_saturated = self.timeline.duration() == MAX_DURATION;
        let result = self.timeline.push(node);
        self.is_absolute |= is_absolute;
        let end = self.timeline.sample(Pose::default(), Duration::MAX);
        self.record_x(end.position.x);
        self.moves_x |= end.position.x != 0.0;
        self.rotates |= end.rotation != Vec3::ZERO;
        result.map_err(BuildError::InvalidNode)?;
        if self.timeline.duration() == MAX_DURATION && !was_saturated {
            return Err(BuildError::AnimationTooLong);
        }
        Ok(())
    }

    /// Adds a copy of `inner`. With a `lag`, it starts that long after the previous node starts.
    pub fn append(
        &mut self,
        inner: &Self,
        lag: Option<Duration>,
        budget: &mut CopyBudget,
    ) -> Result<(), BuildError> {
        budget.charge(inner.timeline.memory_usage())?;
        self.record_x(self.end_x() + inner.min_relative_x);
        self.min_absolute_x = self.min_absolute_x.min(inner.min_absolute_x);
        self.moves_x |= inner.moves_x;
        self.rotates |= inner.rotates;
        let node = Node::nest(inner.timeline.clone());
        self.push(lag.into_iter().fold(node, Node::with_previous), inner.is_absolute)
    }

    /// Checks that no node ends at a negative x, for a muscle whose x starts at `initial_length`.
    pub fn check_muscle(&self, initial_length: f64) -> Result<(), BuildError> {
        if initial_length as f32 + self.min_relative_x < 0.0 || self.min_absolute_x < 0.0 {
            return Err(BuildError::NegativeMuscleLength { initial_length });
        }
        Ok(())
    }

    /// A `rotate` is the natural first guess for a hinge, and would silently hold it still.
    pub fn check_servo(&self) -> Result<(), BuildError> {
        if self.rotates && !self.moves_x { Err(BuildError::ServoOnlyRotates) } else { Ok(()) }
    }

    fn end_x(&self) -> f32 {
        self.timeline.sample(Pose::default(), Duration::MAX).position.x
    }

    fn record_x(&mut self, x: f32) {
        let min =
            if self.is_absolute { &mut self.min_absolute_x } else { &mut self.min_relative_x };
        *min = min.min(x);
    }

    /// Adds a node that comes from a Rust caller, and checks the names of its events.
    ///
    /// A [`Node`] does not expose its contents, so this finds out what it needs by playing the
    /// node on its own.
    pub fn push_opaque(&mut self, node: Node) -> Result<(), BuildError> {
        // Far enough for the difference to survive rounding at the largest valid coordinate.
        const SHIFT: f32 = 1e27;

        let alone = Timeline::from_nodes([node.clone()]).map_err(BuildError::InvalidNode)?;
        let end = |origin| alone.sample(Pose::at([origin; 3]), Duration::MAX).position;
        let is_absolute = (end(SHIFT) - end(0.0)).abs().max_element() < SHIFT / 2.0;
        check_event_names(alone)?;
        self.push(node, is_absolute)
    }
}

fn check_event_names(timeline: Timeline) -> Result<(), BuildError> {
    let (mut pool, duration) = (Pool::new(), timeline.duration());
    let animator = pool.insert(Pose::default(), timeline).map_err(BuildError::InvalidNode)?;
    pool.play(animator).map_err(BuildError::InvalidNode)?;
    pool.tick(duration).try_for_each(|event| match event.kind {
        EventKind::Named(name) => ranges::check_id(Some(&name), ranges::MAX_ID_BYTES),
        _ => Ok(()),
    })
}
