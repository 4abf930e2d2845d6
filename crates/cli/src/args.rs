//! The command-line arguments. Clap prints the doc comments of these types as the help.

use crate::examples;
use clap::builder::PossibleValuesParser;
use clap_complete::Shell;
use motile_gltf::ExportOptions;
use motile_scene::parse_time;
use std::{num::NonZeroUsize, path::PathBuf, time::Duration};

const MAIN_HELP: &str = "\
Examples:
  motile view                        Open the gallery of examples
  motile example gate                Write gate.scene, to start from
  motile view gate.scene             Watch a scene, and pull at it
  motile run gate.scene              Print the motion as CSV
  motile run gate.scene -o gate.csv  Save it
  motile check *.scene               Look for mistakes

A scene to start from:
  animation { id { rise } move { by { 0 0 5 } time { 2s } ease { out_cubic } } }
  object { id { gate } position { 0 0 13 } play { rise } }

Exit status: 0 for success, 1 for a bad scene or a failed run, 2 for bad usage.";

const RUN_HELP: &str = "\
The CSV has one row for each object in each frame: time,id,x,y,z,rx,ry,rz,vx,vy,vz

Examples:
  motile run gate.scene --time 1500ms --fps 10
  motile run gate.scene -o gate.csv --events events.csv
  motile run bridge.scene -o bridge.mp4 --size 1920x1080
  motile run bridge.scene -o bridge.glb --tolerance 0.01
  motile run bridge.scene -o bridge.csv --readings energy.csv --forces forces.csv
  motile run beacon.scene --time 86400 --fps 0.001";

const VIEW_HELP: &str = "\
In the window, H lists the controls.

Examples:
  motile view
  motile view gate.scene";

