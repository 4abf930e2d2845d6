//! The line that a timeline's position traces, measured by arc length.
//!
//! Where one node at a time moves the object, distance is that node's share times its length, so it
//! does not depend on the easing. Where several do, it comes from a table of chords over time.

use super::effect::{Effect, Travel};
use super::{Course, Entry, Timeline};
use crate::space::Exact;
use crate::{Pose, root};
use glam::DVec3;
use std::ops::Range;

/// A way whose ends are within this many metres, and within this share of its length, is closed.
const CLOSED: f64 = 1e-3;
/// The direction at an end is that of the chord over this share of its section.
const TANGENT_SHARE: f64 = 1e-6;
/// A table has at least so many chords, and at most about so many.
const MIN_CHORDS: u64 = 64;
const MAX_CHORDS: u64 = 4096;
/// A chord is halved while the motion at its middle time is further than this share of its length
/// from its middle. The speed along it is then even to about four times as much.
const CHORD_ERROR: f64 = 1e-3;
/// Or than this many metres.
const MIN_CHORD_ERROR: f64 = 1e-6;
/// A section names at most about so many corners.
const MAX_CORNERS: u64 = 1024;

#[derive(Clone, Debug, Default)]
pub struct Way {
    sections: Vec<Section>,
    /// The distances at which the pose may jump or kink, in order.
    corners: Vec<f64>,
    /// The pose at the start and at the end, and the direction of travel there.
    ends: [(Exact, DVec3); 2],
    pub length: f64,
}

/// A stretch of time in which the object moves.
#[derive(Clone, Debug)]
struct Section {
    /// The first of the nodes that overlap in and around it.
    first_node: usize,
    times: Range<u64>,
    distance: f64,
    length: f64,
    measure: Measure,
}

#[derive(Clone, Debug)]
enum Measure {
    /// By one node's share. Other nodes may turn the object meanwhile.
    Share { node: usize, is_turned: bool },
    /// Times, and the distance from the section's start at each.
    Table(Box<[(u64, f64)]>),
}

impl Way {
    pub fn new(timeline: &Timeline, origin: &Pose) -> Self {
        let mut way = Self::default();
        way.measure(timeline, origin, 0);
        way
    }

    /// Measures the nodes from `first` on, which are new, and any that they overlap.
    pub fn measure(&mut self, timeline: &Timeline, origin: &Pose, first: usize) {
        let mut first = (0..=first).rev().find(|&node| timeline.is_cut_before(node)).unwrap_or(0);
        self.sections.truncate(self.sections.partition_point(|it| it.first_node < first));
        self.length = self.sections.last().map_or(0.0, |it| it.distance + it.length);
        self.corners.truncate(self.corners.partition_point(|&it| it < self.length));
        while first < timeline.len() {
            let end = (first + 1..timeline.len()).find(|&node| timeline.is_cut_before(node));
            let end = end.unwrap_or(timeline.len());
            self.add_overlapping(timeline, origin, first..end);
            first = end;
        }
        self.corners.push(self.length);
        if let Some((first, last)) = self.sections.first().zip(self.sections.last()) {
            self.ends = [(first, 0.0, 1.0), (last, 1.0, -1.0)].map(|(section, share, inward)| {
                let pose = |share| section.pose(timeline, origin, share * section.length);
                let (end, inside) = (pose(share), pose(share + inward * TANGENT_SHARE));
                (end, ((inside.position - end.position) * inward).normalize_or_zero())
            });
        }
    }

    pub fn is_closed(&self) -> bool {
        let [(start, _), (end, _)] = self.ends;
        start.position.distance(end.position) <= CLOSED * self.length.min(1.0)
    }

