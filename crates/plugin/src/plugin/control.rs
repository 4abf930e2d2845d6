//! Decides which animator drives each entity, and passes the changes of animators on to
//! replication.
//!
//! Several animators may have the same target, but only one drives it at a time. The engine's
//! errors are ignored here, because each of these calls fails only when there is nothing to do.

use super::state::Plugin;
use crate::animators::{AnimatorEntry, MotionChange};
use crate::error::NativeError;
use crate::host::{Entity, Host};
use crate::pawn::{Cell, ScriptId};
use crate::replication::ReplicationEvent;
use crate::worlds::PusherSource;
use motile_timeline::{Handle, Pose, State, Tolerance};

/// Streamer sends two messages for each leg, and four times the tolerance needs half the legs. So this
/// is the default, in metres and degrees, for its objects that are tied to a loose body.
const STREAMED_BODY_TOLERANCE: (f32, f32) = (0.08, 4.0);

/// Changes to an animator.
impl Plugin {
    /// Tells replication of a change to an animator, and so to all its parts.
    pub fn report_change(&mut self, handle: Handle, change: MotionChange, host: &mut dyn Host) {
        self.visit_with_parts(handle, &mut |plugin, part| plugin.report_one(part, change, host));
        // Sending comes after all parts have been reported, so that they agree on their next leg.
        if matches!(change, MotionChange::Jump | MotionChange::Redirect) {
            self.visit_with_parts(handle, &mut |plugin, part| {
                if let Some(target) = plugin.target_of(part)
                    && plugin.replicator.driver(target) == Some(part)
                {
                    plugin.replicator.send_now(target, &plugin.motion, host);
                }
            });
        }
    }

    /// Makes an animator that has started to move its target's driver, and stops the previous one.
    pub fn take_control(&mut self, handle: Handle, host: &mut dyn Host) {
        let driver = self.target_of(handle).and_then(|target| self.replicator.driver(target));
        if let Some(previous) = driver.filter(|&it| it != handle && self.motion.is_moving(it)) {
            self.stop_all_motion(previous);
        }
        // An animator whose body is at rest drives nothing now, but would again once that moves.
        if let Some(target) = self.target_of(handle).filter(|_| self.motion.worlds.has_ties()) {
            for other in self.animators.handles_targeting(target) {
                let is_live =
                    self.motion.worlds.tied_motion(other).is_some_and(|it| it.is_running());
                if is_live && other != handle {
                    self.untie(other);
                }
            }
        }
        self.report_change(handle, MotionChange::Start, host);
    }

    /// Stops an animator where it is, whether its timeline, a group or a world moves it.
    pub fn stop_all_motion(&mut self, handle: Handle) {
        self.untie(handle);
        let pool = &mut self.motion.pool;
        let _ = pool.detach(handle);
        if pool.get(handle).is_ok_and(|animator| animator.state() == State::Playing) {
            let _ = pool.stop(handle);
        }
        self.pending_changes.push((handle, MotionChange::Redirect));
    }

    /// Ties an animator that has been [stopped](Self::stop_all_motion) to a member of a world.
    pub fn tie(
        &mut self,
        handle: Handle,
        member: (Cell, Cell),
        pose: Pose,
    ) -> Result<(), NativeError> {
        let now = self.motion.clock();
        self.motion.worlds.tie(handle, member, pose, now)?;
        // Reporting the stop would send the first leg a second time.
        while self.pending_changes.pop_if(|(changed, _)| *changed == handle).is_some() {}
        Ok(())
    }

    /// Takes an animator off its world. The pose that it has there becomes its origin.
    pub fn untie(&mut self, handle: Handle) {
        if let Some(pose) = self.motion.worlds.tied_motion(handle).and(self.motion.pose(handle)) {
            self.motion.worlds.untie(handle);
            let _ = self.motion.pool.set_origin(handle, pose);
            let _ = self.motion.pool.reset(handle);
            self.pending_changes.push((handle, MotionChange::Redirect));
        }
    }

    fn target_of(&self, handle: Handle) -> Option<Entity> {
        self.animators.by_handle(handle).filter(|entry| !entry.is_target_lost)?.target
    }

