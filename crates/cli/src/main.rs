//! The `motile` command.

mod args;
mod check;
mod failure;
mod frames;
mod gltf;
mod input;
mod output;
mod progress;
mod run;
mod threads;

use args::{Args, Command};
use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    match Args::parse().command {
        Command::Run(args) => run::run(&args).map_or_else(|it| it.report(), |()| ExitCode::SUCCESS),
        Command::Check(args) => check::check(&args.scenes),
    }
}
