//! The table of animators and templates. An `id` is a Pawn handle, and a `Handle` is the engine's.

use super::quota::{NodeLease, NodeQuota};
use crate::error::NativeError;
use crate::host::Entity;
use crate::pawn::{Cell, HandleCounter, ScriptId};
use motile_timeline::{Handle, Timeline, Tolerance};
use rustc_hash::FxHashMap;
use std::{collections::BTreeSet, time::Duration};

const MAX_ANIMATORS: usize = 250_000;
const MAX_TEMPLATES: usize = 250_000;

/// What the plugin knows of an animator, beyond what the engine's pool does.
pub struct AnimatorEntry {
    pub handle: Handle,
    /// `None` for a group that only carries its parts.
    pub target: Option<Entity>,
    /// The target has been destroyed, and its id may now belong to another entity.
    pub is_target_lost: bool,
    pub tolerance: Tolerance,
    /// Whether `OA_SetTolerance` has been called.
    pub has_own_tolerance: bool,
    pub lease: NodeLease,
    /// Set by `OA_Together`: the next node starts this long after the previous one starts.
    pub overlap_delay: Option<Duration>,
    /// `OA_Trail` has given it a follower at some time, so a change to its nodes may move others.
    pub is_leader: bool,
    owner: ScriptId,
}

/// A reusable timeline, which Pawn calls an `Animation`.
pub struct TemplateEntry {
    pub timeline: Timeline,
    pub lease: NodeLease,
    /// As for an animator.
    pub overlap_delay: Option<Duration>,
    owner: ScriptId,
}

/// Animators and templates get their ids from one counter, so one is never mistaken for the other.
#[derive(Default)]
pub struct AnimatorRegistry {
    animators: FxHashMap<Cell, AnimatorEntry>,
    templates: FxHashMap<Cell, TemplateEntry>,
    ids_by_handle: FxHashMap<Handle, Cell>,
    /// It holds only the animators whose target is not lost.
    ids_by_target: BTreeSet<(Entity, Cell)>,
    counter: HandleCounter,
    pub quota: NodeQuota,
}

impl AnimatorRegistry {
    fn next_id(&mut self) -> Cell {
        self.counter.next(|id| self.animators.contains_key(&id) || self.templates.contains_key(&id))
    }

    /// Calls `insert_in_pool` if there is room for another animator, and registers the result.
    pub fn add(
        &mut self,
        owner: ScriptId,
        target: Option<Entity>,
        insert_in_pool: impl FnOnce() -> Result<Handle, NativeError>,
    ) -> Result<Cell, NativeError> {
        if self.animators.len() == MAX_ANIMATORS {
            return Err(NativeError::LimitReached { what: "animators", max: MAX_ANIMATORS });
        }
        let (handle, id) = (insert_in_pool()?, self.next_id());
        let entry = AnimatorEntry {
            handle,
            target,
            is_target_lost: false,
            tolerance: Tolerance::default(),
            has_own_tolerance: false,
            lease: self.quota.empty_lease(),
            overlap_delay: None,
            is_leader: false,
            owner,
        };
        self.animators.insert(id, entry);
        self.ids_by_handle.insert(handle, id);
        self.ids_by_target.extend(target.map(|target| (target, id)));
        debug_assert_eq!(self.animators.len(), self.ids_by_handle.len(), "a handle has two ids");
        Ok(id)
    }

    pub fn get(&mut self, id: Cell) -> Result<&mut AnimatorEntry, NativeError> {
        self.animators.get_mut(&id).ok_or(NativeError::InvalidHandle("an animator", id))
    }

    pub fn id_of(&self, handle: Handle) -> Option<Cell> {
        self.ids_by_handle.get(&handle).copied()
    }

    pub fn by_handle(&self, handle: Handle) -> Option<&AnimatorEntry> {
        self.animators.get(self.ids_by_handle.get(&handle)?)
    }

    pub fn remove(&mut self, id: Cell) -> Result<AnimatorEntry, NativeError> {
        let entry =
            self.animators.remove(&id).ok_or(NativeError::InvalidHandle("an animator", id))?;
        self.ids_by_handle.remove(&entry.handle);
        if let Some(target) = entry.target {
            self.ids_by_target.remove(&(target, id));
        }
        Ok(entry)
    }

    pub fn handles(&self) -> impl Iterator<Item = Handle> {
        self.ids_by_handle.keys().copied()
    }

    /// Each target that is not lost, once for each of its animators.
    pub fn targets(&self) -> impl Iterator<Item = Entity> {
        self.ids_by_target.iter().map(|&(target, _)| target)
    }

    fn ids_targeting(&self, target: Entity) -> impl Iterator<Item = Cell> {
        self.ids_by_target.range((target, 0)..=(target, Cell::MAX)).map(|&(_, id)| id)
    }

    pub fn handles_targeting(&self, target: Entity) -> Vec<Handle> {
        self.ids_targeting(target).map(|id| self.animators[&id].handle).collect()
    }

    /// Marks the target as lost for one of its animators, and returns that one. `None` if none is
    /// left.
    pub fn mark_next_lost(&mut self, target: Entity) -> Option<Handle> {
        let id = self.ids_targeting(target).next()?;
        self.ids_by_target.remove(&(target, id));
        let entry = self.animators.get_mut(&id)?;
        entry.is_target_lost = true;
        Some(entry.handle)
    }

    pub fn add_template(
        &mut self,
        owner: ScriptId,
        timeline: Timeline,
        lease: NodeLease,
    ) -> Result<Cell, NativeError> {
        if self.templates.len() == MAX_TEMPLATES {
            return Err(NativeError::LimitReached { what: "templates", max: MAX_TEMPLATES });
        }
        let id = self.next_id();
        self.templates.insert(id, TemplateEntry { timeline, lease, overlap_delay: None, owner });
        Ok(id)
    }

    pub fn template(&mut self, id: Cell) -> Result<&mut TemplateEntry, NativeError> {
        self.templates.get_mut(&id).ok_or(NativeError::InvalidHandle("an animation", id))
    }

    pub fn remove_template(&mut self, id: Cell) -> Result<(), NativeError> {
        self.templates.remove(&id).map(drop).ok_or(NativeError::InvalidHandle("an animation", id))
    }

    /// Removes a script's templates and animators, and returns the animators.
    pub fn remove_owned_by(&mut self, script: ScriptId) -> Vec<AnimatorEntry> {
        self.templates.retain(|_, template| template.owner != script);
        let owned = self.animators.iter().filter(|(_, entry)| entry.owner == script);
        let ids: Vec<Cell> = owned.map(|(&id, _)| id).collect();
        ids.into_iter().filter_map(|id| self.remove(id).ok()).collect()
    }
}
