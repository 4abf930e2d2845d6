//! A timeline whose nodes overlap, or depend on their start in a way that keys cannot express.
//!
//! It is resolved for one origin. Its pose is that origin with each node that has begun applied in
//! turn, as far as it has got.

use super::effect::{Effect, Start};
use super::{Entry, corner::Nearest};
use crate::Pose;
use crate::node::{Action, Change};
use crate::space::{Exact, rates_on_arrival};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub struct Compound {
    pub origin: Pose,
    /// One for each entry.
    pub layers: Vec<Layer>,
    /// The marks in the order of time.
    pub order: Vec<u32>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    pub effect: Effect,
    /// The pose once this node and all before it have ended, and the time of that.
    after: Exact,
    pub all_ended: u64,
    /// The earliest start of this node and all after it.
    pub first_start: u64,
}

impl Compound {
    pub fn new(origin: Pose) -> Self {
        Self { origin, layers: Vec::new(), order: Vec::new() }
    }

    /// The effect of a node that is added after `entries`, to start at `time`.
    pub fn resolve(&self, entries: &[Entry], action: &Action, time: u64) -> Effect {
        let pose = || self.pose(entries, time);
        let rates = || {
            // One nanosecond back, a node that ends here still runs, and no jump here has happened.
            let Some(last) = time.checked_sub(1) else { return Exact::default() };
            let room = (last - self.corner(entries, last, true)).saturating_sub(1);
            rates_on_arrival(|back| self.pose(entries, last - back), room)
        };
        Effect::new(
            action,
            &Start { after_all: &self.after(entries.len()), pose: &pose, rates: &rates },
        )
    }

    /// Adds the layer of the last of `entries`.
    pub fn add(&mut self, entries: &[Entry], action: &Action, mut effect: Effect) {
        let index = self.layers.len();
        let entry = &entries[index];
        effect.fit_to(entry);
        let mut after = self.after(index);
        effect.apply(&mut after, entry, entry.end);
        if let Some((Change::To(position), _)) = action.changes() {
            after.position = position.as_dvec3(); // Exactly, which a sum is not.
        }
        let later = self.layers.iter_mut().rev().take_while(|it| it.first_start > entry.start);
        later.for_each(|layer| layer.first_start = entry.start);
        let all_ended = self.layers.last().map_or(0, |it| it.all_ended).max(entry.end);
        self.layers.push(Layer { effect, after, all_ended, first_start: entry.start });

        // At one instant nodes end, then those that take no time pass, and then nodes start.
        let rank = |mark: u32| match &entries[mark as usize / 2] {
            entry if entry.start == entry.end => (entry.start, 1),
            entry if mark % 2 == 1 => (entry.end, 0),
            entry => (entry.start, 2),
        };
        for mark in [2 * index as u32, 2 * index as u32 + 1] {
            self.order.insert(self.order.partition_point(|&it| rank(it) <= rank(mark)), mark);
        }
    }

    /// The pose that the first `count` nodes leave.
    pub fn after(&self, count: usize) -> Exact {
        count.checked_sub(1).map_or(self.origin.into(), |last| self.layers[last].after)
    }

    /// All nodes before these have ended, and none after them has begun.
    fn window(&self, time: u64) -> Range<usize> {
        let first = self.layers.partition_point(|it| it.all_ended <= time);
        first..first + self.layers[first..].iter().take_while(|it| it.first_start <= time).count()
    }

    pub fn pose(&self, entries: &[Entry], time: u64) -> Exact {
        let window = self.window(time);
        let mut pose = self.after(window.start);
        for index in window.filter(|&index| entries[index].start <= time) {
            self.layers[index].effect.apply(&mut pose, &entries[index], time);
        }
        pose
    }

    /// As [`Timeline::corner`](super::Timeline::corner).
    pub fn corner(&self, entries: &[Entry], time: u64, backward: bool) -> u64 {
        let mut nearest = Nearest::new(time, backward);
        let window = self.window(time);
        self.layers[..window.start].last().inspect(|it| nearest.add_boundary(it.all_ended));
        self.layers.get(window.end).inspect(|it| nearest.add_boundary(it.first_start));
        for (entry, layer) in entries[window.clone()].iter().zip(&self.layers[window]) {
            nearest.add_entry(entry);
            if (entry.start..entry.end).contains(&time) {
                layer.effect.corners_near(entry, time, backward, |corner| nearest.add(corner));
            }
        }
        nearest.found()
    }
}
