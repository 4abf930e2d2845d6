//! Makes a world, adds and removes its members, and makes it all again for `OA_WorldReset`.

use super::crowding::{Crowding, Neighbour};
use super::definitions::{BodyDefinition, JointDefinition, LinkDefinition, Surface};
use super::limits::{MAX_BODIES, MAX_JOINTS, MAX_LINKS, MAX_PLANES, require_room};
use super::members::{Body, Joint, Link, MemberKind, Origin, Role};
use super::rest::RestDetector;
use super::shape::Shape;
use super::simulation::{Simulation, Surroundings};
use super::steering::Steering;
use super::world::{Blueprint, ScriptWorld};
use crate::animators::MotionChange;
use crate::error::NativeError;
use crate::pawn::{Cell, ScriptId};
use motile_physics::{ConnectionId, DVec3, JointId, ObjectId, Plane, State, World};
use motile_scene::{Scene, Stage};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Spheres with spring contacts need not be moved apart, so in a world of up to this many bodies
/// they may all overlap.
const MAX_OVERLAPPING_SOFT_BODIES: usize = 256;

/// Making a world.
impl ScriptWorld {
    pub fn empty(owner: ScriptId, gravity: DVec3, air: f64) -> Result<Self, NativeError> {
        let builder = Box::new(World::builder().gravity(gravity).air(air));
        let present = Simulation::new(builder.clone().build()?, DVec3::ZERO)?;
        Ok(Self::new(owner, Blueprint::Script { builder, planes: 0, has_started: false }, present))
    }

    /// Puts the scene's origin at `offset`. `new_handle` is called for each member.
    pub(super) fn loaded(
        owner: ScriptId,
        (scene, stage): (Arc<Scene>, Stage),
        offset: DVec3,
        mut new_handle: impl FnMut(MemberKind) -> Cell,
    ) -> Result<Self, NativeError> {
        let roles =
            Vec::from_iter(scene.objects().iter().enumerate().map(|(index, object)| {
                match (object.is_free(), object.is_scripted() || stage.has_parts(index)) {
                    (true, _) => Role::Free,
                    (false, true) => Role::Animated,
                    (false, false) => Role::Fixed,
                }
            }));
        let engine = stage.into_physics()?;
        let present = Simulation::new(engine.clone(), offset)?;
        let handles = [
            (MemberKind::Body, scene.objects().len()),
            (MemberKind::Link, scene.connections().len()),
            (MemberKind::Joint, scene.joints().len()),
        ]
        .map(|(kind, count)| Vec::from_iter((0..count).map(|_| new_handle(kind))));
        let blueprint = Blueprint::Scene {
            scene: scene.clone(),
            engine: engine.clone().into(),
            handles: handles.clone(),
        };
        let mut world = Self::new(owner, blueprint, present);

        let [bodies, links, joints] = &handles;
        for ((id, _), (index, &handle)) in engine.states().zip(bodies.iter().enumerate()) {
            let shape = Shape::of(&scene.objects()[index]);
            world.bodies.insert(handle, Body::new(Origin::Scene(id), shape, roles[index]));
            world.register_object(handle, id);
        }
        let handle_of = |object: ObjectId| bodies[object.index()];
        for ((id, ends), &handle) in engine.connections().zip(links) {
            let link = Link { id, origin: Origin::Scene(id), bodies: ends.map(handle_of) };
            world.register_link(handle, link);
        }
        for ((id, base, body), &handle) in engine.joints().zip(joints) {
            let (body, base) = (handle_of(body), base.map(handle_of));
            world.register_joint(
                handle,
                Joint { id, origin: Origin::Scene(id), body, base, motor: None },
            );
        }
        Ok(world)
    }

    pub fn add_plane(
        &mut self,
        plane: Plane,
        surroundings: Surroundings,
    ) -> Result<(), NativeError> {
        let Blueprint::Script { builder, planes, has_started: false } = &mut self.blueprint else {
            return Err(NativeError::WorldIsBuilt);
        };
        require_room(*planes, MAX_PLANES, "planes in a world")?;
        builder.add_plane(plane)?;
        *planes += 1;
        self.reset(surroundings)
    }

