//! The tests that draw, which need a driver and programs that not every machine has.

use anyhow::{Result, ensure};
use std::path::Path;
use xshell::{Shell, cmd};

/// Returns a line for each group that it had to skip.
pub fn test(shell: &Shell) -> Result<Vec<String>> {
    // It is enough that it starts: with no display, xdotool fails even to tell its version.
    let runs = |program: &str, option: &str| {
        cmd!(shell, "{program} {option}")
            .quiet()
            .ignore_status()
            .ignore_stdout()
            .ignore_stderr()
            .run()
            .is_ok()
    };
    // Every other system has a driver of its own.
    let drivers = ["/usr/share/vulkan/icd.d", "/etc/vulkan/icd.d"].map(Path::new);
    let has_driver = !cfg!(target_os = "linux")
        || drivers.iter().any(|folder| shell.read_dir(folder).is_ok_and(|files| !files.is_empty()));
    let driver = ("mesa-vulkan-drivers libvulkan1", has_driver);
    let ffmpeg = ("ffmpeg", runs("ffmpeg", "-version"));
    let desktop = (
        "xvfb xdotool libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1",
        cfg!(target_os = "linux") && runs("Xvfb", "-help") && runs("xdotool", "version"),
    );

    let (mut filters, mut skipped) = (Vec::new(), Vec::new());
    for (filter, needs) in [
        ("pictures::stills::", &[driver][..]),
        ("pictures::films::", &[driver, ffmpeg]),
        ("endings::pictures_", &[driver, ffmpeg]),
        ("pictures::window::", &[driver, desktop]),
    ] {
        let missing: Vec<_> = needs.iter().filter(|need| !need.1).map(|need| need.0).collect();
        match missing.join(" ").as_str() {
            "" => filters.push(filter),
            packages => skipped.push(format!("the tests {filter}*: on Debian, install {packages}")),
        }
    }
    ensure!(
        skipped.is_empty() || shell.var_os("CI").is_none(),
        "CI must run {}",
        skipped.join("; ")
    );
    if !filters.is_empty() {
        cmd!(shell, "cargo test --workspace --locked --test command -- --ignored {filters...}")
            .run()?;
    }
    Ok(skipped)
}
