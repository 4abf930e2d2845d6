//! Changes to a running simulation.
//!
//! [`Solver::begin_edits`] comes first. Each edit then changes only the parts that it names, and
//! notes in [`Changes`] what else is out of date. One [restart](Solver::restart) deals with all
//! that before the next step, so a batch of edits costs one pass over the world.

use std::time::Duration;

use glam::DVec3;

use super::{Changes, Solver};
use crate::definition::{Corners, Surface, TimeFunction};
use crate::kinematic::{DragTarget, MouseJoint, drag_target, linear_move};
use crate::timestep::StepInterval;
use crate::{Connection, Object, State};

impl Solver {
    /// Ends the latest step at `now`. The bodies and connections must be in their state of then.
    pub fn begin_edits(&mut self, now: Duration) {
        let cut = std::mem::replace(&mut self.interval, StepInterval::instant(now));
        if cut.dt > 0.0 {
            self.elapsed = (now - cut.start).as_secs_f64();
        }
        if let Some(rigid) = self.rigid.as_mut().filter(|_| now < cut.end) {
            rigid.undo_impacts(&self.bodies);
        }
        self.events.truncate(now);
        self.commit_connection_changes();
        // The restart meets the same error, and returns it.
        _ = self.links.update_targets(now);
        self.changes = Some(Changes { cut_dt: cut.dt, ..Changes::default() });
    }

    /// Adds a validated object, whose centre of mass is in the state `start`.
    pub fn add_body(&mut self, mut object: Object, start: State) {
        object.surface = object.surface.or(&self.settings.surface);
        let body = self.bodies.insert(&object, start);
        self.external.add_body(&mut self.bodies, body);
        self.driven.insert_object(body, &object, start);
        self.has_sources |= object.is_source;
        self.disturb(body);
        let changes = self.changes_mut();
        changes.added.insert(body);
        changes.reset.insert(body);
        (changes.has_other_bodies, changes.has_other_roles) = (true, true);
    }

    /// Removes a body, with its connections and joints.
    pub fn remove_body(&mut self, body: usize) {
        let held = self.drag_target.map(|it| it.body).or(self.mouse_joint.map(|it| it.body));
        if held == Some(body) {
            self.release();
        }
        for connection in Vec::from_iter(self.links.connections.of_body(body, 0..=u32::MAX)) {
            self.remove_connection(connection);
        }
        for joint in Vec::from_iter(self.links.joints.of_body(body)) {
            self.remove_joint(joint);
        }
        self.touch_node(body);
        self.reset_contacts(body);
        self.links.soft_bodies.forget_node(body);
        self.driven.remove(body);
        self.external.set_torque(body, DVec3::ZERO);
        self.bodies.remove(body);
        let changes = self.changes_mut();
        (changes.has_other_bodies, changes.has_other_roles) = (true, true);
    }

    pub fn add_connection(&mut self, connection: Connection) {
        let [a, b] = connection.ends.map(|end| end.index());
        self.links.connections.insert(connection, &self.bodies, self.interval.end);
        self.disturb(a);
        self.disturb(b);
        self.changes_mut().has_new_connections = true;
    }

    pub fn cut(&mut self, connection: usize) {
        if !std::mem::replace(&mut self.links.connections.broken[connection], true) {
            for end in self.links.connections.ends(connection) {
                self.disturb(end);
                self.touch_node(end);
            }
            self.changes_mut().has_cuts = true;
        }
    }

    pub fn remove_connection(&mut self, connection: usize) {
        self.cut(connection);
        self.links.connections.remove(connection);
    }

    /// Sets the velocity and the spin of a free body.
    pub fn set_motion(&mut self, body: usize, velocity: DVec3, spin: DVec3) {
        self.disturb(body);
        self.set_state(body, State { velocity, spin, ..self.bodies.state(body) });
    }

    /// Moves a free or fixed body, which hits nothing on the way.
    pub fn teleport(&mut self, body: usize, state: State) {
        self.reset_contacts(body);
        self.set_state(body, state);
    }

    pub fn set_surface(&mut self, body: usize, surface: Surface) {
        self.reset_contacts(body);
        self.bodies.surface.put(body, surface);
        // A new surface may need another kind of contact, as a new body may.
        let changes = self.changes_mut();
        changes.added.insert(body);
        changes.has_other_roles = true;
    }

    /// Whether the steady force on `body`, apart from its weight, is `force`.
    pub fn has_force(&self, body: usize, force: DVec3) -> bool {
        let set_aside = self.rigid.as_ref().and_then(|rigid| rigid.force_set_aside(body));
        set_aside.unwrap_or(self.bodies.constant_force[body])
            == force + self.external.weight(&self.bodies, body)
    }

    pub fn set_force(&mut self, body: usize, force: DVec3) {
        self.disturb(body);
        self.bodies.constant_force[body] = force + self.external.weight(&self.bodies, body);
        self.needs_steps = true;
    }

    pub fn torque(&self, body: usize) -> DVec3 {
        self.external.torque(body)
    }

