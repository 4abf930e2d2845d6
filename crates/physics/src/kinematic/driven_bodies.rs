//! Kinematic bodies, whose state is a function of time.

use std::collections::BTreeMap;
use std::time::Duration;

use glam::DVec3;

use super::finite_difference::{self, SPACING};
use super::tracking::is_resolved;
use crate::definition::{Corners, TimeFunction, Validator};
use crate::storage::{Bodies, Links};
use crate::timestep::{MIN_SUSTAINED_DT, MotionBounds, StepInterval};
use crate::{Error, Object, Part, State};

/// Within a step, a sphere's path may deviate from a straight line by this fraction of its radius.
const MAX_DEVIATION_FRACTION: f64 = 0.1;
/// Within a step, a shape that is not a sphere may turn by this many radians.
const MAX_ANGLE: f64 = 0.25;

/// A body's state at one time.
#[derive(Clone, Copy, Debug)]
struct Sample {
    /// The state of the centre of mass, with estimates for any rates that the path leaves out.
    state: State,
    /// The state of the origin, as the path gives it.
    given: State,
}

#[derive(Clone, Debug)]
struct DrivenBody {
    body: usize,
    /// The path of the shape's origin, and the centre of mass in the shape's coordinates.
    trajectory: TimeFunction<State>,
    center: DVec3,
    corners: Option<Corners>,
    /// Whether it can exert a force on anything. Only then must the steps resolve its motion.
    is_interacting: bool,
    /// Its states at the start and the end of the step that is being chosen or taken.
    start: Sample,
    end: Sample,
    /// Its state at the world's current time, which may be within a step.
    output: State,
    /// The distance that it teleports at the start of that step.
    teleport: f64,
    /// Its constant velocity along the chord of that step.
    chord_velocity: DVec3,
}

impl DrivenBody {
    fn evaluate(&self, time: Duration) -> Result<State, Error> {
        let state = self.trajectory.evaluate(time);
        Validator(Part::object(self.body)).state(&state)?;
        Ok(state)
    }

    /// Estimating costs two more calls of the path, so it is done only if the pose differs from
    /// an `earlier` one, and no rate accounts for that.
    fn sample(&self, time: Duration, earlier: Option<&State>) -> Result<Sample, Error> {
        let given = self.evaluate(time)?;
        let lacks_velocity =
            given.velocity == DVec3::ZERO && earlier.is_none_or(|it| it.position != given.position);
        let lacks_spin =
            given.spin == DVec3::ZERO && earlier.is_none_or(|it| it.rotation != given.rotation);
        let mut state = given;
        // An invalid value nearby is reported only if the world reaches its time.
        if self.is_interacting
            && (lacks_velocity || lacks_spin)
            && let Ok(samples) = finite_difference::sample(time, given, |time| self.evaluate(time))
        {
            state.velocity = finite_difference::velocity(&samples).unwrap_or(given.velocity);
            state.spin = finite_difference::spin(&samples).unwrap_or(given.spin);
        }
        Ok(Sample { state: state.of_point(self.center), given })
    }

    /// Whether the velocities at the two ends of a step of `dt` account for the motion.
    fn is_resolved(&self, dt: f64) -> bool {
        let ends = [&self.start, &self.end];
        let gives_velocity = ends.iter().any(|end| end.given.velocity != DVec3::ZERO);
        let is_estimated = |end: &&Sample| end.state != end.given.of_point(self.center);
        // A path of poses alone is often in `f32`, and an estimate from it is no better at a step
        // shorter than its spacing.
        let epsilon = if gives_velocity { f64::EPSILON } else { f32::EPSILON.into() };
        let [positions, velocities] =
            [ends.map(|end| end.state.position), ends.map(|end| end.state.velocity)];
        is_resolved(positions, velocities, dt, epsilon)
            || (dt <= SPACING.as_secs_f64() && ends.iter().any(is_estimated))
    }
}

/// The driven bodies, by index.
#[derive(Clone, Debug, Default)]
pub(crate) struct DrivenBodies(BTreeMap<usize, DrivenBody>);

