//! One world as a script knows it: its simulation, and its members by their Pawn handles.

use super::carrier::BodyTransform;
use super::crowding::Crowding;
use super::members::{Body, Joint, Link, MemberKind, Role};
use super::pace::{PaceMeter, WorldClock};
use super::prediction::Prediction;
use super::pusher::Pusher;
use super::rest::Occupancy;
use super::simulation::Simulation;
use crate::animators::MotionChange;
use crate::error::NativeError;
use crate::pawn::{Cell, ScriptId};
use motile_physics::{Builder, DVec3, ObjectId, State, World};
use motile_scene::Scene;
use motile_timeline::Handle;
use rustc_hash::FxHashMap;
use std::{sync::Arc, time::Duration};

/// What a world is made from, apart from the members that scripts add.
pub(super) enum Blueprint {
    /// The builder has the settings and the planes. The engine takes planes only before it starts.
    Script { builder: Box<Builder>, planes: usize, has_started: bool },
    /// The handles are those of the scene's bodies, links and joints, in its order.
    Scene { scene: Arc<Scene>, engine: Box<World>, handles: [Vec<Cell>; 3] },
}

/// The Pawn handle of each of the engine's objects, connections or joints, by index. It is 0 for a
/// part of the map.
#[derive(Default)]
pub(super) struct HandleTable(pub Vec<Cell>);

impl HandleTable {
    pub fn get(&self, index: usize) -> Cell {
        self.0.get(index).copied().unwrap_or(0)
    }

    pub fn set(&mut self, index: usize, handle: Cell) {
        self.0.resize(self.0.len().max(index + 1), 0);
        self.0[index] = handle;
    }
}

pub struct ScriptWorld {
    pub owner: ScriptId,
    pub(super) blueprint: Blueprint,
    /// It is at the time that players see, produces the callbacks, and is what scripts change.
    pub(super) present: Box<Simulation>,
    pub(super) prediction: Prediction,
    pub(super) meter: PaceMeter,

    pub(super) bodies: FxHashMap<Cell, Body>,
    pub(super) links: FxHashMap<Cell, Link>,
    pub(super) joints: FxHashMap<Cell, Joint>,
    pub(super) body_handles: HandleTable,
    pub(super) link_handles: HandleTable,
    pub(super) joint_handles: HandleTable,

    /// The free bodies that are not at rest. It may still have some that were destroyed.
    pub(super) moving: Vec<Cell>,
    pub(super) occupancy: Occupancy,
    pub(super) crowding: Crowding,
    pub(super) pushers: Vec<Pusher>,
    /// The changes that replication has yet to be told of.
    pub(super) changes: Vec<(Handle, MotionChange)>,

    /// In the world's time.
    pub(super) next_rest_check: Duration,
    /// On the animation clock: when the present was last stepped, and when the pushers next get
    /// their targets.
    pub(super) last_advance: Duration,
    pub(super) next_retarget: Duration,
    /// How many steps in a row have held up the server.
    pub(super) stalls: u32,
}

impl ScriptWorld {
    /// It is paused, and has no members.
    pub(super) fn new(owner: ScriptId, blueprint: Blueprint, present: Simulation) -> Self {
        Self {
            owner,
            blueprint,
            present: present.into(),
            prediction: Prediction::default(),
            meter: PaceMeter::default(),
            bodies: FxHashMap::default(),
            links: FxHashMap::default(),
            joints: FxHashMap::default(),
            body_handles: HandleTable::default(),
            link_handles: HandleTable::default(),
            joint_handles: HandleTable::default(),
            moving: Vec::new(),
            occupancy: Occupancy::default(),
            crowding: Crowding::default(),
            pushers: Vec::new(),
            changes: Vec::new(),
            next_rest_check: Duration::ZERO,
            last_advance: Duration::ZERO,
            next_retarget: Duration::ZERO,
            stalls: 0,
        }
    }

    /// The world's seconds for each second on the clock. It is at most 1, and 0 while it is paused.
    pub fn pace(&self) -> f64 {
        self.present.clock.pace()
    }

    pub fn is_running(&self) -> bool {
        self.pace() > 0.0
    }

    /// The scene that it was loaded from, and the handles of that scene's members of one kind.
    pub fn scene(&self, kind: MemberKind) -> Option<(&Scene, &[Cell])> {
        match &self.blueprint {
            Blueprint::Scene { scene, handles, .. } => Some((scene, &handles[kind as usize])),
            Blueprint::Script { .. } => None,
        }
    }

    pub(super) fn body(&self, handle: Cell) -> Result<&Body, NativeError> {
        self.bodies.get(&handle).ok_or(NativeError::InvalidHandle("a body of this world", handle))
    }

