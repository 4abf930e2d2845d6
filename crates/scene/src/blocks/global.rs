//! The `global` block.

use crate::syntax::values::TIME;
use crate::syntax::{Given, Parser, Property, Table};
use std::time::Duration;

/// All of a file's `global` blocks, which count as one.
#[derive(Default)]
pub struct Global {
    pub duration: Option<Duration>,
    given: Given,
}

static GLOBAL: Table<Global> = Table::<Global>::new(&[Property::once("duration", |parser, it| {
    it.duration = parser.value(&TIME)
})])
.refusing(&["dt", "air", "gravity", "gconstant"]);

impl Global {
    pub fn read(&mut self, parser: &mut Parser) {
        self.given = parser.more_blocks(&GLOBAL, self, self.given);
    }
}
