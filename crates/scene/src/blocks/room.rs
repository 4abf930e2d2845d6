//! The bound on copies of animations, of which a short file can ask for any number.

use crate::memory;
use crate::mistakes::{Log, Note};
use crate::syntax::Span;

const BYTES_AN_OBJECT: usize = 32 << 10;
const MOST_BYTES: usize = 2 << 30;

/// The memory that is left for copies of animations: one for each `append`, and one for each object
/// that plays a timeline which cannot be shared. A leader's way counts too.
#[derive(Clone, Copy)]
pub struct Room {
    left: Option<usize>,
    whole: usize,
    /// What last took some.
    taker: Span,
}

impl Room {
    pub fn for_objects(most: usize) -> Self {
        let whole = most.saturating_mul(BYTES_AN_OBJECT).min(MOST_BYTES);
        Self { left: Some(whole), whole, taker: Span::default() }
    }

    pub fn has_run_out(self) -> bool {
        self.left.is_none()
    }

    /// Says whether there was room. Only the first time that there is none is reported.
    pub fn take(&mut self, bytes: usize, span: Span, log: &mut Log) -> bool {
        let Some(left) = self.left else { return false };
        (self.left, self.taker) = (left.checked_sub(bytes), span);
        if self.left.is_none() {
            log.add(span, || {
                Note::new(format!("copies of animations take more than {} MiB here", self.whole >> 20))
                    .help("each `append` makes one, as does each object that leads, or plays paths, hinges or nodes that overlap")
            });
        }
        self.left.is_some()
    }

    /// Runs out if the system lacks the memory for what has been taken.
    pub fn ask_system(&mut self, log: &mut Log) {
        if let Some(need) = self.left.and_then(|left| memory::shortage(self.whole - left)) {
            log.add(self.taker, || Note::new(format!("copies of animations take {need}")));
            self.left = None;
        }
    }
}