    /// How far along it a playhead is. An easing that overshoots may take it past either end.
    pub fn distance(&self, timeline: &Timeline, course: &Course, time: u64) -> f64 {
        let begun = self.sections.partition_point(|it| it.times.start <= time);
        let Some(section) = self.sections[..begun].last() else { return 0.0 };
        section.distance
            + match &section.measure {
                _ if time >= section.times.end => section.length,
                Measure::Share { node, .. } => timeline.share(course, *node, time) * section.length,
                Measure::Table(table) => {
                    let next = table.partition_point(|&(it, _)| it <= time);
                    let ((start, from), (end, to)) = (table[next - 1], table[next]);
                    from + (to - from) * (time - start) as f64 / (end - start) as f64
                }
            }
    }

    /// The pose at a distance. Beyond its ends, it goes straight on.
    pub fn pose(&self, timeline: &Timeline, origin: &Pose, distance: f64) -> Exact {
        let ((end, ahead), beyond) =
            match self.sections.partition_point(|it| it.distance <= distance) {
                0 => (self.ends[0], distance),
                _ if distance >= self.length => (self.ends[1], distance - self.length),
                begun => {
                    let section = &self.sections[begun - 1];
                    return section.pose(timeline, origin, distance - section.distance);
                }
            };
        Exact { position: end.position + ahead * beyond, ..end }
    }

    /// Which smooth piece a distance is in.
    pub fn piece(&self, distance: f64) -> usize {
        self.corners.partition_point(|&corner| corner <= distance)
    }

    fn add_overlapping(&mut self, timeline: &Timeline, origin: &Pose, nodes: Range<usize>) {
        let entries = timeline.entries();
        let travels: Vec<_> = nodes.clone().map(|it| (it, timeline.travel(origin, it))).collect();
        let mut movers: Vec<_> = travels.iter().filter(|(_, travel)| travel.moves()).collect();
        movers.sort_by_key(|&&(node, _)| (entries[node].start, entries[node].end));
        let mut movers = movers.into_iter().peekable();
        while let Some(&(node, travel)) = movers.next() {
            let (mut times, mut is_alone) = (entries[node].start..entries[node].end, true);
            while let Some(&(next, _)) = movers.next_if(|it| entries[it.0].start < times.end) {
                (times.end, is_alone) = (times.end.max(entries[next].end), false);
            }
            if times.is_empty() {
                continue; // A jump has no length.
            }
            let overlaps = |entry: &&Entry| entry.start < times.end && times.start < entry.end;
            let turners = travels.iter().filter(|it| it.1 == Travel::Turns);
            let mut turners = turners.map(|it| &entries[it.0]).filter(overlaps).peekable();
            let is_turned = turners.peek().is_some();
            let (measure, length) = match travel {
                Travel::Line(length) if is_alone && !turners.any(Entry::jumps) => {
                    (Measure::Share { node, is_turned }, length)
                }
                Travel::Arc(length) if is_alone && !is_turned => {
                    (Measure::Share { node, is_turned }, length)
                }
                _ => {
                    let table = chords(timeline, origin, &times);
                    let length = table[table.len() - 1].1;
                    (Measure::Table(table), length)
                }
            };
            if length > 0.0 {
                let (first_node, distance) = (nodes.start, self.length);
                self.add(timeline, Section { first_node, times, distance, length, measure });
            }
        }
    }

    fn add(&mut self, timeline: &Timeline, section: Section) {
        let Section { distance, length, ref times, .. } = section;
        let (times, first) = (times.clone(), self.corners.len());
        let mut goes_by_time = true;
        if let Measure::Share { node, is_turned } = section.measure {
            self.corners.extend(timeline.bends(node).map(|share| distance + share * length));
            goes_by_time = is_turned;
        }
        self.sections.push(section);
        self.length = distance + length;
        self.corners.push(distance);
        for time in corners(timeline, &times).filter(|_| goes_by_time) {
            let corner = self.distance(timeline, &Course::default(), time);
            self.corners.extend((distance..self.length).contains(&corner).then_some(corner));
        }
        self.corners[first..].sort_by(f64::total_cmp);
    }
}

