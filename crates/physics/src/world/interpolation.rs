//! The state at the world's current time, which may lie within the solver's latest step.

use glam::DVec3;

use super::World;
use crate::State;
use crate::forces::springs;
use crate::integrator::hermite::{self, Constrained, lerp};
use crate::mechanism::LinkId;
use crate::solver::Solver;
use crate::storage::{Joints, Law, Links};

impl World {
    /// The state as users see it: the position is that of the shape's origin.
    pub(super) fn public_state(&self, index: usize) -> State {
        let mut state = self.current_state(index);
        if let Some(offset) = self.solver.bodies.center_offset(index, state.rotation) {
            state.position -= offset;
        }
        state
    }

    /// The state of the centre of mass.
    pub(super) fn current_state(&self, index: usize) -> State {
        let bodies = &self.solver.bodies;
        if bodies.is_free(index) {
            hermite::interpolate(
                bodies,
                index,
                self.constrained(index),
                self.fraction,
                self.solver.interval.dt,
            )
        } else {
            self.solver.driven.output(index).unwrap_or_else(|| bodies.state(index))
        }
    }

    /// A body that links or a surface jerked goes in a straight line, which cannot pass through anything.
    fn constrained(&self, index: usize) -> Constrained {
        let Solver { bodies, links, rigid, mechanisms, softs, .. } = &self.solver;
        let (is_smooth, imbalance) =
            mechanisms.record_of(index).unwrap_or((true, Default::default()));
        let straight = || {
            (!is_smooth || softs.was_solved(index, links))
                .then(|| (bodies.state(index), DVec3::ZERO))
        };
        Constrained {
            smooth_end: rigid
                .as_ref()
                .and_then(|it| it.smooth_end(index, bodies))
                .or_else(straight),
            imbalance,
        }
    }

    pub(super) fn current_force(&self, index: usize) -> DVec3 {
        let bodies = &self.solver.bodies;
        let force = lerp(bodies.previous.force[index], bodies.force[index], self.fraction);
        let rigid = self.solver.rigid.as_ref();
        if rigid.is_some_and(|rigid| rigid.is_asleep(index)) {
            return force;
        }
        force
            + rigid.map_or(DVec3::ZERO, |rigid| rigid.force_on(index))
            + self.force_of_links(index)
    }

    /// The force of the joints, rods, strings and surfaces on a body.
    fn force_of_links(&self, index: usize) -> DVec3 {
        let Solver { links: Links { connections, joints, .. }, mechanisms, softs, .. } =
            &self.solver;
        if mechanisms.is_empty() && softs.is_empty() {
            return DVec3::ZERO;
        }
        let exact = connections
            .of_body(index, 0..=u32::MAX)
            .filter(|&it| !connections.material[it].law.is_spring());
        let pulls = exact.map(|connection| {
            let state = |body| self.current_state(body);
            let span =
                connections.span(connection, |it| state(it).position, |it| state(it).rotation);
            span.wrench(
                usize::from(connections.ends(connection)[1] == index),
                self.current_tension(connection),
            )
            .linear
        });
        let sign =
            |joint: usize| if joints.all[joint].bodies[1] == Some(index) { 1.0 } else { -1.0 };
        let of_joints =
            joints.of_body(index).map(|joint| self.current_joint(joint).force * sign(joint));
        pulls.chain(of_joints).sum::<DVec3>() + softs.force_on(index)
    }

    pub(super) fn current_rest_length(&self, connection: usize) -> f64 {
        let [start, end] = self.solver.links.connections.rest_lengths(connection);
        lerp(start.length, end.length, self.fraction)
    }

    /// A connection that breaks later in the step still counts as intact.
    pub(super) fn is_broken_now(&self, connection: usize) -> bool {
        let connections = &self.solver.links.connections;
        connections.broken[connection]
            && connections.new_break(connection).is_none_or(|record| record.time <= self.now)
    }

    pub(super) fn current_tension(&self, connection: usize) -> f64 {
        if self.is_broken_now(connection) {
            return 0.0;
        }
        let connections = &self.solver.links.connections;
        match connections.material[connection].law {
            Law::Exact => {
                return self
                    .solver
                    .mechanisms
                    .load(LinkId::Connection(connection), self.fraction)
                    .1;
            }
            Law::Thread => {
                return self
                    .solver
                    .softs
                    .thread_tension(connection, &self.solver.links)
                    .unwrap_or(0.0);
            }
            Law::Spring | Law::DefaultSpring | Law::FirmSpring => {}
        }
        let [start, end] = springs::tensions(connections, &self.solver.bodies, connection);
        let Some(record) = connections.new_break(connection) else {
            return lerp(start, end, self.fraction);
        };
        // The tension runs linearly from the start of the step to its value at the break.
        start
            + (record.tension - start)
                * (self.fraction / self.solver.interval.fraction(record.time))
    }

    /// Sets the solver's bodies and connections back to the current time. Contacts keep their
    /// state, which is ahead by at most one of their short steps.
    pub(super) fn rewind(&mut self) {
        let bodies = &self.solver.bodies;
        for index in Vec::from_iter(bodies.active.ranges(bodies.len())).into_iter().flatten() {
            let state = self.current_state(index);
            self.solver.bodies.set_state(index, state);
        }
        for index in 0..self.solver.links.connections.new_yields.len() {
            let connection = self.solver.links.connections.new_yields[index].connection;
            let rest_length = self.current_rest_length(connection);
            self.solver.links.connections.undo_yield(connection, rest_length);
        }
        let connections = &mut self.solver.links.connections;
        for undone in connections.new_breaks.extract_if(.., |record| record.time > self.now) {
            connections.broken[undone.connection] = false;
        }
        let Joints { all, new_breaks, .. } = &mut self.solver.links.joints;
        for &joint in &*new_breaks {
            all[joint].broken_at.take_if(|time| *time > self.now);
        }
    }
}
