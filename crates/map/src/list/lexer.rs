//! Splits Pawn source into words and symbols, without its comments, strings and directives.

#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    /// A name, a number, a whole string, or one symbol.
    pub text: &'a str,
    pub offset: usize,
}

pub(super) struct Lexer<'a> {
    text: &'a str,
    offset: usize,
    /// How many `#if`s are open since the `#if 0` that hides the text, including that one.
    hidden_depth: usize,
    /// The offset of a comment or an `#if 0` that has not ended.
    pub unclosed: Option<usize>,
}

impl<'a> Lexer<'a> {
    /// Every line of `text` must end in a line feed.
    pub fn new(text: &'a str) -> Self {
        Self { text, offset: 0, hidden_depth: 0, unclosed: None }
    }

    /// Only a condition of 0 is known to be false. Both branches of any other are read.
    fn follow_directive(&mut self, directive: &str, offset: usize) {
        let code = directive.split('/').next().unwrap_or_default();
        let words = code.split(|it: char| it.is_whitespace() || "#()".contains(it));
        let mut words = words.filter(|word| !word.is_empty());
        let was_hidden = self.hidden_depth > 0;
        self.hidden_depth = match (self.hidden_depth, words.next(), words.next(), words.next()) {
            (0, Some("if"), Some("0" | "false"), None) => 1,
            (0, ..) | (1, Some("else" | "elseif"), ..) => 0,
            (depth, Some("if"), ..) => depth + 1,
            (depth, Some("endif"), ..) => depth - 1,
            (depth, ..) => depth,
        };
        if was_hidden != (self.hidden_depth > 0) {
            self.unclosed = (!was_hidden).then_some(offset);
        }
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        loop {
            // A byte-order mark is left in the middle when files are joined.
            let is_space = |it: char| it.is_whitespace() || "\\\u{feff}\u{200b}".contains(it);
            let rest = self.text[self.offset..].trim_start_matches(is_space);
            let offset = self.text.len() - rest.len();
            let (length, is_token) = match rest.as_bytes() {
                [] => return None,
                [b'/', b'/', ..] => (rest.find('\n').unwrap_or(rest.len()), false),
                [b'/', b'*', ..] => {
                    let end = rest[2..].find("*/");
                    self.unclosed = self.unclosed.or(end.is_none().then_some(offset));
                    (end.map_or(rest.len(), |end| end + 4), false)
                }
                [b'#', ..] if starts_a_line(&self.text[..offset]) => {
                    let length = directive_length(rest);
                    self.follow_directive(&rest[..length], offset);
                    (length, false)
                }
                [b'"' | b'\'', ..] => (quoted_length(rest.as_bytes()), true),
                _ => (word_length(rest), true),
            };
            self.offset = offset + length;
            if is_token && self.hidden_depth == 0 {
                return Some(Token { text: &rest[..length], offset });
            }
        }
    }
}

fn starts_a_line(before: &str) -> bool {
    before.chars().rfind(|&it| it == '\n' || !it.is_whitespace()).is_none_or(|it| it == '\n')
}

/// A directive runs to the end of its line, or of the next if that ends in a backslash. A comment
/// ends it too, because that may span lines.
fn directive_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let (mut index, mut is_continued) = (0, false);
    while let Some(&byte) = bytes.get(index) {
        match (byte, bytes.get(index + 1)) {
            (b'\n', _) if !is_continued => break,
            (b'/', Some(b'/' | b'*')) => break,
            (b'"', _) => index += quoted_length(&bytes[index..]) - 1,
            _ => {}
        }
        is_continued = byte == b'\\' || (is_continued && matches!(byte, b' ' | b'\t'));
        index += 1;
    }
    index
}

/// A string that is not closed ends with its line, so that it hides nothing after it.
fn quoted_length(bytes: &[u8]) -> usize {
    let mut index = 1;
    while let Some(&byte) = bytes.get(index) {
        match byte {
            b'\n' => return index,
            b'\\' => index += 2,
            _ if byte == bytes[0] => return index + 1,
            _ => index += 1,
        }
    }
    bytes.len()
}

/// The length of a name or a number, or else of one character.
fn word_length(text: &str) -> usize {
    let bytes = text.as_bytes();
    let is_number = matches!(bytes, [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..]);
    let belongs = |&index: &usize| match bytes[index] {
        b'.' => is_number,
        b'+' | b'-' => is_number && matches!(bytes[index - 1], b'e' | b'E'),
        byte => byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'@'),
    };
    let length = (0..bytes.len()).take_while(belongs).count();
    length.max(text.chars().next().map_or(0, char::len_utf8))
}
