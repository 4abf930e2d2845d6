//! The time-step criterion of prescribed motion, for driven bodies, muscles and servos.
//!
//! A damper sees prescribed motion only through its rate at the two ends of each step. That is
//! accurate if the trapezoidal rule on those rates reproduces the displacement, so the solver
//! halves a step until it does.

use std::time::Duration;

use glam::DVec3;

use crate::definition::Corners;
use crate::storage::Links;
use crate::timestep::{DtLimit, MIN_SUSTAINED_DT, StepInterval};
use crate::{Cause, Error, Part};

/// Motion without declared corners may start at any time, so it is sampled this often.
const POLLING_DT: f64 = 0.004;
/// The allowed error in the displacement: this fraction of it, plus this many metres.
const RELATIVE_TOLERANCE: f64 = 1e-3;
const ABSOLUTE_TOLERANCE: f64 = 1e-6;

/// Whether the rates at the two ends of a step account for the change in value. `epsilon` is the
/// relative precision of the values.
pub(super) fn is_resolved(values: [DVec3; 2], rates: [DVec3; 2], dt: f64, epsilon: f64) -> bool {
    let chord = values[1] - values[0];
    let rounding = 8.0 * epsilon * values[1].abs().max_element();
    let error = chord.distance((rates[0] + rates[1]) * (0.5 * dt));
    error <= RELATIVE_TOLERANCE * chord.length() + ABSOLUTE_TOLERANCE + rounding
}

/// The first muscle or servo whose motion `interval` is too long to resolve.
pub(crate) fn first_unresolved_link(
    Links { connections, joints, .. }: &mut Links,
    interval: StepInterval,
) -> Result<Option<Part>, Error> {
    let resolves = |values: [f64; 2], rates: [f64; 2]| {
        let [values, rates] = [values, rates].map(|it| it.map(|value| DVec3::X * value));
        is_resolved(values, rates, interval.dt, f64::EPSILON)
    };
    for muscle in
        connections.muscles.values_mut().filter(|muscle| !connections.broken[muscle.connection])
    {
        let (start, end) = (muscle.current, muscle.evaluate(interval.end)?);
        if !resolves([start.length, end.length], [start.rate, end.rate]) {
            return Ok(Some(Part::connection(muscle.connection)));
        }
    }
    for servo in joints.servos.values_mut().filter(|it| joints.all[it.joint].broken_at.is_none()) {
        let (start, end) = (servo.current, servo.evaluate(interval.end)?);
        if !resolves([start.position, end.position], [start.speed, end.speed]) {
            return Ok(Some(Part::joint(servo.joint)));
        }
    }
    Ok(None)
}

/// The limit that polls motion without declared corners. `driven` is such a body, if there is one.
pub(crate) fn polling_limit(links: &Links, driven: Option<Part>) -> DtLimit {
    let muscle = links.connections.muscles.values().find(|muscle| muscle.corners.is_none());
    let servo = links.joints.servos.values().find(|servo| servo.corners.is_none());
    let part = muscle.map(|muscle| Part::connection(muscle.connection));
    let part = part.or(servo.map(|servo| Part::joint(servo.joint))).or(driven);
    part.map_or(DtLimit::NONE, |part| DtLimit { dt: POLLING_DT, cause: Cause::Drive, part })
}

/// The time in seconds from `now` to the next corner of any muscle or servo, or of the `driven`
/// bodies.
pub(crate) fn time_to_next_corner<'a>(
    Links { connections, joints, .. }: &'a mut Links,
    driven: impl Iterator<Item = &'a mut Corners>,
    now: Duration,
) -> f64 {
    let muscles = connections.muscles.values_mut().filter_map(|muscle| muscle.corners.as_mut());
    let servos = joints.servos.values_mut().filter_map(|servo| servo.corners.as_mut());
    let all = muscles.chain(servos).chain(driven);
    all.filter_map(|corners| corners.next_after(now)).min().map_or(f64::INFINITY, |next| {
        next.saturating_sub(now).as_secs_f64().max(0.5 * MIN_SUSTAINED_DT)
    })
}
