//! What every call that changes an animator does around its own edit.

use super::{Animator, Handle, Notice, Pool, Record, push_frugally};
use crate::playback::Playhead;
use crate::timeline::Laps;
use crate::{Error, EventKind};

impl Pool {
    /// A copy of an animator's playhead, anchored at the present.
    pub(super) fn settled(&self, handle: Handle) -> Result<Playhead, Error> {
        let record = &self.records[self.index(handle)?];
        let mut playhead = record.playhead;
        playhead.settle(&record.timeline, self.clock);
        Ok(playhead)
    }

    /// Does nothing unless its loop carries on.
    pub(super) fn edit_laps(&mut self, index: usize, edit: impl FnOnce(&mut Laps)) {
        let extra = self.records[index].extra_key().map(|key| &mut self.extras[key]);
        if let Some(laps) = extra.and_then(|extra| extra.laps.as_mut()) {
            edit(laps);
        }
    }

    /// A [`change`](Self::change) that cannot fail, and reports nothing.
    pub(super) fn set(
        &mut self,
        handle: Handle,
        edit: impl FnOnce(&mut Record),
    ) -> Result<(), Error> {
        self.change(handle, |record| {
            edit(record);
            Ok(None)
        })
    }

    /// A [`change`](Self::change) that may turn the playhead round.
    pub(super) fn turn(
        &mut self,
        handle: Handle,
        edit: impl FnOnce(&mut Record) -> Result<Option<EventKind>, Error>,
    ) -> Result<(), Error> {
        let before = self.get(handle)?;
        let (direction, gained) = (before.direction(), before.record.playhead.laps_on_turning());
        self.change(handle, edit)?;
        if self.get(handle)?.direction() != direction {
            let index = self.index(handle)?;
            self.edit_laps(index, |laps| laps.count = laps.count.saturating_add(gained));
        }
        Ok(())
    }

    /// Anchors the playhead at the present, edits, and queues the event that the edit returns. An
    /// edit that fails may have changed only the playhead.
    pub(super) fn change(
        &mut self,
        handle: Handle,
        edit: impl FnOnce(&mut Record) -> Result<Option<EventKind>, Error>,
    ) -> Result<(), Error> {
        let index = self.index(handle)?;
        let animator = Animator::new(self, index);
        let count = animator.laps(&animator.record.place(self.clock));
        let shares = animator.ease_back().map(|_| animator.shares());
        let record = &mut self.records[index];
        let before = record.playhead;
        record.playhead.settle(&record.timeline, self.clock);
        let reported = edit(record).inspect_err(|_| record.playhead = before)?;
        if record.playhead.is_rewound() {
            self.edit_laps(index, |laps| *laps = Laps::default());
        } else if let Some(count) = count {
            self.edit_laps(index, |laps| laps.count = count);
        }
        if let Some(shares) = shares {
            self.keep_shares(handle, shares)?;
        }
        let direction = Animator::new(self, index).direction();
        if let Some(notice) = reported.and_then(|kind| Notice::new(handle, &kind, direction)) {
            push_frugally(&mut self.notices, notice);
        }
        self.wake_with_parts(handle)
    }
}