    /// Puts each member that has not been destroyed back as it was loaded or added, at time zero.
    pub fn reset(&mut self, surroundings: Surroundings) -> Result<(), NativeError> {
        let (pace, offset, uses_map) =
            (self.pace().ceil(), self.present.offset, self.present.uses_map);
        *self.present = Simulation::new(self.initial_engine()?, offset)?;
        self.present.uses_map = uses_map;
        (self.body_handles, self.link_handles, self.joint_handles) = Default::default();
        (self.moving, self.occupancy, self.next_rest_check) = Default::default();
        self.crowding = Crowding::default();
        for body in self.bodies.values_mut() {
            (body.object, body.rest) = (None, None);
            body.attachments.clear();
        }

        // The engine accepted each member once. If it refuses one now, the others still come back.
        let mut result = Ok(());
        for handle in sorted_handles(&self.bodies) {
            // A player or a vehicle stays where it is now.
            if let body @ Body { role: Role::Pusher, .. } = &self.bodies[&handle] {
                if body.is_in_use() {
                    result = result.and(self.engaged_object(handle).map(drop));
                }
                continue;
            }
            let object = match self.bodies[&handle].origin.clone() {
                Origin::Scene(object) => Ok(object),
                Origin::Script(definition) => self
                    .insert_object(&definition, surroundings)
                    .or_else(|_| Ok(self.present.engine.add(definition.object(offset)?)?)),
            };
            result = result.and(object.map(|object| self.register_object(handle, object)));
        }
        for handle in sorted_handles(&self.links) {
            let Some(Link { origin, bodies, .. }) = self.links.remove(&handle) else { continue };
            result = result.and(self.insert_link(handle, origin, bodies));
        }
        for handle in sorted_handles(&self.joints) {
            let Some(old) = self.joints.remove(&handle) else { continue };
            result = result.and(self.insert_joint(handle, old.origin, (old.body, old.base)));
            if old.motor.is_some() {
                result = result.and(self.set_motor(handle, old.motor));
            }
        }
        self.restart_clock(surroundings.now(), pace, MotionChange::Jump);
        result
    }

    /// The engine without the members that scripts have added or destroyed.
    fn initial_engine(&self) -> Result<World, NativeError> {
        let (initial, [bodies, links, joints]) = match &self.blueprint {
            Blueprint::Script { builder, .. } => return Ok(builder.clone().build()?),
            Blueprint::Scene { engine, handles, .. } => (engine, handles),
        };
        let mut engine = initial.clone();
        for ((id, ..), _) in
            initial.joints().zip(joints).filter(|it| !self.joints.contains_key(it.1))
        {
            engine.unjoin(id)?;
        }
        for ((id, _), _) in
            initial.connections().zip(links).filter(|it| !self.links.contains_key(it.1))
        {
            engine.disconnect(id)?;
        }
        for ((id, _), _) in
            initial.states().zip(bodies).filter(|it| !self.bodies.contains_key(it.1))
        {
            engine.remove(id)?;
        }
        Ok(*engine)
    }
}

/// Handles are given out in ascending order, so this is the order in which the members were added.
fn sorted_handles<T>(members: &FxHashMap<Cell, T>) -> Vec<Cell> {
    let mut handles = Vec::from_iter(members.keys().copied());
    handles.sort_unstable();
    handles
}

/// Bodies.
impl ScriptWorld {
    pub fn add_body(
        &mut self,
        handle: Cell,
        definition: BodyDefinition,
        surroundings: Surroundings,
    ) -> Result<(), NativeError> {
        require_room(self.bodies.len(), MAX_BODIES, "bodies in a world")?;
        let object = self.insert_object(&definition, surroundings)?;
        let role = if definition.mass.is_some() { Role::Free } else { Role::Fixed };
        let mut body = Body::new(Origin::Script(definition.clone()), definition.shape, role);
        let position = self.transform(object).position;
        body.displacement = Some([definition.position.as_vec3(), position])
            .filter(|[wanted, given]| wanted.distance(*given) > body.shape.radius() as f32);
        self.bodies.insert(handle, body);
        self.register_object(handle, object);
        Ok(())
    }

    fn insert_object(
        &mut self,
        definition: &BodyDefinition,
        surroundings: Surroundings,
    ) -> Result<ObjectId, NativeError> {
        let offset = self.present.offset;
        let mut definition = definition.clone();
        let may_overlap = definition.is_soft() && self.bodies.len() < MAX_OVERLAPPING_SOFT_BODIES;
        if definition.mass.is_some() && !may_overlap {
            let wanted = (&definition.shape, definition.pose(offset));
            definition.position = self.find_room(wanted, 0, surroundings)? + offset;
        }
        let object = definition.object(offset)?;
        Ok(self.edit().add(object)?)
    }

