//! The state and properties of all bodies.
//!
//! A body is *free* (dynamic) if forces move it. Fixed (static) and driven (kinematic) bodies have
//! an inverse mass of zero.

use std::mem::swap;
use std::ops::Range;

use glam::{DMat3, DQuat, DVec3};

use super::active_set::ActiveSet;
use super::slots::{Slots, put};
use crate::collections::InternedVec;
use crate::collider::ShapeRef;
use crate::definition::Surface;
use crate::twist::Twist;
use crate::{Collider, Error, Object, ObjectId, Part, State};

/// A solid sphere's moment of inertia, divided by m·r².
const SPHERE_INERTIA_FACTOR: f64 = 0.4;

/// The bodies at the end of the latest step. All arrays have the same length. Angles are in
/// radians.
#[derive(Clone, Debug, Default)]
pub(crate) struct Bodies {
    pub slots: Slots,
    pub active: ActiveSet,

    /// The centre of mass.
    pub position: Vec<DVec3>,
    /// Between the two kicks of a step, this is the half-step velocity.
    pub velocity: Vec<DVec3>,
    /// The estimate of the end-of-step velocity that damping, friction and drag use.
    pub predicted_velocity: Vec<DVec3>,
    /// The force accumulator.
    pub force: Vec<DVec3>,
    pub rotation: Vec<DQuat>,
    /// The angular velocity.
    pub spin: Vec<DVec3>,
    pub previous: PreviousState,
    /// `None` in a world where no free body can ever spin.
    pub angular: Option<AngularState>,

    pub mass: Vec<f64>,
    /// Zero for a fixed or driven body.
    pub inverse_mass: Vec<f64>,
    /// For a shape that is not a sphere, this is the radius of a sphere of the same volume.
    pub radius: Vec<f64>,
    /// `None` for a point or a plain solid sphere.
    pub collider: Vec<Option<Collider>>,
    /// Whether the body collides with anything.
    pub is_solid: Vec<bool>,
    /// Whether the inertia depends on the axis. The array ends at the last body for which it ever
    /// did.
    anisotropic: Vec<bool>,
    /// For a body that has had a joint, the radius of gyration that it has if it is a point. The array
    /// ends at the last such body.
    gyration: Vec<f64>,
    /// Whether it is a point that collides only as part of a soft body's surface. The array ends at
    /// the last such point.
    in_surface: Vec<bool>,
    /// The applied force. Once the world is built, it includes the weight.
    pub constant_force: Vec<DVec3>,
    /// Whether the body exerts gravity, and whether gravity acts on it.
    pub is_source: Vec<bool>,
    pub is_recipient: Vec<bool>,
    pub surface: InternedVec<Surface>,
}

/// The bodies at the start of the latest step. A step reads these buffers and writes the current
/// ones, so both ends are available for interpolation without a copy.
#[derive(Clone, Debug, Default)]
pub(crate) struct PreviousState {
    pub position: Vec<DVec3>,
    pub velocity: Vec<DVec3>,
    pub predicted_velocity: Vec<DVec3>,
    pub force: Vec<DVec3>,
}

/// The extra arrays that are needed to integrate rotation.
#[derive(Clone, Debug, Default)]
pub(crate) struct AngularState {
    pub torque: Vec<DVec3>,
    /// The half-step angular velocity, which rotated the body during the step.
    pub mid_spin: Vec<DVec3>,
    /// The estimate of the end-of-step angular velocity that friction uses.
    pub predicted_spin: Vec<DVec3>,
    pub previous_rotation: Vec<DQuat>,
    pub previous_spin: Vec<DVec3>,
    /// Zero for a fixed or driven body, for a point, and for an anisotropic body.
    pub inverse_inertia: Vec<f64>,
}

impl Bodies {
    pub fn len(&self) -> usize {
        self.position.len()
    }

    pub fn id(&self, index: usize) -> ObjectId {
        ObjectId(self.slots.key(index))
    }

    pub fn index(&self, id: ObjectId) -> Result<usize, Error> {
        self.slots.find(id.0, Part::Object(id))
    }

    /// Stores a validated object, and returns its index.
    pub fn insert(&mut self, object: &Object, start: State) -> usize {
        let index = self.slots.occupy();
        self.write(index, object, start);
        index
    }

