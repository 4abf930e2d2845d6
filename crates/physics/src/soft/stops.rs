//! Contacts within a soft body that keep it from collapsing. The nodes of a rope or a cloth keep a
//! least distance, so it buckles when it is pushed. No corner of a lattice's cell passes through the
//! plane of its three neighbours, so no cell turns inside out.

use glam::DVec3;

use super::contacts::{Contacts, Touch};
use super::topology::{MISSING, Topology};
use crate::geometry::OFFSETS;
use crate::storage::{Bodies, Connections};

/// The least distances, as fractions of those at rest.
const ROPE_DISTANCE: f64 = 0.75;
const CLOTH_DISTANCE: f64 = 0.5;
const DIAGONAL_DISTANCE: f64 = 0.45;
const CORNER_HEIGHT: f64 = 0.35;
/// A stop is solved to the accuracy of a contact whose clearance is this fraction of its distance.
const ACCURACY: f64 = 0.3;
/// It takes part within this many times its distance. One that is passed pushes back in the next step.
const NEAR: f64 = 1.25;
/// A straight rope would stand on its end for ever. So each stop pushes askew by about this angle.
const SKEW: f64 = 0.02;
const DISTANCE_KEY: u32 = u32::MAX - 2;
const CORNER_KEY: u32 = u32::MAX - 3;

#[derive(Clone, Debug, Default)]
pub(super) struct Stops {
    /// Two bodies, their connection, and the distance that they keep.
    distances: Vec<([u32; 3], f64)>,
    /// A corner and its neighbours, in the order that gives a positive volume.
    corners: Vec<[u32; 4]>,
    /// Six times that volume at rest, and the least height.
    volume: f64,
    height: f64,
}

impl Stops {
    /// `spacing` is along each axis, and `is_right_handed` tells how those were arranged.
    pub fn new(
        topology: &Topology,
        connections: &Connections,
        spacing: DVec3,
        is_right_handed: bool,
    ) -> Self {
        let (grid, mut stops) = (topology.grid, Self::default());
        (stops.volume, stops.height) =
            (spacing.element_product(), CORNER_HEIGHT / spacing.recip().length());
        for (node, body) in topology.nodes() {
            if grid.rank() < 3 {
                for (direction, offset) in OFFSETS.into_iter().enumerate() {
                    let Some((next, connection)) = topology.follow(node, direction) else {
                        continue;
                    };
                    let fraction = match (grid.rank(), direction) {
                        (1, _) => ROPE_DISTANCE,
                        (_, 0..3) => CLOTH_DISTANCE,
                        _ => DIAGONAL_DISTANCE,
                    };
                    // A muscle may shorten without limit.
                    if connections.material[connection].is_muscle {
                        continue;
                    }
                    let start = (DVec3::from_array(offset.map(|it| it as f64)) * spacing).length();
                    stops.distances.push((
                        [body as u32, topology.bodies[next], connection as u32],
                        fraction * start.min(connections.rest_length[connection]),
                    ));
                }
                continue;
            }
            for octant in 0..8_u32 {
                let neighbour = |axis: usize| {
                    let offset =
                        OFFSETS[axis].map(|it| if octant >> axis & 1 == 1 { -it } else { it });
                    grid.neighbour(node, offset)
                        .filter(|&it| topology.are_connected(node, it))
                        .map(|it| topology.bodies[it])
                };
                if let [Some(a), Some(b), Some(c)] = [0, 1, 2].map(neighbour) {
                    let is_positive = octant.count_ones().is_multiple_of(2) == is_right_handed;
                    stops.corners.push(if is_positive {
                        [body as u32, a, b, c]
                    } else {
                        [body as u32, a, c, b]
                    });
                }
            }
        }
        stops
    }

    /// Adds those that may act during a step of `dt`.
    pub fn find(
        &self,
        contacts: &mut Contacts,
        connections: &Connections,
        bodies: &Bodies,
        dt: f64,
    ) {
        let position = |body: u32| bodies.position[body as usize];
        let mut add = |ends @ [a, b, c, d]: [u32; 4],
                       kind: u32,
                       weights,
                       normal,
                       distance: f64,
                       least: f64| {
            let (key, clearance, gap) = ([a, b, c, d, kind], ACCURACY * least, distance - least);
            contacts.add(
                Touch {
                    key,
                    bodies: ends,
                    weights,
                    partner: MISSING,
                    arm: DVec3::ZERO,
                    normal,
                    clearance,
                    gap,
                    friction: 0.0,
                },
                bodies,
                dt,
            );
        };
        for &([a, b, connection], least) in &self.distances {
            let offset = position(a) - position(b);
            if offset.length_squared() < (NEAR * least).powi(2)
                && !connections.broken[connection as usize]
            {
                let bytes = connection
                    .wrapping_add(1)
                    .wrapping_pow(2)
                    .wrapping_mul(0x9e37_79b9)
                    .to_be_bytes()
                    .map(f64::from);
                let skew = (DVec3::from_slice(&bytes) / 128.0 - 1.0) * SKEW;
                let normal = (offset.normalize_or_zero() + skew).normalize();
                add(
                    [a, b, MISSING, MISSING],
                    DISTANCE_KEY,
                    [1.0, -1.0, 0.0, 0.0],
                    normal,
                    offset.length(),
                    least,
                );
            }
        }
        for &ends @ [corner, a, b, c] in &self.corners {
            let [to_corner, first, second] =
                [corner, b, c].map(|body| position(body) - position(a));
            let area = first.cross(second);
            if -to_corner.dot(area) < 0.7 * self.volume
                && let Some(normal) = (-area).try_normalize()
            {
                let [v, w] = [to_corner.cross(second), first.cross(to_corner)]
                    .map(|it| it.dot(area) / area.length_squared());
                add(
                    ends,
                    CORNER_KEY,
                    [1.0, v + w - 1.0, -v, -w],
                    normal,
                    to_corner.dot(normal),
                    self.height,
                );
            }
        }
    }
}
