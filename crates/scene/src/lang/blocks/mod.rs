//! The language's blocks. Each kind has a table of its keywords, and a draft that the table fills
//! in.
//!
//! A draft is a block as it was written, with an `Option` for each property. Drafts are needed
//! because a block may refer to an id or a template further down the file. Once those are resolved,
//! a draft's `to_desc` method turns it into a description for the builder.

/// Calls each named setter of `$desc` whose field of the same name in `$draft` is `Some`, and
/// evaluates to the result. The builder supplies the defaults for the others.
macro_rules! set_given {
    ($desc:expr, $draft:expr; $($property:ident),+ $(,)?) => {{
        let mut desc = $desc;
        $(
            if let Some(value) = $draft.$property {
                desc = desc.$property(value);
            }
        )+
        desc
    }};
}

mod animation;
mod attachment;
mod body;
mod connection;
mod document;
mod generator;
mod global;
mod graphics;
mod joint;
mod map;
mod nodes;
mod object;
mod packed;
mod plane;
mod playback;
mod selection;
mod shape;
mod timing;

pub use animation::{AnimationDraft, DeferredStep, StepContent};
pub use connection::ConnectionDraft;
pub use document::Document;
pub use generator::GeneratorDraft;
pub use joint::JointDraft;
pub use map::MapDraft;
pub use object::ObjectDraft;
pub use packed::PackedDrafts;
