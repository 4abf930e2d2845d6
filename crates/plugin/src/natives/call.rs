//! The context of one call of a native, with the helpers that many natives share.

use super::args::NativeArgs;
use crate::animators::{AnimatorEntry, MotionChange};
use crate::error::NativeError;
use crate::host::{Entity, Host};
use crate::pawn::{Cell, ScriptId};
use crate::plugin::Plugin;
use crate::worlds::{MemberKind, ScriptWorld, Surroundings};
use motile_timeline::{Animator, Handle, Pool, Pose};

pub type NativeResult = Result<Cell, NativeError>;

/// What a native returns when an action succeeds.
pub const TRUE: NativeResult = Ok(1);

pub struct NativeCall<'a> {
    pub plugin: &'a mut Plugin,
    pub host: &'a mut dyn Host,
    /// The caller, which owns whatever the native creates.
    pub script: ScriptId,
    pub args: NativeArgs<'a>,
}

impl NativeCall<'_> {
    /// Reads the next argument as an animator.
    pub fn animator_arg(&mut self) -> Result<Handle, NativeError> {
        Ok(self.plugin.animators.get(self.args.cell())?.handle)
    }

    /// Reads the next argument as an animator that the native will move, so it must not be tied to
    /// a world.
    pub fn untied_animator_arg(&mut self) -> Result<Handle, NativeError> {
        let handle = self.animator_arg()?;
        self.require_untied(handle).map(|()| handle)
    }

    pub fn require_untied(&self, handle: Handle) -> Result<(), NativeError> {
        self.plugin.motion.worlds.tied_motion(handle).map_or(Ok(()), |_| Err(NativeError::Tied))
    }

    /// Looks a world up, and steps its present up to now.
    pub fn synced_world(
        &mut self,
        id: Cell,
    ) -> Result<(&mut ScriptWorld, Surroundings<'_>), NativeError> {
        let Plugin { motion, map, callbacks, .. } = self.plugin;
        let (world, surroundings) =
            (motion.worlds.get(id)?, Surroundings { map, pool: &motion.pool });
        world.sync(surroundings, callbacks, self.host);
        Ok((world, surroundings))
    }

    /// Reads the next argument as a body, a link or a joint. Its world is [synced](Self::synced_world).
    pub fn member_arg(
        &mut self,
        kind: MemberKind,
    ) -> Result<(Cell, &mut ScriptWorld, Surroundings<'_>), NativeError> {
        let handle = self.args.cell();
        let id = self.plugin.motion.worlds.member(kind, handle)?.world;
        self.synced_world(id).map(|(world, surroundings)| (handle, world, surroundings))
    }

    pub fn pool(&mut self) -> &mut Pool {
        &mut self.plugin.motion.pool
    }

    /// The engine's state of an animator.
    pub fn animator(&self, handle: Handle) -> Result<Animator<'_>, NativeError> {
        Ok(self.plugin.motion.pool.get(handle)?)
    }

    /// The plugin's state of an animator.
    pub fn entry(&mut self, handle: Handle) -> Result<&mut AnimatorEntry, NativeError> {
        let id = self.plugin.animators.id_of(handle).unwrap_or(0);
        self.plugin.animators.get(id)
    }

    /// The animator's target, or `None` for a group without one. It fails if the target has been
    /// destroyed.
    pub fn require_target(&mut self, handle: Handle) -> Result<Option<Entity>, NativeError> {
        let entry = self.entry(handle)?;
        let Some(target) = entry.target else { return Ok(None) };
        if entry.is_target_lost {
            return Err(NativeError::TargetLost(target));
        }
        if !self.host.exists(target) {
            self.plugin.lose_target(target);
            return Err(NativeError::TargetLost(target));
        }
        Ok(Some(target))
    }

    /// The pose that new nodes start from. That is the target's, which a script or another animator
    /// may have changed. For a part of a group, or if the target's pose cannot be read, it is the
    /// animator's own.
    pub fn current_pose(&mut self, handle: Handle) -> Result<Pose, NativeError> {
        let target = self.require_target(handle).ok().flatten();
        let (Plugin { replicator, motion, .. }, host) = (&*self.plugin, &mut *self.host);
        let animator = motion.pool.get(handle)?;
        // The server does not know where a camera is.
        let is_readable = |target: Entity| {
            !matches!(target, Entity::Camera(_)) || replicator.driver(target).is_some()
        };
        Ok(match target.filter(|&target| animator.group().is_none() && is_readable(target)) {
            Some(target) => replicator.true_pose(target, motion, host),
            None => animator.own_pose(),
        })
    }

    /// A jump if the animator is now beyond its tolerance from the pose `before`, and otherwise a
    /// redirect.
    pub fn change_since(
        &mut self,
        handle: Handle,
        before: Pose,
    ) -> Result<MotionChange, NativeError> {
        let (pose, tolerance) = (self.animator(handle)?.pose(), self.entry(handle)?.tolerance);
        let is_near = tolerance.error_ratio(&pose, &before) <= 1.0;
        Ok(if is_near { MotionChange::Redirect } else { MotionChange::Jump })
    }

    /// Call this when an animator has started to move. It takes its target over from any other
    /// animator.
    pub fn take_control(&mut self, handle: Handle) -> NativeResult {
        self.plugin.take_control(handle, self.host);
        TRUE
    }

    /// Call this after any other change to an animator's motion, so that players are sent it.
    pub fn report_change(&mut self, handle: Handle, change: MotionChange) -> NativeResult {
        self.plugin.report_change(handle, change, self.host);
        TRUE
    }

    /// Runs a native that changes the route of the animator in its first argument, by editing its
    /// nodes or its loop. That can move the animators that trail it, so this reports their changes.
    pub fn with_route_change(
        &mut self,
        native: impl FnOnce(&mut Self) -> NativeResult,
    ) -> NativeResult {
        let leader = self.plugin.animators.get(self.args.peek(0)).ok().filter(|it| it.is_leader);
        let mut stack = Vec::from_iter(leader.map(|entry| entry.handle));
        let mut poses_before = Vec::new();
        while let Some(handle) = stack.pop() {
            for &part in self.animator(handle)?.parts() {
                poses_before.push((part, self.animator(part)?.pose()));
                stack.push(part);
            }
        }
        let result = native(self)?;
        for (part, pose) in poses_before {
            if self.animator(part)?.pose() != pose {
                let change = self.change_since(part, pose)?;
                self.report_change(part, change)?;
            }
        }
        Ok(result)
    }
}
