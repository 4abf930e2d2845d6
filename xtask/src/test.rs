//! Every test that this machine can run.

use crate::target::{self, TARGET};
use crate::{pictures, real_server, validator};
use anyhow::Result;
use xshell::{Shell, cmd};

pub fn run(shell: &Shell) -> Result<()> {
    let unvalidated = match validator::set_up(shell) {
        Ok(()) => None,
        Err(error) if shell.var_os("CI").is_some() => return Err(error),
        Err(error) => Some(format!("Khronos's validation of glTF exports: {error:#}")),
    };
    cmd!(shell, "cargo test --workspace --locked").run()?;
    let undrawn = pictures::test(shell)?;
    pictures::test_without_viewer(shell)?;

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
    for line in unvalidated.into_iter().chain(undrawn).chain(skipped) {
        println!("SKIPPED {line}");
    }
    Ok(())
}
