//! Keeping the pose when an animator that eases its way back changes course.

use super::{Animator, Handle, Pool};
use crate::Error;
use crate::playback::Place;
use crate::timeline::{Course, Restart};

/// Kept while it is on, or a node is still being eased anew.
#[derive(Clone, Debug, Default)]
pub struct EaseBack {
    is_on: bool,
    restart: Option<Restart>,
}

/// A time, and how far along their ways the nodes in progress were then.
pub type Shares = (u64, Vec<(usize, f64)>);

impl Pool {
    /// Eases each node's way back like its way out, so that a door which opens with
    /// [`OutCubic`](crate::Easing::OutCubic) also shuts softly. Otherwise the way back is the way
    /// out, run backward.
    ///
    /// Neither this call nor a reversal makes the pose jump. In mid-node, the playhead moves to the
    /// time at which the new easing has the present pose. Where there is none, as for overlapping
    /// nodes that differ in their timing, a node is eased anew from where it is.
    ///
    /// ```
    /// # use motile_timeline::{Easing, Node, Pool, Pose, Timeline};
    /// # use std::time::Duration;
    /// let s = Duration::from_secs;
    /// let open = Timeline::from_nodes([Node::move_by([8.0, 0.0, 0.0], s(2), Easing::OutCubic)])?;
    /// let mut pool = Pool::new();
    /// let door = pool.insert(Pose::default(), open)?;
    /// pool.set_ease_back(door, true)?;
    /// pool.play_forward(door)?;
    /// pool.tick(s(2));
    /// pool.play_backward(door)?;
    /// pool.tick(s(1));
    /// assert_eq!(pool.get(door)?.pose().position.x, 1.0);
    /// # Ok::<(), motile_timeline::Error>(())
    /// ```
    pub fn set_ease_back(&mut self, handle: Handle, on: bool) -> Result<(), Error> {
        if self.get(handle)?.ease_back().is_some_and(|it| it.is_on) == on {
            return Ok(());
        }
        self.set(handle, |_| ())?;
        let shares = self.get(handle)?.shares();
        self.extra_mut(handle)?.ease_back.get_or_insert_default().is_on = on;
        self.keep_shares(handle, shares)
    }

    /// After a change that has left the playhead's time alone, puts the nodes back at their shares.
    pub(super) fn keep_shares(
        &mut self,
        handle: Handle,
        (time, shares): Shares,
    ) -> Result<(), Error> {
        let Some(mut state) = self.extra_mut(handle)?.ease_back.take() else { return Ok(()) };
        let index = self.index(handle)?;
        let record = &mut self.records[index];
        let (place, timeline) = (record.place(self.clock), &record.timeline);
        let (passes, backward) = (record.playhead.passes_by(&place), place.backward);
        let stays = place.time == time && !record.playhead.is_rewound();
        // One of an earlier pass is kept, for a return to an event in that pass.
        state.restart.take_if(|it| {
            !stays || passes < it.passes || (passes == it.passes && backward != it.backward)
        });

        if stays && !timeline.off_course(&state.course(passes, backward), time, &shares).is_empty()
        {
            state.restart = None;
            let course = state.course(passes, backward);
            let (rejoined, shares) = timeline.rejoin(&course, time, &shares);
            if rejoined != time {
                record.playhead.shift_within_node(rejoined);
            }
            state.restart = (!shares.is_empty()).then_some(Restart {
                passes,
                backward,
                time: rejoined,
                shares,
            });
        }
        self.extra_mut(handle)?.ease_back =
            (state.is_on || state.restart.is_some()).then_some(state);
        Ok(())
    }
}

impl EaseBack {
    fn course(&self, passes: u64, backward: bool) -> Course<'_> {
        let restart =
            self.restart.as_ref().filter(|it| (it.passes, it.backward) == (passes, backward));
        Course { backward, eases_back: self.is_on, restart }
    }
}

impl<'a> Animator<'a> {
    pub(super) fn ease_back(&self) -> Option<&'a EaseBack> {
        self.extra()?.ease_back.as_deref()
    }

    /// How it eases the nodes at a place.
    pub(super) fn course(&self, place: &Place) -> Course<'a> {
        match self.ease_back() {
            Some(state) => state.course(self.record.playhead.passes_by(place), place.backward),
            None => Course { backward: place.backward, ..Course::default() },
        }
    }

    pub(super) fn shares(&self) -> Shares {
        let place = self.record.place(self.clock());
        (place.time, self.timeline().shares_at(&self.course(&place), place.time))
    }
}
