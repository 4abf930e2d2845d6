//! Lists the keywords that the parser knows, and those that a scene uses.

use motile_scene::Scene;
use std::{collections::BTreeSet, ops::Range};

/// The keyword of a block (empty at the top level), and a keyword inside that block.
pub type ScopedKeyword = (String, String);

pub struct KeywordUse {
    pub keyword: ScopedKeyword,
    /// From the keyword to its closing brace.
    pub bytes: Range<usize>,
}

fn scoped(block: &str, keyword: &str) -> ScopedKeyword {
    // These are read by the tables of `object`, `connection` and `joint`.
    let block = match block {
        "template object" | "objects" => "object",
        "template connection" | "connections" => "connection",
        "template joint" => "joint",
        other => other,
    };
    (block.into(), keyword.into())
}

/// Finds the keywords by probing: the help for an unknown keyword lists all those of its block.
pub fn known_keywords() -> BTreeSet<ScopedKeyword> {
    let (mut known, mut paths) = (BTreeSet::new(), vec![Vec::<String>::new()]);
    while let Some(path) = paths.pop() {
        let wrap = |inner, block| format!("{block} {{ {inner} }}");
        let error = Scene::parse(path.iter().rfold("zzz { }".into(), wrap)).unwrap_err();
        let unknown = error.mistakes().iter().find(|it| it.to_string().contains("keyword `zzz`"));
        let help = unknown.and_then(|it| it.help()?.split_once(" takes "));
        for keyword in help.map_or("", |(_, list)| list).split('`').skip(1).step_by(2) {
            known.insert(scoped(path.last().map_or("", String::as_str), keyword));
            paths.push([&path[..], &[keyword.into()]].concat());
        }
    }
    known
}

/// The scene must have no braces in its comments, and exactly one space between a `{` and its
/// keyword.
pub fn uses(scene: &str) -> Vec<KeywordUse> {
    let (mut uses, mut open) = (Vec::new(), Vec::<(&str, usize)>::new());
    for (at, brace) in scene.match_indices(['{', '}']) {
        if brace == "{" {
            let keyword = scene[..at].rsplit(['{', '}', '\n']).next().unwrap().trim();
            open.push((keyword, at - 1 - keyword.len()));
        } else {
            let (keyword, start) = open.pop().unwrap();
            let block = open.last().map_or("", |&(block, _)| block);
            uses.push(KeywordUse { keyword: scoped(block, keyword), bytes: start..at + 1 });
        }
    }
    uses
}
