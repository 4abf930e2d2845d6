//! The forces of the connections that are springs, computed by SIMD kernels in parallel.
//!
//! Each connection is stored in one of two layouts: [`banded`] if the indices of its bodies follow
//! a regular pattern, and [`unstructured`] otherwise. The kernels handle the connections that act
//! as plain springs in this step. They list the others in `scalar_fallback`, and those go one at a
//! time through [`spring_law`], which is the complete force law.

mod banded;
mod banded_kernel;
mod simd_law;
mod spring_law;
#[cfg(test)]
mod tests;
mod timestep_criterion;
mod unstructured;

use fearless_simd::dispatch;
use glam::DVec3;

use crate::collections::Buckets;
use crate::event::EventQueue;
use crate::simd::simd_level;
use crate::storage::{Bodies, Connections};
use crate::tiles::{GatherSource, TileSet, with_records};
use crate::timestep::{DtLimit, MotionBounds, StepInterval, StiffnessSums};
use crate::{ConnectionId, EventKind, jobs};
use banded::Bands;
use timestep_criterion::{SpeedFilter, speed_limit, stiffness_limit, swing_limit};
use unstructured::TileConnections;

pub(crate) use spring_law::{is_overloaded, needs_steps, potential_energy, tensions};

/// The cost per connection in each layout.
const BANDED_COST_NS: usize = 2;
const UNSTRUCTURED_COST_NS: usize = 4;
/// A break can only relax the stiffness limit, and recomputing the limit costs as much as several
/// steps. So while something tears, it is recomputed only once in this many steps.
const STIFFNESS_UPDATE_INTERVAL: u32 = 128;

/// Where a connection is stored: the index of a band or a tile, and the pair index within it.
#[derive(Clone, Copy, Debug)]
enum PairIndex {
    Band(usize, usize),
    Tile(usize, usize),
}

#[derive(Clone, Debug)]
pub(crate) struct SpringForces {
    bands: Bands,
    tiles: TileSet<TileConnections>,
    /// The total cost of the bands, and of the tiles.
    cost_ns: [usize; 2],
    /// The connections that yielded or broke in the latest step, which the layouts do not reflect
    /// yet.
    changed: Vec<(PairIndex, usize)>,
    /// The limit from stiffness and damping. It changes only when a connection breaks, or when a
    /// body is held or released.
    stiffness_limit: DtLimit,
    stiffness_sums: StiffnessSums,
    stiffness_is_stale: bool,
    steps_until_update: u32,
}

impl SpringForces {
    /// `adjacency` comes from [`Connections::adjacency`]. Call
    /// [`update_stiffness_limit`](Self::update_stiffness_limit) before the first step.
    pub fn new(connections: &Connections, adjacency: &Buckets<u32>, bodies: &Bodies) -> Self {
        let (bands, leftover) = Bands::build(connections, adjacency, bodies.len());
        let cost_ns = [
            bands.bands.iter().map(|band| band.connections.len()).sum::<usize>() * BANDED_COST_NS,
            leftover.len() * UNSTRUCTURED_COST_NS,
        ];
        Self {
            bands,
            tiles: unstructured::build_tiles(leftover, connections, bodies),
            cost_ns,
            changed: Vec::new(),
            stiffness_limit: DtLimit::NONE,
            stiffness_sums: StiffnessSums::default(),
            stiffness_is_stale: false,
            steps_until_update: 0,
        }
    }

    /// Computes the forces at the end of `interval`, and yields or breaks overloaded connections.
    /// The tiles' forces reach the bodies later, in
    /// [`add_deferred_forces`](Self::add_deferred_forces).
    pub fn add_forces(
        &mut self,
        connections: &mut Connections,
        bodies: &mut Bodies,
        interval: StepInterval,
        events: &mut EventQueue,
    ) {
        debug_assert!(
            connections.new_yields.is_empty(),
            "the last step's yields were not committed"
        );
        self.run_kernels(bodies);
        let mut changed = std::mem::take(&mut self.changed);
        self.for_each_fallback(|pair, connection| {
            if !connections.broken[connection]
                && spring_law::add_force(connections, bodies, connection, interval)
            {
                changed.push((pair, connection));
            }
        });
        self.changed = changed;
        connections.new_yields.sort_unstable_by_key(|record| record.connection);
        connections.new_breaks.sort_unstable_by_key(|record| record.connection);
        for record in &connections.new_breaks {
            events.push(record.time, EventKind::Break(ConnectionId::from_index(record.connection)));
        }
    }

