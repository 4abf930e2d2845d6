//! The licences of the libraries inside a binary, most of which ask to go with each copy.

use crate::platform::Platform;
use anyhow::Result;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::{fmt::Write, path::PathBuf};
use xshell::{Shell, cmd};

const OPENING: &str = "\
The program holds Rust's standard library (MIT OR Apache-2.0, by the Rust Project Developers) and the
libraries below. After their list come the notices that they ship, each once.

";
const NOTICE_NAMES: [&str; 5] = ["licen", "unlicen", "copying", "copyright", "notice"];

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Library>,
}

#[derive(Deserialize)]
struct Library {
    name: String,
    version: String,
    /// Our own crates have none.
    source: Option<String>,
    license: Option<String>,
    repository: Option<String>,
    manifest_path: PathBuf,
}

pub fn of(shell: &Shell, package: &str, platform: Platform) -> Result<String> {
    let mut page = String::from(OPENING);
    let mut users_by_text = BTreeMap::<String, BTreeSet<String>>::new();
    for library in linked(shell, package, platform)? {
        let [terms, home] = [&library.license, &library.repository].map(|it| it.as_deref());
        let Library { name, version, .. } = &library;
        writeln!(page, "{name} {version}: {}  {}", terms.unwrap_or(""), home.unwrap_or(""))?;
        for file in notice_files(shell, &library)? {
            let text = String::from_utf8_lossy(&shell.read_binary_file(file)?).replace('\r', "");
            users_by_text.entry(text.trim_end().into()).or_default().insert(name.clone());
        }
    }
    for (text, users) in users_by_text {
        writeln!(page, "\n==== {} ====\n\n{text}", Vec::from_iter(users).join(", "))?;
    }
    Ok(page)
}

/// `cargo metadata` alone would count the features of the whole workspace.
fn linked(shell: &Shell, package: &str, platform: Platform) -> Result<Vec<Library>> {
    let (target, edges) = (platform.target(), "--edges=normal,no-proc-macro");
    let tree =
        cmd!(shell, "cargo tree --locked -p {package} --target {target} {edges} --prefix none");
    let all = cmd!(shell, "cargo metadata --locked --format-version 1 --filter-platform {target}");
    let (tree, Metadata { mut packages }) = (tree.read()?, serde_json::from_str(&all.read()?)?);
    packages.retain(|it| {
        let words = [it.name.clone(), format!("v{}", it.version)];
        it.source.is_some() && tree.lines().any(|line| line.split(' ').take(2).eq(&words))
    });
    Ok(packages)
}

fn notice_files(shell: &Shell, library: &Library) -> Result<Vec<PathBuf>> {
    let mut files = shell.read_dir(library.manifest_path.with_file_name(""))?;
    files.retain(|path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        path.is_file() && NOTICE_NAMES.iter().any(|start| name.starts_with(start))
    });
    // Fonts have terms of their own.
    let fonts = shell.read_dir(library.manifest_path.with_file_name("fonts")).unwrap_or_default();
    files.extend(fonts.into_iter().filter(|path| path.extension().is_some_and(|it| it == "txt")));
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_binary_has_the_notices_of_what_it_links() {
        let shell = crate::shell().unwrap();
        let [plugin, command] =
            ["object-animator", "motile"].map(|it| of(&shell, it, Platform::LinuxX64).unwrap());
        // The encodings' tables, which both have, and the viewer's fonts.
        assert!(plugin.contains("Copyright © WHATWG") && command.contains("Copyright © WHATWG"));
        assert!(command.contains("UBUNTU FONT LICENCE") && !plugin.contains("UBUNTU FONT LICENCE"));
        assert!(!plugin.contains("proptest") && !plugin.contains("motile-timeline"));
    }
}
