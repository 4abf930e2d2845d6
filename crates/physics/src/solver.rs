//! The solver: the state of a simulation, and one step of it.
//!
//! Start at [`Solver::step`], which lists the stages. Their functions follow it in the order in
//! which they run. [`forces`](crate::forces) says where a new force goes.

mod edits;
mod link_edits;
mod start;

use std::collections::BTreeSet;
use std::time::Duration;

use crate::definition::WorldSettings;
use crate::event::EventQueue;
use crate::forces::contacts::{Contacts, TrialStep};
use crate::forces::external::ExternalForces;
use crate::forces::gravity::Gravity;
use crate::forces::springs::SpringForces;
use crate::integrator::{free_rotation, rotation, velocity_verlet};
use crate::kinematic::{DragTarget, DrivenBodies, MouseJoint, tracking};
use crate::mechanism::Mechanisms;
use crate::rigid::{Linked, RigidContacts};
use crate::soft::{Softs, Surroundings};
use crate::storage::{Bodies, Links};
use crate::timestep::{DtLimit, MIN_SUSTAINED_DT, MotionBounds, StepController, StepInterval};
use crate::{Cause, Error, ObjectId, Part, Plane};

/// When contacts shorten a trial step that has driven bodies, it shrinks by at least this factor,
/// so that the retries end.
const RETRY_FACTOR: f64 = 0.9;

/// A simulation at the end of its latest step, which may be later than the world's current time.
#[derive(Clone, Debug)]
pub(crate) struct Solver {
    pub bodies: Bodies,
    pub links: Links,
    pub driven: DrivenBodies,
    pub drag_target: Option<DragTarget>,
    pub mouse_joint: Option<MouseJoint>,
    pub events: EventQueue,
    /// The latest step.
    pub interval: StepInterval,
    /// Whether any force can move a body or change a connection. If not, the world takes no steps,
    /// and uses [`coast`](Self::coast).
    pub needs_steps: bool,
    /// `Some` between an edit and the restart that must follow it.
    pub changes: Option<Changes>,

    settings: WorldSettings,
    /// Whether any body has ever been a gravity source.
    has_sources: bool,
    external: ExternalForces,
    gravity: Gravity,
    pub springs: SpringForces,
    pub contacts: Contacts,
    /// `None` in a world that can have no hard contact.
    pub rigid: Option<RigidContacts>,
    pub mechanisms: Mechanisms,
    pub softs: Softs,
    pub planes: Vec<Plane>,

    controller: StepController,
    /// Bounds on the motion at the end of the latest step.
    motion: MotionBounds,
    /// The limit for prescribed motion that declares no corners.
    polling_limit: DtLimit,
    /// The length of the latest step, up to any edit that cut it short.
    elapsed: f64,
    last_restart: Duration,
}

/// What the [edits] since the latest step have left out of date.
#[derive(Clone, Debug, Default)]
pub(crate) struct Changes {
    /// The bodies whose hard contacts must be found anew, and those among them that are new.
    pub reset: BTreeSet<usize>,
    added: BTreeSet<usize>,
    /// Whether a body was added or removed.
    has_other_bodies: bool,
    /// Whether that happened, or a body changed between free, fixed and driven.
    has_other_roles: bool,
    pub has_new_connections: bool,
    has_cuts: bool,
    /// Whether a joint was added or removed, or has other rows.
    pub has_other_joints: bool,
    /// Whether a body was held or released.
    has_other_freedom: bool,
    /// The soft bodies that are new, or whose nodes or connections have changed.
    soft_bodies: BTreeSet<usize>,
    /// The full length of the step that the edits cut short.
    cut_dt: f64,
}

