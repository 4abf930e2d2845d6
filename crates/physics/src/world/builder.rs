//! The builder, which validates definitions and stores them.

use std::time::Duration;

use glam::DVec3;

use super::World;
use super::ids::IdResolver;
use super::soft_bodies::Assembler;
use crate::definition::{Validator, WorldSettings, surface_setters};
use crate::kinematic::DrivenBodies;
use crate::solver::Solver;
use crate::storage::{Bodies, Connections, Links, Route, Slots};
use crate::{
    Connection, ConnectionId, Error, Joint, JointId, Object, ObjectId, Part, Plane, PlaneId,
    SoftBody, SoftBodyId, State,
};

/// Collects the settings and parts of a [`World`]. A call that fails leaves the builder unchanged.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Builder {
    settings: WorldSettings,

    bodies: Bodies,
    links: Links,
    planes: Vec<Plane>,
    driven: DrivenBodies,
}

impl World {
    /// Starts building an empty world, with no uniform gravity and no air.
    pub fn builder() -> Builder {
        Builder::default()
    }
}
impl Builder {
    /// Sets the uniform acceleration of every gravity recipient, in m/s². The default is zero.
    pub fn gravity(mut self, gravity: impl Into<DVec3>) -> Self {
        self.settings.gravity = gravity.into();
        self
    }

    /// Sets the gravitational constant G. The default is 6.6743e-11.
    pub fn gravitational_constant(mut self, constant: f64) -> Self {
        self.settings.gravitational_constant = constant;
        self
    }

    /// Sets the relative error allowed in gravity between objects, as a root mean square over the
    /// objects. The default is 0.002, and the maximum is 0.01.
    ///
    /// It applies only to worlds large enough for the Barnes–Hut approximation: from about 4,100
    /// sources, or 2,050 sources among many more recipients. At 0 the sum is always exact.
    pub fn gravity_accuracy(mut self, accuracy: f64) -> Self {
        self.settings.gravity_accuracy = accuracy;
        self
    }

    /// Sets the coefficient of air resistance. The drag force is `air·speed²·radius²`. The default
    /// is 0.
    pub fn air(mut self, air: f64) -> Self {
        self.settings.air = air;
        self
    }

    /// Sets the maximum time step, for more accuracy than the engine's own choice gives. The engine
    /// still takes shorter steps where it must, and reports that with
    /// [`StepShortened`](crate::EventKind::StepShortened).
    pub fn max_step(mut self, step: Duration) -> Self {
        self.settings.max_step = Some(step);
        self
    }

    /// Sets whether bodies at rest sleep, so that they cost no time until something disturbs them.
    /// By default they do.
    pub fn sleeping(mut self, sleeping: bool) -> Self {
        self.settings.sleeping = sleeping;
        self
    }

    /// Adds an object.
    ///
    /// # Errors
    /// If a value is out of range, or the object is both fixed and driven.
    pub fn add(&mut self, object: Object) -> Result<ObjectId, Error> {
        let (id, start) = validate_object(&object, &self.bodies, Duration::ZERO)?;
        let body = self.bodies.insert(&object, start);
        self.driven.insert_object(body, &object, start);
        Ok(id)
    }

    /// Adds a connection.
    ///
    /// # Errors
    /// If a value is out of range, its ends are unknown or the same, or two of its properties exclude
    /// each other.
    pub fn connect(&mut self, connection: Connection) -> Result<ConnectionId, Error> {
        let id = validate_connection(
            &connection,
            &self.bodies,
            &self.links.connections,
            Duration::ZERO,
        )?;
        self.links.connections.insert(connection, &self.bodies, Duration::ZERO);
        Ok(id)
    }

    /// Adds a joint.
    ///
    /// # Errors
    /// If a value is out of range, its objects are unknown or the same, or a property does not suit
    /// its kind.
    pub fn join(&mut self, joint: Joint) -> Result<JointId, Error> {
        let id = validate_joint(&joint, &self.bodies, &self.links, Duration::ZERO)?;
        self.links.joints.insert(joint, &mut self.bodies, Duration::ZERO);
        Ok(id)
    }

