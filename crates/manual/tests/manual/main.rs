//! Holds the manual and the records under `api/` to the code.
//!
//! With `UPDATE_EXPECT=1`, the records and the graphs are written anew instead of compared.

mod graphs;
mod links;
mod pages;
mod pawn_api;
mod rust_api;
mod scenes;

use std::path::{Path, PathBuf};

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// Fails with a diff unless the committed file holds `text`.
fn assert_is_current(path: &str, text: &str) {
    expect_test::expect_file![in_repository(path)].assert_eq(text);
}