    /// A change is ignored while another animator is moving the target.
    fn report_one(&mut self, handle: Handle, change: MotionChange, host: &mut dyn Host) {
        if change != MotionChange::Revised {
            self.motion.worlds.on_animator_changed(handle);
        }
        if self.motion.pool.get(handle).is_ok_and(|animator| !animator.parts().is_empty()) {
            self.replicator.invalidate_group_sync(handle);
        }
        let (Some(target), Some(entry)) =
            (self.target_of(handle), self.animators.by_handle(handle))
        else {
            return;
        };
        let driver = self.replicator.driver(target);
        let tied = self.motion.worlds.tied_motion(handle);
        let claims_target = matches!(change, MotionChange::Start | MotionChange::Jump)
            || tied.is_some_and(|tied| tied.is_running());
        let is_target_idle = || !driver.is_some_and(|driver| self.motion.is_moving(driver));
        if driver == Some(handle) || (claims_target && is_target_idle()) {
            let (metres, degrees) = STREAMED_BODY_TOLERANCE;
            let is_streamed_body = target.is_dynamic() && tied.is_some_and(|tied| tied.is_loose());
            let tolerance = match is_streamed_body && !entry.has_own_tolerance {
                true => Tolerance::new(metres, degrees).unwrap_or(entry.tolerance),
                false => entry.tolerance,
            };
            self.replicator.set_driver(target, handle, tolerance, change, &self.motion, host);
        }
    }

    /// Visits an animator and then its parts, depth first.
    fn visit_with_parts(&mut self, handle: Handle, visit: &mut dyn FnMut(&mut Self, Handle)) {
        visit(self, handle);
        for index in 0.. {
            match self.motion.pool.get(handle).ok().and_then(|it| it.parts().get(index)) {
                Some(&part) => self.visit_with_parts(part, visit),
                None => break,
            }
        }
    }
}

/// The end of a target, an animator, a world or a script.
impl Plugin {
    pub fn handle_replication_events(&mut self) {
        while let Some(event) = self.replicator.pop_event() {
            match event {
                ReplicationEvent::EntityGone(entity) => self.lose_target(entity),
                ReplicationEvent::PlayerLeft(player) => {
                    self.lose_targets_if(|target| target.is_owned_by(player))
                }
                ReplicationEvent::MoveRefused(handle) => self.stop_playback(handle),
            }
        }
    }

    /// Stops every animator of an entity that no longer exists, and marks their target as lost.
    pub fn lose_target(&mut self, target: Entity) {
        while let Some(handle) = self.animators.mark_next_lost(target) {
            self.stop_playback(handle);
        }
        self.replicator.remove_entity(target);
        if let Entity::Vehicle(id) = target {
            for body in self.motion.worlds.bodies_of(PusherSource::Vehicle(id)) {
                self.destroy_world_or_member(body);
            }
        }
    }

    pub fn lose_targets_if(&mut self, mut is_gone: impl FnMut(Entity) -> bool) {
        let gone: Vec<Entity> = self.animators.targets().filter(|&it| is_gone(it)).collect();
        gone.into_iter().for_each(|target| self.lose_target(target));
    }

    fn stop_playback(&mut self, handle: Handle) {
        let _ = self.motion.pool.stop(handle);
        self.pending_changes.push((handle, MotionChange::Redirect));
    }

    /// Destroys an animator that has been removed from the registry. Its target stops in its next
    /// update.
    pub fn destroy_animator(&mut self, entry: &AnimatorEntry) {
        let handle = entry.handle;
        let parts = self.motion.pool.get(handle).map_or(&[][..], |animator| animator.parts());
        self.pending_changes.extend(parts.iter().map(|&part| (part, MotionChange::Redirect)));
        self.replicator.remove_animator(handle, &self.motion);
        self.motion.worlds.untie(handle);
        self.motion.worlds.on_animator_changed(handle);
        let _ = self.motion.pool.remove(handle);
    }

    /// The animators that are tied to it stop where they are.
    pub fn destroy_world_or_member(&mut self, id: Cell) {
        for handle in self.motion.worlds.animators_of(id) {
            self.untie(handle);
        }
        self.motion.worlds.remove(id);
    }

    /// Destroys all that a script has created. It does not call the server, which may be shutting
    /// down.
    pub fn unload_script(&mut self, script: ScriptId) {
        for entry in self.animators.remove_owned_by(script) {
            self.destroy_animator(&entry);
        }
        for id in self.motion.worlds.ids_owned_by(script) {
            self.destroy_world_or_member(id);
        }
        self.map.undo_changes_of(script);
        self.must_validate_targets = true;
    }
}
