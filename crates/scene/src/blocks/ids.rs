//! The ids of one kind of block.

use crate::mistakes::{Log, Note, did_you_mean, nearest, quoted};
use crate::syntax::values::Id;
use indexmap::{IndexMap, map::Entry};
use std::borrow::Cow;

pub struct Ids<'s> {
    kind: &'static str,
    source: &'s str,
    /// Ordered, so that a suggestion is the same in every run.
    blocks: IndexMap<Cow<'s, str>, (Id, u32)>,
}

impl<'s> Ids<'s> {
    /// Takes each block's id in the order of the file, and reports those used twice.
    pub fn new(
        kind: &'static str,
        ids: impl Iterator<Item = Option<Id>> + Clone,
        source: &'s str,
        log: &mut Log,
    ) -> Self {
        let mut blocks = IndexMap::with_capacity(ids.clone().flatten().count());
        for (id, index) in ids.clone().zip(0..).filter_map(|(id, index)| Some((id?, index))) {
            match blocks.entry(id.text(source)) {
                Entry::Vacant(entry) => _ = entry.insert((id, index)),
                Entry::Occupied(first) => log.add(id.0, || {
                    Note::new(format!("the {kind} id {} is used twice", quoted(first.key())))
                        .first_used_at(first.get().0.0)
                }),
            }
        }
        if blocks.keys().any(|id| id.starts_with('#')) {
            for (index, _) in ids.enumerate().filter(|(_, id)| id.is_none()) {
                let name = output_name(None, index, source);
                if let Some((id, _)) = blocks.get(&*name) {
                    let number = index + 1;
                    let text =
                        || format!("`{name}` is the name of {kind} {number}, which has no id");
                    log.add(id.0, || Note::new(text()));
                }
            }
        }
        Self { kind, source, blocks }
    }

    /// The index of the block that `reference` names. Reports it if there is none.
    pub fn find(&self, reference: Id, log: &mut Log) -> Option<usize> {
        let name = reference.text(self.source);
        let found = self.blocks.get(&name).map(|&(_, index)| index as usize);
        if found.is_none() {
            log.add(reference.0, || {
                let guess = nearest(&name, self.blocks.keys().map(|id| &**id));
                Note::new(format!("no {} has the id {}", self.kind, quoted(&name)))
                    .maybe_help(guess.map(did_you_mean))
            });
        }
        found
    }
}

/// What output calls the block at `index` among its kind.
pub fn output_name(id: Option<Id>, index: usize, source: &str) -> Box<str> {
    id.map_or_else(|| format!("#{}", index + 1).into(), |id| id.text(source).into())
}