impl Section {
    /// At a distance from its own start.
    fn pose(&self, timeline: &Timeline, origin: &Pose, distance: f64) -> Exact {
        let Range { start, end } = self.times;
        match self.measure {
            Measure::Share { node, is_turned } => {
                let share = distance / self.length;
                let is_there = |time| timeline.entries()[node].eased(time) >= share;
                // The other nodes are as they were when it first got there.
                let time = match is_turned && share > 0.0 {
                    true => root::first_change(start, end - 1, 32, is_there).unwrap_or(end - 1),
                    false => start,
                };
                let share =
                    |other, entry: &Entry| if other == node { share } else { entry.eased(time) };
                timeline.blend(origin, time, None, share)
            }
            Measure::Table(ref table) => {
                let next = table.partition_point(|&(_, it)| it <= distance).min(table.len() - 1);
                let ((start, from), (stop, to)) = (table[next - 1], table[next]);
                let offset = (distance - from) / (to - from) * (stop - start) as f64;
                timeline.exact(origin, start.saturating_add(offset as u64).min(end - 1))
            }
        }
    }
}

impl Timeline {
    fn is_cut_before(&self, node: usize) -> bool {
        self.0.compound.as_ref().is_none_or(|it| it.is_cut_before(node))
    }

    fn travel(&self, origin: &Pose, node: usize) -> Travel {
        if let Some(compound) = &self.0.compound {
            return compound.layers[node].effect.travel(&compound.after(node));
        }
        let [from, to] = [node, node + 1].map(|it| self.exact_key(origin, it).position);
        Travel::Line(from.distance(to))
    }

    /// The shares that cut a node's line into pieces with few bends each.
    fn bends(&self, node: usize) -> impl Iterator<Item = f64> {
        let (parts, kinks) = match self.0.compound.as_ref().map(|it| &it.layers[node].effect) {
            Some(Effect::Follow { parts, spline, .. }) => (*parts, &spline.kinks[..]),
            _ => (1, &[][..]),
        };
        let overhead =
            self.0.compound.as_ref().and_then(|it| it.overhead(self.entries()[node].start));
        let passes = overhead
            .filter(|it| it.driver == Some(node))
            .into_iter()
            .flat_map(|it| it.frames.kinks());
        let kinks = kinks.iter().copied().filter(|it| (0.0..1.0).contains(it));
        (1..parts).map(move |it| f64::from(it) / f64::from(parts)).chain(kinks).chain(passes)
    }
}

/// The timeline's corners within some times, and then their end.
fn corners(timeline: &Timeline, times: &Range<u64>) -> impl Iterator<Item = u64> {
    let Range { start, end } = *times;
    let next = move |&time: &u64| {
        let from = time.saturating_add((end - start) / MAX_CORNERS).min(end - 1);
        (time < end).then(|| timeline.corner(&Course::default(), from).clamp(from + 1, end))
    };
    std::iter::successors(Some(start), next).skip(1)
}

/// The table of a section. A jump comes in the last nanosecond before a corner, and adds no length.
fn chords(timeline: &Timeline, origin: &Pose, times: &Range<u64>) -> Box<[(u64, f64)]> {
    let position = |time| timeline.exact(origin, time).position;
    let [longest, shortest] =
        [MIN_CHORDS, MAX_CHORDS].map(|it| ((times.end - times.start) / it).max(1));
    let (mut time, mut distance) = (times.start, 0.0);
    let mut table = vec![(time, distance)];
    for corner in corners(timeline, times) {
        while time < corner - 1 {
            let (from, mut step) = (position(time), longest.min(corner - 1 - time));
            distance += loop {
                let (middle, to) = (position(time + step / 2), position(time + step));
                let allowed = MIN_CHORD_ERROR.max(CHORD_ERROR * from.distance(to));
                if step <= shortest || middle.distance(from.midpoint(to)) <= allowed {
                    break from.distance(middle) + middle.distance(to);
                }
                step /= 2;
            };
            time += step;
            table.push((time, distance));
        }
        time = corner;
        table.push((time, distance));
    }
    table.into()
}
