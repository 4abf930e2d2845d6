//! The formulas, each written once as its "in" form over 0 ≤ x ≤ 1.

use std::f64::consts::{FRAC_PI_2, LN_2, TAU};

/// How an easing is made from its curve f: f(x), 1 − f(1 − x), or the two at half size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    In,
    Out,
    InOut,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Curve {
    Power(i32),
    Sine,
    /// 2^(−10t)·cos(2π·cycles·t) with t = 1 − x, scaled to start at 0. Elastic when it has cycles.
    Expo {
        cycles: f64,
    },
    Circ,
    Back {
        overshoot: f64,
    },
    Bounce,
    Smoothstep,
    Smootherstep,
    Step,
}

pub const EXPO_HALVINGS: f64 = 10.0;

/// A bounce is the lowest of four parabolas, `BOUNCE_GRAVITY`·(t − centre)² + lowest point.
pub const BOUNCE_GRAVITY: f64 = 7.5625;
pub const BOUNCE_ARCS: [(f64, f64); 4] =
    [(0.0, 0.0), (1.5 / 2.75, 0.75), (2.25 / 2.75, 0.9375), (2.625 / 2.75, 0.984375)];
const BOUNCE_IMPACTS: [f64; 3] = [1.0 / 2.75, 2.0 / 2.75, 2.5 / 2.75];

/// A circle ends vertically. Its slope is capped at about 1,000 so that velocities stay finite.
const CIRC_LEAST_HEIGHT_SQUARED: f64 = 1e-6;

pub fn decaying_wave(cycles: f64, t: f64) -> f64 {
    (-EXPO_HALVINGS * t).exp2() * (TAU * cycles * t).cos()
}

fn bounce_arc(t: f64) -> (f64, f64) {
    BOUNCE_ARCS[BOUNCE_IMPACTS.partition_point(|&impact| impact <= t)]
}

impl Curve {
    pub fn value(self, x: f64) -> f64 {
        let t = 1.0 - x;
        match self {
            Self::Power(power) => (1..power).fold(x, |product, _| product * x),
            Self::Sine => 1.0 - libm::sin(FRAC_PI_2 * t),
            Self::Expo { cycles } => {
                let start = decaying_wave(cycles, 1.0);
                (decaying_wave(cycles, t) - start) / (1.0 - start)
            }
            Self::Circ => 1.0 - (t * (1.0 + x)).sqrt(),
            Self::Back { overshoot } => x * x * (x - overshoot * t),
            Self::Bounce => {
                let (centre, lowest) = bounce_arc(t);
                1.0 - BOUNCE_GRAVITY * (t - centre) * (t - centre) - lowest
            }
            Self::Smoothstep => x * x * (3.0 - 2.0 * x),
            Self::Smootherstep => x * x * x * (10.0 + x * (6.0 * x - 15.0)),
            Self::Step => 0.0,
        }
    }

    pub fn slope(self, x: f64) -> f64 {
        let t = 1.0 - x;
        match self {
            Self::Power(power) => f64::from(power) * x.powi(power - 1),
            Self::Sine => FRAC_PI_2 * (FRAC_PI_2 * x).sin(),
            Self::Expo { cycles } => {
                let (sin, cos) = (TAU * cycles * t).sin_cos();
                (-EXPO_HALVINGS * t).exp2() * (EXPO_HALVINGS * LN_2 * cos + TAU * cycles * sin)
                    / (1.0 - decaying_wave(cycles, 1.0))
            }
            Self::Circ => x / (t * (1.0 + x)).max(CIRC_LEAST_HEIGHT_SQUARED).sqrt(),
            Self::Back { overshoot } => x * (3.0 * (overshoot + 1.0) * x - 2.0 * overshoot),
            Self::Bounce => 2.0 * BOUNCE_GRAVITY * (t - bounce_arc(t).0),
            Self::Smoothstep => 6.0 * x * t,
            Self::Smootherstep => 30.0 * x * x * t * t,
            Self::Step => 0.0,
        }
    }

    /// Where a bounce lands, where a wave crosses its rest, and where a circle stands upright.
    pub fn corners(self) -> impl Iterator<Item = f64> {
        let from_the_end = move |index: usize| match self {
            Self::Bounce => BOUNCE_IMPACTS.get(index).copied(),
            Self::Expo { cycles } if cycles > 0.0 => {
                Some((index as f64 + 0.5) / (2.0 * cycles)).filter(|&t| t < 1.0)
            }
            Self::Circ if index == 0 => Some(0.0),
            _ => None,
        };
        (0..).map_while(from_the_end).map(|t| 1.0 - t)
    }
}
