//! The state of one animator's playback, and the calls that change it.

use super::run::{Place, Run};
use super::{EventKind, Speed, marks};
use crate::{Error, Timeline};
use std::time::Duration;

/// Whether an animator's time is running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum State {
    /// Not started, stopped, reset or finished.
    Idle,
    /// Moving with each tick.
    Playing,
    /// Held, to be resumed.
    Paused,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Phase {
    /// Idle at the origin, before even the nodes at time 0.
    Rewound,
    /// Idle where a seek put it, and where the next play starts.
    Sought,
    /// Idle where it stopped or finished.
    Halted,
    Playing,
    Paused,
}

const NO_MARK: u32 = u32::MAX;

/// An anchor: where playback was when it was last changed. Ticks never move it, so the place at any
/// later clock is a pure function of it.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))] // Leaves its owner the four bytes that would be padding.
pub struct Playhead {
    /// Lies ahead during a delay. While paused, it is what is left of the delay.
    clock: u64,
    time: u64,
    /// Passes completed before the anchor.
    pub(super) passes: u64,
    pub speed: Speed,
    /// 0 is for ever.
    pub loop_count: u32,
    /// The place among the marks at the anchor, until a tick takes it. Marks at the anchor's
    /// instant may be still to cross, which its time alone cannot tell.
    unticked_mark: u32,
    pub looping: bool,
    pub ping_pong: bool,
    backward: bool,
    phase: Phase,
}

impl Playhead {
    pub const NEW: Self = Self {
        clock: 0,
        time: 0,
        passes: 0,
        speed: Speed::NORMAL,
        loop_count: 0,
        unticked_mark: NO_MARK,
        looping: false,
        ping_pong: false,
        backward: false,
        phase: Phase::Rewound,
    };

    #[inline]
    pub(super) fn run(&self, timeline: &Timeline) -> Run {
        let repeats = (self.looping || self.ping_pong) && timeline.length() > 0;
        let last_pass = match self.loop_count {
            _ if !repeats => Some(0),
            0 => None,
            count => Some(self.last_of(count)),
        };
        Run {
            length: timeline.length(),
            start_time: self.time,
            starts_backward: self.backward,
            ping_pong: self.ping_pong,
            last_pass,
        }
    }

    /// The last of `count` passes, counted from the anchor's.
    #[inline]
    fn last_of(&self, count: u32) -> u64 {
        let last = u64::from(count - 1).saturating_sub(self.passes);
        // There and back ends at time 0, so a reversal takes a pass away, or adds one to the last.
        let is_there_and_back = self.ping_pong && count.is_multiple_of(2);
        let ends_far = self.backward == (last % 2 == 1);
        if is_there_and_back && ends_far { last.abs_diff(1) } else { last }
    }

    /// Whether time has run since the anchor, or will. It stays true after the finish.
    #[inline]
    pub fn is_running(&self) -> bool {
        self.phase == Phase::Playing
    }

    /// Whether travel has saturated, so that time no longer runs.
    pub fn is_exhausted(&self, clock: u64) -> bool {
        self.speed.travel(clock.saturating_sub(self.clock)) == u64::MAX
    }

    /// How long it has yet to wait before time runs.
    #[inline]
    pub fn delay_left(&self, clock: u64) -> u64 {
        if self.is_running() { self.clock.saturating_sub(clock) } else { 0 }
    }

    /// Whether the next play goes back to the very start.
    pub fn would_start_over(&self) -> bool {
        matches!(self.phase, Phase::Rewound | Phase::Halted)
    }

    pub fn is_rewound(&self) -> bool {
        self.phase == Phase::Rewound
    }

    #[inline(always)]
    pub fn place(&self, timeline: &Timeline, clock: u64) -> Place {
        if self.is_running() && (clock > self.clock || self.unticked_mark == NO_MARK) {
            self.run(timeline).place(self.speed.travel(clock.saturating_sub(self.clock)))
        } else {
            Place { pass: 0, time: self.time, backward: self.backward, finished: false }
        }
    }

    pub fn state(&self, timeline: &Timeline, clock: u64) -> State {
        match self.phase {
            Phase::Playing if !self.place(timeline, clock).finished => State::Playing,
            Phase::Paused => State::Paused,
            _ => State::Idle,
        }
    }

    /// The clock at which a running playhead reaches `time` in `pass`, if it ever does.
    pub fn clock_at(&self, timeline: &Timeline, pass: u64, time: u64) -> Option<u64> {
        let travel = self.run(timeline).travel_to(pass, time)?;
        self.clock.checked_add(self.speed.time_to_cover(travel)?)
    }

