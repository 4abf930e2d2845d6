//! The state between the two ends of a step.

use std::ops::{Add, Mul, Sub};
use std::time::Duration;

use glam::{DQuat, DVec3};

use super::World;
use crate::State;
use crate::state::turned;
use crate::step::Engine;
use crate::store::{Bodies, Kind};

/// What readings need of the start of a step.
#[derive(Clone, Debug, Default)]
pub(super) struct Snapshot {
    time: Duration,
    position: Vec<DVec3>,
    velocity: Vec<DVec3>,
    rotation: Vec<DQuat>,
    spin: Vec<DVec3>,
    force: Vec<DVec3>,
    rest: Vec<f64>,
    tension: Vec<f64>,
    kind: Vec<Kind>,
}

impl Snapshot {
    pub fn take(&mut self, Engine { bodies, links, span, .. }: &Engine) {
        self.time = span.end;
        self.position.clone_from(&bodies.position);
        self.velocity.clone_from(&bodies.velocity);
        self.rotation.clone_from(&bodies.rotation);
        self.spin.clone_from(&bodies.spin);
        self.force.clone_from(&bodies.force);
        self.rest.clone_from(&links.rest);
        self.tension.clone_from(&links.tension);
        self.kind.clone_from(&links.kind);
    }

    /// Puts the bodies where they are at `time` if no forces act from here on.
    pub fn coast(&self, bodies: &mut Bodies, time: Duration) {
        let seconds = (time - self.time).as_secs_f64();
        for index in 0..bodies.len() {
            bodies.position[index] = self.position[index] + self.velocity[index] * seconds;
            bodies.rotation[index] = turned(self.rotation[index], self.spin[index], seconds);
        }
    }
}

impl World {
    /// Positions follow the cubic through both ends and their velocities. Velocities change
    /// evenly, which keeps the momentum exact.
    pub(super) fn state_now(&self, index: usize) -> State {
        let (before, bodies) = (&self.before, &self.engine.bodies);
        if !bodies.is_free(index) {
            return self.engine.drives.shown(index).unwrap_or_else(|| bodies.state(index));
        }
        let start = State {
            position: before.position[index],
            velocity: before.velocity[index],
            rotation: before.rotation[index],
            spin: before.spin[index],
        };
        let (end, part, step) = (bodies.state(index), self.fraction, self.engine.span.seconds);
        if part == 0.0 || part == 1.0 {
            return if part == 0.0 { start } else { end };
        }
        let chord = end.position - start.position;
        let (lead, lag) = (start.velocity * step - chord, chord - end.velocity * step);
        let bulge = (lead * (1.0 - part) + lag * part) * (part * (1.0 - part));
        State {
            position: start.position + (chord * part + bulge),
            velocity: self.blend(start.velocity, end.velocity),
            rotation: turned(start.rotation, bodies.mid_spin[index], part * step),
            spin: self.blend(start.spin, end.spin),
        }
    }

    pub(super) fn force_now(&self, index: usize) -> DVec3 {
        self.blend(self.before.force[index], self.engine.bodies.force[index])
    }

    pub(super) fn rest_now(&self, link: usize) -> f64 {
        self.blend(self.before.rest[link], self.engine.links.rest[link])
    }

    /// A connection that breaks later in the step is still whole.
    pub(super) fn kind_now(&self, link: usize) -> Kind {
        let links = &self.engine.links;
        let broken = links.fresh_break(link).is_some_and(|fresh| fresh.time <= self.now);
        if broken { Kind::Broken } else { self.before.kind[link] }
    }

    pub(super) fn tension_now(&self, link: usize) -> f64 {
        let (start, links) = (self.before.tension[link], &self.engine.links);
        match links.fresh_break(link) {
            Some(fresh) if fresh.time <= self.now => 0.0,
            Some(fresh) => {
                let part = self.fraction / self.engine.span.fraction(fresh.time);
                start + (fresh.tension - start) * part
            }
            None => self.blend(start, links.tension[link]),
        }
    }

    /// Gives the engine's objects and connections the states that are shown. Contacts keep their
    /// history, which is at most one of their short steps ahead.
    pub(super) fn rewind(&mut self) {
        for index in 0..self.engine.bodies.len() {
            let state = self.state_now(index);
            self.engine.bodies.set_state(index, state);
        }
        for rank in 0..self.engine.links.yielding.len() {
            let rest = self.rest_now(self.engine.links.yielding[rank].link);
            self.engine.links.unyield(rank, rest);
        }
        let links = &mut self.engine.links;
        for undone in links.fresh_breaks.extract_if(.., |fresh| fresh.time > self.now) {
            links.kind[undone.link] = self.before.kind[undone.link];
        }
    }

    /// Exact at both ends, and when they are equal.
    fn blend<T>(&self, start: T, end: T) -> T
    where
        T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f64, Output = T>,
    {
        match self.fraction {
            0.0 => start,
            1.0 => end,
            part => start + (end - start) * part,
        }
    }
}