    /// Adds the tiles' forces to one `chunk` of bodies.
    #[inline(always)]
    pub fn add_deferred_forces(&self, chunk: usize, force: &mut [DVec3]) {
        self.tiles.add_forces(chunk, force);
    }

    /// Writes the latest step's breaks and yields into the layouts. This waits for the start of the
    /// next step, because the user may still cut the latest one short and undo them.
    pub fn commit_changes(&mut self, connections: &mut Connections, bodies: &Bodies) {
        let (bands, tiles) = (&mut self.bands.bands, self.tiles.tiles_mut());
        for (pair, connection) in self.changed.drain(..) {
            match (pair, connections.broken[connection]) {
                (PairIndex::Band(band, pair), true) => bands[band].remove(pair),
                (PairIndex::Band(band, pair), false) => {
                    bands[band].set_length(pair, connections.rest_length[connection])
                }
                (PairIndex::Tile(tile, pair), true) => tiles[tile].0.remove(pair),
                (PairIndex::Tile(tile, pair), false) => {
                    tiles[tile].0.set_length(pair, connections.rest_length[connection])
                }
            }
        }
        self.stiffness_is_stale |= !connections.new_breaks.is_empty();
        if self.stiffness_is_stale && self.steps_until_update == 0 {
            self.update_stiffness_limit(connections, bodies);
            self.steps_until_update = STIFFNESS_UPDATE_INTERVAL;
        }
        connections.new_breaks.clear();
        connections.new_yields.clear();
    }

    /// Takes every broken connection out of the layouts, after the user has cut some.
    pub fn remove_broken(&mut self, connections: &Connections) {
        let is_broken = |(_, connection): &(usize, &u32)| connections.broken[**connection as usize];
        for band in &mut self.bands.bands {
            let all = std::mem::take(&mut band.connections);
            all.iter().enumerate().filter(is_broken).for_each(|(pair, _)| band.remove(pair));
            band.connections = all;
        }
        for (tile, data) in self.tiles.tiles_mut() {
            let broken = data.connections.iter().enumerate().filter(is_broken);
            broken.for_each(|(pair, _)| tile.remove(pair));
        }
    }

    /// Counts a completed step toward [`STIFFNESS_UPDATE_INTERVAL`].
    pub fn record_step(&mut self) {
        self.steps_until_update = self.steps_until_update.saturating_sub(1);
    }

    pub fn update_stiffness_limit(&mut self, connections: &Connections, bodies: &Bodies) {
        self.stiffness_limit = stiffness_limit(connections, bodies, &mut self.stiffness_sums);
        self.stiffness_is_stale = false;
    }

    /// The step that the stiffness and damping of the connections allow.
    pub fn stiffness_limit(&self) -> DtLimit {
        self.stiffness_limit
    }

    /// The total stiffness and damping of the connections at each body.
    pub fn stiffness_sums(&self) -> &StiffnessSums {
        &self.stiffness_sums
    }

    /// The step in which no connection's ends move far relative to their distance. `dt` is the
    /// current step.
    pub fn speed_limit(
        &mut self,
        connections: &Connections,
        bodies: &Bodies,
        motion: &MotionBounds,
        dt: f64,
    ) -> DtLimit {
        // Looking two steps ahead renews a limit that the current step only just satisfies.
        let lookahead = 2.0 * dt;
        let (speed, acceleration) = motion.max_relative_speed_and_acceleration();
        self.find_fast_pairs(bodies, SpeedFilter::new(speed, acceleration, lookahead));
        let mut limit = swing_limit(connections, bodies);
        self.for_each_fallback(|_, connection| {
            if !connections.broken[connection] {
                limit.tighten(speed_limit(connections, bodies, connection, lookahead));
            }
        });
        limit
    }

