//! Events on their way to the scripts.

use crate::host::Cell;
use motile_timeline::EventKind;
use std::{collections::VecDeque, ffi::CStr, sync::Arc};

pub const NAMES: [&CStr; 9] = [
    c"OnOAStart",
    c"OnOAPause",
    c"OnOAResume",
    c"OnOAStop",
    c"OnOAFinish",
    c"OnOALoop",
    c"OnOANodeStart",
    c"OnOANodeFinish",
    c"OnOAEvent",
];

/// Bounds the memory of one tick. Past it, only the callbacks without a second argument are kept.
const MOST_QUEUED: usize = 1 << 20;

pub enum Argument {
    Number(Cell),
    Text(Arc<str>),
}

pub struct Callback {
    /// Its place in [`NAMES`].
    pub index: usize,
    pub animator: Cell,
    pub argument: Option<Argument>,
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
        if !self.defined[index] {
            return;
        }
        if argument.is_some() && self.callbacks.len() >= MOST_QUEUED {
            self.has_overflowed = true;
        } else if let Some(animator) = animator() {
            self.callbacks.push_back(Callback { index, animator, argument });
        }
    }

    pub fn pop(&mut self) -> Option<Callback> {
        self.callbacks.pop_front()
    }
}
