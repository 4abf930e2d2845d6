//! [`Softs`]: the stages that [`Solver::step`](crate::solver::Solver::step) calls.

use std::collections::BTreeSet;

use glam::DVec3;

use super::body::Soft;
use super::self_collision::Extent;
use super::shape_collision::Sample;
use crate::event::EventQueue;
use crate::storage::{Bodies, Links};
use crate::timestep::StepInterval;

#[derive(Clone, Debug, Default)]
pub(crate) struct Softs {
    /// By the index of the soft body. It is `None` for one that needs nothing here.
    pub all: Vec<Option<Soft>>,
    pub(super) near: NearElements,
    gravity: DVec3,
}

/// The pairs of elements that are near each other (a Verlet list).
#[derive(Clone, Debug, Default)]
pub(super) struct NearElements {
    /// Two soft bodies, and an element of each.
    pub pairs: Vec<[u32; 4]>,
    /// For each soft body that was awake when the list was made, where its nodes were. It is empty if
    /// the list is out of date.
    pub references: Vec<Vec<DVec3>>,
    pub extents: Vec<Vec<Extent>>,
    pub samples: Vec<Sample>,
}

impl Softs {
    pub fn new(gravity: DVec3) -> Self {
        Self { gravity, ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.all.iter().all(Option::is_none)
    }

    pub fn numbered(&self) -> impl Iterator<Item = (usize, &Soft)> {
        self.all.iter().enumerate().filter_map(|(index, soft)| Some((index, soft.as_ref()?)))
    }

    /// Builds the state of a soft body that is new, or whose nodes or connections have changed.
    pub fn rebuild(&mut self, index: usize, links: &Links, bodies: &Bodies) {
        self.all.resize_with(self.all.len().max(index + 1), || None);
        let old = self.all[index].take();
        self.all[index] = Soft::new(index, links, bodies, self.gravity, old);
        self.near = NearElements::default();
    }

    /// Drops the state of a soft body that was removed.
    pub fn remove(&mut self, index: usize) {
        self.all.get_mut(index).into_iter().for_each(|soft| *soft = None);
        self.near = NearElements::default();
    }

    /// Notes which other bodies are tied to each soft body.
    pub fn find_ties(&mut self, Links { connections, joints, soft_bodies }: &Links) {
        if self.is_empty() {
            return;
        }
        self.all.iter_mut().flatten().for_each(|soft| soft.tied.clear());
        let joined = joints
            .intact()
            .filter_map(|it| Some([joints.all[it].bodies[0]?, joints.all[it].bodies[1]?]));
        for [a, b] in connections.intact().map(|it| connections.ends(it)).chain(joined) {
            let [first, second] =
                [a, b].map(|body| soft_bodies.place_of(body).map(|place| place.0));
            for (index, other) in [(first, b), (second, a)].into_iter().filter(|_| first != second)
            {
                index
                    .and_then(|it| self.all.get_mut(it)?.as_mut())
                    .into_iter()
                    .for_each(|soft| _ = soft.tied.insert(other));
            }
        }
    }

    /// Follows a batch of edits, in which the `reset` bodies were added, removed or teleported.
    pub fn restart(&mut self, reset: &BTreeSet<usize>, bodies: &Bodies, links: &Links) {
        for soft in self.all.iter_mut().flatten() {
            if !reset.is_empty() {
                soft.contacts.forget(|body| reset.contains(&body));
            }
            soft.follow_poses(bodies, links);
        }
    }

    /// Takes the latest step's breaks out of the threads. Rebuilding a surface costs as much as several
    /// steps, so that waits until a usual step has passed.
    pub fn commit_breaks(&mut self, links: &Links, bodies: &Bodies) {
        for record in &links.connections.new_breaks {
            let Some((index, [node, _], direction)) =
                links.soft_bodies.place_of_connection(record.connection, &links.connections)
            else {
                continue;
            };
            if let Some(soft) =
                self.all.get_mut(index).and_then(Option::as_mut).filter(|it| {
                    it.topology.connections[node][direction] as usize == record.connection
                })
            {
                soft.threads.iter_mut().for_each(|threads| threads.cut(node, direction));
                soft.torn_for.get_or_insert(0.0);
            }
        }
        for index in 0..self.all.len() {
            if self.all[index]
                .as_ref()
                .is_some_and(|soft| soft.torn_for > Some(0.5 * soft.control.usual_dt))
            {
                self.rebuild(index, links, bodies);
            }
        }
    }

    pub fn start_step(&mut self) {
        self.all.iter_mut().flatten().for_each(|soft| soft.was_solved = false);
    }

    pub fn follow_poses(
        &mut self,
        bodies: &Bodies,
        links: &Links,
        is_asleep: impl Fn(usize) -> bool,
    ) {
        self.awake(is_asleep).for_each(|soft| soft.follow_poses(bodies, links));
    }

    pub fn add_forces(&mut self, bodies: &mut Bodies, is_asleep: impl Fn(usize) -> bool) {
        self.awake(is_asleep).for_each(|soft| soft.forces.add_forces(bodies));
    }

    pub fn finish_step(
        &mut self,
        links: &mut Links,
        is_asleep: impl Fn(usize) -> bool,
        interval: StepInterval,
        events: &mut EventQueue,
    ) {
        self.awake(is_asleep).for_each(|soft| soft.finish_step(links, interval, events));
    }

    /// The state of the soft body that `body` is a node of.
    #[inline]
    pub fn of_node(&self, body: usize, links: &Links) -> Option<&Soft> {
        self.all.get(links.soft_bodies.place_of(body)?.0)?.as_ref()
    }

    /// Whether `body` is a node that threads or contacts moved in the latest step.
    pub fn was_solved(&self, body: usize, links: &Links) -> bool {
        self.of_node(body, links).is_some_and(|soft| soft.was_solved)
    }

    pub fn thread_tension(&self, connection: usize, links: &Links) -> Option<f64> {
        let (index, [node, _], direction) =
            links.soft_bodies.place_of_connection(connection, &links.connections)?;
        Some(self.all.get(index)?.as_ref()?.threads.as_ref()?.tension(node, direction))
    }

    /// The force of all the surfaces' contacts on a body.
    pub fn force_on(&self, body: usize) -> DVec3 {
        self.all.iter().flatten().map(|soft| soft.contacts.force_on(body)).sum()
    }

    fn awake(&mut self, is_asleep: impl Fn(usize) -> bool) -> impl Iterator<Item = &mut Soft> {
        self.all.iter_mut().flatten().filter(move |soft| !is_asleep(soft.representative()))
    }
}
