//! [`Soft`]: the state of one rope, cloth or lattice, and its part in a solve.

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::contacts::Contacts;
use super::internal_forces::InternalForces;
use super::material::typical_load;
use super::stops::Stops;
use super::surface::Surface;
use super::thread_kernel::{Residual, Strain};
use super::threads::Threads;
use super::timestep_criterion::{FALL_TIME_FRACTION, StepControl};
use super::topology::{MISSING, Topology};
use crate::event::EventQueue;
use crate::storage::{Bodies, Law, Links, SpringMaterial};
use crate::timestep::{SHORT_STEP, StepInterval};
use crate::{ConnectionId, EventKind, ObjectId, Part};

/// The solver's tolerance, as a fraction of √(acceleration·spacing). A cloth has far more to solve.
const TOLERANCE: f64 = 1e-3;
const CLOTH_TOLERANCE: f64 = 2e-3;
/// What rolls on a cloth or a lattice kneads it, and so comes to rest. A rope may drive a pulley, and
/// has none.
const ROLLING_RESISTANCE: f64 = 0.05;
const RECENT_DT_DECAY: f64 = 0.9;

#[derive(Clone, Debug)]
pub(crate) struct Soft {
    pub(super) topology: Topology,
    /// Its free bodies, of which it has at least one, and their mass.
    pub free_bodies: Vec<u32>,
    pub mass: f64,
    /// Its least distance between nodes, and its longest side.
    pub spacing: f64,
    pub size: f64,
    /// The speed of a fall through half its spacing.
    speed_scale: f64,
    /// Half its thickness.
    pub(super) radius: f64,
    /// Whether it was given no stiffness.
    pub holds_shape: bool,
    pub has_muscles: bool,
    pub(super) threads: Option<Threads>,
    pub(super) surface: Surface,
    pub(super) stops: Stops,
    pub(super) forces: InternalForces,
    pub(super) contacts: Contacts,
    /// The other bodies that are tied to its nodes.
    pub(super) tied: FxHashSet<usize>,
    /// The shapes that were near it in its latest step, and a node of each soft body that was.
    pub near_shapes: Vec<u32>,
    pub near_nodes: Vec<u32>,
    pub(super) control: StepControl,
    longest_thread: f64,
    recent_dt: f64,
    strain: Strain,
    is_sinking: bool,
    /// Whether the contact solver moved it in the latest step.
    pub(super) was_solved: bool,
    /// The time since a connection broke that the surface still has.
    pub(super) torn_for: Option<f64>,
    has_warned: bool,
}

impl Soft {
    /// Returns `None` if there is nothing to simulate. `old` is the same body before a change.
    pub(super) fn new(
        index: usize,
        links: &Links,
        bodies: &Bodies,
        gravity: DVec3,
        old: Option<Self>,
    ) -> Option<Self> {
        let data = Some(&links.soft_bodies.all[index]).filter(|data| data.has_extent())?;
        let topology = Topology::new(index, links, bodies);
        let free_bodies = Vec::from_iter(
            topology.nodes().filter(|it| bodies.is_free(it.1)).map(|it| it.1 as u32),
        );
        let masses = || free_bodies.iter().map(|&body| bodies.mass[body as usize]);
        let (node_mass, load) = (masses().reduce(f64::min)?, typical_load(gravity));
        let (spacing, size, radius) =
            (data.spacing(), data.size.max_element(), 0.5 * data.thickness.unwrap_or(0.0));
        let materials = || {
            topology
                .connections
                .iter()
                .flatten()
                .filter(|&&it| it != MISSING)
                .map(|&it| &links.connections.material[it as usize])
        };
        let holds_shape = materials().any(|it| !matches!(it.law, Law::Spring | Law::DefaultSpring));
        let has_muscles = materials().any(|it| it.is_muscle);
        let length = |&it: &u32| match links.connections.material[it as usize] {
            SpringMaterial { law: Law::Thread, is_muscle: false, .. } => {
                1.01 * links.connections.rest_length[it as usize]
            }
            _ => f64::INFINITY,
        };
        let longest_thread = topology
            .connections
            .iter()
            .flatten()
            .filter(|&&it| it != MISSING)
            .map(length)
            .fold(0.0, f64::max);
        if !holds_shape && radius == 0.0 {
            return None;
        }
        let mut soft = Self {
            mass: masses().sum(),
            free_bodies,
            spacing,
            size,
            speed_scale: (load * spacing).sqrt(),
            radius,
            holds_shape,
            has_muscles,
            threads: Threads::new(&topology, &links.connections, bodies, node_mass * load),
            surface: if radius > 0.0 { Surface::new(&topology) } else { Surface::default() },
            stops: if holds_shape {
                Stops::new(&topology, &links.connections, data.spacings(), data.is_right_handed)
            } else {
                Stops::default()
            },
            forces: if holds_shape {
                InternalForces::new(&topology, bodies, node_mass, [spacing, size], load)
            } else {
                InternalForces::default()
            },
            topology,
            contacts: Contacts::default(),
            tied: FxHashSet::default(),
            near_shapes: Vec::new(),
            near_nodes: Vec::new(),
            control: StepControl::new(FALL_TIME_FRACTION * (spacing / load).sqrt()),
            longest_thread,
            recent_dt: 0.0,
            strain: Strain::default(),
            is_sinking: false,
            was_solved: false,
            torn_for: None,
            has_warned: false,
        };
        if let Some(old) = old {
            soft.threads
                .iter_mut()
                .zip(&old.threads)
                .for_each(|(threads, old)| threads.inherit(old));
            (soft.contacts, soft.tied, soft.control, soft.has_warned) =
                (old.contacts, old.tied, old.control, old.has_warned);
            (soft.near_shapes, soft.near_nodes) = (old.near_shapes, old.near_nodes);
        }
        soft.follow_poses(bodies, links);
        soft.surface.cover_path(bodies, 0.0, 2.0 * radius, f64::INFINITY);
        Some(soft)
    }

