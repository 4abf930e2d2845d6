//! The changes that calls make to a playhead, which has just been settled.

use super::marks::{self, NAME_DUE};
use super::playhead::{AT_MARK, BACKWARD, ON_NODE, ON_SEAM, PING_PONG, PINNED, Phase, UNTICKED};
use super::{Crossing, EventKind, Playhead};
use crate::{Error, Timeline};
use std::time::Duration;

impl Playhead {
    /// For a playhead that is playing or paused.
    pub fn set_delay(&mut self, clock: u64, delay: u64) {
        self.clock = if self.phase == Phase::Paused { delay } else { clock.saturating_add(delay) };
    }

    pub fn play(
        &mut self,
        timeline: &Timeline,
        clock: u64,
        delay: u64,
    ) -> Result<EventKind, Error> {
        let event = match self.phase {
            Phase::Playing => return Err(Error::AlreadyPlaying),
            Phase::Paused => self.resume(clock)?,
            Phase::Sought => self.start(timeline, false)?,
            Phase::Rewound | Phase::Stopped | Phase::Finished => {
                self.reset();
                // A jump at time 0 waits for the end of the delay.
                self.set(AT_MARK, delay > 0);
                self.start(timeline, false)?
            }
        };
        if delay > 0 {
            self.set_delay(clock, delay);
        }
        Ok(event)
    }

    pub fn pause(&mut self, clock: u64) -> Result<EventKind, Error> {
        if self.phase != Phase::Playing {
            return Err(Error::NotPlaying);
        }
        self.clock = self.delay_left(clock);
        self.enter(Phase::Paused);
        Ok(EventKind::Pause)
    }

    pub fn resume(&mut self, clock: u64) -> Result<EventKind, Error> {
        if self.phase != Phase::Paused {
            return Err(Error::NotPaused);
        }
        self.clock = clock.saturating_add(self.clock);
        self.enter(Phase::Playing);
        Ok(EventKind::Resume)
    }

    pub fn stop(&mut self) -> Result<EventKind, Error> {
        if self.is_idle() {
            return Err(Error::NotPlaying);
        }
        self.enter(Phase::Stopped);
        Ok(EventKind::Stop)
    }

    pub fn reset(&mut self) {
        self.put(0, 0);
        self.set(BACKWARD, false);
        self.enter(Phase::Rewound);
    }

    pub fn seek(&mut self, timeline: &Timeline, time: Duration) -> Result<(), Error> {
        let duration = timeline.duration();
        if time > duration {
            return Err(Error::SeekPastEnd { time, duration });
        }
        let time = super::nanos(time);
        self.put(time, marks::landing(timeline, time, self.has(BACKWARD)));
        self.enter(if self.is_idle() { Phase::Sought } else { self.phase });
        Ok(())
    }

    /// Moves to another time with no mark between.
    pub fn shift_within_node(&mut self, time: u64) {
        self.time = time;
    }

    pub fn reverse(&mut self, timeline: &Timeline, clock: u64) -> Result<Option<EventKind>, Error> {
        if self.is_idle() {
            return self.start(timeline, true).map(Some);
        }
        self.face(timeline, !self.has(BACKWARD));
        self.set_delay(clock, 0);
        Ok(None)
    }

    /// Whether [`head`](Self::head) has nothing to do: it is at that end, or on its way there.
    pub fn is_headed(&self, timeline: &Timeline, backward: bool) -> bool {
        let faces_it = self.has(BACKWARD) == backward;
        match self.phase {
            Phase::Playing => faces_it || self.is_at_turn(),
            // The end of a pass is not the end of a loop.
            Phase::Paused if faces_it && self.repeats(timeline) => false,
            _ => self.is_at_end(timeline, backward),
        }
    }

    /// Plays toward an end from where it is.
    pub fn head(
        &mut self,
        timeline: &Timeline,
        clock: u64,
        backward: bool,
    ) -> Result<Option<EventKind>, Error> {
        if self.is_idle() {
            return self.start(timeline, backward).map(Some);
        }
        if self.has(BACKWARD) != backward {
            self.reverse(timeline, clock)?;
        }
        (self.phase == Phase::Paused).then(|| self.resume(clock)).transpose()
    }

