//! Keeps the tracks of a world's shown bodies up to date.
//!
//! A copy of the simulation runs ahead and fills the tracks. Physics is deterministic, so the
//! present then retraces them. A change to the present drops the copy, but not the tracks, because
//! most bodies are not affected. A new copy, or the present itself, corrects those that are.

use super::simulation::{Simulation, Surroundings, frame_after};
use super::step_budget::StepBudget;
use super::track::{MIN_LOOKAHEAD, Source, Track};
use crate::pawn::Cell;
use motile_physics::{DVec3, ObjectId, World};
use rustc_hash::FxHashMap;
use std::time::Duration;

/// How far the copy runs ahead.
const HORIZON: Duration = Duration::from_millis(650);
/// The past is kept for this long, because a leg may be fitted from a time in the past.
const HISTORY: Duration = Duration::from_millis(60);
/// In the world's time. At full pace it is a little under one tick.
const MIN_FOLLOW_INTERVAL: Duration = Duration::from_millis(4);
/// Copying takes under 1 µs for each object. With a pause of this much for each, it takes a few
/// percent of the time however often the world changes.
const PAUSE_PER_COPIED_OBJECT: Duration = Duration::from_micros(25);
/// The [work](StepBudget::charge) of recording one body.
const RECORD_WORK: usize = 20;

struct ShownBody {
    object: ObjectId,
    track: Track,
    /// Whether it is in each of the prediction's lists.
    is_active: bool,
    is_revised: bool,
}

#[derive(Default)]
pub struct Prediction {
    /// By Pawn handle.
    shown: FxHashMap<Cell, ShownBody>,
    /// The shown bodies that are awake, or whose tracks still move.
    active: Vec<Cell>,
    /// Those whose tracks have changed since they were last drained.
    revised: Vec<Cell>,
    ahead: Option<Box<Simulation>>,
    /// The latest frame that `ahead` has recorded.
    recorded_until: Duration,
    /// When the tracks were last compared with the present.
    followed_until: Duration,
    /// On the animation clock.
    next_copy: Duration,
}

impl Prediction {
    pub fn track(&self, body: Cell) -> Option<&Track> {
        self.shown.get(&body).map(|shown| &shown.track)
    }

    /// Starts a new track for a body, whose centre of mass is at `center`.
    pub fn show(&mut self, body: Cell, object: ObjectId, center: DVec3, present: &Simulation) {
        let (engine, old) = (&present.engine, self.shown.get(&body));
        let Ok(state) = engine.state(object) else { return };
        if !old.is_some_and(|old| old.is_active) {
            self.active.push(body);
        }
        let track = Track::new(engine.time(), &state, center, present.offset);
        let is_revised = old.is_some_and(|old| old.is_revised);
        self.shown.insert(body, ShownBody { object, track, is_active: true, is_revised });
        self.invalidate();
    }

    pub fn hide(&mut self, body: Cell) {
        if self.shown.remove(&body).is_some_and(|shown| shown.is_active) {
            self.active.retain(|&other| other != body);
        }
    }

    /// Call this whenever the present has been changed.
    pub fn invalidate(&mut self) {
        self.ahead = None;
    }

    /// The time up to which the motion has been simulated.
    pub fn known_until(&self, present: &Simulation) -> Duration {
        let ahead = self.ahead.as_ref().map(|_| self.recorded_until);
        present.engine.time().max(ahead.unwrap_or_default())
    }

    /// Whether any shown body moves, or is expected to.
    pub fn has_motion(&self) -> bool {
        !self.active.is_empty()
    }

    /// Call this after the present has advanced. `handles` has the Pawn handle of each of the
    /// engine's objects.
    pub fn follow_present(&mut self, present: &Simulation, handles: &[Cell]) {
        let time = present.engine.time();
        // A cost for each tick, whatever the pace, could use up a slow world's whole budget.
        if time.abs_diff(self.followed_until) < MIN_FOLLOW_INTERVAL {
            return;
        }
        self.followed_until = time;
        if self.ahead.is_none() || self.recorded_until < time {
            self.ahead = None;
            self.record(&present.engine, handles, Source::Present);
        }
        self.active.retain(|body| {
            self.shown.get_mut(body).is_some_and(|shown| {
                shown.track.forget_before(time.saturating_sub(HISTORY));
                shown.is_active = !shown.track.rests_at(time);
                shown.is_active
            })
        });
        if self.active.is_empty() {
            self.ahead = None;
        }
    }

    /// Runs ahead, as far as the budget allows.
    pub fn extend(
        &mut self,
        (present, handles): (&Simulation, &[Cell]),
        surroundings: Surroundings,
        budget: &mut StepBudget,
    ) {
        let now = surroundings.now();
        let mut ahead = match self.ahead.take() {
            Some(ahead) => ahead,
            None if now < self.next_copy || budget.is_spent() => return,
            None => {
                let objects = present.engine.states().len();
                self.next_copy = now + PAUSE_PER_COPIED_OBJECT * objects as u32;
                self.recorded_until = present.engine.time();
                let copy = Box::new(present.clone());
                budget.charge(objects);
                copy
            }
        };
        let shown_time = present.clock.time_at(now);
        let source = Source::Future { exposed_until: shown_time + MIN_LOOKAHEAD };
        while self.recorded_until < shown_time + HORIZON {
            let frame = frame_after(self.recorded_until);
            // An error is left for the present, which meets it at the same time.
            if ahead.advance(frame, surroundings, budget, |_| {}) != Ok(true) {
                break;
            }
            self.record(&ahead.engine, handles, source);
            self.recorded_until = frame;
            budget.charge(RECORD_WORK * self.active.len());
        }
        self.ahead = Some(ahead);
    }

    fn record(&mut self, engine: &World, handles: &[Cell], source: Source) {
        if self.shown.is_empty() {
            return;
        }
        for body in engine.awake_objects().filter_map(|object| handles.get(object.index())) {
            if let Some(shown) = self.shown.get_mut(body).filter(|shown| !shown.is_active) {
                shown.is_active = true;
                self.active.push(*body);
            }
        }
        for body in &self.active {
            if let Some(shown) = self.shown.get_mut(body)
                && let Ok(state) = engine.state(shown.object)
                && shown.track.record(engine.time(), &state, source)
                && !std::mem::replace(&mut shown.is_revised, true)
            {
                self.revised.push(*body);
            }
        }
    }

    /// Call this when the world's clock has changed, and with it the timing of all that moves.
    pub fn revise_all(&mut self) {
        self.invalidate();
        self.revised.extend(&self.active);
    }

    pub fn pop_revised(&mut self) -> Option<Cell> {
        let body = self.revised.pop()?;
        self.shown.entry(body).and_modify(|shown| shown.is_revised = false);
        Some(body)
    }
}
