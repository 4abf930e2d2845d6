//! The project's own tasks: `cargo xtask --help`.

mod bench;
mod crates;
mod dist;
mod pictures;
mod platform;
mod plugins;
mod real_server;
mod setup;
mod test;

use anyhow::{Context, Result};
use clap::Parser;
use std::path::{Path, PathBuf};
use xshell::Shell;

#[derive(Parser)]
#[command(bin_name = "cargo xtask", about = "Tests, packages and benchmarks")]
enum Task {
    /// Run every test that this machine can, and name the rest
    Test {
        /// Only these
        parts: Vec<test::Part>,
    },
    /// Write the archives of the plugin and the command under dist/
    Dist {
        /// Only these
        packages: Vec<dist::Package>,
    },
    /// Measure, beside the peers
    Bench(bench::Options),
}

fn main() -> Result<()> {
    let task = Task::parse();
    let shell = shell()?;
    match task {
        Task::Test { parts } => test::run(&shell, &parts),
        Task::Dist { packages } => dist::run(&shell, &packages),
        Task::Bench(options) => bench::run(&shell, &options),
    }
}

/// A shell in the repository's root.
fn shell() -> Result<Shell> {
    let shell = Shell::new()?;
    shell.change_dir(
        Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("xtask has no parent folder")?,
    );
    Ok(shell)
}

fn build_folder(shell: &Shell) -> PathBuf {
    shell.current_dir().join(shell.var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}
