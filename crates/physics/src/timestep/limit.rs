//! The result of a time-step criterion.

use crate::{Cause, Part};

/// The shortest step that a simulation may keep taking: ten million steps per simulated second. A
/// force that needs less for long stops the world with
/// [`Error::NoSaneStep`](crate::Error::NoSaneStep).
pub(crate) const MIN_SUSTAINED_DT: f64 = 1e-7;
/// A step below this fraction of the usual one has only its share in the forces. The correction of a
/// small error would otherwise look like a huge force.
pub(crate) const SHORT_STEP: f64 = 0.4;

/// The longest step allowed, in seconds, with the criterion and the part that impose it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct DtLimit {
    pub dt: f64,
    pub cause: Cause,
    pub part: Part,
}

impl DtLimit {
    pub const NONE: Self = Self { dt: f64::INFINITY, cause: Cause::Speed, part: Part::World };

    /// Rounds `dt` down to a power of two, so that a limit which depends on the motion seldom
    /// changes.
    pub fn quantized(dt: f64, cause: Cause, part: Part) -> Self {
        const EXPONENT_MASK: u64 = 0x7ff << 52;
        Self { dt: f64::from_bits(dt.to_bits() & EXPONENT_MASK), cause, part }
    }

    /// The shorter of the steps that stiffness and damping allow, with the matching cause.
    pub fn stiffness_or_damping(stiffness_dt: f64, damping_dt: f64, part: Part) -> Self {
        let (dt, cause) = if stiffness_dt <= damping_dt {
            (stiffness_dt, Cause::Stiffness)
        } else {
            (damping_dt, Cause::Damping)
        };
        Self { dt, cause, part }
    }

    /// Replaces this limit with `other` if that is shorter.
    pub fn tighten(&mut self, other: Self) {
        if other.dt < self.dt {
            *self = other;
        }
    }

    /// Raises the limit to [`MIN_SUSTAINED_DT`], for a criterion that should never stop a world.
    pub fn at_least_sustainable(self) -> Self {
        Self { dt: self.dt.max(MIN_SUSTAINED_DT), ..self }
    }
}

/// Solves speed·t + acceleration·t²/2 = distance for t. Returns infinity if the distance is never
/// reached.
///
/// The form t = distance / mean speed avoids cancellation when the acceleration is small.
pub(crate) fn time_to_travel(distance: f64, speed: f64, acceleration: f64) -> f64 {
    let mean_speed = 0.5 * (speed + (speed * speed + 2.0 * acceleration * distance).sqrt());
    if mean_speed > 0.0 { distance / mean_speed } else { f64::INFINITY }
}
