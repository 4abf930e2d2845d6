//! Objects that go where a function of time says.

use std::time::Duration;

use super::limit::SANE_STEP;
use super::{Limit, Span};
use crate::describe::{Check, Script};
use crate::store::{Bodies, Links};
use crate::{Cause, Error, Part, State};

/// A script may start to move at any time, so it is asked at least this often, in seconds.
const WATCH_STEP: f64 = 0.004;
/// A sphere has leapt if it went this part of its radius further than its speeds account for.
const LEAP_RATIO: f64 = 0.1;

#[derive(Clone, Debug)]
struct Drive {
    object: usize,
    script: Script<State>,
    /// Its states at the ends of the step that is being planned or was taken last.
    start: State,
    end: State,
    /// Its state at the time that the world shows.
    shown: State,
}

impl Drive {
    fn at(&self, time: Duration) -> Result<State, Error> {
        let state = self.script.at(time);
        Check(Part::object(self.object)).state(&state)?;
        Ok(state)
    }
}

/// The driven objects, in order of index.
#[derive(Clone, Debug, Default)]
pub(crate) struct Drives(Vec<Drive>);

impl Drives {
    pub fn add(&mut self, object: usize, script: Script<State>, start: State) {
        self.0.push(Drive { object, script, start, end: start, shown: start });
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn find(&self, object: usize) -> Option<&Drive> {
        self.0.binary_search_by_key(&object, |drive| drive.object).ok().map(|found| &self.0[found])
    }

    /// The limit that lets no move go unseen, if a script can pull or push anything.
    pub fn watch(&self, bodies: &Bodies, links: &Links, spheres_touch: bool) -> Limit {
        let muscle = links.muscles.first().map(|&(link, _)| Part::connection(link));
        let pulling = || links.ends.iter().flatten().find_map(|&end| self.find(end as usize));
        let pushing =
            || self.0.iter().find(|drive| spheres_touch && bodies.radius[drive.object] > 0.0);
        let object = || pulling().or_else(pushing).map(|drive| Part::object(drive.object));
        let limit = |part| Limit { step: WATCH_STEP, cause: Cause::Drive, part };
        muscle.or_else(object).map_or(Limit::NONE, limit)
    }

    /// Sets each object on a straight course to where it will be at the end of `span`, so that
    /// the search for contacts sees a start from rest.
    ///
    /// Gives false if a sphere leaps, and a shorter step should be tried. That either resolves a
    /// quick move or closes in on a teleport, which is then made at once.
    pub fn aim(
        &mut self,
        bodies: &mut Bodies,
        span: Span,
        spheres_touch: bool,
    ) -> Result<bool, Error> {
        for drive in &mut self.0 {
            drive.end = drive.at(span.end)?;
            let Drive { object, start, end, .. } = *drive;
            let chord = end.position - start.position;
            let speed = start.velocity.length().max(end.velocity.length());
            let radius = bodies.radius[object];
            let explained = 2.0 * speed * span.seconds + LEAP_RATIO * radius;
            let leaps = spheres_touch && radius > 0.0 && chord.length() > explained;
            if leaps && span.seconds > SANE_STEP {
                return Ok(false);
            }
            (bodies.position[object], bodies.velocity[object]) = if leaps {
                (end.position - end.velocity * span.seconds, end.velocity)
            } else {
                (start.position, chord / span.seconds)
            };
            bodies.spin[object] = 0.5 * (start.spin + end.spin);
        }
        Ok(true)
    }

    /// Puts each object at the end of its course, for the forces there.
    pub fn arrive(&self, bodies: &mut Bodies) {
        for &Drive { object, end, .. } in &self.0 {
            bodies.position[object] = end.position;
            bodies.end_velocity[object] = end.velocity;
            bodies.end_spin[object] = end.spin;
        }
    }

    /// Ends the step.
    pub fn settle(&mut self, bodies: &mut Bodies) {
        for drive in &mut self.0 {
            drive.start = drive.end;
            bodies.velocity[drive.object] = drive.end.velocity;
        }
    }

    /// Asks for the states to show at `time`. They have no part in stepping.
    pub fn show(&mut self, time: Duration) -> Result<(), Error> {
        self.0.iter_mut().try_for_each(|drive| drive.at(time).map(|state| drive.shown = state))
    }

    /// Puts each object where it is shown, in a world that takes no steps.
    pub fn jump_to_shown(&mut self, bodies: &mut Bodies) {
        self.0.iter_mut().for_each(|drive| drive.end = drive.shown);
        self.arrive(bodies);
    }

    pub fn shown(&self, object: usize) -> Option<State> {
        self.find(object).map(|drive| drive.shown)
    }
}
