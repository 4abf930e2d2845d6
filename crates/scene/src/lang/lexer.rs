//! The lexer. Keywords, names and numbers are all just words here: the enclosing block decides what
//! a word means.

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

    /// The one that starts last in the file, of those that are `Some`.
    pub fn last<const N: usize>(spans: [Option<Self>; N]) -> Option<Self> {
        spans.into_iter().flatten().max_by_key(|span| span.start())
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// The span from the start of this one to the end of `last`.
    pub fn through(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }
}

// Zero-width spaces and byte-order marks get into files when text is pasted or files are joined,
// and DOS editors end a file with Ctrl-Z. All of these count as white space.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Logos)]
#[logos(skip r"[\s\u{200b}\u{feff}\x1a]+")]
#[logos(skip(r"//[^\n]*", allow_greedy = true))]
pub enum TokenKind {
    #[token("{")]
    Open,
    #[token("}")]
    Close,
    #[token(",")]
    Comma,
    /// A keyword, a name, a number, a time, or any other text that is none of the other kinds.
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

fn string(lexer: &mut Lexer<TokenKind>) -> TokenKind {
    let rest = lexer.remainder();
    let end = rest.find(['"', '\n']).unwrap_or(rest.len());
    if rest[end..].starts_with('"') {
        lexer.bump(end + 1);
        return TokenKind::String;
    }
    // The string is unclosed. A `}` on its line was most likely meant to close the block.
    lexer.bump(rest[..end].find('}').unwrap_or(end));
    TokenKind::UnclosedString
}

fn comment(lexer: &mut Lexer<TokenKind>) -> FilterResult<(), ()> {
    let rest = lexer.remainder();
    let end = rest.find("*/");
    lexer.bump(end.map_or(rest.len(), |end| end + 2));
    if end.is_some() { FilterResult::Skip } else { FilterResult::Emit(()) }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Token<'s> {
    pub kind: TokenKind,
    pub span: Span,
    /// The source text, including a string's quotes.
    pub text: &'s str,
}

/// A token stream with three tokens of lookahead, enough to tell `template object {` from values.
pub struct Tokens<'s> {
    lexer: Lexer<'s, TokenKind>,
    pub ahead: [Token<'s>; 3],
    /// The `/*` of a comment that runs to the end of the file, once the lookahead has reached it.
    pub unclosed_comment: Option<Span>,
}

impl<'s> Tokens<'s> {
    pub fn new(source: &'s str) -> Self {
        let lexer = TokenKind::lexer(source);
        let mut tokens = Self { lexer, ahead: Default::default(), unclosed_comment: None };
        tokens.ahead = [(); 3].map(|()| tokens.lex());
        tokens
    }

    pub fn kinds(&self) -> [TokenKind; 3] {
        self.ahead.map(|token| token.kind)
    }

    pub fn advance(&mut self) -> Token<'s> {
        let [first, second, third] = self.ahead;
        self.ahead = [second, third, self.lex()];
        first
    }

    pub fn skip_to_end(&mut self) {
        self.lexer.bump(self.lexer.remainder().len());
        self.ahead = [self.lex(); 3];
    }

    fn lex(&mut self) -> Token<'s> {
        let mut kind =
            self.lexer.next().map_or(TokenKind::End, |kind| kind.unwrap_or(TokenKind::Word));
        let range = self.lexer.span();
        if kind == TokenKind::UnclosedComment {
            self.unclosed_comment = Some(Span::new(range.start..range.start + 2));
            kind = TokenKind::End;
        }
        Token { kind, span: Span::new(range), text: self.lexer.slice() }
    }
}

/// The number of `{` minus the number of `}`.
pub fn unclosed_braces(source: &str) -> isize {
    let change =
        |kind| isize::from(kind == TokenKind::Open) - isize::from(kind == TokenKind::Close);
    TokenKind::lexer(source).flatten().map(change).sum()
}