    pub fn remove(&mut self, index: usize) {
        let placeholder = Object::at(DVec3::ZERO).fixed(true).solid(false).gravity_recipient(false);
        self.write(index, &placeholder, State::at(self.position[index]));
        self.slots.vacate(index);
    }

    fn write(&mut self, index: usize, object: &Object, start: State) {
        let Self { position, velocity, predicted_velocity, force, previous, .. } = self;
        for (buffers, value) in [
            ([position, &mut previous.position], start.position),
            ([velocity, &mut previous.velocity], start.velocity),
            ([predicted_velocity, &mut previous.predicted_velocity], start.velocity),
            ([force, &mut previous.force], DVec3::ZERO),
        ] {
            buffers.into_iter().for_each(|buffer| put(buffer, index, value));
        }
        put(&mut self.rotation, index, start.rotation);
        put(&mut self.spin, index, start.spin);
        let mass = object.total_mass();
        put(&mut self.mass, index, mass);
        put(&mut self.inverse_mass, index, if object.is_free() { mass.recip() } else { 0.0 });
        put(&mut self.radius, index, object.equivalent_radius());
        put(&mut self.collider, index, object.collider.clone());
        put(&mut self.is_solid, index, object.is_solid);
        put(&mut self.constant_force, index, object.force);
        put(&mut self.is_source, index, object.is_source);
        put(&mut self.is_recipient, index, object.is_recipient);
        self.surface.put(index, object.surface);
        let is_anisotropic = object.collider.as_ref().is_some_and(|it| !it.0.mass.is_isotropic());
        if is_anisotropic || index < self.anisotropic.len() {
            self.anisotropic.resize(self.anisotropic.len().max(index + 1), false);
            self.anisotropic[index] = is_anisotropic;
        }
        self.gyration.get_mut(index).into_iter().for_each(|gyration| *gyration = 0.0);
        self.in_surface.get_mut(index).into_iter().for_each(|flag| *flag = false);
        self.write_angular(index);

        self.active.activate(index);
        // Only solid bodies sleep and wake.
        if object.trajectory.is_some() || (object.is_free() && !object.is_solid) {
            self.active.pin(index);
        }
    }

    fn write_angular(&mut self, index: usize) {
        let inverse_inertia = self.inverse_inertia(index);
        let Some(angular) = &mut self.angular else { return };
        put(&mut angular.torque, index, DVec3::ZERO);
        put(&mut angular.inverse_inertia, index, inverse_inertia);
        put(&mut angular.previous_rotation, index, self.rotation[index]);
        for spin in [&mut angular.previous_spin, &mut angular.mid_spin, &mut angular.predicted_spin]
        {
            put(spin, index, self.spin[index]);
        }
    }

    pub fn enable_rotation(&mut self) {
        if self.angular.is_none() {
            self.angular = Some(AngularState::default());
            (0..self.len()).for_each(|index| self.write_angular(index));
        }
    }

    /// Notes that a body has a joint. A point gets at least this radius of gyration, which is above 0.
    pub fn mark_jointed(&mut self, index: usize, gyration: f64) {
        self.gyration.resize(self.gyration.len().max(index + 1), 0.0);
        self.gyration[index] = self.gyration[index].max(gyration);
        self.set_free(index, self.is_free(index));
    }

    /// Leaves the collisions of a point to the surface that it is a node of. It does nothing to a shape.
    pub fn put_in_surface(&mut self, index: usize) {
        self.in_surface.resize(self.in_surface.len().max(index + 1), false);
        self.in_surface[index] = self.shape(index).is_point();
    }

    #[inline]
    pub fn is_in_surface(&self, index: usize) -> bool {
        self.in_surface.get(index) == Some(&true)
    }

    /// Lets the passes skip the bodies that are neither pinned nor `awake`. They must be at rest.
    pub fn deactivate_except(&mut self, awake: impl Iterator<Item = usize>) {
        for range in self.active.retain(self.len(), awake) {
            self.copy_range_to_previous(range);
        }
    }

    /// Copies the current state to the previous one, as if the latest step had zero length.
    pub fn copy_to_previous(&mut self) {
        self.for_each_active_range(Self::copy_range_to_previous);
    }

