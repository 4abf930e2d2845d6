//! Every test that this machine can run.

use crate::platform::Platform;
use crate::setup::validator;
use crate::{crates, pictures, plugins};
use anyhow::{Error, Result};
use clap::ValueEnum;
use xshell::{Shell, cmd};

#[derive(Clone, Copy, ValueEnum)]
pub enum Part {
    /// The libraries, the command, and a debug build of the plugin
    Workspace,
    /// The crates as `cargo package` packs them
    Crates,
    /// The released plugin for 32-bit Linux
    LinuxX86,
    /// The released plugin for 64-bit Linux
    LinuxX64,
    /// The released plugin for 32-bit Windows
    WindowsX86,
    /// The released plugin for 64-bit Windows
    WindowsX64,
}

pub fn run(shell: &Shell, parts: &[Part]) -> Result<()> {
    let mut skipped = Vec::new();
    for part in if parts.is_empty() { Part::value_variants() } else { parts } {
        skipped.extend(match part {
            Part::Workspace => workspace(shell),
            Part::Crates => crates::test(shell).map(|()| Vec::new()),
            Part::LinuxX86 => plugin(shell, Platform::LinuxX86),
            Part::LinuxX64 => plugin(shell, Platform::LinuxX64),
            Part::WindowsX86 => plugin(shell, Platform::WindowsX86),
            Part::WindowsX64 => plugin(shell, Platform::WindowsX64),
        }?);
    }
    for line in skipped {
        println!("SKIPPED {line}");
    }
    Ok(())
}

fn workspace(shell: &Shell) -> Result<Vec<String>> {
    let mut skipped = match validator::set_up(shell) {
        Ok(()) => Vec::new(),
        Err(error) => skip(shell, "Khronos's validation of glTF exports", error)?,
    };
    cmd!(shell, "cargo test --workspace --locked").run()?;
    skipped.extend(pictures::test(shell)?);

    Ok(skipped)
}

fn plugin(shell: &Shell, platform: Platform) -> Result<Vec<String>> {
    match plugins::set_up(shell, platform) {
        Ok(()) => plugins::test(shell, platform),
        Err(error) => skip(shell, &format!("all tests of the {platform} plugin"), error),
    }
}

/// CI may not skip what it could have installed.
fn skip(shell: &Shell, what: &str, reason: Error) -> Result<Vec<String>> {
    match shell.var_os("CI") {
        Some(_) => Err(reason.context(format!("CI must run {what}"))),
        None => Ok(vec![format!("{what}: {reason:#}")]),
    }
}
