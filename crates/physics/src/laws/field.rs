//! Forces on each object alone: its constant push, its weight, and the drag −air·r²·|v|·v.

use glam::DVec3;

use crate::step::Limit;
use crate::store::Bodies;
use crate::{Cause, Part};

/// The part of a speed's relaxation time in air that one step may take.
const DRAG_PER_STEP: f64 = 0.05;

/// The settings that act on every object.
#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub gravity: DVec3,
    pub constant: f64,
    pub accuracy: f64,
    pub air: f64,
}

impl Default for Field {
    fn default() -> Self {
        Self { gravity: DVec3::ZERO, constant: 6.6743e-11, accuracy: 2e-3, air: 0.0 }
    }
}

impl Field {
    /// Adds each recipient's weight to its constant push, once.
    pub fn add_weights(&self, bodies: &mut Bodies) {
        for index in 0..bodies.len() {
            if bodies.recipient[index] {
                bodies.push[index] += self.gravity * bodies.mass[index];
            }
        }
    }

    pub fn moves_anything(&self, bodies: &Bodies) -> bool {
        bodies
            .free()
            .any(|index| bodies.push[index] != DVec3::ZERO || self.drag(bodies, index) > 0.0)
    }

    /// Starts the sum of forces afresh, with those of the field.
    pub fn reset_forces(&self, bodies: &mut Bodies) {
        bodies.force.copy_from_slice(&bodies.push);
        bodies.torque.fill(DVec3::ZERO);
        if self.air > 0.0 {
            for index in 0..bodies.len() {
                let velocity = bodies.end_velocity[index];
                let drag = self.drag(bodies, index) * velocity.length();
                bodies.force[index] -= velocity * drag;
            }
        }
    }

    /// With dv/dt = a − β·v², a change of speed dies away at the rate 2·β·v. An object that is
    /// still slow is on its way to v = √(a/β).
    pub fn limit(&self, bodies: &Bodies) -> Limit {
        let mut limit = Limit::NONE;
        if self.air > 0.0 {
            for index in bodies.free() {
                let beta = self.drag(bodies, index) * bodies.inverse_mass[index];
                let present = beta * bodies.velocity[index].length();
                let terminal = (beta * bodies.acceleration(index).length()).sqrt();
                let step = DRAG_PER_STEP / (2.0 * present.max(terminal));
                limit.tighten(Limit::stepped(step, Cause::Air, Part::object(index)));
            }
        }
        limit
    }

    fn drag(&self, bodies: &Bodies, index: usize) -> f64 {
        self.air * bodies.radius[index].powi(2)
    }
}
