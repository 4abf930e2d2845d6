//! The prepass: a simulation of a copy of the stage, run before the first image to measure where
//! the objects go and how far the connections stretch. It runs on the CPU, and is not a depth
//! prepass.
//!
//! With its result the camera can stand still, and the strain colours can suit the scene.

mod extent;
mod scenery;

pub use extent::SceneExtent;
pub(crate) use extent::is_floor;

use crate::metrics::{
    is_inextensible, item_count, solid_shape, steps_per_slice, strain, work_of_step,
};
use extent::PrepassSamples;
use glam::DVec3;
use motile_scene::{Object, ObjectState, Stage};
use scenery::OrientedBox;
use std::time::Duration;

const MAX_SAMPLE_INTERVALS: usize = 120;
/// One sample keeps about this many objects, and at most this many arrows and connections.
const MAX_ITEMS_PER_SAMPLE: usize = 256;
/// A timeline's poses are `f32`, so a rigid group shows rounding errors of up to about this strain.
const STRAIN_NOISE: f64 = 3e-6;
const GOLDEN_RATIO_CONJUGATE: f64 = 0.618_034;

/// Measures a [`SceneExtent`] by simulating a stage, one short slice at a time.
#[derive(Debug)]
pub struct Prepass {
    stage: Stage,
    end: Duration,
    /// A complete prepass takes one sample at the start, and one for each interval.
    intervals: usize,
    samples_taken: usize,
    budget: usize,
    samples: PrepassSamples,
}

impl Prepass {
    /// A budget that takes a few seconds to spend.
    pub const DEFAULT_BUDGET: usize = 200_000_000;

    /// Prepares to run from the stage's time to `end`, or until `budget` is spent.
    ///
    /// Each physics step costs one unit of the budget for each object and each connection, and 50
    /// more for each joint and each awake rigid body. Work is counted and not timed, so that a scene is
    /// framed alike on every machine.
    pub fn new(stage: Stage, end: Duration, budget: usize) -> Self {
        let intervals = (budget / 100 / item_count(stage.scene())).clamp(2, MAX_SAMPLE_INTERVALS);
        let fixed_shapes = (stage.objects().enumerate())
            .filter(|(_, (object, _))| is_scenery(object))
            .filter_map(|(index, (object, state))| Some((index, oriented_box(object, &state)?)));
        let pulleys = stage.scene().connections().iter().flat_map(|it| it.pulleys()).copied();
        let anchors = stage.joints().map(|(_, state)| state.anchors[0]);
        let samples = PrepassSamples {
            fixed_shapes: fixed_shapes.collect(),
            authored: pulleys.chain(anchors).map(|point| (point, None)).collect(),
            ..Default::default()
        };
        let mut prepass = Self { stage, end, intervals, samples_taken: 0, budget, samples };
        prepass.take_sample();
        prepass
    }

    /// Does a few milliseconds of work. Returns `false`, having done none, if the prepass is over.
    pub fn step(&mut self) -> bool {
        if self.samples_taken > self.intervals || self.budget == 0 {
            return false;
        }
        let sample_time = self.next_sample_time();
        let steps = steps_per_slice(self.stage.scene());
        if self.stage.advance_toward(sample_time, steps).is_err() {
            self.budget = 0;
        } else if self.stage.time() < sample_time {
            let work = steps as usize * work_of_step(&self.stage);
            self.budget = self.budget.saturating_sub(work);
        }
        if self.stage.time() >= sample_time || self.budget == 0 {
            self.take_sample();
        }
        true
    }

    /// Does all the remaining work. Returns the extent, and the stage where the prepass ended.
    pub fn finish(mut self) -> (SceneExtent, Stage) {
        while self.step() {}
        (self.extent(), self.stage)
    }

    /// The extent of what has been sampled so far.
    pub fn extent(&self) -> SceneExtent {
        SceneExtent::new(self.stage.scene(), &self.samples)
    }

    /// Evenly spaced times could alias with a periodic motion, and catch it at the same phase in
    /// every cycle. So each time is jittered within its interval by the golden-ratio sequence.
    fn next_sample_time(&self) -> Duration {
        if self.samples_taken == self.intervals {
            return self.end;
        }
        let jitter = (self.samples_taken as f64 * GOLDEN_RATIO_CONJUGATE).fract();
        self.end.mul_f64((self.samples_taken as f64 - jitter) / self.intervals as f64)
    }

    fn take_sample(&mut self) {
        debug_assert!(self.samples_taken <= self.intervals, "a sample after the last");
        let Self { stage, samples, samples_taken, .. } = self;
        let objects: Vec<_> = stage.objects().filter(|(object, _)| !is_scenery(object)).collect();
        let mut chosen: Vec<_> = strided_indices(objects.len(), *samples_taken).collect();
        if chosen.len() < objects.len() {
            // The stride could miss a distant object, so the extreme ones on each axis are added.
            for direction in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
                let support = |&index: &usize| {
                    let (object, state) = &objects[index];
                    state.position.dot(direction) + reach(object)
                };
                chosen.extend((0..objects.len()).max_by(|a, b| support(a).total_cmp(&support(b))));
            }
        }
        for (object, state) in chosen.into_iter().map(|index| objects[index]) {
            let is_simulated = object.is_free() && *samples_taken > 0;
            let spheres = if is_simulated { &mut samples.simulated } else { &mut samples.authored };
            let radius = Some(object.radius()).filter(|&radius| radius > 0.0);
            match oriented_box(object, &state) {
                Some(shape) => {
                    spheres.extend(shape.corners().map(|corner| (corner, Some(0.0))));
                    samples.radii.push((shape.bounds[1] - shape.bounds[0]).element_sum() / 6.0);
                }
                None => {
                    spheres.push((state.position, radius));
                    samples.radii.extend(radius);
                }
            }
        }
        samples.arrows.extend(stage.arrows().take(MAX_ITEMS_PER_SAMPLE));
        let connections = strided_indices(stage.connections().len(), *samples_taken);
        for (connection, state) in connections.filter_map(|index| stage.connection(index)) {
            let strain = strain(&state).abs();
            if is_inextensible(connection) {
                samples.forces.extend(Some(state.force.abs()).filter(|&force| force > 0.0));
            } else if strain > STRAIN_NOISE {
                samples.strains.push(strain);
            }
            if state.rest_length > 0.0 {
                samples.rest_lengths.push(state.rest_length);
            }
        }
        *samples_taken += 1;
    }
}

/// Whether an object is a fixed shape, other than a sphere.
fn is_scenery(object: &Object) -> bool {
    !object.is_free() && !object.is_scripted() && solid_shape(object).is_some()
}

/// A bound on the distance from an object's position to its surface.
fn reach(object: &Object) -> f64 {
    let bounds = solid_shape(object).map(|collider| collider.bounds());
    bounds.map_or(object.radius(), |[min, max]| min.abs().max(max.abs()).length())
}

/// It is `None` for a point or a sphere.
fn oriented_box(object: &Object, state: &ObjectState) -> Option<OrientedBox> {
    let bounds = solid_shape(object)?.bounds();
    Some(OrientedBox { bounds, position: state.position, rotation: state.quaternion() })
}

/// Evenly spaced indices below `count`. Successive values of `phase` give different indices.
fn strided_indices(count: usize, phase: usize) -> impl Iterator<Item = usize> {
    let stride = count.div_ceil(MAX_ITEMS_PER_SAMPLE).max(1);
    (phase % stride..count).step_by(stride)
}
