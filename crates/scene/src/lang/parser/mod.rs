//! A table-driven recursive-descent parser of nested blocks. It knows no keyword itself: each kind
//! of block supplies a [`KeywordTable`].
//!
//! There is no syntax tree. A keyword's function pulls its values straight from the [`Parser`], so
//! a file costs no more memory than what it describes, and recursion is only as deep as the tables.

mod keywords;
mod lists;
mod recovery;
mod shape_lists;
mod state;
pub mod values;

pub use keywords::{Keyword, KeywordTable, SeenKeywords};
pub use lists::OneOrTwo;
pub use state::Parser;
