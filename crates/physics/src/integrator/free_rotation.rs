//! Rotation of bodies whose inertia depends on the axis, which tumble and precess.
//!
//! Between the two kicks a body turns freely, by Euler's equations in its principal axes:
//!
//! ```text
//! I·dω/dt = (I·ω) × ω
//! ```
//!
//! These are integrated with the implicit midpoint rule, and the orientation follows by the Cayley
//! transform of the midpoint spin. That conserves both the energy and the angular momentum exactly.
//! See Simo and Wong (1991), "Unconditionally stable algorithms for rigid body dynamics that
//! exactly preserve energy and momentum", *International Journal for Numerical Methods in
//! Engineering* 31. The implicit equation is solved by fixed-point iteration, so the conservation
//! is only as exact as that converges.

use glam::{DQuat, DVec3};

use crate::storage::Bodies;
use crate::timestep::DtLimit;
use crate::{Cause, Part};

/// A step turns a body by at most this many radians, in substeps of at most this many.
const MAX_STEP_ANGLE: f64 = 1.0;
const MAX_SUBSTEP_ANGLE: f64 = 0.1;
/// This many substeps are enough, unless the spin needs steps shorter than the world allows.
const MAX_SUBSTEPS: f64 = 32.0;
/// The iteration ends when its error is below this fraction of the spin.
const TOLERANCE: f64 = 1e-9;
const MAX_ITERATIONS: usize = 8;

/// The longest step that the tumbling bodies allow.
pub(crate) fn dt_limit(bodies: &Bodies) -> DtLimit {
    let spins = bodies.tumbling_indices().map(|body| (body, bodies.spin[body].length_squared()));
    spins.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(DtLimit::NONE, |(body, spin_squared)| {
        let dt = MAX_STEP_ANGLE / spin_squared.sqrt();
        DtLimit { dt, cause: Cause::Speed, part: Part::object(body) }.at_least_sustainable()
    })
}

/// The change of spin that the torques give to each such body in `duration`, where it is not zero.
pub(crate) fn spin_changes(bodies: &Bodies, duration: f64) -> Vec<(usize, DVec3)> {
    let Some(angular) = &bodies.angular else { return Vec::new() };
    let turned = bodies.tumbling_indices().filter(|&body| angular.torque[body] != DVec3::ZERO);
    let change = |body| {
        bodies.inverse_inertia_tensor(body, bodies.rotation[body]) * angular.torque[body] * duration
    };
    turned.map(|body| (body, change(body))).collect()
}

/// Applies the first kick, which [`spin_changes`] computed before the step began.
pub(crate) fn first_kick(bodies: &mut Bodies, changes: &[(usize, DVec3)]) {
    let Some(angular) = &mut bodies.angular else { return };
    for &(body, change) in changes {
        bodies.spin[body] += change;
        angular.mid_spin[body] += change;
        angular.predicted_spin[body] += 2.0 * change;
    }
}

/// Turns each body from its previous rotation. Its angular momentum stays, so its spin changes.
pub(crate) fn drift(bodies: &mut Bodies, dt: f64) {
    for body in Vec::from_iter(bodies.tumbling_indices()) {
        let Some(angular) = &bodies.angular else { return };
        let (start, drift_spin, spin) =
            (angular.previous_rotation[body], angular.mid_spin[body], bodies.spin[body]);
        if drift_spin == DVec3::ZERO && spin == DVec3::ZERO {
            continue;
        }
        let end = rotate(bodies, body, start, drift_spin, dt);
        let end_spin = spin_of(bodies, body, end, bodies.spin_momentum(body, start, spin));
        (bodies.rotation[body], bodies.spin[body]) = (end, end_spin);
        if let Some(angular) = &mut bodies.angular {
            angular.predicted_spin[body] += end_spin - spin;
        }
    }
}

pub(crate) fn second_kick(bodies: &mut Bodies, dt: f64) {
    for (body, change) in spin_changes(bodies, 0.5 * dt) {
        bodies.spin[body] += change;
    }
}

/// The rotation of a body that starts with `rotation` and `spin`, and turns freely for `duration`.
pub(crate) fn rotate(
    bodies: &Bodies,
    body: usize,
    rotation: DQuat,
    spin: DVec3,
    duration: f64,
) -> DQuat {
    // What a joint leaves of a spin shrinks in every step, until its square underflows.
    if spin.length_squared() == 0.0 {
        return rotation;
    }
    let (axes, moments) = bodies.principal_inertia(body);
    let angle = spin.length() * duration;
    let substeps = (angle / MAX_SUBSTEP_ANGLE).ceil().clamp(1.0, MAX_SUBSTEPS);
    let angle = (angle / substeps).min(2.0 * MAX_SUBSTEP_ANGLE);
    // The Cayley transform turns by 2·atan(θ/2), so a step longer by θ²/12 turns by θ.
    let step = angle / spin.length() * (1.0 + angle * angle / 12.0);
    // No moment exceeds the sum of the others, so these are at most 1 and the iteration contracts.
    let DVec3 { x, y, z } = moments;
    let coupling = DVec3::new(y - z, z - x, x - y) / moments * (0.5 * step);

    let mut frame = rotation * axes;
    let mut local_spin = frame.inverse() * spin;
    for _ in 0..substeps as usize {
        let (mut midpoint, mut error) = (local_spin, 1.0);
        for _ in 0..MAX_ITERATIONS {
            let DVec3 { x, y, z } = midpoint;
            midpoint = local_spin + coupling * DVec3::new(y * z, z * x, x * y);
            error *= 0.5 * angle;
            if error * angle < TOLERANCE {
                break;
            }
        }
        frame *= DQuat::from_vec4((midpoint * (0.5 * step)).extend(1.0));
        local_spin = 2.0 * midpoint - local_spin;
    }
    (frame.normalize() * axes.inverse()).normalize()
}

/// The spin of a body with this rotation and angular momentum.
pub(crate) fn spin_of(bodies: &Bodies, body: usize, rotation: DQuat, momentum: DVec3) -> DVec3 {
    let (axes, moments) = bodies.principal_inertia(body);
    let frame = rotation * axes;
    frame * (frame.inverse() * momentum / moments)
}
