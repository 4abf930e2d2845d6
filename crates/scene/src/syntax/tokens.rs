//! Cuts text into tokens. What a word means is left to the block that it is in.

use logos::{FilterResult, Lexer, Logos};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A range of bytes in the source.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    start: u32,
    end: u32,
}

impl Span {
    pub fn new(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn through(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }
}

// Zero-width spaces and byte-order marks get into files by pasting and joining, and DOS editors
// end a file with Ctrl-Z. All count as white space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Logos)]
#[logos(skip r"[\s\u{200b}\u{feff}\x1a]+")]
#[logos(skip(r"//[^\n]*", allow_greedy = true))]
pub enum Kind {
    #[token("{")]
    Open,
    #[token("}")]
    Close,
    #[token(",")]
    Comma,
    /// A keyword, a name, a number or a time; or anything else that has no other kind.
    #[regex(r#"[^\s\u{200b}\u{feff}\x1a{},"/]+"#)]
    #[token("/")]
    Word,
    #[token("\"", string)]
    String,
    UnclosedString,
    #[token("/*", comment)]
    UnclosedComment,
    #[default]
    End,
}

fn string(lexer: &mut Lexer<Kind>) -> Kind {
    let rest = lexer.remainder();
    let end = rest.find(['"', '\n']).unwrap_or(rest.len());
    if rest[end..].starts_with('"') {
        lexer.bump(end + 1);
        return Kind::String;
    }
    // A brace on the line was most likely meant to close the block.
    lexer.bump(rest[..end].find('}').unwrap_or(end));
    Kind::UnclosedString
}

fn comment(lexer: &mut Lexer<Kind>) -> FilterResult<(), ()> {
    let rest = lexer.remainder();
    let end = rest.find("*/");
    lexer.bump(end.map_or(rest.len(), |end| end + 2));
    if end.is_some() { FilterResult::Skip } else { FilterResult::Emit(()) }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Token<'s> {
    pub kind: Kind,
    pub span: Span,
    /// As written, with a string's quotes.
    pub text: &'s str,
}

/// The tokens, with a view of the next three: enough to tell `template object {` from values.
pub struct Tokens<'s> {
    lexer: Lexer<'s, Kind>,
    pub ahead: [Token<'s>; 3],
    /// A comment that runs to the end of the file, once the view has reached it.
    pub unclosed_comment: Option<Span>,
}

impl<'s> Tokens<'s> {
    pub fn new(source: &'s str) -> Self {
        let lexer = Kind::lexer(source);
        let mut tokens = Self { lexer, ahead: Default::default(), unclosed_comment: None };
        tokens.ahead = [(); 3].map(|()| tokens.lex());
        tokens
    }

    pub fn kinds(&self) -> [Kind; 3] {
        self.ahead.map(|token| token.kind)
    }

    pub fn take(&mut self) -> Token<'s> {
        let [first, second, third] = self.ahead;
        self.ahead = [second, third, self.lex()];
        first
    }

    pub fn skip_to_end(&mut self) {
        self.lexer.bump(self.lexer.remainder().len());
        self.ahead = [self.lex(); 3];
    }

    fn lex(&mut self) -> Token<'s> {
        let mut kind = self.lexer.next().map_or(Kind::End, |kind| kind.unwrap_or(Kind::Word));
        let range = self.lexer.span();
        if kind == Kind::UnclosedComment {
            self.unclosed_comment = Some(Span::new(range.start..range.start + 2));
            kind = Kind::End;
        }
        Token { kind, span: Span::new(range), text: self.lexer.slice() }
    }
}

/// The number of `{` less the number of `}`.
pub fn unclosed_braces(source: &str) -> isize {
    let change = |kind| isize::from(kind == Kind::Open) - isize::from(kind == Kind::Close);
    Kind::lexer(source).flatten().map(change).sum()
}
