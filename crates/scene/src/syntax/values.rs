//! The types of constant that several blocks share.

use super::Span;
pub use super::tokens::Token;
use crate::mistakes::{did_you_mean, nearest};
use crate::parse_time;
use serde::{Deserialize, Serialize};
use std::{borrow::Cow, time::Duration};
use unicode_ident::{is_xid_continue, is_xid_start};

/// In bytes of UTF-8. An id is repeated in each row of a CSV.
const LONGEST_NAME: usize = 1000;

/// How to read one constant, and what to say if it will not do.
pub struct Type<T> {
    /// Completes "`speed` needs ...".
    pub name: &'static str,
    pub read: fn(Token) -> Option<T>,
    /// Is given the text that `read` refused.
    pub help: fn(&str) -> Option<String>,
}

impl<T> Type<T> {
    pub const fn new(name: &'static str, read: fn(Token) -> Option<T>) -> Self {
        Self { name, read, help: |_| None }
    }

    pub const fn with_help(self, help: fn(&str) -> Option<String>) -> Self {
        Self { help, ..self }
    }
}

/// A length or an angle, in the range that a timeline takes.
pub const COORDINATE: Type<f64> =
    Type::new("a number within ±1e30", |token| number(token).filter(|it| it.abs() <= 1e30));

pub const NOT_NEGATIVE: Type<f64> =
    Type::new("a number from 0 up", |token| number(token).filter(|&it| it >= 0.0));

/// A distance that a timeline can take.
pub const LENGTH: Type<f64> =
    Type::new("a number from 0 to 1e30", |token| within(token, 0.0, 1e30));

// These four have the ranges that the physics takes.
pub const COMPONENT: Type<f64> =
    Type::new("a number within ±1e60", |token| within(token, -1e60, 1e60));

pub const AMOUNT: Type<f64> =
    Type::new("a number from 0 to 1e60", |token| within(token, 0.0, 1e60));

pub const POSITIVE: Type<f64> =
    Type::new("a number above 0, from 1e-60 to 1e60", |token| within(token, 1e-60, 1e60));

pub const RADIUS: Type<f64> = Type::new("0, or a number from 1e-60 to 1e60", |token| {
    within(token, 0.0, 0.0).or_else(|| within(token, 1e-60, 1e60))
});

/// A force at which something gives way. `none` is infinite, and so undoes a template's.
pub const THRESHOLD: Type<f64> = Type::new("a force from 0 up, or `none`", |token| {
    let is_none = token.text.eq_ignore_ascii_case("none");
    if is_none { Some(f64::INFINITY) } else { within(token, 0.0, f64::MAX) }
});

pub const COLOR_PART: Type<f32> = Type::new("a number from 0 to 1", |token| {
    number(token).filter(|it| (0.0..=1.0).contains(it)).map(|it| it as f32)
})
.with_help(|_| Some("give red, green and blue, as in `color { 1 0.5 0 }`".into()));

pub const BOOLEAN: Type<bool> = Type::new("`true` or `false`", |token| boolean(token.text))
    .with_help(|text| nearest(text, ["true", "false"]).map(did_you_mean));

pub const TIME: Type<Duration> = Type::new("a time", |token| parse_time(token.text).ok())
    .with_help(|text| parse_time(text).err().map(|error| error.to_string()));

pub const ID: Type<Id> = Type::new("a name, an integer or a string", |token| {
    id_text(token.text).map(|_| Id(token.span))
})
.with_help(|text| {
    let help = match text {
        _ if text.contains(char::is_control) => "control characters are not allowed",
        "\"\"" => "the string cannot be empty",
        _ if text.len() > LONGEST_NAME => "it is too long: 1000 bytes at most",
        _ => "put it in double quotes",
    };
    Some(help.into())
});

/// An id or a reference to one. It is kept as a place, since there may be millions.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Id(pub Span);

impl Id {
    pub fn text(self, source: &str) -> Cow<'_, str> {
        match &source[self.0.range()] {
            name if name.starts_with(|first: char| first.is_ascii_alphabetic()) => name.into(),
            written => id_text(written).unwrap_or_default(),
        }
    }
}

/// A string without its quotes, an integer in its plain form, or a name.
pub fn id_text(written: &str) -> Option<Cow<'_, str>> {
    plain_form(written).filter(|text| text.len() <= LONGEST_NAME)
}

fn plain_form(written: &str) -> Option<Cow<'_, str>> {
    if let Some(string) = written.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        // Ids and event names reach the terminal in the CSV.
        let has_control = string.contains(|letter: char| letter.is_control() && letter != '\t');
        return (!string.is_empty() && !has_control).then_some(string.into());
    }
    let digits = written.strip_prefix(['+', '-']).unwrap_or(written);
    if !digits.is_empty() && digits.bytes().all(|digit| digit.is_ascii_digit()) {
        return Some(match digits.trim_start_matches('0') {
            "" => "0".into(),
            digits if written.starts_with('-') => format!("-{digits}").into(),
            digits => digits.into(),
        });
    }
    let is_name = written.starts_with(|first| is_xid_start(first) || first == '_')
        && written.chars().all(|letter| is_xid_continue(letter) || matches!(letter, '-' | '.'));
    (is_name && boolean(written).is_none()).then_some(written.into())
}

/// A finite number.
pub fn number(token: Token) -> Option<f64> {
    token.text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Adding 0 turns −0 into 0.
pub fn within(token: Token, least: f64, most: f64) -> Option<f64> {
    number(token).filter(|it| (least..=most).contains(it)).map(|it| it + 0.0)
}

pub fn boolean(text: &str) -> Option<bool> {
    let is = |word: &str| word.eq_ignore_ascii_case(text);
    (is("true") || is("false")).then(|| is("true"))
}

/// For the marks that word processors and other languages put in.
pub fn punctuation_help(text: &str) -> Option<String> {
    let help = match text.chars().next()? {
        '“' | '”' | '„' | '‘' | '’' | '«' | '\'' => {
            "a string goes in straight double quotes: \""
        }
        '−' | '–' | '—' => "write the minus sign as a plain `-`",
        '#' => "a comment starts with `//`, and an id with a `#` goes in double quotes",
        ',' => "only spaces go between blocks",
        '"' => return None,
        _ if text.contains(';') => "scenes use no semicolons",
        _ => return None,
    };
    Some(help.into())
}
