//! Which keywords go in which blocks: in the reader, and in a scene.

use motile_scene::Scene;
use std::{collections::BTreeSet, ops::Range};

/// A block's keyword, empty for the file, and a keyword inside it.
pub type Place = (String, String);

pub struct Use {
    pub place: Place,
    /// From the keyword to its closing brace.
    pub bytes: Range<usize>,
}

fn place(block: &str, keyword: &str) -> Place {
    // These are read by the tables of `object` and `connection`.
    let block = match block {
        "template object" | "objects" => "object",
        "template connection" | "connections" => "connection",
        other => other,
    };
    (block.into(), keyword.into())
}

/// The reader lists a block's keywords when it is given one that is near to none of them.
pub fn of_reader() -> BTreeSet<Place> {
    let (mut places, mut paths) = (BTreeSet::new(), vec![Vec::<String>::new()]);
    while let Some(path) = paths.pop() {
        let wrap = |inner, block| format!("{block} {{ {inner} }}");
        let error = Scene::parse(path.iter().rfold("zzz { }".into(), wrap)).unwrap_err();
        let unknown = error.mistakes().iter().find(|it| it.to_string().contains("keyword `zzz`"));
        let help = unknown.and_then(|it| it.help()?.split_once(" takes "));
        for keyword in help.map_or("", |(_, list)| list).split('`').skip(1).step_by(2) {
            places.insert(place(path.last().map_or("", String::as_str), keyword));
            paths.push([&path[..], &[keyword.into()]].concat());
        }
    }
    places
}

/// For a scene with no braces in its comments, and only a space between a `{` and its keyword.
pub fn uses(scene: &str) -> Vec<Use> {
    let (mut uses, mut open) = (Vec::new(), Vec::<(&str, usize)>::new());
    for (at, brace) in scene.match_indices(['{', '}']) {
        if brace == "{" {
            let keyword = scene[..at].rsplit(['{', '}', '\n']).next().unwrap().trim();
            open.push((keyword, at - 1 - keyword.len()));
        } else {
            let (keyword, start) = open.pop().unwrap();
            let block = open.last().map_or("", |&(block, _)| block);
            uses.push(Use { place: place(block, keyword), bytes: start..at + 1 });
        }
    }
    uses
}
