//! The objects, one array for each quantity, indexed by id.

use glam::{DQuat, DVec3};

use crate::describe::Surface;
use crate::{Object, State};

/// A solid sphere's moment of inertia, over m·r².
const SOLID_SPHERE: f64 = 0.4;

/// The objects at the end of the latest step. Angles are in radians.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bodies {
    pub position: Vec<DVec3>,
    /// While forces are summed, this is the velocity at the middle of the step.
    pub velocity: Vec<DVec3>,
    pub rotation: Vec<DQuat>,
    pub spin: Vec<DVec3>,
    pub force: Vec<DVec3>,
    pub torque: Vec<DVec3>,

    /// The velocity and spin foreseen for the end of the step, for the forces that depend on them.
    pub end_velocity: Vec<DVec3>,
    pub end_spin: Vec<DVec3>,
    /// The spin that turned the object through the step.
    pub mid_spin: Vec<DVec3>,

    pub mass: Vec<f64>,
    /// Zero for a fixed or driven object.
    pub inverse_mass: Vec<f64>,
    /// Zero for a fixed or driven object, and for a point.
    pub inverse_inertia: Vec<f64>,
    pub radius: Vec<f64>,
    /// The constant force. Once the world is built, it includes the weight.
    pub push: Vec<DVec3>,
    pub source: Vec<bool>,
    pub recipient: Vec<bool>,
    pub surface: Vec<Surface>,
}

impl Bodies {
    pub fn len(&self) -> usize {
        self.position.len()
    }

    pub fn push(&mut self, object: &Object, start: State) {
        self.position.push(start.position);
        self.velocity.push(start.velocity);
        self.rotation.push(start.rotation);
        self.spin.push(start.spin);
        self.force.push(DVec3::ZERO);
        self.torque.push(DVec3::ZERO);
        self.end_velocity.push(start.velocity);
        self.end_spin.push(start.spin);
        self.mid_spin.push(start.spin);
        self.mass.push(object.mass);
        self.radius.push(object.radius);
        self.push.push(object.force);
        self.source.push(object.source);
        self.recipient.push(object.recipient);
        self.surface.push(object.surface);
        self.inverse_mass.push(0.0);
        self.inverse_inertia.push(0.0);
        self.set_free(self.len() - 1, object.is_free());
    }

    pub fn set_free(&mut self, index: usize, free: bool) {
        let inertia = self.inertia(index);
        self.inverse_mass[index] = if free { self.mass[index].recip() } else { 0.0 };
        self.inverse_inertia[index] = if free && inertia > 0.0 { inertia.recip() } else { 0.0 };
    }

    pub fn is_free(&self, index: usize) -> bool {
        self.inverse_mass[index] > 0.0
    }

    /// The objects that forces move.
    pub fn free(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.len()).filter(|&index| self.is_free(index))
    }

    pub fn inertia(&self, index: usize) -> f64 {
        SOLID_SPHERE * self.mass[index] * self.radius[index].powi(2)
    }

    pub fn acceleration(&self, index: usize) -> DVec3 {
        self.force[index] * self.inverse_mass[index]
    }

    pub fn state(&self, index: usize) -> State {
        State {
            position: self.position[index],
            velocity: self.velocity[index],
            rotation: self.rotation[index],
            spin: self.spin[index],
        }
    }

    pub fn set_state(&mut self, index: usize, state: State) {
        self.position[index] = state.position;
        self.velocity[index] = state.velocity;
        self.rotation[index] = state.rotation;
        self.spin[index] = state.spin;
    }

    /// The direction from `b` to `a`, and their distance. Objects at one point part along z.
    pub fn separation(&self, a: usize, b: usize) -> (DVec3, f64) {
        let offset = self.position[a] - self.position[b];
        let distance = offset.length();
        (if distance > 0.0 { offset * distance.recip() } else { DVec3::NEG_Z }, distance)
    }
}
