//! What many objects or connections keep in common: one text of all their ids, and one copy of
//! each set of properties. Apart, those would take most of a large scene's memory.

use std::fmt::{self, Debug, Display, Write};
use std::sync::{Arc, LazyLock};
use std::{ops::Deref, panic::UnwindSafe};

/// Texts, end to end in one allocation.
#[derive(Default)]
pub struct Names {
    text: String,
    ends: Vec<usize>,
}

impl Names {
    pub fn push(&mut self, name: impl Display) {
        // Writing to a `String` cannot fail.
        _ = write!(self.text, "{name}");
        self.ends.push(self.text.len());
    }

    pub fn get(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start..self.ends[index]]
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.ends.len()).map(|index| self.get(index))
    }
}

impl<T: Display> FromIterator<T> for Names {
    fn from_iter<I: IntoIterator<Item = T>>(names: I) -> Self {
        let mut all = Self::default();
        names.into_iter().for_each(|name| all.push(name));
        all.text.shrink_to_fit();
        all.ends.shrink_to_fit();
        all
    }
}

pub struct Batch<T> {
    /// Made when first asked for. Most connections are never called by name.
    names: LazyLock<Names, Box<dyn FnOnce() -> Names + Send + UnwindSafe>>,
    kinds: Box<[T]>,
}

impl<T> Batch<T> {
    pub fn new(
        names: impl FnOnce() -> Names + Send + UnwindSafe + 'static,
        kinds: Vec<T>,
    ) -> Arc<Self> {
        Arc::new(Self { names: LazyLock::new(Box::new(names)), kinds: kinds.into() })
    }

    /// The member with the name and the kind at these indices.
    pub fn member(self: &Arc<Self>, name: usize, kind: usize) -> Member<T> {
        Member { batch: Arc::clone(self), name: name as u32, kind: kind as u32 }
    }
}

/// A name and a `T`, in 16 bytes.
#[derive(Clone)]
pub struct Member<T> {
    batch: Arc<Batch<T>>,
    name: u32,
    kind: u32,
}

impl<T> Member<T> {
    pub fn name(&self) -> &str {
        self.batch.names.get(self.name as usize)
    }
}

impl<T> Deref for Member<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.batch.kinds[self.kind as usize]
    }
}

impl<T: PartialEq> PartialEq for Member<T> {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name() && **self == **other
    }
}

impl<T: Debug> Debug for Member<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.name(), &**self).fmt(formatter)
    }
}
