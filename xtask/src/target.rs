//! Building the plugin for 32-bit Linux, which is what game servers are.

use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

pub const TARGET: &str = "i686-unknown-linux-gnu";
const RUSTFLAGS: &str = "CARGO_TARGET_I686_UNKNOWN_LINUX_GNU_RUSTFLAGS";

pub fn build_folder(shell: &Shell) -> PathBuf {
    shell.current_dir().join(shell.var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// After this, Cargo can build for [`TARGET`] in this shell.
pub fn set_up(shell: &Shell) -> Result<()> {
    ensure!(cfg!(all(target_os = "linux", target_arch = "x86_64")), "it is built on x86-64 Linux");
    set_up_linker(shell)?;
    let installed = cmd!(shell, "rustc --print target-libdir --target {TARGET}").read()?;
    let sysroot = build_folder(shell).join("sysroot").join(rust_version(shell)?);
    let is_built = sysroot.join("complete").exists();
    if Path::new(&installed).exists()
        || (!is_built && cmd!(shell, "rustup target add {TARGET}").run().is_ok())
    {
        return Ok(());
    }
    if !is_built {
        build_standard_library(shell, &sysroot).with_context(|| {
            format!("rustup could not add {TARGET}, and building it from source failed")
        })?;
    }
    shell.set_var(RUSTFLAGS, format!("--sysroot={}", sysroot.display()));
    Ok(())
}

pub fn build_plugin(shell: &Shell) -> Result<PathBuf> {
    cmd!(shell, "cargo build --release --locked -p object-animator --target {TARGET}").run()?;
    Ok(build_folder(shell).join(TARGET).join("release/libobject_animator.so"))
}

fn set_up_linker(shell: &Shell) -> Result<()> {
    let folder = shell.create_temp_dir()?;
    let program = folder.path().join("probe");
    let probe = || {
        cmd!(shell, "cc -m32 -x c - -o {program}")
            .stdin("int main() {}")
            .quiet()
            .ignore_stderr()
            .run()
    };
    // Root is a container or CI. Anyone else should choose what is installed.
    if probe().is_err() && cmd!(shell, "id -u").read()? == "0" {
        let _ = cmd!(shell, "apt-get update").run();
        let _ = cmd!(shell, "apt-get install -y gcc-multilib").run();
    }
    probe().ok().context(
        "cc cannot link 32-bit programs: install gcc-multilib (glibc-devel.i686 on Fedora)",
    )
}

fn rust_version(shell: &Shell) -> Result<String> {
    let line = cmd!(shell, "rustc --version").read()?;
    Ok(line.split(' ').nth(1).context("rustc gave no version")?.to_owned())
}

/// For machines where rustup cannot download: builds the standard library from conda-forge's copy
/// of its source, into a sysroot of our own.
fn build_standard_library(shell: &Shell, sysroot: &Path) -> Result<()> {
    let version = rust_version(shell)?;
    shell.remove_path(sysroot)?;
    cmd!(shell, "micromamba create -y -q -p {sysroot} -c conda-forge --no-deps rust-src={version}")
        .run()?;

    let folder = shell.create_temp_dir()?;
    let _inside = shell.push_dir(folder.path());
    shell.write_file(
        "Cargo.toml",
        "[package]\nname = \"empty\"\nedition = \"2024\"\n[workspace]\n",
    )?;
    shell.write_file("src/lib.rs", "")?;
    cmd!(shell, "cargo build --release --target {TARGET} --target-dir out -Zbuild-std=std,panic_abort,panic_unwind,test")
        .env("RUSTC_BOOTSTRAP", "1")
        .env("__CARGO_TESTS_ONLY_SRC_ROOT", sysroot.join("lib/rustlib/src/rust/library"))
        .env("RUSTFLAGS", "-Cembed-bitcode=yes")
        .run()?;

    let libraries = shell.create_dir(sysroot.join("lib/rustlib").join(TARGET).join("lib"))?;
    for file in shell.read_dir(format!("out/{TARGET}/release/deps"))? {
        let is_library = file.extension().is_some_and(|it| it == "rlib" || it == "rmeta");
        if is_library && !file.to_string_lossy().contains("libempty-") {
            shell.copy_file(&file, &libraries)?;
        }
    }
    Ok(shell.write_file(sysroot.join("complete"), "")?)
}
