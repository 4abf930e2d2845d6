//! Sleeping: an island at rest is taken out of the simulation until something disturbs it.
//!
//! A sleeping body has no velocity and no force, so the integrator can skip it, and otherwise leaves
//! it exactly where it is. Its weight and its pairs are kept here.
//!
//! An island is at rest when its bodies have moved no further than the solver's own errors would
//! move them. That tolerance is tiny for a few bodies, so a slow slide or roll goes on.

use std::collections::BTreeSet;

use glam::{DQuat, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::collision::{BroadPhase, Pair, PairFilter, body_size};
use super::islands::{Islands, relative_tolerance};
use super::timestep_criterion::FALL_TIME_FRACTION;
use crate::storage::Bodies;

/// A body must be still for this many time scales. That is half a second for a size of 1 m.
const STILL_TIME_SCALES: f64 = 30.0;
/// It may move by this many times the solver's relative tolerance, as a fraction of its size.
const STILL_TOLERANCE: f64 = 5.0;
/// A body sleeps only if its other forces are below this fraction of its constant force.
const MAX_VARIABLE_FORCE: f64 = 1e-6;
/// A pendulum is nearly still at each end of its swing, so what has links must be still for this many
/// times √(length/acceleration), which is half its period.
const STILL_SWINGS: f64 = 3.0;
/// Bodies are checked once in this many steps.
const STEPS_PER_CHECK: u32 = 8;

const AWAKE: u32 = u32::MAX;

/// A mechanism or a soft body, which sleeps as a whole.
#[derive(Clone, Debug, Default)]
pub(super) struct Assembly {
    /// Its free bodies, and the others that it hangs from or is near.
    pub bodies: Vec<usize>,
    pub neighbours: Vec<usize>,
    /// The size of its links, and its whole length.
    pub size: f64,
    pub length: f64,
    pub contact_count: usize,
    /// Whether forces act between its bodies, even at rest.
    pub has_internal_forces: bool,
    pub is_restless: bool,
}

/// A pose that a body has stayed near, and for how long.
#[derive(Clone, Copy, Debug, Default)]
struct Stillness {
    position: DVec3,
    rotation: DQuat,
    duration: f64,
}

#[derive(Clone, Debug, Default)]
struct SleepingIsland {
    bodies: Vec<u32>,
    pairs: Vec<Pair>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Sleep {
    /// The free, solid bodies that are awake, and how still each is.
    awake: Vec<(u32, Stillness)>,
    /// For each body, its index in `islands`, or [`AWAKE`].
    island_of: Vec<u32>,
    /// For each sleeping body, the constant force that it has when awake.
    forces: Vec<DVec3>,
    /// The bodies that were edited since the latest step, or lost a neighbour.
    disturbed: BTreeSet<u32>,
    islands: Vec<SleepingIsland>,
    unused_islands: Vec<u32>,
    /// The force of the sleeping bodies on each fixed or driven body that they rest on.
    resting_loads: FxHashMap<u32, DVec3>,
    steps_since_check: u32,
    time_since_check: f64,
}

impl Sleep {
    pub fn awake_bodies(&self) -> impl ExactSizeIterator<Item = usize> + '_ {
        self.awake.iter().map(|&(body, _)| body as usize)
    }

    /// Each sleeping body, with the constant force that it has when awake.
    pub fn sleeping_bodies(&self) -> impl Iterator<Item = (usize, DVec3)> + '_ {
        self.islands
            .iter()
            .flat_map(|island| &island.bodies)
            .map(|&body| (body as usize, self.forces[body as usize]))
    }

    pub fn force_set_aside(&self, body: usize) -> Option<DVec3> {
        self.is_asleep(body).then(|| self.forces[body])
    }

    #[inline]
    pub fn is_asleep(&self, body: usize) -> bool {
        self.island_of.get(body).is_some_and(|&island| island != AWAKE)
    }

    #[inline]
    pub fn is_pair_awake(&self, pair: &Pair) -> bool {
        !self.has_sleepers() || !pair.bodies().any(|body| self.is_asleep(body))
    }

    #[inline]
    pub fn has_sleepers(&self) -> bool {
        self.islands.len() > self.unused_islands.len()
    }

    pub fn resting_load(&self, body: usize) -> DVec3 {
        self.resting_loads.get(&(body as u32)).copied().unwrap_or_default()
    }

    /// Makes a body that is not asleep start its wait for sleep again. This is also how a body that
    /// is new, or has become or stopped being free, enters or leaves the list of awake bodies.
    pub fn disturb(&mut self, body: usize) {
        debug_assert!(!self.is_asleep(body), "wake it first");
        self.disturbed.insert(body as u32);
    }

    /// Applies the calls of [`disturb`](Self::disturb).
    pub fn relist(&mut self, bodies: &Bodies) {
        let disturbed = std::mem::take(&mut self.disturbed);
        self.awake.retain(|(body, _)| !disturbed.contains(body));
        self.list(disturbed.into_iter().map(|body| body as usize), bodies);
    }

    /// Adds those of `candidates` that can sleep to the awake bodies.
    pub fn list(&mut self, candidates: impl Iterator<Item = usize>, bodies: &Bodies) {
        self.island_of.resize(bodies.len(), AWAKE);
        self.forces.resize(bodies.len(), DVec3::ZERO);
        let listed = candidates.filter(|&body| bodies.is_free(body) && bodies.is_solid[body]);
        self.awake.extend(listed.map(|body| (body as u32, Stillness::default())));
    }

    /// Forgets the rounding errors in the load on a body that nothing rests on.
    pub fn clear_resting_load(&mut self, body: usize) {
        self.resting_loads.remove(&(body as u32));
    }

    /// Wakes the island of `body`, if it is asleep, and gives its pairs back.
    pub fn wake(
        &mut self,
        body: usize,
        bodies: &mut Bodies,
        pairs: &mut Vec<Pair>,
        broad_phase: &mut BroadPhase,
    ) {
        if !self.is_asleep(body) {
            return;
        }
        let index = self.island_of[body];
        let island = std::mem::take(&mut self.islands[index as usize]);
        self.unused_islands.push(index);
        for body in island.bodies {
            let force = self.forces[body as usize];
            bodies.active.activate(body as usize);
            self.island_of[body as usize] = AWAKE;
            self.awake.push((body, Stillness::default()));
            bodies.constant_force[body as usize] = force;
            bodies.force[body as usize] += force;
            broad_phase.search_again(body as usize);
        }
        for mut pair in island.pairs {
            self.add_resting_load(&pair, bodies, -1.0);
            pair.is_current = false;
            pairs.push(pair);
        }
    }

    /// Counts a step of `dt`, and returns whether to call [`update`](Self::update).
    pub fn is_check_due(&mut self, dt: f64) -> bool {
        self.time_since_check += dt;
        self.steps_since_check += 1;
        self.steps_since_check >= STEPS_PER_CHECK
    }

    /// Puts the islands that are at rest to sleep.
    pub fn update(
        &mut self,
        assemblies: &[Assembly],
        bodies: &mut Bodies,
        pairs: &mut Vec<Pair>,
        islands: &mut Islands,
        broad_phase: &mut BroadPhase,
    ) {
        let elapsed = std::mem::take(&mut self.time_since_check);
        self.steps_since_check = 0;

        islands.clear(bodies.len());
        let is_moving_support = |body: usize| {
            !bodies.is_free(body)
                && (bodies.velocity[body], bodies.spin[body]) != (DVec3::ZERO, DVec3::ZERO)
        };
        let mut restless = Vec::new();
        for pair in pairs.iter().filter(|pair| pair.is_near()) {
            let body = islands.join(pair, bodies);
            let is_overlapping =
                pair.gap() < -2.0 * pair.slop() && pair.time_scale == f64::INFINITY;
            if is_overlapping || !self.is_pair_awake(pair) || pair.bodies().any(is_moving_support) {
                restless.push(body);
            }
        }
        let mut assembly_of = vec![None; if assemblies.is_empty() { 0 } else { bodies.len() }];
        for assembly in assemblies {
            let (first, all) =
                (assembly.bodies[0], assembly.bodies.iter().chain(&assembly.neighbours).copied());
            let root = all
                .clone()
                .filter(|&body| bodies.is_free(body))
                .fold(first, |root, body| islands.unite(root, body));
            islands.add_contacts(root, assembly.contact_count.max(1));
            assembly.bodies.iter().for_each(|&body| assembly_of[body] = Some(assembly));
            // Only solid bodies are listed as awake.
            let cannot_sleep = |body| {
                is_moving_support(body)
                    || self.is_asleep(body)
                    || (bodies.is_free(body) && !bodies.is_solid[body])
            };
            restless.extend(
                (assembly.is_restless || all.into_iter().any(cannot_sleep)).then_some(first),
            );
        }
        // Sleep would drop a spring contact's state, even where its forces cancel.
        let on_springs =
            pairs.iter().filter(|pair| pair.filter == PairFilter::Spring && pair.gap() < 0.0);
        restless.extend(on_springs.flat_map(Pair::bodies).filter(|&body| bodies.is_free(body)));
        // For each island's root, whether it is at rest.
        let (mut is_at_rest, mut has_moved) = (FxHashMap::default(), FxHashSet::default());
        for (body, stillness) in &mut self.awake {
            let root = islands.root(*body as usize);
            let assembly = assembly_of.get(*body as usize).copied().flatten();
            let is_still = stillness.update(
                (*body as usize, assembly),
                bodies,
                islands.contact_count(root),
                elapsed,
            );
            *is_at_rest.entry(root).or_insert(true) &= is_still;
            has_moved.extend((assembly.is_some() && stillness.duration == 0.0).then_some(root));
        }
        // Many nodes that each started their wait at another time would never all have finished it.
        for (body, stillness) in self.awake.iter_mut().filter(|_| !has_moved.is_empty()) {
            if has_moved.contains(&islands.root(*body as usize)) {
                *stillness = Stillness::at(*body as usize, bodies);
            }
        }
        for body in restless {
            is_at_rest.insert(islands.root(body), false);
        }
        if is_at_rest.values().any(|&at_rest| at_rest) {
            self.put_to_sleep(&is_at_rest, bodies, pairs, islands, broad_phase);
        }
        bodies.deactivate_except(self.awake_bodies());
    }

    fn put_to_sleep(
        &mut self,
        is_at_rest: &FxHashMap<usize, bool>,
        bodies: &mut Bodies,
        pairs: &mut Vec<Pair>,
        islands: &mut Islands,
        broad_phase: &mut BroadPhase,
    ) {
        let mut index_of_root = FxHashMap::default();
        self.awake.retain(|&(body, _)| {
            let (root, body) = (islands.root(body as usize), body as usize);
            if !is_at_rest[&root] {
                return true;
            }
            let index = *index_of_root.entry(root).or_insert_with(|| {
                self.unused_islands.pop().unwrap_or_else(|| {
                    self.islands.push(SleepingIsland::default());
                    self.islands.len() as u32 - 1
                })
            });
            self.island_of[body] = index;
            self.forces[body] = std::mem::take(&mut bodies.constant_force[body]);
            self.islands[index as usize].bodies.push(body as u32);
            for vector in [
                &mut bodies.velocity,
                &mut bodies.predicted_velocity,
                &mut bodies.spin,
                &mut bodies.force,
            ] {
                vector[body] = DVec3::ZERO;
            }
            false
        });

        // A pair that is not near may join two islands, so it is dropped. Waking finds it again.
        let has_no_awake_body = |pair: &mut Pair| {
            pair.bodies().all(|body| !bodies.is_free(body) || self.island_of[body] != AWAKE)
        };
        for pair in Vec::from_iter(pairs.extract_if(.., has_no_awake_body)) {
            match pair.bodies().find(|&body| self.is_asleep(body)).filter(|_| pair.is_near()) {
                Some(body) => {
                    self.add_resting_load(&pair, bodies, 1.0);
                    self.islands[self.island_of[body] as usize].pairs.push(pair);
                }
                None => broad_phase.forget(&pair),
            }
        }
    }

    fn add_resting_load(&mut self, pair: &Pair, bodies: &Bodies, factor: f64) {
        let force: DVec3 = pair.manifolds.iter().map(|manifold| manifold.force()).sum();
        for (body, sign) in pair.bodies().zip([1.0, -1.0]).filter(|it| !bodies.is_free(it.0)) {
            *self.resting_loads.entry(body as u32).or_default() += force * (sign * factor);
        }
    }
}