impl Solver {
    /// Takes one step.
    ///
    /// After an error, `interval` is unchanged. The state at its end is then in the bodies'
    /// *previous* buffers, and their current ones are not valid.
    pub fn step(&mut self) -> Result<(), Error> {
        debug_assert!(self.changes.is_none(), "edits need a restart");

        // 1. Commit the last step's breaks and yields, and let resting bodies sleep.
        self.commit_connection_changes();
        self.update_sleep();

        // 2. Choose dt from each force's criterion.
        // 3. Set the kinematic targets and run the broad phase. Either may shorten dt.
        let interval = self
            .dt_from_criteria()
            .and_then(|dt| self.fit_step(dt))
            .and_then(|interval| self.links.look_ahead(interval.end).map(|()| interval))
            .inspect_err(|_| self.copy_to_previous())?;

        // 4. Kick the free bodies by half a step, and drift them by a whole one. Hard contacts
        //    and links correct the drift, so that nothing overlaps or comes apart.
        self.kick_and_drift(interval.dt);

        // 5. Move the driven bodies, the muscles and the servos to their targets.
        self.move_to_targets(interval)?;

        // 6. Accumulate the forces at the new positions. Hits and breaks are queued as events.
        self.accumulate_forces(interval);

        // 7. Kick by the other half step.
        self.kick(interval.dt)?;

        // 8. Resolve the impacts, and make the velocities agree with the hard contacts and the links.
        self.solve_velocities(interval);

        // 9. Advance the clock. The world delivers each event when its own time reaches it.
        self.finish_step(interval);
        Ok(())
    }

    fn commit_connection_changes(&mut self) {
        // The springs clear the list of breaks, so the contacts must read it first.
        let Self { bodies, links, mechanisms, .. } = self;
        self.contacts.commit_breaks(bodies, &links.connections);
        if let Some(rigid) = &mut self.rigid {
            rigid.commit_breaks(links);
        }
        self.softs.commit_breaks(links, bodies);
        mechanisms.commit_breaks(links, bodies);
        self.springs.commit_changes(&mut links.connections, bodies);
    }

    fn update_sleep(&mut self) {
        if let Some(rigid) = &mut self.rigid {
            let linked = Linked {
                links: &self.links,
                mechanisms: &mut self.mechanisms,
                softs: &mut self.softs,
            };
            rigid.update_sleep(&mut self.bodies, linked, self.elapsed);
            if let Some(joint) = &self.mouse_joint {
                rigid.wake(joint.body, &mut self.bodies);
            }
        }
    }

    /// The longest step that all criteria allow, apart from those in [`fit_step`](Self::fit_step).
    fn dt_from_criteria(&mut self) -> Result<f64, Error> {
        let Self { bodies, links, controller, motion, events, .. } = self;
        let now = self.interval.end;

        let mut limit = self.springs.stiffness_limit();
        limit.tighten(self.polling_limit);
        limit.tighten(self.external.dt_limit(bodies, motion, controller.dt_threshold()));
        limit.tighten(self.springs.speed_limit(
            &links.connections,
            bodies,
            motion,
            controller.dt(),
        ));
        controller.apply_limit(limit, now, events)?;

        // These apply to this step only.
        let tumbling_dt =
            controller.check_symmetric_limit(free_rotation::dt_limit(bodies), now, events)?;
        let gravity_dt =
            controller.check_symmetric_limit(self.gravity.dt_limit(bodies), now, events)?;
        let pull_limit = self.mouse_joint.map_or(DtLimit::NONE, |joint| joint.dt_limit(bodies));
        let pull_dt = controller.check_symmetric_limit(pull_limit, now, events)?;
        let link_limit = self.mechanisms.dt_limit(is_asleep(&self.rigid));
        let link_dt = controller.check_symmetric_limit(link_limit, now, events)?;
        let corner_dt = tracking::time_to_next_corner(links, self.driven.corners(), now);
        Ok(controller
            .dt()
            .min(tumbling_dt)
            .min(gravity_dt)
            .min(pull_dt)
            .min(link_dt)
            .min(corner_dt))
    }

    /// Shortens a trial step until it resolves the prescribed motion and overshoots no contact.
    /// Afterwards the driven bodies have their targets, and the broad phase covers the whole step.
    fn fit_step(&mut self, mut dt: f64) -> Result<StepInterval, Error> {
        let now = self.interval.end;
        loop {
            let trial = StepInterval::new(now, dt);
            if let Some(part) = self.set_kinematic_targets(trial)? {
                dt = 0.5 * trial.dt;
                if trial.dt > MIN_SUSTAINED_DT {
                    continue;
                }
                // Motion that even this step cannot resolve is a discontinuity, and is accepted.
                if self.controller.is_over_budget() {
                    return Err(Error::NoSaneStep {
                        time: now,
                        cause: Cause::Drive,
                        part,
                        needed: dt,
                    });
                }
            }
            let contact_dt = self.broad_phase(trial)?.min(self.find_hard_contacts(trial)?);
            let contact_dt = contact_dt.min(self.limit_spring_pairs(trial)?);
            if contact_dt >= trial.dt {
                return Ok(trial);
            }
            let shorter = StepInterval::new(now, contact_dt);
            if self.driven.is_empty() || shorter.end == trial.end {
                return Ok(shorter);
            }
            // A shorter step gives the driven bodies other targets, so it needs another trial.
            dt = contact_dt.min(RETRY_FACTOR * trial.dt);
        }
    }

