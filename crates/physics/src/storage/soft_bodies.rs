//! Which bodies and connections form ropes, cloths and lattices.

use glam::{DMat3, DVec3};

use super::bodies::Bodies;
use super::connections::Connections;
use super::slots::{Slots, put};
use crate::geometry::Grid;
use crate::{ConnectionId, Error, ObjectId, Part, SoftBodyId};

const NONE: u32 = u32::MAX;

#[derive(Clone, Debug, Default)]
pub(crate) struct SoftBodyData {
    pub grid: Grid,
    /// These keep the ids of parts that have been removed.
    pub nodes: Vec<ObjectId>,
    pub connections: Vec<ConnectionId>,
    /// As given. Once the world has the body, it is known, and is 0 if there is no surface.
    pub thickness: Option<f64>,
    /// The length of the side along each axis of the grid, when the body was made.
    pub size: DVec3,
    pub is_right_handed: bool,
}

impl SoftBodyData {
    /// The distance between neighbours along each axis, when the body was made.
    pub fn spacings(&self) -> DVec3 {
        self.size / DVec3::from_array(self.grid.0.map(|count| count.max(2) as f64 - 1.0))
    }

    /// The least of those, over the axes that have several nodes.
    pub fn spacing(&self) -> f64 {
        self.grid.axes().map(|axis| self.spacings()[axis]).fold(f64::INFINITY, f64::min)
    }

    /// Whether it has several nodes, and they are apart.
    pub fn has_extent(&self) -> bool {
        self.spacing().is_normal()
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct SoftBodies {
    pub slots: Slots,
    pub all: Vec<SoftBodyData>,
    /// For each body, its soft body and its number there. The array ends at the last node.
    places: Vec<[u32; 2]>,
}

impl SoftBodies {
    pub fn index(&self, id: SoftBodyId) -> Result<usize, Error> {
        self.slots.find(id.0, Part::SoftBody(id))
    }

    /// Stores a validated soft body, and returns its index.
    pub fn insert(&mut self, mut data: SoftBodyData, bodies: &Bodies) -> usize {
        let index = self.slots.occupy();
        for (node, id) in data.nodes.iter().enumerate() {
            self.places.resize(self.places.len().max(id.index() + 1), [NONE; 2]);
            self.places[id.index()] = [index as u32, node as u32];
        }
        let mut sides = DMat3::ZERO;
        for axis in data.grid.axes() {
            let position = |step: usize| {
                let cell = std::array::from_fn(|it| if it == axis { step } else { 0 });
                bodies.position[data.nodes[data.grid.index(cell)].index()]
            };
            data.size[axis] =
                (1..data.grid.0[axis]).map(|it| position(it).distance(position(it - 1))).sum();
            *sides.col_mut(axis) = position(1) - position(0);
        }
        data.is_right_handed = sides.determinant() > 0.0;
        put(&mut self.all, index, data);
        index
    }

    /// Its nodes must have been removed.
    pub fn remove(&mut self, index: usize) {
        self.all[index] = SoftBodyData::default();
        self.slots.vacate(index);
    }

    /// The soft body that `body` is a node of, and its number there.
    #[inline]
    pub fn place_of(&self, body: usize) -> Option<(usize, usize)> {
        let &[soft, node] = self.places.get(body).filter(|place| place[0] != NONE)?;
        Some((soft as usize, node as usize))
    }

    pub fn forget_node(&mut self, body: usize) {
        if let Some(place) = self.places.get_mut(body) {
            *place = [NONE; 2];
        }
    }

    /// The intact connections of a soft body, each with its two nodes in order and its direction.
    pub fn links<'a>(
        &'a self,
        soft: usize,
        connections: &'a Connections,
    ) -> impl Iterator<Item = (usize, [usize; 2], usize)> + 'a {
        let data = &self.all[soft];
        data.connections.iter().filter_map(move |&id| {
            let connection = connections.index(id).ok().filter(|&it| !connections.broken[it])?;
            let (_, nodes, direction) = self.place_of_connection(connection, connections)?;
            Some((connection, nodes, direction))
        })
    }

    /// If a connection joins neighbours of one soft body: that body, the two nodes in order, and the
    /// direction between them.
    pub fn place_of_connection(
        &self,
        connection: usize,
        connections: &Connections,
    ) -> Option<(usize, [usize; 2], usize)> {
        let [(soft, a), (other, b)] =
            match connections.ends(connection).map(|end| self.place_of(end)) {
                [Some(first), Some(second)] => [first, second],
                _ => return None,
            };
        let direction =
            self.all[soft].grid.direction(a.min(b), a.max(b)).filter(|_| soft == other)?;
        Some((soft, [a.min(b), a.max(b)], direction))
    }
}
