//! Velocity Verlet: half a kick, a drift, the new forces, and half a kick.
//!
//! Damping, friction and air depend on the velocity at the end of the step, which is not known
//! until their forces are. They are given v + a·h, which errs by O(h²). The usual stand-in, the
//! velocity at the middle of the step, errs by O(h) and would make them first order.

use crate::state::turned;
use crate::store::Bodies;

pub(super) fn kick_and_drift(bodies: &mut Bodies, step: f64) {
    let half = 0.5 * step;
    for index in 0..bodies.len() {
        let kick = bodies.acceleration(index) * half;
        let velocity = bodies.velocity[index] + kick;
        bodies.velocity[index] = velocity;
        bodies.end_velocity[index] = velocity + kick;
        bodies.position[index] += velocity * step;
    }
    for index in 0..bodies.len() {
        let kick = bodies.torque[index] * (bodies.inverse_inertia[index] * half);
        let spin = bodies.spin[index] + kick;
        bodies.spin[index] = spin;
        bodies.mid_spin[index] = spin;
        bodies.end_spin[index] = spin + kick;
        bodies.rotation[index] = turned(bodies.rotation[index], spin, step);
    }
}

pub(super) fn kick(bodies: &mut Bodies, step: f64) {
    let half = 0.5 * step;
    for index in 0..bodies.len() {
        bodies.velocity[index] += bodies.force[index] * bodies.inverse_mass[index] * half;
        bodies.spin[index] += bodies.torque[index] * (bodies.inverse_inertia[index] * half);
    }
}

/// The first object whose motion is no longer a number.
pub(super) fn overflowed(bodies: &Bodies) -> Option<usize> {
    (0..bodies.len()).find(|&index| {
        let sum = bodies.position[index] + bodies.velocity[index] + bodies.spin[index];
        !sum.length_squared().is_finite()
    })
}