    /// Returns a driven body, a muscle or a servo whose motion `trial` is too long to resolve, if any.
    fn set_kinematic_targets(&mut self, trial: StepInterval) -> Result<Option<Part>, Error> {
        let body = self.driven.set_targets(&mut self.bodies, trial)?;
        Ok(body.or(tracking::first_unresolved_link(&mut self.links, trial)?))
    }

    /// Finds the pairs that could touch during `trial`, and returns the longest step that they
    /// allow.
    fn broad_phase(&mut self, trial: StepInterval) -> Result<f64, Error> {
        if !self.contacts.can_collide() {
            return Ok(f64::INFINITY);
        }
        let Self { bodies, links: Links { connections, .. }, contacts, controller, .. } = self;
        let motion = self.driven.extend_bounds(self.motion);
        let list_limit =
            contacts.broad_phase(bodies, connections, trial.dt, motion.max_travel(trial.dt))?;
        let step = TrialStep {
            dt: trial.dt,
            dt_threshold: controller.dt_threshold(),
            jitter: controller.jitter(),
            motion,
            spring_sums: self.springs.stiffness_sums(),
            hard_forces: self.rigid.as_ref().map_or(&[], RigidContacts::hard_forces),
        };
        let (limit, approach_dt) = contacts.dt_limit(bodies, &step, list_limit);
        controller.apply_transient_limit(limit, trial.start, &mut self.events)?;
        Ok(limit.dt.min(approach_dt))
    }

    /// Finds the hard contacts that could act during `trial`, and returns the longest step that they
    /// allow.
    fn find_hard_contacts(&mut self, trial: StepInterval) -> Result<f64, Error> {
        let Some(rigid) = &mut self.rigid else { return Ok(f64::INFINITY) };
        let moving = self.driven.moving();
        let Self { bodies, links, planes, softs, .. } = self;
        loop {
            let (mut limit, impact_dt) =
                rigid.find_contacts(bodies, &links.connections, &moving, trial.dt)?;
            let mut to_wake = Vec::new();
            if !softs.is_empty() {
                let (tree, is_asleep) = (rigid.tree(), &|body| rigid.is_asleep(body));
                let around =
                    Surroundings { bodies, links, planes, tree, moving: &moving, is_asleep };
                limit.tighten(softs.find_contacts(around, trial.dt.min(limit.dt), &mut to_wake));
            }
            if to_wake.is_empty() {
                return Ok(self
                    .controller
                    .check_symmetric_limit(limit, trial.start, &mut self.events)?
                    .min(impact_dt));
            }
            to_wake.into_iter().for_each(|body| rigid.wake(body, bodies));
        }
    }

    /// Returns the longest step that the spring contacts outside the sphere kernels allow.
    fn limit_spring_pairs(&mut self, trial: StepInterval) -> Result<f64, Error> {
        let Some(rigid) = &mut self.rigid else { return Ok(f64::INFINITY) };
        let sums = self.contacts.stiffness_sums().unwrap_or(self.springs.stiffness_sums());
        let (limit, approach_dt) =
            rigid.spring_dt_limit(&self.bodies, trial.dt, self.controller.jitter(), sums);
        self.controller.apply_transient_limit(limit, trial.start, &mut self.events)?;
        Ok(limit.dt.min(approach_dt))
    }

