//! Reads the object lists that map editors save.

mod entries;
mod lexer;

mod mta;
mod pawn;

mod read;

pub use entries::{ListError, MAX_LIST_BYTES, ObjectList, Problem};
