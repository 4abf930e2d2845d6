//! Starting, restarting, and the queries that involve every force.

use std::time::Duration;

use glam::{DQuat, DVec3};

use super::{Changes, Solver, is_asleep};
use crate::definition::WorldSettings;
use crate::event::EventQueue;
use crate::forces::contacts::Contacts;
use crate::forces::external::ExternalForces;
use crate::forces::gravity::Gravity;
use crate::forces::springs::{self, SpringForces};
use crate::integrator::rotation;
use crate::kinematic::{DrivenBodies, tracking};
use crate::mechanism::Mechanisms;
use crate::rigid::RigidContacts;
use crate::soft::{Softs, choose_materials};
use crate::storage::{Bodies, Links};
use crate::timestep::{DtLimit, MotionBounds, StepController, StepInterval};
use crate::{Error, Plane};

/// The first step after a restart is at least this fraction of the one that was cut short.
const MIN_RESTART_FRACTION: f64 = 1.0 / 16.0;

impl Solver {
    /// Creates a solver at time zero, and evaluates the forces there.
    pub fn new(
        settings: &WorldSettings,
        mut bodies: Bodies,
        mut links: Links,
        planes: Vec<Plane>,
        driven: DrivenBodies,
    ) -> Result<Self, Error> {
        let mut external = ExternalForces::new(settings);
        (0..bodies.len()).for_each(|body| external.add_body(&mut bodies, body));
        let (mut mechanisms, mut softs) = (Mechanisms::default(), Softs::new(settings.gravity));
        for index in 0..links.soft_bodies.all.len() {
            choose_materials(index, &mut links, &mut bodies, settings.gravity);
            softs.rebuild(index, &links, &bodies);
        }
        softs.find_ties(&links);
        mechanisms.rebuild(&links, &bodies);
        // The contacts must start from where the links put the bodies.
        mechanisms.restart(&mut bodies, &mut links, |_| false);
        let adjacency = links.connections.adjacency(bodies.len());
        let mut solver = Self {
            driven,
            drag_target: None,
            mouse_joint: None,
            events: EventQueue::default(),
            interval: StepInterval::instant(Duration::ZERO),
            needs_steps: false,
            changes: None,
            settings: *settings,
            has_sources: bodies.is_source.contains(&true),
            external,
            gravity: new_gravity(settings, &bodies),
            springs: SpringForces::new(&links.connections, &adjacency, &bodies),
            contacts: Contacts::new(&bodies, adjacency, planes.clone()),
            rigid: None,
            bodies,
            links,
            mechanisms,
            softs,
            planes,
            controller: StepController::new(settings.max_step, f64::INFINITY),
            motion: MotionBounds::EMPTY,
            polling_limit: DtLimit::NONE,
            elapsed: 0.0,
            last_restart: Duration::ZERO,
        };
        solver.enable_needed_stages(true)?;
        solver.restart()?;
        solver.contacts.report_overlaps(&solver.bodies, &mut solver.events);

        // The first step depends on the accelerations, which are known only now.
        solver.controller = StepController::new(settings.max_step, solver.initial_dt());
        let Self { bodies, links: Links { connections, .. }, springs, controller, events, .. } =
            &mut solver;
        springs.update_stiffness_limit(connections, bodies);
        controller.apply_limit(springs.stiffness_limit(), Duration::ZERO, events)?;
        Ok(solver)
    }

    /// Restarts the integration from the bodies' current state, and deals with any [`Changes`].
    pub fn restart(&mut self) -> Result<(), Error> {
        let changes = self.changes.take().unwrap_or_default();
        let result = self.restart_stages(&changes);
        self.copy_to_previous();

        // Impacts are resolved at the end of a step, so edits that cut every step short would put
        // them off for ever. This step ends when the next edit is due, at the rate of the last two.
        let since =
            self.interval.end - std::mem::replace(&mut self.last_restart, self.interval.end);
        let mut dt = self.initial_dt();
        if self.rigid.is_some() && !since.is_zero() {
            dt = dt.min(since.as_secs_f64().max(MIN_RESTART_FRACTION * changes.cut_dt));
        }
        self.controller.restart(dt);
        result
    }

