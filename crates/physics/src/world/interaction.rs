//! Pushing, placing and steering the objects of a running world.

use std::time::Duration;

use glam::DVec3;

use super::World;
use crate::definition::Validator;
use crate::{Error, ObjectId, Part, State};

impl World {
    /// Applies `impulse`, in N·s, to a free object at the current time.
    ///
    /// ```
    /// use motile_physics::{Object, World};
    /// use std::time::Duration;
    ///
    /// let mut builder = World::builder();
    /// let puck = builder.add(Object::at([0.0, 0.0, 0.0]).mass(2.0))?;
    /// let mut world = builder.build()?;
    /// world.advance_to(Duration::from_secs(1))?;
    /// world.push(puck, [6.0, 0.0, 0.0])?;
    /// world.advance_to(Duration::from_secs(3))?;
    /// assert_eq!(world.state(puck)?.position().x, 6.0);
    /// # Ok::<(), motile_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a number is out of range, the object is unknown, fixed, driven or held, or the world has
    /// stopped. A rejected call changes nothing.
    pub fn push(&mut self, object: ObjectId, impulse: impl Into<DVec3>) -> Result<(), Error> {
        let (index, _, impulse) =
            self.validate_free(object, "impulse", impulse.into(), "pushed")?;
        let state = self.current_state(index);
        let velocity = state.velocity + impulse * self.solver.bodies.inverse_mass[index];
        self.set_motion(object, State { velocity, ..state })
    }

    /// Applies `impulse` at `point`, which is in the world's coordinates. Unless its line passes
    /// through the centre of mass, it turns a shape too.
    ///
    /// ```
    /// use motile_physics::{Collider, Object, World};
    ///
    /// let mut world = World::builder().build()?;
    /// let plank = world.add(Object::at([0.0; 3]).shape(Collider::cuboid([2.0, 0.1, 0.1])?))?;
    /// world.push_at(plank, [0.0, 1.0, 0.0], [1.0, 0.0, 0.0])?;
    /// assert_eq!(world.state(plank)?.velocity().y, 1.0);
    /// assert!((world.angular_momentum().z - 1.0).abs() < 1e-12);
    /// # Ok::<(), motile_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`push`](Self::push).
    pub fn push_at(
        &mut self,
        object: ObjectId,
        impulse: impl Into<DVec3>,
        point: impl Into<DVec3>,
    ) -> Result<(), Error> {
        let (index, validator, impulse) =
            self.validate_free(object, "impulse", impulse.into(), "pushed")?;
        let point = point.into();
        validator.vector("point", point)?;
        let (bodies, mut state) = (&self.solver.bodies, self.current_state(index));
        state.velocity += impulse * bodies.inverse_mass[index];
        state.spin += bodies.inverse_inertia_tensor(index, state.rotation)
            * (point - state.position).cross(impulse);
        self.set_motion(object, state)
    }

    /// Sets the velocity of a free object's centre of mass.
    ///
    /// # Errors
    /// As for [`push`](Self::push).
    pub fn set_velocity(
        &mut self,
        object: ObjectId,
        velocity: impl Into<DVec3>,
    ) -> Result<(), Error> {
        let (index, _, velocity) =
            self.validate_free(object, "velocity", velocity.into(), "given a velocity")?;
        self.set_motion(object, self.current_state(index).with_velocity(velocity))
    }

    /// Sets the angular velocity of a free shape about the world's axes, in degrees per second.
    ///
    /// # Errors
    /// As for [`push`](Self::push), or if the object is a point.
    pub fn set_spin(
        &mut self,
        object: ObjectId,
        degrees_per_second: impl Into<DVec3>,
    ) -> Result<(), Error> {
        let (index, validator, spin) =
            self.validate_free(object, "spin", degrees_per_second.into(), "given a spin")?;
        validator.exclusive(
            self.solver.bodies.shape(index).is_point(),
            "a point",
            "given a spin",
        )?;
        self.set_motion(object, self.current_state(index).with_spin(spin))
    }

