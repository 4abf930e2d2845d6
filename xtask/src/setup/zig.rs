//! Zig, which links against an older glibc than this machine's.

use super::debian::{require, succeeds};
use crate::build_folder;
use anyhow::{Context, Result};
use std::path::PathBuf;
use xshell::{Cmd, Shell, cmd};

/// A pair that is known to work together.
const PACKAGES: [&str; 2] = ["ziglang==0.17.1", "cargo-zigbuild==0.24.1"];

fn folder(shell: &Shell) -> PathBuf {
    build_folder(shell).join("zig")
}

pub fn set_up(shell: &Shell) -> Result<()> {
    let folder = folder(shell);
    let record = folder.join("installed");
    if shell.read_file(&record).is_ok_and(|text| text == PACKAGES.join(" ")) {
        return Ok(());
    }
    require(shell, "Python, to fetch Zig from PyPI", "python3-venv", || {
        succeeds(cmd!(shell, "python3 -m venv --clear {folder}"))
    })?;
    cmd!(shell, "{folder}/bin/pip install --quiet --disable-pip-version-check {PACKAGES...}")
        .run()
        .context("Zig could not be fetched from PyPI")?;
    Ok(shell.write_file(record, PACKAGES.join(" "))?)
}

/// It takes the options of `cargo build`.
pub fn build(shell: &Shell) -> Cmd<'_> {
    let folder = folder(shell);
    cmd!(shell, "{folder}/bin/cargo-zigbuild zigbuild")
        .env("CARGO_ZIGBUILD_PYTHON_PATH", folder.join("bin/python3"))
}
