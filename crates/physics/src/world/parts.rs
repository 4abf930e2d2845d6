//! Adding and removing objects and connections while a world runs.

use super::World;
use super::builder::{validate_connection, validate_object};
use crate::{Connection, ConnectionId, Error, Object, ObjectId};

impl World {
    /// Adds an object at the current time. The function of a [driven](Object::driven) one gets the
    /// world's time, and not the time since it was added.
    ///
    /// If it overlaps others in a hard contact, they are moved apart when the world next advances,
    /// and gain no speed.
    ///
    /// ```
    /// use motile_physics::{Error, Object, World};
    /// use std::time::Duration;
    ///
    /// let mut world = World::builder().gravity([0.0, 0.0, -10.0]).build()?;
    /// world.advance_to(Duration::from_secs(5))?;
    /// let stone = world.add(Object::at([0.0, 0.0, 20.0]).radius(0.1))?;
    /// world.advance_to(Duration::from_secs(6))?;
    /// assert!((world.state(stone)?.position().z - 15.0).abs() < 1e-9);
    ///
    /// world.remove(stone)?;
    /// assert!(matches!(world.state(stone), Err(Error::Removed(_))));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Builder::add`](crate::Builder::add), or if the world has stopped.
    pub fn add(&mut self, object: Object) -> Result<ObjectId, Error> {
        self.check_running()?;
        let (id, start) = validate_object(&object, &self.solver.bodies, self.now)?;
        self.edit().add_body(object, start);
        self.update_query_tree(id.index());
        Ok(id)
    }

    /// Removes an object, with its connections and joints. Whatever rested on it wakes and falls.
    ///
    /// # Errors
    /// If the object is unknown or already removed, or the world has stopped.
    pub fn remove(&mut self, object: ObjectId) -> Result<(), Error> {
        self.check_running()?;
        let index = self.solver.bodies.index(object)?;
        self.edit().remove_body(index);
        Ok(())
    }

    /// Whether the object exists: it is from this world, and has not been removed.
    pub fn contains(&self, object: ObjectId) -> bool {
        self.solver.bodies.index(object).is_ok()
    }

    /// Adds a connection. Its default length is the distance between its objects now.
    ///
    /// ```
    /// use motile_physics::{Connection, Object, World};
    /// use std::time::Duration;
    ///
    /// let mut world = World::builder().gravity([0.0, 0.0, -10.0]).build()?;
    /// let hook = world.add(Object::at([0.0, 0.0, 1.0]).fixed(true))?;
    /// let lamp = world.add(Object::at([0.0, 0.0, 0.0]))?;
    /// let cord = world.connect(Connection::between(hook, lamp).damping(20.0))?;
    /// world.advance_to(Duration::from_secs(3))?;
    /// assert!((world.tension(cord)? - 10.0).abs() < 1e-6);
    ///
    /// world.cut(cord)?;
    /// world.advance_to(Duration::from_secs(4))?;
    /// assert!((world.state(lamp)?.velocity().z + 10.0).abs() < 1e-6);
    /// # Ok::<(), motile_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`Builder::connect`](crate::Builder::connect), or if the world has stopped.
    pub fn connect(&mut self, connection: Connection) -> Result<ConnectionId, Error> {
        self.check_running()?;
        let (bodies, connections) = (&self.solver.bodies, &self.solver.links.connections);
        let id = validate_connection(&connection, bodies, connections, self.now)?;
        self.edit().add_connection(connection);
        Ok(id)
    }

    /// Breaks a connection, without an event. Its id stays valid, and it reads as
    /// [broken](Self::is_broken). Cutting a broken connection does nothing.
    ///
    /// # Errors
    /// If the connection is unknown or removed, or the world has stopped.
    pub fn cut(&mut self, connection: ConnectionId) -> Result<(), Error> {
        self.check_running()?;
        let index = self.solver.links.connections.index(connection)?;
        if !self.is_broken_now(index) {
            self.edit().cut(index);
        }
        Ok(())
    }

    /// Removes a connection, whether broken or not, so that its memory can be used again.
    ///
    /// # Errors
    /// As for [`cut`](Self::cut).
    pub fn disconnect(&mut self, connection: ConnectionId) -> Result<(), Error> {
        self.check_running()?;
        let index = self.solver.links.connections.index(connection)?;
        self.edit().remove_connection(index);
        Ok(())
    }
}
