//! A node in its place on a timeline. Times are nanoseconds from the timeline's start.

use super::{Span, key::Key};
use crate::Easing;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub start: u64,
    pub end: u64,
    /// 1/(end − start), which spares the pool a division.
    pub per_nano: f64,
    /// Only in a plain timeline: the pose that it leaves.
    pub(super) end_key: Key,
    /// Only in a plain timeline: whether the pose is the same throughout, whatever the origin.
    pub is_still: bool,
    pub easing: Easing,
    /// The number of the easing that the kernel plays, if it can: that of a step for a still node.
    pub curve: Option<u8>,
    pub(super) is_label: bool,
    pub(super) name: Option<Arc<str>>,
}

impl Entry {
    pub fn event(&self) -> Option<&Arc<str>> {
        self.name.as_ref().filter(|_| !self.is_label)
    }

    #[inline]
    pub fn span(&self) -> Span {
        Span { start: self.start, end: self.end, easing: self.easing }
    }

    /// The share of the node's time that has passed. Only for a node that takes time.
    #[inline]
    pub fn progress(&self, time: u64) -> f64 {
        self.span().progress(time)
    }

    /// The share of the way that has been covered, at any time from the start on.
    pub fn eased(&self, time: u64) -> f64 {
        self.span().eased(time)
    }

    /// Whether it covers its way in jumps.
    pub fn jumps(&self) -> bool {
        self.start == self.end || self.easing == Easing::Step || self.easing.step_count().is_some()
    }
}
