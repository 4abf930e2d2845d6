//! What the tests share.

mod folder;
mod run_output;

pub use folder::{EXAMPLES, Folder, GATE_EVENTS, GATE_FIRST_FRAME};
pub use run_output::{
    ALL_OUTPUTS, ObjectSample, RunOutput, assert_near, example, example_text, last, max_height,
    min_height,
};
