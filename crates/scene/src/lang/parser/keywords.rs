//! Keyword tables, and the loop that reads a block of blocks through one.

use super::state::{BlockHeader, KeywordSet, OpenBlock, Parser};
use super::values::punctuation_help;
use crate::escape::quoted;
use crate::lang::diagnostics::{
    Diagnostic, DiagnosticLog, closest_match, did_you_mean, misplaced_keyword_help,
    repeated_keyword_help,
};
use crate::lang::lexer::{Span, TokenKind};
use crate::lang::shape_pool::ShapePool;

/// [`SeenKeywords`] has a span and one of its 64 bits for each keyword of a table.
const MAX_KEYWORDS: usize = 41;

/// Reads the contents of a keyword's braces into a `T`. It must consume them exactly once, with a
/// method such as [`Parser::blocks`], [`Parser::value`] or [`Parser::list`].
type ReadFn<T> = fn(&mut Parser, &mut T);

pub struct Keyword<T> {
    /// In lower case. Two words have one space between them.
    name: &'static str,
    can_repeat: bool,
    read: ReadFn<T>,
}

impl<T> Keyword<T> {
    pub const fn once(name: &'static str, read: ReadFn<T>) -> Self {
        Self { name, can_repeat: false, read }
    }

    pub const fn many(name: &'static str, read: ReadFn<T>) -> Self {
        Self { name, can_repeat: true, read }
    }
}

/// The keywords of one kind of block. Help messages list them in this order.
pub struct KeywordTable<T: 'static> {
    keywords: &'static [Keyword<T>],
}

impl<T> KeywordTable<T> {
    pub const fn new(keywords: &'static [Keyword<T>]) -> Self {
        assert!(keywords.len() <= MAX_KEYWORDS, "raise `MAX_KEYWORDS`");
        Self { keywords }
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        self.keywords.iter().map(|keyword| keyword.name)
    }

    fn find(&self, name: &str) -> Option<usize> {
        self.names().position(|known| known.eq_ignore_ascii_case(name))
    }
}

impl<T> KeywordSet for KeywordTable<T> {
    fn contains(&self, keyword: &str) -> bool {
        self.find(keyword).is_some()
    }
}

/// Where a block first used each keyword of its table, whether or not the value was valid.
#[derive(Clone, Copy)]
pub struct SeenKeywords {
    /// One bit for each index of the table.
    bits: u64,
    spans: [Span; MAX_KEYWORDS],
}

impl Default for SeenKeywords {
    fn default() -> Self {
        Self { bits: 0, spans: [Span::default(); MAX_KEYWORDS] }
    }
}

impl SeenKeywords {
    /// `name` must be spelt as in the table.
    pub fn span<T>(&self, table: &KeywordTable<T>, name: &str) -> Option<Span> {
        // A block uses few of its table's keywords, so it is faster to compare only those.
        self.iter(table).find(|&(seen, _)| seen == name).map(|(_, span)| span)
    }

    /// The keywords that were used, in the order of the table.
    pub fn iter<T>(&self, table: &KeywordTable<T>) -> impl Iterator<Item = (&'static str, Span)> {
        let mut bits = self.bits;
        std::iter::from_fn(move || {
            let index = (bits != 0).then_some(bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some((table.keywords[index].name, self.spans[index]))
        })
    }

    /// Records a use of the keyword at `index`, and returns the span of its first use.
    fn insert(&mut self, index: usize, span: Span) -> Span {
        if self.bits & (1 << index) == 0 {
            self.bits |= 1 << index;
            self.spans[index] = span;
        }
        self.spans[index]
    }
}

impl<'s> Parser<'s> {
    /// Reads a whole file into `target`, and returns its errors and its shapes.
    pub fn read_all<T>(
        source: &'s str,
        table: &'static KeywordTable<T>,
        target: &mut T,
    ) -> (DiagnosticLog, ShapePool) {
        let mut parser = Self::new(source);
        parser.blocks(table, target);
        if let Some(span) = parser.tokens.unclosed_comment {
            parser.log.add(span, || Diagnostic::new("this comment has no closing `*/`"));
        }
        (parser.log, parser.shapes)
    }

    /// Reads the rest of a block that contains blocks.
    pub fn blocks<T>(&mut self, table: &'static KeywordTable<T>, target: &mut T) -> SeenKeywords {
        self.more_blocks(table, target, SeenKeywords::default())
    }

