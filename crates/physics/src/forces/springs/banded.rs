//! The banded layout, for connections whose body indices differ by a constant.
//!
//! Ropes, cloths and lattices that were built in order consist of such connections. They form the
//! diagonals of the adjacency matrix, so, as in the diagonal (DIA) format for sparse matrices, the
//! kernel needs no index arrays.
//!
//! - A *window* is 32 consecutive bodies.
//! - A *strip* is a piece of one diagonal. It connects a window to the window `offset` bodies
//!   later.
//! - A *band* holds the strips of a range of bodies that is at least as long as any offset.
//!
//! A band thus writes only to its own bodies and to those of the next band. All even bands can run
//! in parallel, and then all odd bands (a two-colouring).

use super::simd_law::kernel_params;
use crate::collections::Buckets;
use crate::simd::{Aligned4, LANES};
use crate::storage::Connections;

pub(super) const WINDOW: usize = 32;
/// A strip with fewer connections is slower than a tile.
const MIN_STRIP_CONNECTIONS: u32 = 16;
/// A band with fewer bodies is not worth a parallel job.
const MIN_BAND_SIZE: usize = 1024;
/// Offsets are limited so that a large world has at least this many bands.
const MIN_BAND_COUNT: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct Strip {
    pub rest_length: [Aligned4; WINDOW / LANES],
    /// See [`kernel_params`].
    pub params: [f64; 4],
    /// The first body of the window.
    pub first: u32,
    pub offset: u32,
    /// One bit for each body of the window that has an intact connection in this strip.
    pub active: u32,
}

/// A connection's pair index is 32 times its strip, plus its position in the window.
#[derive(Clone, Debug, Default)]
pub(super) struct Band {
    pub strips: Vec<Strip>,
    /// The connection at each pair index.
    pub connections: Vec<u32>,
    /// The pairs that the latest kernel left for the scalar code.
    pub scalar_fallback: Vec<u32>,
    /// A lower bound on the length of every connection, at the latest force evaluation.
    pub min_distance: f64,
}

impl Band {
    pub fn set_length(&mut self, pair: usize, length: f64) {
        self.strips[pair / WINDOW].rest_length[pair % WINDOW / LANES].0[pair % LANES] = length;
    }

    pub fn remove(&mut self, pair: usize) {
        self.strips[pair / WINDOW].active &= !(1 << (pair % WINDOW));
    }
}

#[derive(Clone, Debug)]
pub(super) struct Bands {
    pub bands: Vec<Band>,
    /// The number of bodies in each band.
    pub band_size: usize,
}

impl Bands {
    /// Returns the bands, and the connections that fit in none.
    pub fn build(
        connections: &Connections,
        adjacency: &Buckets<u32>,
        body_count: usize,
    ) -> (Self, Vec<u32>) {
        let mut finder = StripFinder { connections, adjacency, body_count, candidates: Vec::new() };
        // The first pass finds only the band size, so that the second can put strips straight into
        // their bands.
        let mut band_size = MIN_BAND_SIZE;
        for first in (0..body_count).step_by(WINDOW) {
            finder.scan_window(
                first,
                |strip, _| band_size = band_size.max(strip.offset as usize),
                |_| (),
            );
        }
        let band_size = band_size.next_multiple_of(WINDOW);

        let mut leftover = Vec::new();
        let build_band = |start: usize| {
            let mut band = Band::default();
            for first in (start..body_count.min(start + band_size)).step_by(WINDOW) {
                let accept = |strip: Strip, ids: [u32; WINDOW]| {
                    debug_assert!(
                        strip.offset as usize <= band_size,
                        "strip reaches past the next band"
                    );
                    band.strips.push(strip);
                    band.connections.extend(ids);
                };
                finder.scan_window(first, accept, |connection| leftover.push(connection));
            }
            band.strips.shrink_to_fit();
            band.connections.shrink_to_fit();
            band
        };
        let mut bands: Vec<_> = (0..body_count).step_by(band_size).map(build_band).collect();
        bands.truncate(
            bands.iter().rposition(|band| !band.strips.is_empty()).map_or(0, |last| last + 1),
        );
        (Self { bands, band_size }, leftover)
    }
}

struct StripFinder<'a> {
    connections: &'a Connections,
    adjacency: &'a Buckets<u32>,
    body_count: usize,
    /// The connections whose lower body is in the current window.
    candidates: Vec<Candidate>,
}

/// The order of the fields is the sort order, which brings the members of a strip together.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate {
    offset: u32,
    material: u32,
    /// The position of the lower body in the window.
    position: u32,
    connection: u32,
}

impl StripFinder<'_> {
    /// Groups the connections of the window that starts at `first` into strips. Those that fit no
    /// strip go to `reject`.
    fn scan_window(
        &mut self,
        first: usize,
        mut accept: impl FnMut(Strip, [u32; WINDOW]),
        mut reject: impl FnMut(u32),
    ) {
        let Self { connections, adjacency, body_count, .. } = *self;
        self.candidates.clear();
        for (body, position) in (first..body_count.min(first + WINDOW)).zip(0..) {
            let is_spring = |it: &&u32| connections.material[**it as usize].law.is_spring();
            self.candidates.extend(adjacency[body].iter().filter(is_spring).map(|&connection| {
                let [a, b] = connections.sorted_ends(connection);
                let material = connections.material.key(connection as usize);
                Candidate { offset: b - a, material, position, connection }
            }));
        }
        self.candidates.sort_unstable();

        let max_offset = (body_count / MIN_BAND_COUNT).max(MIN_BAND_SIZE);
        for run in self.candidates.chunk_by(|a, b| (a.offset, a.material) == (b.offset, b.material))
        {
            let offset = run[0].offset;
            let active = run.iter().fold(0u32, |bits, candidate| bits | 1 << candidate.position);
            let fits =
                offset as usize <= max_offset && first + offset as usize + WINDOW <= body_count;
            if !fits || active.count_ones() < MIN_STRIP_CONNECTIONS {
                run.iter().for_each(|candidate| reject(candidate.connection));
                continue;
            }
            let (mut rest_length, mut ids) = ([Aligned4::default(); WINDOW / LANES], [0; WINDOW]);
            for duplicates in run.chunk_by(|a, b| a.position == b.position) {
                let (position, connection) =
                    (duplicates[0].position as usize, duplicates[0].connection);
                rest_length[position / LANES].0[position % LANES] =
                    connections.rest_length[connection as usize];
                ids[position] = connection;
                duplicates[1..].iter().for_each(|duplicate| reject(duplicate.connection));
            }
            let params = kernel_params(&connections.material[run[0].connection as usize]);
            accept(Strip { rest_length, params, first: first as u32, offset, active }, ids);
        }
    }
}
