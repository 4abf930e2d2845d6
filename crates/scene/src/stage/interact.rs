//! Changes to a running stage. Objects go by their index in [`Scene::objects`](crate::Scene::objects).

use super::{RunError, Stage, physics::Physics};
use glam::DVec3;
use motile_physics::{Error, ObjectId, World};

impl Stage {
    /// Adds `impulse`, in N·s, to a free object's momentum now.
    ///
    /// # Errors
    /// If a number is out of range, the object is unknown, fixed, held or plays an animation, or
    /// the stage has stopped. A call that is refused changes nothing.
    pub fn push(&mut self, object: usize, impulse: impl Into<DVec3>) -> Result<(), RunError> {
        self.with_object(object, |world, id| world.push(id, impulse))
    }

    /// Puts a free or fixed object at `position`, with no spin, and hits nothing on the way. A free
    /// one goes on at `velocity`, and a fixed one stays.
    ///
    /// # Errors
    /// As for [`push`](Self::push), except that the object may be fixed if it is no group.
    pub fn place(
        &mut self,
        object: usize,
        position: impl Into<DVec3>,
        velocity: impl Into<DVec3>,
    ) -> Result<(), RunError> {
        self.require_no_parts(object)?;
        self.with_object(object, |world, id| world.place(id, position, velocity))
    }

    /// Takes hold of a free or fixed object, which follows `point` as time goes on. Call it again
    /// as the point moves. [`World::hold`] has the details.
    ///
    /// # Errors
    /// If a number is out of range, the object is unknown, is a group or plays an animation, or the
    /// stage has stopped.
    pub fn hold(&mut self, object: usize, point: impl Into<DVec3>) -> Result<(), RunError> {
        self.require_no_parts(object)?;
        self.with_object(object, |world, id| world.hold(id, point))
    }

    /// Lets go of the held object, if any. A free one keeps its velocity, and a fixed one stays
    /// where it has been carried.
    pub fn release(&mut self) {
        if let Some(physics) = &mut self.physics {
            physics.world.release();
        }
    }

    /// From now on, gives a [`Hit`](crate::EventKind::Hit) for each contact that begins at more
    /// than `least_speed`, in m/s. The default is infinite: none.
    ///
    /// # Errors
    /// If the speed is negative or not a number.
    pub fn report_hits(&mut self, least_speed: f64) -> Result<(), RunError> {
        self.with_physics(|physics| physics.world.report_hits(least_speed))
    }

    /// Parts are functions of time alone, and would be left behind.
    fn require_no_parts(&self, index: usize) -> Result<(), RunError> {
        match self.groups.contains(&index) {
            true => Err(RunError::has_parts(index, self.time(), &self.scene)),
            false => Ok(()),
        }
    }

    fn with_object(
        &mut self,
        index: usize,
        act: impl FnOnce(&mut World, ObjectId) -> Result<(), Error>,
    ) -> Result<(), RunError> {
        if index >= self.scene.objects.len() {
            return Err(RunError::no_object(index, self.time(), &self.scene));
        }
        self.with_physics(|physics| act(&mut physics.world, physics.objects[index]))
    }

    /// A scene of timelines alone gets its world here. With no forces, that catches up at once.
    fn with_physics(
        &mut self,
        act: impl FnOnce(&mut Physics) -> Result<(), Error>,
    ) -> Result<(), RunError> {
        let now = self.time();
        let result = match &mut self.physics {
            Some(physics) => act(physics),
            None => Physics::new(&self.scene).and_then(|mut physics| {
                physics.world.advance_to(now)?;
                act(self.physics.insert(physics))
            }),
        };
        result.map_err(|error| RunError::new(&error, now, &self.scene))
    }
}
