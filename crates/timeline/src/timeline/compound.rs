//! A timeline whose nodes overlap, or depend on their start in a way that keys cannot express.
//!
//! It is resolved for one origin. Its pose is that origin with each node that has begun applied in
//! turn, as far as it has got.

use super::ease_back::Piece;
use super::effect::{Effect, Start};
use super::overhead::Overhead;
use super::{
    Crossed, Entry,
    corner::{Nearest, SEARCH_PARTS},
};
use crate::node::{Action, Change};
use crate::space::{Exact, rates_on_arrival};
use crate::{Pose, root};
use std::ops::Range;

#[derive(Clone, Debug, PartialEq)]
pub struct Compound {
    pub origin: Pose,
    /// One for each entry.
    pub layers: Vec<Layer>,
    /// The marks in the order of time.
    pub order: Vec<u32>,
    /// In order of time.
    handovers: Vec<Handover>,
    overheads: Vec<Overhead>,
    /// The memory of the frames of paths and overhead passes.
    pub frame_bytes: usize,
}

/// The start of a node that takes over from the pose which the nodes before it give at that time.
/// Those must have their written shares there, whatever the course, or the pose would jump.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Handover {
    time: u64,
    node: usize,
    /// It takes over only the point that is looked at.
    is_of_focus: bool,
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
        Self {
            origin,
            layers: Vec::new(),
            order: Vec::new(),
            handovers: Vec::new(),
            overheads: Vec::new(),
            frame_bytes: 0,
        }
    }

    /// The effect of a node that is added after `entries`, to start at `time`.
    pub fn resolve(&self, entries: &[Entry], action: &Action, time: u64) -> Effect {
        let pose = || self.pose(entries, time);
        let rates = || {
            // One nanosecond back, a node that ends here still runs, and no jump here has happened.
            let Some(last) = time.checked_sub(1) else { return Exact::default() };
            let room = (last - self.corner(entries, last, true, |_| None)).saturating_sub(1);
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
        let overlaps = self.layers.last().is_some_and(|it| it.all_ended > entry.start);
        if overlaps && matches!(effect, Effect::Look { .. } | Effect::Glide(_)) {
            let is_of_focus = matches!(effect, Effect::Look { .. })
                && self.pose(&entries[..index], entry.start).focus.is_some();
            let at = self.handovers.partition_point(|it| it.time <= entry.start);
            self.handovers.insert(at, Handover { time: entry.start, node: index, is_of_focus });
        }
        let mut after = self.after(index);
        effect.apply(&mut after, entry, entry.end, 1.0);
        if let Some((Change::To(position), _)) = action.changes() {
            after.position = position.as_dvec3(); // Exactly, which a sum is not.
        }
        let later = self.layers.iter_mut().rev().take_while(|it| it.first_start > entry.start);
        later.for_each(|layer| layer.first_start = entry.start);
        let all_ended = self.layers.last().map_or(0, |it| it.all_ended).max(entry.end);
        if let Effect::Follow { spline, .. } = &effect {
            self.frame_bytes += spline.frames.bytes();
        }
        self.layers.push(Layer { effect, after, all_ended, first_start: entry.start });
        self.find_overhead(entries);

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

    /// For the last node, and those that it overlaps.
    fn find_overhead(&mut self, entries: &[Entry]) {
        let last = entries.len() - 1;
        while let Some(old) = self.overheads.pop_if(|it| it.times.end > entries[last].start) {
            self.frame_bytes -= old.frames.bytes();
        }
        let mut recent = (0..=last).rev().take(Overhead::MAX_NODES);
        let first = recent.find(|&node| self.is_cut_before(node));
        let Some(overhead) = first.and_then(|it| Overhead::find(self, entries, it)) else { return };
        let end = &mut self.layers[last].after;
        if end.focus.is_some() {
            end.angles = overhead.angles(overhead.times.end, |_| 1.0, *end);
        }
        self.frame_bytes += overhead.frames.bytes();
        self.overheads.push(overhead);
    }

    pub fn overhead(&self, time: u64) -> Option<&Overhead> {
        let ended = self.overheads.partition_point(|it| it.times.end <= time);
        self.overheads.get(ended).filter(|it| it.times.start <= time)
    }

    /// The pose that the first `count` nodes leave.
    pub fn after(&self, count: usize) -> Exact {
        count.checked_sub(1).map_or(self.origin.into(), |last| self.layers[last].after)
    }

    /// Whether every node before this one ends before any from it on begins.
    pub fn is_cut_before(&self, node: usize) -> bool {
        let ended = self.layers[..node].last().map_or(0, |it| it.all_ended);
        self.layers.get(node).is_none_or(|it| ended <= it.first_start)
    }

    /// The stretch of a node around `time`, from one handover or end to the next.
    pub fn between_handovers(
        &self,
        entry: &Entry,
        node: usize,
        time: u64,
        backward: bool,
    ) -> [u64; 2] {
        let is_look = matches!(self.layers[node].effect, Effect::Look { .. });
        let is_inside = |it: &&Handover| entry.start < it.time && it.time < entry.end;
        let binds = |it: &&Handover| it.node > node && (is_look || !it.is_of_focus);
        let passed =
            self.handovers.partition_point(|it| it.time < time || it.time == time && !backward);
        let (before, after) = self.handovers.split_at(passed);
        [
            before.iter().rev().take_while(is_inside).find(binds).map_or(entry.start, |it| it.time),
            after
                .iter()
                .skip_while(|it| it.time <= entry.start)
                .take_while(is_inside)
                .find(binds)
                .map_or(entry.end, |it| it.time),
        ]
    }

    /// All nodes before these have ended, and none after them has begun.
    pub fn window(&self, time: u64) -> Range<usize> {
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
        if let Some(overhead) =
            self.overhead(time).filter(|_| pose.focus.is_some() && instant == usize::MAX)
        {
            pose.angles = overhead.angles(time, |node| share(node, &entries[node]), pose);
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
    pub fn corner(
        &self,
        entries: &[Entry],
        time: u64,
        backward: bool,
        piece: impl Fn(usize) -> Option<Piece>,
    ) -> u64 {
        let mut nearest = Nearest::new(time, backward);
        let window = self.window(time);
        self.layers[..window.start].last().inspect(|it| nearest.add_boundary(it.all_ended));
        self.layers.get(window.end).inspect(|it| nearest.add_boundary(it.first_start));
        for node in window {
            let (entry, piece) = (&entries[node], piece(node));
            nearest.add_entry(entry, piece);
            if (entry.start..entry.end).contains(&time) {
                self.layers[node].effect.add_corners(entry, piece, &mut nearest);
            }
        }
        if let Some(overhead) = self.overhead(time) {
            let share =
                |node: usize, at| piece(node).map_or(entries[node].eased(at), |it| it.share(at));
            let until = nearest.found().clamp(overhead.times.start, overhead.times.end);
            let piece = |at| overhead.piece(at, |node| share(node, at));
            root::first_change(time, until, SEARCH_PARTS, piece).inspect(|&it| nearest.add(it));
        }
        nearest.found()
    }
}
