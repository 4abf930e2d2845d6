//! The ids of one kind of block.

use crate::mistakes::{Log, Note, did_you_mean, nearest, quoted};
use crate::syntax::{Span, values::Id};
use indexmap::{IndexMap, map::Entry};
use std::{borrow::Cow, collections::HashSet};

pub struct Ids<'s> {
    kind: &'static str,
    source: &'s str,
    /// Ordered, so that a suggestion is the same in every run.
    blocks: IndexMap<Cow<'s, str>, (Id, u32)>,
    /// Builders that a mistake kept from making their parts.
    unmade: HashSet<String>,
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
        Self { kind, source, blocks, unmade: HashSet::new() }
    }

    /// Adds the names that the builder at `span` gives to the blocks from index `first` on.
    pub fn add_made<'n>(
        &mut self,
        names: impl Iterator<Item = &'n str>,
        first: usize,
        span: Span,
        log: &mut Log,
    ) {
        self.blocks.reserve(names.size_hint().0);
        let mut clash = None;
        for (name, index) in names.zip(first as u32..) {
            match self.blocks.entry(name.to_owned().into()) {
                Entry::Vacant(entry) => _ = entry.insert((Id(span), index)),
                Entry::Occupied(other) => clash = clash.or(Some((name, other.get().0.0))),
            }
        }
        if let Some((name, other)) = clash {
            self.report_clash(name, [span, other], log);
        }
    }

    /// As [`add_made`](Self::add_made), for names with a colon that nothing can refer to. They are
    /// not kept, as there are up to nine for each object.
    pub fn check_made<'n>(&self, names: impl Iterator<Item = (&'n str, Span)>, log: &mut Log) {
        if self.blocks.keys().any(|id| id.contains(':')) {
            for (name, span) in names {
                if let Some((other, _)) = self.blocks.get(name) {
                    self.report_clash(name, [span, other.0], log);
                }
            }
        }
    }

    /// Keeps quiet about references to the parts of this builder.
    pub fn excuse_parts_of(&mut self, builder: String) {
        self.unmade.insert(builder);
    }

    fn report_clash(&self, name: &str, mut uses: [Span; 2], log: &mut Log) {
        uses.sort_by_key(|span| span.range().start);
        log.add(uses[1], || {
            let (kind, name) = (self.kind, quoted(name));
            Note::new(format!("the {kind} id {name}, which a builder makes, is used twice"))
                .first_used_at(uses[0])
        });
    }

    /// The index of the block that `reference` names. Reports it if there is none.
    pub fn find(&self, reference: Id, log: &mut Log) -> Option<usize> {
        let name = reference.text(self.source);
        let found = self.blocks.get(&name).map(|&(_, index)| index as usize);
        let mut builders = name.rmatch_indices('.').take(3).map(|(dot, _)| &name[..dot]);
        if found.is_none() && !builders.any(|builder| self.unmade.contains(builder)) {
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
