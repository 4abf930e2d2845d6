//! The definition of a connection.

use std::time::Duration;

use glam::DVec3;

use super::time_function::{Corners, TimeFunction};
use super::validator::Validator;
use crate::{Error, ObjectId};

/// A damped spring, a [rod](Self::rigid) or a [string](Self::rope) between two objects. Pass it to
/// [`Builder::connect`](crate::Builder::connect), which validates it.
///
/// A spring's tension is `stiffness·e + damping·de/dt`, where `e` is the distance minus the rest length.
/// The two objects do not collide with each other while the connection is intact.
#[derive(Clone, Debug)]
#[must_use]
pub struct Connection {
    pub(crate) ends: [ObjectId; 2],
    pub(crate) length: Option<f64>,
    pub(crate) stiffness: Option<f64>,
    pub(crate) damping: f64,
    pub(crate) tolerance: f64,
    pub(crate) rope: bool,
    pub(crate) rigid: bool,
    pub(crate) anchors: [Option<DVec3>; 2],
    pub(crate) pulleys: Vec<DVec3>,
    pub(crate) yield_force: f64,
    pub(crate) hardening: f64,
    pub(crate) muscle: Option<TimeFunction<RestLength>>,
    pub(crate) corners: Option<Corners>,
}

impl Connection {
    /// Creates a spring whose rest length is the objects' initial distance.
    pub fn between(a: ObjectId, b: ObjectId) -> Self {
        Self {
            ends: [a, b],
            length: None,
            stiffness: None,
            damping: 0.0,
            tolerance: f64::INFINITY,
            rope: false,
            rigid: false,
            anchors: [None; 2],
            pulleys: Vec::new(),
            yield_force: f64::INFINITY,
            hardening: 0.0,
            muscle: None,
            corners: None,
        }
    }

    /// Sets the rest length. The default is the initial distance between the anchors, by way of any
    /// pulleys.
    pub fn length(self, length: f64) -> Self {
        Self { length: Some(length), ..self }
    }

    /// Sets the stiffness, in N/m. The default is 100, except for a [rope](Self::rope) and in a
    /// [`SoftBody`](crate::SoftBody).
    pub fn stiffness(self, stiffness: f64) -> Self {
        Self { stiffness: Some(stiffness), ..self }
    }

    /// Sets the damping, in N·s/m. The default is 0. Only a spring has any.
    pub fn damping(self, damping: f64) -> Self {
        Self { damping, ..self }
    }

