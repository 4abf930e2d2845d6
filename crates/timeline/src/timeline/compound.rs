//! A timeline whose nodes overlap, or depend on their start in a way that keys cannot express.
//!
//! It is resolved for one origin. Its pose is that origin with each node that has begun applied in
//! turn, as far as it has got.

use super::effect::{Effect, Start};
use super::{Crossed, Entry, corner::Nearest};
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
        effect.apply(&mut after, entry, entry.end, 1.0);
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

    fn pose(&self, entries: &[Entry], time: u64) -> Exact {
        self.blend(entries, time, None, |_, entry| entry.eased(time))
    }

    /// As [`Timeline::blend`](super::Timeline::blend).
    pub fn blend(
        &self,
        entries: &[Entry],
        time: u64,
        crossed: Option<Crossed>,
        share: impl Fn(usize, &Entry) -> f64,
    ) -> Exact {
        let window = self.window(time);
        let [instant, timed] =
            crossed.map_or([usize::MAX; 2], |it| self.uncrossed(entries, time, it));
        let first = window.start.min(instant);
        let mut pose = self.after(first);
        for (index, entry) in entries.iter().enumerate().take(window.end).skip(first) {
            let uncrossed = if entry.start == entry.end { instant } else { timed };
            if entry.start < time || entry.start == time && index < uncrossed {
                self.layers[index].effect.apply(&mut pose, entry, time, share(index, entry));
            }
        }
        pose
    }

    /// The first node that starts at `time` and has yet to act: of those that take no time, which
    /// act at their end, and of the rest. Those of each kind are crossed in the order of writing.
    fn uncrossed(&self, entries: &[Entry], time: u64, crossed: Crossed) -> [usize; 2] {
        let time_of = |mark: u32| {
            let entry = &entries[mark as usize / 2];
            if mark % 2 == 1 { entry.end } else { entry.start }
        };
        let mut firsts = [usize::MAX; 2];
        let before = self.order.partition_point(|&mark| time_of(mark) < time);
        let here = (before as u32..).zip(&self.order[before..]);
        for (place, &mark) in here.take_while(|&(_, &mark)| time_of(mark) == time) {
            let (node, entry) = (mark as usize / 2, &entries[mark as usize / 2]);
            if entry.start == time && (place >= crossed.marks || mark / 2 >= crossed.nodes) {
                let first = &mut firsts[usize::from(entry.start < entry.end)];
                *first = node.min(*first);
            }
        }
        firsts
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
