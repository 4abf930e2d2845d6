//! The definition of an object.

use std::time::Duration;

use glam::DVec3;

use super::contact_material::{Surface, surface_setters};
use super::time_function::{Corners, TimeFunction};
use super::validator::Validator;
use crate::collider::ShapeRef;
use crate::{Collider, Error, State};

const UNIT_SPHERE_VOLUME: f64 = 4.0 / 3.0 * std::f64::consts::PI;

/// A rigid body or a point mass. Pass it to [`Builder::add`](crate::Builder::add) or
/// [`World::add`](crate::World::add), which validate it.
///
/// ```
/// use motile_physics::Object;
///
/// let ball = Object::at([0.0, 0.0, 1.0]).radius(0.11).mass(0.43).friction(0.6);
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Object {
    pub(crate) state: State,
    pub(crate) force: DVec3,
    mass: Option<f64>,
    density: Option<f64>,
    radius: f64,
    pub(crate) collider: Option<Collider>,
    pub(crate) is_solid: bool,
    pub(crate) is_source: bool,
    pub(crate) is_recipient: bool,
    pub(crate) fixed: bool,
    pub(crate) surface: Surface,
    pub(crate) trajectory: Option<TimeFunction<State>>,
    pub(crate) corners: Option<Corners>,
}

impl Object {
    /// Creates a point mass of 1 kg, at rest at `position`.
    pub fn at(position: impl Into<DVec3>) -> Self {
        Self {
            state: State::at(position),
            force: DVec3::ZERO,
            mass: None,
            density: None,
            radius: 0.0,
            collider: None,
            is_solid: true,
            is_source: false,
            is_recipient: true,
            fixed: false,
            surface: Surface::default(),
            trajectory: None,
            corners: None,
        }
    }

    /// Creates a kinematic object, which follows `path` regardless of forces. It pulls on its
    /// connections and pushes what it touches. The velocity, orientation and spin set by the other
    /// methods are ignored.
    ///
    /// The engine calls `path` at arbitrary times and in any order, so the result must depend only
    /// on the time. A velocity that it gives must be the derivative of the position: the engine
    /// shortens its steps until the two agree. If it gives no velocity or no spin, the engine
    /// estimates them for its own use. A jump in position is a teleport, which hits nothing on the way.
    ///
    /// ```
    /// use motile_physics::{Object, State, World};
    /// use std::time::Duration;
    ///
    /// let rise = |time: Duration| {
    ///     State::at([0.0, 0.0, 2.0 * time.as_secs_f64()]).with_velocity([0.0, 0.0, 2.0])
    /// };
    /// let mut builder = World::builder();
    /// let lift = builder.add(Object::driven(rise))?;
    /// let mut world = builder.build()?;
    /// world.advance_to(Duration::from_secs(3))?;
    /// assert_eq!(world.state(lift)?.position().z, 6.0);
    /// # Ok::<(), motile_physics::Error>(())
    /// ```
    pub fn driven(path: impl Fn(Duration) -> State + Send + Sync + 'static) -> Self {
        Self { trajectory: Some(TimeFunction::new(path)), ..Self::at(DVec3::ZERO) }
    }

    /// Declares the breakpoints of a [driven](Self::driven) object's path. Given a time, `next`
    /// returns the first later time at which the path may jump, kink, reverse or start to move. It
    /// returns `None` if the object stays at rest from then on.
    ///
    /// Steps end at those times, so no movement is missed and a pause costs nothing. Without this,
    /// the path is sampled every 4 ms, and a movement out and back between two samples is missed.
    pub fn corners(
        self,
        next: impl Fn(Duration) -> Option<Duration> + Send + Sync + 'static,
    ) -> Self {
        Self { corners: Some(Corners::new(next)), ..self }
    }

    /// Sets the initial velocity of the centre of mass.
    pub fn velocity(self, velocity: impl Into<DVec3>) -> Self {
        Self { state: self.state.with_velocity(velocity), ..self }
    }

    /// Sets the initial angles about x, y and z, in degrees, composed as Rz·Rx·Ry.
    pub fn orientation(self, degrees: impl Into<DVec3>) -> Self {
        Self { state: self.state.with_orientation(degrees), ..self }
    }

    /// Sets the initial angular velocity about the world's axes, in degrees per second. A point
    /// does not spin.
    pub fn spin(self, degrees_per_second: impl Into<DVec3>) -> Self {
        Self { state: self.state.with_spin(degrees_per_second), ..self }
    }

    /// Sets a constant force, in newtons, that acts through the centre of mass.
    pub fn force(self, force: impl Into<DVec3>) -> Self {
        Self { force: force.into(), ..self }
    }

    /// Sets the mass, which must be above 0. The default is 1 kg.
    pub fn mass(self, mass: f64) -> Self {
        Self { mass: Some(mass), ..self }
    }

