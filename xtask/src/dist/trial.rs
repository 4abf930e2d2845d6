//! A run of the released command, which is too slow to build for CI's tests.

use crate::platform::Platform;
use crate::setup::wine;
use anyhow::{Context, Result, ensure};
use std::path::Path;
use xshell::{Shell, cmd};

/// Halfway through a rise of 5 m from 13 m, eased by `out_cubic`.
const HALFWAY: &str = "\n0.75,gate,1544.5,-1630.8,17.375,";

pub fn run(shell: &Shell, program: &Path, platform: Platform) -> Result<()> {
    if platform.is_windows()
        && let Err(error) = wine::set_up(shell, platform)
    {
        println!("SKIPPED the trial of the command for {platform}: {error:#}");
        return Ok(());
    }
    let folder = shell.create_temp_dir()?;
    shell.copy_file("examples/gate.scene", folder.path())?;
    let _inside = shell.push_dir(folder.path());
    let motile = |options: &str| {
        let command =
            if platform.is_windows() { cmd!(shell, "wine {program}") } else { shell.cmd(program) };
        command.args(options.split(' ')).read()
    };

    let csv = motile("run gate.scene --fps 4")?;
    ensure!(csv.contains(HALFWAY), "the command for {platform} moved the gate wrongly:\n{csv}");
    motile("run gate.scene -o gate.glb")?;
    let document = json_of_glb(&shell.read_binary_file("gate.glb")?)
        .with_context(|| format!("the command for {platform} wrote a broken .glb"))?;
    let moved = &document["animations"][0]["channels"][0]["target"]["path"];
    ensure!(moved == "translation", "the command for {platform} exported no motion");
    Ok(())
}

fn json_of_glb(bytes: &[u8]) -> Option<serde_json::Value> {
    let number = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    let is_whole = bytes.starts_with(b"glTF") && number(8)? == bytes.len();
    serde_json::from_slice(bytes.get(20..20 + number(12)?).filter(|_| is_whole)?).ok()
}
