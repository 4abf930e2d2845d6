//! Tests the output of `cargo package`: unpacks the crates outside the workspace, and uses them as
//! someone who downloaded them from a registry would.

use crate::repository::target_dir;
use anyhow::{Context, Result, ensure};
use flate2::read::GzDecoder;
use std::{fs::File, path::Path};
use xshell::{Shell, cmd};

/// Every crate that is published.
const CRATES: [&str; 9] = [
    "motile-math",
    "motile-timeline",
    "motile-physics",
    "motile-map",
    "motile-scene",
    "motile-gltf",
    "motile-render",
    "motile-viewer",
    "motile",
];
/// The crates with a stable API. Each has a complete program as the first example in its README.
const LIBRARIES: [&str; 3] = ["motile-timeline", "motile-physics", "motile-scene"];
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Packages every crate, and builds and runs all but the graphics crates, which would take minutes
/// to compile. A plain `cargo package` compiles those too.
pub fn test(shell: &Shell) -> Result<()> {
    check_headless_dependencies(shell)?;
    let (root, target) = (shell.current_dir(), target_dir(shell));
    let packages = CRATES.map(|name| format!("--package={name}"));
    cmd!(shell, "cargo package --quiet --locked --allow-dirty --no-verify {packages...}").run()?;

    let folder = shell.create_temp_dir()?;
    let _inside = shell.push_dir(folder.path());
    let mut patches = String::new();
    for name in CRATES {
        let package = File::open(target.join(format!("package/{name}-{VERSION}.crate")))?;
        let mut archive = tar::Archive::new(GzDecoder::new(package));
        // Packaged files have a fixed modification time, so Cargo would not notice a change.
        archive.set_preserve_mtime(false);
        archive.unpack(folder.path())?;
        for file in ["README.md", "LICENSE"] {
            ensure!(shell.path_exists(format!("{name}-{VERSION}/{file}")), "{name} lacks {file}");
        }
        patches += &format!("{name} = {{ path = \"{name}-{VERSION}\" }}\n");
    }

    // A new crate named `user` has one binary for each library: the example in its README.
    let mut manifest =
        String::from("[package]\nname = \"user\"\nedition = \"2024\"\n[dependencies]\n");
    for name in LIBRARIES {
        manifest += &format!("{name} = \"{VERSION}\"\n");
        let readme = shell.read_file(format!("{name}-{VERSION}/README.md"))?;
        let example = readme.split_once("```rust\n").and_then(|(_, rest)| rest.split_once("```"));
        let (example, _) = example.with_context(|| format!("{name}'s README has no example"))?;
        shell.write_file(format!("user/src/bin/use-{name}.rs"), example)?;
    }
    shell.write_file("user/Cargo.toml", manifest)?;
    let members = format!("members = [\"user\", \"motile-{VERSION}\"]");
    let workspace =
        format!("[workspace]\nresolver = \"3\"\n{members}\n[patch.crates-io]\n{patches}");
    shell.write_file("Cargo.toml", workspace)?;
    // With the lock file, a new release of a dependency cannot fail this test.
    shell.copy_file(root.join("Cargo.lock"), "Cargo.lock")?;

    let _target_dir = shell.push_env("CARGO_TARGET_DIR", target.join("outside"));
    let _debug = shell.push_env("CARGO_PROFILE_DEV_DEBUG", "false");
    cmd!(shell, "cargo build --no-default-features -p user -p motile").run()?;
    for name in LIBRARIES {
        cmd!(shell, "{target}/outside/debug/use-{name}").run()?;
    }
    for example in shell.read_dir(root.join("examples"))? {
        let name = example.file_name().unwrap_or_default();
        cmd!(shell, "{target}/outside/debug/motile check motile-{VERSION}/scenes/{name}")
            .quiet()
            .run()?;
    }
    check_headless_command(shell, &target.join("outside/debug/motile"))
}

/// Checks that a command built without the `viewer` feature explains why it cannot render, and
/// still exports glTF.
fn check_headless_command(shell: &Shell, motile: &Path) -> Result<()> {
    let _inside = shell.push_dir(shell.create_dir("without-viewer")?);
    cmd!(shell, "{motile} example gate").run()?;
    for args in
        ["view", "run gate.scene -o a.png", "run gate.scene -o a.gif", "run gate.scene -o a.mp4"]
    {
        let output = shell.cmd(motile).args(args.split(' ')).ignore_status().output()?;
        let names_the_feature =
            String::from_utf8_lossy(&output.stderr).contains("without its `viewer` feature");
        ensure!(
            output.status.code() == Some(1) && names_the_feature,
            "`motile {args}` gave {output:?}"
        );
    }
    cmd!(shell, "{motile} run gate.scene -o a.glb").run()?;
    ensure!(shell.read_dir(".")?.len() == 2, "a refused run left a file behind");
    Ok(())
}

/// Checks that the command depends on no graphics library without the `viewer` feature.
fn check_headless_dependencies(shell: &Shell) -> Result<()> {
    let package = ["--locked", "-p", "motile", "--no-default-features"];
    let tree = cmd!(shell, "cargo tree {package...} --edges normal --prefix none").read()?;
    for name in ["wgpu", "winit", "egui", "png", "gif"] {
        let is_used = tree.lines().any(|line| line.split(' ').next() == Some(name));
        ensure!(!is_used, "a build without the viewer needs {name}");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    #[test]
    fn every_published_crate_is_listed() {
        let shell = crate::repository::shell().unwrap();
        let json = cmd!(shell, "cargo metadata --no-deps --format-version 1").read().unwrap();
        let metadata: serde_json::Value = serde_json::from_str(&json).unwrap();
        let packages = metadata["packages"].as_array().unwrap().iter();
        // `publish` is null unless the manifest restricts or forbids publishing.
        let published = packages.filter(|package| package["publish"].is_null());
        let names = BTreeSet::from_iter(published.filter_map(|package| package["name"].as_str()));
        assert_eq!(names, BTreeSet::from(CRATES));
    }
}
