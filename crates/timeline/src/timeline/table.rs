//! Placing nodes: what a timeline holds, and how it grows.

use super::compound::{Compound, Layer};
use super::key::{Key, Winding};
use super::laps::Habit;
use super::spline::Spline;
use super::{Entry, Timeline};
use crate::node::{Action, Length};
use crate::{Easing, Error, Node, Pose};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Table {
    pub entries: Vec<Entry>,
    pub length: u64,
    pub compound: Option<Box<Compound>>,
    pub winding: Winding,
    pub habit: Habit,
    /// As they were given, to be placed again for another origin or in another timeline.
    pub nodes: Vec<Node>,
    pub depth: usize,
    /// The memory of the paths' tables and of the recordings.
    pub curve_bytes: usize,
    pub recorded_bytes: usize,
    last_start: u64,
    /// The entries since the last node that waited for those before it.
    overlapping: usize,
}

/// Where a list of nodes has got to.
struct Cursor {
    last_start: u64,
    end: u64,
}

impl Table {
    /// These nodes as a compound timeline.
    pub fn resolved(nodes: &[Node], origin: Pose) -> Self {
        let mut table = Self { compound: Some(Compound::new(origin).into()), ..Self::default() };
        for node in nodes {
            table.push(node.clone()).expect("only the keys of a plain timeline can overflow");
        }
        table
    }

    pub fn check_room(&self, node: &Node) -> Result<(), Error> {
        if self.entries.len() + entry_count(node) > Timeline::MAX_NODES {
            return Err(Error::TooManyNodes);
        }
        if node.lag.is_some() && self.overlapping + entry_count(node) > Timeline::MAX_OVERLAPPING {
            return Err(Error::TooManyOverlapping);
        }
        Ok(())
    }

    pub fn push(&mut self, node: Node) -> Result<(), Error> {
        let before = (self.entries.len(), self.winding, self.habit);
        let mut cursor = Cursor { last_start: self.last_start, end: self.length };
        if let Err(error) = self.place(&node, &mut cursor) {
            self.entries.truncate(before.0);
            (self.winding, self.habit) = (before.1, before.2);
            return Err(error);
        }
        (self.last_start, self.length) = (cursor.last_start, cursor.end);
        self.overlapping = node.lag.map_or(0, |_| self.overlapping) + entry_count(&node);
        if let Action::Nested(inner) = &node.action {
            self.depth = self.depth.max(inner.0.depth + 1);
        }
        self.nodes.push(node);
        Ok(())
    }

    /// The memory that one resolution takes, without the recordings, which are shared.
    pub fn resolved_bytes(&self) -> usize {
        let layer =
            self.compound.as_ref().map_or(0, |_| size_of::<Layer>() + size_of::<[u32; 2]>());
        let each = size_of::<Entry>() + size_of::<Node>() + layer;
        let curves =
            self.curve_bytes.saturating_add(self.compound.as_ref().map_or(0, |it| it.frame_bytes));
        self.entries.len().saturating_mul(each).saturating_add(curves)
    }

    fn place(&mut self, node: &Node, cursor: &mut Cursor) -> Result<(), Error> {
        let start = node.lag.map_or(cursor.end, |lag| cursor.last_start.saturating_add(lag));
        let end = if let Action::Nested(timeline) = &node.action {
            let mut inner = Cursor { last_start: start, end: start };
            timeline.0.nodes.iter().try_for_each(|node| self.place(node, &mut inner))?;
            inner.end
        } else {
            self.add_entry(node, start)?
        };
        *cursor = Cursor { last_start: start, end: cursor.end.max(end) };
        Ok(())
    }

    /// Returns its end.
    fn add_entry(&mut self, node: &Node, start: u64) -> Result<u64, Error> {
        let Node { ref action, length, easing, .. } = *node;
        let effect = self.compound.as_ref().map(|it| it.resolve(&self.entries, action, start));
        let start_key = self.entries.last().map_or(Key::default(), |entry| entry.end_key);
        let end_key = match action.changes().filter(|_| effect.is_none()) {
            Some((position, rotation)) => start_key.after(position, rotation, &mut self.winding)?,
            None => start_key,
        };
        let end = start.saturating_add(match length {
            Length::Nanos(nanos) => nanos,
            Length::Speed(speed) => {
                let extent = effect.as_ref().map_or(0.0, |it| it.extent());
                (1e9 * extent / f64::from(speed)).round() as u64
            }
        });
        let (name, is_label) = match action {
            Action::Event(name) => (Some(name.clone()), false),
            Action::Label(name) => (Some(name.clone()), true),
            _ => (None, false),
        };
        let is_still = end_key == start_key || easing == Easing::Step;
        let curve = if is_still { Easing::Step } else { easing }.number().map(|it| it as u8);
        let per_nano = ((end - start) as f64).recip();
        self.entries.push(Entry {
            start,
            end,
            per_nano,
            end_key,
            is_still,
            easing,
            curve,
            is_label,
            name,
        });
        if let Some((compound, effect)) = self.compound.as_mut().zip(effect) {
            compound.add(&self.entries, action, effect);
        }
        self.habit.note(action, end);
        match action {
            Action::Follow(path) => {
                let bytes = (path.points.len() + 1) * Spline::BYTES_A_POINT;
                self.curve_bytes = self.curve_bytes.saturating_add(bytes);
            }
            Action::Replay(recording) => {
                self.recorded_bytes = self.recorded_bytes.saturating_add(recording.bytes());
            }
            _ => {}
        }
        Ok(end)
    }
}

fn entry_count(node: &Node) -> usize {
    if let Action::Nested(timeline) = &node.action { timeline.len() } else { 1 }
}
