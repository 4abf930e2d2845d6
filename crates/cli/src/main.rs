//! The `motile` command.

mod args;
mod check;
mod completions;
mod examples;
mod failure;
mod format;
mod frames;
mod gltf;
mod input;
mod output;
mod plan;
mod progress;
mod run;
mod threads;
#[cfg_attr(not(feature = "viewer"), path = "without_viewer.rs")]
mod viewing;

use args::{Args, Command};
use clap::Parser;
use failure::Failure;
use std::process::ExitCode;

fn main() -> ExitCode {
    output::outlive_size_limits();
    let command = match Args::try_parse() {
        Ok(args) => args.command,
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        // Clap's own exit would call it a success even if the text could not be written.
        Err(help) => return status(output::check_printing(help.print()).map_err(Failure::from)),
    };
    status(match command {
        Command::Run(args) => run::run(&args),
        Command::View(args) => viewing::view(args.scene.as_deref()),
        Command::Check(args) => return check::check(&args.scenes),
        Command::Example(args) => examples::example(&args).map_err(Failure::from),
        Command::Completions { shell } => completions::print(shell).map_err(Failure::from),
    })
}

fn status(result: Result<(), Failure>) -> ExitCode {
    result.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}