    /// Where to put a free body that is wanted in this pose. `own` is its handle, if it has one.
    pub(super) fn find_room(
        &mut self,
        (shape, wanted): (&Shape, State),
        own: Cell,
        surroundings: Surroundings,
    ) -> Result<DVec3, NativeError> {
        let neighbour = |object: ObjectId| {
            let handle = self.body_handles.get(object.index());
            match self.bodies.get(&handle).filter(|_| handle != own) {
                Some(body) if body.is_free() => Neighbour::Free,
                Some(_) => Neighbour::Fixed,
                None => Neighbour::Ignored,
            }
        };
        let (map, offset) = (self.present.map(surroundings), self.present.offset);
        let is_open = |to: DVec3| {
            let to = to + (to - wanted.position()).normalize_or_zero() * shape.radius();
            map.is_none_or(|map| {
                map.get().cast_ray(wanted.position() + offset, to + offset).is_none()
            })
        };
        self.crowding.find_room(&self.present.engine, (shape, wanted), neighbour, is_open)
    }

    /// Records that a body is now this object of the engine.
    pub(super) fn register_object(&mut self, handle: Cell, object: ObjectId) {
        let transform = self.transform(object);
        let Some(body) = self.bodies.get_mut(&handle) else { return };
        body.object = Some(object);
        self.body_handles.set(object.index(), handle);
        match body.role {
            Role::Free => {
                body.rest = Some(RestDetector::new(transform, self.present.engine.time()));
                self.moving.push(handle);
                self.present.has_solids |= body.shape.0.is_some() && !body.shape.is_sphere();
                self.occupancy.insert(transform.position);
                self.present.scenery.add_body(object, body.shape.radius());
            }
            Role::Follower(leader) => self.present.steering.push(Steering::new(object, leader)),
            Role::Fixed | Role::Animated | Role::Pusher => {}
        }
        if !body.animators.is_empty() {
            self.prediction.show(handle, object, body.shape.center(), &self.present);
        }
        if let Some(surface) = body.surface {
            // The engine has accepted it before.
            _ = self.set_surface(handle, surface);
        }
    }

    /// Takes a body out of the engine, which wakes all that lay on it.
    pub(super) fn remove_object(&mut self, handle: Cell) {
        let Some(body) = self.bodies.get_mut(&handle) else { return };
        body.rest.take().inspect(|rest| self.occupancy.remove(rest.position()));
        let Some(object) = body.object.take() else { return };
        self.body_handles.set(object.index(), 0);
        self.present.scenery.remove_body(object);
        self.present.steering.retain(|steering| steering.body != object);
        // This fails only in a world that has stopped, and `reset` makes that anew.
        _ = self.edit().remove(object);
    }

    pub fn set_surface(&mut self, handle: Cell, surface: Surface) -> Result<(), NativeError> {
        let object = self.engaged_object(handle)?;
        let Surface { bounce, friction, rolling } = surface;
        self.edit().set_surface(object, bounce, friction, rolling.unwrap_or(0.0))?;
        self.bodies.entry(handle).and_modify(|body| body.surface = Some(surface));
        Ok(())
    }

    /// A body's object. A pusher that was left out of the engine is put in.
    pub(super) fn engaged_object(&mut self, handle: Cell) -> Result<ObjectId, NativeError> {
        let body = self.body(handle)?;
        if let Some(object) = body.object {
            return Ok(object);
        }
        let definition = BodyDefinition::kinematic(self.state(handle)?, body.shape.clone());
        let object = definition.object(self.present.offset)?;
        let object = self.edit().add(object)?;
        self.register_object(handle, object);
        Ok(object)
    }
}

/// Links and joints.
impl ScriptWorld {
    pub fn add_link(
        &mut self,
        handle: Cell,
        mut definition: LinkDefinition,
        bodies: [Cell; 2],
    ) -> Result<(), NativeError> {
        self.require_pair(bodies[0], Some(bodies[1]))?;
        require_room(self.links.len(), MAX_LINKS, "links in a world")?;
        let center = |handle| {
            let state = self.state(handle)?;
            let center = state.quaternion() * self.body(handle)?.shape.center();
            Ok::<_, NativeError>(state.position() + center)
        };
        definition.length.get_or_insert(center(bodies[0])?.distance(center(bodies[1])?));
        self.insert_link(handle, Origin::Script(definition), bodies)
    }

    fn require_pair(&self, first: Cell, second: Option<Cell>) -> Result<(), NativeError> {
        let are_own = [first].iter().chain(&second).all(|body| self.bodies.contains_key(body));
        match are_own && Some(first) != second {
            true => Ok(()),
            false => Err(NativeError::InvalidArgument(
                "a link or a joint needs two different bodies of its own world",
            )),
        }
    }