    /// The laps that a carried-on loop gains if it turns round now: from the start of one pass it
    /// goes back into the pass before.
    pub fn laps_on_turning(&self) -> i64 {
        match self.has(ON_SEAM) && !self.has(PING_PONG) {
            true if self.has(BACKWARD) => 1,
            true => -1,
            false => 0,
        }
    }

    /// Plays on from just after a crossing. Returns the laps that a carried-on loop gains by that.
    pub fn return_to(&mut self, timeline: &Timeline, crossing: &Crossing) -> Result<i64, Error> {
        let Crossing { passes, mark, backward, .. } = *crossing;
        let place = mark & !NAME_DUE;
        if crossing.revision != { self.revision } || place > marks::count(timeline) {
            return Err(Error::StaleEvent);
        }
        if crossing.is_loop {
            self.put(if backward { timeline.length() } else { 0 }, mark);
            self.set(ON_SEAM, true);
        } else {
            let crossed = marks::ahead(timeline, place, !backward).ok_or(Error::StaleEvent)?;
            let (node, is_end) = timeline.mark(crossed);
            let entry = &timeline.entries()[node];
            self.put(marks::time(timeline, crossed), mark);
            // Playing back to time 0 undoes none of the jumps there.
            self.set(AT_MARK, !backward || self.time > 0);
            self.set(ON_NODE, entry.start == entry.end && is_end != backward);
        }
        self.refit(timeline);
        let undone = if crossing.is_ping_pong { 0 } else { self.passes.saturating_sub(passes) };
        let undone = i64::try_from(undone).unwrap_or(i64::MAX);
        self.passes = passes;
        self.set(BACKWARD, backward);
        self.enter(Phase::Playing);
        Ok(if backward { undone } else { -undone })
    }

    fn enter(&mut self, phase: Phase) {
        (self.phase, self.revision) = (phase, self.revision.wrapping_add(1));
    }

    fn put(&mut self, time: u64, mark: u32) {
        (self.time, self.mark) = (time, mark);
        self.set(PINNED | ON_NODE | ON_SEAM, false);
        self.set(UNTICKED, true);
    }

    /// From idle, plays from where it is.
    fn start(&mut self, timeline: &Timeline, backward: bool) -> Result<EventKind, Error> {
        if timeline.is_empty() {
            return Err(Error::EmptyTimeline);
        }
        self.mark = self.idle_mark();
        self.face(timeline, backward);
        self.set(BACKWARD, backward);
        if !self.has(PINNED) {
            self.mark = marks::landing(timeline, self.time, backward);
        }
        self.passes = 0;
        self.set(UNTICKED, true);
        self.enter(Phase::Playing);
        Ok(EventKind::Start)
    }

    fn face(&mut self, timeline: &Timeline, backward: bool) {
        self.enter(self.phase);
        // At a ping-pong's turn, the way back is the way that it has just taken.
        if self.has(BACKWARD) == backward || self.is_at_turn() {
            return;
        }
        self.set(BACKWARD, backward);
        if self.has(ON_SEAM) {
            self.put(
                if backward { timeline.length() } else { 0 },
                marks::first(timeline, backward),
            );
            self.set(ON_SEAM, true);
        } else if self.has(ON_NODE) {
            self.mark = if backward { self.mark.saturating_sub(2) } else { self.mark + 2 };
            self.refit(timeline);
        }
    }

    fn is_at_turn(&self) -> bool {
        self.has(ON_SEAM) && self.has(PING_PONG)
    }

    fn is_at_end(&self, timeline: &Timeline, backward: bool) -> bool {
        let end = if backward { 0 } else { timeline.length() };
        let marks_left = (self.idle_mark() & !NAME_DUE).abs_diff(marks::first(timeline, !backward));
        // One mark is only the way out of the node that it is in.
        let has_nodes_left = (self.has(PINNED) || timeline.length() == 0) && marks_left > 1;
        end == { self.time } && !has_nodes_left && self.laps_on_turning() == 0
    }

    /// Its place among the marks, with those behind it that it crossed to finish at time 0.
    fn idle_mark(&self) -> u32 {
        if self.phase == Phase::Finished && self.has(BACKWARD) { 0 } else { self.mark }
    }

    fn is_idle(&self) -> bool {
        !matches!(self.phase, Phase::Playing | Phase::Paused)
    }
}
