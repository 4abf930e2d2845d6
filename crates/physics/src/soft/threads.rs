//! The threads of a cloth: its lines of strings along the two axes and the two diagonals.
//!
//! The equations of one thread are tridiagonal, so each is solved exactly and in linear time, four
//! at once, by [`thread_kernel`](super::thread_kernel). Threads that cross are solved in turn. A load
//! thus reaches the far end of the cloth in one sweep, where Gauss–Seidel on single strings would
//! pass it on by one node.

use std::ops::Range;

use fearless_simd::dispatch;
use glam::DVec3;

use super::thread_kernel::{self as kernel, Crossing, Residual, Scratch, Strain, UNUSED_LENGTH};
use super::topology::{MISSING, Topology};
use crate::geometry::OFFSETS;
use crate::simd::{Aligned4, LANES, simd_level};
use crate::storage::{Bodies, Connections, Law};

/// A string may be longer than its rest length by this fraction. A flat cloth that is pinned all round
/// would otherwise need an infinite tension.
const PLAY: f64 = 0.005;
/// A string that is squeezed to no length pushes with this many times the weight of a node. So a cloth
/// folds and does not shrink. The diagonals push less, which lets it shear.
const PUSH: f64 = 20.0;
const DIAGONAL_PUSH: f64 = 3.0;

#[derive(Clone, Debug, Default)]
pub(super) struct Threads {
    /// A bundle is four threads side by side. Its crossings are consecutive.
    bundles: Vec<Range<usize>>,
    crossings: Vec<Crossing>,
    pub impulses: Vec<Aligned4>,
    /// The connection that leaves each crossing, in each lane.
    connections: Vec<[u32; LANES]>,
    /// For each node and direction, the crossing times four plus the lane.
    places: Vec<[u32; 9]>,
    muscles: Vec<(usize, usize)>,
    can_tear: bool,
    scratch: Vec<Scratch>,
    is_held: Vec<bool>,
}

impl Threads {
    /// Returns `None` if no connection is a thread. `node_weight` scales the push of a squeezed string.
    pub fn new(
        topology: &Topology,
        connections: &Connections,
        bodies: &Bodies,
        node_weight: f64,
    ) -> Option<Self> {
        let is_thread =
            |&it: &u32| it != MISSING && connections.material[it as usize].law == Law::Thread;
        if !topology.connections.iter().flatten().any(is_thread) {
            return None;
        }
        let grid = topology.grid;
        let mut threads = Self { places: vec![[MISSING; 9]; grid.len()], ..Self::default() };
        for (direction, offset) in OFFSETS.into_iter().enumerate() {
            let starts = (0..grid.len())
                .filter(|&node| grid.neighbour(node, offset.map(|it| -it)).is_none());
            let line = |start| {
                Vec::from_iter(std::iter::successors(Some(start), |&node| {
                    grid.neighbour(node, offset)
                }))
            };
            let mut lines = Vec::from_iter(starts.map(line).filter(|line| line.len() > 1));
            lines.sort_by_key(|line| std::cmp::Reverse(line.len()));
            let push = node_weight * if direction < 3 { PUSH } else { DIAGONAL_PUSH };
            for bundle in lines.chunks(LANES) {
                let start = threads.crossings.len();
                for step in 0..bundle[0].len() {
                    let (mut crossing, mut ids) = (Crossing::unused(), [MISSING; LANES]);
                    for (lane, &node) in bundle
                        .iter()
                        .enumerate()
                        .filter_map(|(lane, line)| Some((lane, line.get(step)?)))
                    {
                        let (body, connection) =
                            (topology.bodies[node], topology.connections[node][direction]);
                        crossing.bodies[lane] = body;
                        crossing.inverse_mass.0[lane] =
                            bodies.inverse_mass.get(body as usize).copied().unwrap_or(0.0);
                        let place = threads.crossings.len() * LANES + lane;
                        threads.places[node][direction] = place as u32;
                        if is_thread(&connection) {
                            let (index, material) =
                                (connection as usize, &connections.material[connection as usize]);
                            crossing.max_length.0[lane] =
                                connections.rest_length[index] * (1.0 + PLAY);
                            crossing.push.0[lane] = push;
                            ids[lane] = connection;
                            threads.muscles.extend(material.is_muscle.then_some((place, index)));
                            threads.can_tear |= material.tolerance.is_finite();
                        }
                    }
                    threads.crossings.push(crossing);
                    threads.connections.push(ids);
                }
                threads.bundles.push(start..threads.crossings.len());
            }
        }
        threads.impulses = vec![Aligned4::default(); threads.crossings.len()];
        threads.scratch =
            vec![Scratch::default(); threads.bundles.iter().map(Range::len).max().unwrap_or(0)];
        Some(threads)
    }

