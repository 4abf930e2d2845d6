//! The connections, one array for each quantity, indexed by id.

use std::time::Duration;

use crate::describe::{Check, Corners, Script};
use crate::{Connection, Error, Part, RestLength};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Spring,
    Rope,
    Broken,
}

/// What a connection that yields has beyond a spring.
#[derive(Clone, Debug)]
pub(crate) struct Yielding {
    pub link: usize,
    /// The elastic force at which it yields next.
    pub force: f64,
    pub hardening: f64,
}

/// What a muscle has beyond a spring.
#[derive(Clone, Debug)]
pub(crate) struct Muscle {
    pub link: usize,
    pub corners: Option<Corners>,
    script: Script<RestLength>,
}

impl Muscle {
    pub fn at(&self, time: Duration) -> Result<RestLength, Error> {
        let rest = self.script.at(time);
        rest.check(Check(Part::connection(self.link)))?;
        Ok(rest)
    }
}

/// The connections at the end of the latest step.
#[derive(Clone, Debug, Default)]
pub(crate) struct Links {
    pub ends: Vec<[u32; 2]>,
    pub kind: Vec<Kind>,
    pub rest: Vec<f64>,
    pub rest_rate: Vec<f64>,
    pub stiffness: Vec<f64>,
    pub damping: Vec<f64>,
    pub tolerance: Vec<f64>,
    pub tension: Vec<f64>,

    pub yielding: Vec<Yielding>,
    pub muscles: Vec<Muscle>,
    /// Those that broke in the latest step, in order of index.
    pub fresh_breaks: Vec<Break>,
}

/// When a connection broke, and its tension then.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Break {
    pub link: usize,
    pub time: Duration,
    pub tension: f64,
}

impl Links {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn push(&mut self, connection: Connection, distance: f64) {
        let link = self.len();
        self.ends.push(connection.ends.map(|end| end.index() as u32));
        self.kind.push(if connection.rope { Kind::Rope } else { Kind::Spring });
        self.rest.push(connection.length.unwrap_or(distance));
        self.rest_rate.push(0.0);
        self.stiffness.push(connection.stiffness);
        self.damping.push(connection.damping);
        self.tolerance.push(connection.tolerance);
        self.tension.push(0.0);
        if connection.yield_force.is_finite() {
            let (force, hardening) = (connection.yield_force, connection.hardening);
            self.yielding.push(Yielding { link, force, hardening });
        }
        let corners = connection.corners;
        self.muscles.extend(connection.script.map(|script| Muscle { link, corners, script }));
    }

    pub fn ends(&self, link: usize) -> [usize; 2] {
        self.ends[link].map(|end| end as usize)
    }

    pub fn intact(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.len()).filter(|&link| self.kind[link] != Kind::Broken)
    }

    pub fn record_break(&mut self, link: usize, time: Duration, tension: f64) {
        self.kind[link] = Kind::Broken;
        self.tension[link] = 0.0;
        self.fresh_breaks.push(Break { link, time, tension });
    }

    pub fn fresh_break(&self, link: usize) -> Option<Break> {
        let found = self.fresh_breaks.binary_search_by_key(&link, |fresh| fresh.link);
        found.ok().map(|index| self.fresh_breaks[index])
    }

    /// Takes back the flow of `yielding[rank]` since its rest length was `rest`.
    pub fn unyield(&mut self, rank: usize, rest: f64) {
        let Yielding { link, ref mut force, hardening } = self.yielding[rank];
        let flow = (std::mem::replace(&mut self.rest[link], rest) - rest).abs();
        *force -= self.stiffness[link] * flow * hardening / (1.0 - hardening);
    }

    /// Gives the muscles their rest lengths for `time`.
    pub fn flex(&mut self, time: Duration) -> Result<(), Error> {
        for muscle in &self.muscles {
            let rest = muscle.at(time)?;
            (self.rest[muscle.link], self.rest_rate[muscle.link]) = (rest.length, rest.rate);
        }
        Ok(())
    }
}
