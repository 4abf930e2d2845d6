//! The state that is stepped, and one step of it.

use std::time::Duration;

use super::grip::Grip;
use super::pace::Pace;
use super::{Drives, Limit, Loads, Span, scripts, verlet};
use crate::contacts::{Planes, Spheres};
use crate::event::Queue;
use crate::laws::{Field, Gravity, spring};
use crate::store::{Bodies, Links};
use crate::{Error, ObjectId, Plane};

/// A world at the end of its latest step, which may be ahead of the time shown.
#[derive(Clone, Debug)]
pub(crate) struct Engine {
    pub bodies: Bodies,
    pub links: Links,
    pub drives: Drives,
    pub gravity: Gravity,
    pub spheres: Spheres,
    pub planes: Planes,
    pub events: Queue,
    pub grip: Option<Grip>,
    /// The latest step.
    pub span: Span,
    /// Whether there are any forces to follow.
    pub needs_steps: bool,

    pub(super) field: Field,
    pub(super) pace: Pace,
    pub(super) has_contacts: bool,
    pub(super) watch: Limit,
    /// These two change only when a connection breaks.
    pub(super) link_limit: Limit,
    pub(super) link_loads: Loads,
    pub(super) contact_loads: Loads,
}

impl Engine {
    /// An engine at time zero, with the forces there.
    pub fn start(
        field: Field,
        max_step: Option<Duration>,
        mut bodies: Bodies,
        links: Links,
        planes: Vec<Plane>,
        mut drives: Drives,
    ) -> Result<Self, Error> {
        field.add_weights(&mut bodies);
        let gravity = Gravity::new(field.constant, field.accuracy, &bodies);
        let (spheres, planes) = (Spheres::new(&bodies, &links), Planes::new(planes));
        let has_contacts = spheres.can_touch() || planes.can_touch(&bodies);
        drives.find_the_felt(&bodies, &links, spheres.can_touch());
        let mut engine = Self {
            needs_steps: has_contacts
                || field.moves_anything(&bodies)
                || gravity.moves_anything(&bodies)
                || spring::needs_steps(&links, &bodies),
            watch: scripts::watch(&drives, &links),
            events: Queue::default(),
            grip: None,
            span: Span::instant(Duration::ZERO),
            pace: Pace::new(max_step, f64::INFINITY),
            link_limit: Limit::NONE,
            link_loads: Loads::default(),
            contact_loads: Loads::default(),
            bodies,
            links,
            drives,
            gravity,
            spheres,
            planes,
            field,
            has_contacts,
        };
        engine.sum_forces(engine.span)?;
        engine.check_range()?;
        engine.pace = Pace::new(max_step, engine.spheres.first_step(&engine.bodies));
        engine.link_limit = spring::limit(&engine.links, &engine.bodies, &mut engine.link_loads);
        engine.pace.hold(engine.link_limit, Duration::ZERO, &mut engine.events)?;
        Ok(engine)
    }

    /// Takes one step. After an error, `span` is unchanged and the rest is not to be used.
    pub fn step(&mut self) -> Result<(), Error> {
        let span = self.plan()?;
        verlet::kick_and_drift(&mut self.bodies, span.seconds);
        self.drives.arrive(&mut self.bodies);
        self.sum_forces(span)?;
        verlet::kick(&mut self.bodies, span.seconds);
        self.drives.settle(&mut self.bodies);
        self.check_range()?;
        self.pace.took(span);
        self.span = span;
        Ok(())
    }

    /// Finds the forces anew, after the objects were changed from outside.
    pub fn resume(&mut self) -> Result<(), Error> {
        let bodies = &mut self.bodies;
        bodies.end_velocity.copy_from_slice(&bodies.velocity);
        bodies.end_spin.copy_from_slice(&bodies.spin);
        bodies.mid_spin.copy_from_slice(&bodies.spin);
        self.absorb_breaks();
        self.spheres.catch_up(&self.bodies, &self.links);
        self.sum_forces(self.span)?;
        self.pace.restart(self.spheres.first_step(&self.bodies));
        Ok(())
    }

    pub(super) fn set_free(&mut self, object: usize, free: bool) {
        self.bodies.set_free(object, free);
        self.link_limit = spring::limit(&self.links, &self.bodies, &mut self.link_loads);
        self.spheres.forget();
    }

    /// Takes note of the connections that have just broken.
    pub(super) fn absorb_breaks(&mut self) {
        if !self.links.fresh_breaks.is_empty() {
            self.link_limit = spring::limit(&self.links, &self.bodies, &mut self.link_loads);
            self.spheres.release(&self.bodies, &self.links);
            self.links.fresh_breaks.clear();
        }
    }

    /// Adds up the forces at the end of `span`.
    pub fn sum_forces(&mut self, span: Span) -> Result<(), Error> {
        self.links.flex(span.end)?;
        self.field.reset_forces(&mut self.bodies);
        self.gravity.add_forces(&mut self.bodies);
        spring::add_forces(&mut self.links, &mut self.bodies, span, &mut self.events);
        self.spheres.add_forces(&mut self.bodies, span, &mut self.events);
        self.planes.add_forces(&mut self.bodies, span, &mut self.events);
        Ok(())
    }

    fn check_range(&self) -> Result<(), Error> {
        let overflow = |index| Error::Overflow { time: self.span.end, object: ObjectId::at(index) };
        verlet::overflowed(&self.bodies).map_or(Ok(()), |index| Err(overflow(index)))
    }
}
