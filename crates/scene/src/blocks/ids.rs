//! The ids of one kind of block.

use crate::mistakes::{Log, Note, did_you_mean, nearest, quoted};
use crate::scene::Names;
use crate::syntax::{Span, values::Id};
use hashbrown::{DefaultHashBuilder, HashTable};
use std::{collections::HashSet, hash::BuildHasher};

pub struct Ids<'s> {
    kind: &'static str,
    source: &'s str,
    /// In order, so that a suggestion is the same in every run.
    names: Names,
    /// Where each name is given, and the index of its block.
    blocks: Vec<(Span, u32)>,
    /// Indices into both. It alone is read at random, so it is kept small enough for the cache.
    table: HashTable<u32>,
    hasher: DefaultHashBuilder,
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
        let (names, blocks, hasher, unmade) = Default::default();
        let table = HashTable::with_capacity(ids.clone().flatten().count());
        let mut all = Self { kind, source, names, blocks, table, hasher, unmade };
        for (id, index) in ids.clone().zip(0..).filter_map(|(id, index)| Some((id?, index))) {
            let name = id.text(source);
            if let Err(first) = all.insert(&name, id.0, index) {
                log.add(id.0, || {
                    Note::new(format!("the {kind} id {} is used twice", quoted(&name)))
                        .first_used_at(first)
                });
            }
        }
        if all.names.iter().any(|id| id.starts_with('#')) {
            for (_, number) in ids.zip(1..).filter(|(id, _)| id.is_none()) {
                let name = format!("#{number}");
                if let Some((span, _)) = all.get(&name) {
                    let text =
                        || format!("`{name}` is the name of {kind} {number}, which has no id");
                    log.add(span, || Note::new(text()));
                }
            }
        }
        all
    }

    fn get(&self, name: &str) -> Option<(Span, u32)> {
        let is_it = |&entry: &u32| self.names.get(entry as usize) == name;
        self.table.find(self.hasher.hash_one(name), is_it).map(|&it| self.blocks[it as usize])
    }

    /// Fails with the place of the name's first use.
    fn insert(&mut self, name: &str, span: Span, index: u32) -> Result<(), Span> {
        if let Some((first, _)) = self.get(name) {
            return Err(first);
        }
        let rehash = |&entry: &u32| self.hasher.hash_one(self.names.get(entry as usize));
        self.table.insert_unique(self.hasher.hash_one(name), self.blocks.len() as u32, rehash);
        self.names.push(name);
        self.blocks.push((span, index));
        Ok(())
    }

    /// Adds the names that the builder at `span` gives to the blocks from index `first` on.
    pub fn add_made<'n>(
        &mut self,
        names: impl Iterator<Item = &'n str>,
        first: usize,
        span: Span,
        log: &mut Log,
    ) {
        let rehash = |&entry: &u32| self.hasher.hash_one(self.names.get(entry as usize));
        self.table.reserve(names.size_hint().0, rehash);
        let mut clash = None;
        for (name, index) in names.zip(first as u32..) {
            if let Err(other) = self.insert(name, span, index) {
                clash = clash.or(Some((name, other)));
            }
        }
        if let Some((name, other)) = clash {
            self.report_clash(name, [span, other], log);
        }
    }

    /// As [`add_made`](Self::add_made), for names with a colon that nothing can refer to. They are
    /// not kept, as there are up to nine for each object.
    pub fn check_made<'n>(&self, names: impl Iterator<Item = (&'n str, Span)>, log: &mut Log) {
        if self.names.iter().any(|id| id.contains(':')) {
            for (name, span) in names {
                if let Some((other, _)) = self.get(name) {
                    self.report_clash(name, [span, other], log);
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

    /// The index of the block that `reference` names.
    pub fn index(&self, reference: Id) -> Option<usize> {
        self.get(&reference.text(self.source)).map(|(_, index)| index as usize)
    }

    /// As [`index`](Self::index), but reports it if there is none.
    pub fn find(&self, reference: Id, log: &mut Log) -> Option<usize> {
        self.find_as(self.kind, reference, log)
    }

    /// As [`find`](Self::find), with other words for what is missing.
    pub fn find_as(&self, kind: &str, reference: Id, log: &mut Log) -> Option<usize> {
        if let Some(index) = self.index(reference) {
            return Some(index);
        }
        let name = reference.text(self.source);
        let mut builders = name.rmatch_indices('.').take(3).map(|(dot, _)| &name[..dot]);
        if !builders.any(|builder| self.unmade.contains(builder)) {
            log.add(reference.0, || {
                let guess = nearest(&name, self.names.iter());
                Note::new(format!("no {kind} has the id {}", quoted(&name)))
                    .maybe_help(guess.map(did_you_mean))
            });
        }
        None
    }
}
