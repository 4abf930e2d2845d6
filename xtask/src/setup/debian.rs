//! Programs from the system's packages.

use anyhow::{Result, ensure};
use xshell::{Cmd, Shell, cmd};

pub fn succeeds(command: Cmd) -> bool {
    command.quiet().ignore_stdout().ignore_stderr().run().is_ok()
}

/// Makes sure that `probe` holds, or tells which packages would see to it.
pub fn require(shell: &Shell, what: &str, packages: &str, probe: impl Fn() -> bool) -> Result<()> {
    if probe() {
        return Ok(());
    }
    let is_foreign = packages.contains(":i386");
    // Root is a container or CI. Anyone else should choose what is installed.
    if cmd!(shell, "id -u").read().is_ok_and(|id| id == "0") {
        if is_foreign {
            let _ = cmd!(shell, "dpkg --add-architecture i386").run();
        }
        let _ = cmd!(shell, "apt-get update --quiet").run();
        let _ = cmd!(shell, "apt-get install --quiet --yes --no-install-recommends")
            .args(packages.split(' '))
            .env("DEBIAN_FRONTEND", "noninteractive")
            .run();
    }
    let first = if is_foreign { ", after `dpkg --add-architecture i386`" } else { "" };
    ensure!(probe(), "it needs {what}: on Debian, install {packages}{first}");
    Ok(())
}
