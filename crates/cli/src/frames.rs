//! The times of a run's frames.

use std::time::Duration;

/// Frames a second, unless the user says otherwise.
pub const USUAL_RATE: f64 = 60.0;
/// One for each nanosecond.
pub const FASTEST_RATE: f64 = 1e9;

/// 0, 1/`rate`, 2/`rate` and so on to the nearest nanosecond, and last of all `end`.
///
/// A frame is left out if it is within a microsecond of `end` and a thousandth of a frame, as when
/// two thirds of a second is typed as 0.666667. A rate above 10⁹ gives every nanosecond.
pub fn frame_times(end: Duration, rate: f64) -> impl Iterator<Item = Duration> {
    let rate = rate.min(FASTEST_RATE);
    let end_nanos = end.as_nanos() as f64;
    // After some decades the rounding of the division below is more than a microsecond.
    let margin = (1e6 / rate).min(1e3).max(end_nanos * 4.0 * f64::EPSILON);
    (0_u64..)
        .map(move |frame| (frame as f64 * 1e9 / rate).round())
        .take_while(move |&nanos| nanos < end_nanos && (nanos == 0.0 || end_nanos - nanos > margin))
        .map(|nanos| Duration::from_nanos(nanos as u64))
        .chain([end])
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::{prelude::*, test_runner::RngSeed};

    fn nanos(end: u64, rate: f64) -> Vec<u128> {
        frame_times(Duration::from_nanos(end), rate).map(|time| time.as_nanos()).collect()
    }

    #[test]
    fn the_last_frame_is_at_the_end_and_comes_once() {
        assert_eq!(nanos(0, 60.0), [0]);
        assert_eq!(nanos(1, 60.0), [0, 1]);
        assert_eq!(nanos(1_000_000_000, 2.0), [0, 500_000_000, 1_000_000_000]);
        assert_eq!(nanos(700_000_000, 3.0), [0, 333_333_333, 666_666_667, 700_000_000]);
        assert_eq!(nanos(666_667_000, 3.0), [0, 333_333_333, 666_667_000]);
    }

    #[test]
    fn extreme_rates_give_distinct_frames() {
        assert_eq!(nanos(3, f64::MAX), [0, 1, 2, 3]);
        assert_eq!(nanos(u64::MAX, 5e-324), [0, u64::MAX.into()]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn a_rate_of_n_frames_in_the_run_gives_n_and_one(
            bits in 20..=63_u32,
            extra: u64,
            count in 1..500_usize,
        ) {
            let end = (1 << bits) + extra % (1 << bits);
            let times = nanos(end, count as f64 / (end as f64 / 1e9));
            prop_assert_eq!(times.len(), count + 1);
            prop_assert!(times.is_sorted_by(|a, b| a < b));
        }
    }
}
