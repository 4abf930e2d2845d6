//! Changes to a running stage from outside: pushing, placing and dragging objects.

use super::{RunError, Stage, world::SceneWorld};
use glam::DVec3;
use motile_physics::{Error, ObjectId, World};

impl Stage {
    /// Adds `impulse`, in N·s, to the momentum of a free object. `object` is an index into
    /// [`Scene::objects`](crate::Scene::objects).
    ///
    /// # Errors
    /// If a number is out of range, the object is unknown, fixed, held or plays an animation, or
    /// the stage has stopped. A refused call changes nothing.
    pub fn push(&mut self, object: usize, impulse: impl Into<DVec3>) -> Result<(), RunError> {
        self.with_object(object, |world, id| world.push(id, impulse))
    }

    /// Teleports a free or fixed object to `position`, and stops its spin. A free object continues
    /// at `velocity`, and a fixed one stays there.
    ///
    /// # Errors
    /// As for [`push`](Self::push), except that the object may be fixed if it has no parts.
    pub fn place(
        &mut self,
        object: usize,
        position: impl Into<DVec3>,
        velocity: impl Into<DVec3>,
    ) -> Result<(), RunError> {
        self.require_no_parts(object)?;
        self.with_object(object, |world, id| world.place(id, position, velocity))
    }

    /// Starts to drag a free or fixed object, which follows `point` as time advances. Call it again
    /// when the point moves. [`World::hold`] has the details.
    ///
    /// # Errors
    /// If a number is out of range, the object is unknown, is a group or plays an animation, or the
    /// stage has stopped.
    pub fn hold(&mut self, object: usize, point: impl Into<DVec3>) -> Result<(), RunError> {
        self.require_no_parts(object)?;
        self.with_object(object, |world, id| world.hold(id, point))
    }

    /// Like [`hold`](Self::hold), but pulls at `local_point`, which is in the object's own
    /// coordinates. A free shape then turns and dangles. [`World::hold_at`] has the details.
    ///
    /// # Errors
    /// As for [`hold`](Self::hold).
    pub fn hold_at(
        &mut self,
        object: usize,
        local_point: impl Into<DVec3>,
        target: impl Into<DVec3>,
    ) -> Result<(), RunError> {
        self.require_no_parts(object)?;
        self.with_object(object, |world, id| world.hold_at(id, local_point, target))
    }

    /// Releases the held object, if there is one. A free object keeps its velocity, and a fixed one
    /// stays where it has been dragged.
    pub fn release(&mut self) {
        if let Some(physics) = &mut self.physics {
            physics.world.release();
        }
    }

    /// From now on, reports a [`Hit`](crate::EventKind::Hit) for each contact that begins at more
    /// than `min_speed`, in m/s. The default is infinite, which reports no hits.
    ///
    /// # Errors
    /// If the speed is negative or not a number.
    pub fn report_hits(&mut self, min_speed: f64) -> Result<(), RunError> {
        self.with_physics(|physics| physics.world.report_hits(min_speed))
    }

    /// Gives up the stage for its physics alone, to which objects can be added. The world's objects,
    /// connections and joints start with the scene's, in the same order. Animated objects go on
    /// moving as they would on the stage.
    ///
    /// # Errors
    /// If the physics of a scene that has only timelines cannot be set up.
    pub fn into_physics(mut self) -> Result<World, RunError> {
        self.with_physics(|_| Ok(()))?;
        Ok(self.physics.expect("the world has been created").world)
    }

    /// Whether other objects are attached to this one, or trail it.
    pub fn has_parts(&self, object: usize) -> bool {
        self.parents.contains(&object)
    }

    /// A part's pose depends only on the time, so moving its group would leave it behind.
    fn require_no_parts(&self, index: usize) -> Result<(), RunError> {
        match self.has_parts(index) {
            true => Err(RunError::has_parts(index, self.time(), &self.scene)),
            false => Ok(()),
        }
    }

    fn with_object(
        &mut self,
        index: usize,
        change: impl FnOnce(&mut World, ObjectId) -> Result<(), Error>,
    ) -> Result<(), RunError> {
        if index >= self.scene.objects.len() {
            return Err(RunError::no_object(index, self.time(), &self.scene));
        }
        self.with_physics(|physics| change(&mut physics.world, physics.objects[index]))
    }

    /// Creates the world first if the scene has only timelines. Such a world has no forces, so it
    /// advances to the current time at almost no cost.
    fn with_physics(
        &mut self,
        change: impl FnOnce(&mut SceneWorld) -> Result<(), Error>,
    ) -> Result<(), RunError> {
        let now = self.time();
        let result = match &mut self.physics {
            Some(physics) => change(physics),
            None => SceneWorld::new(&self.scene).and_then(|mut physics| {
                physics.world.advance_to(now)?;
                change(self.physics.insert(physics))
            }),
        };
        result.map_err(|error| RunError::from_physics(&error, now, &self.scene))
    }
}
