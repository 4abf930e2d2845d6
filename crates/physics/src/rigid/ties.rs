//! The pairs of bodies that do not collide, because they have a connection or a joint.

use rustc_hash::FxHashSet;

use super::collision::Partner;
use crate::collections::Buckets;
use crate::storage::{Connections, Joints};

#[derive(Clone, Debug, Default)]
pub(super) struct Ties {
    /// From [`Connections::adjacency`].
    pub adjacency: Buckets<u32>,
    /// The lower body comes first.
    joined: FxHashSet<[u32; 2]>,
}

impl Ties {
    pub fn list_joints(&mut self, joints: &Joints) {
        let ends = joints
            .intact()
            .filter_map(|it| Some((joints.all[it].bodies[0]?, joints.all[it].bodies[1]?)));
        self.joined = ends.map(|(a, b)| [a.min(b) as u32, a.max(b) as u32]).collect();
    }

    pub fn has(&self, body: usize, partner: Partner, connections: &Connections) -> bool {
        partner.body().is_some_and(|other| {
            let ends = [body.min(other) as u32, body.max(other) as u32];
            self.joined.contains(&ends)
                || connections
                    .between(&self.adjacency, ends)
                    .any(|connection| !connections.broken[connection])
        })
    }
}
