//! The record of what the Rust libraries promise.

use crate::{assert_is_current, in_repository};
use regex_lite::Regex;
use std::{path::Path, process::Command};

const LIBRARIES: [&str; 3] = ["motile-timeline", "motile-physics", "motile-scene"];
/// No stable code can name these, and they come and go with the compiler.
const UNSTABLE_TRAITS: [&str; 4] =
    ["::Freeze ", "::UnsafeUnpin ", "::StructuralPartialEq ", "::TrivialClone "];

#[test]
fn the_records_are_current() {
    // A folder of its own, since build scripts run again whenever RUSTC_BOOTSTRAP changes.
    let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("public-api");
    let status = Command::new(env!("CARGO"))
        .current_dir(in_repository(""))
        .args(["doc", "--quiet", "--locked", "--no-deps", "--all-features"])
        .args(LIBRARIES.map(|name| format!("--package={name}")))
        .env("CARGO_TARGET_DIR", &target)
        .env("CARGO_PROFILE_DEV_DEBUG", "false")
        .env("RUSTC_BOOTSTRAP", "1")
        .env("RUSTDOCFLAGS", "-Zunstable-options --output-format=json")
        .status()
        .unwrap();
    assert!(status.success());

    for name in LIBRARIES {
        let module = name.replace('-', "_");
        let items = items(&target.join(format!("doc/{module}.json")));
        let record = format!("{}\n{}", glam_version(), items.replace(&format!("{module}::"), ""));
        assert_is_current(&format!("api/{name}.txt"), &record);
    }
}

fn items(json: &Path) -> String {
    let api = public_api::Builder::from_rustdoc_json(json).omit_blanket_impls(true).build();
    let api = api.expect("the `public-api` crate must know this compiler's rustdoc format");
    let lines = api.items().map(|item| format!("{item}\n"));
    let kept = lines.filter(|line| !UNSTABLE_TRAITS.iter().any(|name| line.contains(name)));
    // Other crates' inner modules differ by compiler and by processor, as `glam::f32::sse2` does.
    let inner_modules = Regex::new(r"\b(core|alloc|std|glam)(::[a-z0-9_]+)+::").unwrap();
    inner_modules.replace_all(&String::from_iter(kept), "$1::").into_owned()
}

/// Its types are in our signatures, so a new version of it would break users as a rename does.
fn glam_version() -> String {
    let manifest = std::fs::read_to_string(in_repository("Cargo.toml")).unwrap();
    let found = Regex::new(r#"(?m)^glam = .*?"(\d+\.\d+)"#).unwrap().captures(&manifest).unwrap();
    format!("glam {}", &found[1])
}
