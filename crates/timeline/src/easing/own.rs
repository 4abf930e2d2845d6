//! Easings with numbers of the user's choice.

use super::Easing;
use crate::{Error, root};
use std::hash::{Hash, Hasher};
use std::{f64::consts::PI, fmt};

/// A spring's swing decays as e^(−DECAY·x). At critical damping, the slowest case, that leaves
/// (1 + DECAY)·e^(−DECAY) < 0.001 at the end.
const DECAY: f64 = 9.25;
const LEAST_DAMPING: f32 = 0.02;
const LARGEST_HANDLE: f32 = 100.0;
/// A Bézier curve may stand upright. As for a circle, its slope is capped.
const LEAST_RUN: f64 = 1e-3;

/// What [`Easing::cubic_bezier`], [`Easing::steps`] and [`Easing::spring`] make.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OwnEasing(pub(super) Kind);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Bezier { xs: [f32; 2], ys: [f32; 2] },
    Steps(u32),
    Spring { damping: f32 },
}

/// No number in it is NaN or −0.
impl Eq for OwnEasing {}

impl Hash for OwnEasing {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self.0 {
            Kind::Bezier { xs, ys } => [xs, ys].map(|it| it.map(f32::to_bits)).hash(state),
            Kind::Steps(count) => count.hash(state),
            Kind::Spring { damping } => damping.to_bits().hash(state),
        }
    }
}

impl Easing {
    /// The curve of CSS's `cubic-bezier()`, from (0, 0) to (1, 1) with these two handles.
    ///
    /// # Errors
    /// [`Error::OutOfRange`], unless each x is from 0 to 1 and each y within ±100.
    pub fn cubic_bezier(x1: f32, y1: f32, x2: f32, y2: f32) -> Result<Self, Error> {
        let x = |x| Error::check(x, 0.0..=1.0, "a Bézier handle's x must be from 0 to 1");
        let y = |y| {
            let range = -LARGEST_HANDLE..=LARGEST_HANDLE;
            Error::check(y, range, "a Bézier handle's y must be within ±100")
        };
        Ok(Self::Own(OwnEasing(Kind::Bezier { xs: [x(x1)?, x(x2)?], ys: [y(y1)?, y(y2)?] })))
    }

    /// Equal jumps, each at the end of an equal share of the time, as CSS's `steps()`.
    ///
    /// # Errors
    /// [`Error::OutOfRange`], for 0.
    pub fn steps(count: u32) -> Result<Self, Error> {
        Error::check(count as f32, 1.0..=f32::MAX, "there must be at least one step")?;
        Ok(Self::Own(OwnEasing(Kind::Steps(count))))
    }

    /// A mass on a damped spring, let go from rest, which settles as the node ends. With a damping
    /// ratio of 1 it does not overshoot, with 0.5 by 16%, and with 0.2 by half.
    ///
    /// # Errors
    /// [`Error::OutOfRange`], unless the ratio is from 0.02 to 1.
    pub fn spring(damping_ratio: f32) -> Result<Self, Error> {
        let rule = "a spring's damping ratio must be from 0.02 to 1";
        let damping = Error::check(damping_ratio, LEAST_DAMPING..=1.0, rule)?;
        Ok(Self::Own(OwnEasing(Kind::Spring { damping })))
    }
}

impl OwnEasing {
    pub(super) fn name(self) -> &'static str {
        match self.0 {
            Kind::Bezier { .. } => "bezier",
            Kind::Steps(_) => "steps",
            Kind::Spring { .. } => "spring",
        }
    }

    pub(super) fn value(self, x: f64) -> f64 {
        match self.0 {
            Kind::Bezier { xs, ys } => bezier(ys, parameter(xs, x)).0,
            Kind::Steps(count) => (x * f64::from(count)).floor() / f64::from(count),
            Kind::Spring { damping } => spring(damping, x).0 / spring(damping, 1.0).0,
        }
    }

    pub(super) fn slope(self, x: f64) -> f64 {
        match self.0 {
            Kind::Bezier { xs, ys } => {
                // Kept off the ends, where a handle of no length makes both rates 0.
                let t = parameter(xs, x).clamp(1e-9, 1.0 - 1e-9);
                let (run, rise) = (bezier(xs, t).1, bezier(ys, t).1);
                rise / run.max(LEAST_RUN * rise.abs()).max(f64::MIN_POSITIVE)
            }
            Kind::Steps(_) => 0.0,
            Kind::Spring { damping } => spring(damping, x).1 / spring(damping, 1.0).0,
        }
    }

    /// The progress of the swings on either side of `x`. A Bézier curve's steepest place is near
    /// its middle, if not at an end.
    pub(super) fn corners_near(self, x: f64) -> impl Iterator<Item = f64> {
        let corners = match self.0 {
            Kind::Bezier { xs, .. } => [bezier(xs, 0.5).0, 0.0, 0.0, 0.0],
            Kind::Steps(_) => [0.0; 4],
            Kind::Spring { damping } => {
                let swing = PI / frequency(damping).max(PI);
                [-1.0, 0.0, 1.0, 2.0].map(|more| ((x / swing).floor() + more) * swing)
            }
        };
        corners.into_iter().filter(|&it| 0.0 < it && it < 1.0)
    }
}

impl fmt::Display for OwnEasing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Kind::Bezier { xs: [x1, x2], ys: [y1, y2] } => {
                write!(formatter, "bezier({x1}, {y1}, {x2}, {y2})")
            }
            Kind::Steps(count) => write!(formatter, "steps({count})"),
            Kind::Spring { damping } => write!(formatter, "spring({damping})"),
        }
    }
}

/// One coordinate of the curve, and its rate.
fn bezier(handles: [f32; 2], t: f64) -> (f64, f64) {
    let [first, second] = handles.map(f64::from);
    let (a, b, c) = (1.0 + 3.0 * (first - second), 3.0 * second - 6.0 * first, 3.0 * first);
    (((a * t + b) * t + c) * t, (3.0 * a * t + 2.0 * b) * t + c)
}

/// The t at which the curve has this x.
fn parameter(xs: [f32; 2], x: f64) -> f64 {
    root::find(|t| bezier(xs, t).0 - x, |t| bezier(xs, t).1, 0.0..1.0, x, 1e-14)
}

/// The damped angular frequency ω, in radians for the whole node.
fn frequency(damping: f32) -> f64 {
    DECAY * (f64::from(damping).powi(-2) - 1.0).sqrt()
}

/// 1 − e^(−σx)·(cos ωx + σ·sin(ωx)/ω), and its rate.
fn spring(damping: f32, x: f64) -> (f64, f64) {
    let omega = frequency(damping);
    let (sin, cos) = (omega * x).sin_cos();
    let (sine, decay) = (if omega == 0.0 { x } else { sin / omega }, (-DECAY * x).exp());
    (1.0 - decay * (cos + DECAY * sine), decay * sine * (DECAY * DECAY + omega * omega))
}
