//! The state and properties of all connections.
//!
//! Tensions are not stored here. They can be computed when they are read, which is cheaper than
//! writing them in every step.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::sync::OnceLock;
use std::time::Duration;

use glam::{DQuat, DVec3};

use super::bodies::Bodies;
use super::route::{Route, Span};
use super::slots::{Slots, put};
use crate::collections::{Buckets, InternedVec};
use crate::definition::{Corners, TimeFunction, Validator};
use crate::{Connection, ConnectionId, Error, Part, RestLength};

const DEFAULT_STIFFNESS: f64 = 100.0;

/// What gives a connection its force.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Law {
    Spring,
    /// A spring that was given no stiffness. A soft body replaces this law.
    DefaultSpring,
    /// A spring whose stiffness a soft body chose. Its vibration need not be accurate.
    FirmSpring,
    /// A rod or a string, which a [mechanism](crate::mechanism) holds exactly.
    Exact,
    /// A string that is solved with the other [threads](crate::soft) of a cloth.
    Thread,
}

impl Law {
    pub fn is_spring(self) -> bool {
        !matches!(self, Self::Exact | Self::Thread)
    }
}

/// The parameters that many connections share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SpringMaterial {
    pub law: Law,
    /// Both are 0 unless it is a spring.
    pub stiffness: f64,
    pub damping: f64,
    pub tolerance: f64,
    /// The elastic force at which the connection first yields.
    pub yield_force: f64,
    pub hardening: f64,
    pub is_rope: bool,
    pub is_muscle: bool,
    pub has_route: bool,
}

/// The connections at the end of the latest step.
#[derive(Clone, Debug, Default)]
pub(crate) struct Connections {
    pub slots: Slots,
    pub ends: Vec<[u32; 2]>,
    pub rest_length: Vec<f64>,
    pub material: InternedVec<SpringMaterial>,
    pub broken: Vec<bool>,
    /// How much hardening has raised each yield force. The array ends at the last connection that
    /// can harden.
    pub yield_increase: Vec<f64>,
    pub muscles: BTreeMap<usize, Muscle>,
    pub routes: BTreeMap<usize, Route>,
    /// The connections that broke in the latest step, sorted by connection.
    pub new_breaks: Vec<BreakRecord>,
    /// The connections that yielded in the latest step, sorted by connection.
    pub new_yields: Vec<YieldRecord>,
    /// Each connection twice, as a body, the other body and the connection. Only edits and queries
    /// need it, so it is built when one first does.
    by_body: OnceLock<BTreeSet<[u32; 3]>>,
}

/// The time at which a connection broke, and its tension at that time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BreakRecord {
    pub connection: usize,
    pub time: Duration,
    pub tension: f64,
}

/// The rest length that a connection had before it yielded.
#[derive(Clone, Copy, Debug)]
pub(crate) struct YieldRecord {
    pub connection: usize,
    pub rest_length: f64,
}

impl Connections {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn id(&self, connection: usize) -> ConnectionId {
        ConnectionId(self.slots.key(connection))
    }

    pub fn index(&self, id: ConnectionId) -> Result<usize, Error> {
        self.slots.find(id.0, Part::Connection(id))
    }

