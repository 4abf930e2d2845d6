//! Moves the bodies of a world's players and vehicles.
//!
//! Each move is a change to the world, which costs a new prediction. So one that is far from all
//! free bodies is left out of the engine, and is asked for its position less often.

use super::definitions::BodyDefinition;
use super::limits::{MAX_BODIES, require_room};
use super::members::{Body, Origin, Role};
use super::pusher::{Movement, Pusher, PusherSource, RETARGET_INTERVAL};
use super::world::ScriptWorld;
use crate::animators::MotionChange;
use crate::error::NativeError;
use crate::host::Host;
use crate::pawn::Cell;
use motile_physics::DVec3;
use std::time::Duration;

/// A pusher that is out of the engine is polled once in this many ticks.
const TICKS_PER_DISTANT_POLL: usize = 8;
/// It enters when a free body may be within this many metres, plus so many seconds of its own
/// travel. That is up to 85 ms late, in which a body at 70 m/s covers the distance.
const ENTRY_DISTANCE: f32 = 6.0;
const ENTRY_SECONDS: f32 = 0.2;
/// It leaves only at this many times that distance.
const EXIT_FACTOR: f32 = 1.5;

impl ScriptWorld {
    pub fn add_pusher(
        &mut self,
        handle: Cell,
        source: PusherSource,
        now: Duration,
        host: &mut dyn Host,
    ) -> Result<(), NativeError> {
        let shape = source.shape(host)?;
        require_room(self.bodies.len(), MAX_BODIES, "bodies in a world")?;
        let pusher = Pusher::new(handle, source, now, host);
        let definition = BodyDefinition::kinematic(pusher.target(DVec3::ZERO), shape.clone());
        self.bodies.insert(handle, Body::new(Origin::Script(definition), shape, Role::Pusher));
        self.pushers.push(pusher);
        Ok(())
    }

    /// The body of this player or vehicle, if it has one here.
    pub fn pusher_body(&self, source: PusherSource) -> Option<Cell> {
        self.pushers.iter().find(|pusher| pusher.source == source).map(|pusher| pusher.body)
    }

    /// Reads the server's positions, and lists the bodies whose player or vehicle has gone.
    pub(super) fn poll_pushers(
        &mut self,
        (tick, now): (usize, Duration),
        host: &mut dyn Host,
        gone: &mut Vec<Cell>,
    ) {
        for (index, pusher) in self.pushers.iter_mut().enumerate() {
            let Some(body) = self.bodies.get(&pusher.body) else { continue };
            let is_due = index % TICKS_PER_DISTANT_POLL == tick % TICKS_PER_DISTANT_POLL;
            if !is_due && body.object.is_none() {
                continue;
            }
            if !pusher.source.exists(host) {
                gone.push(pusher.body);
                continue;
            }
            pusher.poll(now, host);
            if is_due {
                let reach = ENTRY_DISTANCE + ENTRY_SECONDS * pusher.speed(now);
                let reach = if body.object.is_some() { EXIT_FACTOR * reach } else { reach };
                let reach = reach + body.shape.radius() as f32;
                pusher.is_near = self.occupancy.has_any_near(pusher.position(), reach);
            }
        }
    }

    /// Gives the pushers' bodies their new targets, if that is due.
    pub(super) fn retarget_pushers(&mut self, now: Duration) -> Result<(), NativeError> {
        if now < self.next_retarget {
            return Ok(());
        }
        self.next_retarget = now + RETARGET_INTERVAL;
        for index in 0..self.pushers.len() {
            let pusher = &mut self.pushers[index];
            let (handle, movement) = (pusher.body, pusher.movement.take());
            let (is_present, is_near) = (pusher.is_present, pusher.is_near);
            let target = pusher.target(self.present.offset);
            let body = self.body(handle)?;
            let is_in_use = body.is_in_use();
            match (body.object, movement) {
                (Some(_), _) if !is_present && !is_in_use => self.remove_object(handle),
                (Some(_), Some(_)) if !is_near && !is_in_use => self.remove_object(handle),
                (Some(object), Some(Movement::ArriveAt(arrival))) => {
                    let pusher = &self.pushers[index];
                    let distance = self.transform(object).position.distance(pusher.position());
                    let shortest = pusher.min_travel_time(distance).max(RETARGET_INTERVAL);
                    let duration = arrival.saturating_sub(now).max(shortest);
                    self.edit().move_to(object, target, duration)?;
                }
                (Some(object), Some(Movement::Teleport)) if is_in_use => {
                    self.edit().move_to(object, target, Duration::ZERO)?;
                    self.on_moved(handle, object, MotionChange::Jump);
                }
                // The engine moves bodies away from a new one without giving them any speed.
                (Some(_), Some(Movement::Teleport)) => {
                    self.remove_object(handle);
                    self.engaged_object(handle)?;
                }
                (None, _) if is_present && is_near => _ = self.engaged_object(handle)?,
                (_, _) => {}
            }
        }
        Ok(())
    }
}
