//! Reads blocks that hold blocks.

use super::table::Vocabulary;
use super::tokens::{Kind, Tokens};
use super::values::punctuation_help;
use super::{Given, Span, Table};
use crate::mistakes::{Log, Note, did_you_mean, nearest, quoted, right_place};
use std::borrow::Cow;

/// The keyword of a block whose `{` has been read.
#[derive(Clone, Copy, Default)]
pub struct Block {
    /// Empty for the file itself.
    pub keyword: &'static str,
    pub span: Span,
}

/// The one or two words that open a block.
pub(super) struct Header<'s> {
    pub text: Cow<'s, str>,
    pub span: Span,
    words: usize,
}

pub struct Parser<'s> {
    pub log: Log,
    /// The block being read.
    pub block: Block,
    pub source: &'s str,
    pub(super) tokens: Tokens<'s>,
    /// Those of the blocks being read, outermost first.
    pub(super) tables: Vec<&'static dyn Vocabulary>,
    /// How many more `{` than `}` are still to be explained. Counted when first needed.
    pub(super) unclosed_braces: Option<isize>,
    /// The bytes that the blocks so far take.
    pub(super) charged: usize,
}

impl<'s> Parser<'s> {
    /// Reads a whole file into `target`, and returns its mistakes.
    pub fn read_file<T>(source: &'s str, table: &'static Table<T>, target: &mut T) -> Log {
        let mut parser = Self {
            log: Log::default(),
            block: Block::default(),
            source,
            tokens: Tokens::new(source),
            tables: Vec::new(),
            unclosed_braces: None,
            charged: 0,
        };
        parser.blocks(table, target);
        if let Some(span) = parser.tokens.unclosed_comment {
            parser.log.add(span, || Note::new("this comment has no closing `*/`"));
        }
        parser.log
    }

    /// Reads the rest of a block that holds blocks.
    pub fn blocks<T>(&mut self, table: &'static Table<T>, target: &mut T) -> Given {
        self.more_blocks(table, target, Given::default())
    }

    /// As [`blocks`](Self::blocks), for a block that carries on from an earlier one.
    pub fn more_blocks<T>(
        &mut self,
        table: &'static Table<T>,
        target: &mut T,
        mut given: Given,
    ) -> Given {
        let is_file = self.tables.is_empty();
        self.tables.push(table);
        loop {
            let next = self.tokens.ahead[0];
            match next.kind {
                Kind::End if is_file => break,
                Kind::Close if is_file => {
                    self.tokens.take();
                    self.log.add(next.span, || Note::new("this `}` closes no block"));
                }
                Kind::Word if next.text.starts_with(char::is_alphabetic) => {
                    let header = self.header();
                    let index = table.index(&header.text);
                    if index.is_none() && self.take_end() {
                        break;
                    }
                    self.property(&header, index, table, target, &mut given);
                }
                _ if self.take_end() => break,
                _ => {
                    self.log.add(next.span, || {
                        Note::new(format!("expected a keyword, not {}", quoted(next.text)))
                            .maybe_help(punctuation_help(next.text))
                    });
                    self.skip_to_next_block();
                }
            }
        }
        self.tables.pop();
        given
    }

    /// Reports each of `keywords` that the block just read has left out.
    pub fn require<T>(&mut self, table: &Table<T>, given: &Given, keywords: &[&str]) {
        let Block { keyword, span } = self.block;
        for missing in keywords.iter().filter(|it| given.span(table, it).is_none()) {
            self.log.add(span, || Note::new(format!("`{keyword}` needs `{missing}`")));
        }
    }

    /// Looks at the header that begins with the next token, which is a word.
    pub(super) fn header(&self) -> Header<'s> {
        let [first, second, _] = self.tokens.ahead;
        if self.tokens.kinds() == [Kind::Word, Kind::Word, Kind::Open] {
            let text = format!("{} {}", first.text, second.text);
            // A stray word at the end of a line must not take the next line's block with it.
            let gap = &self.source[first.span.range().end..second.span.range().start];
            if self.is_keyword(&text) || !(self.is_keyword(first.text) || gap.contains('\n')) {
                return Header {
                    text: text.into(),
                    span: first.span.through(second.span),
                    words: 2,
                };
            }
        }
        Header { text: first.text.into(), span: first.span, words: 1 }
    }

    /// Whether one of the open blocks has this keyword.
    pub(super) fn is_keyword(&self, text: &str) -> bool {
        self.tables.iter().any(|table| table.knows(text))
    }

    fn property<T>(
        &mut self,
        header: &Header,
        index: Option<usize>,
        table: &Table<T>,
        target: &mut T,
        given: &mut Given,
    ) {
        for _ in 0..header.words {
            self.tokens.take();
        }
        let Some(index) = index.or_else(|| self.unknown(header, table)) else {
            return self.skip_rest_of_block();
        };
        let property = &table.properties[index];
        let block = Block { keyword: property.keyword, span: header.span };
        let first = given.note(index, header.span);
        if first != header.span && !property.repeats {
            self.log.add(header.span, || {
                Note::new(format!("`{}` is given twice", block.keyword)).first_used_at(first)
            });
        }
        if self.take_opening_brace(block) {
            let outer = std::mem::replace(&mut self.block, block);
            (property.read)(self, target);
            self.block = outer;
        }
    }

    /// Reports a header that the table lacks. Returns the property that it is a slip for, so that
    /// the block's own mistakes are found and its id is not missed elsewhere.
    fn unknown<T>(&mut self, header: &Header, table: &Table<T>) -> Option<usize> {
        let shown = || quoted(&header.text);
        let outer = self.block.keyword;
        let hint = right_place(outer, &header.text);
        let belongs_outside = hint.is_some() || self.is_keyword(&header.text);
        let guess = nearest(&header.text, table.keywords()).filter(|_| !belongs_outside);
        self.log.add(header.span, || {
            let place = if outer.is_empty() { "a scene".into() } else { quoted(outer) };
            let known = || {
                let keywords: Vec<_> = table.keywords().map(quoted).collect();
                keywords.chunks(6).map(|line| line.join(", ")).collect::<Vec<_>>().join(",\n")
            };
            let help = hint.or(guess.map(did_you_mean));
            Note::new(format!("unknown keyword {} in {place}", shown()))
                .help(help.unwrap_or_else(|| format!("{place} takes {}", known())))
        });
        table.index(guess.filter(|_| self.tokens.ahead[0].kind == Kind::Open)?)
    }
}
