//! Reads blocks that contain a list of values, such as `position { 1 2 3 }`.

use super::state::{OpenBlock, Parser};
use super::values::{COORDINATE, ValueType, punctuation_help};
use crate::escape::quoted;
use crate::lang::diagnostics::Diagnostic;
use crate::lang::lexer::{Span, Token, TokenKind};
use crate::model::builder::ranges;
use glam::DVec3;
use serde::{Deserialize, Serialize};

pub(super) const DECIMAL_COMMA_HELP: &str =
    "a decimal comma splits a number in two: write 1.5, not 1,5";

/// The first `N` values of a block, and how all of its values were separated.
pub(super) struct TokenList<'s, const N: usize> {
    tokens: [Token<'s>; N],
    count: usize,
    first_extra: Option<Token<'s>>,
    first_comma: Option<Span>,
    has_space_separator: bool,
}

/// The values of a block that takes either one or two.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum OneOrTwo<T> {
    One(T),
    Two([T; 2]),
}

impl<'s> Parser<'s> {
    /// Reads the rest of a block of one value. `None` means that an error has been reported.
    pub fn value<T>(&mut self, value_type: &ValueType<T>) -> Option<T> {
        self.list(value_type).map(|[value]| value)
    }

    /// Reads the rest of a block of `N` values. `None` means that an error has been reported.
    pub fn list<T, const N: usize>(&mut self, value_type: &ValueType<T>) -> Option<[T; N]> {
        let list = self.token_list::<N>(None)?;
        self.convert_list(&list, value_type, None)
    }

    /// Like [`list`](Self::list), for one or two values. `usage` shows how the block is written.
    pub fn one_or_two<T>(&mut self, value_type: &ValueType<T>, usage: &str) -> Option<OneOrTwo<T>> {
        let list = self.token_list::<2>(Some(usage))?;
        let OpenBlock { keyword, span } = self.block;
        match list.count {
            1 => self.convert(list.tokens[0], value_type, Some(usage)).map(OneOrTwo::One),
            2 => self.convert_list(&list, value_type, Some(usage)).map(OneOrTwo::Two),
            count => {
                self.log.add(list.first_extra.map_or(span, |it| it.span), || {
                    Diagnostic::new(format!("`{keyword}` takes 1 or 2 values, not {count}"))
                        .help(usage)
                });
                None
            }
        }
    }

    /// Here and below, `usage` is help that shows how the block is written.
    pub(super) fn convert_list<T, const N: usize>(
        &mut self,
        list: &TokenList<N>,
        value_type: &ValueType<T>,
        usage: Option<&str>,
    ) -> Option<[T; N]> {
        let OpenBlock { keyword, span } = self.block;
        if let Some(comma) = list.first_comma.filter(|_| list.has_space_separator) {
            self.log.add(comma, || {
                Diagnostic::new(format!(
                    "the values of `{keyword}` are separated by both commas and spaces"
                ))
                .help(DECIMAL_COMMA_HELP)
            });
            return None;
        }
        if list.count != N {
            self.log.add(list.first_extra.map_or(span, |it| it.span), || {
                let plural = if N == 1 { "" } else { "s" };
                Diagnostic::new(format!("`{keyword}` takes {N} value{plural}, not {}", list.count))
                    .help(usage.map_or_else(|| list.count_help(value_type), String::from))
            });
            return None;
        }
        let values = list.tokens.map(|token| self.convert(token, value_type, usage));
        // `array::try_map` is not stable yet.
        values.iter().all(Option::is_some).then(|| values.map(Option::unwrap))
    }

    /// Like [`list`](Self::list), for x, y and z.
    pub fn vector(&mut self, value_type: &ValueType<f64>) -> Option<DVec3> {
        self.list(value_type).map(DVec3::from_array)
    }

    /// Like [`vector`](Self::vector), for a vector that must not be zero. It is not normalised.
    pub fn direction(&mut self) -> Option<DVec3> {
        let vector = self.vector(&COORDINATE)?;
        let OpenBlock { keyword, span } = self.block;
        self.log.check(span, ranges::unit_direction(keyword, vector)).map(|_| vector)
    }

