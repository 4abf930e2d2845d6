//! The record of what the include promises, and the manual's coverage of it.

use crate::{assert_is_current, in_repository};
use std::fs::read_to_string;

/// The include's natives, stocks, callbacks and constants: one a line, without the private ones.
///
/// Constants have their values, since compiled scripts hold those.
fn declarations() -> Vec<String> {
    let include = read_to_string(in_repository("pawn/object_animator.inc")).unwrap();
    let mut lines = include.lines().map(|line| line.split("//").next().unwrap().trim());
    let mut found = Vec::new();
    while let Some(line) = lines.next() {
        match line.split(' ').next().unwrap() {
            "enum" => {
                let body = String::from_iter(lines.by_ref().take_while(|&line| line != "}"));
                found.extend(members(body.trim_start_matches('{')));
            }
            "native" | "stock" | "forward" | "const" => {
                found.push(line.trim_end_matches(';').into())
            }
            _ => {}
        }
    }
    // These are the script's own callbacks, as the hooks rename them.
    found.retain(|line| !line.starts_with("forward OA_On"));
    // A private native that binds to one of the plugin's own is still in every compiled script.
    found.retain(|line| !line.contains("OA__") || line.starts_with("native ") && is_ours(line));
    found
}

fn is_ours(native: &str) -> bool {
    native.split_once(") = ").is_none_or(|(_, bound)| bound.starts_with("OA_"))
}

fn members(body: &str) -> impl Iterator<Item = String> {
    body.split(',').scan(-1, |value, member| {
        let (name, given) = member.split_once('=').map_or((member, None), |it| (it.0, Some(it.1)));
        *value = given.map_or(*value + 1, |given| given.trim().parse().unwrap());
        Some(format!("const {} = {value}", name.trim()))
    })
}

#[test]
fn the_record_is_current() {
    let mut lines = declarations();
    // So that rearranging the include changes nothing here.
    lines.sort();
    assert_is_current("api/pawn.txt", &(lines.join("\n") + "\n"));
}

fn reference() -> String {
    let pages = ["docs/api-reference.md", "docs/callbacks.md"];
    String::from_iter(pages.map(|page| read_to_string(in_repository(page)).unwrap()))
}

#[test]
fn the_manual_has_every_function_and_callback() {
    let (manual, declarations) = (reference(), declarations());
    let heads = declarations.iter().filter_map(|line| Some(line.split_once('(')?.0));
    let names = Vec::from_iter(heads.filter_map(|head| head.rsplit([' ', ':']).next()));
    assert!(names.len() > 100);
    for name in names.into_iter().filter(|name| !name.starts_with("OA__")) {
        assert!(manual.contains(&format!("{name}(")), "the manual lacks {name}");
    }
    for callback in declarations.iter().filter(|line| line.starts_with("forward OnOA")) {
        assert!(manual.contains(&callback["forward ".len()..]), "the manual lacks {callback}");
    }
}

#[test]
fn the_manual_names_nothing_that_the_include_lacks() {
    let include = read_to_string(in_repository("pawn/object_animator.inc")).unwrap();
    let manual = reference();
    let words = manual.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
    // `OA_Is…` stands for a family.
    let is_ours =
        |word: &&str| word.starts_with("OnOA") || word.starts_with("OA_") && *word != "OA_Is";
    for word in words.filter(is_ours) {
        let bracket = if word.ends_with(char::is_lowercase) { "(" } else { "" };
        assert!(include.contains(&format!("{word}{bracket}")), "the include lacks {word}");
    }
}