impl Stillness {
    fn at(body: usize, bodies: &Bodies) -> Self {
        Self { position: bodies.position[body], rotation: bodies.rotation[body], duration: 0.0 }
    }

    /// Returns whether the body has been still for long enough.
    fn update(
        &mut self,
        (body, assembly): (usize, Option<&Assembly>),
        bodies: &Bodies,
        contact_count: usize,
        elapsed: f64,
    ) -> bool {
        let (shape, constant_force) = (bodies.shape(body), bodies.constant_force[body]);
        let torque = bodies.angular.as_ref().map_or(DVec3::ZERO, |angular| angular.torque[body]);
        let is_forced = bodies.force[body].distance(constant_force)
            > MAX_VARIABLE_FORCE * constant_force.length();
        if torque != DVec3::ZERO
            || (is_forced && !assembly.is_some_and(|it| it.has_internal_forces))
        {
            self.duration = 0.0;
            return false;
        }
        if constant_force == DVec3::ZERO || contact_count == 0 {
            // Nothing would stop even the slowest motion.
            self.duration = 0.0;
            let vectors = [bodies.velocity[body], bodies.spin[body], constant_force];
            return vectors == [DVec3::ZERO; 3];
        }
        let (position, rotation) = (bodies.position[body], bodies.rotation[body]);
        let size = assembly.filter(|_| shape.is_point()).map_or(body_size(shape), |it| it.size);
        let load = constant_force.length() * bodies.inverse_mass[body];
        let moved = position.distance(self.position)
            + 2.0 * (rotation - self.rotation).length() * shape.bounding_radius();
        let time_scale = FALL_TIME_FRACTION * (size / load).sqrt();
        // The speed is tested too, because a bouncing body may be in the same place at each check.
        let travel = bodies.velocity[body].length() * time_scale;
        if moved.max(travel) > STILL_TOLERANCE * relative_tolerance(contact_count) * size {
            *self = Self::at(body, bodies);
        } else {
            self.duration += elapsed;
        }
        let swing_time = assembly.map_or(0.0, |it| STILL_SWINGS * (it.length / load).sqrt());
        self.duration >= swing_time.max(STILL_TIME_SCALES * time_scale)
    }
}