    /// Prepares the accumulators for evaluating the forces in the current state, without a step.
    pub fn reset_forces(&mut self) {
        self.for_each_active_range(|bodies, range| {
            bodies.force[range.clone()].copy_from_slice(&bodies.constant_force[range.clone()]);
            if let Some(angular) = &mut bodies.angular {
                angular.torque[range].fill(DVec3::ZERO);
            }
        });
    }

    /// `visit` must not change which bodies are active.
    fn for_each_active_range(&mut self, mut visit: impl FnMut(&mut Self, Range<usize>)) {
        let active = std::mem::take(&mut self.active);
        active.ranges(self.len()).for_each(|range| visit(self, range));
        self.active = active;
    }

    fn copy_range_to_previous(&mut self, range: Range<usize>) {
        let copy = |from: &[DVec3], to: &mut [DVec3]| {
            to[range.clone()].copy_from_slice(&from[range.clone()]);
        };
        copy(&self.position, &mut self.previous.position);
        copy(&self.velocity, &mut self.previous.velocity);
        copy(&self.predicted_velocity, &mut self.previous.predicted_velocity);
        copy(&self.force, &mut self.previous.force);
        if let Some(angular) = &mut self.angular {
            copy(&self.spin, &mut angular.previous_spin);
            copy(&self.spin, &mut angular.mid_spin);
            copy(&self.spin, &mut angular.predicted_spin);
            angular.previous_rotation[range.clone()].copy_from_slice(&self.rotation[range]);
        }
    }

    /// Makes the current state the previous one. The current buffers are stale until the integrator
    /// overwrites them.
    pub fn swap_buffers(&mut self) {
        debug_assert_eq!(
            self.previous.position.len(),
            self.len(),
            "no previous state to swap with"
        );
        swap(&mut self.previous.position, &mut self.position);
        swap(&mut self.previous.velocity, &mut self.velocity);
        swap(&mut self.previous.predicted_velocity, &mut self.predicted_velocity);
        swap(&mut self.previous.force, &mut self.force);
        if let Some(angular) = &mut self.angular {
            swap(&mut angular.previous_rotation, &mut self.rotation);
            swap(&mut angular.previous_spin, &mut self.spin);
        }
    }

    pub fn set_free(&mut self, index: usize, free: bool) {
        self.inverse_mass[index] = if free { self.mass[index].recip() } else { 0.0 };
        let inverse_inertia = self.inverse_inertia(index);
        if let Some(angular) = &mut self.angular {
            angular.inverse_inertia[index] = inverse_inertia;
        }
    }

    pub fn is_free(&self, index: usize) -> bool {
        self.inverse_mass[index] > 0.0
    }