    /// The body that stands for it in islands.
    pub fn representative(&self) -> usize {
        self.free_bodies[0] as usize
    }

    /// The pinned or driven nodes.
    pub fn supports<'a>(&'a self, bodies: &'a Bodies) -> impl Iterator<Item = usize> + 'a {
        self.topology.nodes().map(|it| it.1).filter(|&body| !bodies.is_free(body))
    }

    pub fn has_threads(&self) -> bool {
        self.threads.is_some()
    }

    /// The cost of a sweep, in contacts. If it is 0, there is nothing to solve.
    pub fn work(&self) -> usize {
        self.contacts.len() + if self.has_threads() { self.free_bodies.len() } else { 0 }
    }

    /// About the highest speed of it, or of a shape near it.
    pub fn typical_speed(&self, bodies: &Bodies) -> f64 {
        let of_shapes =
            self.near_shapes.iter().map(|&body| bodies.velocity[body as usize].length());
        self.speed_scale
            + self
                .surface
                .patches
                .iter()
                .map(|patch| patch.max_speed)
                .chain(of_shapes)
                .fold(0.0, f64::max)
    }

    /// An upper bound on the length of any connection.
    pub(super) fn longest_edge(&self) -> f64 {
        self.longest_thread * (1.0 + self.strain.stretch.max(0.0))
    }

    pub fn tolerance(&self) -> f64 {
        self.speed_scale * if self.has_threads() { CLOTH_TOLERANCE } else { TOLERANCE }
    }

    pub(super) fn follow_poses(&mut self, bodies: &Bodies, links: &Links) {
        if let Some(threads) = &mut self.threads {
            self.strain = threads.follow(&bodies.position, &links.connections);
        }
    }

    /// Applies its lasting forces for the first or the second half of a step.
    pub fn warm_start(&mut self, bodies: &mut Bodies, dt: f64, is_second: bool) {
        if let Some(threads) = &mut self.threads {
            threads.warm_start(&mut bodies.velocity, dt, if is_second { dt } else { 0.5 * dt });
        }
        self.contacts.warm_start(bodies, dt, (!is_second).then_some(self.control.usual_dt));
        if self.topology.grid.rank() > 1 {
            self.contacts.resist_rolling(bodies, ROLLING_RESISTANCE, 0.5 * dt);
        }
        self.was_solved = true;
    }

    /// One sweep of the threads. `at_end` corrects the lengths that the drift would leave.
    pub fn relax_threads(
        &mut self,
        bodies: &mut Bodies,
        at_end: bool,
        dt: f64,
        is_forward: bool,
    ) -> Residual {
        let Some(threads) = self.threads.as_mut().filter(|_| !(at_end && self.control.is_futile()))
        else {
            return Residual::default();
        };
        threads.relax(
            &mut bodies.velocity,
            at_end.then_some(&bodies.previous.position),
            dt,
            is_forward,
        )
    }

    pub fn relax_contacts(
        &mut self,
        bodies: &mut Bodies,
        max_impulse: f64,
        with_friction: bool,
        is_forward: bool,
    ) -> Residual {
        self.contacts.relax(bodies, max_impulse, with_friction, is_forward)
    }

    pub fn for_each_impulse(&mut self, visit: &mut impl FnMut(&mut [f64])) {
        self.threads
            .iter_mut()
            .flat_map(|it| &mut it.impulses)
            .for_each(|impulses| visit(&mut impulses.0));
        self.contacts.for_each_impulse(visit);
    }

    /// The bodies must have the velocities of the drift.
    pub fn finish_drift(&mut self, bodies: &Bodies, dt: f64) {
        self.is_sinking = self.contacts.follow_drift(bodies, dt);
    }

    /// Keeps the forces, tears what is overloaded, and chooses the next step.
    pub(super) fn finish_step(
        &mut self,
        links: &mut Links,
        interval: StepInterval,
        events: &mut EventQueue,
    ) {
        let (dt, min_hit_speed) = (interval.dt, events.min_hit_speed);
        let duration = dt.max(SHORT_STEP * self.recent_dt);
        self.recent_dt = dt.max(RECENT_DT_DECAY * self.recent_dt);
        self.contacts.store_forces(dt, duration, |partner, node, speed| {
            if speed > min_hit_speed {
                let (object, partner) = match partner.body {
                    Some(body) => (body.min(node), Part::object(body.max(node))),
                    None => (node, partner.part),
                };
                events.push(
                    interval.end,
                    EventKind::Hit { object: ObjectId::from_index(object), partner, speed },
                );
            }
        });
        self.torn_for = self.torn_for.map(|time| time + dt);
        let swing = self.threads.as_mut().map_or(0.0, |threads| {
            threads.store_tensions(self.contacts.held_nodes(), dt, duration)
        });
        self.control.update(dt, self.strain, swing, std::mem::take(&mut self.is_sinking));
        let Some(threads) = &self.threads else { return };
        if self.control.is_futile() && !std::mem::replace(&mut self.has_warned, true) {
            let worst = threads.most_stretched().map(Part::connection);
            worst
                .into_iter()
                .for_each(|part| events.push(interval.end, EventKind::CannotHold(part)));
        }
        for connection in threads.overloaded(&links.connections) {
            links.connections.snap(connection, interval.end);
            events.push(interval.end, EventKind::Break(ConnectionId::from_index(connection)));
        }
    }
}