impl DrivenBodies {
    /// Makes `body` follow a path, in place of any other. `start` is the present state of its
    /// centre of mass, which is at `center` in the coordinates that the path moves.
    pub fn insert(
        &mut self,
        body: usize,
        (trajectory, corners): (TimeFunction<State>, Option<Corners>),
        center: DVec3,
        start: State,
    ) {
        // The solver restarts before its next step, and samples the path then.
        let sample = Sample { state: start, given: start };
        let driven = DrivenBody {
            body,
            trajectory,
            center,
            corners,
            is_interacting: self.0.get(&body).is_some_and(|old| old.is_interacting),
            start: sample,
            end: sample,
            output: start,
            teleport: 0.0,
            chord_velocity: DVec3::ZERO,
        };
        self.0.insert(body, driven);
    }

    /// Makes a new body follow the path of `object`, if that is driven.
    pub fn insert_object(&mut self, body: usize, object: &Object, start: State) {
        if let Some(trajectory) = object.trajectory.clone() {
            self.insert(body, (trajectory, object.corners.clone()), object.center_of_mass(), start);
        }
    }

    pub fn remove(&mut self, body: usize) {
        self.0.remove(&body);
    }

    /// Marks `body` as interacting, if it is driven.
    pub fn set_interacting(&mut self, body: usize) {
        if let Some(driven) = self.0.get_mut(&body) {
            driven.is_interacting = true;
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn indices(&self) -> impl Iterator<Item = usize> + '_ {
        self.0.keys().copied()
    }

    /// Marks the bodies that can exert a force: by gravity, by contact or through a link.
    pub fn mark_interacting(
        &mut self,
        bodies: &Bodies,
        Links { connections, joints, .. }: &Links,
        shapes_can_collide: bool,
    ) {
        for driven in self.0.values_mut() {
            driven.is_interacting |= bodies.is_source[driven.body]
                || (shapes_can_collide
                    && bodies.is_solid[driven.body]
                    && !bodies.shape(driven.body).is_point());
        }
        if self.0.values().any(|driven| !driven.is_interacting) {
            let joined = joints.intact().flat_map(|joint| joints.all[joint].bodies).flatten();
            for end in connections.intact().flat_map(|it| connections.ends(it)).chain(joined) {
                self.set_interacting(end);
            }
        }
    }

    /// The first interacting body that declares no corners.
    pub fn first_without_corners(&self) -> Option<Part> {
        let found = self.0.values().find(|it| it.is_interacting && it.corners.is_none());
        found.map(|driven| Part::object(driven.body))
    }

    /// The corners of the interacting bodies.
    pub fn corners(&mut self) -> impl Iterator<Item = &mut Corners> {
        self.0
            .values_mut()
            .filter(|driven| driven.is_interacting)
            .filter_map(|driven| driven.corners.as_mut())
    }

    /// Evaluates each body's target at the end of `interval`, and gives the body the velocity that
    /// takes it there in a straight line. The broad phase then sees the motion even of a body that
    /// starts from rest.
    ///
    /// Returns a body whose motion the step is too long to resolve, if any. Shorter steps either
    /// resolve the motion or close in on a discontinuity, which is then treated as a teleport.
    pub fn set_targets(
        &mut self,
        bodies: &mut Bodies,
        interval: StepInterval,
    ) -> Result<Option<Part>, Error> {
        let mut unresolved = None;
        for driven in self.0.values_mut() {
            driven.end = driven.sample(interval.end, Some(&driven.start.given))?;
            let DrivenBody { body, is_interacting, .. } = *driven;
            let (start, end) = (driven.start.state, driven.end.state);
            let (chord, shape) = (end.position - start.position, bodies.shape(body));
            let radius = 0.5 * shape.thickness();
            // An eased turn has no spin at its ends, so the middle is sampled too.
            let swings = is_interacting && shape.swing_radius() > 0.0 && {
                let time = interval.start + (interval.end - interval.start) / 2;
                let middle = driven.sample(time, Some(&driven.start.given))?.state;
                [start, middle, end]
                    .iter()
                    .any(|state| state.spin.length() * interval.dt > MAX_ANGLE)
            };
            let speed = start.velocity.length().max(end.velocity.length());
            let jumps =
                chord.length() > 2.0 * speed * interval.dt + MAX_DEVIATION_FRACTION * radius;
            // A parabola deviates from its chord by at most |Δv|·h/8.
            let curves = start.velocity.distance(end.velocity) * interval.dt / 8.0
                > MAX_DEVIATION_FRACTION * radius;
            if is_interacting
                && ((radius > 0.0 && (jumps || curves || swings))
                    || !driven.is_resolved(interval.dt))
            {
                unresolved = Some(Part::object(body));
                if interval.dt > MIN_SUSTAINED_DT {
                    break;
                }
            }
            (bodies.position[body], bodies.velocity[body]) =
                if jumps && interval.dt <= MIN_SUSTAINED_DT {
                    (end.position - end.velocity * interval.dt, end.velocity)
                } else {
                    (start.position, chord / interval.dt)
                };
            driven.teleport = bodies.position[body].distance(start.position);
            driven.chord_velocity = bodies.velocity[body];
            bodies.spin[body] = 0.5 * (start.spin + end.spin);
        }
        Ok(unresolved)
    }

    /// The interacting bodies that move in the step of the latest [`set_targets`](Self::set_targets).
    pub fn moving(&self) -> Vec<usize> {
        let moves = |driven: &&DrivenBody| {
            let (start, end) = (&driven.start.state, &driven.end.state);
            driven.is_interacting && (start != end || end.spin != DVec3::ZERO)
        };
        self.0.values().filter(moves).map(|driven| driven.body).collect()
    }

    /// Extends `motion` by the velocities and teleports from the latest
    /// [`set_targets`](Self::set_targets).
    pub fn extend_bounds(&self, mut motion: MotionBounds) -> MotionBounds {
        for driven in self.0.values().filter(|driven| driven.is_interacting) {
            motion.include(driven.chord_velocity, 0.0);
            motion.include_teleport(driven.teleport);
        }
        motion
    }

    /// Moves each body to its target, ready for the force evaluation.
    pub fn move_to_targets(&self, bodies: &mut Bodies) {
        for (&body, driven) in &self.0 {
            let (start, end) = (&driven.start.state, &driven.end.state);
            // Readings at the start of the step must use the position from before any teleport.
            bodies.previous.position[body] = start.position;
            (bodies.position[body], bodies.rotation[body]) = (end.position, end.rotation);
            bodies.predicted_velocity[body] = end.velocity;
            if let Some(angular) = &mut bodies.angular {
                angular.predicted_spin[body] = end.spin;
            }
        }
    }

    /// Replaces each body's chord velocity with its true one, and makes its target the start of the
    /// next step.
    pub fn finish_step(&mut self, bodies: &mut Bodies) {
        for driven in self.0.values_mut() {
            driven.start = driven.end;
            (bodies.velocity[driven.body], bodies.spin[driven.body]) =
                (driven.end.state.velocity, driven.end.state.spin);
        }
    }

    /// Evaluates the states to report at `time`. They do not affect stepping.
    pub fn sample_output(&mut self, time: Duration) -> Result<(), Error> {
        for driven in self.0.values_mut() {
            driven.output = driven.evaluate(time)?.of_point(driven.center);
        }
        Ok(())
    }

    /// Moves each body to its output state, in a world that takes no steps.
    pub fn move_to_output(&mut self, bodies: &mut Bodies) {
        self.0.values_mut().for_each(|driven| driven.end.state = driven.output);
        self.move_to_targets(bodies);
    }

    /// Makes the next step start at `time`, and puts the bodies where they are then.
    pub fn restart(&mut self, time: Duration, bodies: &mut Bodies) -> Result<(), Error> {
        for driven in self.0.values_mut() {
            driven.end = driven.sample(time, None)?;
            driven.start = driven.end;
            bodies.set_state(driven.body, driven.end.state);
        }
        Ok(())
    }

    /// The output state of `body`, or `None` if it is not driven.
    pub fn output(&self, body: usize) -> Option<State> {
        self.0.get(&body).map(|driven| driven.output)
    }
}
