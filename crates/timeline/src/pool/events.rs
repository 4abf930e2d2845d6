//! The events of one tick, merged over all animators in order of time.

use super::{Handle, Key, Pool, Record};
use crate::playback::{Crossing, Cursor, Step};
use crate::{Direction, EventKind};
use slotmap::SlotMap;
use std::{time::Duration, vec::Drain};

/// Something that happened to an animator.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Event {
    /// The animator.
    pub handle: Handle,
    /// The [`Pool::clock`] at which it happened, however long the tick was.
    pub time: Duration,
    /// What happened.
    pub kind: EventKind,
    /// The direction in which it was crossed. For a loop or a finish, that of the pass that ended,
    /// and for a call's event, the animator's after the call.
    pub direction: Direction,
    /// For [`Pool::return_to`], with the clock at the end of its tick.
    pub(super) crossing: Option<(Crossing, u64)>,
}

/// Events are equal whichever ticks reported them.
impl PartialEq for Event {
    fn eq(&self, other: &Event) -> bool {
        let public = |it: &Self| (it.handle, it.time, it.direction);
        public(self) == public(other) && self.kind == other.kind
    }
}

impl Eq for Event {}

/// The kinds that a call reports, not the playhead.
const NOTICE_KINDS: [EventKind; 4] =
    [EventKind::Start, EventKind::Pause, EventKind::Resume, EventKind::Stop];

/// A call's event, waiting for the next tick in far less than an [`Event`]'s room.
#[derive(Clone, Debug)]
pub(super) struct Notice {
    handle: Handle,
    kind: u8,
    direction: Direction,
}

impl Notice {
    pub fn new(handle: Handle, kind: &EventKind, direction: Direction) -> Option<Self> {
        let kind = NOTICE_KINDS.iter().position(|known| known == kind)? as u8;
        Some(Self { handle, kind, direction })
    }
}

/// What happened since the tick before, in order of time.
///
/// One long tick gives the same events in the same order as many short ones, with one limit: of the
/// whole passes that an animator makes within a tick, only the last 64 are reported.
#[derive(Debug)]
pub struct Events<'a> {
    indices: &'a SlotMap<Key, u32>,
    handles: &'a [Handle],
    records: &'a [Record],
    notices: Drain<'a, Notice>,
    /// Once begun, a binary heap with the earliest first.
    cursors: &'a mut Vec<Cursor>,
    begun: bool,
    step: Step,
}

impl<'a> Events<'a> {
    pub(super) fn new(pool: &'a mut Pool, step: Step) -> Self {
        Self {
            indices: &pool.indices,
            handles: &pool.handles,
            records: &pool.records,
            notices: pool.notices.drain(..),
            cursors: &mut pool.cursors,
            begun: false,
            step,
        }
    }

    /// Lifts the limit of 64 passes. It takes no memory, but time for every event.
    pub fn every_pass(mut self) -> Self {
        self.step.every_pass = true;
        self
    }

    fn begin(&mut self) {
        self.begun = true;
        self.cursors.retain_mut(|cursor| {
            let record = &self.records[cursor.animator as usize];
            cursor.begin(&record.playhead, &record.timeline, &self.step)
        });
        for index in (0..self.cursors.len() / 2).rev() {
            self.sift_down(index);
        }
    }

    /// Not `BinaryHeap`: ties go by handle, which a cursor has no room for.
    fn sift_down(&mut self, mut parent: usize) {
        loop {
            let order = |&index: &usize| {
                let cursor: &Cursor = &self.cursors[index];
                (cursor.clock, self.handles[cursor.animator as usize])
            };
            let children = 2 * parent + 1..self.cursors.len().min(2 * parent + 3);
            match children.min_by_key(order) {
                Some(child) if order(&child) < order(&parent) => {
                    self.cursors.swap(parent, child);
                    parent = child;
                }
                _ => return,
            }
        }
    }
}

impl Iterator for Events<'_> {
    type Item = Event;

    fn next(&mut self) -> Option<Event> {
        if let Some(notice) = self.notices.find(|it| self.indices.contains_key(it.handle.0)) {
            let kind = NOTICE_KINDS[usize::from(notice.kind)].clone();
            let time = Duration::from_nanos(self.step.from);
            let Notice { handle, direction, .. } = notice;
            return Some(Event { handle, time, kind, direction, crossing: None });
        }
        if !self.begun {
            self.begin();
        }
        let cursor = self.cursors.first_mut()?;
        let (index, time) = (cursor.animator as usize, Duration::from_nanos(cursor.clock));
        let Record { playhead, timeline, .. } = &self.records[index];
        let (kind, direction, crossing) = cursor.take(playhead, timeline, &self.step);
        if crossing.is_none() || !cursor.aim(playhead, timeline, &self.step) {
            self.cursors.swap_remove(0);
        }
        self.sift_down(0);
        let crossing = crossing.map(|crossing| (crossing, self.step.to));
        Some(Event { handle: self.handles[index], time, kind, direction, crossing })
    }
}
