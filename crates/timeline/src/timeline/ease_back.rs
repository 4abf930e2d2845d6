//! Easing the way back like the way out.
//!
//! Going back, a node's share of its way is 1 − E(1 − p), where going forward it is E(p). A reversal
//! in mid-node finds the object on the one curve and not on the other. So the playhead moves to the
//! time at which the new curve has that share. Of nodes that overlap, the one with the longest way to
//! go decides. One that is then still off its curve is eased anew, over the time that it has left.

use super::effect::Effect;
use super::{Entry, Span, Timeline};
use crate::playback::marks;
use crate::{Easing, root};

/// Shares this near are the same, but for rounding.
const SAME_SHARE: f64 = 1e-12;
/// Time is whole nanoseconds, so a moved playhead misses its share by this much at most.
const NEAR_SHARE: f64 = 1e-7;
/// An easing is taken not to cross a share and come back within one of so many parts.
const SEARCH_PARTS: u32 = 256;

/// The nodes that are eased anew from a time on, in one pass and one direction.
#[derive(Clone, Debug)]
pub struct Restart {
    pub passes: u64,
    pub backward: bool,
    pub time: u64,
    /// Each node, in order, and its share at that time.
    pub shares: Vec<(usize, f64)>,
}

/// How a playhead eases the nodes in one pass. The default is as they are written.
#[derive(Clone, Copy, Debug, Default)]
pub struct Course<'a> {
    pub backward: bool,
    pub eases_back: bool,
    pub restart: Option<&'a Restart>,
}

/// A stretch of a node that is eased by itself, in the direction of play.
#[derive(Clone, Copy, Debug)]
pub struct Piece {
    span: Span,
    /// The node's share at the span's start and at its end.
    shares: [f64; 2],
    backward: bool,
}

impl Piece {
    /// The time at which a forward playhead would have had as much of the span behind it.
    fn mirror(&self, time: u64) -> u64 {
        let Span { start, end, .. } = self.span;
        if self.backward { end - (time.clamp(start, end) - start) } else { time.max(start) }
    }

    pub fn share(&self, time: u64) -> f64 {
        let [early, late] = self.shares;
        let (from, to) = if self.backward { (late, early) } else { (early, late) };
        let eased = self.span.eased(self.mirror(time));
        from * (1.0 - eased) + to * eased
    }

    /// Where it kinks, swings or jumps, on either side of a time within it.
    pub fn corners_near(self, time: u64) -> impl Iterator<Item = u64> {
        let (span, time) = (self.span, self.mirror(time));
        let inside = (time < span.end).then(|| span.corners_near(time, false));
        let last = (span.easing == Easing::Step).then_some(span.end);
        inside.into_iter().flatten().chain(last).map(move |corner| self.mirror(corner))
    }
}

impl Timeline {
    /// The share of its way that a node which has begun has covered.
    #[inline]
    pub(crate) fn share(&self, course: &Course, node: usize, time: u64) -> f64 {
        match self.piece(course, node, time) {
            Some(piece) => piece.share(time),
            None => self.entries()[node].eased(time),
        }
    }

    /// `None` where the node is eased as it is written.
    #[inline]
    pub(super) fn piece(&self, course: &Course, node: usize, time: u64) -> Option<Piece> {
        let (entry, backward) = (&self.entries()[node], course.backward);
        let is_mirrored = backward && course.eases_back;
        if !is_mirrored && course.restart.is_none() || !(entry.start..entry.end).contains(&time) {
            return None;
        }
        let [start, end] = match &self.0.compound {
            Some(compound) => compound.between_handovers(entry, node, time, backward),
            None => [entry.start, entry.end],
        };
        let span = Span { start, end, easing: entry.easing };
        let mut piece = Piece { span, shares: [start, end].map(|it| entry.eased(it)), backward };
        let restart = course.restart.and_then(|it| {
            let found = it.shares.binary_search_by_key(&node, |&(node, _)| node).ok()?;
            let is_ahead = if backward { time <= it.time } else { time >= it.time };
            (is_ahead && (start..=end).contains(&it.time)).then(|| (it.time, it.shares[found].1))
        });
        match restart {
            Some(from) if backward => (piece.span.end, piece.shares[1]) = from,
            Some(from) => (piece.span.start, piece.shares[0]) = from,
            None if is_mirrored => {}
            None => return None,
        }
        Some(piece)
    }

