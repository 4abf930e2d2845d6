//! Events on their way to the scripts.

use crate::cell::{Cell, float_cell};
use motile_timeline::EventKind;
use std::{collections::VecDeque, ffi::CStr, sync::Arc};

/// In the order of [`NAMES`].
#[derive(Clone, Copy)]
pub enum Kind {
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
}

pub const NAMES: [&CStr; 11] = [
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
];

/// Bounds the memory of one tick. Past it, only the callbacks with one argument are kept.
const MOST_QUEUED: usize = 1 << 20;

/// What follows the first argument.
pub enum Argument {
    Number(Cell),
    Pair(Cell, Cell),
    Text(Arc<str>),
}

pub struct Callback {
    pub kind: Kind,
    /// The first argument: an animator, a body or a link.
    pub subject: Cell,
    pub argument: Option<Argument>,
}

impl Callback {
    pub fn is_from_a_world(&self) -> bool {
        matches!(self.kind, Kind::Hit | Kind::Break)
    }
}

#[derive(Default)]
pub struct Queue {
    callbacks: VecDeque<Callback>,
    /// Which of [`NAMES`] some script defines.
    pub defined: [bool; NAMES.len()],
    pub has_overflowed: bool,
}

impl Queue {
    pub fn push(&mut self, event: EventKind, animator: impl FnOnce() -> Option<Cell>) {
        let number = |value: u64| Some(Argument::Number(value.try_into().unwrap_or(Cell::MAX)));
        let (kind, argument) = match event {
            EventKind::Start => (Kind::Start, None),
            EventKind::Pause => (Kind::Pause, None),
            EventKind::Resume => (Kind::Resume, None),
            EventKind::Stop => (Kind::Stop, None),
            EventKind::Finish => (Kind::Finish, None),
            EventKind::Loop(passes) => (Kind::Loop, number(passes)),
            EventKind::NodeStart(node) => (Kind::NodeStart, number(node as u64)),
            EventKind::NodeFinish(node) => (Kind::NodeFinish, number(node as u64)),
            EventKind::Named(name) => (Kind::Event, Some(Argument::Text(name))),
            _ => return,
        };
        self.add(kind, animator, argument);
    }

    pub fn push_hit(&mut self, body: Cell, other: Cell, speed: f32) {
        self.add(Kind::Hit, || Some(body), Some(Argument::Pair(other, float_cell(speed))));
    }

    pub fn push_break(&mut self, link: Cell) {
        self.add(Kind::Break, || Some(link), None);
    }

    pub fn pop(&mut self) -> Option<Callback> {
        self.callbacks.pop_front()
    }

    fn add(
        &mut self,
        kind: Kind,
        subject: impl FnOnce() -> Option<Cell>,
        argument: Option<Argument>,
    ) {
        if !self.defined[kind as usize] {
            return;
        }
        if argument.is_some() && self.callbacks.len() >= MOST_QUEUED {
            self.has_overflowed = true;
        } else if let Some(subject) = subject() {
            self.callbacks.push_back(Callback { kind, subject, argument });
        }
    }
}
