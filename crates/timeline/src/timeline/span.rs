//! An easing over a stretch of time. Times are nanoseconds from the timeline's start.

use crate::{Easing, root};

#[derive(Clone, Copy, Debug)]
pub struct Span {
    pub start: u64,
    pub end: u64,
    pub easing: Easing,
}

impl Span {
    /// The share of its time that has passed. Only for a span that takes time.
    #[inline]
    pub fn progress(&self, time: u64) -> f64 {
        (time - self.start) as f64 / (self.end - self.start) as f64
    }

    /// The share of the way that has been covered, at any time from the start on.
    #[inline]
    pub fn eased(&self, time: u64) -> f64 {
        match self.easing.step_count() {
            _ if time >= self.end => 1.0,
            Some(count) => self.parts_done(count, time) as f64 / f64::from(count),
            None => self.easing.apply(self.progress(time)),
        }
    }

    /// Where the easing kinks, swings or jumps, on either side of a time within the span.
    pub fn corners_near(self, time: u64, backward: bool) -> impl Iterator<Item = u64> {
        let span = (self.end - self.start) as f64;
        let kinks = self.easing.corners_near(self.progress(time));
        let jump = self.easing.step_count().map(|count| self.part_boundary(count, time, backward));
        kinks.map(move |at| self.start.saturating_add((at * span) as u64)).chain(jump)
    }

    /// The first time, in the direction of play, that is in another of `count` equal parts.
    pub fn part_boundary(&self, count: u32, time: u64, backward: bool) -> u64 {
        let part = self.parts_done(count, time) + u128::from(!backward);
        let offset = (part * u128::from(self.end - self.start)).div_ceil(count.into());
        (self.start + offset as u64).saturating_sub(backward.into())
    }

    /// The times at which the share of the way passes one of `shares`, which are in order. The easing
    /// is taken not to turn back within a 256th of the span.
    pub fn times_of(&self, shares: &[f64]) -> Vec<u64> {
        let passed = |time| {
            let eased = self.eased(time);
            shares.partition_point(|&share| share <= eased)
        };
        let (mut times, mut low) = (Vec::new(), self.start);
        while low < self.end && !shares.is_empty() && times.len() < 2 * shares.len() + 64 {
            let high = self.part_boundary(256, low, false);
            let change = root::first_change(low, high, 1, passed);
            times.extend(change);
            low = change.unwrap_or(high);
        }
        times
    }

    fn parts_done(&self, count: u32, time: u64) -> u128 {
        u128::from(time - self.start) * u128::from(count) / u128::from(self.end - self.start)
    }
}