    pub(super) fn convert<T>(
        &mut self,
        token: Token,
        value_type: &ValueType<T>,
        usage: Option<&str>,
    ) -> Option<T> {
        let value = (value_type.read)(token);
        if value.is_none() {
            let keyword = self.block.keyword;
            self.log.add(token.span, || {
                let help = punctuation_help(token.text).or_else(|| (value_type.help)(token.text));
                Diagnostic::new(format!(
                    "`{keyword}` needs {}, not {}",
                    value_type.expected,
                    quoted(token.text)
                ))
                .maybe_help(help.or(usage.map(String::from)))
            });
        }
        value
    }

    pub(super) fn token_list<const N: usize>(
        &mut self,
        usage: Option<&str>,
    ) -> Option<TokenList<'s, N>> {
        let mut list = TokenList::new();
        self.for_each_value(usage, |token, comma_before| list.push(token, comma_before))?;
        Some(list)
    }

    /// Passes each value of the block to `visit`, with the comma before it. It returns `None` if
    /// the block contains anything but values, with at most one comma between two.
    pub(super) fn for_each_value(
        &mut self,
        usage: Option<&str>,
        mut visit: impl FnMut(Token<'s>, Option<Span>),
    ) -> Option<()> {
        let mut has_value = false;
        let mut pending_comma = None;
        let mut error = None;
        while !self.eat_block_end() {
            let token = self.tokens.ahead[0];
            if token.kind == TokenKind::Open {
                error.get_or_insert((token.span, "expected values here, not a block"));
                self.skip_braces();
                continue;
            }
            match self.tokens.advance().kind {
                TokenKind::Comma if has_value && pending_comma.is_none() => {
                    pending_comma = Some(token.span)
                }
                TokenKind::Comma => {
                    _ = error.get_or_insert((token.span, "this comma follows no value"))
                }
                TokenKind::UnclosedString => {
                    error
                        .get_or_insert((token.span, "this string has no closing `\"` on its line"));
                }
                _ => {
                    has_value = true;
                    visit(token, pending_comma.take());
                }
            }
        }
        match error.or(pending_comma.map(|span| (span, "no value follows this comma"))) {
            Some((span, message)) => {
                self.log.add(span, || Diagnostic::new(message).maybe_help(usage.map(String::from)));
                None
            }
            None => Some(()),
        }
    }
}

impl<'s, const N: usize> TokenList<'s, N> {
    fn new() -> Self {
        let tokens = [Token::default(); N];
        Self { tokens, count: 0, first_extra: None, first_comma: None, has_space_separator: false }
    }

    fn push(&mut self, token: Token<'s>, comma_before: Option<Span>) {
        self.first_comma = self.first_comma.or(comma_before);
        self.has_space_separator |= self.count > 0 && comma_before.is_none();
        match self.tokens.get_mut(self.count) {
            Some(slot) => *slot = token,
            None => _ = self.first_extra.get_or_insert(token),
        }
        self.count += 1;
    }

    fn count_help<T>(&self, value_type: &ValueType<T>) -> String {
        match self.first_extra.map(|token| token.text) {
            None if N == 1 => format!("it needs {}", value_type.expected),
            None => format!("each is {}", value_type.expected),
            Some("s" | "ms") => "write the unit with no space before it, as in 1500ms".into(),
            Some("/") => "there are no fractions: write 0.5, not 1/2".into(),
            Some(text) if text.starts_with(char::is_alphabetic) && N == 1 => {
                let string = Token { kind: TokenKind::String, text: "\"a b\"", ..Token::default() };
                match (value_type.read)(string) {
                    Some(_) => "text with spaces or commas goes in double quotes".into(),
                    None => format!("it needs {}", value_type.expected),
                }
            }
            Some(_) => DECIMAL_COMMA_HELP.into(),
        }
    }
}