    /// Sets the steady force on a free object, in newtons, in place of any from [`Object::force`].
    /// It acts through the centre of mass, along with the weight, until you set another.
    ///
    /// ```
    /// use motile_physics::{Object, World};
    /// use std::time::Duration;
    ///
    /// let mut world = World::builder().build()?;
    /// let rocket = world.add(Object::at([0.0; 3]).mass(100.0))?;
    /// world.set_force(rocket, [0.0, 0.0, 500.0])?;
    /// world.advance_to(Duration::from_secs(2))?;
    /// world.set_force(rocket, [0.0; 3])?;
    /// world.advance_to(Duration::from_secs(9))?;
    /// assert!((world.state(rocket)?.velocity().z - 10.0).abs() < 1e-9);
    /// # Ok::<(), motile_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`push`](Self::push).
    ///
    /// [`Object::force`]: crate::Object::force
    pub fn set_force(&mut self, object: ObjectId, force: impl Into<DVec3>) -> Result<(), Error> {
        let (index, _, force) =
            self.validate_free(object, "force", force.into(), "given a force")?;
        if !self.solver.has_force(index, force) {
            self.edit().set_force(index, force);
        }
        Ok(())
    }

    /// Sets the steady torque on a free shape about the world's axes, in N·m. It acts until you set
    /// another. An object with a torque does not sleep.
    ///
    /// # Errors
    /// As for [`push`](Self::push), or if the object is a point.
    pub fn set_torque(&mut self, object: ObjectId, torque: impl Into<DVec3>) -> Result<(), Error> {
        let (index, validator, torque) =
            self.validate_free(object, "torque", torque.into(), "given a torque")?;
        let is_point = self.solver.bodies.shape(index).is_point();
        validator.exclusive(is_point, "a point", "given a torque")?;
        if torque != self.solver.torque(index) {
            self.edit().set_torque(index, torque);
        }
        Ok(())
    }

    /// Teleports a free or fixed object to `position`, and stops its spin. It hits nothing on the
    /// way. A free object continues at `velocity`, and a fixed one stays still.
    ///
    /// # Errors
    /// As for [`push`](Self::push), except that the object may be fixed.
    pub fn place(
        &mut self,
        object: ObjectId,
        position: impl Into<DVec3>,
        velocity: impl Into<DVec3>,
    ) -> Result<(), Error> {
        let (index, _, position) = self.validate_edit(object, "position", position.into())?;
        let rotation = self.current_state(index).rotation;
        self.set_state(
            object,
            State { position, velocity: velocity.into(), rotation, spin: DVec3::ZERO },
        )
    }

    /// Like [`place`](Self::place), but also sets the orientation and the spin. A fixed object
    /// ignores the velocity and the spin, and a point ignores the spin.
    ///
    /// # Errors
    /// As for [`place`](Self::place).
    pub fn set_state(&mut self, object: ObjectId, mut state: State) -> Result<(), Error> {
        let (index, validator, _) = self.validate_edit(object, "position", state.position)?;
        validator.state(&state)?;
        self.check_not_driven(object, "placed")?;
        let bodies = &self.solver.bodies;
        state.position += bodies.center_offset(index, state.rotation).unwrap_or_default();
        if !bodies.is_free(index) {
            state.velocity = DVec3::ZERO;
        }
        if !bodies.is_free(index) || bodies.shape(index).is_point() {
            state.spin = DVec3::ZERO;
        }
        self.edit().teleport(index, state);
        self.update_query_tree(index);
        Ok(())
    }

    /// Gives a fixed or driven object a target: the position and the orientation of `pose`. It
    /// moves and turns there at a steady rate, arrives after `duration`, and then rests. On the way
    /// it pushes and carries what it touches. With a `duration` of zero it teleports.
    ///
    /// The object is [driven](crate::Object::driven) from then on, and forgets any earlier path or
    /// target. To follow something in your game, call this in each frame, with the frame's length.
    ///
    /// ```
    /// use motile_physics::{Collider, Object, State, World};
    /// use std::time::Duration;
    ///
    /// let mut world = World::builder().gravity([0.0, 0.0, -9.81]).build()?;
    /// let lift = world.add(Object::at([0.0; 3]).shape(Collider::cuboid([2.0, 2.0, 0.2])?).fixed(true))?;
    /// let load = world.add(Object::at([0.0, 0.0, 0.6]).shape(Collider::cuboid([1.0; 3])?))?;
    /// world.move_to(lift, State::at([0.0, 0.0, 3.0]), Duration::from_secs(6))?;
    /// world.advance_to(Duration::from_secs(8))?;
    /// assert!((world.state(load)?.position().z - 3.6).abs() < 0.002);
    /// # Ok::<(), motile_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a number is out of range, the object is unknown, free or held, or the world has stopped.
    pub fn move_to(
        &mut self,
        object: ObjectId,
        pose: State,
        duration: Duration,
    ) -> Result<(), Error> {
        const ACTION: &str = "given a target";
        let (index, validator, _) = self.validate_edit(object, "position", pose.position)?;
        validator.state(&pose)?;
        self.check_not_held(object, ACTION)?;
        validator.exclusive(self.solver.bodies.is_free(index), "free", ACTION)?;
        let (from, arrival) = (self.public_state(index), self.now.saturating_add(duration));
        if arrival > self.now {
            let seconds = (arrival - self.now).as_secs_f64();
            validator.vector("velocity", (pose.position - from.position) / seconds)?;
        }
        self.edit().move_to(index, [from, pose], arrival);
        self.update_query_tree(index);
        Ok(())
    }

