//! The forces in the links, and what the dense output needs.

use glam::{DQuat, DVec3};

use super::all::Mechanisms;
use super::joint_geometry::JointPose;
use super::link::LinkId;
use crate::JointKind;
use crate::storage::Joints;
use crate::twist::Twist;

impl Mechanisms {
    /// The load on a link's last body, which for a joint is about its anchor, and the force in its first row, at
    /// `fraction` of the latest step. A link with no free body has none.
    pub fn load(&self, id: LinkId, fraction: f64) -> (Twist, f64) {
        let Some(&(index, place)) = self.link_places.get(&id) else { return Default::default() };
        let (mechanism, link) = (&self.all[index], &self.all[index].links[place]);
        let force = |row: usize| {
            let condition = &mechanism.conditions[row];
            let force = condition.force + condition.trend * (2.0 * fraction - 1.0);
            if condition.role.is_one_sided() { force.max(0.0) } else { force }
        };
        let Twist { linear, angular } = mechanism.load(link, force);
        let arm = mechanism.system.members[link.ends[1]].rotation * link.last_anchor;
        (Twist { linear, angular: angular - arm.cross(linear) }, force(link.rows.start))
    }

    /// For a body in a mechanism: whether its latest step was smooth, and its
    /// [imbalance](crate::integrator::hermite::Constrained::imbalance).
    pub fn record_of(&self, body: usize) -> Option<(bool, Twist)> {
        let &(index, place) = self.body_places.get(&body)?;
        let mechanism = &self.all[index];
        Some((
            mechanism.is_smooth,
            if mechanism.is_smooth { mechanism.records[place].imbalance } else { Twist::default() },
        ))
    }

    /// The energy k·x²/2 in the springs of the joints that `is_intact` accepts.
    pub fn potential_energy(
        joints: &Joints,
        pose: impl Fn(usize) -> (DVec3, DQuat),
        is_intact: impl Fn(usize) -> bool,
    ) -> f64 {
        let sprung = joints
            .all
            .iter()
            .enumerate()
            .filter(|(index, joint)| joint.stiffness > 0.0 && is_intact(*index));
        sprung.fold(0.0, |sum, (_, joint)| {
            let pose = JointPose::new(
                joint,
                joint.bodies.map(|body| body.map_or((DVec3::ZERO, DQuat::IDENTITY), &pose)),
            );
            let offset = if joint.kind == JointKind::Ball {
                pose.rotation_vector().length()
            } else {
                pose.position(joint.angle).0
            };
            sum + 0.5 * joint.stiffness * offset * offset
        })
    }
}