    /// Stores a validated connection with the bodies as they are at the time `now`.
    pub fn insert(&mut self, definition: Connection, bodies: &Bodies, now: Duration) {
        let Connection { tolerance, yield_force, hardening, .. } = definition;
        debug_assert_ne!(definition.ends[0], definition.ends[1], "connection was not validated");
        let (connection, ends) = (self.slots.occupy(), definition.ends.map(|end| end.0.index));
        put(&mut self.ends, connection, ends);
        let route = Route::of(&definition, bodies);
        let length = definition.length.unwrap_or_else(|| Route::length_of(&definition, bodies));
        put(&mut self.rest_length, connection, length);
        put(&mut self.broken, connection, false);
        let (is_rope, is_muscle) = (definition.rope, definition.muscle.is_some());
        // A string of no length would have no direction.
        let is_string = is_rope && yield_force.is_infinite() && (length > 0.0 || is_muscle);
        let (law, stiffness, damping) = match definition.stiffness {
            Some(stiffness) => (Law::Spring, stiffness, definition.damping),
            None if definition.rigid || is_string => (Law::Exact, 0.0, 0.0),
            None => (Law::DefaultSpring, DEFAULT_STIFFNESS, definition.damping),
        };
        let has_route = route.is_some();
        self.routes.extend(route.map(|route| (connection, route)));
        self.material.put(
            connection,
            SpringMaterial {
                law,
                has_route,
                stiffness,
                damping,
                tolerance,
                yield_force,
                hardening,
                is_rope,
                is_muscle,
            },
        );
        if hardening > 0.0 || connection < self.yield_increase.len() {
            self.yield_increase.resize(self.yield_increase.len().max(connection + 1), 0.0);
            self.yield_increase[connection] = 0.0;
        }
        if let Some(function) = definition.muscle {
            let muscle = Muscle::new(connection, function, definition.corners, now);
            self.muscles.insert(connection, muscle);
        }
        if let Some(by_body) = self.by_body.get_mut() {
            by_body.extend(entries(connection, ends));
        }
    }

    /// Leaves a broken connection in the slot.
    pub fn remove(&mut self, connection: usize) {
        self.broken[connection] = true;
        if self.muscles.remove(&connection).is_some() | self.routes.remove(&connection).is_some() {
            let material =
                SpringMaterial { is_muscle: false, has_route: false, ..self.material[connection] };
            self.material.put(connection, material);
        }
        if let Some(by_body) = self.by_body.get_mut() {
            for entry in entries(connection, self.ends[connection]) {
                by_body.remove(&entry);
            }
        }
        self.slots.vacate(connection);
    }

