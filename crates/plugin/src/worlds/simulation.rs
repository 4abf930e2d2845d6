//! The engine's world, together with all that changes it while it advances: the map near its
//! bodies, and the animators that bodies follow.
//!
//! Those changes are made at fixed times of the world. So a clone continues exactly as the original
//! will, until a script, the map or an animator changes.

use super::pace::WorldClock;
use super::scenery::Scenery;
use super::steering::Steering;
use super::step_budget::{Progress, StepBudget};
use crate::map::ServerMap;
use motile_physics::{DVec3, Error, Event, World};
use motile_timeline::Pool;
use std::time::Duration;

/// The scenery is checked, and the future is recorded, at multiples of this time.
pub const FRAME_INTERVAL: Duration = Duration::from_millis(10);
/// A contact that is slower than this, in metres a second, does not call `OnOAHit`.
const MIN_HIT_SPEED: f64 = 0.2;
/// A step of one awake solid, or of one joint, takes at least as long as that of so many springs.
const PARTS_PER_SOLID: usize = 80;
const PARTS_PER_JOINT: usize = 20;

/// The first multiple of [`FRAME_INTERVAL`] after `time`.
pub fn frame_after(time: Duration) -> Duration {
    let into_frame = time.subsec_nanos() % FRAME_INTERVAL.subsec_nanos();
    time + FRAME_INTERVAL - Duration::from_nanos(into_frame.into())
}

/// What all worlds share.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub map: &'a ServerMap,
    pub pool: &'a Pool,
}

impl Surroundings<'_> {
    /// The time on the animation clock.
    pub fn now(&self) -> Duration {
        self.pool.clock()
    }
}

#[derive(Clone)]
pub struct Simulation {
    pub engine: World,
    /// The translation from the engine's coordinates to the game's.
    pub offset: DVec3,
    pub clock: WorldClock,
    pub uses_map: bool,
    /// Whether it has ever had a free body other than a point or a sphere.
    pub has_solids: bool,
    pub scenery: Scenery,
    pub steering: Vec<Steering>,
    /// When the scenery or the steering next needs an update.
    next_update: Duration,
    /// How many objects and connections a step visited, at the latest update.
    parts: usize,
}

impl Simulation {
    /// It is paused.
    pub fn new(mut engine: World, offset: DVec3) -> Result<Self, Error> {
        engine.report_hits(MIN_HIT_SPEED)?;
        Ok(Self {
            engine,
            offset,
            clock: WorldClock::default(),
            uses_map: false,
            has_solids: false,
            scenery: Scenery::default(),
            steering: Vec::new(),
            next_update: Duration::ZERO,
            parts: 0,
        })
    }

    /// Call this after any change from outside.
    pub fn mark_edited(&mut self) {
        self.next_update = Duration::ZERO;
    }

    /// The map, if this world uses it.
    pub fn map<'a>(&self, surroundings: Surroundings<'a>) -> Option<&'a ServerMap> {
        self.uses_map.then_some(surroundings.map)
    }

    /// Steps toward `time`, and returns whether it got there.
    pub fn advance(
        &mut self,
        time: Duration,
        surroundings: Surroundings,
        budget: &mut StepBudget,
        mut on_event: impl FnMut(&Event),
    ) -> Result<bool, Error> {
        while self.engine.time() < time {
            if self.engine.time() >= self.next_update && !self.update(surroundings, budget)? {
                return Ok(false);
            }
            let (engine, stop) = (&mut self.engine, time.min(self.next_update));
            let has_arrived = budget.advance(self.parts, |max_steps| {
                let before = engine.steps();
                let result = engine.advance_toward(stop, max_steps);
                let has_arrived = result? == stop;
                engine.events().iter().for_each(&mut on_event);
                Ok::<_, Error>(Progress { steps: engine.steps() - before, has_arrived })
            });
            if !has_arrived? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Returns whether the budget was enough.
    fn update(
        &mut self,
        surroundings: Surroundings,
        budget: &mut StepBudget,
    ) -> Result<bool, Error> {
        let map = self.map(surroundings);
        let Self { engine, offset, clock, scenery, steering, .. } = self;
        if !scenery.update(engine, (map, *offset), budget)? {
            return Ok(false);
        }
        let mut next_update = frame_after(engine.time());
        for steering in steering {
            steering.update(engine, surroundings.pool, (*clock, *offset))?;
            next_update = next_update.min(steering.leg_end);
        }
        let per_object = if self.has_solids { PARTS_PER_SOLID } else { 1 };
        self.parts = per_object * engine.awake_objects().count()
            + engine.connections().len()
            + PARTS_PER_JOINT * engine.joints().len();
        self.next_update = next_update;
        Ok(true)
    }
}
