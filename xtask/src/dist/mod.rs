//! The archives that people without Rust unpack.

mod archive;
mod linkage;
mod notices;
mod trial;

use crate::platform::Platform;
use anyhow::{Context, Result};
use archive::Archive;
use clap::ValueEnum;
use std::path::Path;
use xshell::Shell;

#[derive(Clone, Copy, ValueEnum)]
pub enum Package {
    /// The plugin for 32-bit Linux servers
    LinuxX86,
    /// The plugin for 64-bit Linux servers
    LinuxX64,
    /// The plugin for 32-bit Windows servers
    WindowsX86,
    /// The plugin for 64-bit Windows servers
    WindowsX64,
    /// The command for Linux
    MotileLinuxX64,
    /// The command for Windows
    MotileWindowsX64,
}

impl Package {
    fn platform(self) -> Platform {
        match self {
            Self::LinuxX86 => Platform::LinuxX86,
            Self::LinuxX64 | Self::MotileLinuxX64 => Platform::LinuxX64,
            Self::WindowsX86 => Platform::WindowsX86,
            Self::WindowsX64 | Self::MotileWindowsX64 => Platform::WindowsX64,
        }
    }
}

pub fn run(shell: &Shell, packages: &[Package]) -> Result<()> {
    let packages = if packages.is_empty() { Package::value_variants() } else { packages };
    // A missing tool is named before the long builds, not between them.
    for platform in packages.iter().map(|it| it.platform()) {
        platform.set_up(shell).with_context(|| format!("cannot build for {platform}"))?;
    }
    for package in packages {
        let platform = package.platform();
        let archive = match package {
            Package::MotileLinuxX64 | Package::MotileWindowsX64 => {
                let program = platform.build_command(shell)?;
                linkage::check(&program, platform, &[])?;
                trial::run(shell, &program, platform)?;
                command_archive(shell, &program, platform)?
            }
            _ => {
                let library = platform.build_plugin(shell)?;
                linkage::check(&library, platform, &linkage::PLUGIN_EXPORTS)?;
                plugin_archive(shell, &library, platform)?
            }
        };
        let path = format!("dist/{}", archive.file_name());
        shell.write_file(&path, archive.pack()?)?;
        println!("Wrote {path}");
    }
    Ok(())
}

fn plugin_archive(shell: &Shell, library: &Path, platform: Platform) -> Result<Archive> {
    let root = shell.current_dir();
    let ending = if platform.is_windows() { "dll" } else { "so" };
    let mut archive = Archive::new("ObjectAnimator", platform);
    archive.add_program(&format!("plugins/ObjectAnimator.{ending}"), library)?;
    archive.add("pawno/include/object_animator.inc", &root.join("pawn/object_animator.inc"))?;
    archive.add("examples", &root.join("pawn/examples"))?;
    archive.add("README.md", &root.join("pawn/README.md"))?;
    add_licences(&mut archive, shell, "object-animator", platform)?;
    add_manual(&mut archive, &root)?;
    Ok(archive)
}

fn command_archive(shell: &Shell, program: &Path, platform: Platform) -> Result<Archive> {
    let root = shell.current_dir();
    let mut archive = Archive::new("motile", platform);
    archive.add_program(if platform.is_windows() { "motile.exe" } else { "motile" }, program)?;
    archive.add("README.md", &root.join("crates/cli/README.md"))?;
    add_licences(&mut archive, shell, "motile", platform)?;
    add_manual(&mut archive, &root)?;
    Ok(archive)
}

fn add_licences(
    archive: &mut Archive,
    shell: &Shell,
    package: &str,
    platform: Platform,
) -> Result<()> {
    archive.add_text("THIRD-PARTY.txt", notices::of(shell, package, platform)?);
    archive.add("LICENSE", &shell.current_dir().join("LICENSE"))
}

/// As it is laid out in the repository, so that its links hold.
fn add_manual(archive: &mut Archive, root: &Path) -> Result<()> {
    let pages = [
        "README.md",
        "CHANGELOG.md",
        "ARCHITECTURE.md",
        "CONTRIBUTING.md",
        "LICENSE",
        "fuzz/README.md",
    ];
    let mut names = pages.into_iter().chain(["api", "docs", "examples", "pawn"]);
    names.try_for_each(|name| archive.add(&format!("manual/{name}"), &root.join(name)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// sampctl picks a release's file by one pattern, and the plugin within it by another.
    #[test]
    fn pawn_json_points_into_the_archives() {
        let shell = crate::shell().unwrap();
        let text = shell.read_file("pawn.json").unwrap();
        let package: serde_json::Value = serde_json::from_str(&text).unwrap();
        let includes = package["include_path"].as_str().unwrap();
        assert!(shell.path_exists(format!("{includes}/object_animator.inc")));

        let any_file = shell.current_dir().join("LICENSE");
        for (index, system, platform) in
            [(0, "linux", Platform::LinuxX86), (1, "windows", Platform::WindowsX86)]
        {
            let resource = &package["resources"][index];
            let archive = plugin_archive(&shell, &any_file, platform).unwrap();
            assert_eq!(resource["platform"], system);
            assert_eq!(resource["name"], format!("^{}$", archive.file_name().replace('.', "\\.")));
            assert!(archive.files.iter().any(|file| resource["plugins"][0] == file.name));
        }
    }
}
