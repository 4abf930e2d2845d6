//! A shared list of nodes, and the pose that it gives at any time.

mod key;

use crate::playback::nanos;
use crate::{Easing, Error, Node, Pose};
use glam::DVec3;
use key::{Key, Winding};
use std::{sync::Arc, time::Duration};

/// Nodes in order, each starting when the one before it ends.
///
/// A timeline has no origin, so it serves as a template. Clones share their memory, and changing
/// one never touches the others.
///
/// ```
/// use motile_timeline::{Easing, Node, Pose, Timeline};
/// use std::time::Duration;
///
/// let second = Duration::from_secs(1);
/// let turn = Timeline::from_nodes([Node::rotate_to([0.0, 0.0, 10.0], second, Easing::Linear)])?;
/// let origin = Pose::new([0.0; 3], [0.0, 0.0, 350.0]);
/// assert_eq!(turn.sample(origin, second).rotation.z, 370.0);
/// # Ok::<(), motile_timeline::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Timeline(Arc<Table>);

#[derive(Clone, Debug, Default, PartialEq)]
struct Table {
    entries: Vec<Entry>,
    winding: Winding,
    length: u64,
}

/// A node in its place. Times are nanoseconds from the timeline's start.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    pub start: u64,
    pub end: u64,
    pub easing: Easing,
    pub event: Option<Arc<str>>,
    /// Whether the pose is the same throughout, whatever the origin.
    pub is_still: bool,
    end_key: Key,
}

impl Entry {
    /// The share of the node's time that has passed. Only for a node that takes time.
    #[inline]
    pub fn progress(&self, time: u64) -> f64 {
        (time - self.start) as f64 / (self.end - self.start) as f64
    }
}

impl Timeline {
    /// The most nodes that a timeline holds.
    pub const MAX_NODES: usize = 1 << 24;

    /// An empty timeline.
    pub fn new() -> Self {
        Self::default()
    }

    /// A timeline of these nodes. Fails as [`push`](Self::push) does.
    pub fn from_nodes(nodes: impl IntoIterator<Item = Node>) -> Result<Self, Error> {
        let mut timeline = Self::new();
        nodes.into_iter().try_for_each(|node| timeline.push(node))?;
        Ok(timeline)
    }

    /// Adds a node at the end. The duration saturates at 2⁶⁴ ns, or 584 years.
    ///
    /// # Errors
    /// [`Error::InvalidValue`] and [`Error::TooManyNodes`].
    pub fn push(&mut self, node: Node) -> Result<(), Error> {
        if self.len() == Self::MAX_NODES {
            return Err(Error::TooManyNodes);
        }
        let mut winding = self.0.winding;
        let start_key = self.key_before(self.len());
        let end_key = start_key.after(node.position, node.rotation, &mut winding)?;

        let table = Arc::make_mut(&mut self.0);
        let start = table.length;
        let end = start.saturating_add(nanos(node.duration));
        let Node { easing, event, .. } = node;
        let is_still = end_key == start_key || easing == Easing::Step;
        table.entries.push(Entry { start, end, easing, event, is_still, end_key });
        table.winding = winding;
        table.length = end;
        Ok(())
    }

    /// The number of nodes.
    pub fn len(&self) -> usize {
        self.0.entries.len()
    }

    /// Whether there are no nodes.
    pub fn is_empty(&self) -> bool {
        self.0.entries.is_empty()
    }

    /// The length of one pass.
    pub fn duration(&self) -> Duration {
        Duration::from_nanos(self.length())
    }

    /// The pose at `time`, with the nodes that take no time applied up to and at that instant.
    /// Past the end it is the end pose.
    pub fn sample(&self, origin: Pose, time: Duration) -> Pose {
        self.pose(&origin, nanos(time))
    }

    #[inline]
    pub(crate) fn length(&self) -> u64 {
        self.0.length
    }

    #[inline]
    pub(crate) fn entries(&self) -> &[Entry] {
        &self.0.entries
    }

    /// The node with start ≤ time < end, or the number of nodes from the timeline's end on.
    #[inline]
    pub(crate) fn index_at(&self, time: u64) -> usize {
        self.0.entries.partition_point(|entry| entry.end <= time)
    }

    /// The pose before the node at `index`, which may be one past the last.
    #[inline(always)]
    pub(crate) fn key(&self, origin: &Pose, index: usize) -> Pose {
        match index.checked_sub(1) {
            Some(before) => self.0.entries[before].end_key.resolve(origin, &self.0.winding),
            None => *origin,
        }
    }

    fn key_before(&self, index: usize) -> Key {
        index.checked_sub(1).map_or(Key::default(), |before| self.0.entries[before].end_key)
    }

    /// The position of [`key`](Self::key), before it is rounded.
    pub(crate) fn key_position(&self, origin: &Pose, index: usize) -> DVec3 {
        self.key_before(index).position(origin, &self.0.winding)
    }

    /// The position of [`pose`](Self::pose), before it is rounded.
    pub(crate) fn position(&self, origin: &Pose, time: u64) -> DVec3 {
        let index = self.index_at(time);
        let from = self.key_position(origin, index);
        self.0.entries.get(index).map_or(from, |entry| {
            from + (self.key_position(origin, index + 1) - from)
                * entry.easing.apply(entry.progress(time))
        })
    }

    /// The plain definition, to which the vector path is held.
    pub(crate) fn pose(&self, origin: &Pose, time: u64) -> Pose {
        let index = self.index_at(time);
        let from = self.key(origin, index);
        match self.0.entries.get(index) {
            Some(entry) if !entry.is_still => {
                from.lerp(&self.key(origin, index + 1), entry.easing.apply(entry.progress(time)))
            }
            _ => from,
        }
    }
}