    /// Sets the force, in tension or compression, above which the connection breaks. The default is
    /// infinite, so it never breaks.
    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }

    /// Sets whether the connection is a rope, which only pulls, and only when longer than its rest
    /// length. With no stiffness and no yield force it is a string, which does not stretch, and does
    /// not bounce when it comes taut.
    pub fn rope(self, rope: bool) -> Self {
        Self { rope, ..self }
    }

    /// Sets whether the connection is a rod, whose length is exact. It can break or be a muscle,
    /// but cannot be a rope, have a stiffness or yield.
    pub fn rigid(self, rigid: bool) -> Self {
        Self { rigid, ..self }
    }

    /// Ties it to a point of each object, in that object's own coordinates, so that it turns them
    /// too. The defaults are the centres of mass.
    pub fn anchors(self, first: impl Into<DVec3>, second: impl Into<DVec3>) -> Self {
        self.first_anchor(first).second_anchor(second)
    }

    /// Sets only the first of the [`anchors`](Self::anchors).
    pub fn first_anchor(mut self, point: impl Into<DVec3>) -> Self {
        self.anchors[0] = Some(point.into());
        self
    }

    /// Sets only the second of the [`anchors`](Self::anchors).
    pub fn second_anchor(mut self, point: impl Into<DVec3>) -> Self {
        self.anchors[1] = Some(point.into());
        self
    }

    /// Leads a [rope](Self::rope) over a fixed, smooth point in the world: an ideal pulley. Call
    /// this again for each further pulley, in order from the first object.
    pub fn over(mut self, point: impl Into<DVec3>) -> Self {
        self.pulleys.push(point.into());
        self
    }

    /// Sets the elastic force, in tension or compression, above which the rest length changes
    /// permanently (plastic deformation). The default is infinite, so it never yields.
    pub fn yield_force(self, yield_force: f64) -> Self {
        Self { yield_force, ..self }
    }

    /// Sets the fraction of its stiffness that the connection keeps while it yields, from 0 to
    /// below 1.
    ///
    /// At the default of 0, the elastic force never exceeds the yield force. Above 0 the force
    /// keeps rising, so the connection can deform first and break later, at its tolerance.
    pub fn hardening(self, hardening: f64) -> Self {
        Self { hardening, ..self }
    }

    /// Makes the connection a muscle, whose rest length is a function of time. This overrides
    /// [`length`](Self::length). A muscle can be a rope, which makes a winch, but it cannot yield.
    ///
    /// The engine calls `rest` at arbitrary times, so the result must depend only on the time.
    ///
    /// ```
    /// use motile_physics::{Connection, Object, RestLength, World};
    /// use std::time::Duration;
    ///
    /// let mut builder = World::builder();
    /// let hip = builder.add(Object::at([0.0, 0.0, 0.0]).fixed(true))?;
    /// let knee = builder.add(Object::at([1.0, 0.0, 0.0]))?;
    /// let grow = |time: Duration| RestLength::new(1.0 + 0.1 * time.as_secs_f64(), 0.1);
    /// builder.connect(Connection::between(hip, knee).damping(20.0).muscle(grow))?;
    /// let mut world = builder.build()?;
    /// world.advance_to(Duration::from_secs(5))?;
    /// assert!((world.state(knee)?.position().x - 1.5).abs() < 1e-9);
    /// # Ok::<(), motile_physics::Error>(())
    /// ```
    pub fn muscle(self, rest: impl Fn(Duration) -> RestLength + Send + Sync + 'static) -> Self {
        Self { muscle: Some(TimeFunction::new(rest)), ..self }
    }

    /// Declares the breakpoints of a [muscle](Self::muscle)'s function, as
    /// [`Object::corners`](crate::Object::corners) does for a path.
    pub fn corners(
        self,
        next: impl Fn(Duration) -> Option<Duration> + Send + Sync + 'static,
    ) -> Self {
        Self { corners: Some(Corners::new(next)), ..self }
    }

    pub(crate) fn validate(&self, validator: Validator, now: Duration) -> Result<(), Error> {
        if self.ends[0] == self.ends[1] {
            return Err(Error::SelfConnection(self.ends[0]));
        }
        validator.non_negative("length", self.length.unwrap_or(0.0))?;
        validator.non_negative("stiffness", self.stiffness.unwrap_or(0.0))?;
        self.anchors.iter().flatten().try_for_each(|&point| validator.vector("anchors", point))?;
        self.pulleys.iter().try_for_each(|&point| validator.vector("over", point))?;
        validator.exclusive(
            !self.rope && !self.pulleys.is_empty(),
            "able to push",
            "over a pulley",
        )?;
        validator.exclusive(self.rigid && self.rope, "rigid", "a rope")?;
        validator.exclusive(
            self.rigid && self.stiffness.is_some(),
            "rigid",
            "given a stiffness",
        )?;
        validator.exclusive(self.rigid && self.yield_force.is_finite(), "rigid", "yielding")?;
        validator.non_negative("damping", self.damping)?;
        validator.threshold("tolerance", self.tolerance)?;
        validator.threshold("yield_force", self.yield_force)?;
        let hardening = self.hardening;
        validator.require(
            (0.0..1.0).contains(&hardening),
            "hardening",
            "from 0 to below 1",
            hardening,
        )?;
        let Some(muscle) = &self.muscle else { return Ok(()) };
        validator.exclusive(self.yield_force.is_finite(), "a muscle", "yielding")?;
        muscle.evaluate(now).validate(validator)
    }
}

/// The rest length of a [muscle](Connection::muscle) at one time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RestLength {
    pub(crate) length: f64,
    pub(crate) rate: f64,
}

impl RestLength {
    /// Creates a rest length that is growing at `rate` metres per second. Damping resists only the
    /// difference between that rate and the actual one.
    pub fn new(length: f64, rate: f64) -> Self {
        Self { length, rate }
    }

    pub(crate) fn validate(&self, validator: Validator) -> Result<(), Error> {
        validator.non_negative("length", self.length)?;
        validator.number("rate", self.rate)
    }
}
