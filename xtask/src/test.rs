//! Every test that this machine can run.

use crate::real_server;
use crate::target::{self, TARGET};
use anyhow::Result;
use xshell::{Shell, cmd};

pub fn run(shell: &Shell) -> Result<()> {
    cmd!(shell, "cargo test --workspace --locked").run()?;

    let skipped = match target::set_up(shell) {
        Ok(()) => {
            let plugin = target::build_plugin(shell)?;
            cmd!(shell, "cargo test --locked --target {TARGET} -p motile-timeline -p object-animator --tests")
                .env("OBJECT_ANIMATOR", &plugin)
                .run()?;
            real_server::test(shell, &plugin)?
        }
        Err(error) if shell.var_os("CI").is_some() => return Err(error),
        Err(error) => {
            vec![format!("all tests of the 32-bit plugin, and those on a real server: {error:#}")]
        }
    };
    for line in skipped {
        println!("SKIPPED {line}");
    }
    Ok(())
}
