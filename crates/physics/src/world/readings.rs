//! What can be read from a world at the time that it shows.

use glam::DVec3;

use super::World;
use crate::{ConnectionId, Error, ObjectId, Part, State};

impl World {
    /// Every object with its state, in the order added.
    pub fn states(&self) -> impl ExactSizeIterator<Item = (ObjectId, State)> + '_ {
        (0..self.engine.bodies.len()).map(|index| (ObjectId::at(index), self.state_now(index)))
    }

    /// Every connection with its two objects, in the order added, broken or not.
    pub fn connections(&self) -> impl ExactSizeIterator<Item = (ConnectionId, [ObjectId; 2])> + '_ {
        let links = &self.engine.links;
        (0..links.len()).map(|link| (ConnectionId::at(link), links.ends(link).map(ObjectId::at)))
    }

    /// Where an object is and how it moves.
    ///
    /// # Errors
    /// If there is no such object. The same goes for the other readings by id.
    pub fn state(&self, object: ObjectId) -> Result<State, Error> {
        self.object_index(object).map(|index| self.state_now(index))
    }

    /// The sum of the forces on an object. For a fixed or driven one, this is the load on whatever
    /// holds it.
    pub fn net_force(&self, object: ObjectId) -> Result<DVec3, Error> {
        self.object_index(object).map(|index| self.force_now(index))
    }

    /// A connection's force: above 0 when it pulls, below when it pushes, and 0 once broken.
    pub fn tension(&self, connection: ConnectionId) -> Result<f64, Error> {
        self.link_index(connection).map(|link| self.tension_now(link))
    }

    /// A connection's rest length, which changes if it yields or is a muscle.
    pub fn rest_length(&self, connection: ConnectionId) -> Result<f64, Error> {
        self.link_index(connection).map(|link| self.rest_now(link))
    }

    /// Whether a connection has broken.
    pub fn is_broken(&self, connection: ConnectionId) -> Result<bool, Error> {
        self.link_index(connection).map(|link| self.is_broken_now(link))
    }

    /// The energy of the free objects' motion and spin. Fixed and driven objects count in none of
    /// the totals. A free one still counts while it is [held](Self::hold).
    pub fn kinetic_energy(&self) -> f64 {
        self.free_objects().fold(0.0, |sum, (mass, inertia, state)| {
            sum + 0.5
                * (mass * state.velocity.length_squared() + inertia * state.spin.length_squared())
        })
    }

    /// The energy held by connections, contacts, gravity and constant forces. That of uniform
    /// gravity and constant forces is zero at the origin.
    pub fn potential_energy(&self) -> f64 {
        let engine = &self.engine;
        let (bodies, links) = (&engine.bodies, &engine.links);
        let position: Vec<_> = self.states().map(|(_, state)| state.position).collect();
        let work: f64 = self.counted().map(|index| bodies.push[index].dot(position[index])).sum();
        let intact = (0..links.len()).filter(|&link| !self.is_broken_now(link));
        let springs = intact.fold(0.0, |sum, link| {
            let ([a, b], material) = (links.ends(link), &links.material[link]);
            let stretch = position[a].distance(position[b]) - self.rest_now(link);
            let stretch = if material.is_rope { stretch.max(0.0) } else { stretch };
            sum + 0.5 * material.stiffness * stretch * stretch
        });
        springs - work
            + engine.gravity.energy(bodies, &position)
            + engine.contacts.energy(bodies, &position)
    }

    /// The momentum of the free objects.
    pub fn momentum(&self) -> DVec3 {
        self.free_objects().map(|(mass, _, state)| state.velocity * mass).sum()
    }

    /// The angular momentum of the free objects about the origin, spin included, in kg·m²/s.
    pub fn angular_momentum(&self) -> DVec3 {
        let of = |(mass, inertia, state): (f64, f64, State)| {
            state.position.cross(state.velocity) * mass + state.spin * inertia
        };
        self.free_objects().map(of).sum()
    }

    /// The mass, moment of inertia and state of each free object.
    fn free_objects(&self) -> impl Iterator<Item = (f64, f64, State)> + '_ {
        let bodies = &self.engine.bodies;
        self.counted()
            .map(|index| (bodies.mass[index], bodies.inertia(index), self.state_now(index)))
    }

    fn counted(&self) -> impl Iterator<Item = usize> + '_ {
        let held = self.engine.grip.filter(|grip| grip.was_free).map(|grip| grip.object);
        self.engine.bodies.free().chain(held)
    }

    pub(super) fn object_index(&self, id: ObjectId) -> Result<usize, Error> {
        let known = id.index() < self.engine.bodies.len();
        known.then_some(id.index()).ok_or(Error::Unknown(Part::Object(id)))
    }

    fn link_index(&self, id: ConnectionId) -> Result<usize, Error> {
        let known = id.index() < self.engine.links.len();
        known.then_some(id.index()).ok_or(Error::Unknown(Part::Connection(id)))
    }
}