    fn restart_stages(&mut self, changes: &Changes) -> Result<(), Error> {
        let mut squeezed = Default::default();
        if let Some(rigid) = &mut self.rigid {
            squeezed = rigid.squeezed_points(&changes.reset, &changes.added);
            rigid.update_bodies(&self.bodies, &changes.reset);
        }
        self.rebuild_linked(changes);
        if changes.has_other_roles
            || changes.has_new_connections
            || changes.has_cuts
            || changes.has_other_joints
        {
            self.update_structure(changes)?;
        }
        self.driven.restart(self.interval.end, &mut self.bodies)?;
        self.polling_limit =
            tracking::polling_limit(&self.links, self.driven.first_without_corners());
        if let Some(rigid) = self.rigid.as_mut().filter(|_| !changes.reset.is_empty()) {
            rigid.separate(&changes.added, &mut self.bodies, &self.links.connections)?;
            rigid.resume_squeezes(&squeezed);
        }
        self.mechanisms.restart(&mut self.bodies, &mut self.links, is_asleep(&self.rigid));
        self.softs.restart(&changes.reset, &self.bodies, &self.links);
        self.copy_to_previous();
        self.contacts.reset_broad_phase(&self.bodies, &self.links.connections)?;
        if let Some(rigid) = &mut self.rigid {
            rigid.restart(&self.bodies);
            rigid.find_spring_pairs(&mut self.bodies, &self.links.connections)?;
        }
        self.evaluate_forces()?;
        self.mechanisms.find_starting_forces(
            &mut self.bodies,
            &self.links,
            self.interval.end,
            &mut self.events,
        );
        Ok(())
    }

    /// Rebuilds what each force has derived from the lists of bodies and connections.
    fn update_structure(&mut self, changes: &Changes) -> Result<(), Error> {
        let has_spring_surfaces = self.has_spring_surfaces();
        let Self { bodies, links, planes, springs, contacts, .. } = self;
        let connections = &links.connections;
        if changes.has_other_bodies && self.has_sources {
            self.gravity = new_gravity(&self.settings, bodies);
        }
        if changes.has_new_connections {
            *springs = SpringForces::new(connections, &connections.adjacency(bodies.len()), bodies);
        }
        if changes.has_new_connections || changes.has_cuts {
            springs.remove_broken(connections);
        }
        let has_other_links =
            changes.has_new_connections || changes.has_cuts || changes.has_other_joints;
        if let Some(rigid) = self.rigid.as_mut().filter(|_| has_other_links) {
            rigid.update_connections(bodies, links, changes.has_new_connections);
        }
        if has_spring_surfaces || contacts.can_collide() {
            let parts = (&*bodies, connections, &planes[..]);
            contacts.update_parts(parts, &changes.added, changes.has_new_connections);
        }
        // Spring contacts read the sums of stiffness too.
        if connections.len() > 0 || has_spring_surfaces || contacts.can_collide() {
            springs.update_stiffness_limit(connections, bodies);
        }
        self.enable_needed_stages(changes.has_new_connections)
    }

    /// Turns on hard contacts, rotation and stepping, if the parts need them. They then stay on.
    fn enable_needed_stages(&mut self, mut has_new_connections: bool) -> Result<(), Error> {
        let forces_reach_all = self.has_sources || self.has_spring_surfaces();
        let Self { bodies, links, planes, contacts, rigid, softs, .. } = self;
        let connections = &links.connections;
        if rigid.is_none() && (!softs.is_empty() || RigidContacts::is_needed(bodies, planes)) {
            // Only overlaps at time zero are reported.
            let mut ignored = EventQueue::default();
            let events = if self.interval.end.is_zero() { &mut self.events } else { &mut ignored };
            let may_sleep = self.settings.sleeping;
            *rigid = Some(RigidContacts::new(bodies, links, planes.clone(), may_sleep, events)?);
            has_new_connections = true;
        }
        if let Some(rigid) = rigid {
            if !softs.is_empty() {
                rigid.require_tree();
            }
            rigid.set_variable_forces(forces_reach_all || connections.len() > 0);
            if forces_reach_all {
                bodies.active.pin_all();
            } else if has_new_connections {
                connections.ends.iter().flatten().for_each(|&end| bodies.active.pin(end as usize));
            }
        }

        let can_tumble = || bodies.tumbling_indices().next().is_some();
        self.needs_steps = self.needs_steps
            || contacts.can_collide()
            || rigid.is_some()
            || can_tumble()
            || !self.mechanisms.is_empty()
            || self.external.needs_steps(bodies)
            || self.gravity.needs_steps(bodies)
            || springs::needs_steps(connections, bodies);

        let can_spin = |body: usize| {
            bodies.spin[body] != DVec3::ZERO || (rigid.is_some() && bodies.radius[body] > 0.0)
        };
        if bodies.angular.is_none()
            && (!(links.joints.all.is_empty() && connections.routes.is_empty())
                || contacts.has_friction(bodies)
                || can_tumble()
                || bodies.free_indices().any(can_spin))
        {
            bodies.enable_rotation();
        }
        let shapes_can_collide = contacts.spheres_can_collide() || rigid.is_some();
        self.driven.mark_interacting(bodies, links, shapes_can_collide);
        Ok(())
    }