    /// A body's present state, in the game's coordinates.
    pub fn state(&self, handle: Cell) -> Result<State, NativeError> {
        let Some(object) = self.body(handle)?.object else {
            let pusher = self.pushers.iter().find(|pusher| pusher.body == handle);
            return Ok(pusher.map(|pusher| pusher.target(DVec3::ZERO)).unwrap_or_default());
        };
        let state = self.present.engine.state(object)?;
        Ok(State::at(state.position() + self.present.offset)
            .with_quaternion(state.quaternion())
            .with_velocity(state.velocity())
            .with_spin(state.spin()))
    }

    pub(super) fn transform(&self, object: ObjectId) -> BodyTransform {
        let state = self.present.engine.state(object).unwrap_or_default();
        BodyTransform::new(&state, self.present.offset)
    }

    pub fn is_resting(&self, handle: Cell) -> Result<bool, NativeError> {
        let (body, state) = (self.body(handle)?, self.state(handle)?);
        let is_still = [state.velocity(), state.spin()] == [DVec3::ZERO; 2];
        Ok(body.rest.as_ref().map_or(is_still, |rest| rest.is_resting()))
    }

    /// A hinge's angle, a slider's travel or a ball joint's swing, since it was made.
    pub fn joint_position(&self, handle: Cell) -> Result<f64, NativeError> {
        let joint =
            self.joints.get(&handle).ok_or(NativeError::InvalidHandle("a joint", handle))?;
        Ok(self.present.engine.joint_state(joint.id)?.position)
    }

    /// The engine, for a change to the present.
    pub(super) fn edit(&mut self) -> &mut World {
        self.present.mark_edited();
        self.prediction.invalidate();
        &mut self.present.engine
    }

    pub fn use_map(&mut self, uses_map: bool) {
        self.present.uses_map = uses_map;
    }

    pub fn start(&mut self, now: Duration) -> Result<(), NativeError> {
        if self.is_running() {
            return Err(NativeError::WorldIsRunning);
        }
        if let Blueprint::Script { has_started, .. } = &mut self.blueprint {
            *has_started = true;
        }
        self.restart_clock(now, 1.0, MotionChange::Start);
        Ok(())
    }

    pub fn pause(&mut self, now: Duration) {
        self.restart_clock(now, 0.0, MotionChange::Redirect);
    }

    /// Makes the present the time that players see, and reports `change` for all tied animators.
    pub(super) fn restart_clock(&mut self, now: Duration, pace: f64, change: MotionChange) {
        let time = self.present.engine.time();
        self.set_clock(WorldClock::new(now, time, pace));
        self.present.steering.iter_mut().for_each(super::steering::Steering::restart);
        (self.meter, self.stalls) = (PaceMeter::new(now, time), 0);
        let animators = self.bodies.values().flat_map(|body| &body.animators);
        self.changes.extend(animators.map(|&animator| (animator, change)));
    }

    pub(super) fn set_clock(&mut self, clock: WorldClock) {
        self.present.clock = clock;
        self.present.steering.iter_mut().for_each(|it| it.leg_end = Duration::ZERO);
        self.present.mark_edited();
        self.prediction.revise_all();
    }

    /// Call this after any change to an animator. Bodies may follow it.
    pub(super) fn on_animator_changed(&mut self, animator: Handle) {
        let mut is_followed = false;
        for steering in self.present.steering.iter_mut().filter(|it| it.leader.animator == animator)
        {
            steering.restart();
            is_followed = true;
        }
        if is_followed {
            self.edit();
        }
    }

    /// The object of a body that a script may move by hand. With `must_be_free` it may not be fixed.
    pub(super) fn movable(
        &self,
        handle: Cell,
        must_be_free: bool,
    ) -> Result<ObjectId, NativeError> {
        self.require_started()?;
        let body = self.body(handle)?;
        let reason = match (body.role, body.object) {
            (Role::Free, Some(object)) => return Ok(object),
            (Role::Fixed, Some(object)) if !must_be_free => return Ok(object),
            (Role::Fixed, _) => "a fixed body has no velocity; give it a mass",
            (Role::Follower(_), _) => "a body that follows an animator cannot be moved by hand",
            (Role::Pusher, _) => "the body of a player or a vehicle cannot be moved by hand",
            _ => "a body that plays an animation, or is a group, cannot be moved by hand",
        };
        Err(NativeError::InvalidArgument(reason))
    }

    pub(super) fn require_started(&self) -> Result<(), NativeError> {
        match self.blueprint {
            Blueprint::Script { has_started: false, .. } => Err(NativeError::WorldIsNotRunning),
            _ => Ok(()),
        }
    }
}
