//! The table of worlds, bodies, links and joints, by their Pawn handles.

use super::carrier::CarrierBinding;
use super::limits::{MAX_BODIES_IN_ALL, MAX_WORLDS, require_room};
use super::members::MemberKind;
use super::pusher::PusherSource;
use super::tick_allowance::TickAllowance;
use super::world::ScriptWorld;
use crate::animators::MotionChange;
use crate::error::NativeError;
use crate::pawn::{Cell, HandleCounter, ScriptId};
use motile_physics::DVec3;
use motile_scene::{Scene, Stage};
use motile_timeline::Handle;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A body, a link or a joint.
pub struct WorldMember {
    kind: MemberKind,
    pub world: Cell,
    /// The value of `OA_BodySetData` and its like.
    pub user_data: Cell,
}

/// An animator that follows a body or a link.
pub(super) struct Tie {
    pub world: Cell,
    pub member: Cell,
    /// The link's two ends, or else the body twice. The binding knows them by their index here.
    pub bodies: [Cell; 2],
    pub binding: CarrierBinding,
    /// Used while changes are merged.
    pub change: Option<MotionChange>,
}

/// Worlds and their members get their handles from one counter, so one is never mistaken for
/// another.
#[derive(Default)]
pub struct WorldRegistry {
    /// In the order in which they are stepped.
    pub(super) worlds: Vec<(Cell, ScriptWorld)>,
    members: FxHashMap<Cell, WorldMember>,
    pub(super) ties: FxHashMap<Handle, Tie>,
    pub(super) allowance: TickAllowance,
    pub(super) ticks: usize,
    counter: HandleCounter,
}

impl WorldRegistry {
    /// Adds a world that has no members.
    pub fn add(&mut self, world: ScriptWorld) -> Result<Cell, NativeError> {
        require_room(self.worlds.len(), MAX_WORLDS, "worlds")?;
        let id = self.next_id();
        self.worlds.push((id, world));
        Ok(id)
    }

    /// Adds the world of a scene, with the scene's origin at `offset`.
    pub fn load(
        &mut self,
        owner: ScriptId,
        scene: (Arc<Scene>, Stage),
        offset: DVec3,
    ) -> Result<Cell, NativeError> {
        require_room(self.worlds.len(), MAX_WORLDS, "worlds")?;
        self.require_room_for_bodies(scene.0.objects().len())?;
        let (id, mut members) = (self.next_id(), Vec::new());
        let world = ScriptWorld::loaded(owner, scene, offset, |kind| {
            let handle = self.next_id();
            members.push((handle, WorldMember { kind, world: id, user_data: 0 }));
            handle
        })?;
        self.members.extend(members);
        self.worlds.push((id, world));
        Ok(id)
    }

    /// Removes a world or a member. Its [animators](Self::animators_of) must have been untied.
    pub fn remove(&mut self, id: Cell) {
        let Self { worlds, members, .. } = self;
        match members.get(&id).map(|member| member.world) {
            Some(world) => {
                for (_, world) in worlds.iter_mut().filter(|(other, _)| *other == world) {
                    world.remove_member(id, &mut |handle| _ = members.remove(&handle));
                }
            }
            None => {
                worlds.retain(|(other, _)| *other != id);
                members.retain(|_, member| member.world != id);
            }
        }
    }

    pub fn get(&mut self, id: Cell) -> Result<&mut ScriptWorld, NativeError> {
        let found = self.worlds.iter_mut().find(|(other, _)| *other == id);
        found.map(|(_, world)| world).ok_or(NativeError::InvalidHandle("a world", id))
    }

    pub(super) fn world(&self, id: Cell) -> Option<&ScriptWorld> {
        self.worlds.iter().find(|(other, _)| *other == id).map(|(_, world)| world)
    }

    pub fn ids_owned_by(&self, script: ScriptId) -> Vec<Cell> {
        self.worlds.iter().filter(|(_, world)| world.owner == script).map(|&(id, _)| id).collect()
    }

    /// The bodies that a player or a vehicle has in all worlds.
    pub fn bodies_of(&self, source: PusherSource) -> Vec<Cell> {
        self.worlds.iter().filter_map(|(_, world)| world.pusher_body(source)).collect()
    }

    /// Calls `add` with the world and a new handle, and registers that if it succeeds.
    pub fn add_member(
        &mut self,
        kind: MemberKind,
        world: Cell,
        add: impl FnOnce(&mut ScriptWorld, Cell) -> Result<(), NativeError>,
    ) -> Result<Cell, NativeError> {
        if kind == MemberKind::Body {
            self.require_room_for_bodies(1)?;
        }
        let id = self.next_id();
        add(self.get(world)?, id)?;
        self.members.insert(id, WorldMember { kind, world, user_data: 0 });
        Ok(id)
    }

    pub fn member(&mut self, kind: MemberKind, id: Cell) -> Result<&mut WorldMember, NativeError> {
        let member = self.members.get_mut(&id).filter(|member| member.kind == kind);
        member.ok_or(NativeError::InvalidHandle(kind.with_article(), id))
    }

    pub fn has_member(&self, id: Cell) -> bool {
        self.members.contains_key(&id)
    }

    /// The animators that are tied to a member, or to anything that would go with it or with a
    /// world.
    pub fn animators_of(&self, id: Cell) -> Vec<Handle> {
        let Some(world) = self.members.get(&id).and_then(|member| self.world(member.world)) else {
            return self.ties.iter().filter(|(_, tie)| tie.world == id).map(|it| *it.0).collect();
        };
        let body = world.links.get(&id).map_or(id, |link| link.bodies[0]);
        let animators = world.bodies.get(&body).into_iter().flat_map(|body| &body.animators);
        animators.copied().filter(|it| body == id || self.ties[it].member == id).collect()
    }

    /// Call this after any change to an animator. Bodies may follow it.
    pub fn on_animator_changed(&mut self, animator: Handle) {
        self.worlds.iter_mut().for_each(|(_, world)| world.on_animator_changed(animator));
    }

    fn require_room_for_bodies(&self, count: usize) -> Result<(), NativeError> {
        let present: usize = self.worlds.iter().map(|(_, world)| world.bodies.len()).sum();
        let last = (present + count).saturating_sub(1);
        require_room(last, MAX_BODIES_IN_ALL, "bodies in all worlds together")
    }

    fn next_id(&mut self) -> Cell {
        let is_world = |id| self.worlds.iter().any(|(other, _)| *other == id);
        self.counter.next(|id| self.members.contains_key(&id) || is_world(id))
    }
}
