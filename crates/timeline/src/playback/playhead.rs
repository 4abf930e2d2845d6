//! The state of one animator's playback, and where it is at any clock.

use super::Speed;
use super::marks::{self, NAME_DUE};
use super::run::{Place, Run};
use crate::Timeline;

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

/// Which way a playhead goes along its timeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Toward the end.
    Forward,
    /// Toward time 0.
    Backward,
}

impl Direction {
    pub(crate) fn new(backward: bool) -> Self {
        if backward { Self::Backward } else { Self::Forward }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Phase {
    /// Idle at the origin, before even the nodes at time 0.
    Rewound,
    /// Idle where a seek put it, and where the next play starts.
    Sought,
    Stopped,
    Finished,
    Playing,
    Paused,
}

// Flags share a byte, because of the promise on memory for each animator.
pub(super) const LOOPING: u8 = 1 << 0;
pub(super) const PING_PONG: u8 = 1 << 1;
pub(super) const BACKWARD: u8 = 1 << 2;
/// No tick has yet reported events from the anchor's mark.
pub(super) const UNTICKED: u8 = 1 << 3;
/// The pose at the anchor leaves out the nodes that start beyond its mark.
pub(super) const AT_MARK: u8 = 1 << 4;
/// The pose at the anchor leaves out the nodes that were added while it stood there.
pub(super) const BEFORE_ADDED: u8 = 1 << 5;
/// It has just left a node that takes no time, which a reversal must not cross again.
pub(super) const ON_NODE: u8 = 1 << 6;
/// It has just reported a loop, which a reversal must not report again.
pub(super) const ON_SEAM: u8 = 1 << 7;
/// Its mark, and not only its time, says where it is.
pub(super) const PINNED: u8 = AT_MARK | BEFORE_ADDED;

/// What a playhead that stands at its anchor has yet to cross there.
#[derive(Clone, Copy, Debug)]
pub struct Pending {
    /// Whatever lies beyond this place among the marks.
    pub mark: Option<u32>,
    /// The nodes that were added while it stood there.
    pub added: bool,
}

/// An anchor: where playback was when it was last changed. Ticks never move it, so the place at any
/// later clock is a pure function of it.
#[derive(Clone, Copy, Debug)]
#[repr(C, packed(4))] // Leaves its owner the four bytes that would be padding.
pub struct Playhead {
    /// Lies ahead during a delay. While paused, it is what is left of the delay.
    pub(super) clock: u64,
    pub(super) time: u64,
    /// Passes completed before the anchor.
    pub(super) passes: u64,
    pub speed: Speed,
    /// 0 is for ever.
    pub loop_count: u32,
    /// The place among the marks at the anchor, and `NAME_DUE`. Marks at the anchor's instant may
    /// be still to cross, which its time alone cannot tell.
    pub(super) mark: u32,
    /// Counts the calls that steer it, after which earlier events are stale.
    pub(super) revision: u16,
    flags: u8,
    pub(super) phase: Phase,
}

impl Playhead {
    pub const NEW: Self = Self {
        clock: 0,
        time: 0,
        passes: 0,
        speed: Speed::NORMAL,
        loop_count: 0,
        mark: 0,
        revision: 0,
        flags: 0,
        phase: Phase::Rewound,
    };

    /// Whether it has any of these flags.
    #[inline(always)]
    pub(super) fn has(&self, flags: u8) -> bool {
        self.flags & flags != 0
    }

    #[inline]
    pub(super) fn set(&mut self, flags: u8, on: bool) {
        self.flags = if on { self.flags | flags } else { self.flags & !flags };
    }

    pub fn set_looping(&mut self, on: bool) {
        self.set(LOOPING, on);
    }

    pub fn set_ping_pong(&mut self, on: bool) {
        self.set(PING_PONG, on);
    }

    #[inline]
    pub fn is_ping_pong(&self) -> bool {
        self.has(PING_PONG)
    }

    #[inline]
    pub(super) fn repeats(&self, timeline: &Timeline) -> bool {
        self.has(LOOPING | PING_PONG) && timeline.length() > 0
    }

    #[inline]
    pub(super) fn run(&self, timeline: &Timeline) -> Run {
        let last_pass = match self.loop_count {
            _ if !self.repeats(timeline) => Some(0),
            0 => None,
            count => Some(self.last_of(count)),
        };
        Run {
            length: timeline.length(),
            start_time: self.time,
            starts_backward: self.has(BACKWARD),
            ping_pong: self.has(PING_PONG),
            last_pass,
        }
    }

    /// The last of `count` passes, counted from the anchor's.
    #[inline]
    fn last_of(&self, count: u32) -> u64 {
        let last = u64::from(count - 1).saturating_sub(self.passes);
        // There and back ends at time 0, so a reversal takes a pass away, or adds one to the last.
        let is_there_and_back = self.has(PING_PONG) && count.is_multiple_of(2);
        let ends_far = self.has(BACKWARD) == (last % 2 == 1);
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
        matches!(self.phase, Phase::Rewound | Phase::Stopped | Phase::Finished)
    }

    pub fn is_rewound(&self) -> bool {
        self.phase == Phase::Rewound
    }

    /// Whether it was set to play from the very start, and no tick has come since.
    pub fn has_just_started(&self) -> bool {
        let is_at_start = (self.time, self.passes, self.mark) == (0, 0, 0);
        is_at_start && self.is_running() && self.has(UNTICKED) && !self.has(BACKWARD)
    }

    /// The passes that it has completed by a place.
    pub fn passes_by(&self, place: &Place) -> u64 {
        self.passes.saturating_add(place.pass)
    }

    #[inline(always)]
    pub fn place(&self, timeline: &Timeline, clock: u64) -> Place {
        if self.is_running() && (clock > self.clock || !self.has(UNTICKED)) {
            self.run(timeline).place(self.speed.travel(clock.saturating_sub(self.clock)))
        } else {
            Place { pass: 0, time: self.time, backward: self.has(BACKWARD), finished: false }
        }
    }

    /// What the pose must leave out at this clock, although its time has come.
    #[inline]
    pub fn pending(&self, timeline: &Timeline, clock: u64) -> Option<Pending> {
        (self.has(PINNED) && self.stays_at_anchor(timeline, clock)).then(|| Pending {
            mark: self.has(AT_MARK).then_some(self.mark & !NAME_DUE),
            added: self.has(BEFORE_ADDED),
        })
    }

    /// Whether it crosses nothing that lies after the anchor. Going forward, it crosses all that is
    /// at the anchor's instant as soon as time runs.
    fn stays_at_anchor(&self, timeline: &Timeline, clock: u64) -> bool {
        if !self.is_running() || clock < self.clock {
            return true;
        }
        let place = self.place(timeline, clock);
        place.backward && place.pass == 0 && place.time == { self.time }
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

    /// The clock of the first event after a tick to `clock`, or `u64::MAX` if that never comes.
    /// `None` if it is not playing.
    pub fn next_event(&self, timeline: &Timeline, clock: u64) -> Option<u64> {
        if self.delay_left(clock) > 0 {
            return Some(self.clock);
        }
        let Place { pass, time, backward, finished } = self.place(timeline, clock);
        (self.is_running() && !finished).then(|| {
            let mark = marks::ahead(timeline, marks::past(timeline, time, backward), backward);
            let time = mark.map_or(time, |mark| marks::time(timeline, mark));
            self.clock_at(timeline, pass, time).unwrap_or(u64::MAX)
        })
    }

    /// Hands a tick the place to report events from, if this is the first tick since the anchor.
    #[inline]
    pub fn take_unticked_mark(&mut self, clock: u64) -> Option<u32> {
        (self.has(UNTICKED) && self.is_running() && self.clock <= clock).then(|| {
            self.set(UNTICKED | ON_NODE | ON_SEAM, false);
            self.mark
        })
    }

    /// Moves the anchor to `clock`. Every change must follow this.
    pub fn settle(&mut self, timeline: &Timeline, clock: u64) {
        if self.is_running() && !self.has(UNTICKED) {
            let place = self.place(timeline, clock);
            if !self.stays_at_anchor(timeline, clock) {
                self.set(PINNED, false);
            }
            (self.time, self.passes) = (place.time, self.passes_by(&place));
            self.set(BACKWARD, place.backward);
            self.set(UNTICKED, true);
            // Finishing at time 0 undoes none of the jumps there.
            if !(place.finished && self.has(AT_MARK)) {
                self.mark = marks::past(timeline, place.time, place.backward);
            }
            if place.finished {
                self.phase = Phase::Finished;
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
        if self.time != 0 && self.time != timeline.length() {
            self.set(ON_SEAM, false);
        }
        let [least, most] = [true, false].map(|it| marks::past(timeline, self.time, it));
        if !(least..=most).contains(&(self.mark & !NAME_DUE)) {
            self.mark = (self.mark & !NAME_DUE).clamp(least, most);
            self.set(ON_NODE, false);
        }
    }

    /// Keeps the nodes from `first` on, which are new, out of the pose until it crosses them. Says
    /// whether they are the first that it keeps out.
    pub fn hold_before(&mut self, timeline: &Timeline, first: usize, clock: u64) -> bool {
        let starts_here = timeline.entries()[first..].iter().any(|it| it.start == { self.time });
        let holds = starts_here && !self.has(BEFORE_ADDED) && self.stays_at_anchor(timeline, clock);
        if holds {
            self.set(BEFORE_ADDED, true);
        }
        holds
    }
}