    /// Takes the tensions of the strings that are left from the same cloth before a change.
    pub fn inherit(&mut self, old: &Self) {
        for (crossing, old) in self.crossings.iter_mut().zip(&old.crossings) {
            for lane in (0..LANES).filter(|&lane| crossing.max_length.0[lane] < UNUSED_LENGTH) {
                (crossing.tension.0[lane], crossing.guess.0[lane]) =
                    (old.tension.0[lane], old.guess.0[lane]);
            }
        }
    }

    pub fn tension(&self, node: usize, direction: usize) -> f64 {
        let place = self.places[node][direction] as usize;
        self.crossings.get(place / LANES).map_or(0.0, |it| it.tension.0[place % LANES])
    }

    /// Measures the strings at the bodies' present positions.
    pub fn follow(&mut self, position: &[DVec3], connections: &Connections) -> Strain {
        for &(place, connection) in &self.muscles {
            self.crossings[place / LANES].max_length.0[place % LANES] =
                connections.rest_length[connection] * (1.0 + PLAY);
        }
        let Self { bundles, crossings, .. } = self;
        dispatch!(simd_level(), simd => kernel::follow(simd, bundles, crossings, position))
    }

    /// Applies the guessed tensions and the pushes for half of a step. The impulses become those of
    /// `elapsed` seconds.
    pub fn warm_start(&mut self, velocity: &mut [DVec3], dt: f64, elapsed: f64) {
        let Self { bundles, crossings, impulses, .. } = self;
        dispatch!(simd_level(), simd => kernel::warm_start(simd, (bundles, crossings, impulses), velocity, dt, elapsed));
    }

    /// Solves each thread once. With `start`, the positions at the start of the step, it pulls together
    /// what the drift would leave too long. Otherwise it limits the speeds.
    pub fn relax(
        &mut self,
        velocity: &mut [DVec3],
        start: Option<&[DVec3]>,
        dt: f64,
        is_forward: bool,
    ) -> Residual {
        let Self { bundles, crossings, impulses, scratch, .. } = self;
        dispatch!(simd_level(), simd => kernel::relax(simd, (bundles, crossings, impulses), scratch, (velocity, start), dt, is_forward))
    }

    /// Turns the impulses into tensions. Returns the square of the highest frequency that lasting ones
    /// give to a string's swinging, in which the `held` bodies take no part.
    pub fn store_tensions(
        &mut self,
        held: impl Iterator<Item = usize>,
        dt: f64,
        duration: f64,
    ) -> f64 {
        let Self { crossings, impulses, is_held, .. } = self;
        is_held.fill(false);
        for body in held {
            is_held.resize(is_held.len().max(body + 1), false);
            is_held[body] = true;
        }
        dispatch!(simd_level(), simd => kernel::store_tensions(simd, crossings, impulses, is_held, dt, duration))
    }

    /// The most overloaded string of each thread that has one. Its break relieves the others.
    pub fn overloaded(&self, connections: &Connections) -> Vec<usize> {
        let lanes = self
            .bundles
            .iter()
            .filter(|_| self.can_tear)
            .flat_map(|it| (0..LANES).map(move |lane| (it.clone(), lane)));
        let worst = |(bundle, lane): (Range<usize>, usize)| {
            let strings = bundle.map(|index| {
                (self.crossings[index].tension.0[lane], self.connections[index][lane])
            });
            let loaded = strings.filter(|it| it.0 > 0.0 && it.1 != MISSING);
            let ratios = loaded.map(|(tension, it)| {
                (tension / connections.material[it as usize].tolerance, it as usize)
            });
            Some(ratios.filter(|it| it.0 > 1.0).max_by(|a, b| a.0.total_cmp(&b.0))?.1)
        };
        lanes.filter_map(worst).collect()
    }

    /// Takes a broken string out.
    pub fn cut(&mut self, node: usize, direction: usize) {
        let place = self.places[node][direction] as usize;
        if let Some(crossing) = self.crossings.get_mut(place / LANES) {
            let lane = place % LANES;
            (crossing.max_length.0[lane], crossing.push.0[lane]) = (UNUSED_LENGTH, 0.0);
            // The solves are too short to take back an old tension, which would break the next string.
            let bundle = self.bundles.partition_point(|it| it.end <= place / LANES);
            for crossing in &mut self.crossings[self.bundles[bundle].clone()] {
                (crossing.tension.0[lane], crossing.guess.0[lane]) = (0.0, 0.0);
            }
            self.connections[place / LANES][lane] = MISSING;
            self.muscles.retain(|it| it.0 != place);
        }
    }

    pub fn most_stretched(&self) -> Option<usize> {
        let lanes = self.crossings.iter().zip(&self.connections).flat_map(|(crossing, ids)| {
            (0..LANES)
                .map(move |lane| (crossing.length.0[lane] / crossing.max_length.0[lane], ids[lane]))
        });
        Some(lanes.filter(|it| it.1 != MISSING).max_by(|a, b| a.0.total_cmp(&b.0))?.1 as usize)
    }
}
