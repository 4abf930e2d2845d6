//! The compatibility test of version 1 of the scene format. The reference scenes use every keyword,
//! and their comments state the results that the keywords must keep giving.

mod grammar;
mod meaning;

use grammar::KeywordUse;
use motile_scene::Scene;
use std::collections::BTreeSet;

type Check = fn(&str) -> Result<(), String>;

const REFERENCES: [(&str, Check); 5] = [
    (include_str!("every_keyword.scene"), meaning::check_reference),
    (include_str!("hard_defaults.scene"), meaning::check_assertions),
    (include_str!("map.scene"), meaning::check_assertions),
    (include_str!("mechanisms.scene"), meaning::check_assertions),
    (include_str!("spring_defaults.scene"), meaning::check_assertions),
];

#[test]
fn each_keyword_keeps_its_meaning() {
    for (text, check) in REFERENCES {
        assert_eq!(check(text), Ok(()));
    }
}

#[test]
fn the_reference_scenes_have_each_keyword_of_each_block() {
    let uses = REFERENCES.iter().flat_map(|(text, _)| grammar::uses(text));
    let used: BTreeSet<_> = uses.map(|it| it.keyword).collect();
    let known = grammar::known_keywords();
    let unmatched: Vec<_> = known.symmetric_difference(&used).collect();
    assert!(unmatched.is_empty(), "the parser and the reference scenes differ in {unmatched:?}");
}

/// A mutation test: each keyword must have an assertion that depends on it.
#[test]
fn a_reference_scene_fails_without_any_one_keyword() {
    let mut untested = grammar::known_keywords();
    for (text, check) in REFERENCES {
        for KeywordUse { keyword, bytes } in grammar::uses(text) {
            let without = || [&text[..bytes.start], &text[bytes.end..]].concat();
            if untested.contains(&keyword) && check(&without()).is_err() {
                untested.remove(&keyword);
            }
        }
    }
    // `gaccuracy` has an effect only among thousands of bodies. `tests/scene/physics.rs` tests it.
    assert_eq!(untested, [("global".into(), "gaccuracy".into())].into());
}

/// A stored scene may use a word as an id that only later became a keyword.
#[test]
fn every_keyword_is_a_valid_id_and_name() {
    let text = "template object { id { @ } radius { 0.1 } }
        animation { id { @ } label { @ } wait { 1 } event { @ } }
        object { id { @ } template { @ } play { @ } seek { @ } } object { attach { @ } id { other } }
        connection { id { @ } connect { @ other } } connection { connect { other @ } }
        rope { id { @ } to { 1 0 0 } count { 2 } } connection { connect { @.1 @ } }
        joint { id { @ } connect { other @ } type { ball } } joint { connect { @ } type { ball } }
        graphics { line { mount { @ other } } camera { mount { @ } } }";
    for (_, word) in grammar::known_keywords().iter().filter(|(_, word)| !word.contains(' ')) {
        let scene = Scene::parse(text.replace('@', word)).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(scene.objects()[0].id(), word);
    }
}
