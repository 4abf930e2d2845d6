//! What scripts do to the motion of bodies: pushes, blasts, teleports and following an animator.

use super::members::{Body, Role};
use super::rest::RestDetector;
use super::simulation::Surroundings;
use super::steering::{Leader, Steering};
use super::world::ScriptWorld;
use crate::animators::MotionChange;
use crate::error::NativeError;
use crate::pawn::Cell;
use motile_physics::{DVec3, Error, ObjectId, State, World};
use motile_timeline::{Handle, Pose};
use std::time::Duration;

/// A surface this close to the centre of a blast, in metres, does not shelter. A blast is often put
/// exactly on the ground, where rounding would decide which side it is on.
const BLAST_CLEARANCE: f64 = 0.05;
/// A body that stops following is given this long to stay where it is.
const STOP_TIME: Duration = Duration::from_millis(10);

impl ScriptWorld {
    /// Changes the velocity or the spin of a free body.
    pub fn change_motion(
        &mut self,
        handle: Cell,
        change: impl FnOnce(&mut World, ObjectId) -> Result<(), Error>,
    ) -> Result<(), NativeError> {
        let object = self.movable(handle, true)?;
        change(self.edit(), object)?;
        self.on_moved(handle, object, MotionChange::Redirect);
        Ok(())
    }

    /// `point` is in the game's coordinates.
    pub fn push_at(
        &mut self,
        handle: Cell,
        impulse: DVec3,
        point: DVec3,
    ) -> Result<(), NativeError> {
        let point = point - self.present.offset;
        self.change_motion(handle, |engine, object| engine.push_at(object, impulse, point))
    }

    /// Teleports a free or a fixed body to a state in the game's coordinates.
    pub fn teleport(
        &mut self,
        handle: Cell,
        state: State,
        surroundings: Surroundings,
    ) -> Result<(), NativeError> {
        let (object, body) = (self.movable(handle, false)?, self.body(handle)?);
        let (is_free, shape) = (body.is_free(), body.shape.clone());
        let mut position = state.position() - self.present.offset;
        if is_free {
            let wanted = State::at(position).with_quaternion(state.quaternion());
            position = self.find_room((&shape, wanted), handle, surroundings)?;
        }
        let pose = State::at(position).with_quaternion(state.quaternion());
        let engine = self.edit();
        match engine.set_state(object, pose.with_velocity(state.velocity()).with_spin(state.spin()))
        {
            // A body that has once followed an animator stays a driven one for the engine.
            Err(Error::Conflict { .. }) if !is_free => engine.move_to(object, pose, Duration::ZERO),
            result => result,
        }?;
        self.on_moved(handle, object, MotionChange::Jump);
        Ok(())
    }

    /// Pushes each free body away from `center`, unless the map is in between. The impulse falls
    /// linearly with the distance of the body's centre of mass, to 0 at `radius`.
    pub fn blast(
        &mut self,
        center: DVec3,
        [radius, impulse]: [f64; 2],
        surroundings: Surroundings,
    ) -> Result<(), NativeError> {
        self.require_started()?;
        let map = self.present.map(surroundings);
        let push = |(&handle, body): (&Cell, &Body)| {
            let state = self.present.engine.state(body.object.filter(|_| body.is_free())?).ok()?;
            let target = state.position() + state.quaternion() * body.shape.center();
            let target = target + self.present.offset;
            let distance = Some(center.distance(target)).filter(|&it| it < radius)?;
            let direction = (target - center).normalize_or(DVec3::Z);
            let start = center + direction * BLAST_CLEARANCE;
            let is_sheltered = distance > BLAST_CLEARANCE
                && map.is_some_and(|map| map.get().cast_ray(start, target).is_some());
            (!is_sheltered).then(|| (handle, direction * impulse * (1.0 - distance / radius)))
        };
        for (handle, impulse) in Vec::from_iter(self.bodies.iter().filter_map(push)) {
            // A body that would get too fast for the engine is left out.
            _ = self.change_motion(handle, |engine, object| engine.push(object, impulse));
        }
        Ok(())
    }

    /// Makes a fixed body keep its place relative to an animator, which is now at the given pose.
    /// With `None` it stays where it is.
    pub fn follow(
        &mut self,
        handle: Cell,
        leader: Option<(Handle, Pose)>,
    ) -> Result<(), NativeError> {
        let body = self.body(handle)?;
        let (Role::Fixed | Role::Follower(_), Some(object)) = (body.role, body.object) else {
            return Err(NativeError::InvalidArgument(
                "only a fixed body can follow an animator; give it a mass of 0.0",
            ));
        };
        let (state, offset) = (self.present.engine.state(object)?, self.present.offset);
        self.edit().move_to(object, state, STOP_TIME)?;
        let leader = leader.map(|(animator, pose)| Leader::new(animator, pose, state, offset));
        let steering = &mut self.present.steering;
        steering.retain(|steering| steering.body != object);
        steering.extend(leader.map(|leader| Steering::new(object, leader)));
        let role = leader.map_or(Role::Fixed, Role::Follower);
        self.bodies.entry(handle).and_modify(|body| body.role = role);
        Ok(())
    }

    /// Call this after a body's state has been set.
    pub(super) fn on_moved(&mut self, handle: Cell, object: ObjectId, change: MotionChange) {
        let (transform, time) = (self.transform(object), self.present.engine.time());
        let Some(body) = self.bodies.get_mut(&handle) else { return };
        if let Some(rest) = &mut body.rest {
            self.moving.extend(rest.is_resting().then_some(handle));
            self.occupancy.shift(rest.position(), transform.position);
            *rest = RestDetector::new(transform, time);
        }
        if !body.animators.is_empty() {
            self.prediction.show(handle, object, body.shape.center(), &self.present);
            self.changes.extend(body.animators.iter().map(|&animator| (animator, change)));
        }
    }
}
