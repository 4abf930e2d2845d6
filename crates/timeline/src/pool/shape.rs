//! Each easing, rewritten for the kernel's one formula:
//!
//! eased = base + gain · copysign(h(|z|), z), where z runs evenly from `z_start` to `z_end`.
//!
//! h is the easing's "out" form, so z ∈ [0, 1] is out, [−1, 0] is in, and [−1, 1] is in-out.

use crate::Easing;
use crate::easing::curve::{Curve, EXPO_HALVINGS, Form, decaying_wave};
use std::sync::LazyLock;

/// Which h(t) a lane takes, with x = 1 − t. The kernel computes the negative ones only on demand.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Family {
    /// 1 − x·(1 + a·t + b·t²)
    #[default]
    LowPolynomial = 0,
    /// 1 − x³·(1 + a·t + b·t²)
    HighPolynomial = -1,
    /// 1 − 2^(a·t)·cos(2π·b·t)
    Wave = 1,
    /// √(t·(2 − t))
    Circle = -2,
    /// The lowest of four parabolas.
    Bounce = 2,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Shape {
    pub family: Family,
    pub a: f32,
    pub b: f32,
    pub z_start: f64,
    pub z_end: f64,
    pub base: f32,
    pub gain: f32,
}

static SHAPES: LazyLock<[Shape; Easing::ALL.len()]> =
    LazyLock::new(|| std::array::from_fn(|index| Shape::derive(Easing::ALL[index])));

impl Shape {
    /// For the easing of this place in [`Easing::ALL`].
    #[inline]
    pub fn of(number: u8) -> &'static Self {
        &SHAPES[usize::from(number)]
    }

    fn derive(easing: Easing) -> Self {
        use Family::{Bounce, Circle, HighPolynomial, LowPolynomial, Wave};
        let (form, curve) = easing.definition();
        let (family, a, b) = match curve {
            Curve::Power(1) | Curve::Step => (LowPolynomial, 0.0, 0.0),
            Curve::Power(2) => (LowPolynomial, -1.0, 0.0),
            Curve::Power(3) => (LowPolynomial, -2.0, 1.0),
            Curve::Power(4) => (HighPolynomial, -1.0, 0.0),
            Curve::Power(_) => (HighPolynomial, -2.0, 1.0),
            Curve::Back { overshoot } => (LowPolynomial, -2.0 - overshoot, 1.0 + overshoot),
            Curve::Smoothstep => (LowPolynomial, 1.0, -2.0),
            Curve::Smootherstep => (HighPolynomial, 3.0, 6.0),
            Curve::Sine => (Wave, 0.0, 0.25),
            Curve::Expo { cycles } => (Wave, -EXPO_HALVINGS, cycles),
            Curve::Circ => (Circle, 0.0, 0.0),
            Curve::Bounce => (Bounce, 0.0, 0.0),
        };
        let (z_start, z_end, base, gain) = match (curve, form) {
            // A step stands still until its end, which is exact.
            (Curve::Step, _) => (0.0, 0.0, 0.0, 0.0),
            // For sine, h is the "in" form, and it runs on to give the in-out form by itself.
            (Curve::Sine, Form::InOut) => (0.0, 2.0, 0.0, 0.5),
            (Curve::Sine, Form::In) => (0.0, 1.0, 0.0, 1.0),
            (Curve::Sine, Form::Out) | (_, Form::In) => (-1.0, 0.0, 1.0, 1.0),
            (_, Form::Out) => (0.0, 1.0, 0.0, 1.0),
            (_, Form::InOut) => (-1.0, 1.0, 0.5, 0.5),
        };
        let gain = match curve {
            Curve::Expo { cycles } => gain / (1.0 - decaying_wave(cycles, 1.0)),
            _ => gain,
        };
        Self { family, a: a as f32, b: b as f32, z_start, z_end, base, gain: gain as f32 }
    }
}
