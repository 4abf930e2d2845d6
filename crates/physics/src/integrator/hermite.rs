//! Dense output: the state between the two ends of a step, by cubic Hermite interpolation.
//!
//! With t the fraction of the step, h its length, and Δ = x₁ − x₀:
//!
//! ```text
//! x(t) = x₀ + Δ·t + ((v₀·h − Δ)·(1 − t) + (Δ − v₁·h)·t)·t·(1 − t)
//! ```
//!
//! See Hairer, Nørsett and Wanner, *Solving Ordinary Differential Equations I*, section II.6. The
//! cubic is exact under constant acceleration, so free fall needs very few steps.
//!
//! The velocity is the integral of a force that changes linearly:
//!
//! ```text
//! v(t) = v₀ + (v₁ − v₀)·t + (a₀ − a₁)·h·t·(1 − t)/2
//! ```
//!
//! That conserves momentum, but is not exactly the derivative of the position. The last term
//! matters because an edit restarts the solver from this state. Without it, a world that is edited
//! in every frame would be only first order, and its oscillations would die out.

use std::ops::{Add, Mul, Sub};

use glam::DVec3;

use super::free_rotation;
use super::rotation::integrate_rotation;
use crate::State;
use crate::storage::Bodies;
use crate::twist::Twist;

/// What constraints did to a body in the latest step.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Constrained {
    /// For a body whose path was not smooth: its state before the impacts at the end of the step,
    /// and the change of velocity that gives the curvature of its path, which is a parabola.
    pub smooth_end: Option<(State, DVec3)>,
    /// The change of motion that joints gave it in the first half of the step, minus the second.
    pub imbalance: Twist,
}

/// The state of a free body at the fraction `t` of the latest step, whose length is `dt`.
pub(crate) fn interpolate(
    bodies: &Bodies,
    index: usize,
    Constrained { smooth_end, imbalance }: Constrained,
    t: f64,
    dt: f64,
) -> State {
    debug_assert!((0.0..=1.0).contains(&t), "time is outside the step");
    let (start, end) = (bodies.previous_state(index), bodies.state(index));
    if t == 0.0 || t == 1.0 {
        return if t == 0.0 { start } else { end };
    }
    let chord = end.position - start.position;
    let (end, bend) = match smooth_end {
        Some((end, velocity_change)) => (end, velocity_change * (-0.5 * dt)),
        None => {
            let (start_slope, end_slope) = (start.velocity * dt - chord, chord - end.velocity * dt);
            (end, start_slope * (1.0 - t) + end_slope * t)
        }
    };

    let mid_spin = bodies.angular.as_ref().map_or(DVec3::ZERO, |angular| angular.mid_spin[index]);
    let (rotation, spin) = if bodies.is_anisotropic(index) {
        let rotation = free_rotation::rotate(bodies, index, start.rotation, mid_spin, t * dt);
        let [from, to] = [start, end].map(|it| bodies.spin_momentum(index, it.rotation, it.spin));
        (rotation, free_rotation::spin_of(bodies, index, rotation, lerp(from, to, t)))
    } else {
        (integrate_rotation(start.rotation, mid_spin, t * dt), lerp(start.spin, end.spin, t))
    };
    let kick = (bodies.previous.force[index] - bodies.force[index])
        * (bodies.inverse_mass[index] * 0.5 * dt);
    State {
        position: start.position + (chord * t + bend * (t * (1.0 - t))),
        velocity: lerp(start.velocity, end.velocity, t)
            + (kick + imbalance.linear) * (t * (1.0 - t)),
        rotation,
        spin: spin + imbalance.angular * (t * (1.0 - t)),
    }
}

/// Linear interpolation that is exact at both ends, and when the ends are equal.
pub(crate) fn lerp<T>(start: T, end: T, t: f64) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>,
{
    match t {
        0.0 => start,
        1.0 => end,
        _ => start + (end - start) * t,
    }
}
