//! Finds the way on after a syntax error, so that one slip gives one message.
//!
//! A keyword of an outer block is either misplaced or follows a missing `}`. The file's count of
//! braces decides which, and a keyword at the very start of a line is taken to follow one.

use super::parser::{Block, Parser};
use super::tokens::{Kind, unclosed_braces};
use crate::mistakes::{Note, quoted};

impl Parser<'_> {
    /// Whether the block being read ends here. Takes its `}`, or reports that it has none.
    pub(super) fn take_end(&mut self) -> bool {
        let next = self.tokens.ahead[0];
        match next.kind {
            Kind::Close => {
                self.tokens.take();
                return true;
            }
            Kind::End if self.tokens.unclosed_comment.is_some() => return true,
            Kind::End => {}
            _ if self.follows_missing_brace() => {}
            _ => return false,
        }
        let Block { keyword, span } = self.block;
        self.log.add(span, || Note::new(format!("this `{keyword}` has no closing `}}`")));
        true
    }

    /// Takes the `{` after a keyword. Returns whether the block's contents come next.
    pub(super) fn take_opening_brace(&mut self, block: Block) -> bool {
        let Block { keyword, span } = block;
        if self.tokens.ahead[0].kind == Kind::Open {
            self.tokens.take();
            return true;
        }
        // As in `object gate {` and `position = {`.
        let is_intruder = matches!(self.tokens.kinds(), [Kind::Word | Kind::String, Kind::Open, _])
            && !self.is_at_known_block();
        let next = self.tokens.ahead[0];
        self.log.add(if is_intruder { next.span } else { span }, || {
            let is_id = is_intruder && next.text.contains(char::is_alphanumeric);
            let inside = if is_id { "id { ... } " } else { "" };
            let found =
                if is_intruder { format!(", not {}", quoted(next.text)) } else { "".into() };
            Note::new(format!("expected `{{` after `{keyword}`{found}"))
                .help(format!("write `{keyword} {{ {inside}... }}`"))
        });
        if is_intruder {
            self.tokens.take();
            self.tokens.take();
        } else if *self.unclosed_braces() < 0 {
            *self.unclosed_braces() += 1;
        } else {
            self.skip_rest_of_block();
            return false;
        }
        true
    }

    /// Skips the next token, which is a mistake, and what belongs with it.
    pub(super) fn skip_to_next_block(&mut self) {
        if self.tokens.ahead[0].kind != Kind::Open {
            self.tokens.take();
        }
        self.skip_rest_of_block();
    }

    /// Skips through the next pair of braces, unless a known block or a `}` comes first.
    pub(super) fn skip_rest_of_block(&mut self) {
        loop {
            match self.tokens.ahead[0].kind {
                Kind::Open => return self.skip_braces(),
                Kind::Close | Kind::End => return,
                _ if self.is_at_known_block() => return,
                _ => self.tokens.take(),
            };
        }
    }

    /// Skips from a `{` to its `}`, with a counter, so that no depth overflows the stack.
    pub(super) fn skip_braces(&mut self) {
        let opening = self.tokens.take().span;
        let mut depth = 1_usize;
        while depth > 0 {
            if self.tokens.ahead[0].kind == Kind::End || self.follows_missing_brace() {
                return self.log.add(opening, || Note::new("this `{` has no closing `}`"));
            }
            match self.tokens.take().kind {
                Kind::Open => depth += 1,
                Kind::Close => depth -= 1,
                _ => {}
            }
        }
    }

    fn is_at_known_block(&self) -> bool {
        let kinds = self.tokens.kinds();
        if !matches!(kinds, [Kind::Word, Kind::Open, _] | [Kind::Word, Kind::Word, Kind::Open]) {
            return false;
        }
        let header = self.header();
        let is_whole = kinds[1] == Kind::Open || header.span != self.tokens.ahead[0].span;
        is_whole && self.is_keyword(&header.text)
    }

    /// If so, that brace counts as explained.
    fn follows_missing_brace(&mut self) -> bool {
        if !self.is_at_known_block() {
            return false;
        }
        let opens_line = self.source[..self.tokens.ahead[0].span.range().start].ends_with('\n');
        let is_missing = opens_line || *self.unclosed_braces() > 0;
        *self.unclosed_braces() -= isize::from(is_missing);
        is_missing
    }

    fn unclosed_braces(&mut self) -> &mut isize {
        self.unclosed_braces.get_or_insert_with(|| unclosed_braces(self.source))
    }
}
