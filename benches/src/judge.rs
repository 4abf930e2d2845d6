//! Runs a peer's program on a judged workload, and judges its frames.
//! Usage: `judge [--once] WORKLOAD PROGRAM [ARGUMENT]...`.
//!
//! The program gets the scene as its input, and writes its frames to its output.
//! `--once` skips the replays that make the time exact.

use anyhow::{Context, Result, bail, ensure};
use benches::workloads::judged::{self, FRAME_RATE};
use benches::workloads::judged_scene;
use std::fs::{self, File};
use std::process::{Command, Stdio};

const SCENE_FILE: &str = "scene.txt";

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1).peekable();
    let is_once = args.next_if_eq("--once").is_some();
    let args = Vec::from_iter(args);
    let [workload, program, arguments @ ..] = args.as_slice() else {
        bail!("usage: judge [--once] WORKLOAD PROGRAM [ARGUMENT]...");
    };
    let scene =
        judged_scene(workload).with_context(|| format!("there is no workload `{workload}`"))?;
    let mut text = format!("{FRAME_RATE} {}\n", scene.frames()).into_bytes();
    scene.write_scene(&mut text)?;
    fs::write(SCENE_FILE, text)?;

    let simulate = || {
        let mut command = Command::new(program);
        command.args(arguments).stdin(File::open(SCENE_FILE)?);
        let output = command.stderr(Stdio::inherit()).output();
        let output = output.with_context(|| format!("cannot run `{program}`"))?;
        ensure!(output.status.success(), "`{program}` failed: {}", output.status);
        judged::read_frames(&output.stdout, &*scene)
    };
    judged::measure(&*scene, if is_once { 1 } else { scene.replays() }, simulate)?.print();
    Ok(())
}
