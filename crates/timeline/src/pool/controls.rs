//! The calls that steer one animator.

use super::{Handle, Notice, Pool, Record, push_frugally};
use crate::playback::Speed;
use crate::{Error, EventKind, Node, Pose, Timeline};
use std::time::Duration;

impl Pool {
    /// From idle, starts at time 0, or where a seek has put it since. From paused, resumes.
    ///
    /// # Errors
    /// [`Error::AlreadyPlaying`] and [`Error::EmptyTimeline`].
    pub fn play(&mut self, handle: Handle) -> Result<(), Error> {
        self.change(handle, |it| it.playhead.play(&it.timeline).map(Some))
    }

    /// Holds an animator. No event is lost or repeated when it goes on.
    ///
    /// # Errors
    /// [`Error::NotPlaying`].
    pub fn pause(&mut self, handle: Handle) -> Result<(), Error> {
        self.change(handle, |it| it.playhead.pause().map(Some))
    }

    /// Goes on after a pause.
    ///
    /// # Errors
    /// [`Error::NotPaused`].
    pub fn resume(&mut self, handle: Handle) -> Result<(), Error> {
        self.change(handle, |it| it.playhead.resume().map(Some))
    }

    /// Makes a playing or paused animator idle where it is. The next play starts over.
    ///
    /// # Errors
    /// [`Error::NotPlaying`].
    pub fn stop(&mut self, handle: Handle) -> Result<(), Error> {
        self.change(handle, |it| it.playhead.stop().map(Some))
    }

    /// Makes an animator idle at time 0, at its origin. Reports nothing.
    pub fn reset(&mut self, handle: Handle) -> Result<(), Error> {
        self.set(handle, |it| it.playhead.reset())
    }

    /// Moves within the current pass, in any state. Reports nothing, not even what is at `time`,
    /// unless that is where the pass begins.
    ///
    /// # Errors
    /// [`Error::SeekPastEnd`].
    pub fn seek(&mut self, handle: Handle, time: Duration) -> Result<(), Error> {
        self.change(handle, |it| it.playhead.seek(&it.timeline, time).map(|()| None))
    }

    /// Flips the direction. From idle, it plays back toward time 0.
    ///
    /// ```
    /// # use motile_timeline::{Easing, Node, Pool, Pose, Timeline};
    /// # use std::time::Duration;
    /// let s = Duration::from_secs;
    /// let rise = Timeline::from_nodes([Node::move_by([0.0, 0.0, 4.0], s(4), Easing::Linear)])?;
    /// let mut pool = Pool::new();
    /// let gate = pool.insert(Pose::default(), rise)?;
    /// pool.play(gate)?;
    /// pool.tick(s(3));
    /// pool.reverse(gate)?;
    /// pool.tick(s(2));
    /// assert_eq!(pool.get(gate)?.pose().position.z, 1.0);
    /// # Ok::<(), motile_timeline::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::EmptyTimeline`].
    pub fn reverse(&mut self, handle: Handle) -> Result<(), Error> {
        self.change(handle, |it| it.playhead.reverse(&it.timeline))
    }

    /// Sets how fast the timeline's time runs, from now on. 1 is normal, and 0 stands still.
    ///
    /// # Errors
    /// [`Error::InvalidSpeed`].
    pub fn set_speed(&mut self, handle: Handle, factor: f64) -> Result<(), Error> {
        // Called on every frame with the same factor, this must not round the time on each.
        if self.get(handle)?.speed() == factor {
            return Ok(());
        }
        let speed = Speed::new(factor)?;
        self.set(handle, |it| it.playhead.speed = speed)
    }

    /// Repeats passes from the origin: for ever, or as often as the loop count says.
    pub fn set_looping(&mut self, handle: Handle, on: bool) -> Result<(), Error> {
        self.set(handle, |it| it.playhead.looping = on)
    }

    /// Turns looping on, for `count` passes in all. 0 is for ever.
    pub fn set_loop_count(&mut self, handle: Handle, count: u32) -> Result<(), Error> {
        self.set(handle, |it| (it.playhead.looping, it.playhead.loop_count) = (true, count))
    }

    /// Runs every second pass backward, for ever unless a loop count is set: 2 is there and back.
    pub fn set_ping_pong(&mut self, handle: Handle, on: bool) -> Result<(), Error> {
        self.set(handle, |it| it.playhead.ping_pong = on)
    }

    /// Replaces the nodes and [resets](Self::reset). The loop and speed settings stay.
    pub fn set_timeline(&mut self, handle: Handle, timeline: Timeline) -> Result<(), Error> {
        self.set(handle, |it| {
            it.timeline = timeline;
            it.playhead.reset();
        })
    }

    /// Sets the pose that relative nodes count from. Playback goes on.
    ///
    /// # Errors
    /// [`Error::InvalidValue`].
    pub fn set_origin(&mut self, handle: Handle, origin: Pose) -> Result<(), Error> {
        self.index(handle)?;
        let origin = origin.checked()?;
        self.set(handle, |it| it.origin = origin)
    }

    /// Adds a node for this animator alone. During playback it lengthens the pass in progress.
    ///
    /// # Errors
    /// As [`Timeline::push`].
    pub fn push(&mut self, handle: Handle, node: Node) -> Result<(), Error> {
        self.change(handle, |it| it.timeline.push(node).map(|()| None))
    }

    fn set(&mut self, handle: Handle, edit: impl FnOnce(&mut Record)) -> Result<(), Error> {
        self.change(handle, |record| {
            edit(record);
            Ok(None)
        })
    }

    fn change(
        &mut self,
        handle: Handle,
        edit: impl FnOnce(&mut Record) -> Result<Option<EventKind>, Error>,
    ) -> Result<(), Error> {
        let index = self.index(handle)?;
        let record = &mut self.records[index];
        let before = record.playhead;
        record.playhead.settle(&record.timeline, self.clock);
        let reported = edit(record).inspect_err(|_| record.playhead = before)?;
        if let Some(notice) = reported.and_then(|kind| Notice::new(handle, &kind)) {
            push_frugally(&mut self.notices, notice);
        }
        self.wake(index);
        Ok(())
    }
}