    /// The connections of `body`, intact or not, whose other end is among `others`.
    pub fn of_body(
        &self,
        body: usize,
        others: RangeInclusive<u32>,
    ) -> impl Iterator<Item = usize> + '_ {
        let by_body = self.by_body.get_or_init(|| {
            let all = self.slots.occupied();
            all.flat_map(|connection| entries(connection, self.ends[connection])).collect()
        });
        let body = body as u32;
        let found = by_body.range([body, *others.start(), 0]..=[body, *others.end(), u32::MAX]);
        found.map(|&[.., connection]| connection as usize)
    }

    pub fn ends(&self, connection: usize) -> [usize; 2] {
        self.ends[connection].map(|end| end as usize)
    }

    /// Its geometry with the bodies at these positions and rotations.
    #[inline]
    pub fn span(
        &self,
        connection: usize,
        position: impl Fn(usize) -> DVec3,
        rotation: impl Fn(usize) -> DQuat,
    ) -> Span {
        let (route, ends) = (self.routes.get(&connection), self.ends(connection));
        Span::new(route, ends.map(position), || ends.map(rotation))
    }

    /// Breaks a connection that is not a spring, at the end of the latest step.
    pub fn snap(&mut self, connection: usize, time: Duration) {
        self.broken[connection] = true;
        let place = self.new_breaks.partition_point(|record| record.connection < connection);
        let tension = self.material[connection].tolerance;
        self.new_breaks.insert(place, BreakRecord { connection, time, tension });
    }

    /// The ends with the lower index first.
    pub fn sorted_ends(&self, connection: u32) -> [u32; 2] {
        let [a, b] = self.ends[connection as usize];
        [a.min(b), a.max(b)]
    }

    /// Groups the connections by their lower body index. Each group is sorted by the higher index.
    pub fn adjacency(&self, body_count: usize) -> Buckets<u32> {
        let mut buckets = Buckets::default();
        let all = (0..self.len()).map(|connection| connection as u32);
        buckets.rebuild(
            body_count,
            all.map(|connection| (self.sorted_ends(connection)[0] as usize, connection)),
        );
        buckets.sort_each_by_key(|&connection| (self.sorted_ends(connection)[1], connection));
        buckets
    }

    /// The connections between two bodies, intact or not. `ends` has the lower index first.
    pub fn between<'a>(
        &'a self,
        adjacency: &'a Buckets<u32>,
        ends: [u32; 2],
    ) -> impl Iterator<Item = usize> + 'a {
        debug_assert!(ends[0] < ends[1], "a pair has its lower index first");
        let bucket = adjacency.get(ends[0] as usize);
        let tail =
            &bucket[bucket.partition_point(|&connection| self.sorted_ends(connection) < ends)..];
        tail.iter()
            .take_while(move |&&connection| self.sorted_ends(connection) == ends)
            .map(|&connection| connection as usize)
    }

    pub fn intact(&self) -> impl Iterator<Item = usize> + '_ {
        (0..self.len()).filter(|&connection| !self.broken[connection])
    }

    pub fn new_break(&self, connection: usize) -> Option<BreakRecord> {
        let found = self.new_breaks.binary_search_by_key(&connection, |record| record.connection);
        found.ok().map(|index| self.new_breaks[index])
    }

    /// The rest length at the start and at the end of the latest step, ignoring any yielding in
    /// that step.
    pub fn prescribed_rest_lengths(&self, connection: usize) -> [RestLength; 2] {
        if !self.material[connection].is_muscle {
            return [RestLength::new(self.rest_length[connection], 0.0); 2];
        }
        let muscle = &self.muscles[&connection];
        [muscle.previous, muscle.current]
    }

    /// The rest length at the start and at the end of the latest step.
    pub fn rest_lengths(&self, connection: usize) -> [RestLength; 2] {
        let mut rest_lengths = self.prescribed_rest_lengths(connection);
        if let Ok(found) =
            self.new_yields.binary_search_by_key(&connection, |record| record.connection)
        {
            rest_lengths[0].length = self.new_yields[found].rest_length;
        }
        rest_lengths
    }

    /// Copies each muscle's current rest length to its previous one.
    pub fn copy_to_previous(&mut self) {
        self.muscles.values_mut().for_each(|muscle| muscle.previous = muscle.current);
    }

    /// Advances each muscle's rest length to `time`.
    pub fn update_muscles(&mut self, time: Duration) -> Result<(), Error> {
        self.copy_to_previous();
        for muscle in self.muscles.values_mut() {
            muscle.current = muscle.evaluate(time)?;
            self.rest_length[muscle.connection] = muscle.current.length;
        }
        Ok(())
    }

    /// Undoes the latest step's yielding back to `rest_length`, along with the hardening that it
    /// caused.
    pub fn undo_yield(&mut self, connection: usize, rest_length: f64) {
        let SpringMaterial { stiffness, hardening, .. } = self.material[connection];
        let plastic =
            (std::mem::replace(&mut self.rest_length[connection], rest_length) - rest_length).abs();
        if let Some(yield_increase) = self.yield_increase.get_mut(connection) {
            *yield_increase =
                (*yield_increase - stiffness * plastic * hardening / (1.0 - hardening)).max(0.0);
        }
    }
}

fn entries(connection: usize, [a, b]: [u32; 2]) -> [[u32; 3]; 2] {
    [[a, b, connection as u32], [b, a, connection as u32]]
}

/// A connection whose rest length is a function of time.
#[derive(Clone, Debug)]
pub(crate) struct Muscle {
    pub connection: usize,
    pub corners: Option<Corners>,
    /// The rest length at the start and at the end of the latest step.
    pub previous: RestLength,
    pub current: RestLength,
    function: TimeFunction<RestLength>,
    /// The latest evaluation of `function`. Choosing a step and taking it both evaluate the same
    /// time.
    cache: (Duration, RestLength),
}

impl Muscle {
    pub fn new(
        connection: usize,
        function: TimeFunction<RestLength>,
        corners: Option<Corners>,
        now: Duration,
    ) -> Self {
        let current = function.evaluate(now);
        Self { connection, corners, previous: current, current, function, cache: (now, current) }
    }

    pub fn evaluate(&mut self, time: Duration) -> Result<RestLength, Error> {
        if self.cache.0 != time {
            let rest_length = self.function.evaluate(time);
            rest_length.validate(Validator(Part::connection(self.connection)))?;
            self.cache = (time, rest_length);
        }
        Ok(self.cache.1)
    }

    /// The result of the latest call of [`evaluate`](Self::evaluate).
    pub fn upcoming(&self) -> RestLength {
        self.cache.1
    }
}
