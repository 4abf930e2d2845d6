//! Replaces the drift of a body, after a constraint solve has found a better one.

use super::rotation::integrate_rotation;
use crate::storage::Bodies;
use crate::twist::Twist;

/// Moves a body with the velocity `drift`, and leaves it with the velocity `half_step`.
#[inline]
pub(crate) fn redo_drift(
    bodies: &mut Bodies,
    body: usize,
    drift: Twist,
    half_step: Twist,
    dt: f64,
) {
    bodies.position[body] = bodies.previous.position[body] + drift.linear * dt;
    bodies.predicted_velocity[body] += 2.0 * (half_step.linear - bodies.velocity[body]);
    bodies.velocity[body] = half_step.linear;
    let is_anisotropic = bodies.is_anisotropic(body);
    let Some(angular) = &mut bodies.angular else { return };
    angular.predicted_spin[body] += 2.0 * (half_step.angular - bodies.spin[body]);
    (bodies.spin[body], angular.mid_spin[body]) = (half_step.angular, drift.angular);
    // An anisotropic body has not turned yet. Its own pass comes next.
    if !is_anisotropic {
        bodies.rotation[body] =
            integrate_rotation(angular.previous_rotation[body], drift.angular, dt);
    }
}