    fn insert_link(
        &mut self,
        handle: Cell,
        origin: Origin<ConnectionId, LinkDefinition>,
        bodies: [Cell; 2],
    ) -> Result<(), NativeError> {
        let id = match origin {
            Origin::Scene(id) => id,
            Origin::Script(definition) => {
                let ends = [self.engaged_object(bodies[0])?, self.engaged_object(bodies[1])?];
                self.edit().connect(definition.connection(ends))?
            }
        };
        self.register_link(handle, Link { id, origin, bodies });
        Ok(())
    }

    fn register_link(&mut self, handle: Cell, link: Link) {
        self.link_handles.set(link.id.index(), handle);
        self.attach(handle, link.bodies);
        self.links.insert(handle, link);
    }

    /// Joins `body` to `base`, or else to the world.
    pub fn add_joint(
        &mut self,
        handle: Cell,
        definition: JointDefinition,
        (body, base): (Cell, Option<Cell>),
    ) -> Result<(), NativeError> {
        self.require_pair(body, base)?;
        require_room(self.joints.len(), MAX_JOINTS, "joints in a world")?;
        let definition = definition.relative_to(self.state(body)?);
        self.insert_joint(handle, Origin::Script(definition), (body, base))
    }

    fn insert_joint(
        &mut self,
        handle: Cell,
        origin: Origin<JointId, JointDefinition>,
        (body, base): (Cell, Option<Cell>),
    ) -> Result<(), NativeError> {
        let id = match origin {
            Origin::Scene(id) => id,
            Origin::Script(definition) => {
                let object = self.engaged_object(body)?;
                let base = base.map(|base| self.engaged_object(base)).transpose()?;
                let joint = definition.joint(object, self.present.engine.state(object)?, base);
                self.edit().join(joint)?
            }
        };
        self.register_joint(handle, Joint { id, origin, body, base, motor: None });
        Ok(())
    }

    fn register_joint(&mut self, handle: Cell, joint: Joint) {
        self.joint_handles.set(joint.id.index(), handle);
        self.attach(handle, [joint.body].into_iter().chain(joint.base));
        self.joints.insert(handle, joint);
    }

    /// `motor` is a speed and a strength. With `None` the joint moves freely.
    pub fn set_motor(&mut self, handle: Cell, motor: Option<[f64; 2]>) -> Result<(), NativeError> {
        let id = self.joints.get(&handle).ok_or(NativeError::InvalidHandle("a joint", handle))?.id;
        match motor {
            Some([speed, strength]) => self.edit().set_motor(id, speed, strength)?,
            None => self.edit().stop_motor(id)?,
        }
        self.joints.entry(handle).and_modify(|joint| joint.motor = motor);
        Ok(())
    }

    fn attach(&mut self, attachment: Cell, bodies: impl IntoIterator<Item = Cell>) {
        for body in bodies {
            self.bodies.entry(body).and_modify(|body| body.attachments.push(attachment));
        }
    }

    fn detach(&mut self, attachment: Cell, bodies: impl IntoIterator<Item = Cell>) {
        for body in bodies {
            self.bodies
                .entry(body)
                .and_modify(|body| body.attachments.retain(|&it| it != attachment));
        }
    }

    /// Removes a body, a link or a joint, and calls `on_removed` for it and for each link and joint
    /// that goes with it. Its animators must have been untied.
    pub(super) fn remove_member(&mut self, handle: Cell, on_removed: &mut dyn FnMut(Cell)) {
        // As in `remove_object`, the engine fails only if it has stopped.
        if let Some(link) = self.links.remove(&handle) {
            self.detach(handle, link.bodies);
            _ = self.edit().disconnect(link.id);
        } else if let Some(joint) = self.joints.remove(&handle) {
            self.detach(handle, [joint.body].into_iter().chain(joint.base));
            _ = self.edit().unjoin(joint.id);
        } else if let Some(body) = self.bodies.get_mut(&handle) {
            debug_assert!(body.animators.is_empty(), "animators must be untied first");
            for attachment in std::mem::take(&mut body.attachments) {
                self.remove_member(attachment, on_removed);
            }
            self.remove_object(handle);
            if let Some(Body { role: Role::Pusher, .. }) = self.bodies.remove(&handle) {
                self.pushers.retain(|pusher| pusher.body != handle);
            }
            // A paused world never checks this list, so it would grow with each body ever added.
            if self.moving.len() > 2 * MAX_BODIES {
                self.moving.retain(|body| self.bodies.contains_key(body));
            }
        }
        on_removed(handle);
    }
}