const CHECK_HELP: &str = "\
Examples:
  motile check gate.scene
  motile check examples/*.scene";

const EXAMPLE_HELP: &str = "\
Examples:
  motile example                       List them
  motile example gate                  Write gate.scene
  motile example walker -o mine.scene  Choose the file's name
  motile example lift -o -             Print it";

const COMPLETIONS_HELP: &str = "\
Examples:
  motile completions bash > ~/.local/share/bash-completion/completions/motile
  motile completions zsh > ~/.zfunc/_motile
  motile completions fish > ~/.config/fish/completions/motile.fish
  motile completions powershell | Out-String | Invoke-Expression";

/// Moves 3D objects as a scene file says.
#[derive(clap::Parser)]
#[command(version, after_help = MAIN_HELP)]
pub struct MotileArgs {
    #[command(subcommand)]
    pub subcommand: MotileCommand,
}

#[derive(clap::Subcommand)]
pub enum MotileCommand {
    /// Run a scene and write its motion as CSV, glTF, a picture or a video
    #[command(after_help = RUN_HELP)]
    Run(RunArgs),
    /// Play a scene in a window, and again whenever its file is saved
    #[command(after_help = VIEW_HELP)]
    View(ViewArgs),
    /// Report the mistakes in scenes without running them
    #[command(after_help = CHECK_HELP)]
    Check(CheckArgs),
    /// Write out a built-in scene to start from, or list them
    #[command(after_help = EXAMPLE_HELP)]
    Example(ExampleArgs),
    /// Print a script that lets a shell complete motile's arguments
    #[command(after_help = COMPLETIONS_HELP)]
    Completions {
        /// The shell
        shell: Shell,
    },
}

#[derive(clap::Args, Default)]
pub struct RunArgs {
    /// The scene file
    pub scene: PathBuf,

    /// How long to run, such as 5, 1.5s or 1500ms [default: the scene's duration]
    #[arg(long, value_name = "T", value_parser = parse_time, allow_hyphen_values = true)]
    pub time: Option<Duration>,

    /// Frames a second: any positive number. The last is at exactly T [default: 60; 25 for a .gif]
    #[arg(long, value_name = "F", value_parser = parse_frame_rate)]
    #[arg(allow_negative_numbers = true)]
    pub fps: Option<f64>,

    /// Write the frames to FILE, ending in .csv, .glb, .png, .gif or .mp4 [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// A picture's size in pixels [default: the scene's `window`, or 1280x720; 640x360 for a .gif]
    #[arg(long, value_name = "WxH", value_parser = parse_size, allow_hyphen_values = true)]
    pub size: Option<[u32; 2]>,

    /// The largest position error in a .glb's animation [default: 0.001, or less in a tiny scene]
    #[arg(long, value_name = "METRES", value_parser = parse_tolerance)]
    #[arg(allow_negative_numbers = true)]
    pub tolerance: Option<f64>,

    /// Also write what happened to FILE, as CSV: time,kind,id,detail
    #[arg(long, value_name = "FILE")]
    pub events: Option<PathBuf>,

    /// Also write each frame's energy, momentum and angular momentum to FILE, as CSV
    #[arg(long, value_name = "FILE")]
    pub readings: Option<PathBuf>,

    /// Also write the force in each connection and joint in each frame to FILE, as CSV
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

#[derive(clap::Args)]
pub struct ExampleArgs {
    /// The example [default: list them all]
    #[arg(value_parser = PossibleValuesParser::new(examples::names()), hide_possible_values = true)]
    pub name: Option<String>,

    /// Write it to FILE, which must not exist yet [default: NAME.scene]
    #[arg(short, long, value_name = "FILE", requires = "name")]
    pub output: Option<PathBuf>,
}

fn parse_frame_rate(text: &str) -> Result<f64, &'static str> {
    let rate = text.parse().ok().filter(|&rate: &f64| rate.is_finite() && rate > 0.0);
    rate.ok_or("a frame rate is a number above 0, such as 60 or 29.97")
}

/// The limit is the same as for a scene's `window`.
fn parse_size(text: &str) -> Result<[u32; 2], &'static str> {
    let side = |text: &str| text.parse().ok().filter(|pixels| (1..=16_384).contains(pixels));
    let size = text.split_once(['x', 'X', '×']).and_then(|(w, h)| Some([side(w)?, side(h)?]));
    size.ok_or("a size is a width and a height from 1 to 16384 pixels, such as 1280x720")
}

fn parse_tolerance(text: &str) -> Result<f64, &'static str> {
    let metres = text.parse().ok().filter(|metres| ExportOptions::TOLERANCE_RANGE.contains(metres));
    metres.ok_or("a tolerance is a number of metres from 1e-60 to 1e60, such as 0.01")
}

fn parse_threads(text: &str) -> Result<NonZeroUsize, &'static str> {
    text.parse().map_err(|_| "a number of threads is a whole number from 1 up")
}

#[cfg(test)]
mod tests {
    use super::*;
    use clap::{CommandFactory, Parser};

    /// An argument in the notation of `interface.txt`, such as `[-o|--output=FILE]` or `SCENE...`.
    fn synopsis(arg: &clap::Arg) -> String {
        let flags = arg.get_short().map(|short| format!("-{short}|")).unwrap_or_default()
            + &arg.get_long().map(|long| format!("--{long}=")).unwrap_or_default();
        let value = arg.get_value_names().unwrap_or_default().join(",");
        let repeat = if matches!(arg.get_action(), clap::ArgAction::Append) { "..." } else { "" };
        let text = format!("{flags}{value}{repeat}");
        if arg.is_required_set() { text } else { format!("[{text}]") }
    }

    #[test]
    fn subcommands_and_flags_match_the_recorded_interface() {
        let mut lines = Vec::new();
        for command in MotileArgs::command().get_subcommands() {
            for arg in command.get_arguments() {
                let line = format!("{} {}", command.get_name(), synopsis(arg));
                let values = arg.get_possible_values();
                lines.extend(values.iter().map(|it| format!("{line} {}", it.get_name())));
                lines.push(line);
            }
            lines.push(command.get_name().into());
        }
        lines.extend(MotileArgs::command().get_arguments().map(synopsis));

        let record = include_str!("../tests/interface.txt").lines();
        let record: Vec<_> = record.filter(|it| !it.is_empty() && !it.starts_with('#')).collect();
        for line in &record {
            assert!(lines.iter().any(|it| it == line), "`{line}` is gone, and scripts rely on it");
        }
        for line in &lines {
            assert!(record.contains(&line.as_str()), "add `{line}` to tests/interface.txt");
        }
    }

    #[test]
    fn every_help_text_has_examples_that_parse() {
        let top = MotileArgs::command();
        for command in top.get_subcommands().chain([&top]) {
            let help = command.get_after_help().unwrap().to_string();
            let examples: Vec<_> = help.lines().filter(|it| it.starts_with("  motile")).collect();
            assert!(!examples.is_empty(), "{}", command.get_name());
            for example in examples {
                // Two spaces separate an example from its description.
                let typed = example.trim().split("  ").next().unwrap().split(' ');
                let words = typed.take_while(|word| !matches!(*word, ">" | "|"));
                assert!(MotileArgs::try_parse_from(words).is_ok(), "{example}");
            }
        }
    }
}
