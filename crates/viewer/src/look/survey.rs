//! A rehearsal of a scene, to learn where its action is and how hard its connections work.

use super::Extent;
use glam::DVec3;
use motile_scene::{ConnectionState, Scene, Stage};
use std::time::Duration;

/// Steps times objects and connections: some seconds. Work is counted and not timed, so that a
/// scene is framed alike on every machine.
pub const FULL_BUDGET: usize = 200_000_000;
const MOST_SAMPLES: usize = 120;
/// The most objects, and the most connections, that one sample keeps.
const SAMPLE_SIZE: usize = 256;
/// A timeline's poses are `f32`, so a rigid group shows strains of up to about this.
const ROUNDING: f64 = 3e-6;

/// Steps that take some milliseconds, for a loop that must stay responsive.
pub fn steps_per_slice(scene: &Scene) -> u64 {
    (50_000 / size(scene)).max(1) as u64
}

fn size(scene: &Scene) -> usize {
    (scene.objects().len() + scene.connections().len()).max(1)
}

/// Stretch over rest length. It is 0 for a slack rope, and at most 1 for a length of nothing.
pub fn strain(state: &ConnectionState) -> f64 {
    let base = if state.rest_length > 0.0 { state.rest_length } else { state.length };
    if state.force == 0.0 || base == 0.0 { 0.0 } else { (state.length - state.rest_length) / base }
}

/// What was seen. A sphere is a centre and a radius.
#[derive(Default)]
pub struct Sightings {
    /// Where things start, and where scripts take them. All are to be in the picture.
    pub placed: Vec<(DVec3, f64)>,
    /// Where forces take them, which may be out of sight.
    pub thrown: Vec<(DVec3, f64)>,
    /// The foot and the vector of arrows.
    pub arrows: Vec<(DVec3, DVec3)>,
    /// The sizes of the connections' strains, and their rest lengths, where they are not 0.
    pub strains: Vec<f64>,
    pub lengths: Vec<f64>,
}

pub struct Survey {
    stage: Stage,
    end: Duration,
    samples: usize,
    taken: usize,
    budget: usize,
    seen: Sightings,
}

impl Survey {
    /// Runs from the stage's time to `end`, or until `budget` is spent.
    pub fn new(stage: Stage, end: Duration, budget: usize) -> Self {
        let samples = (budget / 100 / size(stage.scene())).clamp(2, MOST_SAMPLES);
        let mut survey = Self { stage, end, samples, taken: 0, budget, seen: Sightings::default() };
        survey.take_sample();
        survey
    }

    /// Does a slice of the work, and says whether any is left.
    pub fn proceed(&mut self) -> bool {
        if self.taken > self.samples || self.budget == 0 {
            return false;
        }
        // Uneven times, or a loop could be caught at the same place in every pass.
        let early = (self.taken as f64 * 0.618_034).fract();
        let due = match self.taken == self.samples {
            true => self.end,
            false => self.end.mul_f64((self.taken as f64 - early) / self.samples as f64),
        };
        let steps = steps_per_slice(self.stage.scene());
        if self.stage.advance_toward(due, steps).is_err() {
            self.budget = 0;
        } else if self.stage.time() < due {
            self.budget = self.budget.saturating_sub(steps as usize * size(self.stage.scene()));
        }
        if self.stage.time() >= due || self.budget == 0 {
            self.take_sample();
        }
        true
    }

    pub fn finish(mut self) -> (Extent, Stage) {
        while self.proceed() {}
        (self.extent(), self.stage)
    }

    /// From what has been seen so far.
    pub fn extent(&self) -> Extent {
        Extent::new(self.stage.scene(), &self.seen)
    }

    fn take_sample(&mut self) {
        let states: Vec<_> = self.stage.objects().collect();
        let mut chosen: Vec<_> = spread_over(states.len(), self.taken).collect();
        if chosen.len() < states.len() {
            // A few objects far from the crowd would be missed by chance.
            for way in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
                let reach = |&i: &usize| states[i].1.position.dot(way) + states[i].0.radius();
                chosen.extend((0..states.len()).max_by(|a, b| reach(a).total_cmp(&reach(b))));
            }
        }
        for (object, state) in chosen.into_iter().map(|index| states[index]) {
            let is_thrown = object.is_free() && self.taken > 0;
            let list = if is_thrown { &mut self.seen.thrown } else { &mut self.seen.placed };
            list.push((state.position, object.radius()));
        }
        self.seen.arrows.extend(self.stage.arrows().take(SAMPLE_SIZE));
        let connections = spread_over(self.stage.connections().len(), self.taken);
        for (_, state) in connections.filter_map(|index| self.stage.connection(index)) {
            self.seen.strains.extend(Some(strain(&state).abs()).filter(|&it| it > ROUNDING));
            self.seen.lengths.extend(Some(state.rest_length).filter(|&it| it > 0.0));
        }
        self.taken += 1;
    }
}

/// Evenly spaced indices below `count`, and other ones in each round.
fn spread_over(count: usize, round: usize) -> impl Iterator<Item = usize> {
    let stride = count.div_ceil(SAMPLE_SIZE).max(1);
    (round % stride..count).step_by(stride)
}