    /// The share of each node that has begun before `time` and ends after it.
    pub(crate) fn shares_at(&self, course: &Course, time: u64) -> Vec<(usize, f64)> {
        let nodes = self.nodes_near(time).filter(|&node| straddles(&self.entries()[node], time));
        nodes.map(|node| (node, self.share(course, node, time))).collect()
    }

    /// Those of `shares` that the nodes do not have at `time` on this course.
    pub(crate) fn off_course(
        &self,
        course: &Course,
        time: u64,
        shares: &[(usize, f64)],
    ) -> Vec<(usize, f64)> {
        let is_off = |&(node, share): &(usize, f64)| {
            self.entries().get(node).is_some_and(|entry| straddles(entry, time))
                && (self.share(course, node, time) - share).abs() > SAME_SHARE
        };
        shares.iter().copied().filter(is_off).collect()
    }

    /// The time from which the nodes in progress go on, and those of their `shares` that are off course
    /// there. The playhead passes no node's start or end to get to it.
    pub(crate) fn rejoin(
        &self,
        course: &Course,
        time: u64,
        shares: &[(usize, f64)],
    ) -> (u64, Vec<(usize, f64)>) {
        let off = self.off_course(course, time, shares);
        let rejoined = self.room_around(time).and_then(|room| {
            let times =
                off.iter().map(|&(node, share)| self.time_of_share(course, node, share, room));
            let times = times.collect::<Option<Vec<u64>>>()?.into_iter();
            if course.backward { times.max() } else { times.min() }
        });
        let Some(time) = rejoined else { return (time, off) };
        let mut off = self.off_course(course, time, shares);
        off.retain(|&(node, share)| (self.share(course, node, time) - share).abs() >= NEAR_SHARE);
        (time, off)
    }

    /// The first and the last time between the marks on either side. `None` on a mark, and in a
    /// recording, which goes by the time and not by a share.
    fn room_around(&self, time: u64) -> Option<[u64; 2]> {
        let (next, time_of) = (marks::past(self, time, true), |mark| marks::time(self, mark));
        let is_recording = |node: usize| {
            self.0
                .compound
                .as_ref()
                .is_some_and(|it| matches!(it.layers[node].effect, Effect::Replay(_)))
        };
        let is_inside = (1..marks::count(self)).contains(&next) && time_of(next) > time;
        (is_inside && !self.nodes_near(time).any(is_recording))
            .then(|| [time_of(next - 1) + 1, time_of(next) - 1])
    }

    /// The first time in `room` at which a node has this share, or its entrance if the node is further
    /// back. `None` if it is further on.
    fn time_of_share(
        &self,
        course: &Course,
        node: usize,
        share: f64,
        room: [u64; 2],
    ) -> Option<u64> {
        let [mut entrance, mut exit] = room;
        let mut sign = 1.0;
        if course.backward {
            (entrance, exit, sign) = (exit, entrance, -1.0);
        }
        let left = |time| sign * (share - self.share(course, node, time));
        let is_short = |time| left(time) > 0.0;
        match root::first_change(entrance, exit, SEARCH_PARTS, is_short) {
            _ if left(entrance).abs() < NEAR_SHARE => Some(entrance),
            Some(time) => Some(time),
            None if is_short(entrance) => None,
            None => Some(entrance),
        }
    }
}

fn straddles(entry: &Entry, time: u64) -> bool {
    entry.start < time && time < entry.end
}
