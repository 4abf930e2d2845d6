//! The parts of a soft body that collide: its nodes, edges and triangles, in patches of neighbours.

use std::ops::Range;

use glam::{DVec3, IVec3};
use rustc_hash::FxHashSet;

use super::topology::Topology;
use crate::geometry::Aabb;
use crate::storage::Bodies;

/// A patch is this many cells wide.
const PATCH_WIDTH: i32 = 4;
/// An element with 2, 3 or 4 corners has the first 1, 3 or 5 of these edges, and the first 0, 1 or 2
/// of these triangles.
const EDGES: [[usize; 2]; 5] = [[0, 1], [1, 2], [0, 2], [2, 3], [0, 3]];
const TRIANGLES: [[usize; 3]; 2] = [[0, 1, 2], [0, 2, 3]];

/// A square of the grid, or a triangle or an edge that is left of one. In a rope, it is an edge.
#[derive(Clone, Copy, Debug)]
pub(super) struct Element {
    /// The last is repeated if there are fewer than four.
    pub bodies: [u32; 4],
    pub corner_count: usize,
    /// One bit for each corner and each edge that no earlier element has.
    own_corners: u8,
    own_edges: u8,
    pub cell: IVec3,
}

impl Element {
    pub fn own_corners(&self) -> impl Iterator<Item = u32> + '_ {
        (0..self.corner_count)
            .filter(|corner| self.own_corners >> corner & 1 == 1)
            .map(|it| self.bodies[it])
    }

    pub fn own_edges(&self) -> impl Iterator<Item = [u32; 2]> + '_ {
        let own = (0..EDGES.len()).filter(|edge| self.own_edges >> edge & 1 == 1);
        own.map(|edge| EDGES[edge].map(|corner| self.bodies[corner]))
    }

    pub fn triangles(&self) -> impl Iterator<Item = [u32; 3]> + '_ {
        TRIANGLES[..self.corner_count - 2].iter().map(|it| it.map(|corner| self.bodies[corner]))
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Patch {
    /// The first `own_count` belong to no other patch. The edges and the triangles index these.
    pub bodies: Vec<u32>,
    pub own_count: usize,
    pub edges: Vec<[u8; 2]>,
    pub triangles: Vec<[u8; 3]>,
    pub elements: Range<usize>,
    pub block: IVec3,
    pub piece: u32,
    /// It contains the surface throughout the coming step.
    pub bounds: Aabb,
    pub max_speed: f64,
    /// An upper bound on the sides of its elements.
    pub longest_edge: f64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Surface {
    pub elements: Vec<Element>,
    pub patches: Vec<Patch>,
    pub bounds: Aabb,
}

impl Surface {
    pub fn new(topology: &Topology) -> Self {
        let grid = topology.grid;
        let cell_of = |node: usize| IVec3::from_array(grid.cell(node).map(|it| it as i32));
        // The last row of nodes starts no cell, so it joins the patches before it.
        let last_cell = IVec3::from_array(grid.0.map(|count| count.max(2) as i32 - 2));
        let key = |node: usize| {
            (topology.pieces[node], (cell_of(node).min(last_cell) / PATCH_WIDTH).to_array())
        };
        let mut shapes = find_elements(topology);
        shapes.sort_by_key(|corners| key(corners[0]));
        let mut nodes = Vec::from_iter(topology.nodes().map(|it| it.0));
        nodes.sort_by_key(|&node| key(node));

        let (mut surface, mut shapes) = (Self::default(), &shapes[..]);
        let (mut has_corner, mut seen_edges) = (vec![false; grid.len()], FxHashSet::default());
        for own in nodes.chunk_by(|&a, &b| key(a) == key(b)) {
            let (piece, block) = key(own[0]);
            let bodies = Vec::from_iter(own.iter().map(|&node| topology.bodies[node]));
            let mut patch = Patch {
                own_count: own.len(),
                bodies,
                block: block.into(),
                piece,
                ..Patch::default()
            };
            let (start, count) =
                (surface.elements.len(), shapes.partition_point(|it| key(it[0]) == (piece, block)));
            for corners in shapes.split_off(..count).unwrap_or_default() {
                let corner_count = 2
                    + usize::from(corners[2] != corners[1])
                    + usize::from(corners[3] != corners[2]);
                let bodies = corners.map(|node| topology.bodies[node]);
                let mut element = Element {
                    bodies,
                    corner_count,
                    own_corners: 0,
                    own_edges: 0,
                    cell: cell_of(corners[0]),
                };
                for (corner, &node) in corners[..corner_count].iter().enumerate() {
                    element.own_corners |=
                        u8::from(!std::mem::replace(&mut has_corner[node], true)) << corner;
                }
                for (edge, ends) in EDGES[..2 * corner_count - 3].iter().enumerate() {
                    let [a, b] = ends.map(|corner| bodies[corner]);
                    element.own_edges |= u8::from(seen_edges.insert((a.min(b), a.max(b)))) << edge;
                }
                patch.add(&element);
                surface.elements.push(element);
            }
            patch.elements = start..surface.elements.len();
            surface.patches.push(patch);
        }
        surface
    }

    /// Makes the bounds cover a step of `dt`, and everything within `margin`. `longest_edge` is infinite
    /// if the connections can stretch.
    pub fn cover_path(&mut self, bodies: &Bodies, dt: f64, margin: f64, longest_edge: f64) {
        self.bounds = Aabb::EMPTY;
        for patch in &mut self.patches {
            let [mut places, mut velocities] = [Aabb::EMPTY; 2];
            for body in patch.bodies.iter().map(|&body| body as usize) {
                places = places.including(bodies.position[body]);
                velocities = velocities.including(bodies.velocity[body]);
            }
            patch.max_speed = velocities.min.abs().max(velocities.max.abs()).length();
            patch.longest_edge = longest_edge.min(places.size().length());
            // A pull from elsewhere may turn the motion during the step.
            let margin = margin + 0.25 * patch.max_speed * dt;
            patch.bounds = Aabb {
                min: places.min + velocities.min.min(DVec3::ZERO) * dt - margin,
                max: places.max + velocities.max.max(DVec3::ZERO) * dt + margin,
            };
            self.bounds = self.bounds.union(patch.bounds);
        }
    }
}

impl Patch {
    fn add(&mut self, element: &Element) {
        let mut local = |body: u32| {
            let found = self.bodies.iter().position(|&it| it == body);
            found.unwrap_or_else(|| {
                self.bodies.push(body);
                self.bodies.len() - 1
            }) as u8
        };
        self.edges.extend(element.own_edges().map(|edge| edge.map(&mut local)));
        self.triangles.extend(element.triangles().map(|triangle| triangle.map(&mut local)));
    }
}

/// The corners of each element, as nodes. A square is split along the diagonal from its first corner,
/// and a triangle exists while its three connections do.
fn find_elements(topology: &Topology) -> Vec<[usize; 4]> {
    let (grid, mut elements) = (topology.grid, Vec::new());
    let step = |node: usize, axis: usize| grid.neighbour(node, crate::geometry::OFFSETS[axis]);
    for node in 0..grid.len() {
        if grid.rank() == 1 {
            elements.extend(
                grid.axes()
                    .filter_map(|axis| topology.follow(node, axis))
                    .map(|(next, _)| [node, next, next, next]),
            );
        }
        for [u, v, across] in [[0, 1, 2], [0, 2, 1], [1, 2, 0]] {
            let is_outside = [0, grid.0[across] - 1].contains(&grid.cell(node)[across]);
            let (Some(b), Some(d), true) = (step(node, u), step(node, v), is_outside) else {
                continue;
            };
            let Some(c) = step(b, v) else { continue };
            let (a, has) = (node, |a: usize, b: usize| topology.are_connected(a, b));
            match [b, d].map(|side| has(a, side) && has(side, c) && has(a, c)) {
                [true, true] => elements.push([a, b, c, d]),
                [first, second] => {
                    for (side, is_whole) in [(b, first), (d, second)] {
                        let edges = [[a, side], [side, c], [a, c]]
                            .into_iter()
                            .filter(|&[a, b]| !is_whole && has(a, b));
                        elements.extend(
                            edges
                                .map(|[a, b]| [a, b, b, b])
                                .chain(is_whole.then_some([a, side, c, c])),
                        );
                    }
                }
            }
        }
    }
    elements
}
