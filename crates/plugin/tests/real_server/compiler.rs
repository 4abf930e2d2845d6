//! Tests that the include, the examples and the manual's code compile without warnings.
//!
//! `xtask/src/real_server.rs` selects these tests by the start of their names.

use crate::harness::{compile, repository_path};
use crate::manual;

const SAMPLE_CODE: &str = "
main()
{
    new Animator:animator = OA_Create(1), error = OA_GetLastError();
    new bool:worked = OA_MoveBy(animator, 0.0, 0.0, 1.0, error, OA_EASE_IN_SINE);
    if (animator != INVALID_ANIMATOR && worked) OA_MoveBy(animator, 0.0, 0.0, 1.0, 1, EASE_LINEAR);
}
public OnObjectMoved(objectid) return 1;
";

fn compile_text(compiler: &str, includes: &str, text: &str) {
    let folder = tempfile::tempdir().unwrap();
    let source = folder.path().join("script.pwn");
    // SA-MP's own include declares `SetTimer` without `const`, so compiler 3.10 warns at every
    // call.
    let mut text = text.to_owned();
    for (name, rest) in [("Timer", ""), ("TimerEx", ", const format[], {Float, _}:...")] {
        if includes == "SAMP_INCLUDE" && text.contains(&format!("Set{name}(")) {
            let calls = text.replace(&format!("Set{name}("), &format!("SetConst{name}("));
            text =
                format!("native SetConst{name}(const name[], interval, repeating{rest});\n{calls}");
        }
    }
    std::fs::write(&source, text).unwrap();
    compile(compiler, includes, &source, &source.with_extension("amx"), &[]);
}

fn compile_all(compiler: &str, includes: &str, base: &str) {
    let include_line = "#include <object_animator>";
    let name_clash = "#define EASE_IN_SINE (-1)";
    let hooked = "stock Hooked(id) return StopObject(id);\n#define StopObject Hooked";
    for (before, after) in [
        ("", "main() {}"),
        ("", SAMPLE_CODE),
        (name_clash, SAMPLE_CODE),
        (hooked, SAMPLE_CODE),
        (include_line, SAMPLE_CODE),
        ("", &format!("{name_clash}\n{SAMPLE_CODE}")),
    ] {
        compile_text(
            compiler,
            includes,
            &format!("#include <{base}>\n{before}\n{include_line}\n{after}\n"),
        );
    }
    let files = std::fs::read_dir(repository_path("pawn/examples")).unwrap().flatten();
    let examples = Vec::from_iter(files.map(|it| it.path()).filter(|path| path.is_file()));
    assert!(examples.len() >= 14);
    for example in examples {
        compile_text(compiler, includes, &std::fs::read_to_string(example).unwrap());
    }
    for script in manual::scripts(base) {
        compile_text(compiler, includes, &script);
    }
}

#[test]
#[ignore = "needs PAWNCC and PAWN_INCLUDE"]
fn after_open_mp_everything_compiles() {
    compile_all("PAWNCC", "PAWN_INCLUDE", "open.mp");
}

#[test]
#[ignore = "needs PAWNCC, PAWNCC_3_2 and SAMP_INCLUDE"]
fn after_a_samp_everything_compiles() {
    compile_all("PAWNCC", "SAMP_INCLUDE", "a_samp");
    compile_all("PAWNCC_3_2", "SAMP_INCLUDE", "a_samp");
}

#[test]
#[ignore = "needs PAWNCC, PAWN_INCLUDE and STREAMER"]
fn beside_streamer_the_include_compiles_in_either_order() {
    for tags in ["", "#define STREAMER_ENABLE_TAGS"] {
        for [first, second] in [["streamer", "object_animator"], ["object_animator", "streamer"]] {
            for callback in
                ["", "public OnDynamicObjectMoved(STREAMER_TAG_OBJECT:objectid) return 1;"]
            {
                let text = format!(
                    "{tags}\n#include <open.mp>\n#include <{first}>\n#include <{second}>\n{callback}\n\
                     main() OA_CreateDynamicObject(CreateDynamicObject(980, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0));\n"
                );
                compile_text("PAWNCC", "PAWN_INCLUDE", &text);
            }
        }
    }
}
