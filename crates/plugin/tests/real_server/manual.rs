//! The manual's `pawn` blocks, as scripts.

use crate::harness::in_repository;

/// `base` is the server's include, such as `a_samp`.
pub fn scripts(base: &str) -> Vec<String> {
    let files = ["docs", "pawn"].map(|folder| in_repository(folder).read_dir().unwrap());
    let paths = files.into_iter().flatten().map(|file| file.unwrap().path());
    let mut scripts = Vec::new();
    for page in paths.filter(|path| path.extension() == Some("md".as_ref())) {
        let text = std::fs::read_to_string(page).unwrap();
        let blocks = text.split("```pawn").skip(1).filter_map(|rest| rest.split("```").next());
        scripts.extend(blocks.map(|it| completed(it).replace("<open.mp>", &format!("<{base}>"))));
    }
    assert!(scripts.len() >= 10);
    scripts
}

fn completed(block: &str) -> String {
    let head = "#include <open.mp>\n#include <object_animator>\nmain() {}";
    let function = "Statements(playerid, Animator:animator)";
    if block.contains("#include") {
        block.to_owned()
    } else if block.contains("\npublic ") {
        format!("{head}{block}")
    } else {
        format!("{head}\nforward {function};\npublic {function} {{{block}}}\n")
    }
}
