//! The calls that steer one animator.

use super::{Animator, Handle, Notice, Pool, Record, push_frugally};
use crate::playback::{Speed, nanos};
use crate::{Error, EventKind};
use std::time::Duration;

impl Pool {
    /// From idle, starts at time 0, or where a seek has put it since. From paused, resumes.
    ///
    /// # Errors
    /// [`Error::AlreadyPlaying`] and [`Error::EmptyTimeline`].
    pub fn play(&mut self, handle: Handle) -> Result<(), Error> {
        self.play_after(handle, Duration::ZERO)
    }

    /// As [`play`](Self::play), but time begins to run only after a delay on the pool's clock.
    /// Delays that grow from one animator to the next stagger them.
    ///
    /// It counts as playing from now. A pause holds the delay, and a seek or a reversal ends it.
    ///
    /// # Errors
    /// As `play`.
    pub fn play_after(&mut self, handle: Handle, delay: Duration) -> Result<(), Error> {
        let clock = self.clock;
        let mut starts_over = false;
        self.change(handle, |it| {
            starts_over = it.playhead.would_start_over();
            let event = it.playhead.play(&it.timeline, clock)?;
            if !delay.is_zero() {
                it.playhead.set_delay(clock, nanos(delay));
            }
            Ok(Some(event))
        })?;
        if starts_over {
            self.set_laps(self.index(handle)?, 0);
        }
        Ok(())
    }

    /// Holds an animator. No event is lost or repeated when it goes on.
    ///
    /// # Errors
    /// [`Error::NotPlaying`].
    pub fn pause(&mut self, handle: Handle) -> Result<(), Error> {
        let clock = self.clock;
        self.change(handle, |it| it.playhead.pause(clock).map(Some))
    }

    /// Goes on after a pause.
    ///
    /// # Errors
    /// [`Error::NotPaused`].
    pub fn resume(&mut self, handle: Handle) -> Result<(), Error> {
        let clock = self.clock;
        self.change(handle, |it| it.playhead.resume(clock).map(Some))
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
        let clock = self.clock;
        self.change(handle, |it| {
            it.playhead.seek(&it.timeline, time)?;
            it.playhead.set_delay(clock, 0);
            Ok(None)
        })
    }

    /// [Seeks](Self::seek) to the first [label](crate::Node::label) of this name.
    ///
    /// # Errors
    /// [`Error::UnknownLabel`].
    pub fn seek_label(&mut self, handle: Handle, name: &str) -> Result<(), Error> {
        let time = self.get(handle)?.timeline().label(name);
        self.seek(handle, time.ok_or_else(|| Error::UnknownLabel(name.into()))?)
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
        let clock = self.clock;
        self.change(handle, |it| {
            it.playhead.reverse(&it.timeline).inspect(|_| it.playhead.set_delay(clock, 0))
        })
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
    /// An even count ends at time 0 even after a [reversal](Self::reverse).
    pub fn set_ping_pong(&mut self, handle: Handle, on: bool) -> Result<(), Error> {
        self.set(handle, |it| it.playhead.ping_pong = on)
    }

    /// Has each pass of a loop go on from where the last one ended, and not from the origin. Turning
    /// it off drops what has built up. A ping-pong builds up nothing.
    ///
    /// Each pass adds the same position and angles. With a [`hinge`](crate::Node::hinge), an
    /// [`orbit`](crate::Node::orbit) or a [`move_local`](crate::Node::move_local) among the nodes,
    /// each is instead the first pass as seen from the pose in which it starts.
    pub fn set_carry_on(&mut self, handle: Handle, on: bool) -> Result<(), Error> {
        self.set(handle, |_| ())?;
        let laps = &mut self.extra_mut(handle)?.laps;
        *laps = on.then(|| laps.unwrap_or(0));
        Ok(())
    }

    fn set_laps(&mut self, index: usize, count: i64) {
        let extra = self.records[index].extra_key().map(|key| &mut self.extras[key]);
        extra.and_then(|extra| extra.laps.as_mut()).into_iter().for_each(|laps| *laps = count);
    }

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

    pub(super) fn change(
        &mut self,
        handle: Handle,
        edit: impl FnOnce(&mut Record) -> Result<Option<EventKind>, Error>,
    ) -> Result<(), Error> {
        let index = self.index(handle)?;
        let laps = Animator::new(self, index).laps(&self.records[index].place(self.clock));
        let record = &mut self.records[index];
        let before = record.playhead;
        record.playhead.settle(&record.timeline, self.clock);
        let reported = edit(record).inspect_err(|_| record.playhead = before)?;
        if let Some(laps) = laps {
            let is_rewound = record.playhead.is_rewound();
            self.set_laps(index, if is_rewound { 0 } else { laps });
        }
        if let Some(notice) = reported.and_then(|kind| Notice::new(handle, &kind)) {
            push_frugally(&mut self.notices, notice);
        }
        self.wake_with_parts(handle)
    }
}
