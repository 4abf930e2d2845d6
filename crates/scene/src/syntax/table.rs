//! The keywords of one kind of block, and how each is read.

use super::{Parser, Span};

const MOST_PROPERTIES: usize = u32::BITS as usize;

/// Reads what is between a keyword's braces into a `T`. It must call one of [`Parser::blocks`],
/// [`Parser::value`] and [`Parser::list`], once.
type Read<T> = fn(&mut Parser, &mut T);

pub struct Property<T> {
    /// In lower case, with one space if it is two words.
    pub keyword: &'static str,
    pub repeats: bool,
    pub read: Read<T>,
}

impl<T> Property<T> {
    pub const fn once(keyword: &'static str, read: Read<T>) -> Self {
        Self { keyword, repeats: false, read }
    }

    pub const fn many(keyword: &'static str, read: Read<T>) -> Self {
        Self { keyword, repeats: true, read }
    }
}

pub struct Table<T: 'static> {
    pub properties: &'static [Property<T>],
}

impl<T> Table<T> {
    pub const fn new(properties: &'static [Property<T>]) -> Self {
        assert!(properties.len() <= MOST_PROPERTIES);
        Self { properties }
    }

    pub fn keywords(&self) -> impl Iterator<Item = &'static str> {
        self.properties.iter().map(|property| property.keyword)
    }

    pub fn index(&self, keyword: &str) -> Option<usize> {
        self.keywords().position(|known| known.eq_ignore_ascii_case(keyword))
    }
}

/// A table of any type.
pub trait Vocabulary {
    fn knows(&self, keyword: &str) -> bool;
}

impl<T> Vocabulary for Table<T> {
    fn knows(&self, keyword: &str) -> bool {
        self.index(keyword).is_some()
    }
}

/// Where a block gave each of its table's keywords first, with a good value or not.
#[derive(Clone, Copy, Default)]
pub struct Given {
    /// One for each property.
    bits: u32,
    spans: [Span; MOST_PROPERTIES],
}

impl Given {
    /// `keyword` is spelt as in the table.
    pub fn span<T>(&self, table: &Table<T>, keyword: &str) -> Option<Span> {
        // A block gives few of its table's keywords, so only those are compared.
        let mut bits = self.bits;
        while bits != 0 {
            let index = bits.trailing_zeros() as usize;
            if table.properties[index].keyword == keyword {
                return Some(self.spans[index]);
            }
            bits &= bits - 1;
        }
        None
    }

    /// Notes a use of the property at `index`, and returns its first.
    pub(super) fn note(&mut self, index: usize, span: Span) -> Span {
        if self.bits & (1 << index) == 0 {
            self.bits |= 1 << index;
            self.spans[index] = span;
        }
        self.spans[index]
    }
}
