//! Animators loop move, wait, move on six channels, with one of eight easings and a random phase.
//! Every pose is written on each 20 ms tick.

use crate::{Report, least_seconds};
use std::hint::black_box;

pub const TICK_MS: u32 = 20;
pub const MOVE_MS: u32 = 1500;
pub const WAIT_MS: u32 = 2000;
pub const PASS_MS: u32 = 2 * MOVE_MS + WAIT_MS;
pub const CHANGE: Channels = [1.0, 2.0, 5.0, 10.0, 20.0, 90.0];

const RUNS: usize = 60;
/// How many animators' poses make the answer.
const SAMPLE: usize = 1000;

pub type Channels = [f32; 6];

#[derive(Clone, Copy)]
pub enum Ease {
    Linear,
    InOutQuad,
    OutCubic,
    InOutSine,
    OutExpo,
    OutBack,
    OutElastic,
    OutBounce,
}

impl Ease {
    pub const ALL: [Self; 8] = [
        Self::Linear,
        Self::InOutQuad,
        Self::OutCubic,
        Self::InOutSine,
        Self::OutExpo,
        Self::OutBack,
        Self::OutElastic,
        Self::OutBounce,
    ];
}

#[derive(Clone, Copy)]
pub struct Setup {
    pub origin: Channels,
    pub ease: Ease,
    pub phase_ms: u32,
}

pub trait Animators {
    fn tick(&mut self);
    /// In the order of their setups.
    fn poses(&self) -> Vec<Channels>;
}

pub fn setups(count: usize) -> Vec<Setup> {
    let mut random = fastrand::Rng::with_seed(1);
    Vec::from_iter((0..count).map(|_| Setup {
        origin: [(); 6].map(|()| random.f32() * 100.0),
        ease: Ease::ALL[random.usize(..Ease::ALL.len())],
        phase_ms: random.u32(..PASS_MS),
    }))
}

/// The time of one animator's tick, and the last poses in units of the move.
pub fn measure(mut animators: impl Animators, count: usize) -> Report {
    let ticks = (250_000 / count).max(10);
    let seconds = least_seconds(RUNS, || (0..ticks).for_each(|_| black_box(&mut animators).tick()));
    let poses = animators.poses();
    assert_eq!(poses.len(), count);
    let in_moves = |pose: Channels| (0..6).map(move |at| f64::from(pose[at] / CHANGE[at]));
    Report {
        seconds: seconds / (ticks * count) as f64,
        answer: poses.into_iter().step_by(count / SAMPLE).flat_map(in_moves).collect(),
    }
}
