//! The `OnOA…` callbacks, and the queue in which they wait until the tick calls the scripts.

use super::cell::{Cell, float_to_cell};
use motile_timeline::{Event, EventKind, Handle};
use rustc_hash::FxHashMap;
use std::{collections::VecDeque, ffi::CStr};

/// An index into [`CALLBACK_NAMES`].
#[derive(Clone, Copy)]
pub enum CallbackKind {
    Start,
    Pause,
    Resume,
    Stop,
    Finish,
    Loop,
    NodeStart,
    NodeFinish,
    Event,
    Hit,
    Break,
    Rest,
    JointBreak,
}

pub const CALLBACK_NAMES: [&CStr; 13] = [
    c"OnOAStart",
    c"OnOAPause",
    c"OnOAResume",
    c"OnOAStop",
    c"OnOAFinish",
    c"OnOALoop",
    c"OnOANodeStart",
    c"OnOANodeFinish",
    c"OnOAEvent",
    c"OnOAHit",
    c"OnOABreak",
    c"OnOARest",
    c"OnOAJointBreak",
];

/// Bounds the memory of one tick. Beyond it, only callbacks with a single argument are queued.
const MAX_QUEUED: usize = 1 << 20;
/// Capacity beyond this is freed once the queue is empty.
const RETAINED_CAPACITY: usize = 1 << 16;

/// A callback's arguments after the first.
pub enum CallbackArguments<'a> {
    One(Cell),
    Two(Cell, Cell),
    Text(&'a str),
}

pub struct Callback {
    pub kind: CallbackKind,
    /// The first argument: the Pawn handle of an animator, a body, a link or a joint.
    pub subject: Cell,
    payload: Payload,
}

enum Payload {
    Timeline(Event),
    Hit {
        other: Cell,
        speed: f32,
    },
    /// It has only a member of a world as its argument.
    Member,
}

impl Callback {
    pub fn is_from_world(&self) -> bool {
        !matches!(self.payload, Payload::Timeline(_))
    }

    pub fn extra_arguments(&self) -> Option<CallbackArguments<'_>> {
        let number = |value: u64| CallbackArguments::One(value.try_into().unwrap_or(Cell::MAX));
        Some(match &self.payload {
            Payload::Timeline(event) => match event.kind {
                EventKind::Loop(index) => number(index),
                EventKind::NodeStart(node) | EventKind::NodeFinish(node) => number(node as u64),
                EventKind::Named(ref name) => CallbackArguments::Text(name),
                _ => return None,
            },
            &Payload::Hit { other, speed } => CallbackArguments::Two(other, float_to_cell(speed)),
            Payload::Member => return None,
        })
    }
}

/// Which of an animator's queued callbacks a native has made obsolete.
#[derive(Clone, Copy, PartialEq)]
pub enum Cancel {
    /// Those that report progress along the timeline: nodes, events, loops and the finish.
    Progress,
    /// A start is kept, because the engine may still report a pause or a stop that came after it.
    AllButStart,
}

/// One animator's callbacks are cancelled up to these positions in the queue.
#[derive(Default)]
struct CancelledUpTo {
    progress: u64,
    /// Pauses, resumptions and stops.
    state_changes: u64,
}

#[derive(Default)]
pub struct CallbackQueue {
    callbacks: VecDeque<Callback>,
    /// How many callbacks have ever been popped. Positions in the queue count from the first of
    /// those.
    popped: u64,
    /// Cancelling is lazy. Searching the queue would be quadratic if every animator were changed in
    /// a tick.
    cancelled: FxHashMap<Handle, CancelledUpTo>,
    /// The event whose callback is running now.
    current: Option<Event>,
    /// For each of [`CALLBACK_NAMES`], whether some script defines it. The others are not queued.
    pub defined: [bool; CALLBACK_NAMES.len()],
    pub has_overflowed: bool,
}

impl CallbackQueue {
    pub fn push(&mut self, event: Event, pawn_handle: impl FnOnce(Handle) -> Option<Cell>) {
        let kind = match event.kind {
            EventKind::Start => CallbackKind::Start,
            EventKind::Pause => CallbackKind::Pause,
            EventKind::Resume => CallbackKind::Resume,
            EventKind::Stop => CallbackKind::Stop,
            EventKind::Finish => CallbackKind::Finish,
            EventKind::Loop(_) => CallbackKind::Loop,
            EventKind::NodeStart(_) => CallbackKind::NodeStart,
            EventKind::NodeFinish(_) => CallbackKind::NodeFinish,
            EventKind::Named(_) => CallbackKind::Event,
            _ => return,
        };
        let handle = event.handle;
        self.push_if_defined(kind, || pawn_handle(handle), Payload::Timeline(event));
    }

    pub fn push_hit(&mut self, body: Cell, other: Cell, speed: f32) {
        self.push_if_defined(CallbackKind::Hit, || Some(body), Payload::Hit { other, speed });
    }

    pub fn push_member(&mut self, kind: CallbackKind, member: Cell) {
        self.push_if_defined(kind, || Some(member), Payload::Member);
    }

    /// The next callback that has not been cancelled. It is the current one until the next call.
    pub fn pop(&mut self) -> Option<Callback> {
        self.current = None;
        while let Some(callback) = self.callbacks.pop_front() {
            self.popped += 1;
            let Payload::Timeline(event) = &callback.payload else { return Some(callback) };
            let cutoff = self.cancelled.get(&event.handle).map_or(0, |up_to| match callback.kind {
                CallbackKind::Start => 0,
                CallbackKind::Pause | CallbackKind::Resume | CallbackKind::Stop => {
                    up_to.state_changes
                }
                _ => up_to.progress,
            });
            if self.popped > cutoff {
                self.current = Some(event.clone());
                return Some(callback);
            }
        }
        self.cancelled.clear();
        self.callbacks.shrink_to(RETAINED_CAPACITY);
        None
    }

    /// The event whose callback is running now, if it is this animator's.
    pub fn current_event(&self, animator: Handle) -> Option<&Event> {
        self.current.as_ref().filter(|event| event.handle == animator)
    }

    /// The current callback is not cancelled, so it still reaches the remaining scripts.
    pub fn cancel(&mut self, animator: Handle, which: Cancel) {
        if !self.callbacks.is_empty() {
            let up_to = self.cancelled.entry(animator).or_default();
            up_to.progress = self.popped + self.callbacks.len() as u64;
            if which == Cancel::AllButStart {
                up_to.state_changes = up_to.progress;
            }
        }
    }

    fn push_if_defined(
        &mut self,
        kind: CallbackKind,
        subject: impl FnOnce() -> Option<Cell>,
        payload: Payload,
    ) {
        let Some(subject) = self.defined[kind as usize].then(subject).flatten() else { return };
        let callback = Callback { kind, subject, payload };
        if self.callbacks.len() >= MAX_QUEUED && callback.extra_arguments().is_some() {
            self.has_overflowed = true;
        } else {
            self.callbacks.push_back(callback);
        }
    }
}
