//! Adds single objects to a builder, and checks the hierarchy of groups and leaders.

use super::{
    BuildError, Counts, ErrorHandler, ObjectDesc, ObjectHandle, PlaybackDesc, SceneBuilder,
};
use crate::model::{Object, ObjectProperties};
use motile_timeline::Timeline;

impl SceneBuilder {
    /// Adds an object.
    ///
    /// # Errors
    /// If a number is out of range, the id is invalid or in use, a handle is invalid, the playback
    /// does not fit its animation, or the scene would exceed a limit. Also if a point is hollow or
    /// has a density, or a mesh is free. The object's group or leader is checked by
    /// [`build`](Self::build).
    pub fn add(&mut self, desc: ObjectDesc) -> Result<ObjectHandle, BuildError> {
        desc.validate()?;
        self.check_object_handles(&desc)?;
        self.limits.check(Counts { objects: self.counts.objects + 1, ..self.counts })?;
        self.transaction(|builder| {
            builder.object_ids.declare(desc.id.as_deref())?;
            builder.add_with(desc, Err)
        })
    }

    /// Adds an object that has been declared in `object_ids`.
    pub(crate) fn add_with(
        &mut self,
        desc: ObjectDesc,
        on_error: impl ErrorHandler,
    ) -> Result<ObjectHandle, BuildError> {
        let mass = desc.own_mass().unwrap_or(Object::DEFAULT_MASS);
        let ObjectDesc { position, velocity, radius, properties, .. } = desc;
        if let Some(playback) = &properties.playback {
            self.reserve_animators_with(playback, 1, on_error)?;
        }
        let own = (position, velocity, mass, radius);
        self.objects.push(own, properties, &self.object_ids, &self.animations);
        self.counts.objects += 1;
        Ok(self.object_handle(self.objects.len() - 1))
    }

    /// Allocates exactly enough for this many more single objects.
    pub(crate) fn reserve_objects(&mut self, additional: usize) {
        self.objects.reserve(additional);
    }

    /// Checks a playback against its animation, and charges the copy budget for `count` objects,
    /// muscles or servos that use it. Returns whether the budget sufficed.
    pub(crate) fn reserve_animators_with(
        &mut self,
        playback: &PlaybackDesc,
        count: usize,
        mut on_error: impl ErrorHandler,
    ) -> Result<bool, BuildError> {
        playback.check_seek(&self.animations).or_else(&mut on_error)?;
        let timeline = playback.animation(&self.animations).timeline();
        match self.copy_budget.charge_animators(timeline, count) {
            Ok(()) => Ok(true),
            Err(error) => on_error(error).map(|()| false),
        }
    }

    /// The parent need not have been added yet.
    pub(super) fn check_object_handles(&self, desc: &ObjectDesc) -> Result<(), BuildError> {
        desc.properties.parent.map(|it| it.0.checked(self.tag, self.limits.objects)).transpose()?;
        self.check_animation(desc.properties.playback.as_ref())
    }

    /// Checks that the object at `parent` can carry a part, or lead a follower if `is_leader`.
    /// Every object's parent must have been added.
    pub(crate) fn check_parent_with(
        &mut self,
        parent: usize,
        is_leader: bool,
        mut on_error: impl ErrorHandler,
    ) -> Result<(), BuildError> {
        let objects = &*self.objects.flush(&self.object_ids, &self.animations);
        let ObjectProperties { playback, attachment, .. } = &*objects[parent].properties;
        if let Some(playback) = playback
            && is_leader
            && self.charged_leaders.insert(parent)
        {
            self.copy_budget.charge_leader(&playback.timeline).or_else(&mut on_error)?;
        }

        let parent_of =
            |&index: &usize| objects[index].properties.attachment.map(|it| it.parent as usize);
        let mut ancestors = std::iter::successors(Some(parent), parent_of).skip(1);
        let has_path = playback.is_some() || attachment.is_some_and(|it| it.kind.is_trail());
        let id = || objects[parent].id().to_owned();
        if is_leader && !has_path {
            on_error(BuildError::LeaderHasNoPath(id()))
        } else if objects[parent].is_free() {
            on_error(BuildError::GroupIsFree(id()))
        } else if ancestors.clone().take(Timeline::MAX_DEPTH).any(|ancestor| ancestor == parent) {
            on_error(BuildError::GroupCycle(id()))
        } else if ancestors.nth(Timeline::MAX_DEPTH - 1).is_some() {
            on_error(BuildError::GroupsTooDeep)
        } else {
            Ok(())
        }
    }
}
