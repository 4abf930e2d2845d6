//! The `object` or the `connection` blocks of a file, of which there may be millions.
//!
//! They must wait until every id is known. A draft has room for all its properties and a block gives
//! few, so they wait packed, at a sixth of the size, and are finished a batch at a time.

use super::templates::Inherits;
use crate::scene::{Batch, Member, Names};
use crate::syntax::values::Id;
use serde::{Serialize, de::DeserializeOwned};
use std::marker::PhantomData;

/// Few enough to stay in the processor's cache while they are unpacked.
const BATCH: usize = 512;
/// How many of a batch's latest kinds a block is compared with.
const LOOK_BACK: usize = 8;

#[derive(Default)]
pub struct Written<T> {
    pub ids: Vec<Option<Id>>,
    packed: Vec<u8>,
    drafts: PhantomData<T>,
}

impl<T: Inherits + Serialize + DeserializeOwned> Written<T> {
    pub fn push(&mut self, draft: &T) {
        self.ids.push(draft.id());
        postcard::to_io(draft, &mut self.packed).expect("a draft is plain data");
    }

    /// The drafts in order, some at a time, each lot with the index of its first.
    pub fn batches(&self) -> impl Iterator<Item = (usize, Vec<T>)> {
        let mut rest = &self.packed[..];
        let mut unpack = move |_: &Option<Id>| {
            let draft;
            (draft, rest) = postcard::take_from_bytes(rest).expect("it was packed as this type");
            draft
        };
        let batches = self.ids.chunks(BATCH).map(move |ids| ids.iter().map(&mut unpack).collect());
        (0..).step_by(BATCH).zip(batches)
    }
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