    pub fn set_torque(&mut self, body: usize, torque: DVec3) {
        self.disturb(body);
        self.bodies.enable_rotation();
        self.external.set_torque(body, torque);
        self.needs_steps = true;
    }

    /// Drives a fixed or driven body from one pose of its origin to another, which it reaches at
    /// the time `arrival`.
    pub fn move_to(&mut self, body: usize, [from, to]: [State; 2], arrival: Duration) {
        let (now, was_fixed) = (self.interval.end, self.driven.output(body).is_none());
        if was_fixed || arrival == now {
            self.reset_contacts(body);
        }
        self.changes_mut().has_other_roles |= was_fixed;
        let (path, corners) = linear_move::path(from, to, [now, arrival]);
        let center = self.bodies.center_of_mass(body);
        let start = path.evaluate(now).of_point(center);
        self.bodies.active.pin(body);
        self.bodies.set_state(body, start);
        self.driven.insert(body, (path, Some(corners)), center, start);
    }

    /// Makes the origin of `body` follow `point`, and releases any other body.
    pub fn drag(&mut self, body: usize, point: DVec3) {
        let held = self.drag_target.filter(|target| target.body == body);
        let was_free = held.map_or(self.bodies.is_free(body), |target| target.was_free);
        if held.is_none() {
            self.release();
            self.set_free(body, false);
            self.bodies.active.pin(body);
        }
        self.drag_target = Some(DragTarget { body, point, was_free });
        self.bodies.spin[body] = DVec3::ZERO;
        let start = self.bodies.state(body);
        // Planes act only on free bodies, and one that was released deep in the floor would be shot
        // out.
        let center = point + self.bodies.center_offset(body, start.rotation).unwrap_or_default();
        let point = if was_free { self.project_out_of_planes(body, center) } else { center };
        let since = self.interval.end;
        let path = TimeFunction::new(move |time: Duration| {
            drag_target::trajectory(start, point, time.saturating_sub(since))
        });
        self.driven.insert(body, (path, Some(Corners::new(|_| None))), DVec3::ZERO, start);
        self.driven.set_interacting(body);
    }

    /// Starts to pull a free body, and releases any other.
    pub fn pull(&mut self, joint: MouseJoint) {
        self.release();
        self.disturb(joint.body);
        self.bodies.enable_rotation();
        (self.mouse_joint, self.needs_steps) = (Some(joint), true);
    }

    /// Makes the held body, if any, free or fixed again.
    pub fn release(&mut self) {
        if let Some(joint) = self.mouse_joint.take() {
            self.disturb(joint.body);
        }
        let Some(DragTarget { body, was_free, .. }) = self.drag_target.take() else { return };
        self.driven.remove(body);
        self.set_free(body, was_free);
        if !was_free {
            self.bodies.set_state(body, self.bodies.state(body).with_velocity(DVec3::ZERO));
        }
    }

    fn set_state(&mut self, body: usize, state: State) {
        self.bodies.set_state(body, state);
        if state.spin != DVec3::ZERO {
            self.bodies.enable_rotation();
            self.needs_steps |= self.bodies.is_anisotropic(body);
        }
    }

    fn set_free(&mut self, body: usize, free: bool) {
        self.reset_contacts(body);
        self.touch_node(body);
        self.bodies.set_free(body, free);
        let changes = self.changes_mut();
        (changes.has_other_roles, changes.has_other_freedom) = (true, true);
    }

    /// Wakes `body`, and keeps it from falling asleep at once. Call this before changing it.
    pub(super) fn disturb(&mut self, body: usize) {
        self.bodies.active.activate(body);
        if let Some(rigid) = &mut self.rigid {
            rigid.disturb(body, &mut self.bodies);
        }
    }

    /// Wakes `body` and all that may rest on it, and has its hard contacts found anew. Call this
    /// before changing it.
    pub(super) fn reset_contacts(&mut self, body: usize) {
        self.disturb(body);
        self.disturb_linked(body);
        // If it is listed already, it is no longer where the broad phase has it.
        if self.changes_mut().reset.insert(body)
            && let Some(rigid) = &mut self.rigid
        {
            rigid.disturb_neighbours(body, &mut self.bodies);
        }
    }

    pub(super) fn changes_mut(&mut self) -> &mut Changes {
        self.changes.as_mut().expect("edits have begun")
    }

    /// Moves a centre of mass for `body` out of each plane in turn. In a sharp corner one plane
    /// pushes it into the next, so this iterates, and may not fully converge.
    fn project_out_of_planes(&self, body: usize, center: DVec3) -> DVec3 {
        const ITERATIONS: usize = 32;
        let (shape, rotation) = (self.bodies.shape(body), self.bodies.rotation[body]);
        (0..ITERATIONS).flat_map(|_| &self.planes).fold(center, |center, plane| {
            let reach = shape.extent_along(rotation.inverse() * -plane.up);
            center + plane.up * (reach - plane.signed_distance(center)).max(0.0)
        })
    }
}
