//! What the pool keeps of each animator.

use super::ease_back::EaseBack;
use super::groups::Link;
use super::{Handle, Pool};
use crate::playback::{Place, Playhead};
use crate::timeline::{Entry, Laps, Way};
use crate::{Error, Pose, Timeline};

/// In a fixed order, so that a tick can fetch it all by touching the timeline and the playhead.
#[derive(Clone, Debug)]
#[repr(C)]
pub struct Record {
    pub timeline: Timeline,
    pub origin: Pose,
    pub playhead: Playhead,
    /// The key of its [`Extra`], or `NO_EXTRA`.
    extra: u32,
}

const NO_EXTRA: u32 = u32::MAX;

/// What few animators have, and the others should not pay for.
#[derive(Clone, Debug, Default)]
pub struct Extra {
    pub data: u64,
    /// If its loop carries on: what has built up, as far as the playhead's anchor.
    pub laps: Option<Laps>,
    /// The first of the nodes that were added where its playhead stands, if that says there are any.
    pub first_added: u32,
    pub ease_back: Option<Box<EaseBack>>,
    /// If it has followers.
    pub way: Option<Box<Way>>,
    pub link: Option<Box<Link>>,
    pub parts: Vec<Handle>,
}

impl Record {
    pub fn new(origin: Pose, timeline: &Timeline) -> Self {
        let timeline = timeline.resolved_for(origin);
        Self { timeline, origin, playhead: Playhead::NEW, extra: NO_EXTRA }
    }

    #[inline]
    pub fn extra_key(&self) -> Option<usize> {
        (self.extra != NO_EXTRA).then_some(self.extra as usize)
    }

    #[inline(always)]
    pub fn place(&self, clock: u64) -> Place {
        self.playhead.place(&self.timeline, clock)
    }

    /// In a plain timeline: the node that time is about to run through, if it runs.
    #[inline]
    pub fn node_ahead(&self, place: &Place) -> Option<(usize, &Entry)> {
        if place.finished || !self.playhead.is_running() {
            return None;
        }
        let index = self.timeline.index_at(place.time.checked_sub(place.backward.into())?);
        Some((index, self.timeline.entries().get(index)?))
    }

    /// The pose that the nodes give, before any laps or group.
    pub fn pose(&self, clock: u64) -> Pose {
        if self.playhead.is_rewound() {
            return self.origin;
        }
        self.timeline.pose(&self.origin, self.place(clock).time)
    }

    pub fn set_origin(&mut self, origin: Pose) {
        (self.origin, self.timeline) = (origin, self.timeline.resolved_for(origin));
        self.playhead.refit(&self.timeline);
    }
}

impl Pool {
    pub(super) fn extra_mut(&mut self, handle: Handle) -> Result<&mut Extra, Error> {
        let index = self.index(handle)?;
        let record = &mut self.records[index];
        if record.extra == NO_EXTRA {
            record.extra = self.extras.insert(Extra::default()) as u32;
        }
        Ok(&mut self.extras[record.extra as usize])
    }
}
