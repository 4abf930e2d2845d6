//! Keys for a motion that arrives sample by sample, in constant memory.
//!
//! Samples wait in a window. When it is full, the fitting cuts legs off its front. If one leg
//! covers it all, samples inside are dropped instead, and how far they strayed from those that
//! remain is charged against the leg's tolerance. So the bound holds for every sample ever given.

use super::{Keys, Value};
use motile_timeline::{Leg, Pose, Tolerance};
use std::time::Duration;

const WINDOW: usize = 32;

pub struct Thinner<V> {
    keys: Keys<V>,
    /// It starts with the last key.
    window: Vec<(Duration, V)>,
    /// Samples have been dropped before this index, and strayed by no more than `slack`.
    thinned: usize,
    slack: f64,
    /// No dropped sample was further than this from the last key.
    radius: f64,
}

impl<V: Value> Thinner<V> {
    pub fn new(start: V, tolerance: f64) -> Self {
        let window = vec![(Duration::ZERO, start)];
        Self { keys: Keys::new(start, tolerance), window, thinned: 0, slack: 0.0, radius: 0.0 }
    }

    /// Times must rise.
    pub fn add(&mut self, time: Duration, value: V) {
        match &mut self.window[..] {
            [.., before, last] if before.1 == value && last.1 == value => last.0 = time,
            _ => self.window.push((time, value)),
        }
        if self.window.len() == WINDOW {
            while self.window.len() > WINDOW * 3 / 4 {
                match self.longest_leg() {
                    end if end + 1 == self.window.len() => self.drop_inner_samples(),
                    end => self.cut(end),
                }
            }
        }
    }

    pub fn finish(mut self) -> Keys<V> {
        while self.window.len() > 1 {
            self.cut(self.longest_leg());
        }
        self.keys
    }

    /// Makes a key of the sample at `end`.
    fn cut(&mut self, end: usize) {
        let (time, value) = self.window[end];
        self.radius += value.distance_from(self.window[0].1);
        self.keys.glide(time, value);
        self.window.drain(..end);
        self.thinned = self.thinned.saturating_sub(end);
        if self.thinned == 0 {
            (self.slack, self.radius) = (0.0, 0.0);
        }
    }

    /// For a window that one leg covers. Slack adds up only where samples are dropped twice over,
    /// so the newest go first.
    fn drop_inner_samples(&mut self) {
        let last = self.window.len() - 1;
        let first = if self.thinned < WINDOW / 2 { self.thinned } else { 0 };
        let stray = stray(&self.window[first..]);
        let slack = if first == 0 { self.slack + stray } else { self.slack.max(stray) };
        // Or a tremor at rest would add up to a key now and then, for ever.
        let distances = self.window.iter().map(|(_, value)| value.distance_from(self.window[0].1));
        self.radius = distances.fold(self.radius, f64::max);
        let slack = slack.min(2.0 * self.radius);
        if slack > self.keys.allowance() / 2.0 {
            return self.cut(last);
        }
        self.window.drain(first + 1..last);
        (self.thinned, self.slack) = (first + 1, slack);
    }

    /// The index of the sample at which the next leg ends.
    fn longest_leg(&self) -> usize {
        let allowance = self.keys.allowance() - self.slack;
        let reach = V::reach(self.keys.tolerance);
        let is_in_reach = |(_, value): &&(_, V)| value.distance_from(self.window[0].1) <= reach;
        let last = self.window[1..].iter().take_while(is_in_reach).count().max(1);
        let fits = |&end: &usize| stray(&self.window[..=end]) <= allowance;
        if fits(&last) {
            return last;
        }
        // The fitting looks at 15 points of a leg, and a blow may fall between them.
        (2..=fitted_end(&self.window[..=last], allowance)).rev().find(fits).unwrap_or(1)
    }
}

/// The first sample at or past the end of the leg that fits the line through `samples`.
fn fitted_end<V: Value>(samples: &[(Duration, V)], allowance: f64) -> usize {
    // The fitting sees one second and a tolerance of 1, whatever the scene's scale.
    let (start, origin) = samples[0];
    let length = samples[samples.len() - 1].0 - start;
    let scaled = |&(time, value): &(Duration, V)| {
        ((time - start).div_duration_f64(length), value.offset_from(origin) / allowance)
    };
    let line: Vec<_> = samples.iter().map(scaled).collect();
    let after = |time: Duration| {
        line.partition_point(|point| point.0 < time.as_secs_f64()).clamp(1, line.len() - 1)
    };
    let motion = |time: Duration| {
        let index = after(time);
        let ((early, from), (late, to)) = (line[index - 1], line[index]);
        Pose::at(from.toward(to, (time.as_secs_f64() - early) / (late - early)).as_vec3())
    };
    let tolerance = Tolerance::new(1.0, 1.0).unwrap_or_default();
    after(Leg::fit(&motion, Duration::ZERO..Duration::from_secs(1), tolerance).end)
}

/// How far the samples lie from even motion between the first and the last.
fn stray<V: Value>(samples: &[(Duration, V)]) -> f64 {
    let [(start, from), inner @ .., (end, to)] = samples else { return 0.0 };
    let rate = to.offset_from(*from) / (*end - *start).as_secs_f64();
    let miss = |(time, value): &(Duration, V)| {
        value.offset_from(*from).distance_squared(rate * (*time - *start).as_secs_f64())
    };
    inner.iter().map(miss).fold(0.0, f64::max).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::DVec3;

    /// Thins `count` samples, 0.1 ms apart, and checks each of them against the keys.
    fn key_count(count: u32, path: impl Fn(f64) -> DVec3) -> usize {
        let times = (1..=count).map(|index| Duration::from_micros(100) * index);
        let mut thinner = Thinner::new(path(0.0), 1e-3);
        for time in times.clone() {
            thinner.add(time, path(time.as_secs_f64()));
        }
        assert!(thinner.window.capacity() <= WINDOW);
        let Keys { times: keys, values, .. } = thinner.finish();
        for time in times.map(|time| time.as_secs_f64()) {
            let next = keys.partition_point(|&key| f64::from(key) < time).min(keys.len() - 1);
            let [early, late] = [keys[next - 1], keys[next]].map(f64::from);
            let shown = values[next - 1].lerp(values[next], (time - early) / (late - early));
            assert!(shown.distance(path(time)) < 0.65e-3, "at {time} s");
        }
        keys.len()
    }

    #[test]
    fn even_motion_keeps_two_keys_of_a_million_samples() {
        assert_eq!(key_count(1_000_000, |time| DVec3::new(0.3, -0.7, 0.1) * time), 2);
    }

    #[test]
    fn so_does_a_tremor_at_rest() {
        assert_eq!(key_count(1_000_000, |time| DVec3::X * 1e-4 * (900.0 * time).sin()), 2);
    }

    #[test]
    fn a_fall_gets_nearly_the_fewest_keys_that_fit() {
        // A chord of T seconds strays by g·T²/8, which is 0.6 mm at 22.1 ms.
        let count = key_count(10_000, |time| DVec3::Z * 4.905 * time * time);
        assert!((46..=52).contains(&count), "{count}");
    }

    #[test]
    fn a_blip_of_one_sample_is_kept() {
        let blip = |time: f64| DVec3::X * if (time - 0.7003).abs() < 1e-9 { 0.002 } else { 0.0 };
        assert_eq!(key_count(10_000, blip), 5);
    }

    #[test]
    fn a_slow_drift_under_a_tremor_stays_within_the_bound() {
        key_count(300_000, |time| DVec3::new((time / 3.0).sin(), 1e-4 * (900.0 * time).sin(), 0.0));
    }
}
