//! Counts every mistake, and keeps the earliest few.

use super::{Excerpt, Mistake, SceneError};
use crate::syntax::Span;

const MOST_SHOWN: usize = 20;

/// What to say about a mistake. Text from the file goes in through [`quoted`](super::quoted).
pub struct Note {
    message: String,
    help: Option<String>,
    first_use: Option<Span>,
}

impl Note {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, first_use: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        self.maybe_help(Some(help.into()))
    }

    pub fn maybe_help(self, help: Option<String>) -> Self {
        Self { help, ..self }
    }

    /// For a duplicate: has the help tell where the first one is.
    pub fn first_used_at(self, span: Span) -> Self {
        Self { first_use: Some(span), ..self }
    }
}

#[derive(Default)]
pub struct Log {
    /// In the order of the file.
    earliest: Vec<(Span, Note)>,
    count: usize,
    is_closed: bool,
}

impl Log {
    /// Calls `note` only for a mistake that is among the earliest so far. So a pass that goes
    /// through the file in order words 20 at most, and may take its time over each.
    pub fn add(&mut self, span: Span, note: impl FnOnce() -> Note) {
        if self.is_closed {
            return;
        }
        self.count += 1;
        let start = span.range().start;
        let rank = self.earliest.partition_point(|(other, _)| other.range().start <= start);
        if rank < MOST_SHOWN {
            self.earliest.truncate(MOST_SHOWN - 1);
            self.earliest.insert(rank, (span, note()));
        }
    }

    /// Adds a mistake after which the file is not read on, so that no other would be true.
    pub fn close_with(&mut self, span: Span, note: Note) {
        self.add(span, || note);
        self.is_closed = true;
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// Fails if anything was added.
    pub fn finish(self, source: &str) -> Result<(), SceneError> {
        let place = |(span, note): (Span, Note)| {
            let first = note.first_use.map(|span| Excerpt::new(source, span));
            let first = first.map(|it| format!("the first is at {}:{}", it.line, it.column));
            let excerpt = Excerpt::new(source, span);
            Mistake { message: note.message, help: note.help.or(first), excerpt }
        };
        let mistakes = self.earliest.into_iter().map(place).collect();
        if self.count == 0 { Ok(()) } else { Err(SceneError { mistakes, count: self.count }) }
    }
}
