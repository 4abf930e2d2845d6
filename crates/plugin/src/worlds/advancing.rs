//! Advances one world, and turns what happens in it into callbacks.

use super::carrier::BodyTransform;
use super::simulation::Surroundings;
use super::step_budget::StepBudget;
use super::world::ScriptWorld;
use crate::animators::MotionChange;
use crate::host::Clock;
use crate::pawn::{CallbackKind, CallbackQueue, Cell};
use motile_physics::{Cause, Error, EventKind, ObjectId, Part};
use std::time::Duration;

/// The most time that the natives between two ticks may spend to bring one world up to date.
const NATIVE_STEP_TIME: Duration = Duration::from_micros(250);
const REST_CHECK_INTERVAL: Duration = Duration::from_millis(20);

impl ScriptWorld {
    /// Brings the present up to date for a native. An error is left for the tick, which meets it
    /// again.
    pub fn sync(
        &mut self,
        surroundings: Surroundings,
        callbacks: &mut CallbackQueue,
        clock: &dyn Clock,
    ) {
        // A step cannot be interrupted, so a heavy world must not take one for each native.
        if self.pace() == 1.0 && self.last_advance < surroundings.now() {
            let budget = &mut StepBudget::new(clock, NATIVE_STEP_TIME);
            _ = self.advance_present(surroundings, budget, callbacks);
        }
    }

    /// Steps the present toward the time that players see, and queues its callbacks.
    pub(super) fn advance_present(
        &mut self,
        surroundings: Surroundings,
        budget: &mut StepBudget,
        callbacks: &mut CallbackQueue,
    ) -> Result<(), Error> {
        self.last_advance = surroundings.now();
        if !self.present.scenery.is_for(self.present.map(surroundings)) {
            self.edit();
        }
        let Self { present, body_handles, link_handles, joint_handles, .. } = self;
        let (before, time) = (present.engine.time(), present.clock.time_at(surroundings.now()));
        present.advance(time, surroundings, budget, |event| match event.kind {
            EventKind::Break(id) => {
                callbacks.push_member(CallbackKind::Break, link_handles.get(id.index()))
            }
            EventKind::JointBreak(id) => {
                callbacks.push_member(CallbackKind::JointBreak, joint_handles.get(id.index()))
            }
            EventKind::Hit { object, partner, speed, .. } => {
                let handle = |object: ObjectId| body_handles.get(object.index());
                // The map comes second, as a plane does.
                match (handle(object), partner.as_object().map_or(0, handle)) {
                    (0, body) => callbacks.push_hit(body, 0, speed as f32),
                    (body, other) => callbacks.push_hit(body, other, speed as f32),
                }
            }
            _ => {}
        })?;
        if self.present.engine.time() > before {
            self.crowding.new_overlaps = 0;
        }
        if self.present.engine.time() >= self.next_rest_check {
            self.check_rest(callbacks);
        }
        self.prediction.follow_present(&self.present, &self.body_handles.0);
        Ok(())
    }

    fn check_rest(&mut self, callbacks: &mut CallbackQueue) {
        let Self { present, bodies, body_handles, moving, occupancy, .. } = self;
        let (engine, time) = (&present.engine, present.engine.time());
        self.next_rest_check = time + REST_CHECK_INTERVAL;
        // Observes a free body that is at rest or not, as `if_resting` says. Returns whether it moves.
        let mut observe = |handle: Cell, if_resting: bool| {
            let body = bodies.get_mut(&handle)?;
            let rest = body.rest.as_mut().filter(|rest| rest.is_resting() == if_resting)?;
            let (object, from) = (body.object?, rest.position());
            let transform = BodyTransform::new(&engine.state(object).ok()?, present.offset);
            rest.observe(transform, time, engine.is_asleep(object) == Ok(true));
            occupancy.shift(from, rest.position());
            Some(!rest.is_resting())
        };
        moving.retain(|&handle| {
            let moves = observe(handle, false);
            if moves == Some(false) {
                callbacks.push_member(CallbackKind::Rest, handle);
            }
            moves == Some(true)
        });
        let awake = engine.awake_objects().map(|object| body_handles.get(object.index()));
        moving.extend(awake.filter(|&handle| observe(handle, true) == Some(true)));
    }

    /// Whether it has more to do than to let time pass.
    pub(super) fn is_busy(&self) -> bool {
        !self.moving.is_empty()
    }

    /// Call this once in each tick, with the fraction of its budget that the present needed.
    pub(super) fn review_pace(&mut self, now: Duration, load: f32) {
        self.meter.record_tick(load);
        let times = [self.present.engine.time(), self.prediction.known_until(&self.present)];
        if let Some(clock) = self.meter.review(self.present.clock, now, times) {
            self.set_clock(clock);
        }
    }

    /// A slow world has no time to spare for this.
    pub(super) fn wants_prediction(&self) -> bool {
        self.pace() == 1.0 && self.prediction.has_motion()
    }

    pub(super) fn predict(&mut self, surroundings: Surroundings, budget: &mut StepBudget) {
        self.prediction.extend((&self.present, &self.body_handles.0), surroundings, budget);
    }

    /// Adds the animators of the bodies whose expected motion has changed to `changes`.
    pub(super) fn collect_revisions(&mut self) {
        while let Some(body) = self.prediction.pop_revised() {
            let animators = self.bodies.get(&body).into_iter().flat_map(|body| &body.animators);
            self.changes.extend(animators.map(|&animator| (animator, MotionChange::Revised)));
        }
    }

    /// Why the engine has stopped, in a script's terms.
    pub(super) fn describe_error(&self, error: &Error) -> String {
        match *error {
            Error::NoSaneStep { cause, part, .. } => {
                let remedy = match cause {
                    Cause::Stiffness => "lower the stiffness or raise the mass",
                    Cause::Damping => "lower the damping or raise the mass",
                    Cause::Air => "lower the air or raise the mass",
                    _ => "lower the speeds and forces, or make the smallest shape larger",
                };
                let part = self.describe(part);
                format!("the {cause} of {part} needs steps that are too short to follow; {remedy}")
            }
            Error::Overflow { object, .. } => {
                format!("the motion of {} overflows", self.describe(Part::Object(object)))
            }
            _ => error.to_string(),
        }
    }

    fn describe(&self, part: Part) -> String {
        let body = |object: ObjectId| match self.body_handles.get(object.index()) {
            0 => "the map".into(),
            handle => format!("body {handle}"),
        };
        match part {
            Part::Object(object) => body(object),
            Part::OnPlane(object, _) => format!("{} on a plane", body(object)),
            Part::Pair(a, b) => format!("{} and {}", body(a), body(b)),
            Part::Connection(id) => format!("link {}", self.link_handles.get(id.index())),
            Part::Joint(id) => format!("joint {}", self.joint_handles.get(id.index())),
            _ => "the world".into(),
        }
    }
}
