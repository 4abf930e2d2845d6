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
/// body cannot keep its shape at all, and the steps go back to the usual length for so many.
const MIN_FRACTION: f64 = 1.0 / 256.0;
/// An overlap alone shortens it only to this fraction, because a body may be pinched for good.
const MIN_SINKING_FRACTION: f64 = 1.0 / 128.0;
const MAX_FUTILE_STEPS: u32 = 40;
const RESTING_STEPS: u32 = 30;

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

    /// Whether it has given up on removing the stretch for now.
    pub fn is_futile(&self) -> bool {
        self.futile_steps > MAX_FUTILE_STEPS
    }

    /// Follows a step of `dt`. `swing` is the largest ω² of a string.
    pub fn update(&mut self, dt: f64, strain: Strain, swing: f64, is_sinking: bool) {
        let floor = MIN_FRACTION * self.usual_dt;
        let old_stretch = std::mem::replace(&mut self.stretch, strain.stretch);
        let is_stretched =
            strain.stretch > MAX_STRETCH && strain.stretch >= old_stretch.min(EASING_STRETCH);
        let counts = u32::from(self.dt <= floor || self.is_futile());
        self.futile_steps = (self.futile_steps + counts) % (MAX_FUTILE_STEPS + RESTING_STEPS);
        if !is_stretched {
            self.futile_steps = 0;
        }
        let swing_dt =
            if self.is_futile() { f64::INFINITY } else { MAX_SWING_PHASE / swing.sqrt() };
        self.accurate_dt = match (is_stretched, is_sinking) {
            _ if self.is_futile() => self.usual_dt,
            (true, _) => (SHRINKING * self.dt).max(floor),
            (false, true) => (SHRINKING * self.dt).max(MIN_SINKING_FRACTION * self.usual_dt),
            (false, false) => (GROWTH * self.accurate_dt).min(self.usual_dt),
        };
        self.dt = self.accurate_dt.min(swing_dt).min(MAX_TRAVEL * dt / strain.travel).max(floor);
    }
}
