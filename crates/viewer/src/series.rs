//! Samples over time, in bounded memory.

use std::{collections::BTreeMap, time::Duration};

/// A scene's duration holds this many samples. A run that gets twice as long loses every other.
pub const SAMPLES_PER_RUN: u32 = 1000;

/// Values at whole multiples of an interval. There may be gaps, where time was jumped over.
#[derive(Clone, Debug)]
pub struct Series<T> {
    interval: Duration,
    samples: BTreeMap<u32, T>,
}

impl<T> Series<T> {
    pub fn for_run(duration: Duration) -> Self {
        let duration = if duration.is_zero() { Duration::from_secs(10) } else { duration };
        let interval = (duration / SAMPLES_PER_RUN).max(Duration::from_nanos(1));
        Self { interval, samples: BTreeMap::new() }
    }

    /// An empty one that wants its samples at the same times.
    pub fn alike<U>(&self) -> Series<U> {
        Series { interval: self.interval, samples: BTreeMap::new() }
    }

    /// The first time after `time` at which a sample is wanted.
    pub fn next_after(&self, time: Duration) -> Duration {
        self.interval.saturating_mul(self.index(time).saturating_add(1))
    }

    /// Calls `read` only if a sample belongs at `time` and is missing.
    pub fn offer(&mut self, time: Duration, read: impl FnOnce() -> T) {
        while self.index(time) >= 2 * SAMPLES_PER_RUN {
            self.interval *= 2;
            let even = std::mem::take(&mut self.samples).into_iter().filter(|(at, _)| at % 2 == 0);
            self.samples = even.map(|(at, sample)| (at / 2, sample)).collect();
        }
        if time.as_nanos().is_multiple_of(self.interval.as_nanos()) {
            self.samples.entry(self.index(time)).or_insert_with(read);
        }
    }

    pub fn forget_after(&mut self, time: Duration) {
        self.samples.split_off(&self.index(time).saturating_add(1));
    }

    /// Back from `time`, as far as the first gap.
    pub fn leading_to(&self, time: Duration) -> impl Iterator<Item = &T> {
        (0..=self.index(time)).rev().map_while(|index| self.samples.get(&index))
    }

    /// Seconds and a value for each sample, in a list for each stretch between gaps.
    pub fn stretches(&self, value: impl Fn(&T) -> f64) -> Vec<Vec<[f64; 2]>> {
        let samples: Vec<_> = self.samples.iter().collect();
        let point = |&(&at, sample): &(&u32, &T)| {
            [self.interval.as_secs_f64() * f64::from(at), value(sample)]
        };
        let stretches = samples.chunk_by(|a, b| a.0 + 1 == *b.0);
        stretches.map(|stretch| stretch.iter().map(point).collect()).collect()
    }

    fn index(&self, time: Duration) -> u32 {
        (time.as_nanos() / self.interval.as_nanos()).try_into().unwrap_or(u32::MAX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_few_samples_each_at_its_true_time() {
        let mut series = Series::for_run(Duration::from_secs(1));
        let mut time = Duration::ZERO;
        while time < Duration::from_secs(86_400) {
            series.offer(time, || time.as_secs_f64());
            assert!(series.samples.len() <= 2 * SAMPLES_PER_RUN as usize);
            time = series.next_after(time);
        }
        let [points] = &series.stretches(|&seconds| seconds)[..] else { panic!("it has gaps") };
        assert!(points.len() >= SAMPLES_PER_RUN as usize);
        assert!(points.iter().all(|[time, value]| (time - value).abs() < 1e-9));
    }

    #[test]
    fn a_jump_leaves_a_gap() {
        let mut series = Series::for_run(Duration::from_secs(1) * SAMPLES_PER_RUN);
        for seconds in [0.0, 1.0, 1.5, 5.0, 6.0] {
            series.offer(Duration::from_secs_f64(seconds), || seconds);
        }
        assert_eq!(
            series.stretches(|&it| -it),
            [[[0.0, 0.0], [1.0, -1.0]], [[5.0, -5.0], [6.0, -6.0]]]
        );
        assert!(series.leading_to(Duration::from_millis(6500)).eq(&[6.0, 5.0]));
    }
}
