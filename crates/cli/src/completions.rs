//! `motile completions`.

use crate::{args::Args, output};
use clap::CommandFactory;
use clap_complete::Shell;

pub fn print(shell: Shell) -> anyhow::Result<()> {
    // The generator panics if a write fails, so it is given one that cannot.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Args::command(), "motile", &mut script);
    output::print(&script)
}