    pub(super) fn has_spring_surfaces(&self) -> bool {
        let of_planes = self.planes.iter().map(|plane| &plane.surface);
        self.bodies.surface.values().iter().chain(of_planes).any(|it| it.is_spring_with(it))
    }

    /// Goes straight to `time` in a world that needs no steps. Free bodies move uniformly from
    /// their previous state, which is `elapsed` seconds older. The forces are evaluated only so
    /// that they can be read.
    pub fn coast(&mut self, time: Duration, elapsed: f64) -> Result<(), Error> {
        debug_assert!(!self.needs_steps, "coasting would ignore forces");
        for index in 0..self.bodies.len() {
            let mut state = self.bodies.previous_state(index);
            state.position += state.velocity * elapsed;
            state.rotation = rotation::integrate_rotation(state.rotation, state.spin, elapsed);
            self.bodies.set_state(index, state);
        }
        self.driven.move_to_output(&mut self.bodies);
        self.interval = StepInterval::instant(time);
        self.evaluate_forces()
    }

    /// The total potential energy with the bodies at `position` and `rotation`. `rest_length` returns `None` for a
    /// broken connection.
    pub fn potential_energy(
        &self,
        position: &[DVec3],
        rotation: impl Fn(usize) -> DQuat,
        rest_length: impl Fn(usize) -> Option<f64>,
        is_joint_intact: impl Fn(usize) -> bool,
    ) -> f64 {
        springs::potential_energy(&self.links.connections, position, &rotation, rest_length)
            + Mechanisms::potential_energy(
                &self.links.joints,
                |body| (position[body], rotation(body)),
                is_joint_intact,
            )
            + self.external.potential_energy(&self.bodies, position, self.counted_bodies())
            + self.gravity.potential_energy(&self.bodies, position)
            + self.contacts.potential_energy(&self.bodies, position)
            + self.rigid.as_ref().map_or(0.0, |rigid| {
                rigid.potential_energy(position)
                    + rigid.spring_energy(&self.bodies, |body| (position[body], rotation(body)))
            })
    }

    /// The bodies that count toward energy and momentum: the free ones, even while held.
    pub fn counted_bodies(&self) -> impl Iterator<Item = usize> + '_ {
        let held = self.drag_target.filter(|target| target.was_free).map(|target| target.body);
        self.bodies.free_indices().chain(held)
    }

    fn initial_dt(&self) -> f64 {
        let hard = self.rigid.as_ref().map_or(f64::INFINITY, |it| it.initial_dt(&self.bodies));
        self.contacts.initial_dt(&self.bodies).min(hard)
    }

    /// Evaluates the forces without advancing time, as the second half of a step of zero length.
    fn evaluate_forces(&mut self) -> Result<(), Error> {
        debug_assert_eq!(self.interval.dt, 0.0, "this would kick the bodies again");
        self.bodies.reset_forces();
        self.links.update_targets(self.interval.end)?;
        self.accumulate_forces(self.interval);
        self.kick(self.interval.dt)
    }

    pub(super) fn copy_to_previous(&mut self) {
        self.bodies.copy_to_previous();
        self.links.connections.copy_to_previous();
    }
}

fn new_gravity(settings: &WorldSettings, bodies: &Bodies) -> Gravity {
    Gravity::new(settings.gravitational_constant, settings.gravity_accuracy, bodies)
}
