//! Which nodes and connections of a soft body are left, and which pieces they form.

use crate::geometry::{Grid, OFFSETS};
use crate::storage::{Bodies, Links};

/// Stands for a node that was removed, or a connection that is broken or was never made.
pub(super) const MISSING: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(super) struct Topology {
    pub grid: Grid,
    /// The body of each node.
    pub bodies: Vec<u32>,
    /// For each node, its connection in each direction of [`OFFSETS`].
    pub connections: Vec<[u32; 9]>,
    /// For each node, the number of its connected piece.
    pub pieces: Vec<u32>,
    pub piece_count: usize,
}

impl Topology {
    pub fn new(soft: usize, links: &Links, bodies: &Bodies) -> Self {
        let data = &links.soft_bodies.all[soft];
        let (grid, count) = (data.grid, data.nodes.len());
        let mut connections = vec![[MISSING; 9]; count];
        // A union–find in which each node's parent is an earlier node.
        let mut pieces = Vec::from_iter(0..count as u32);
        let root = |pieces: &mut [u32], mut node: usize| {
            while pieces[node] as usize != node {
                pieces[node] = pieces[pieces[node] as usize];
                node = pieces[node] as usize;
            }
            node
        };
        for (connection, [first, second], direction) in
            links.soft_bodies.links(soft, &links.connections)
        {
            connections[first][direction] = connection as u32;
            let (a, b) = (root(&mut pieces, first), root(&mut pieces, second));
            pieces[a.max(b)] = a.min(b) as u32;
        }
        let mut piece_count = 0;
        for node in 0..count {
            let is_root = pieces[node] as usize == node;
            pieces[node] = if is_root { piece_count } else { pieces[pieces[node] as usize] };
            piece_count += u32::from(is_root);
        }
        let bodies =
            data.nodes.iter().map(|&id| bodies.index(id).map_or(MISSING, |it| it as u32)).collect();
        Self { grid, bodies, connections, pieces, piece_count: piece_count as usize }
    }

    /// The node that an intact connection leads to, and that connection.
    pub fn follow(&self, node: usize, direction: usize) -> Option<(usize, usize)> {
        let connection = Some(self.connections[node][direction]).filter(|&it| it != MISSING)?;
        Some((self.grid.neighbour(node, OFFSETS[direction])?, connection as usize))
    }

    /// Whether two neighbours have an intact connection.
    pub fn are_connected(&self, a: usize, b: usize) -> bool {
        let direction = self.grid.direction(a.min(b), a.max(b));
        direction.is_some_and(|direction| self.connections[a.min(b)][direction] != MISSING)
    }

    /// Each node that is left, with its body.
    pub fn nodes(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.bodies
            .iter()
            .enumerate()
            .filter(|it| *it.1 != MISSING)
            .map(|(node, &body)| (node, body as usize))
    }
}
