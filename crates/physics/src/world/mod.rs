//! The public [`World`], which advances the solver to a requested time.

mod builder;
mod holding;
mod ids;
mod interaction;
mod interpolation;
mod joints;
mod parts;
mod queries;
mod query_tree;
mod readings;
mod soft_bodies;

use std::sync::OnceLock;
use std::time::Duration;

use parry3d_f64::partitioning::Bvh;

use crate::solver::Solver;
use crate::{Error, Event};

use ids::IdResolver;

pub use builder::Builder;
pub use joints::JointState;
pub use queries::{Contact, RayHit};

/// A running simulation of objects, connections, joints, soft bodies and planes. Create one with [`World::builder`].
///
/// The world steps up to or past the time that you ask for, and interpolates every reading within
/// the last step. A clone continues exactly as the original does, so a clone can serve as a
/// checkpoint.
///
/// An edit, such as [`add`](Self::add) or [`push`](Self::push), acts at the current time. Its cost
/// does not grow with the world, apart from one pass that all the edits between two advances share.
/// An edit that is refused changes nothing. One that leaves the world unable to continue, such as
/// adding an impossibly stiff connection, makes the next advance fail.
#[derive(Clone, Debug)]
pub struct World {
    solver: Solver,
    /// The time at which the world was built or last edited. A world without steps coasts from
    /// there.
    coast_start: Duration,
    now: Duration,
    /// How far `now` is through the solver's latest step, from 0 to 1.
    fraction: f64,
    steps: u64,
    events: Vec<Event>,
    /// The error that stopped the world, if any.
    failure: Option<Error>,
    /// A copy that has been restarted after the latest edits. It serves the readings that need the
    /// new forces, so that they do not change this world.
    restarted: OnceLock<Box<World>>,
    /// See [`query_tree`].
    query_tree: OnceLock<Bvh>,
}

impl World {
    fn new(solver: Solver) -> Self {
        let mut world = Self {
            solver,
            coast_start: Duration::ZERO,
            now: Duration::ZERO,
            fraction: 1.0,
            steps: 0,
            events: Vec::new(),
            failure: None,
            restarted: OnceLock::new(),
            query_tree: OnceLock::new(),
        };
        world.resolve_ids();
        world
    }

    /// Advances to `time`, measured from the start of the simulation.
    ///
    /// # Errors
    /// Fails and changes nothing if `time` is in the past.
    ///
    /// Also fails if the simulation cannot continue, for example because the forces need too short
    /// a step, or a driven object's function returns an invalid value. The world then stays at the
    /// last time that it reached, with the [events](Self::events) up to that time, and returns the
    /// same error from then on.
    pub fn advance_to(&mut self, time: Duration) -> Result<(), Error> {
        self.advance_toward(time, u64::MAX).map(drop)
    }

    /// Advances toward `time` by at most `max_steps` steps, and returns the time reached. This
    /// limits the work of one call, and does not affect the results.
    ///
    /// ```
    /// use motile_physics::{Object, Plane, World};
    /// use std::time::Duration;
    ///
    /// let mut builder = World::builder().gravity([0.0, 0.0, -9.81]);
    /// builder.add_plane(Plane::at([0.0, 0.0, 0.0]))?;
    /// builder.add(Object::at([0.0, 0.0, 1.0]).radius(0.1))?;
    /// let mut world = builder.build()?;
    ///
    /// let end = Duration::from_secs(10);
    /// while world.advance_toward(end, 1000)? < end {
    ///     println!("at {:?}", world.time());
    /// }
    /// # Ok::<(), motile_physics::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`advance_to`](Self::advance_to).
    pub fn advance_toward(&mut self, time: Duration, max_steps: u64) -> Result<Duration, Error> {
        if time < self.now {
            return Err(Error::Backward { time, now: self.now });
        }
        self.events.clear();
        if self.failure.is_none() {
            (self.restarted, self.query_tree) = Default::default();
            let result = self.finish_edits().and_then(|()| match self.solver.needs_steps {
                true => self.step_toward(time, max_steps),
                false => self.coast(time),
            });
            self.failure = result.err();
            self.resolve_ids();
            self.solver.events.drain_due(self.now, &mut self.events);
        }
        self.failure.clone().map_or(Ok(self.now), Err)
    }

    /// The world's current time, to which all readings refer.
    pub fn time(&self) -> Duration {
        self.now
    }

    /// The events of the latest call to [`advance_to`](Self::advance_to) or
    /// [`advance_toward`](Self::advance_toward), in order of time.
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The total number of steps taken.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    #[cfg(test)]
    pub(crate) fn solver(&self) -> &Solver {
        &self.solver
    }

    fn check_running(&self) -> Result<(), Error> {
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// The solver, ready to be edited at the current time. The first edit after an advance cuts
    /// the latest step short.
    fn edit(&mut self) -> &mut Solver {
        self.restarted.take();
        if self.solver.changes.is_none() {
            self.rewind();
            self.solver.begin_edits(self.now);
            (self.coast_start, self.fraction) = (self.now, 1.0);
        }
        &mut self.solver
    }

    fn finish_edits(&mut self) -> Result<(), Error> {
        if self.solver.changes.is_some() { self.solver.restart() } else { Ok(()) }
    }

    /// This world, or a copy of it in which the forces have caught up with the edits.
    fn with_current_forces(&self) -> &Self {
        if self.solver.changes.is_none() {
            return self;
        }
        self.restarted.get_or_init(|| {
            let mut copy = Box::new(self.clone());
            // The next advance meets the same error, and returns it.
            _ = copy.finish_edits();
            copy
        })
    }

    fn resolve_ids(&mut self) {
        let Solver { bodies, links, events, .. } = &mut self.solver;
        let ids = IdResolver { objects: &bodies.slots, links };
        events.kinds_mut().for_each(|kind| ids.event(kind));
        self.failure = self.failure.take().map(|error| ids.error(error));
    }

    fn step_toward(&mut self, time: Duration, max_steps: u64) -> Result<(), Error> {
        let mut result = Ok(());
        let last_step = self.steps.saturating_add(max_steps);
        while result.is_ok() && self.solver.interval.end < time && self.steps < last_step {
            result = self.solver.step();
            self.steps += u64::from(result.is_ok());
        }
        self.now = time.min(self.solver.interval.end);
        // After a failed step, only the state at its start is valid.
        self.fraction = if result.is_ok() { self.solver.interval.fraction(self.now) } else { 0.0 };
        result.and(self.solver.driven.sample_output(self.now))
    }

    fn coast(&mut self, time: Duration) -> Result<(), Error> {
        self.solver.driven.sample_output(time)?;
        self.now = time;
        self.solver.coast(time, (time - self.coast_start).as_secs_f64())
    }
}
