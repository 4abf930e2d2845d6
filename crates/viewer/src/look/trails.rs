//! The lines that moving objects leave behind.

use super::{palette, steps_per_slice};
use crate::drawing::Drawing;
use crate::series::{SAMPLES_PER_RUN, Series};
use glam::DVec3;
use motile_scene::Stage;
use std::time::Duration;

const MOST_TRAILS: usize = 32;
/// In samples: a third of the scene's duration.
const LENGTH: usize = SAMPLES_PER_RUN as usize / 3;

#[derive(Clone, Debug)]
pub struct Trails {
    /// The objects that can move, or an even choice of them.
    objects: Vec<usize>,
    places: Series<Vec<DVec3>>,
}

impl Trails {
    pub fn new(stage: &Stage) -> Self {
        let objects = stage.scene().objects().iter().enumerate();
        let moving: Vec<_> = objects.filter(|(_, it)| it.is_free() || it.is_scripted()).collect();
        let chosen = moving.iter().step_by(moving.len().div_ceil(MOST_TRAILS).max(1));
        let objects = chosen.map(|&(index, _)| index).collect();
        let mut trails = Self { objects, places: Series::for_run(stage.duration()) };
        trails.note(stage);
        trails
    }

    pub fn has(&self, object: usize) -> bool {
        self.objects.contains(&object)
    }

    pub fn note(&mut self, stage: &Stage) {
        let states = self.objects.iter().filter_map(|&index| stage.object(index));
        self.places.offer(stage.time(), || states.map(|(_, state)| state.position).collect());
    }

    /// Runs `stage` on to `time`, and notes it on the way. It ends early if the stage stops.
    pub fn follow(&mut self, stage: &mut Stage, time: Duration) {
        while stage.time() < time {
            let stop = self.places.next_after(stage.time()).min(time);
            if stage.advance_toward(stop, steps_per_slice(stage.scene())).is_err() {
                return;
            }
            self.note(stage);
        }
    }

    pub fn forget_after(&mut self, time: Duration) {
        self.places.forget_after(time);
    }

    pub fn draw(&self, drawing: &mut Drawing, stage: &Stage) {
        for (column, &object) in self.objects.iter().enumerate() {
            let past = self.places.leading_to(stage.time()).map(|places| places[column]);
            draw_trail(drawing, stage, object, past);
        }
    }
}

/// `past` goes back in time from the present. The line thins and pales with age.
pub fn draw_trail(
    drawing: &mut Drawing,
    stage: &Stage,
    object: usize,
    past: impl Iterator<Item = DVec3>,
) {
    let Some((object, state)) = stage.object(object) else { return };
    let (mut head, size) = (state.position, drawing.setting.unit);
    for (age, point) in past.take(LENGTH).enumerate() {
        // Shorter pieces would not be seen, and an object at rest costs none.
        if head.distance(point) > 0.002 * size {
            let age = age as f64 / LENGTH as f64;
            let color = palette::mix(palette::of_object(object), palette::GROUND, 0.9 * age * age);
            drawing.stroke([head, point], 0.0012 * size * (1.0 - age), color);
            head = point;
        }
    }
}
