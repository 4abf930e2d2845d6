//! Holds the reader to `every_keyword.scene`, the record of version 1 of the scene format.

mod grammar;
mod meaning;

use grammar::Use;
use std::collections::BTreeSet;

const RECORD: &str = include_str!("every_keyword.scene");

#[test]
fn each_keyword_means_what_it_did() {
    assert_eq!(meaning::check(RECORD), Ok(()));
}

#[test]
fn the_record_has_each_keyword_of_each_block() {
    let used: BTreeSet<_> = grammar::uses(RECORD).into_iter().map(|it| it.place).collect();
    let known = grammar::of_reader();
    let unmatched: Vec<_> = known.symmetric_difference(&used).collect();
    assert!(unmatched.is_empty(), "the reader and every_keyword.scene differ in {unmatched:?}");
}

/// So a keyword cannot be on record without a claim that rests on it.
#[test]
fn the_record_fails_without_any_one_keyword() {
    let mut unheld = grammar::of_reader();
    for Use { place, bytes } in grammar::uses(RECORD) {
        let without = || [&RECORD[..bytes.start], &RECORD[bytes.end..]].concat();
        if unheld.contains(&place) && meaning::check(&without()).is_err() {
            unheld.remove(&place);
        }
    }
    // It takes thousands of bodies to tell. `physics.rs` has them.
    assert_eq!(unheld, [("global".into(), "gaccuracy".into())].into());
}
