//! The command line.

use motile_scene::parse_time;
use std::{num::NonZeroUsize, path::PathBuf, time::Duration};

const EXAMPLES: &str = "\
Examples:
  motile view                        Open the gallery of examples
  motile view gate.scene             Watch a scene, and pull at it
  motile run gate.scene              Print the motion as CSV
  motile run gate.scene -o gate.csv  Save it
  motile check *.scene               Look for mistakes

A scene to start from:
  animation { id { rise } move { by { 0 0 5 } time { 2s } ease { out_cubic } } }
  object { id { gate } position { 0 0 13 } play { rise } }

Exit status: 0 for success, 1 for a bad scene or a failed run, 2 for bad usage.";

const RUN_EXAMPLES: &str = "\
The CSV has one row for each object in each frame: time,id,x,y,z,rx,ry,rz,vx,vy,vz

Examples:
  motile run gate.scene --time 1500ms --fps 10
  motile run gate.scene -o gate.csv --events events.csv
  motile run bridge.scene -o bridge.mp4 --size 1920x1080
  motile run bridge.scene -o bridge.glb --tolerance 0.01
  motile run bridge.scene -o bridge.csv --readings energy.csv --forces forces.csv
  motile run beacon.scene --time 86400 --fps 0.001";

const CHECK_EXAMPLES: &str = "\
Examples:
  motile check gate.scene
  motile check examples/*.scene";

/// Moves 3D objects as a scene file says.
#[derive(clap::Parser)]
#[command(version, after_help = EXAMPLES)]
pub struct Args {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(clap::Subcommand)]
pub enum Command {
    /// Run a scene and write its motion as CSV, glTF, a picture or a video
    #[command(after_help = RUN_EXAMPLES)]
    Run(RunArgs),
    /// Play a scene in a window, and again whenever its file is saved
    #[command(after_help = "In the window, H lists the controls.")]
    View(ViewArgs),
    /// Report the mistakes in scenes without running them
    #[command(after_help = CHECK_EXAMPLES)]
    Check(CheckArgs),
}

#[derive(clap::Args, Default)]
pub struct RunArgs {
    /// The scene file
    pub scene: PathBuf,

    /// How long to run, such as 5, 1.5s or 1500ms [default: the scene's duration]
    #[arg(long, value_name = "T", value_parser = parse_time, allow_hyphen_values = true)]
    pub time: Option<Duration>,

    /// Frames a second: any positive number. The last is at exactly T [default: 60; 25 for a .gif]
    #[arg(long, value_name = "F", value_parser = parse_rate)]
    #[arg(allow_negative_numbers = true)]
    pub fps: Option<f64>,

    /// Write the frames to FILE, ending in .csv, .glb, .png, .gif or .mp4 [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// A picture's size in pixels [default: the scene's `window`, or 1280x720; 640x360 for a .gif]
    #[arg(long, value_name = "WxH", value_parser = parse_size, allow_hyphen_values = true)]
    pub size: Option<[u32; 2]>,

    /// How far a .glb's keys may stray from the motion [default: 0.001, or less in a tiny scene]
    #[arg(long, value_name = "METRES", value_parser = parse_tolerance)]
    #[arg(allow_negative_numbers = true)]
    pub tolerance: Option<f64>,

    /// Also write what happened to FILE, as CSV: time,kind,id,detail
    #[arg(long, value_name = "FILE")]
    pub events: Option<PathBuf>,

    /// Also write each frame's energy, momentum and angular momentum to FILE, as CSV
    #[arg(long, value_name = "FILE")]
    pub readings: Option<PathBuf>,

    /// Also write each connection's force in each frame to FILE, as CSV
    #[arg(long, value_name = "FILE")]
    pub forces: Option<PathBuf>,

    /// The most threads to use. No result depends on it [default: one for each core]
    #[arg(long, value_name = "N", value_parser = parse_threads, allow_negative_numbers = true)]
    pub threads: Option<NonZeroUsize>,
}

#[derive(clap::Args)]
pub struct ViewArgs {
    /// The scene file [default: a gallery of examples]
    pub scene: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct CheckArgs {
    /// The scene files
    #[arg(required = true, value_name = "SCENE")]
    pub scenes: Vec<PathBuf>,
}

fn parse_rate(text: &str) -> Result<f64, &'static str> {
    let rate = text.parse().ok().filter(|&rate: &f64| rate.is_finite() && rate > 0.0);
    rate.ok_or("a frame rate is a number above 0, such as 60 or 29.97")
}

/// The limit is that of a scene's `window`.
fn parse_size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.parse().ok().filter(|pixels| (1..=16_384).contains(pixels));
    let size = text.split_once(['x', 'X', '×']).and_then(|(w, h)| Some([side(w)?, side(h)?]));
    size.ok_or("a size is a width and a height from 1 to 16384 pixels, such as 1280x720")
}

fn parse_tolerance(text: &str) -> Result<f64, &'static str> {
    let metres = text.parse().ok().filter(|metres| (1e-60..=1e60).contains(metres));
    metres.ok_or("a tolerance is a number of metres from 1e-60 to 1e60, such as 0.01")
}

fn parse_threads(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "a number of threads is a whole number from 1 up")
}
