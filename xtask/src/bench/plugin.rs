//! `cargo xtask bench plugin` and `worlds`: they measure the 32-bit plugin's time per tick in the mock server.

use crate::{platform::Platform, plugins, release};
use anyhow::Result;
use xshell::{Shell, cmd};

pub fn measure(shell: &Shell) -> Result<()> {
    run_in_mock_server(shell, "tick_times")
}

pub fn measure_worlds(shell: &Shell) -> Result<()> {
    run_in_mock_server(shell, "world_times")
}

fn run_in_mock_server(shell: &Shell, module: &str) -> Result<()> {
    let platform = Platform::LinuxX86;
    plugins::set_up(shell, platform)?;
    let (plugin, target) = (release::build_plugin(shell, platform)?, platform.target());
    let table = cmd!(
        shell,
        "cargo test --release --locked --target {target} -p object-animator --test mock_server -- --ignored --nocapture {module}"
    );
    Ok(table.env("OBJECT_ANIMATOR", plugin).run()?)
}
