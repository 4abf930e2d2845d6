//! Pulls a free body toward a target by a point on it.
//!
//! The force at the point is the one that gives it the acceleration of a critically damped spring,
//! whatever the body's mass, inertia and weight. With r the arm from the centre of mass, a force F
//! accelerates the point by K·F, where K = 1/m − R·I⁻¹·R and R·x = r × x.
//! So, at the offset d from the target:
//!
//! ```text
//! F = K⁻¹·(ω²·d − 2·ω·v − the acceleration that the point has without F)
//! ```

use glam::{DMat3, DVec3};

use super::drag_target::OMEGA;
use crate::storage::Bodies;
use crate::timestep::DtLimit;
use crate::{Cause, Part};

/// The force is at most that of a stretch of this many bounding radii, plus this many times the
/// body's weight.
const MAX_STRETCH: f64 = 2.0;
const MAX_WEIGHTS: f64 = 20.0;
/// The point stalls within this fraction of the bounding radius, unless that needs a higher gain
/// than this, per second.
const MAX_STALL: f64 = 0.1;
const MAX_GAIN: f64 = 1e4;
/// The rate at which a spin about the centre of mass decays, per second.
const SPIN_DAMPING: f64 = 10.0;
/// The largest phase, in radians, that the spring, the swing or the spin may cover in a step.
const MAX_PHASE: f64 = 0.16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct MouseJoint {
    pub body: usize,
    /// From the centre of mass to the point, in the body's coordinates.
    pub anchor: DVec3,
    pub target: DVec3,
    /// The bounding radius of the body. A point has a share of the size of its links instead.
    pub radius: f64,
}

impl MouseJoint {
    pub fn add_forces(&self, bodies: &mut Bodies) {
        let (body, rotation) = (self.body, bodies.rotation[self.body]);
        let Some(spin) = bodies.angular.as_ref().map(|it| it.predicted_spin[body]) else { return };
        let (arm, mass) = (rotation * self.anchor, bodies.mass[body]);
        let max_acceleration = self.max_acceleration(bodies);

        // From far away it comes no faster than a bounded force can stop it, so it does not
        // overshoot.
        let offset = self.target - (bodies.position[body] + arm);
        let wanted = offset * (0.5 * OMEGA).min((max_acceleration / offset.length()).sqrt());
        let velocity = bodies.predicted_velocity[body] + spin.cross(arm);
        let unforced = bodies.constant_force[body] / mass + spin.cross(spin.cross(arm))
            - SPIN_DAMPING * spin.cross(arm);
        let acceleration = self.gain(bodies) * (wanted - velocity) - unforced;

        // This is K·m, whose determinant stays in range at any mass.
        let turning = bodies.inverse_inertia_tensor(body, rotation) * mass;
        let [x, y, z] = DVec3::AXES.map(|axis| axis + (turning * arm.cross(axis)).cross(arm));
        let per_mass = DMat3::from_cols(x, y, z).inverse() * acceleration;
        let force = per_mass.clamp_length_max(max_acceleration) * mass;

        let torque = arm.cross(force) - SPIN_DAMPING * bodies.spin_momentum(body, rotation, spin);
        bodies.force[body] += force;
        if let Some(angular) = &mut bodies.angular {
            angular.torque[body] += torque;
        }
    }

    pub fn dt_limit(&self, bodies: &Bodies) -> DtLimit {
        let (body, arm) = (self.body, self.anchor.length());
        // The body is a physical pendulum, in the strongest field that the pull can make.
        let gyration = bodies.principal_inertia(body).1.min_element() / bodies.mass[body];
        let swing = (self.max_acceleration(bodies) * arm / (gyration + arm * arm)).sqrt();
        let dt = MAX_PHASE / (0.5 * self.gain(bodies)).max(swing).max(bodies.spin[body].length());
        DtLimit { dt, cause: Cause::Drive, part: Part::object(body) }.at_least_sustainable()
    }

    /// The rate at which the point takes on the wanted velocity, which is usually 2·ω. The formula
    /// knows nothing of a floor that bears the weight g, so the point can stall at a distance of
    /// 2·g/(ω·gain). A small body needs a higher gain to make that small for its size.
    fn gain(&self, bodies: &Bodies) -> f64 {
        let stall = MAX_STALL * self.radius;
        (2.0 * self.weight(bodies) / (OMEGA * stall)).clamp(2.0 * OMEGA, MAX_GAIN)
    }

    /// Per kilogram.
    fn weight(&self, bodies: &Bodies) -> f64 {
        bodies.constant_force[self.body].length() / bodies.mass[self.body]
    }

    fn max_acceleration(&self, bodies: &Bodies) -> f64 {
        OMEGA * OMEGA * MAX_STRETCH * self.radius + MAX_WEIGHTS * self.weight(bodies)
    }
}
