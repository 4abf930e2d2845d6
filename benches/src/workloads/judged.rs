//! Workloads in which no two libraries give the same answer. Each library writes frames, and the
//! workload judges their quality with the same code for all.

use crate::Measurement;
use anyhow::{Result, ensure};
use std::io::{self, Write};

pub const FRAME_RATE: u32 = 60;
pub const GRAVITY: f64 = 9.81;
/// Every surface has this friction, which is Motile's default.
pub const FRICTION: f64 = 0.5;

pub trait Judged {
    /// The number of frames that are timed, from the start.
    fn frames(&self) -> u32;
    /// The frames are simulated this many times, and each counts with its minimum time.
    fn replays(&self) -> usize;
    /// The number of values in the state of one frame.
    fn state_len(&self) -> usize;
    /// Writes the scene as words and numbers, for a program that cannot link this crate. Its input
    /// is the frame rate, the number of frames, and then this text.
    fn write_scene(&self, out: &mut dyn Write) -> io::Result<()>;
    /// Returns the measures of quality, in the order of `xtask/src/bench/quality.rs`.
    fn quality(&self, states: &[Vec<f64>]) -> Vec<f64>;
}

pub struct Frame {
    /// The processor time of the steps alone.
    pub seconds: f64,
    /// The state at the end of the frame.
    pub state: Vec<f64>,
}

/// Reads a peer's output, which is native-endian `f64`s: each frame's seconds, and then its state.
pub fn read_frames(bytes: &[u8], scene: &dyn Judged) -> Result<Vec<Frame>> {
    let frame_size = size_of::<f64>() * (1 + scene.state_len());
    let (actual, expected) = (bytes.len(), frame_size * scene.frames() as usize);
    ensure!(actual == expected, "the frames have {actual} bytes, not {expected}");
    let frame = |bytes: &[u8]| {
        let mut state = Vec::from_iter(bytes.as_chunks().0.iter().copied().map(f64::from_ne_bytes));
        Frame { seconds: state.remove(0), state }
    };
    Ok(bytes.chunks(frame_size).map(frame).collect())
}

/// Calls `simulate` several times, and returns the mean time of a frame, with the quality as the
/// answer. To remove noise, each frame counts with its minimum time.
pub fn measure(
    scene: &dyn Judged,
    replays: usize,
    mut simulate: impl FnMut() -> Result<Vec<Frame>>,
) -> Result<Measurement> {
    let (mut min_times, states): (Vec<_>, Vec<_>) =
        simulate()?.into_iter().map(|frame| (frame.seconds, frame.state)).unzip();
    ensure!(states.len() == scene.frames() as usize, "a frame is missing");
    ensure!(states.iter().all(|state| state.len() == scene.state_len()), "a body is missing");
    ensure!(states.iter().flatten().all(|value| value.is_finite()), "a state is not finite");
    let answer = scene.quality(&states);
    let mean = |times: &[f64]| times.iter().sum::<f64>() / times.len() as f64;
    eprintln!("{:.3} ms per frame in the first run; quality {answer:.5?}", 1e3 * mean(&min_times));
    for _ in 1..replays {
        for (min_time, frame) in min_times.iter_mut().zip(simulate()?) {
            *min_time = min_time.min(frame.seconds);
        }
    }
    Ok(Measurement { seconds: mean(&min_times), answer })
}
