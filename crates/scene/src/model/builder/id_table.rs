//! A symbol table that maps the ids of one kind of item to their indices.

use super::error::{BuildError, automatic_id_prefix};
use crate::model::StringArena;
use hashbrown::{DefaultHashBuilder, HashTable};
use std::{borrow::Cow, hash::BuildHasher, ops::Range};

/// The ids of items that are numbered in the order of their declaration. An item need not have an
/// id: the nth item without one is called `#n`, or `joint#n`.
#[derive(Clone)]
pub struct IdTable {
    kind: &'static str,
    /// The number of items, with or without an id.
    len: usize,
    /// The ids in the order of declaration, so that a spelling suggestion is the same in every run.
    ids: StringArena,
    /// The index of the item that has each id. It is parallel to `ids`, and ascending.
    indices: Vec<u32>,
    /// Positions in `ids`. Only this table is accessed at random, so it is kept small for the
    /// cache.
    table: HashTable<u32>,
    hasher: DefaultHashBuilder,
    /// The items whose id was refused as a duplicate, in ascending order.
    duplicates: Vec<u32>,
    /// Whether any id starts as the automatic ones do. If not, none of those can collide with one.
    has_hash_prefix: bool,
}

impl IdTable {
    /// `kind` names the items in messages.
    pub fn new(kind: &'static str) -> Self {
        let (ids, indices, table, hasher, duplicates) = Default::default();
        Self { kind, len: 0, ids, indices, table, hasher, duplicates, has_hash_prefix: false }
    }

    pub fn kind(&self) -> &'static str {
        self.kind
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The ids in the order of declaration.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.ids.iter()
    }

    /// The index of the item with this id. Automatic ids are not found.
    pub fn find(&self, id: &str) -> Option<usize> {
        let matches = |&position: &u32| self.ids.get(position as usize) == id;
        let position = *self.table.find(self.hasher.hash_one(id), matches)?;
        Some(self.indices[position as usize] as usize)
    }

    /// The given or the automatic id of the item at `index`.
    pub fn id(&self, index: usize) -> Cow<'_, str> {
        let given = self.in_range(index..index + 1).next();
        given.map_or_else(|| self.automatic_id(index).into(), |(_, id)| id.into())
    }

    fn automatic_id(&self, index: usize) -> String {
        automatic_id_prefix(self.kind).to_owned() + &automatic_id(index)
    }

    /// Each item in `range` that has an id, with that id.
    pub fn in_range(&self, range: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
        (self.position(range.start)..self.position(range.end))
            .map(|position| (self.indices[position] as usize, self.ids.get(position)))
    }

    pub fn reserve(&mut self, additional: usize) {
        let hash = |&position: &u32| self.hasher.hash_one(self.ids.get(position as usize));
        self.table.reserve(additional, hash);
    }

    /// Declares the next item. It takes an index even if its id is refused.
    pub fn declare(&mut self, id: Option<&str>) -> Result<(), BuildError> {
        let (kind, index) = (self.kind, self.len);
        self.len += 1;
        let Some(id) = id else {
            let number = index + 1;
            return match self
                .has_hash_prefix
                .then(|| self.find(&self.automatic_id(index)))
                .flatten()
            {
                Some(existing) => Err(BuildError::ReservedId { kind, number, existing }),
                None => Ok(()),
            };
        };
        if let Some(existing) = self.find(id) {
            self.duplicates.push(index as u32);
            return Err(BuildError::DuplicateId { kind, id: id.into(), existing });
        }
        let hash = |&position: &u32| self.hasher.hash_one(self.ids.get(position as usize));
        self.table.insert_unique(self.hasher.hash_one(id), self.indices.len() as u32, hash);
        self.ids.push(id);
        self.indices.push(index as u32);

        let number = id.strip_prefix(automatic_id_prefix(kind));
        let Some(digits) = number.and_then(|it| it.strip_prefix('#')) else { return Ok(()) };
        self.has_hash_prefix = true;
        match digits.parse() {
            Ok(number @ 1..)
                if self.is_anonymous(number - 1) && self.automatic_id(number - 1) == id =>
            {
                Err(BuildError::ReservedId { kind, number, existing: index })
            }
            _ => Ok(()),
        }
    }

    /// Forgets all items but the first `len`.
    pub fn truncate(&mut self, len: usize) {
        let kept = self.position(len);
        for position in kept..self.indices.len() {
            let hash = self.hasher.hash_one(self.ids.get(position));
            let entry = self.table.find_entry(hash, |&other| other as usize == position);
            entry.expect("each id is in the hash table").remove();
        }
        self.ids.truncate(kept);
        self.indices.truncate(kept);
        self.duplicates.retain(|&index| (index as usize) < len);
        self.len = self.len.min(len);
    }

    fn is_anonymous(&self, index: usize) -> bool {
        let is_in = |indices: &[u32]| indices.binary_search(&(index as u32)).is_ok();
        index < self.len && !is_in(&self.indices) && !is_in(&self.duplicates)
    }

    /// The number of ids that belong to items before `index`.
    fn position(&self, index: usize) -> usize {
        self.indices.partition_point(|&other| (other as usize) < index)
    }
}

/// The id of the item at `index`, if it is given none.
pub fn automatic_id(index: usize) -> String {
    format!("#{}", index + 1)
}
