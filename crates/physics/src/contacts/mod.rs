//! Finding which bodies touch, now and within the next step.

mod neighbours;
mod outlook;
mod planes;
mod spheres;
mod tree;

pub(crate) use outlook::Outlook;
pub(crate) use planes::Planes;
pub(crate) use spheres::Spheres;

use glam::DVec3;

use crate::laws::Response;
use crate::store::Bodies;

/// Applies `response`, times `sign`, to a body at `lever` from its centre.
fn apply(bodies: &mut Bodies, index: usize, lever: DVec3, response: &Response, sign: f64) {
    let (force, jolt) = (response.force * sign, response.jolt * sign);
    bodies.force[index] += force;
    bodies.torque[index] += across(lever, force);
    if jolt != DVec3::ZERO {
        bodies.velocity[index] += jolt * bodies.inverse_mass[index];
        bodies.spin[index] += across(lever, jolt) * bodies.inverse_inertia[index];
    }
}

/// The moment of `force`. One that is only rounding is dropped, so that a sphere with no friction
/// keeps a spin of exactly zero.
fn across(lever: DVec3, force: DVec3) -> DVec3 {
    let moment = lever.cross(force);
    let rounding = (4.0 * f64::EPSILON).powi(2) * lever.length_squared() * force.length_squared();
    if moment.length_squared() > rounding { moment } else { DVec3::ZERO }
}

/// The velocity of a body's surface at `lever`, at the end and at the middle of the step.
fn surface_velocities(bodies: &Bodies, index: usize, lever: DVec3) -> (DVec3, DVec3) {
    (
        bodies.end_velocity[index] + bodies.end_spin[index].cross(lever),
        bodies.velocity[index] + bodies.mid_spin[index].cross(lever),
    )
}
