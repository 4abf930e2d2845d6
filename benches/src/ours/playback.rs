//! Advances a world frame by frame, and times it. A frame is as many steps as the engine chooses.

use anyhow::Result;
use benches::cpu_seconds;
use benches::workloads::judged::{FRAME_RATE, Frame};
use motile_physics::{ObjectId, State, World};
use std::time::Duration;

/// Advances the world to the end of frame number `frame`, and returns the processor time.
pub fn time_frame(world: &mut World, frame: u32) -> Result<f64> {
    let end = Duration::from_secs(frame.into()) / FRAME_RATE;
    let (seconds, result) = cpu_seconds(|| world.advance_to(end));
    result?;
    Ok(seconds)
}

/// Plays `frames` frames. The state of each is the `values` of every object, by its place in `ids`.
pub fn play<const N: usize>(
    world: &mut World,
    frames: u32,
    ids: &[ObjectId],
    values: impl Fn(usize, State) -> [f64; N],
) -> Result<Vec<Frame>> {
    let play_frame = |frame| {
        let seconds = time_frame(world, frame)?;
        let mut state = Vec::with_capacity(N * ids.len());
        for (index, &id) in ids.iter().enumerate() {
            state.extend(values(index, world.state(id)?));
        }
        Ok(Frame { seconds, state })
    };
    let played = (1..=frames).map(play_frame).collect();
    eprintln!("{:.1} steps per frame", world.steps() as f64 / f64::from(frames));
    played
}
