//! The time-step criterion of a soft body.
//!
//! Its threads and its contacts are never solved exactly. What they leave is a stretch or an overlap
//! that falls with the square of the step, so the step shrinks while either is too large.

use super::thread_kernel::Strain;

/// The usual step is this times √(spacing/acceleration).
pub(super) const FALL_TIME_FRACTION: f64 = 0.08;
/// In a step, the ends of a string move against each other by at most this fraction of its length.
const MAX_TRAVEL: f64 = 0.25;
/// The largest ω·h of the swinging that the tensions cause.
const MAX_SWING_PHASE: f64 = 1.4;
/// The step shrinks by a factor while strings are longer than allowed by this fraction, and otherwise
/// grows by another.
const MAX_STRETCH: f64 = 0.012;
/// It need not while the stretch is below this, and falling.
const EASING_STRETCH: f64 = 0.02;
const SHRINKING: f64 = 0.7;
const GROWTH: f64 = 1.05;
/// It is at least this fraction of the usual one. If that has not helped after this many steps, the
/// body cannot keep its shape at all, and the steps go back to the usual length until it can.
const MIN_FRACTION: f64 = 1.0 / 256.0;
/// An overlap alone shortens it only to this fraction, because a body may be pinched for good.
const MIN_SINKING_FRACTION: f64 = 1.0 / 16.0;
const MAX_FUTILE_STEPS: u32 = 200;

#[derive(Clone, Copy, Debug)]
pub(super) struct StepControl {
    pub usual_dt: f64,
    pub dt: f64,
    /// The step that the errors allow.
    accurate_dt: f64,
    stretch: f64,
    futile_steps: u32,
}

impl StepControl {
    pub fn new(usual_dt: f64) -> Self {
        Self { usual_dt, dt: usual_dt, accurate_dt: usual_dt, stretch: 0.0, futile_steps: 0 }
    }

    /// Follows a step of `dt`. `swing` is the largest ω² of a string. Returns whether the threads have
    /// just been found unable to hold.
    pub fn update(&mut self, dt: f64, strain: Strain, swing: f64, is_sinking: bool) -> bool {
        let (floor, is_stretched) = (MIN_FRACTION * self.usual_dt, strain.stretch > MAX_STRETCH);
        let is_easing = strain.stretch
            < std::mem::replace(&mut self.stretch, strain.stretch).min(EASING_STRETCH);
        let is_failing = (is_stretched && !is_easing) || is_sinking;
        let was_futile = self.futile_steps > MAX_FUTILE_STEPS;
        self.futile_steps =
            if is_failing { self.futile_steps + u32::from(self.dt <= floor) } else { 0 };
        let is_futile = self.futile_steps > MAX_FUTILE_STEPS;
        self.accurate_dt = match is_failing {
            _ if is_futile => self.usual_dt,
            true if is_stretched => SHRINKING * self.dt,
            true => (SHRINKING * self.dt).max(MIN_SINKING_FRACTION * self.usual_dt),
            false => (GROWTH * self.accurate_dt).min(self.usual_dt),
        }
        .max(floor);
        let swing_dt = if is_futile { f64::INFINITY } else { MAX_SWING_PHASE / swing.sqrt() };
        self.dt = self.accurate_dt.min(swing_dt).min(MAX_TRAVEL * dt / strain.travel).max(floor);
        is_futile && !was_futile && is_stretched
    }
}
