//! The keys of one channel, and the two ways of finding them.

mod sampled;
mod scripted;
mod value;

pub use sampled::Thinner;
pub use scripted::{fit_places, fit_turns};
pub use value::{UNSEEN, Value};

use std::time::Duration;
use value::FITTING;

/// Linear keys cannot jump, so a jump takes this many seconds. With much less, Blender's
/// evaluation takes its two keys for one.
const JUMP: f64 = 20e-6;
/// A key this long before a jump bounds the harm, should an editor merge the jump's own two.
const GUARD: f64 = 1e-3;

/// Values at times that rise strictly in 32 bits. There is always one at time 0.
#[derive(Clone)]
pub struct Keys<V> {
    pub times: Vec<f32>,
    pub values: Vec<V>,
    /// A bound on how far the keys stray from their motion, rounding included.
    pub error: f64,
    tolerance: f64,
    /// The last key's time before it was rounded.
    latest: f64,
}

impl<V: Value> Keys<V> {
    pub fn new(start: V, tolerance: f64) -> Self {
        let error = start.rounded().distance_from(start);
        Self { times: vec![0.0], values: vec![start], error, tolerance, latest: 0.0 }
    }

    pub fn first(&self) -> V {
        self.values[0]
    }

    pub fn last(&self) -> V {
        self.values[self.values.len() - 1]
    }

    pub fn is_constant(&self) -> bool {
        self.values.iter().all(|&value| value == self.first())
    }

    /// How far a fitted leg from the last key may stray.
    fn allowance(&self) -> f64 {
        FITTING * self.last().attainable(self.tolerance)
    }

    fn last_time(&self) -> f32 {
        self.times[self.times.len() - 1]
    }

    /// Ends a leg of even motion at `value`.
    pub fn glide(&mut self, time: Duration, value: V) {
        self.glide_at(time.as_secs_f64(), value);
    }

    /// Ends a leg of even motion at `before`, and is at `after` by the same time.
    pub fn jump(&mut self, time: Duration, before: V, after: V) {
        if after.distance_from(before) <= UNSEEN * self.tolerance {
            return self.glide(time, after);
        }
        let (start, from, time) = (self.latest, self.last(), time.as_secs_f64());
        // Rounded down, so that a frame at that very time shows the jump done.
        let landing = round_down(time);
        for lead in [GUARD, JUMP] {
            let early = round_down(time - lead).min(landing.next_down());
            if early > self.last_time() {
                let share = (f64::from(early) - start) / (time - start);
                self.glide_at(early.into(), from.toward(before, share));
            }
        }
        if landing > self.last_time() {
            self.push(landing, after);
            self.latest = time;
        } else {
            self.glide_at(time, after);
        }
    }

    fn glide_at(&mut self, time: f64, value: V) {
        let (rounded, distance) = (time as f32, value.distance_from(self.last()));
        // The share of the leg by which the rounding of its times puts it ahead or behind.
        let mut slip = 1.0;
        if rounded > self.last_time() {
            let shifts = [f64::from(rounded) - time, f64::from(self.last_time()) - self.latest];
            slip = (shifts[0].abs().max(shifts[1].abs()) / (time - self.latest)).min(1.0);
        }
        let fitting =
            if distance > 0.0 { self.allowance() * (1.0 + UNSEEN / FITTING) } else { 0.0 };
        let rounding = value.rounded().distance_from(value);
        self.error = self.error.max(fitting + slip * distance + rounding);
        self.push(rounded, value);
        self.latest = time;
    }

    /// Replaces the last key if it is at the same time, or in the middle of a rest.
    fn push(&mut self, time: f32, value: V) {
        let value = value.following(self.last());
        if time <= self.last_time() || self.values.ends_with(&[value; 2]) {
            self.times.pop();
            self.values.pop();
        }
        self.times.push(time);
        self.values.push(value);
    }
}

fn round_down(seconds: f64) -> f32 {
    let nearest = seconds as f32;
    if f64::from(nearest) > seconds { nearest.next_down() } else { nearest }
}
