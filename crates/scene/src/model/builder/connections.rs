//! Adds single connections to a builder, and checks muscles.

use super::desc::SpringDesc;
use super::handles::TaggedIndex;
use super::{
    BuildError, ConnectionDesc, ConnectionHandle, Counts, ErrorHandler, ObjectHandle, SceneBuilder,
    rules,
};
use crate::model::Route;

impl SceneBuilder {
    /// Connects two objects.
    ///
    /// # Errors
    /// If a number is out of range, the id is invalid or in use, a handle is invalid, `a` and `b`
    /// are the same, a muscle yields or would get a negative length, a rod has a property of a
    /// spring, only a rope could run over its pulleys, or the scene would exceed a limit.
    pub fn connect(
        &mut self,
        a: ObjectHandle,
        b: ObjectHandle,
        desc: ConnectionDesc,
    ) -> Result<ConnectionHandle, BuildError> {
        let ends = [self.object_index(a)?, self.object_index(b)?];
        rules::check_ends(ends)?;
        desc.validate()?;
        self.check_animation(desc.spring.playback.as_ref())?;
        self.limits.check(Counts { connections: self.counts.connections + 1, ..self.counts })?;
        self.transaction(|builder| {
            builder.connection_ids.declare(desc.id.as_deref())?;
            builder.connect_with(ends, desc, Err)
        })
    }

    /// Adds a connection that has been declared in `connection_ids`.
    pub(crate) fn connect_with(
        &mut self,
        ends: [usize; 2],
        desc: ConnectionDesc,
        on_error: impl ErrorHandler,
    ) -> Result<ConnectionHandle, BuildError> {
        self.reserve_muscles_with(&desc.spring, 1, [ends], on_error)?;
        let ends = ends.map(|end| end as u32);
        self.connections.push(ends, desc.spring, &self.connection_ids, &self.animations);
        self.counts.connections += 1;
        Ok(ConnectionHandle(TaggedIndex::new(self.tag, self.connections.len() - 1)))
    }

    /// Allocates exactly enough for this many more single connections.
    pub(crate) fn reserve_connections(&mut self, additional: usize) {
        self.connections.reserve(additional);
    }

    /// If `spring` is a muscle, charges the copy budget for `count` of them, and checks the length
    /// of each. `ends` has the objects of each muscle. Returns whether the budget sufficed.
    pub(super) fn reserve_muscles_with(
        &mut self,
        spring: &SpringDesc,
        count: usize,
        ends: impl IntoIterator<Item = [usize; 2]>,
        mut on_error: impl ErrorHandler,
    ) -> Result<bool, BuildError> {
        let Some(playback) = &spring.playback else { return Ok(true) };
        if !self.reserve_animators_with(playback, count, &mut on_error)? {
            return Ok(false);
        }
        let objects = self.objects.flush(&self.object_ids, &self.animations);
        let animation = playback.animation(&self.animations);
        let route = Route::or_direct(&spring.route);
        let check = |ends: [usize; 2]| {
            let points = [0, 1].map(|side| objects[ends[side]].initial_point(route.anchors[side]));
            animation.check_muscle(route.muscle_origin(spring.length, points))
        };
        ends.into_iter().try_for_each(check).or_else(on_error)?;
        Ok(true)
    }
}
