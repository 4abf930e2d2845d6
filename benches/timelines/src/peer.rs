//! The workload on `tween`, as lean as it can be written: one easing call for all six channels,
//! inlined through a `match`, an integer clock, and nothing computed during the wait.

use crate::{CHANGE, MOVE_MS, PASS_MS, Setup, TICK_MS, WAIT_MS};
use tween::Tween;

pub struct Animators {
    setups: Vec<Setup>,
    poses: Vec<[f32; 6]>,
}

fn ease(easing: usize, millis: u32) -> f32 {
    let progress = millis as f32 * (1.0 / MOVE_MS as f32);
    match easing {
        0 => Tween::tween(&mut tween::Linear, 1.0, progress),
        1 => Tween::tween(&mut tween::QuadInOut, 1.0, progress),
        2 => Tween::tween(&mut tween::CubicOut, 1.0, progress),
        3 => Tween::tween(&mut tween::SineInOut, 1.0, progress),
        4 => Tween::tween(&mut tween::ExpoOut, 1.0, progress),
        5 => Tween::tween(&mut tween::BackOut, 1.0, progress),
        6 => Tween::tween(&mut tween::ElasticOut, 1.0, progress),
        _ => Tween::tween(&mut tween::BounceOut, 1.0, progress),
    }
}

impl Animators {
    pub fn new(setups: &[Setup]) -> Self {
        Self { setups: setups.to_vec(), poses: vec![[0.0; 6]; setups.len()] }
    }

    pub fn tick(&mut self) {
        for (setup, pose) in self.setups.iter_mut().zip(&mut self.poses) {
            setup.phase_ms += TICK_MS;
            if setup.phase_ms >= PASS_MS {
                setup.phase_ms -= PASS_MS;
            }
            let share = match setup.phase_ms {
                millis if millis < MOVE_MS => ease(setup.easing, millis),
                millis if millis < MOVE_MS + WAIT_MS => 1.0,
                millis => 1.0 - ease(setup.easing, millis - MOVE_MS - WAIT_MS),
            };
            *pose = std::array::from_fn(|channel| setup.origin[channel] + CHANGE[channel] * share);
        }
    }

    pub fn poses(&self) -> impl Iterator<Item = [f32; 6]> {
        self.poses.iter().copied()
    }
}
