//! Changes to the joints and the soft bodies of a running simulation, and what they need at a restart.

use super::{Changes, Solver};
use crate::Joint;
use crate::soft::choose_materials;
use crate::storage::SoftBodyData;

impl Solver {
    pub fn add_joint(&mut self, joint: Joint) {
        // Jointed spheres leave the kernels for spring contacts.
        let has_other_contacts = self.has_spring_surfaces();
        for body in [joint.first, Some(joint.last)].into_iter().flatten().map(|id| id.index()) {
            if has_other_contacts { self.reset_contacts(body) } else { self.disturb(body) }
        }
        self.links.joints.insert(joint, &mut self.bodies, self.interval.end);
        let changes = self.changes_mut();
        changes.has_other_joints = true;
        changes.has_other_roles |= has_other_contacts;
    }

    pub fn remove_joint(&mut self, joint: usize) {
        self.disturb_joint(joint);
        self.links.joints.remove(joint);
        self.changes_mut().has_other_joints = true;
    }

    pub fn set_motor(&mut self, joint: usize, motor: Option<f64>, strength: f64) {
        self.disturb_joint(joint);
        let had_servo = self.links.joints.servos.remove(&joint).is_some();
        let data = &mut self.links.joints.all[joint];
        // A new speed alone leaves the rows as they are.
        let has_other_rows = had_servo
            || (data.motor.is_some(), data.strength.is_finite())
                != (motor.is_some(), strength.is_finite());
        (data.motor, data.strength) = (motor, strength);
        self.changes_mut().has_other_joints |= has_other_rows;
    }

    /// Its parts must have been added.
    pub fn add_soft_body(&mut self, data: SoftBodyData) {
        data.nodes.iter().for_each(|node| self.reset_contacts(node.index()));
        let index = self.links.soft_bodies.insert(data, &self.bodies);
        choose_materials(index, &mut self.links, &mut self.bodies, self.settings.gravity);
        let changes = self.changes_mut();
        changes.soft_bodies.insert(index);
        changes.has_new_connections = true;
    }

    pub fn remove_soft_body(&mut self, index: usize) {
        let nodes = std::mem::take(&mut self.links.soft_bodies.all[index].nodes);
        for body in Vec::from_iter(nodes.into_iter().filter_map(|id| self.bodies.index(id).ok())) {
            self.remove_body(body);
        }
        self.links.soft_bodies.remove(index);
        self.softs.remove(index);
    }

    /// Notes that `body`, or one of its connections, is about to change. If it is a node, its soft body
    /// must be rebuilt.
    pub(super) fn touch_node(&mut self, body: usize) {
        let Some((index, _)) = self.links.soft_bodies.place_of(body) else { return };
        if self.changes_mut().soft_bodies.insert(index)
            && let Some(soft) = self.softs.of_node(body, &self.links)
        {
            self.disturb(soft.representative());
        }
    }

    /// Wakes what is tied to a body that is about to be moved or removed, or hangs on it.
    pub(super) fn disturb_linked(&mut self, body: usize) {
        if self.mechanisms.is_empty() && self.softs.is_empty() {
            return;
        }
        let links = &self.links;
        let connected =
            links.connections.of_body(body, 0..=u32::MAX).flat_map(|it| links.connections.ends(it));
        let joined =
            links.joints.of_body(body).flat_map(|it| links.joints.all[it].bodies).flatten();
        let resting = self.softs.numbered().filter(|it| it.1.near_shapes.contains(&(body as u32)));
        for other in
            Vec::from_iter(connected.chain(joined).chain(resting.map(|it| it.1.representative())))
        {
            self.disturb(other);
        }
    }

    fn disturb_joint(&mut self, joint: usize) {
        self.links.joints.all[joint]
            .bodies
            .into_iter()
            .flatten()
            .for_each(|body| self.disturb(body));
    }

    /// Rebuilds the mechanisms and the soft bodies that the edits have changed.
    pub(super) fn rebuild_linked(&mut self, changes: &Changes) {
        let Self { bodies, links, mechanisms, softs, .. } = self;
        changes.soft_bodies.iter().for_each(|&index| softs.rebuild(index, links, bodies));
        let has_other_links =
            changes.has_new_connections || changes.has_cuts || changes.has_other_joints;
        if has_other_links || changes.has_other_freedom {
            mechanisms.rebuild(links, bodies);
            softs.find_ties(links);
        }
    }
}
