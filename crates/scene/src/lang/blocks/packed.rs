//! Compact storage for the drafts of `object`, `connection` and `joint` blocks, of which a file may
//! have millions.
//!
//! The drafts must be kept until every id is known. A draft has a field for every property, but a
//! block sets few of them, so they are kept serialised, at about a sixth of their size.

use crate::lang::parser::{Parser, values::IdToken};
use crate::lang::templates::Inherit;
use serde::{Serialize, de::DeserializeOwned};
use std::marker::PhantomData;

/// The drafts are stored in chunks of about this size, and each is freed once it has been read.
/// Allocators return a block this large to the system, so the finished scene can reuse the memory.
const CHUNK_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct PackedDrafts<T> {
    /// The id of each draft.
    pub ids: Vec<Option<IdToken>>,
    max_len: usize,
    /// Each holds a whole number of drafts.
    chunks: Vec<Vec<u8>>,
    drafts: PhantomData<T>,
}

impl<T: Inherit + Serialize + DeserializeOwned> PackedDrafts<T> {
    pub fn new(max_len: usize) -> Self {
        Self { ids: Vec::new(), max_len, chunks: Vec::new(), drafts: PhantomData }
    }

    /// Adds the draft of the block that `parser` has just read, unless there are too many.
    pub fn push(&mut self, draft: &T, parser: &mut Parser) {
        if !parser.check_block_limit(self.ids.len(), self.max_len) {
            return;
        }
        let mut chunk = self.chunks.pop_if(|chunk| chunk.len() < CHUNK_BYTES).unwrap_or_default();
        postcard::to_io(draft, &mut chunk).expect("a draft is plain data");
        self.chunks.push(chunk);
        self.ids.push(draft.id());
    }

    /// Removes the drafts, and passes each to `visit` in order. It keeps `ids`.
    pub fn drain(&mut self, mut visit: impl FnMut(&mut T)) {
        for chunk in self.chunks.drain(..) {
            let mut unread = &chunk[..];
            while !unread.is_empty() {
                let (mut draft, rest) = postcard::take_from_bytes(unread).expect("`push` wrote it");
                visit(&mut draft);
                unread = rest;
            }
        }
    }
}