    /// The clock at which a running playhead finishes, if it ever does.
    pub fn finish_clock(&self, timeline: &Timeline) -> Option<u64> {
        let run = self.run(timeline);
        let last = run.last_pass?;
        self.clock_at(timeline, last, run.end_of(last))
    }

    /// Hands a tick the place to report events from, if this is the first tick since the anchor.
    #[inline]
    pub fn take_unticked_mark(&mut self, clock: u64) -> Option<u32> {
        let mark = self.unticked_mark;
        (mark != NO_MARK && self.is_running() && self.clock <= clock).then(|| {
            self.unticked_mark = NO_MARK;
            mark
        })
    }

    /// Moves the anchor to `clock`. Every change below must follow this.
    pub fn settle(&mut self, timeline: &Timeline, clock: u64) {
        if self.is_running() && self.unticked_mark == NO_MARK {
            let place = self.place(timeline, clock);
            self.time = place.time;
            self.backward = place.backward;
            self.passes = self.passes.saturating_add(place.pass);
            if place.finished {
                self.phase = Phase::Halted;
            } else {
                self.unticked_mark = marks::past(timeline, place.time, place.backward);
            }
        }
        match self.phase {
            Phase::Playing => self.clock = clock.max(self.clock),
            Phase::Paused => {}
            _ => self.clock = clock,
        }
    }

    /// Keeps the anchor on a timeline whose marks have moved.
    pub fn refit(&mut self, timeline: &Timeline) {
        self.time = timeline.length().min(self.time);
        if self.unticked_mark != NO_MARK {
            let [least, most] = [true, false].map(|it| marks::past(timeline, self.time, it));
            self.unticked_mark = self.unticked_mark.clamp(least, most);
        }
    }

    /// For a playhead that has just been settled at `clock`, and is playing or paused.
    pub fn set_delay(&mut self, clock: u64, delay: u64) {
        self.clock = if self.phase == Phase::Paused { delay } else { clock.saturating_add(delay) };
    }

    fn start(
        &mut self,
        timeline: &Timeline,
        time: u64,
        backward: bool,
    ) -> Result<EventKind, Error> {
        if timeline.is_empty() {
            return Err(Error::EmptyTimeline);
        }
        let unticked_mark = marks::landing(timeline, time, backward);
        *self = Self { time, backward, unticked_mark, passes: 0, phase: Phase::Playing, ..*self };
        Ok(EventKind::Start)
    }

    pub fn play(&mut self, timeline: &Timeline, clock: u64) -> Result<EventKind, Error> {
        match self.phase {
            Phase::Playing => Err(Error::AlreadyPlaying),
            Phase::Paused => self.resume(clock),
            Phase::Sought => self.start(timeline, self.time, false),
            Phase::Rewound | Phase::Halted => self.start(timeline, 0, false),
        }
    }

    pub fn pause(&mut self, clock: u64) -> Result<EventKind, Error> {
        if self.phase != Phase::Playing {
            return Err(Error::NotPlaying);
        }
        (self.clock, self.phase) = (self.delay_left(clock), Phase::Paused);
        Ok(EventKind::Pause)
    }

    pub fn resume(&mut self, clock: u64) -> Result<EventKind, Error> {
        if self.phase != Phase::Paused {
            return Err(Error::NotPaused);
        }
        (self.clock, self.phase) = (clock.saturating_add(self.clock), Phase::Playing);
        Ok(EventKind::Resume)
    }

    pub fn stop(&mut self) -> Result<EventKind, Error> {
        if self.is_idle() {
            return Err(Error::NotPlaying);
        }
        self.phase = Phase::Halted;
        Ok(EventKind::Stop)
    }

    pub fn reset(&mut self) {
        *self = Self { time: 0, backward: false, phase: Phase::Rewound, ..*self };
    }

    pub fn seek(&mut self, timeline: &Timeline, time: Duration) -> Result<(), Error> {
        let duration = timeline.duration();
        if time > duration {
            return Err(Error::SeekPastEnd { time, duration });
        }
        self.time = super::nanos(time);
        self.unticked_mark = marks::landing(timeline, self.time, self.backward);
        if self.is_idle() {
            self.phase = Phase::Sought;
        }
        Ok(())
    }

    pub fn reverse(&mut self, timeline: &Timeline) -> Result<Option<EventKind>, Error> {
        if self.is_idle() {
            return self.start(timeline, self.time, true).map(Some);
        }
        self.backward = !self.backward;
        Ok(None)
    }

    fn is_idle(&self) -> bool {
        !matches!(self.phase, Phase::Playing | Phase::Paused)
    }
}
