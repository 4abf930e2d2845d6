//! Bounds on what a short file can make the reader and the stage build.

use crate::mistakes::{Log, Note};
use crate::syntax::Span;

const BYTES_AN_OBJECT: usize = 32 << 10;
const MOST_BYTES: usize = 512 << 20;

/// The memory that is left for copies of animations: one for each `append`, and one for each object
/// that plays a timeline which cannot be shared.
pub struct Room {
    left: Option<usize>,
    whole: usize,
}

impl Room {
    pub fn for_objects(most: usize) -> Self {
        let whole = most.saturating_mul(BYTES_AN_OBJECT).min(MOST_BYTES);
        Self { left: Some(whole), whole }
    }

    /// Says whether there was room. Only the first time that there is none is reported.
    pub fn take(&mut self, bytes: usize, span: Span, log: &mut Log) -> bool {
        let Some(left) = self.left else { return false };
        self.left = left.checked_sub(bytes);
        if self.left.is_none() {
            log.add(span, || {
                Note::new(format!("copies of animations take more than {} MiB here", self.whole >> 20))
                    .help("each `append` makes one, as does each object that plays paths, hinges or nodes that overlap")
            });
        }
        self.left.is_some()
    }
}