    /// Sets the mass from the volume of the shape, in kg/m³. An object cannot have both a density
    /// and a [`mass`](Self::mass).
    pub fn density(self, density: f64) -> Self {
        Self { density: Some(density), ..self }
    }

    /// Makes the object a solid sphere. At the default of 0 it is a point, which has no air
    /// resistance. A free point collides with shapes and planes, but not with other points.
    pub fn radius(self, radius: f64) -> Self {
        Self { radius, ..self }
    }

    /// Gives the object a shape. It cannot also have a [`radius`](Self::radius).
    ///
    /// The object's position stays the origin of the shape, even if the centre of mass is
    /// elsewhere. Forces act at the centre of mass. Air resistance is that of a
    /// sphere of the same volume.
    pub fn shape(self, collider: Collider) -> Self {
        Self { collider: Some(collider), ..self }
    }

    /// Sets whether the object collides with anything. By default it does.
    pub fn solid(self, solid: bool) -> Self {
        Self { is_solid: solid, ..self }
    }

    /// Sets whether the object attracts others by gravity. By default it does not.
    pub fn gravity_source(self, source: bool) -> Self {
        Self { is_source: source, ..self }
    }

    /// Sets whether gravity sources and uniform gravity act on the object. By default they do.
    pub fn gravity_recipient(self, recipient: bool) -> Self {
        Self { is_recipient: recipient, ..self }
    }

    /// Sets whether the object is static. A fixed object ignores its velocity, its spin and all
    /// forces.
    pub fn fixed(self, fixed: bool) -> Self {
        Self { fixed, ..self }
    }

    surface_setters!(surface);

    /// Sets the force at which a contact breaks. If both sides have one, the contact is a spring
    /// that breaks at their mean. The default is infinite, so it never breaks.
    pub fn tolerance(mut self, tolerance: f64) -> Self {
        self.surface.tolerance = Some(tolerance).filter(|&force| force != f64::INFINITY);
        self
    }

    /// The radius of a sphere. For another shape, it is that of a sphere of the same volume.
    pub(crate) fn equivalent_radius(&self) -> f64 {
        match self.collider.as_ref().map(|collider| (collider, ShapeRef::from(collider))) {
            None => self.radius,
            Some((_, ShapeRef::Sphere(radius))) => radius,
            Some((collider, _)) => (collider.volume() / UNIT_SPHERE_VOLUME).cbrt(),
        }
    }

    pub(crate) fn total_mass(&self) -> f64 {
        let sphere = UNIT_SPHERE_VOLUME * self.radius.powi(3);
        let volume = self.collider.as_ref().map_or(sphere, Collider::volume);
        self.mass.or(self.density.map(|density| density * volume)).unwrap_or(1.0)
    }

    pub(crate) fn center_of_mass(&self) -> DVec3 {
        self.collider.as_ref().map_or(DVec3::ZERO, Collider::center_of_mass)
    }

    pub(crate) fn is_free(&self) -> bool {
        !self.fixed && self.trajectory.is_none()
    }

    /// Validates every value, and returns the state of the centre of mass at the time `now`.
    pub(crate) fn validated_initial_state(
        &self,
        validator: Validator,
        now: Duration,
    ) -> Result<State, Error> {
        validator.exclusive(self.fixed && self.trajectory.is_some(), "fixed", "driven")?;
        validator.state(&self.state)?;
        validator.vector("force", self.force)?;
        validator.zero_or_positive("radius", self.radius)?;
        let has_collider = self.collider.is_some();
        validator.exclusive(has_collider && self.radius > 0.0, "a sphere", "another shape")?;
        let is_mesh = self.collider.as_ref().is_some_and(Collider::is_mesh);
        validator.exclusive(is_mesh && self.is_free(), "a mesh", "free")?;
        if let Some(density) = self.density {
            validator.positive("density", density)?;
            validator.exclusive(self.mass.is_some(), "given a mass", "given a density")?;
            let has_no_volume = self.equivalent_radius() == 0.0;
            validator.exclusive(has_no_volume, "without volume", "given a density")?;
        }
        validator.positive("mass", self.total_mass())?;
        self.surface.validate(validator)?;

        let mut state = self.state;
        if has_collider {
            state.position += state.rotation * self.center_of_mass();
        }
        let start = match &self.trajectory {
            Some(trajectory) => trajectory.evaluate(now).of_point(self.center_of_mass()),
            None if self.fixed => state.with_velocity(DVec3::ZERO).with_spin(DVec3::ZERO),
            None if self.equivalent_radius() == 0.0 => state.with_spin(DVec3::ZERO),
            None => state,
        };
        validator.state(&start)?;
        Ok(start)
    }
}