    /// Sets an object's [bounce](crate::Object::bounce), [friction](crate::Object::friction) and
    /// [rolling resistance](crate::Object::rolling), and wakes all that touches it.
    ///
    /// # Errors
    /// If a number is out of range, the object is unknown, or the world has stopped.
    pub fn set_surface(
        &mut self,
        object: ObjectId,
        bounce: f64,
        friction: f64,
        rolling: f64,
    ) -> Result<(), Error> {
        let (index, validator, _) = self.validate_edit(object, "surface", DVec3::ZERO)?;
        let mut surface = self.solver.bodies.surface[index];
        (surface.bounce, surface.friction) = (Some(bounce), Some(friction));
        surface.rolling = Some(rolling);
        surface.validate(validator)?;
        self.edit().set_surface(index, surface);
        Ok(())
    }

    /// From the next step on, reports a [`Hit`](crate::EventKind::Hit) for each contact that begins
    /// faster than `least_speed`, in m/s. The default is infinite, which reports none. This does
    /// not affect the motion.
    ///
    /// # Errors
    /// If the speed is negative or not a number.
    pub fn report_hits(&mut self, least_speed: f64) -> Result<(), Error> {
        Validator(Part::World).threshold("least_speed", least_speed)?;
        self.solver.events.min_hit_speed = least_speed;
        Ok(())
    }

    /// A call that would change nothing is no edit, so it neither wakes the object nor ends the step.
    fn set_motion(&mut self, object: ObjectId, state: State) -> Result<(), Error> {
        let validator = Validator(Part::Object(object));
        validator.vector("velocity", state.velocity)?;
        validator.vector("spin", state.spin())?;
        if state != self.current_state(object.index()) {
            self.edit().set_motion(object.index(), state.velocity, state.spin);
        }
        Ok(())
    }

    pub(super) fn validate_edit(
        &self,
        object: ObjectId,
        property: &'static str,
        vector: DVec3,
    ) -> Result<(usize, Validator, DVec3), Error> {
        self.check_running()?;
        let (index, validator) =
            (self.solver.bodies.index(object)?, Validator(Part::Object(object)));
        validator.vector(property, vector)?;
        Ok((index, validator, vector))
    }

    fn validate_free(
        &self,
        object: ObjectId,
        property: &'static str,
        vector: DVec3,
        action: &'static str,
    ) -> Result<(usize, Validator, DVec3), Error> {
        let (index, validator, vector) = self.validate_edit(object, property, vector)?;
        self.check_not_driven(object, action)?;
        validator.exclusive(!self.solver.bodies.is_free(index), "fixed", action)?;
        Ok((index, validator, vector))
    }

    pub(super) fn check_not_driven(
        &self,
        object: ObjectId,
        action: &'static str,
    ) -> Result<(), Error> {
        self.check_not_held(object, action)?;
        let is_driven = self.solver.driven.output(object.index()).is_some();
        Validator(Part::Object(object)).exclusive(is_driven, "driven", action)
    }

    fn check_not_held(&self, object: ObjectId, action: &'static str) -> Result<(), Error> {
        let is_held = self.solver.drag_target.is_some_and(|target| target.body == object.index());
        Validator(Part::Object(object)).exclusive(is_held, "held", action)
    }
}
