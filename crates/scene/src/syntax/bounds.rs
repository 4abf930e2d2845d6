//! Stops reading at a limit, or before memory runs out.

use super::Parser;
use crate::memory;
use crate::mistakes::Note;

const BYTES_BETWEEN_QUESTIONS: usize = 4 << 20;

impl Parser<'_> {
    /// Counts what the block being read will take, until the scene is made.
    pub fn charge(&mut self, bytes: usize) {
        let before = self.charged;
        self.charged = before.saturating_add(bytes);
        if before / BYTES_BETWEEN_QUESTIONS == self.charged / BYTES_BETWEEN_QUESTIONS {
            return;
        }
        // Enough for a list to double, and for what is made of it.
        if let Some(need) = memory::shortage(self.charged.saturating_add(self.charged / 2)) {
            self.give_up(format!("the blocks up to here take {need}"));
        }
    }

    /// Adds to a list that may grow as long as the file.
    pub fn keep<T>(&mut self, list: &mut Vec<T>, read: impl FnOnce(&mut Self) -> Option<T>) {
        list.extend(read(self));
        self.charge(size_of::<T>());
    }

    /// Says whether the block being read may join `count` of its kind.
    pub fn admit(&mut self, count: usize, most: usize) -> bool {
        if count >= most {
            self.give_up(format!("a scene has at most {most} {}s", self.block.keyword));
        }
        count < most
    }

    fn give_up(&mut self, words: String) {
        self.log.close_with(self.block.span, Note::new(words));
        self.tokens.skip_to_end();
    }
}