    fn run_kernels(&mut self, bodies: &mut Bodies) {
        let (level, band_size) = (simd_level(), self.bands.band_size);
        let [position, velocity] = [&bodies.position[..], &bodies.predicted_velocity[..]];
        for parity in 0..self.bands.bands.len().min(2) {
            let bands = self.bands.bands.iter_mut().enumerate().skip(parity).step_by(2);
            let jobs = bands.zip(bodies.force[parity * band_size..].chunks_mut(2 * band_size));
            jobs::for_each(self.cost_ns[0] / 2, jobs, |((index, band), force)| {
                let (motion, first_body) = ([position, velocity], index * band_size);
                dispatch!(level, simd => {
                    banded_kernel::add_forces(simd, band, motion, force, first_body)
                });
            });
        }
        jobs::for_each(self.cost_ns[1], self.tiles.tiles_mut().iter_mut(), |(tile, data)| {
            data.min_distance = with_records(
                level,
                tile,
                [GatherSource(position, None), GatherSource(velocity, None)],
                |tile, records| {
                    dispatch!(level, simd => {
                        unstructured::add_forces(simd, tile, records)
                    })
                },
            );
        });
    }

    /// Lists the connections that `filter` flags in `scalar_fallback`. Usually the minimum
    /// distances rule out every band and tile.
    fn find_fast_pairs(&mut self, bodies: &Bodies, filter: SpeedFilter) {
        let level = simd_level();
        let at_risk = |min_distance: f64| min_distance < filter.safe_distance;
        let (bands, tiles) = (&mut self.bands.bands, self.tiles.tiles_mut());
        bands.iter_mut().for_each(|band| band.scalar_fallback.clear());
        tiles.iter_mut().for_each(|(tile, _)| tile.scalar_fallback.clear());

        // The filter costs about 1 ns per banded connection.
        let cost_ns = bands
            .iter()
            .filter(|band| at_risk(band.min_distance))
            .map(|band| band.connections.len())
            .sum();
        jobs::for_each(
            cost_ns,
            bands.iter_mut().filter(|band| at_risk(band.min_distance)),
            |band| {
                dispatch!(level, simd => {
                    banded_kernel::find_fast_pairs(simd, band, bodies, filter)
                });
            },
        );
        let counts = tiles
            .iter()
            .filter(|(_, data)| at_risk(data.min_distance))
            .map(|(_, data)| data.connections.len());
        let cost_ns = counts.sum::<usize>() * UNSTRUCTURED_COST_NS / 2;
        jobs::for_each(
            cost_ns,
            tiles.iter_mut().filter(|(_, data)| at_risk(data.min_distance)),
            |(tile, _)| {
                let motion =
                    [GatherSource(&bodies.position, None), GatherSource(&bodies.velocity, None)];
                with_records(level, tile, motion, |tile, records| {
                    dispatch!(level, simd => {
                        unstructured::find_fast_pairs(simd, tile, records, filter)
                    });
                });
            },
        );
    }

    fn for_each_fallback(&self, mut visit: impl FnMut(PairIndex, usize)) {
        for (index, band) in self.bands.bands.iter().enumerate() {
            for pair in band.scalar_fallback.iter().map(|&pair| pair as usize) {
                visit(PairIndex::Band(index, pair), band.connections[pair] as usize);
            }
        }
        for (index, (tile, data)) in self.tiles.tiles().iter().enumerate() {
            // The last batch may have unused lanes.
            let pairs = tile.scalar_fallback.iter().map(|&pair| pair as usize);
            for pair in pairs.filter(|&pair| pair < data.connections.len()) {
                visit(PairIndex::Tile(index, pair), data.connections[pair] as usize);
            }
        }
    }
}
