//! Steps the running worlds in each tick, in round-robin order within one time budget.
//!
//! The present of every world comes first, because that decides its pace. Predictions get the time
//! that is left.

use super::registry::WorldRegistry;
use super::simulation::Surroundings;
use super::step_budget::StepBudget;
use super::world::ScriptWorld;
use crate::animators::MotionChange;
use crate::host::Host;
use crate::pawn::{CallbackQueue, Cell};
use motile_timeline::Handle;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::Duration;

/// A world is stopped if it takes this long for so many steps in a row. One such step is more likely
/// a stall of the machine.
const STALL: Duration = Duration::from_millis(200);
const MAX_STALLS: u32 = 3;

impl WorldRegistry {
    /// Reads the positions of players and vehicles. Returns the bodies of those that have gone.
    pub fn poll_pushers(&mut self, now: Duration, host: &mut dyn Host) -> Vec<Cell> {
        self.ticks = self.ticks.wrapping_add(1);
        let mut gone = Vec::new();
        for (_, world) in &mut self.worlds {
            world.poll_pushers((self.ticks, now), host, &mut gone);
        }
        gone
    }

    pub fn step(
        &mut self,
        surroundings: Surroundings,
        callbacks: &mut CallbackQueue,
        host: &mut dyn Host,
    ) {
        if !self.worlds.iter().any(|(_, world)| world.is_running()) {
            return;
        }
        let (allowed, start) = (self.allowance.begin_tick(), host.now());
        let mut left = allowed.unwrap_or_default();
        // A long step may use up the time of the worlds after it, so the order rotates.
        self.worlds.rotate_left(usize::from(allowed.is_some()));
        self.step_presents(&mut left, surroundings, callbacks, host);
        self.predict(left, surroundings, host);
        if allowed.is_some() {
            self.allowance.end_tick(host.now() - start);
        }
    }

    fn step_presents(
        &mut self,
        left: &mut Duration,
        surroundings: Surroundings,
        callbacks: &mut CallbackQueue,
        host: &mut dyn Host,
    ) {
        let now = surroundings.now();
        let is_busy = |world: &ScriptWorld| world.is_running() && world.is_busy();
        let mut busy = self.worlds.iter().filter(|(_, world)| is_busy(world)).count() as u32;
        for (id, world) in self.worlds.iter_mut().filter(|(_, world)| world.is_running()) {
            let (start, steps) = (host.now(), world.present.engine.steps());
            let mut budget = StepBudget::new(host, *left / busy.max(1));
            busy -= u32::from(is_busy(world));
            if budget.is_spent() {
                world.review_pace(now, 1.0);
                continue;
            }
            let result = step_or_stop(world, surroundings, |world| {
                let result = world.advance_present(surroundings, &mut budget, callbacks);
                result.map_err(|error| world.describe_error(&error))?;
                world.retarget_pushers(now).map_err(|error| error.to_string())?;
                world.review_pace(now, budget.used());
                // A slow world takes no step in most ticks.
                if world.present.engine.steps() > steps {
                    world.stalls = if host.now() > start + STALL { world.stalls + 1 } else { 0 };
                }
                match world.stalls < MAX_STALLS {
                    true => Ok(()),
                    false => {
                        Err("its steps hold up the server; use fewer bodies that touch".into())
                    }
                }
            });
            budget.charge(0);
            *left = left.saturating_sub(budget.spent());
            log_stop(*id, result, host);
        }
    }

    fn predict(&mut self, mut left: Duration, surroundings: Surroundings, host: &mut dyn Host) {
        let mut waiting = self.worlds.iter().filter(|(_, it)| it.wants_prediction()).count() as u32;
        for (id, world) in self.worlds.iter_mut().filter(|(_, world)| world.wants_prediction()) {
            let mut budget = StepBudget::new(host, left / waiting);
            waiting -= 1;
            let result = step_or_stop(world, surroundings, |world| {
                world.predict(surroundings, &mut budget);
                Ok(())
            });
            left = left.saturating_sub(budget.spent());
            log_stop(*id, result, host);
        }
    }

    /// Takes the changes of all tied animators. Each gets one, because each would cost messages.
    pub fn drain_changes(&mut self, changes: &mut Vec<(Handle, MotionChange)>) {
        let strength = |change: &MotionChange| match change {
            MotionChange::Jump => 3,
            MotionChange::Start => 2,
            MotionChange::Redirect => 1,
            MotionChange::FutureOnly | MotionChange::Revised => 0,
        };
        for (_, world) in &mut self.worlds {
            world.collect_revisions();
            for &(animator, change) in &world.changes {
                if let Some(tie) = self.ties.get_mut(&animator) {
                    tie.change = tie.change.into_iter().chain([change]).max_by_key(strength);
                }
            }
            let merged =
                |(animator, _)| Some((animator, self.ties.get_mut(&animator)?.change.take()?));
            changes.extend(world.changes.drain(..).filter_map(merged));
        }
    }
}

/// Runs `step`, and pauses the world if that fails. The error is the reason, for the log.
///
/// `ffi` would contain a panic too, but it would then recur in every tick, and cut off all other
/// worlds and animations.
fn step_or_stop(
    world: &mut ScriptWorld,
    surroundings: Surroundings,
    step: impl FnOnce(&mut ScriptWorld) -> Result<(), String>,
) -> Result<(), String> {
    let reason = match catch_unwind(AssertUnwindSafe(|| step(world))) {
        Ok(Ok(())) => return Ok(()),
        Ok(Err(reason)) => reason,
        Err(_) => {
            // The step was left half done, so only the initial state can be trusted.
            world.pause(surroundings.now());
            _ = world.reset(surroundings);
            return Err(
                "the physics had an internal error, whose details are on the console. Please report it"
                    .into(),
            );
        }
    };
    world.pause(surroundings.now());
    Err(reason)
}

fn log_stop(id: Cell, result: Result<(), String>, host: &mut dyn Host) {
    if let Err(reason) = result {
        host.log(&format!("World {id} has stopped: {reason}. OA_WorldReset starts it over."));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::worlds::{BodyDefinition, ContactArgs};
    use motile_physics::DVec3;
    use motile_timeline::Vec3;

    #[test]
    fn a_panic_in_a_step_pauses_the_world_in_its_initial_state() {
        let surroundings = Surroundings { map: &Default::default(), pool: &Default::default() };
        let mut world = ScriptWorld::empty(Default::default(), DVec3::NEG_Z, 0.0).unwrap();
        let contact = ContactArgs { stiffness: 0.0, damping: 0.0, friction: 0.0 };
        let point = BodyDefinition::sphere(Vec3::ZERO, 1.0, 0.0, contact).unwrap();
        world.add_body(7, point, surroundings).unwrap();
        world.start(Duration::ZERO).unwrap();
        let result = step_or_stop(&mut world, surroundings, |world| {
            world.edit().advance_to(Duration::from_secs(1)).unwrap();
            assert_eq!(world.state(7).unwrap().position().z, 0.0, "a fault in the engine");
            Ok(())
        });
        assert!(result.unwrap_err().contains("internal error"));
        assert!(!world.is_running());
        assert_eq!(world.state(7).unwrap().position().z, 0.0);
    }
}
