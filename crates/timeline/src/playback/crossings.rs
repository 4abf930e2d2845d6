//! The events of one step, worked out one at a time from the anchor.
//!
//! Nothing is stored for each event, so a step of any length needs no memory.

use super::marks::{self, NAME_DUE};
use super::{Direction, Playhead};
use crate::Timeline;
use std::sync::Arc;

/// What happened to an animator.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// It began to play, from idle.
    Start,
    /// It was paused.
    Pause,
    /// It went on after a pause.
    Resume,
    /// It was stopped.
    Stop,
    /// It entered the node of this index, from either side.
    NodeStart(usize),
    /// It crossed an event node of this name.
    Named(Arc<str>),
    /// It left the node of this index.
    NodeFinish(usize),
    /// It is between two passes, and has completed this many.
    Loop(u64),
    /// It completed its last pass.
    Finish,
}

/// The most whole passes whose events one step reports.
const MOST_PASSES: u64 = 64;

/// One step of the clock.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub from: u64,
    pub to: u64,
    pub every_pass: bool,
}

/// Where a playhead was just after an event, so that it can be put back there.
#[derive(Clone, Copy, Debug)]
pub struct Crossing {
    pub(super) passes: u64,
    pub(super) mark: u32,
    pub(super) revision: u16,
    /// The direction in which it goes on.
    pub(super) backward: bool,
    pub(super) is_ping_pong: bool,
    pub(super) is_loop: bool,
}

/// Points at an animator's next event. There is one for each animator, so it is kept small.
#[derive(Clone, Copy, Debug)]
pub struct Cursor {
    /// When that event happens.
    pub clock: u64,
    pass: u64,
    /// The place among the marks, or `UNPLACED`; and the `NAME_DUE` flag.
    mark: u32,
    /// The owner's number for the animator.
    pub animator: u32,
}

const UNPLACED: u32 = NAME_DUE - 1;

impl Cursor {
    #[inline]
    pub fn new(animator: u32) -> Self {
        Self { clock: 0, pass: 0, mark: UNPLACED, animator }
    }

    /// Starts from the playhead's anchor, at this place among the marks.
    #[inline]
    pub fn start_at(&mut self, mark: u32) {
        self.mark = mark;
    }

    /// Finds the first event of the step, and says whether there is one.
    pub fn begin(&mut self, playhead: &Playhead, timeline: &Timeline, step: &Step) -> bool {
        if !playhead.is_running() || playhead.delay_left(step.to) > 0 {
            return false;
        }
        if self.mark == UNPLACED {
            let place = playhead.place(timeline, step.from);
            // Its group keeps a part in the ticks after its finish has been told.
            if place.finished {
                return false;
            }
            self.pass = place.pass;
            self.mark = marks::past(timeline, place.time, place.backward);
        }
        self.aim(playhead, timeline, step)
    }

    /// The mark ahead, or `None` at the end of the pass.
    fn next_mark(&self, timeline: &Timeline, backward: bool) -> Option<u32> {
        marks::ahead(timeline, self.mark & !NAME_DUE, backward)
    }

    /// Finds the next event, and says whether it is within the step.
    pub fn aim(&mut self, playhead: &Playhead, timeline: &Timeline, step: &Step) -> bool {
        let run = playhead.run(timeline);
        let time = match self.next_mark(timeline, run.is_backward(self.pass)) {
            Some(mark) => marks::time(timeline, mark),
            None => run.end_of(self.pass),
        };
        let clock = playhead.clock_at(timeline, self.pass, time).filter(|&clock| clock <= step.to);
        self.clock = clock.unwrap_or(step.to);
        clock.is_some()
    }

    /// Moves past the event pointed at. The crossing is `None` if no event can follow it.
    pub fn take(
        &mut self,
        playhead: &Playhead,
        timeline: &Timeline,
        step: &Step,
    ) -> (EventKind, Direction, Option<Crossing>) {
        let run = playhead.run(timeline);
        let backward = run.is_backward(self.pass);
        let direction = Direction::new(backward);
        let crossing = |pass: u64, mark, is_loop| Crossing {
            passes: playhead.passes.saturating_add(pass),
            mark,
            revision: playhead.revision,
            backward: run.is_backward(pass),
            is_ping_pong: run.ping_pong,
            is_loop,
        };
        if let Some(mark) = self.next_mark(timeline, backward) {
            let kind = self.cross(timeline, mark, backward);
            return (kind, direction, Some(crossing(self.pass, self.mark, false)));
        }
        if run.last_pass == Some(self.pass) {
            return (EventKind::Finish, direction, None);
        }
        let kind = EventKind::Loop(playhead.passes.saturating_add(self.pass).saturating_add(1));
        let Some(next) = self.pass.checked_add(1) else { return (kind, direction, None) };
        self.pass = next;
        if !step.every_pass {
            let end = playhead.place(timeline, step.to);
            let whole_until = end.pass + u64::from(end.finished);
            self.pass = next.max(whole_until.saturating_sub(MOST_PASSES));
        }
        let start = if run.ping_pong { marks::after_turn } else { marks::first };
        let start = |pass| start(timeline, run.is_backward(pass));
        self.mark = start(self.pass);
        let mark = if self.pass == next { self.mark } else { start(next) };
        (kind, direction, Some(crossing(next, mark, true)))
    }

    fn cross(&mut self, timeline: &Timeline, mark: u32, backward: bool) -> EventKind {
        let (node, is_end) = timeline.mark(mark);
        let name = timeline.entries()[node].event();
        if let Some(name) = name.filter(|_| self.mark & NAME_DUE != 0) {
            self.mark &= !NAME_DUE;
            return EventKind::Named(name.clone());
        }
        self.mark = if backward { mark } else { mark + 1 };
        if is_end != backward {
            return EventKind::NodeFinish(node);
        }
        if name.is_some() {
            self.mark |= NAME_DUE;
        }
        EventKind::NodeStart(node)
    }
}
