//! The systems that packages are built for.

use crate::build_folder;
use crate::setup::{self, zig};
use anyhow::{Result, ensure};
use std::fmt;
use std::path::PathBuf;
use xshell::{Shell, cmd};

/// That of CentOS 7, which game hosts still run, and the oldest that Rust supports.
pub const GLIBC: [u32; 2] = [2, 17];

#[derive(Clone, Copy, PartialEq)]
pub enum Platform {
    LinuxX86,
    LinuxX64,
    WindowsX86,
    WindowsX64,
}

impl fmt::Display for Platform {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let system = if self.is_windows() { "windows" } else { "linux" };
        write!(out, "{system}-{}", if self.is_64_bit() { "x64" } else { "x86" })
    }
}

impl Platform {
    pub fn is_windows(self) -> bool {
        matches!(self, Self::WindowsX86 | Self::WindowsX64)
    }

    pub fn is_64_bit(self) -> bool {
        matches!(self, Self::LinuxX64 | Self::WindowsX64)
    }

    pub fn target(self) -> &'static str {
        match self {
            Self::LinuxX86 => "i686-unknown-linux-gnu",
            Self::LinuxX64 => "x86_64-unknown-linux-gnu",
            Self::WindowsX86 => "i686-pc-windows-gnu",
            Self::WindowsX64 => "x86_64-pc-windows-gnu",
        }
    }

    /// The variable that holds one of Cargo's settings for this target.
    pub fn cargo_variable(self, setting: &str) -> String {
        format!("CARGO_TARGET_{}_{setting}", self.target().to_uppercase().replace('-', "_"))
    }

    /// After this, the builds below work in this shell.
    pub fn set_up(self, shell: &Shell) -> Result<()> {
        ensure!(
            cfg!(all(target_os = "linux", target_arch = "x86_64")),
            "packages are built on x86-64 Linux"
        );
        if self.is_windows() { setup::gcc::mingw(shell, self) } else { zig::set_up(shell) }?;
        setup::rust::add_target(shell, self)
    }

    pub fn build_plugin(self, shell: &Shell) -> Result<PathBuf> {
        let file = if self.is_windows() { "object_animator.dll" } else { "libobject_animator.so" };
        self.build(shell, "object-animator", file)
    }

    pub fn build_command(self, shell: &Shell) -> Result<PathBuf> {
        self.build(shell, "motile", if self.is_windows() { "motile.exe" } else { "motile" })
    }

    fn build(self, shell: &Shell, package: &str, file: &str) -> Result<PathBuf> {
        let (target, [major, minor]) = (self.target(), GLIBC);
        let build = match self.is_windows() {
            true => cmd!(shell, "cargo build --target {target}"),
            false => zig::build(shell).arg(format!("--target={target}.{major}.{minor}")),
        };
        build.args(["--release", "--locked", "-p", package]).run()?;
        Ok(build_folder(shell).join(target).join("release").join(file))
    }
}
