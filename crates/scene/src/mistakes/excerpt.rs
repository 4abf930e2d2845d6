//! Pieces of a file, made short and safe to print.

use crate::syntax::Span;
use std::ops::Range;

/// The most characters shown of a mistake, and of what is on each side of it.
const REACH: usize = 40;

/// A place in a file and the text around it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    pub line: usize,
    pub column: usize,
    pub text: String,
    /// The bytes of `text` to underline.
    pub mark: Range<usize>,
}

impl Excerpt {
    pub fn new(source: &str, span: Span) -> Self {
        let (before, rest) = source.split_at(span.range().start);
        let lead = before.rsplit('\n').next().unwrap_or_default();
        let rest = rest.split('\n').next().unwrap_or_default();
        let (marked, tail) = rest.split_at(span.range().len().min(rest.len()));

        let mut text = match lead.char_indices().nth_back(REACH) {
            Some((cut, _)) => format!("...{}", printable(&lead[cut..])),
            None => printable(lead),
        };
        let start = text.len();
        text += &shortened(marked);
        let mark = start..text.len();
        text += &shortened(tail);
        let line = before.bytes().filter(|&byte| byte == b'\n').count() + 1;
        Self { line, column: lead.chars().count() + 1, text, mark }
    }
}

/// Text from the file, for use inside a message.
pub fn quoted(text: &str) -> String {
    format!("`{}`", shortened(text))
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(REACH) {
        Some((cut, _)) => printable(&text[..cut]) + "...",
        None => printable(text),
    }
}

/// Spells out the characters that a terminal would obey or hide.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for letter in text.chars() {
        let steers_text = matches!(letter, '\u{ad}' | '\u{61c}' | '\u{200e}' | '\u{200f}')
            || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}');
        match letter {
            '\t' => shown.push(' '),
            _ if letter.is_control() || steers_text => shown.extend(letter.escape_unicode()),
            _ => shown.push(letter),
        }
    }
    shown
}
