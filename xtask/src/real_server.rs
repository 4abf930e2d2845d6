//! The tests that need programs which no package registry has. Variables give their paths.

use crate::platform::Platform;
use anyhow::{Result, ensure};
use std::path::Path;
use xshell::{Shell, cmd};

const SERVER: &str = "PAWNCC PAWN_INCLUDE OMP_SERVER";

/// A filter on test names, and the variables that those tests need.
const GROUPS: [(&str, &[&str]); 8] = [
    ("compiler::after_open_mp", &["PAWNCC PAWN_INCLUDE"]),
    ("compiler::after_a_samp", &["PAWNCC PAWNCC_3_2 SAMP_INCLUDE"]),
    ("compiler::beside_streamer", &["PAWNCC PAWN_INCLUDE STREAMER"]),
    ("alone_", &[SERVER]),
    ("with_streamer_", &[SERVER, "STREAMER"]),
    ("with_ysi_", &[SERVER, "STREAMER YSI"]),
    ("with_a_player_", &[SERVER, "WATCH_PYTHON"]),
    ("with_both_", &[SERVER, "STREAMER WATCH_PYTHON"]),
];

/// Those that need no 32-bit Streamer.
const GROUPS_64: [(&str, &[&str]); 2] = [
    ("alone_", &["PAWNCC PAWN_INCLUDE OMP_SERVER_64"]),
    ("with_a_player_", &["PAWNCC PAWN_INCLUDE OMP_SERVER_64 WATCH_PYTHON"]),
];

fn unset(shell: &Shell, needs: &[&str]) -> String {
    let names = needs.iter().flat_map(|names| names.split(' '));
    Vec::from_iter(names.filter(|name| shell.var_os(name).is_none_or(|it| it.is_empty())))
        .join(", ")
}

fn run_tests(shell: &Shell, plugin: &Path, options: &[&str]) -> Result<()> {
    // One at a time, as they run against the wall clock.
    let tests = cmd!(
        shell,
        "cargo test --locked -p object-animator --test real_server -- --ignored --test-threads=1 {options...}"
    );
    Ok(tests.env("OBJECT_ANIMATOR", plugin).run()?)
}

/// Returns a line for each group that it had to skip.
pub fn test(shell: &Shell, plugin: &Path, platform: Platform) -> Result<Vec<String>> {
    let (groups, server) = match platform.is_64_bit() {
        true => (&GROUPS_64[..], "OMP_SERVER_64"),
        false => (&GROUPS[..], "OMP_SERVER"),
    };
    let (mut filters, mut skipped) = (Vec::new(), Vec::new());
    for (filter, needs) in groups {
        match unset(shell, needs) {
            names if names.is_empty() => filters.push(*filter),
            names => {
                skipped.push(format!("the real-server tests {filter}* for {platform}: set {names}"))
            }
        }
    }
    if !filters.is_empty() {
        let _server = shell.push_env("OMP_SERVER", shell.var_os(server).unwrap_or_default());
        run_tests(shell, plugin, &filters)?;
    }
    Ok(skipped)
}

pub fn measure_network(shell: &Shell) -> Result<()> {
    show(shell, "network::table", "WATCH_PYTHON")
}

pub fn measure_busy_map(shell: &Shell) -> Result<()> {
    show(shell, "busy_map::", "WATCH_PYTHON STREAMER")
}

pub fn soak(shell: &Shell) -> Result<()> {
    show(shell, "soak::", "WATCH_PYTHON STREAMER")
}

fn show(shell: &Shell, test: &str, needs: &str) -> Result<()> {
    let names = unset(shell, &[SERVER, needs]);
    ensure!(names.is_empty(), "set {names}, as docs/testing.md explains");
    Platform::LinuxX86.set_up(shell)?;
    run_tests(shell, &Platform::LinuxX86.build_plugin(shell)?, &["--nocapture", test])
}