    /// The indices of the bodies that forces move.
    pub fn free_indices(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.len()).filter(|&index| self.is_free(index))
    }

    /// The bodies that may be moving, and some of their neighbours in the arrays.
    pub fn active_indices(&self) -> impl Iterator<Item = usize> + '_ {
        self.active.ranges(self.len()).flatten()
    }

    pub fn is_moved_by_gravity(&self, index: usize) -> bool {
        self.is_recipient[index] && self.is_free(index)
    }

    #[inline]
    pub fn shape(&self, index: usize) -> ShapeRef<'_> {
        self.collider[index].as_ref().map_or(ShapeRef::Sphere(self.radius[index]), ShapeRef::from)
    }

    /// Whether the kernels for spring contacts can handle this body: a solid sphere or point, with
    /// no joint and no property that they lack.
    #[inline]
    pub fn suits_sphere_kernels(&self, index: usize) -> bool {
        self.is_solid[index]
            && matches!(self.shape(index), ShapeRef::Sphere(_))
            && !self.surface[index].needs_general_law()
            && self.gyration.get(index).is_none_or(|&it| it == 0.0)
    }

    /// The rotation from the principal axes to the body's own, and the principal moments of
    /// inertia.
    #[inline]
    pub fn principal_inertia(&self, index: usize) -> (DQuat, DVec3) {
        let mass = self.mass[index];
        match &self.collider[index] {
            Some(collider) => (collider.0.mass.axes, collider.0.mass.moments * mass),
            None => {
                let moment = match self.radius[index] {
                    0.0 => self.gyration.get(index).map_or(0.0, |it| mass * it * it),
                    radius => SPHERE_INERTIA_FACTOR * mass * radius.powi(2),
                };
                (DQuat::IDENTITY, DVec3::splat(moment))
            }
        }
    }

    #[inline]
    pub fn is_anisotropic(&self, index: usize) -> bool {
        self.anisotropic.get(index) == Some(&true)
    }

    /// The active, free bodies whose inertia depends on the axis.
    pub fn tumbling_indices(&self) -> impl Iterator<Item = usize> + '_ {
        let active = self.active.ranges(self.anisotropic.len()).flatten();
        active.filter(|&index| self.anisotropic[index] && self.is_free(index))
    }

    /// The angular momentum about the centre of mass, at this rotation and spin.
    pub fn spin_momentum(&self, index: usize, rotation: DQuat, spin: DVec3) -> DVec3 {
        let (axes, moments) = self.principal_inertia(index);
        if !self.is_anisotropic(index) {
            return spin * moments.x;
        }
        let frame = rotation * axes;
        frame * (moments * (frame.inverse() * spin))
    }

    /// The inverse inertia tensor along the world's axes. It is zero unless forces can turn the body.
    #[inline]
    pub fn inverse_inertia_tensor(&self, index: usize, rotation: DQuat) -> DMat3 {
        if !(self.is_anisotropic(index) && self.is_free(index)) {
            return DMat3::from_diagonal(DVec3::splat(self.inverse_inertia(index)));
        }
        let (axes, moments) = self.principal_inertia(index);
        let frame = DMat3::from_quat(rotation * axes);
        frame * DMat3::from_diagonal(moments.recip()) * frame.transpose()
    }

    /// An upper bound on 1/(I + `extra_inertia`) for turning that swings `anchor`, which is in the
    /// body's coordinates. It is 0 unless forces can turn the body.
    pub fn swing_response(&self, index: usize, anchor: DVec3, extra_inertia: f64) -> f64 {
        let (inverse, along) =
            (self.inverse_inertia_tensor(index, DQuat::IDENTITY), anchor.normalize_or_zero());
        let across = inverse.diagonal().element_sum() - along.dot(inverse * along);
        if across > 0.0 { (across.recip() + extra_inertia).recip() } else { 0.0 }
    }

    #[inline]
    fn inverse_inertia(&self, index: usize) -> f64 {
        let inertia = self.principal_inertia(index).1.x;
        let has_one_moment = inertia > 0.0 && !self.is_anisotropic(index);
        if self.is_free(index) && has_one_moment { inertia.recip() } else { 0.0 }
    }

    /// The centre of mass, in the shape's coordinates.
    pub fn center_of_mass(&self, index: usize) -> DVec3 {
        self.collider[index].as_ref().map_or(DVec3::ZERO, Collider::center_of_mass)
    }

    /// The offset of the centre of mass from the shape's origin, at this rotation.
    pub fn center_offset(&self, index: usize, rotation: DQuat) -> Option<DVec3> {
        let center = self.collider[index].as_ref()?.center_of_mass();
        (center != DVec3::ZERO).then(|| rotation * center)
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

    #[inline]
    pub fn motion(&self, index: usize) -> Twist {
        Twist { linear: self.velocity[index], angular: self.spin[index] }
    }

    #[inline]
    pub fn set_motion(&mut self, index: usize, motion: Twist) {
        (self.velocity[index], self.spin[index]) = (motion.linear, motion.angular);
    }

    pub fn previous_state(&self, index: usize) -> State {
        let (rotation, spin) = match &self.angular {
            Some(angular) => (angular.previous_rotation[index], angular.previous_spin[index]),
            None => (self.rotation[index], self.spin[index]),
        };
        let PreviousState { position, velocity, .. } = &self.previous;
        State { position: position[index], velocity: velocity[index], rotation, spin }
    }

    /// Call this only between steps.
    pub fn set_state(&mut self, index: usize, state: State) {
        self.active.activate(index);
        self.predicted_velocity[index] = state.velocity;
        self.position[index] = state.position;
        self.velocity[index] = state.velocity;
        self.rotation[index] = state.rotation;
        self.spin[index] = state.spin;
    }
}

/// The unit vector from `b` to `a`, and the distance. Coincident points get −z, so that forces can
/// still separate them.
pub(crate) fn separation(a: DVec3, b: DVec3) -> (DVec3, f64) {
    let offset = a - b;
    let distance = offset.length();
    (if distance > 0.0 { offset * distance.recip() } else { DVec3::NEG_Z }, distance)
}
