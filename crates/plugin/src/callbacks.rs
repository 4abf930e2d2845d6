//! Events on their way to the scripts.

use crate::host::Cell;
use motile_timeline::EventKind;
use std::{collections::VecDeque, ffi::CStr, sync::Arc};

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
const HIT: usize = 9;
const BREAK: usize = 10;

/// Bounds the memory of one tick. Past it, only the callbacks with one argument are kept.
const MOST_QUEUED: usize = 1 << 20;

/// What follows the first argument.
pub enum Argument {
    Number(Cell),
    Pair(Cell, Cell),
    Text(Arc<str>),
}

pub struct Callback {
    /// Its place in [`NAMES`].
    pub index: usize,
    /// The first argument: an animator, a body or a link.
    pub subject: Cell,
    pub argument: Option<Argument>,
}

impl Callback {
    pub fn is_from_a_world(&self) -> bool {
        self.index >= HIT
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
    pub fn push(&mut self, kind: EventKind, animator: impl FnOnce() -> Option<Cell>) {
        let number = |value: u64| Some(Argument::Number(value.try_into().unwrap_or(Cell::MAX)));
        let (index, argument) = match kind {
            EventKind::Start => (0, None),
            EventKind::Pause => (1, None),
            EventKind::Resume => (2, None),
            EventKind::Stop => (3, None),
            EventKind::Finish => (4, None),
            EventKind::Loop(passes) => (5, number(passes)),
            EventKind::NodeStart(node) => (6, number(node as u64)),
            EventKind::NodeFinish(node) => (7, number(node as u64)),
            EventKind::Named(name) => (8, Some(Argument::Text(name))),
            _ => return,
        };
        self.add(index, animator, argument);
    }

    pub fn push_hit(&mut self, body: Cell, other: Cell, speed: f32) {
        self.add(HIT, || Some(body), Some(Argument::Pair(other, speed.to_bits() as Cell)));
    }

    pub fn push_break(&mut self, link: Cell) {
        self.add(BREAK, || Some(link), None);
    }

    pub fn pop(&mut self) -> Option<Callback> {
        self.callbacks.pop_front()
    }

    fn add(
        &mut self,
        index: usize,
        subject: impl FnOnce() -> Option<Cell>,
        argument: Option<Argument>,
    ) {
        if !self.defined[index] {
            return;
        }
        if argument.is_some() && self.callbacks.len() >= MOST_QUEUED {
            self.has_overflowed = true;
        } else if let Some(subject) = subject() {
            self.callbacks.push_back(Callback { index, subject, argument });
        }
    }
}