    /// Like [`blocks`](Self::blocks), for a block that continues an earlier one.
    pub fn more_blocks<T>(
        &mut self,
        table: &'static KeywordTable<T>,
        target: &mut T,
        mut seen: SeenKeywords,
    ) -> SeenKeywords {
        let is_top_level = self.tables.is_empty();
        self.tables.push(table);
        loop {
            let next = self.tokens.ahead[0];
            match next.kind {
                TokenKind::End if is_top_level => break,
                TokenKind::Close if is_top_level => {
                    self.tokens.advance();
                    self.log.add(next.span, || Diagnostic::new("this `}` closes no block"));
                }
                TokenKind::Word if next.text.starts_with(char::is_alphabetic) => {
                    let header = self.peek_header();
                    let index = table.find(&header.text);
                    if index.is_none() && self.eat_block_end() {
                        break;
                    }
                    self.inner_block(&header, index, table, target, &mut seen);
                }
                _ if self.eat_block_end() => break,
                _ => {
                    self.log.add(next.span, || {
                        Diagnostic::new(format!("expected a keyword, not {}", quoted(next.text)))
                            .maybe_help(punctuation_help(next.text))
                    });
                    self.skip_to_next_block();
                }
            }
        }
        self.tables.pop();
        seen
    }

    /// Reports each of `names` that is missing from the block that has just been read.
    pub fn require<T>(&mut self, table: &KeywordTable<T>, seen: &SeenKeywords, names: &[&str]) {
        let OpenBlock { keyword, span } = self.block;
        for missing in names.iter().filter(|name| seen.span(table, name).is_none()) {
            self.log.add(span, || Diagnostic::new(format!("`{keyword}` needs `{missing}`")));
        }
    }

    /// Which of the mutually exclusive `names` comes first in the block that has just been read.
    /// Reports a second one.
    pub fn at_most_one<T>(
        &mut self,
        table: &KeywordTable<T>,
        seen: &SeenKeywords,
        names: &[&'static str],
    ) -> Option<&'static str> {
        let mut found: Vec<_> =
            names.iter().filter_map(|&name| Some((seen.span(table, name)?, name))).collect();
        if let [(_, a), (_, b), ..] = found[..] {
            found.sort_by_key(|(span, _)| span.start());
            let keyword = self.block.keyword;
            let message = || format!("`{keyword}` takes `{a}` or `{b}`, not both");
            self.log.add(found[1].0, || Diagnostic::new(message()));
        }
        Some(found.first()?.1)
    }

    /// Reads the block that starts with `header`. `index` is the header's index in `table`.
    fn inner_block<T>(
        &mut self,
        header: &BlockHeader,
        index: Option<usize>,
        table: &KeywordTable<T>,
        target: &mut T,
        seen: &mut SeenKeywords,
    ) {
        for _ in 0..header.word_count {
            self.tokens.advance();
        }
        let Some(index) = index.or_else(|| self.report_unknown(header, table)) else {
            return self.skip_rest_of_block();
        };
        let keyword = &table.keywords[index];
        let block = OpenBlock { keyword: keyword.name, span: header.span };
        let first = seen.insert(index, header.span);
        if first != header.span && !keyword.can_repeat {
            self.log.add(header.span, || {
                Diagnostic::new(format!("`{}` is given twice", keyword.name))
                    .first_used_at(first)
                    .maybe_help(repeated_keyword_help(keyword.name))
            });
        }
        if self.eat_opening_brace(block) {
            let outer = std::mem::replace(&mut self.block, block);
            (keyword.read)(self, target);
            self.block = outer;
        }
    }

    /// Reports a header that is not in the table. If it is a misspelling, returns the index of the
    /// intended keyword. The block is then read as that one, so that its own errors are found and
    /// references to its id resolve.
    fn report_unknown<T>(
        &mut self,
        header: &BlockHeader,
        table: &KeywordTable<T>,
    ) -> Option<usize> {
        let outer = self.block.keyword;
        let hint = misplaced_keyword_help(outer, &header.text);
        let belongs_outside = hint.is_some() || self.is_keyword(&header.text);
        let suggestion = closest_match(&header.text, table.names()).filter(|_| !belongs_outside);
        self.log.add(header.span, || {
            let place = if outer.is_empty() { "a scene".into() } else { quoted(outer) };
            let all_keywords = || {
                let names: Vec<_> = table.names().map(quoted).collect();
                names.chunks(6).map(|line| line.join(", ")).collect::<Vec<_>>().join(",\n")
            };
            let help = hint.or(suggestion.map(did_you_mean));
            Diagnostic::new(format!("unknown keyword {} in {place}", quoted(&header.text)))
                .help(help.unwrap_or_else(|| format!("{place} takes {}", all_keywords())))
        });
        table.find(suggestion.filter(|_| self.tokens.ahead[0].kind == TokenKind::Open)?)
    }
}
