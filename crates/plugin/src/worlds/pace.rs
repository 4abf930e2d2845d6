//! Maps the animation clock to a world's own time.
//!
//! A world that is too heavy to simulate in real time gets a lower *pace*. So the world slows
//! down, and the server does not.

use std::time::Duration;

/// The pace is reconsidered at this interval.
const WINDOW: Duration = Duration::from_millis(100);
/// Players may be shown this much of the world's time beyond what has been simulated.
const MAX_LAG: Duration = Duration::from_millis(100);
/// A slow world is paced to use this fraction of its budget, so that it can catch up.
const TARGET_LOAD: f64 = 0.9;
/// Each change of pace costs messages, so one by a smaller factor than this is not made.
const MIN_CHANGE: f64 = 1.1;
/// A window in which no step fell looks free of cost, so the pace rises by at most this factor.
const MAX_RISE: f64 = 2.0;
const MIN_PACE: f64 = 1e-3;

/// A linear map. The default stands still at time zero.
#[derive(Clone, Copy, Default)]
pub struct WorldClock {
    anchor_clock: Duration,
    anchor_time: Duration,
    /// The world's seconds for each second on the clock. It is 0 while the world is paused.
    pace: f64,
}

impl WorldClock {
    /// A map in which it is `time` in the world at `clock`.
    pub fn new(clock: Duration, time: Duration, pace: f64) -> Self {
        Self { anchor_clock: clock, anchor_time: time, pace }
    }

    pub fn pace(self) -> f64 {
        self.pace
    }

    pub fn time_at(self, clock: Duration) -> Duration {
        convert(clock, [self.anchor_clock, self.anchor_time], self.pace)
    }

    pub fn clock_at(self, time: Duration) -> Duration {
        let factor = if self.pace > 0.0 { self.pace.recip() } else { 0.0 };
        convert(time, [self.anchor_time, self.anchor_clock], factor)
    }
}

/// At full pace this is exact, so that nothing drifts.
fn convert(value: Duration, [from, to]: [Duration; 2], factor: f64) -> Duration {
    let distance = value.abs_diff(from);
    let distance = match factor {
        1.0 => distance,
        _ => Duration::try_from_secs_f64(distance.as_secs_f64() * factor).unwrap_or(Duration::MAX),
    };
    if value >= from { to.saturating_add(distance) } else { to.saturating_sub(distance) }
}

/// Measures how fast a world can run.
#[derive(Default)]
pub struct PaceMeter {
    window_clock: Duration,
    window_time: Duration,
    ticks: u32,
    /// The sum over those ticks of the fraction of its budget that the world used.
    load: f64,
    /// The world's seconds that were simulated, and the clock's seconds of budget that they took.
    /// Each earlier window counts half as much as the next.
    simulated: f64,
    cost: f64,
}

impl PaceMeter {
    pub fn new(now: Duration, time: Duration) -> Self {
        Self { window_clock: now, window_time: time, ..Self::default() }
    }

    pub fn record_tick(&mut self, load: f32) {
        self.ticks += 1;
        self.load += f64::from(load);
    }

    /// Returns a new map if the pace must change. The world has reached `time`, and its motion is
    /// known up to `known`.
    pub fn review(
        &mut self,
        clock: WorldClock,
        now: Duration,
        [time, known]: [Duration; 2],
    ) -> Option<WorldClock> {
        if now < self.window_clock + WINDOW || self.ticks == 0 {
            return None;
        }
        let last = std::mem::replace(self, Self::new(now, time));
        let cost = (now - last.window_clock).as_secs_f64() * last.load / f64::from(last.ticks);
        self.simulated = 0.5 * last.simulated + (time - last.window_time).as_secs_f64();
        self.cost = 0.5 * last.cost + cost;

        let affordable = TARGET_LOAD * self.simulated / self.cost.max(f64::MIN_POSITIVE);
        let pace = affordable.min(MAX_RISE * clock.pace).clamp(MIN_PACE, 1.0);
        let shown = clock.time_at(now);
        if shown > known + MAX_LAG {
            return Some(WorldClock::new(now, time, pace));
        }
        let differs = pace == 1.0 || (pace / clock.pace).max(clock.pace / pace) > MIN_CHANGE;
        (clock.pace < 1.0 && differs).then(|| WorldClock::new(now, shown, pace))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::host::TICK;

    #[test]
    fn the_pace_follows_what_the_machine_can_do_and_returns_to_full() {
        let (mut now, mut time) = (Duration::ZERO, Duration::ZERO);
        let (mut clock, mut meter) = (WorldClock::new(now, time, 1.0), PaceMeter::default());
        for (capacity, expected) in [(1.05, 1.0), (0.2, 0.18), (0.02, 0.018), (3.0, 1.0)] {
            for _ in 0..600 {
                now += TICK;
                let most = TICK.mul_f64(capacity);
                let step = (clock.time_at(now) - time).min(most);
                time += step;
                meter.record_tick(step.div_duration_f32(most));
                clock = meter.review(clock, now, [time; 2]).unwrap_or(clock);
            }
            assert!((clock.pace() / expected - 1.0).abs() < 0.1, "{} at {capacity}", clock.pace());
        }
    }
}
