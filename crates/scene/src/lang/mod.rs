//! The scene language: from a file's bytes to calls on a [`SceneBuilder`](crate::SceneBuilder).
//!
//! 1. `decode` turns the bytes into text, and `lexer` splits that into tokens.
//! 2. `parser` reads nested blocks, and the keyword tables in `blocks` fill in a draft for each.
//! 3. `lower` resolves ids and templates, and passes each draft to the builder.
//!
//! Every step adds its errors to the log in `diagnostics` and carries on, so that one run finds all
//! of a file's errors.

mod blocks;
mod context;
mod decode;
mod diagnostics;
mod files;
mod lexer;
mod lower;
mod parse;
mod parser;
mod shape_pool;
mod templates;
mod time;

pub use diagnostics::{Mistake, SceneError};
pub use files::{SceneFiles, SceneFolder};
pub use parse::read_file;
pub use time::{TimeError, parse_time};
