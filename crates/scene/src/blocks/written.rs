//! The `object` or the `connection` blocks of a file, of which there may be millions.
//!
//! They must wait until every id is known. A draft has room for all its properties and a block gives
//! few, so they wait packed, at a sixth of the size, and are finished a batch at a time.

use super::templates::Inherits;

use crate::scene::{Batch, Member, Names};
use crate::syntax::{Parser, values::Id};
use serde::{Serialize, de::DeserializeOwned};
use std::{iter, marker::PhantomData};

/// Few enough to stay in the processor's cache while they are unpacked.
const BATCH: usize = 512;
/// Packed drafts are kept in pieces of this many bytes, each freed once it is read. Allocators give
/// so large a piece back to the system, where the finished scene can have it.
const PIECE: usize = 32 << 20;
/// How many of a batch's latest kinds a block is compared with.
const LOOK_BACK: usize = 8;
/// About what it takes to finish one.
const BYTES_A_BLOCK: usize = 70;

#[derive(Default)]
pub struct Written<T> {
    pub ids: Vec<Option<Id>>,
    most: usize,
    /// Each ends with a batch.
    pieces: Vec<Vec<u8>>,
    drafts: PhantomData<T>,
}

impl<T: Inherits + Serialize + DeserializeOwned> Written<T> {
    pub fn new(most: usize) -> Self {
        let (ids, pieces) = Default::default();
        Self { ids, most, pieces, drafts: PhantomData }
    }

    /// For the block that `parser` has just read.
    pub fn push(&mut self, draft: &T, parser: &mut Parser) {
        if !parser.admit(self.ids.len(), self.most) {
            return;
        }
        parser.charge(BYTES_A_BLOCK);
        let is_full =
            |piece: &Vec<u8>| piece.len() >= PIECE && self.ids.len().is_multiple_of(BATCH);
        let mut piece = self.pieces.pop_if(|piece| !is_full(piece)).unwrap_or_default();
        postcard::to_io(draft, &mut piece).expect("a draft is plain data");
        self.pieces.push(piece);
        self.ids.push(draft.id());
    }

    /// The drafts in order, some at a time, each lot with the index of its first.
    pub fn into_batches(self) -> impl Iterator<Item = (usize, Vec<T>)> {
        (0..).step_by(BATCH).zip(self.pieces.into_iter().flat_map(unpack))
    }
}

fn unpack<T: DeserializeOwned>(piece: Vec<u8>) -> impl Iterator<Item = Vec<T>> {
    let mut read = 0;
    iter::from_fn(move || {
        let mut batch = Vec::with_capacity(BATCH.min(piece.len() - read));
        while batch.len() < BATCH && read < piece.len() {
            let (draft, rest) =
                postcard::take_from_bytes(&piece[read..]).expect("it was packed so");
            read = piece.len() - rest.len();
            batch.push(draft);
        }
        (!batch.is_empty()).then_some(batch)
    })
}

/// One member for each of a batch of drafts. Those with equal `likeness` share what `finish` makes
/// of that.
pub fn members<T: Inherits + PartialEq, Kind>(
    (first, drafts): (usize, &[T]),
    likeness: fn(&T) -> T,
    finish: impl Fn(&T) -> Kind,
    source: &str,
) -> impl Iterator<Item = Member<Kind>> {
    let (mut likenesses, mut kind_of) = (Vec::new(), Vec::with_capacity(drafts.len()));
    for likeness in drafts.iter().map(likeness) {
        let mut latest = (0..likenesses.len()).rev().take(LOOK_BACK);
        kind_of.push(latest.find(|&kind| likenesses[kind] == likeness).unwrap_or_else(|| {
            likenesses.push(likeness);
            likenesses.len() - 1
        }));
    }
    let kinds = likenesses.iter().map(finish).collect();

    let unnamed = |index: usize| format!("#{}", index + 1);
    let indices = first..first + drafts.len();
    let batch = if drafts.iter().all(|draft| draft.id().is_none()) {
        Batch::new(move || indices.map(unnamed).collect(), kinds)
    } else {
        let name = |(draft, index): (&T, _)| {
            draft.id().map_or_else(|| unnamed(index).into(), |id| id.text(source))
        };
        let names: Names = drafts.iter().zip(indices).map(name).collect();
        Batch::new(|| names, kinds)
    };
    kind_of.into_iter().enumerate().map(move |(name, kind)| batch.member(name, kind))
}
