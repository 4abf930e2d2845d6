//! The calls that steer one animator.

use super::{Event, Handle, Pool};
use crate::Error;
use crate::playback::{Speed, nanos};
use crate::timeline::Laps;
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
    /// It counts as playing from now, but even the nodes at time 0 wait. A pause holds the delay,
    /// and a seek or a reversal ends it.
    ///
    /// # Errors
    /// As `play`.
    pub fn play_after(&mut self, handle: Handle, delay: Duration) -> Result<(), Error> {
        let (clock, starts_over) = (self.clock, self.settled(handle)?.would_start_over());
        self.change(handle, |it| it.playhead.play(&it.timeline, clock, nanos(delay)).map(Some))?;
        if starts_over {
            self.edit_laps(self.index(handle)?, |laps| *laps = Laps::default());
        }
        Ok(())
    }

    /// Heads for the end of the timeline, from where it is and from any state. Says whether that
    /// changed anything: it does not for an animator that is at the end, or on its way there.
    ///
    /// It reports a start from idle, a resumption from paused, and nothing for a turn. Only the
    /// direction is set, so a loop or a ping-pong goes on from that end as it would have.
    ///
    /// ```
    /// # use motile_timeline::{Easing, Node, Pool, Pose, Timeline};
    /// # use std::time::Duration;
    /// let s = Duration::from_secs;
    /// let slide = Timeline::from_nodes([Node::move_by([2.0, 0.0, 0.0], s(2), Easing::Linear)])?;
    /// let mut pool = Pool::new();
    /// let door = pool.insert(Pose::default(), slide)?;
    /// assert!(!pool.play_backward(door)?, "it is shut already");
    /// pool.play_forward(door)?;
    /// pool.tick(s(1));
    /// pool.play_backward(door)?;
    /// pool.tick(s(1));
    /// assert_eq!(pool.get(door)?.pose(), Pose::default());
    /// # Ok::<(), motile_timeline::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::EmptyTimeline`].
    pub fn play_forward(&mut self, handle: Handle) -> Result<bool, Error> {
        self.head(handle, false)
    }

    /// As [`play_forward`](Self::play_forward), toward time 0.
    ///
    /// # Errors
    /// [`Error::EmptyTimeline`].
    pub fn play_backward(&mut self, handle: Handle) -> Result<bool, Error> {
        self.head(handle, true)
    }

    fn head(&mut self, handle: Handle, backward: bool) -> Result<bool, Error> {
        let (clock, timeline) = (self.clock, self.get(handle)?.timeline());
        if timeline.is_empty() {
            return Err(Error::EmptyTimeline);
        }
        if self.settled(handle)?.is_headed(timeline, backward) {
            return Ok(false);
        }
        self.turn(handle, |it| it.playhead.head(&it.timeline, clock, backward)).map(|()| true)
    }

    /// Puts an animator back exactly at one of its events, playing, so that a pause, a stop or a
    /// reversal takes effect there and not at the end of the tick.
    ///
    /// What the tick reported of it after that event is undone: drop those events, since they come
    /// again if it goes on. A reversal crosses neither the same event node nor the same loop again.
    /// A loop's event lies at the start of the new pass.
    ///
    /// ```
    /// # use motile_timeline::{Easing, EventKind, Node, Pool, Pose, Timeline};
    /// # use std::time::Duration;
    /// let s = Duration::from_secs;
    /// let floor = Node::move_by([0.0, 0.0, 3.0], s(2), Easing::Linear);
    /// let shaft = Timeline::from_nodes([floor.clone(), Node::event("first floor"), floor])?;
    /// let mut pool = Pool::new();
    /// let lift = pool.insert(Pose::default(), shaft)?;
    /// pool.play(lift)?;
    /// let arrival = pool.tick(s(3)).find(|it| matches!(it.kind, EventKind::Named(_))).unwrap();
    /// pool.return_to(&arrival)?;
    /// pool.pause(lift)?;
    /// assert_eq!(pool.get(lift)?.pose().position.z, 3.0);
    /// # Ok::<(), motile_timeline::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::StaleEvent`], unless the event is of a node or a loop, the clock is as its tick left
    /// it, and no call has since changed the animator's state, direction or place.
    pub fn return_to(&mut self, event: &Event) -> Result<(), Error> {
        let index = self.index(event.handle)?;
        let is_fresh = |&(_, clock): &(_, u64)| clock == self.clock;
        let (crossing, _) = event.crossing.filter(is_fresh).ok_or(Error::StaleEvent)?;
        let mut playhead = self.settled(event.handle)?;
        let gained = playhead.return_to(&self.records[index].timeline, &crossing)?;
        self.set(event.handle, |_| ())?;
        let index = self.index(event.handle)?;
        self.records[index].playhead = playhead;
        self.edit_laps(index, |laps| laps.count = laps.count.saturating_add(gained));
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
        self.turn(handle, |it| it.playhead.reverse(&it.timeline, clock))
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
        self.set(handle, |it| it.playhead.set_looping(on))
    }

    /// Turns looping on, for `count` passes in all. 0 is for ever.
    pub fn set_loop_count(&mut self, handle: Handle, count: u32) -> Result<(), Error> {
        self.set(handle, |it| {
            it.playhead.set_looping(true);
            it.playhead.loop_count = count;
        })
    }

    /// Runs every second pass backward, for ever unless a loop count is set: 2 is there and back.
    /// An even count ends at time 0 even after a [reversal](Self::reverse).
    pub fn set_ping_pong(&mut self, handle: Handle, on: bool) -> Result<(), Error> {
        self.set(handle, |it| it.playhead.set_ping_pong(on))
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
        *laps = on.then(|| laps.take().unwrap_or_default());
        Ok(())
    }
}