    /// Also resets the force accumulators to the constant forces, and the torques to zero.
    fn kick_and_drift(&mut self, dt: f64) {
        self.contacts.record_travel(self.driven.extend_bounds(self.motion).max_travel(dt));
        let bodies = &mut self.bodies;
        let spin_changes = free_rotation::spin_changes(bodies, 0.5 * dt);
        bodies.swap_buffers();
        velocity_verlet::kick_and_drift(bodies, dt);
        rotation::kick_and_drift(bodies, dt);
        free_rotation::first_kick(bodies, &spin_changes);
        if let Some(rigid) = &mut self.rigid {
            self.softs.start_step();
            let linked = Linked {
                links: &self.links,
                mechanisms: &mut self.mechanisms,
                softs: &mut self.softs,
            };
            self.contacts.record_travel(rigid.solve_positions(bodies, linked, dt));
        }
        self.contacts.record_travel(self.mechanisms.solve_positions(
            bodies,
            &self.links,
            is_asleep(&self.rigid),
            dt,
        ));
        free_rotation::drift(bodies, dt);
    }

    fn move_to_targets(&mut self, interval: StepInterval) -> Result<(), Error> {
        self.driven.move_to_targets(&mut self.bodies);
        let Self { bodies, links, rigid, .. } = self;
        links.update_targets(interval.end)?;
        self.contacts.record_travel(self.mechanisms.follow_poses(
            bodies,
            links,
            is_asleep(rigid),
            interval.dt,
        ));
        self.softs.follow_poses(bodies, links, is_asleep(rigid));
        if let Some(rigid) = rigid {
            rigid.update_manifolds(bodies);
        }
        Ok(())
    }

    /// Adds every force at the end of `interval` to `bodies.force`. The order affects the rounding.
    ///
    /// The forces from [`tiles`](crate::tiles) are deferred: [`kick`](Self::kick) adds them, which
    /// saves a pass over the bodies.
    fn accumulate_forces(&mut self, interval: StepInterval) {
        let Self { bodies, links: Links { connections, .. }, events, .. } = self;
        self.external.add_forces(bodies);
        if let Some(joint) = &self.mouse_joint {
            joint.add_forces(bodies);
        }
        self.gravity.add_forces(bodies);
        self.springs.add_forces(connections, bodies, interval, events);
        self.softs.add_forces(bodies, is_asleep(&self.rigid));
        self.contacts.add_forces(bodies, interval, events);
        if let Some(rigid) = &mut self.rigid {
            rigid.add_spring_forces(bodies, interval, events);
        }
    }

    /// Completes the forces and the velocities, bounds the motion, and checks for overflow.
    fn kick(&mut self, dt: f64) -> Result<(), Error> {
        let Self { bodies, springs, contacts, .. } = self;
        self.driven.finish_step(bodies);
        let (motion, in_range) = velocity_verlet::kick(bodies, dt, |chunk, force| {
            springs.add_deferred_forces(chunk, force);
            contacts.add_deferred_forces(chunk, force);
        });
        let spins_in_range = rotation::kick(bodies, dt, |chunk, radius, torque| {
            contacts.add_deferred_torques(chunk, radius, torque);
        });
        free_rotation::second_kick(bodies, dt);
        self.motion = motion;
        if !(in_range && spins_in_range)
            && let Some(index) = velocity_verlet::first_overflowed_body(bodies)
        {
            return Err(Error::Overflow {
                time: self.interval.end,
                object: ObjectId::from_index(index),
            });
        }
        Ok(())
    }

    fn solve_velocities(&mut self, interval: StepInterval) {
        let Self { bodies, links, mechanisms, softs, rigid, motion, events, .. } = self;
        if let Some(rigid) = rigid {
            rigid.solve_velocities(
                (bodies, Linked { links, mechanisms, softs }),
                interval,
                motion,
                events,
            );
        }
        mechanisms.solve_velocities((bodies, links), is_asleep(rigid), interval, motion, events);
        softs.finish_step(links, is_asleep(rigid), interval, events);
    }

    fn finish_step(&mut self, interval: StepInterval) {
        debug_assert_eq!(interval.start, self.interval.end, "steps must be contiguous");
        self.controller.record_step(interval);
        self.springs.record_step();
        (self.interval, self.elapsed) = (interval, interval.dt);
    }
}

fn is_asleep(rigid: &Option<RigidContacts>) -> impl Fn(usize) -> bool + '_ {
    move |body| rigid.as_ref().is_some_and(|rigid| rigid.is_asleep(body))
}