    /// Adds a rope, a cloth or a lattice.
    ///
    /// # Errors
    /// If a value is out of range, or the given parts are unknown, do not form its grid, or belong to
    /// another soft body.
    pub fn add_soft_body(&mut self, soft_body: SoftBody) -> Result<SoftBodyId, Error> {
        let (id, data) = self.assemble(soft_body)?;
        self.links.soft_bodies.insert(data, &self.bodies);
        Ok(id)
    }

    /// Adds a plane.
    ///
    /// # Errors
    /// If a value is out of range.
    pub fn add_plane(&mut self, plane: Plane) -> Result<PlaneId, Error> {
        u32::try_from(self.planes.len()).map_err(|_| Error::Full)?;
        let id = PlaneId::from_index(self.planes.len());
        self.planes.push(plane.validated(Validator(Part::Plane(id)))?);
        Ok(id)
    }

    /// Creates the world, at time zero.
    ///
    /// # Errors
    /// If a setting is out of range, or the connections need an impractically short step.
    pub fn build(self) -> Result<World, Error> {
        let Self { settings, mut bodies, links, mut planes, driven } = self;
        settings.validate()?;
        let of_planes = planes.iter_mut().map(|plane| &mut plane.surface);
        for surface in bodies.surface.values_mut().iter_mut().chain(of_planes) {
            *surface = surface.or(&settings.surface);
        }
        // Every part of a new world is of the first generation.
        let ids = IdResolver { objects: &Slots::default(), links: &Links::default() };
        let solver = Solver::new(&settings, bodies, links, planes, driven);
        solver.map(World::new).map_err(|error| ids.error(error))
    }

    /// The nodes of a soft body, with the last axis varying fastest.
    ///
    /// # Errors
    /// If the soft body is not from this builder.
    pub fn nodes(&self, soft_body: SoftBodyId) -> Result<&[ObjectId], Error> {
        let soft_bodies = &self.links.soft_bodies;
        Ok(&soft_bodies.all[soft_bodies.index(soft_body)?].nodes)
    }
}

impl Assembler for Builder {
    fn parts(&self) -> (&Bodies, &Links) {
        (&self.bodies, &self.links)
    }

    fn add_object(&mut self, object: Object) -> Result<ObjectId, Error> {
        self.add(object)
    }

    fn add_connection(&mut self, connection: Connection) -> Result<ConnectionId, Error> {
        self.connect(connection)
    }
}

/// The contact properties of every object and plane that does not set its own.
///
/// `.stiffness(10_000.0).damping(10.0).friction(0.0)` makes every contact a soft spring.
impl Builder {
    surface_setters!(settings.surface);
}

/// Returns the id that the object will have, and the state of its centre of mass at `now`.
pub(super) fn validate_object(
    object: &Object,
    bodies: &Bodies,
    now: Duration,
) -> Result<(ObjectId, State), Error> {
    let id = ObjectId(bodies.slots.next_key()?);
    Ok((id, object.validated_initial_state(Validator(Part::Object(id)), now)?))
}

/// Returns the id that the connection will have.
pub(super) fn validate_connection(
    connection: &Connection,
    bodies: &Bodies,
    connections: &Connections,
    now: Duration,
) -> Result<ConnectionId, Error> {
    let id = ConnectionId(connections.slots.next_key()?);
    connection.ends.into_iter().try_for_each(|end| bodies.index(end).map(drop))?;
    let validator = Validator(Part::Connection(id));
    connection.validate(validator, now)?;
    if connection.rigid && connection.muscle.is_none() {
        let length = connection.length.unwrap_or_else(|| Route::length_of(connection, bodies));
        validator.require(length > 0.0, "length", "above 0 in a rod", length)?;
    }
    Ok(id)
}

/// Returns the id that the joint will have.
pub(super) fn validate_joint(
    joint: &Joint,
    bodies: &Bodies,
    links: &Links,
    now: Duration,
) -> Result<JointId, Error> {
    let id = JointId(links.joints.slots.next_key()?);
    joint.first.into_iter().chain([joint.last]).try_for_each(|end| bodies.index(end).map(drop))?;
    joint.validate(Validator(Part::Joint(id)), now)?;
    Ok(id)
}
