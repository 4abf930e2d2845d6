//! The project's own tasks: `cargo xtask --help`.

mod bench;
mod dist;
mod pictures;
mod real_server;
mod target;
mod test;
mod validator;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};
use std::path::Path;
use xshell::Shell;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Tests, packages and benchmarks")]
enum Task {
    /// Run every test that this machine can, and name the rest
    Test,
    /// Write the server plugin's archive under dist/
    Dist {
        #[arg(default_value = "linux-x86")]
        platform: Platform,
    },
    /// Measure, beside the peers
    Bench(bench::Options),
}

#[derive(Clone, ValueEnum)]
enum Platform {
    LinuxX86,
}

fn main() -> Result<()> {
    let task = Task::parse();
    let shell = Shell::new()?;
    shell.change_dir(
        Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("xtask has no parent folder")?,
    );
    match task {
        Task::Test => test::run(&shell),
        Task::Dist { platform: Platform::LinuxX86 } => dist::write_archive(&shell),
        Task::Bench(options) => bench::run(&shell, &options),
    }
}
