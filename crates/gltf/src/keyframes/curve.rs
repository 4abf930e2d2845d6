//! The keyframes of one animation channel, with a running bound on their error.

use super::value::{INTERPOLATION_BUDGET, KeyframeValue, REDUCTION_BUDGET};
use std::time::Duration;

/// Linear keyframes cannot be discontinuous, so a jump is a ramp of this many seconds. If it is
/// much shorter, Blender evaluates the ramp's two keyframes as one.
const JUMP_DURATION: f64 = 20e-6;
/// An extra keyframe comes this many seconds before a jump. If an editor merges the ramp's two
/// keyframes, the jump then spreads over this time only.
const JUMP_GUARD: f64 = 1e-3;

/// A piecewise linear curve. Its `f32` times start at 0 and increase strictly, as glTF requires.
#[derive(Clone, Debug)]
pub struct KeyframeCurve<V> {
    pub times: Vec<f32>,
    pub values: Vec<V>,
    /// An upper bound on the distance from the true motion, including rounding to `f32`.
    pub error_bound: f64,
    tolerance: f64,
    /// The time of the last keyframe, before it was rounded.
    exact_end_time: f64,
}

impl<V: KeyframeValue> KeyframeCurve<V> {
    /// A curve with one keyframe, at time 0.
    pub fn new(start: V, tolerance: f64) -> Self {
        let error_bound = start.round_to_f32().distance_from(start);
        Self { times: vec![0.0], values: vec![start], error_bound, tolerance, exact_end_time: 0.0 }
    }

    pub fn first(&self) -> V {
        self.values[0]
    }

    pub fn last(&self) -> V {
        self.values[self.values.len() - 1]
    }

    /// The value that a player shows at a time, in seconds.
    pub fn value_at(&self, seconds: f64) -> V {
        let next = self.times.partition_point(|&time| f64::from(time) <= seconds).max(1);
        let Some(&end) = self.times.get(next) else { return self.last() };
        let [start, end] = [self.times[next - 1], end].map(f64::from);
        self.values[next - 1].interpolate(self.values[next], (seconds - start) / (end - start))
    }

    pub fn is_constant(&self) -> bool {
        self.values.iter().all(|&value| value == self.first())
    }

    pub fn tolerance(&self) -> f64 {
        self.tolerance
    }

    /// How far the next segment may deviate from the motion that it replaces.
    pub fn segment_tolerance(&self) -> f64 {
        REDUCTION_BUDGET * self.last().achievable_tolerance(self.tolerance)
    }

    /// Appends a linear segment that reaches `value` at `time`.
    pub fn line_to(&mut self, time: Duration, value: V) {
        self.line_to_seconds(time.as_secs_f64(), value);
    }

    /// Appends a linear segment that reaches `before` at `time`, and then jumps to `after`.
    pub fn line_to_jump(&mut self, time: Duration, before: V, after: V) {
        if after.distance_from(before) <= INTERPOLATION_BUDGET * self.tolerance {
            return self.line_to(time, after);
        }
        let (start_time, start, time) = (self.exact_end_time, self.last(), time.as_secs_f64());
        // The time is rounded down, so that a frame at exactly `time` shows the jump completed.
        let jump_end = round_down(time);
        for lead in [JUMP_GUARD, JUMP_DURATION] {
            let key_time = round_down(time - lead).min(jump_end.next_down());
            if key_time > self.last_time() {
                let t = (f64::from(key_time) - start_time) / (time - start_time);
                self.line_to_seconds(key_time.into(), start.interpolate(before, t));
            }
        }
        if jump_end > self.last_time() {
            self.push(jump_end, after);
            self.exact_end_time = time;
        } else {
            self.line_to_seconds(time, after);
        }
    }

    fn last_time(&self) -> f32 {
        self.times[self.times.len() - 1]
    }

    fn line_to_seconds(&mut self, time: f64, value: V) {
        let (rounded_time, distance) = (time as f32, value.distance_from(self.last()));
        // Rounding its two times makes the segment early or late by this fraction of its length.
        let mut timing_error = 1.0;
        if rounded_time > self.last_time() {
            let end_shift = (f64::from(rounded_time) - time).abs();
            let start_shift = (f64::from(self.last_time()) - self.exact_end_time).abs();
            timing_error = (end_shift.max(start_shift) / (time - self.exact_end_time)).min(1.0);
        }
        let reduction_error = if distance > 0.0 {
            self.segment_tolerance() * (1.0 + INTERPOLATION_BUDGET / REDUCTION_BUDGET)
        } else {
            0.0
        };
        let rounding_error = value.round_to_f32().distance_from(value);
        self.error_bound =
            self.error_bound.max(reduction_error + timing_error * distance + rounding_error);
        self.push(rounded_time, value);
        self.exact_end_time = time;
    }

    /// Appends a keyframe. It replaces the last one if that has the same time, or if that would
    /// lie between two keyframes of the same value as itself.
    fn push(&mut self, time: f32, value: V) {
        let value = value.nearest_equivalent(self.last());
        if time <= self.last_time() || self.values.ends_with(&[value; 2]) {
            self.times.pop();
            self.values.pop();
        }
        debug_assert!(
            self.times.last().map_or(time == 0.0, |&previous| previous < time),
            "keyframe times start at 0 and increase"
        );
        self.times.push(time);
        self.values.push(value);
    }
}

fn round_down(seconds: f64) -> f32 {
    let nearest = seconds as f32;
    if f64::from(nearest) > seconds { nearest.next_down() } else { nearest }
}
