//! Khronos's glTF validator, which the command's tests run on every `.glb` that they write.

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

/// After this, tests that run in this shell find the validator.
pub fn set_up(shell: &Shell) -> Result<()> {
    let probe = || cmd!(shell, "npm --version").quiet().ignore_stdout().run();
    // Root is a container or CI. Anyone else should choose what is installed.
    if probe().is_err() && cmd!(shell, "id -u").read().is_ok_and(|id| id == "0") {
        let _ = cmd!(shell, "apt-get update").run();
        let _ = cmd!(shell, "apt-get install -y --no-install-recommends nodejs npm").run();
    }
    probe().ok().context("it needs Node.js and npm")?;
    let folder = shell.current_dir().join("tools/gltf_validator");
    cmd!(shell, "npm ci --no-audit --no-fund --prefer-offline --prefix {folder}").run()?;
    shell.set_var("GLTF_VALIDATOR", folder.join("validate.js"));
    Ok(())
}
