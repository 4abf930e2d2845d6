//! The 32-bit plugin's time for a tick, in the stand-in server.

use crate::target::{self, TARGET};
use anyhow::Result;
use xshell::{Shell, cmd};

pub fn measure(shell: &Shell) -> Result<()> {
    target::set_up(shell)?;
    let plugin = target::build_plugin(shell)?;
    let table = cmd!(
        shell,
        "cargo test --release --locked --target {TARGET} -p object-animator --test stand_in -- --ignored --nocapture tick_times"
    );
    Ok(table.env("OBJECT_ANIMATOR", plugin).run()?)
}
