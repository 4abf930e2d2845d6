//! Queries on a world at its current time.

use glam::DVec3;

use super::World;
use crate::forces::springs;
use crate::storage::Law;
use crate::{ConnectionId, Error, ObjectId, State};

impl World {
    /// Every object with its state, in order of [index](ObjectId::index). Until something is
    /// removed, that is the order added.
    pub fn states(&self) -> impl ExactSizeIterator<Item = (ObjectId, State)> + '_ {
        let bodies = &self.solver.bodies;
        bodies.slots.occupied().map(|index| (bodies.id(index), self.public_state(index)))
    }

    /// Every connection with its two objects, in order of index, broken or not.
    pub fn connections(&self) -> impl ExactSizeIterator<Item = (ConnectionId, [ObjectId; 2])> + '_ {
        let (bodies, connections) = (&self.solver.bodies, &self.solver.links.connections);
        let ends = |index| connections.ends(index).map(|end| bodies.id(end));
        connections.slots.occupied().map(move |index| (connections.id(index), ends(index)))
    }

    /// The position, orientation, velocity and spin of an object.
    ///
    /// # Errors
    /// If the object has been removed, or is not from this world. The other queries that take an id fail in the same way.
    pub fn state(&self, object: ObjectId) -> Result<State, Error> {
        self.solver.bodies.index(object).map(|index| self.public_state(index))
    }

    /// Whether an object is asleep. A sleeping object is at rest, and costs no time until something
    /// disturbs it.
    pub fn is_asleep(&self, object: ObjectId) -> Result<bool, Error> {
        let index = self.solver.bodies.index(object)?;
        Ok(self.solver.rigid.as_ref().is_some_and(|rigid| rigid.is_asleep(index)))
    }

    /// The objects that can move now: the free ones that are awake, and the driven ones. Sleeping
    /// and fixed objects add almost nothing to the cost.
    pub fn awake_objects(&self) -> impl Iterator<Item = ObjectId> + '_ {
        let (bodies, rigid) = (&self.solver.bodies, self.solver.rigid.as_ref());
        let free = bodies.active_indices().filter(move |&index| {
            bodies.is_free(index) && !rigid.is_some_and(|rigid| rigid.is_asleep(index))
        });
        free.chain(self.solver.driven.indices()).map(|index| bodies.id(index))
    }

    /// The sum of the forces on an object. For a fixed or driven object, this is the load on its
    /// support.
    ///
    /// The first call of this or of [`potential_energy`](Self::potential_energy) after an edit
    /// copies the world. So read all the forces that you need, and then make your edits.
    pub fn net_force(&self, object: ObjectId) -> Result<DVec3, Error> {
        self.solver
            .bodies
            .index(object)
            .map(|index| self.with_current_forces().current_force(index))
    }

    /// A connection's force, which is positive when it pulls, negative when it pushes, and 0 once
    /// it has broken.
    pub fn tension(&self, connection: ConnectionId) -> Result<f64, Error> {
        self.read_connection(connection, Self::current_tension)
    }

    /// A connection's rest length, which changes if it yields or is a muscle.
    pub fn rest_length(&self, connection: ConnectionId) -> Result<f64, Error> {
        self.read_connection(connection, Self::current_rest_length)
    }

    /// Whether a connection has broken.
    pub fn is_broken(&self, connection: ConnectionId) -> Result<bool, Error> {
        self.read_connection(connection, Self::is_broken_now)
    }

    /// The translational and rotational kinetic energy of the free objects.
    ///
    /// Fixed and driven objects are left out of this and the other totals. A free object still
    /// counts while it is [held](Self::hold).
    pub fn kinetic_energy(&self) -> f64 {
        let bodies = &self.solver.bodies;
        self.counted_states().fold(0.0, |sum, (index, state)| {
            let turning = if bodies.is_anisotropic(index) {
                bodies.spin_momentum(index, state.rotation, state.spin).dot(state.spin)
            } else {
                bodies.principal_inertia(index).1.x * state.spin.length_squared()
            };
            sum + 0.5 * (bodies.mass[index] * state.velocity.length_squared() + turning)
        })
    }

    /// The potential energy of connections, joints, contacts, gravity and constant forces. The energy of
    /// uniform gravity and of constant forces is zero at the origin.
    pub fn potential_energy(&self) -> f64 {
        if self.solver.changes.is_some() {
            return self.with_current_forces().potential_energy();
        }
        let position: Vec<_> =
            (0..self.solver.bodies.len()).map(|index| self.current_state(index).position).collect();
        let rotation = |index| self.current_state(index).rotation;
        let rest_length = |connection| {
            (!self.is_broken_now(connection)).then(|| self.current_rest_length(connection))
        };
        self.solver.potential_energy(&position, rotation, rest_length, |joint| {
            !self.is_joint_broken_now(joint)
        })
    }

    /// The momentum of the free objects.
    pub fn momentum(&self) -> DVec3 {
        self.counted_states()
            .map(|(index, state)| state.velocity * self.solver.bodies.mass[index])
            .sum()
    }

    /// The angular momentum of the free objects about the origin, spin included, in kg·m²/s.
    pub fn angular_momentum(&self) -> DVec3 {
        let bodies = &self.solver.bodies;
        let about_origin = |(index, state): (usize, State)| {
            state.position.cross(state.velocity) * bodies.mass[index]
                + bodies.spin_momentum(index, state.rotation, state.spin)
        };
        self.counted_states().map(about_origin).sum()
    }

    /// Each body that counts toward the totals, with the state of its centre of mass.
    fn counted_states(&self) -> impl Iterator<Item = (usize, State)> + '_ {
        self.solver.counted_bodies().map(|index| (index, self.current_state(index)))
    }

    /// Reads a connection. After an edit, only one that may be new, yield or break needs the new forces.
    fn read_connection<T>(
        &self,
        id: ConnectionId,
        read: impl Fn(&Self, usize) -> T,
    ) -> Result<T, Error> {
        let index = self.solver.links.connections.index(id)?;
        let connections = &self.solver.links.connections;
        let may_change = self.solver.changes.as_ref().is_some_and(|changes| {
            match connections.material[index].law {
                Law::Exact => changes.has_new_connections,
                _ => springs::is_overloaded(connections, &self.solver.bodies, index),
            }
        });
        Ok(read(if may_change { self.with_current_forces() } else { self }, index))
    }
}
