//! The frame loop: advances a stage from frame to frame, and writes each frame to the outputs.

mod config;
mod frames;
mod progress;
mod writers;

pub use config::RunConfig;

use crate::args::RunArgs;
use crate::console::format_notice;
use crate::error::CommandError;
use crate::viewing::View;
use anyhow::anyhow;
use frames::frame_times;
use motile_scene::Stage;
use progress::ProgressDisplay;
use std::{path::Path, time::Duration};
use writers::{AdvanceError, OutputWriters};

/// The work between two progress updates, as physics steps times the number of objects and
/// connections. It takes a few milliseconds.
const WORK_PER_PROGRESS_UPDATE: usize = 100_000;

/// Validates `args`, and calls [`execute`] with the window's stage and camera.
#[cfg(feature = "viewer")]
pub fn run_stage(
    args: &RunArgs,
    stage: Stage,
    view: View,
    should_continue: &dyn Fn(Duration) -> bool,
) -> Result<(), CommandError> {
    execute(args, RunConfig::new(args)?, stage, Some(view), should_continue)
}

/// Runs `stage` to the end, and commits the outputs.
///
/// `view` overrides the scene's camera for pictures. `should_continue` is called with the stage's
/// time at each progress update, and cancels the run by returning `false`.
pub fn execute(
    args: &RunArgs,
    config: RunConfig,
    stage: Stage,
    view: Option<View>,
    should_continue: &dyn Fn(Duration) -> bool,
) -> Result<(), CommandError> {
    let end = args.time.unwrap_or(stage.duration());
    config.validate_frame_count(&stage, end)?;
    let mut times = frame_times(end, config.frame_rate);
    let progress = ProgressDisplay::new(end, config.writes_standard_output());
    let writers = OutputWriters::create(args, config, &stage, end, view)?;
    let scene_path = &args.scene;
    let mut runner =
        Runner { scene_path, stage, writers, progress, should_continue, notices_printed: 0 };

    while runner.writers.is_any_open() {
        // If no output needs frames, the stage still runs to the end, for the other outputs.
        let needs_frames = runner.writers.needs_frames(&runner.stage);
        let time = times.next().filter(|_| needs_frames).unwrap_or(end);
        runner.advance_to(time)?;
        runner.writers.write_frame(&runner.stage)?;
        if time == end {
            break;
        }
    }
    for loss in runner.writers.commit(&runner.stage)? {
        runner.progress.print_message(&format!("{}: note: {loss}", scene_path.display()));
    }
    Ok(())
}

struct Runner<'a> {
    scene_path: &'a Path,
    stage: Stage,
    writers: OutputWriters,
    progress: ProgressDisplay,
    should_continue: &'a dyn Fn(Duration) -> bool,
    notices_printed: usize,
}

impl Runner<'_> {
    /// Advances in short slices, so that progress and cancellation work even between two frames.
    fn advance_to(&mut self, time: Duration) -> Result<(), CommandError> {
        let scene_size =
            self.stage.objects().len() + self.stage.connections().len() + self.stage.joints().len();
        let max_steps = (WORK_PER_PROGRESS_UPDATE / scene_size.max(1)).max(1) as u64;
        loop {
            let result = self.writers.advance_toward(&mut self.stage, time, max_steps);
            // The notices come first, because they may explain an error.
            self.print_new_notices();
            result.map_err(|error| match error {
                AdvanceError::Simulation(error) => {
                    CommandError::simulation_stopped(self.scene_path, &error)
                }
                AdvanceError::Write(error) => error.into(),
            })?;
            self.progress.update(self.stage.time());
            if !(self.should_continue)(self.stage.time()) {
                return Err(anyhow!("the run was cancelled").into());
            }
            if self.stage.time() >= time {
                return Ok(());
            }
        }
    }

    fn print_new_notices(&mut self) {
        for notice in &self.stage.notices()[self.notices_printed..] {
            self.progress.print_message(&format_notice(self.scene_path, notice));
            self.notices_printed += 1;
        }
    }
}
