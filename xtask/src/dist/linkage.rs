//! What a binary asks of its system, and what it offers, read from the file itself.

use crate::platform::{GLIBC, Platform};
use anyhow::{Context, Result, ensure};
use goblin::{elf::Elf, pe::PE};
use std::path::Path;

pub const PLUGIN_EXPORTS: [&str; 6] =
    ["Supports", "Load", "Unload", "AmxLoad", "AmxUnload", "ProcessTick"];

const GLIBC_LIBRARIES: [&str; 6] =
    ["libc.so", "libm.so", "libdl.so", "libpthread.so", "librt.so", "ld-linux"];

pub fn check(path: &Path, platform: Platform, wanted_exports: &[&str]) -> Result<()> {
    check_bytes(&std::fs::read(path)?, platform, wanted_exports)
        .with_context(|| format!("{} is not fit for {platform}", path.display()))
}

fn check_bytes(bytes: &[u8], platform: Platform, wanted_exports: &[&str]) -> Result<()> {
    let (is_64_bit, exports) =
        if platform.is_windows() { check_pe(bytes) } else { check_elf(bytes) }?;
    ensure!(is_64_bit == platform.is_64_bit(), "it has the other width");
    for name in wanted_exports {
        ensure!(exports.contains(name), "it does not export {name}");
    }
    Ok(())
}

/// Gives whether it is 64-bit, and its exports.
fn check_elf(bytes: &[u8]) -> Result<(bool, Vec<&str>)> {
    let elf = Elf::parse(bytes).context("it is not an ELF file")?;
    let name = |offset| elf.dynstrtab.get_at(offset).unwrap_or_default();
    for need in elf.verneed.as_ref().context("it names no version of glibc")? {
        for version in need.iter().map(|it| name(it.vna_name)) {
            ensure!(is_old_enough(version), "it needs {version}");
        }
    }
    for library in &elf.libraries {
        ensure!(GLIBC_LIBRARIES.iter().any(|it| library.starts_with(it)), "it needs {library}");
    }
    let defined = elf.dynsyms.iter().filter(|symbol| symbol.st_shndx != 0);
    Ok((elf.is_64, defined.map(|symbol| name(symbol.st_name)).collect()))
}

fn check_pe(bytes: &[u8]) -> Result<(bool, Vec<&str>)> {
    let pe = PE::parse(bytes).context("it is not a PE file")?;
    for library in &pe.libraries {
        // MinGW's own, such as libgcc_s_dw2-1.dll, which Windows does not have.
        ensure!(!library.starts_with("lib"), "it needs {library}");
    }
    Ok((pe.is_64, pe.exports.iter().filter_map(|export| export.name).collect()))
}

fn is_old_enough(version: &str) -> bool {
    let numbers = version.strip_prefix("GLIBC_").and_then(|numbers| {
        numbers.split('.').map(|it| it.parse().ok()).collect::<Option<Vec<u32>>>()
    });
    numbers.is_some_and(|numbers| numbers[..] <= GLIBC[..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_compared_as_numbers() {
        assert!(["GLIBC_2.2.5", "GLIBC_2.9", "GLIBC_2.17"].into_iter().all(is_old_enough));
        assert!(!["GLIBC_2.18", "GLIBC_ABI_DT_RELR", "GCC_3.0"].into_iter().any(is_old_enough));
    }

    #[test]
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    fn an_ordinary_build_is_refused() {
        let program = std::fs::read(std::env::current_exe().unwrap()).unwrap();
        let refusal = |platform| check_bytes(&program, platform, &[]).unwrap_err().to_string();
        assert!(refusal(Platform::LinuxX64).starts_with("it needs G"));
        assert_eq!(refusal(Platform::WindowsX64), "it is not a PE file");
    }
}
