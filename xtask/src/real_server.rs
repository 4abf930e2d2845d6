//! Runs the plugin's tests and benchmarks against the real Pawn compiler and open.mp server.
//!
//! No package registry has these programs, so environment variables give their paths. The variables
//! are listed in `docs/testing.md`.

use crate::platform::Platform;
use crate::release;
use anyhow::{Result, ensure};
use std::path::Path;
use xshell::{Shell, cmd};

/// The variables that every test on the 32-bit server needs.
const SERVER_VARIABLES: &str = "PAWNCC PAWN_INCLUDE OMP_SERVER";

/// A filter on test names, and space-separated lists of the variables that those tests need.
type TestGroup = (&'static str, &'static [&'static str]);

const GROUPS_32_BIT: [TestGroup; 9] = [
    ("compiler::after_open_mp", &["PAWNCC PAWN_INCLUDE"]),
    ("compiler::after_a_samp", &["PAWNCC PAWNCC_3_2 SAMP_INCLUDE"]),
    ("compiler::beside_streamer", &["PAWNCC PAWN_INCLUDE STREAMER"]),
    ("alone_", &[SERVER_VARIABLES]),
    ("with_streamer_", &[SERVER_VARIABLES, "STREAMER"]),
    ("with_ysi_", &[SERVER_VARIABLES, "STREAMER YSI"]),
    ("with_colandreas_", &[SERVER_VARIABLES, "COLANDREAS"]),
    ("with_a_player_", &[SERVER_VARIABLES, "WATCH_PYTHON"]),
    ("with_both_", &[SERVER_VARIABLES, "STREAMER WATCH_PYTHON"]),
];

/// Streamer is a 32-bit library, so the 64-bit server runs only the tests that do not need it.
const GROUPS_64_BIT: [TestGroup; 2] = [
    ("alone_", &["PAWNCC PAWN_INCLUDE OMP_SERVER_64"]),
    ("with_a_player_", &["PAWNCC PAWN_INCLUDE OMP_SERVER_64 WATCH_PYTHON"]),
];

/// Runs each group whose variables are set, and returns a message for each skipped group.
pub fn test(shell: &Shell, plugin: &Path, platform: Platform) -> Result<Vec<String>> {
    let (groups, server) = match platform.is_64_bit() {
        true => (&GROUPS_64_BIT[..], "OMP_SERVER_64"),
        false => (&GROUPS_32_BIT[..], "OMP_SERVER"),
    };
    let (mut filters, mut skipped) = (Vec::new(), Vec::new());
    for (filter, required) in groups {
        match missing_variables(shell, required) {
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
    run_benchmark(shell, "network::print_table", "WATCH_PYTHON")
}

pub fn measure_busy_map(shell: &Shell) -> Result<()> {
    run_benchmark(shell, "busy_map::", "WATCH_PYTHON STREAMER")
}

pub fn measure_colandreas(shell: &Shell) -> Result<()> {
    run_benchmark(shell, "colandreas::", "COLANDREAS")
}

pub fn soak(shell: &Shell) -> Result<()> {
    run_benchmark(shell, "soak::", "WATCH_PYTHON STREAMER")
}

/// Runs the tests that match `filter` on the 32-bit server, and shows what they print.
fn run_benchmark(shell: &Shell, filter: &str, required: &str) -> Result<()> {
    let names = missing_variables(shell, &[SERVER_VARIABLES, required]);
    ensure!(names.is_empty(), "set {names}, as docs/testing.md explains");
    release::set_up(shell, Platform::LinuxX86)?;
    run_tests(shell, &release::build_plugin(shell, Platform::LinuxX86)?, &["--nocapture", filter])
}

/// Returns a comma-separated list of the required variables that are unset or empty.
fn missing_variables(shell: &Shell, required: &[&str]) -> String {
    let names = required.iter().flat_map(|names| names.split(' '));
    Vec::from_iter(names.filter(|name| shell.var_os(name).is_none_or(|value| value.is_empty())))
        .join(", ")
}

fn run_tests(shell: &Shell, plugin: &Path, options: &[&str]) -> Result<()> {
    // The tests depend on real time, so they run one at a time.
    let tests = cmd!(
        shell,
        "cargo test --locked -p object-animator --test real_server -- --ignored --test-threads=1 {options...}"
    );
    Ok(tests.env("OBJECT_ANIMATOR", plugin).run()?)
}
