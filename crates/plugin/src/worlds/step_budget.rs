//! Limits physics stepping by real time and by a count of the work, whichever runs out first.

use crate::host::Clock;
use std::time::Duration;

/// A unit of work is one object or connection in one step, and takes about 10 ns with springs. The
/// clock is read after at most this many units.
const WORK_PER_SLICE: u64 = 2000;
/// Hard contacts can take a thousand times as long, so a slice starts as one step, and doubles only
/// while it takes less than this.
const SLICE_TIME: Duration = Duration::from_micros(25);
/// The units of work that a step costs even in an empty world.
const STEP_OVERHEAD: usize = 30;

/// What one slice of stepping has done.
pub struct Progress {
    pub steps: u64,
    pub has_arrived: bool,
}

pub struct StepBudget<'a> {
    clock: &'a dyn Clock,
    start: Duration,
    time: Duration,
    /// The latest reading of the clock.
    now: Duration,
    work_done: u64,
    steps_per_slice: u64,
}

impl<'a> StepBudget<'a> {
    pub fn new(clock: &'a dyn Clock, time: Duration) -> Self {
        let start = clock.now();
        Self { clock, start, time, now: start, work_done: 0, steps_per_slice: 1 }
    }

    /// One unit of work counts as 5 ns. That is half of what it should take, so the real time is
    /// normally the longer.
    pub fn spent(&self) -> Duration {
        (self.now - self.start).max(Duration::from_nanos(5 * self.work_done))
    }

    /// The fraction that has been spent, from 0 to 1.
    pub fn used(&self) -> f32 {
        if self.is_spent() { 1.0 } else { self.spent().div_duration_f32(self.time) }
    }

    pub fn is_spent(&self) -> bool {
        self.spent() >= self.time
    }

    /// Counts work that was not a step.
    pub fn charge(&mut self, work: usize) {
        self.work_done += work as u64;
        self.now = self.clock.now();
    }

    /// Calls `slice` with a number of steps to take, until it arrives or the budget is spent.
    /// Returns whether it arrived. `parts` is how many objects and connections a step visits.
    pub fn advance<E>(
        &mut self,
        parts: usize,
        mut slice: impl FnMut(u64) -> Result<Progress, E>,
    ) -> Result<bool, E> {
        let step_work = parts + STEP_OVERHEAD;
        let max_steps = (WORK_PER_SLICE / step_work as u64).max(1);
        while !self.is_spent() {
            let (start, allowed) = (self.now, self.steps_per_slice);
            let Progress { steps, has_arrived } = slice(allowed)?;
            // A slow world takes no step in most ticks, and must not seem busy then.
            self.charge((steps as usize * step_work).max(STEP_OVERHEAD));
            if self.now - start >= SLICE_TIME {
                self.steps_per_slice = 1;
            } else if !has_arrived {
                // A slice that has arrived may have taken no step, and so says nothing.
                self.steps_per_slice = max_steps.min(2 * allowed);
            }
            if has_arrived {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::Cell;

    /// A clock on which each slice seems to take the same time.
    struct SteadyClock {
        reads: Cell<u32>,
        interval: Duration,
    }

    impl Clock for SteadyClock {
        fn now(&self) -> Duration {
            self.interval * self.reads.replace(self.reads.get() + 1)
        }
    }

    fn steps_in_a_millisecond(slice_micros: u64) -> u64 {
        let clock = SteadyClock { reads: 0.into(), interval: Duration::from_micros(slice_micros) };
        let (mut budget, mut total) = (StepBudget::new(&clock, Duration::from_millis(1)), 0);
        let result = budget.advance(1, |steps| {
            total += steps;
            Ok::<_, ()>(Progress { steps, has_arrived: false })
        });
        assert_eq!(result, Ok(false));
        total
    }

    #[test]
    fn a_slice_that_takes_no_step_costs_almost_nothing_in_a_large_world() {
        let clock = SteadyClock { reads: 0.into(), interval: Duration::ZERO };
        let mut budget = StepBudget::new(&clock, Duration::from_millis(1));
        let slice = |_| Ok::<_, ()>(Progress { steps: 0, has_arrived: true });
        assert_eq!(budget.advance(1_000_000, slice), Ok(true));
        assert!(budget.used() < 0.01);
    }

    #[test]
    fn the_clock_is_read_after_every_slow_step_and_seldom_between_fast_ones() {
        assert_eq!(steps_in_a_millisecond(200), 5);
        assert!(steps_in_a_millisecond(20) > 2000);
    }
}
