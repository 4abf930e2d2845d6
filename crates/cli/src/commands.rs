//! The subcommands `run`, `check`, `example` and `completions`. `view` is in `window.rs`.

use crate::args::{ExampleArgs, MotileArgs, RunArgs};
use crate::console::{format_notice, print_message, write_stdout};
use crate::error::CommandError;
use crate::format::OutputFormat;
use crate::output::Destination;
use crate::run::{self, RunConfig};
use crate::{csv, examples, viewing};
use anyhow::{Context, Result, bail};
use clap::CommandFactory;
use clap_complete::Shell;
use motile_scene::{Scene, SceneFolder, Stage, read_file};
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::{num::NonZeroUsize, process::ExitCode, thread, time::Duration};

/// `motile run`.
pub fn run(args: &RunArgs) -> Result<(), CommandError> {
    let config = RunConfig::new(args)?;
    if let OutputFormat::Picture(_) = config.format {
        viewing::prepare();
    }
    let rate = config.frame_rate;
    if args.fps.is_some_and(|requested| requested > rate) {
        print_message(&format!("note: the run has {rate} frames a second, the most for a GIF"));
    }
    // Without a limit, rayon starts its pool on first use, so a small scene starts no threads.
    if let Some(max_threads) = args.threads {
        start_thread_pool(max_threads)?;
    }
    run::execute(args, config, load_stage(&args.scene)?, None, &|_| true)
}

/// `motile check`. It checks every file, even after one has failed.
pub fn check(paths: &[PathBuf]) -> ExitCode {
    let mut exit_code = ExitCode::SUCCESS;
    for path in paths {
        match start_stage(path) {
            Ok(stage) => {
                let (name, count) = (path.display(), stage.objects().len());
                let plural = if count == 1 { "" } else { "s" };
                let seconds = csv::format_seconds(stage.duration());
                print_message(&format!("{name}: ok, {count} object{plural}, {seconds} s"));
            }
            Err(error) => exit_code = error.report(),
        }
    }
    exit_code
}

/// `motile example`. It never replaces an existing file.
pub fn example(args: &ExampleArgs) -> Result<()> {
    let Some((name, text)) = args.name.as_deref().and_then(examples::find) else {
        return write_stdout(examples::listing().as_bytes());
    };
    let path = args.output.clone().unwrap_or_else(|| format!("{name}.scene").into());
    let destination = Destination::new(&path)?;
    if destination.is_standard_output() {
        return write_stdout(text.as_bytes());
    }
    let write = || {
        let (mut stream, file) = destination.open()?;
        stream.write_all(text.as_bytes())?;
        file.map_or(Ok(()), |file| file.sync().and_then(|()| file.commit_new()))
    };
    match write() {
        Err(error) if error.kind() == ErrorKind::AlreadyExists => {
            bail!("{destination} exists already; name a new file with -o")
        }
        result => result.with_context(|| format!("cannot write {destination}"))?,
    }
    print_message(&format!("wrote {destination}"));
    Ok(())
}

/// `motile completions`.
pub fn completions(shell: Shell) -> Result<()> {
    // The generator panics if a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut MotileArgs::command(), "motile", &mut script);
    write_stdout(&script)
}

/// Loads a stage, and prints the warnings that a run would print at time 0.
fn start_stage(path: &Path) -> Result<Stage, CommandError> {
    let mut stage = load_stage(path)?;
    let result = stage.advance_to(Duration::ZERO).map(drop);
    stage.notices().iter().for_each(|notice| print_message(&format_notice(path, notice)));
    result.map_err(|error| CommandError::simulation_stopped(path, &error))?;
    Ok(stage)
}

fn load_stage(path: &Path) -> Result<Stage, CommandError> {
    let bytes = read_file(path).with_context(|| format!("cannot read {}", path.display()))?;
    let name = path.to_string_lossy();
    let scene = Scene::parse_with(&bytes, usize::MAX, &mut SceneFolder::of(path))
        .map_err(|error| CommandError::Scene(error.report(&name)))?;
    // The text can take as much memory as the stage, so it is freed before the stage is built.
    drop(bytes);
    if scene.objects().is_empty() {
        print_message(&format!(
            "{name}: warning: the scene has no `object`, so there is nothing to move"
        ));
    }
    Stage::new(scene).map_err(|error| CommandError::simulation_stopped(path, &error))
}

/// Starts rayon's global pool, which the physics and the CSV writer share, with at most one thread
/// for each core.
fn start_thread_pool(max_threads: NonZeroUsize) -> Result<()> {
    let count = thread::available_parallelism().map_or(max_threads, |cores| cores.min(max_threads));
    let pool = rayon::ThreadPoolBuilder::new().num_threads(count.get());
    pool.build_global().with_context(|| format!("cannot start {count} threads"))
}
