//! Questions about one animator, answered from the plain definition.

use super::Record;
use crate::playback::{Place, nanos};
use crate::timeline::Entry;
use crate::{Motion, Pose, State, Timeline};
use glam::{DVec3, Vec3};
use std::time::Duration;

/// A look at one animator, from [`Pool::get`](crate::Pool::get).
///
/// As a [`Motion`] it gives the pose at any [`Pool::clock`](crate::Pool::clock) from the last call
/// that changed it onward, supposing that no other follows.
#[derive(Clone, Copy, Debug)]
pub struct Animator<'a> {
    record: &'a Record,
    clock: u64,
}

impl<'a> Animator<'a> {
    pub(super) fn new(record: &'a Record, clock: u64) -> Self {
        Self { record, clock }
    }

    /// The pose now. It depends on nothing but the origin, the nodes and the time.
    pub fn pose(&self) -> Pose {
        self.pose_at_nanos(self.clock)
    }

    /// Whether it is idle, playing or paused.
    pub fn state(&self) -> State {
        self.record.playhead.state(self.timeline(), self.clock)
    }

    /// Where the playhead is on the timeline. It counts down in a backward pass.
    pub fn time(&self) -> Duration {
        Duration::from_nanos(self.place(self.clock).time)
    }

    /// The factor given to [`Pool::set_speed`](crate::Pool::set_speed).
    pub fn speed(&self) -> f64 {
        self.record.playhead.speed.factor()
    }

    /// The pose that relative nodes count from.
    pub fn origin(&self) -> Pose {
        self.record.origin
    }

    /// The nodes.
    pub fn timeline(&self) -> &'a Timeline {
        &self.record.timeline
    }

    /// The pool's clock when it will finish. `None` if it is not playing, or never will.
    pub fn finish_time(&self) -> Option<Duration> {
        let is_playing = self.state() == State::Playing;
        let clock = is_playing.then(|| self.record.playhead.finish_clock(self.timeline()))??;
        Some(Duration::from_nanos(clock))
    }

    /// The position at a time on the pool's clock, not rounded to `f32`. Far from the origin that
    /// moves in steps, which would jerk whatever is tied to it.
    pub fn position_at(&self, clock: Duration) -> DVec3 {
        if self.record.playhead.is_rewound() {
            return self.record.origin.position.as_dvec3();
        }
        self.timeline().position(&self.record.origin, self.place(nanos(clock)).time)
    }

    /// Metres a second at a time on the pool's clock. Between two nodes it is that of the one ahead.
    pub fn velocity_at(&self, clock: Duration) -> Vec3 {
        let place = self.place(nanos(clock));
        let node =
            self.node_ahead(&place).filter(|_| !self.record.playhead.is_exhausted(nanos(clock)));
        let Some((index, entry)) = node else { return Vec3::ZERO };
        let position = |index| self.timeline().key_position(&self.record.origin, index);
        let seconds = (entry.end - entry.start) as f64 / 1e9;
        let rate = entry.easing.slope(entry.progress(place.time)) * self.speed() / seconds;
        let largest = f64::from(f32::MAX);
        let rate = (if place.backward { -rate } else { rate }).clamp(-largest, largest);
        let velocity = (position(index + 1) - position(index)) * rate;
        velocity.map(|part| part.clamp(-largest, largest) + 0.0).as_vec3() // + 0 turns −0 into 0
    }

    #[inline]
    pub(super) fn place(&self, clock: u64) -> Place {
        self.record.playhead.place(self.timeline(), clock)
    }

    /// The node that time is about to run through, if it runs.
    #[inline]
    pub(super) fn node_ahead(&self, place: &Place) -> Option<(usize, &'a Entry)> {
        if place.finished || !self.record.playhead.is_running() {
            return None;
        }
        let index = self.timeline().index_at(place.time.checked_sub(place.backward.into())?);
        Some((index, self.timeline().entries().get(index)?))
    }

    fn pose_at_nanos(&self, clock: u64) -> Pose {
        if self.record.playhead.is_rewound() {
            return self.record.origin;
        }
        self.timeline().pose(&self.record.origin, self.place(clock).time)
    }

    /// The next time on the timeline, in the direction of play, at which a smooth piece has ended.
    fn corner_time(&self, place: &Place) -> Option<u64> {
        let timeline = self.timeline();
        let Some(entry) = timeline.entries().get(timeline.index_at(place.time)) else {
            return Some(place.time.saturating_sub(place.backward.into()));
        };
        let span = (entry.end - entry.start) as f64;
        let inner = entry.easing.corners().map(|at| entry.start.saturating_add((at * span) as u64));
        if place.backward {
            // A node holds its own start, so going back a jump shows one nanosecond later.
            inner.filter(|&time| time < place.time).chain([entry.start.saturating_sub(1)]).max()
        } else {
            inner.filter(|&time| time > place.time).chain([entry.end]).min()
        }
    }
}

impl Motion for Animator<'_> {
    fn pose_at(&self, time: Duration) -> Pose {
        self.pose_at_nanos(nanos(time))
    }

    fn corner_after(&self, time: Duration) -> Option<Duration> {
        let place = self.place(nanos(time));
        if place.finished || !self.record.playhead.is_running() {
            return None;
        }
        let corner = self.corner_time(&place)?;
        let clock = self.record.playhead.clock_at(self.timeline(), place.pass, corner)?;
        Some(Duration::from_nanos(clock.max(nanos(time).checked_add(1)?)))
    }
}
