//! Reads blocks that hold constants.

use super::Span;
use super::parser::{Block, Parser};
use super::tokens::{Kind, Token};
use super::values::{COORDINATE, Type, punctuation_help};
use crate::mistakes::{Note, quoted};
use glam::DVec3;

const DECIMAL_COMMAS: &str = "a decimal comma splits a number in two: write 1.5, not 1,5";

/// The first `N` constants of a block, and how all of them were separated.
struct List<'s, const N: usize> {
    constants: [Token<'s>; N],
    count: usize,
    first_surplus: Option<Token<'s>>,
    first_comma: Option<Span>,
    has_bare_space: bool,
}

impl<'s> Parser<'s> {
    /// Reads the rest of a block of one constant. `None` means that a mistake has been reported.
    pub fn value<T>(&mut self, wanted: &Type<T>) -> Option<T> {
        self.list(wanted).map(|[value]| value)
    }

    /// Reads the rest of a block of `N` constants. `None` means that a mistake has been reported.
    pub fn list<T, const N: usize>(&mut self, wanted: &Type<T>) -> Option<[T; N]> {
        let list = self.constants::<N>()?;
        let Block { keyword, span } = self.block;
        if let Some(comma) = list.first_comma.filter(|_| list.has_bare_space) {
            self.log.add(comma, || {
                Note::new(format!(
                    "the values of `{keyword}` are separated by both commas and spaces"
                ))
                .help(DECIMAL_COMMAS)
            });
            return None;
        }
        if list.count != N {
            self.log.add(list.first_surplus.map_or(span, |it| it.span), || {
                let plural = if N == 1 { "" } else { "s" };
                Note::new(format!("`{keyword}` takes {N} value{plural}, not {}", list.count))
                    .help(list.count_help(wanted))
            });
            return None;
        }
        let values = list.constants.map(|token| self.convert(token, wanted));
        // One `?` for each element, once `array::try_map` is stable.
        values.iter().all(Option::is_some).then(|| values.map(Option::unwrap))
    }

    /// As [`list`](Self::list), for x, y and z.
    pub fn vector(&mut self, wanted: &Type<f64>) -> Option<DVec3> {
        self.list(wanted).map(DVec3::from_array)
    }

    /// As [`vector`](Self::vector), for one that must point somewhere. It gets a length of 1.
    pub fn direction(&mut self) -> Option<DVec3> {
        let vector = self.vector(&COORDINATE)?;
        let direction = (vector / vector.abs().max_element()).try_normalize();
        if direction.is_none() {
            let Block { keyword, span } = self.block;
            self.log.add(span, || Note::new(format!("`{keyword}` needs a direction, not 0 0 0")));
        }
        direction
    }

    fn convert<T>(&mut self, token: Token, wanted: &Type<T>) -> Option<T> {
        let value = (wanted.read)(token);
        if value.is_none() {
            let keyword = self.block.keyword;
            self.log.add(token.span, || {
                Note::new(format!("`{keyword}` needs {}, not {}", wanted.name, quoted(token.text)))
                    .maybe_help(punctuation_help(token.text).or_else(|| (wanted.help)(token.text)))
            });
        }
        value
    }

    /// `None` if the block holds anything but constants with single commas between them.
    fn constants<const N: usize>(&mut self) -> Option<List<'s, N>> {
        let mut list = List::new();
        let mut open_comma = None;
        let mut flaw = None;
        while !self.take_end() {
            let token = self.tokens.ahead[0];
            if token.kind == Kind::Open {
                flaw.get_or_insert((token.span, "expected values here, not a block"));
                self.skip_braces();
                continue;
            }
            match self.tokens.take().kind {
                Kind::Comma if list.count > 0 && open_comma.is_none() => {
                    open_comma = Some(token.span)
                }
                Kind::Comma => _ = flaw.get_or_insert((token.span, "this comma follows no value")),
                Kind::UnclosedString => {
                    flaw.get_or_insert((token.span, "this string has no closing `\"` on its line"));
                }
                _ => list.push(token, open_comma.take()),
            }
        }
        match flaw.or(open_comma.map(|span| (span, "no value follows this comma"))) {
            Some((span, message)) => {
                self.log.add(span, || Note::new(message));
                None
            }
            None => Some(list),
        }
    }
}

impl<'s, const N: usize> List<'s, N> {
    fn new() -> Self {
        let constants = [Token::default(); N];
        Self { constants, count: 0, first_surplus: None, first_comma: None, has_bare_space: false }
    }

    fn push(&mut self, token: Token<'s>, comma_before: Option<Span>) {
        self.first_comma = self.first_comma.or(comma_before);
        self.has_bare_space |= self.count > 0 && comma_before.is_none();
        match self.constants.get_mut(self.count) {
            Some(slot) => *slot = token,
            None => _ = self.first_surplus.get_or_insert(token),
        }
        self.count += 1;
    }

    fn count_help<T>(&self, wanted: &Type<T>) -> String {
        match self.first_surplus.map(|token| token.text) {
            None if N == 1 => format!("it needs {}", wanted.name),
            None => format!("each is {}", wanted.name),
            Some("s" | "ms") => "write the unit with no space before it, as in 1500ms".into(),
            Some("/") => "there are no fractions: write 0.5, not 1/2".into(),
            Some(text) if text.starts_with(char::is_alphabetic) && N == 1 => {
                let string = Token { kind: Kind::String, text: "\"a b\"", ..Token::default() };
                match (wanted.read)(string) {
                    Some(_) => "text with spaces or commas goes in double quotes".into(),
                    None => format!("it needs {}", wanted.name),
                }
            }
            Some(_) => DECIMAL_COMMAS.into(),
        }
    }
}
