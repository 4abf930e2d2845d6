//! Runs the manual's Rust examples as doctests. Its other checks are under `tests/`.

#[cfg(doctest)]
#[doc = include_str!("../../../docs/rust.md")]
struct QuickStart;
