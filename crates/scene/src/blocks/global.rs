//! The `global` block.

use crate::parse_time;
use crate::scene::Settings;
use crate::syntax::values::{AMOUNT, COMPONENT, TIME, Type, within};
use crate::syntax::{Given, Parser, Property, Table};
use std::time::Duration;

/// All of a file's `global` blocks, which count as one.
#[derive(Default)]
pub struct Global {
    pub settings: Settings,
    given: Given,
}

static GLOBAL: Table<Settings> = Table::<Settings>::new(&[
    Property::once("dt", |parser, it| it.longest_step = parser.value(&STEP)),
    Property::once("duration", |parser, it| it.duration = parser.value(&TIME)),
    Property::once("air", |parser, it| it.air = parser.value(&AMOUNT)),
    Property::once("gravity", |parser, it| it.gravity = parser.vector(&COMPONENT)),
    Property::once("gconstant", |parser, it| it.gravitational_constant = parser.value(&AMOUNT)),
    Property::once("gaccuracy", |parser, it| it.gravity_accuracy = parser.value(&ACCURACY)),
]);

const ACCURACY: Type<f64> =
    Type::new("a relative error from 0 to 0.01", |token| within(token, 0.0, 0.01));

const STEP: Type<Duration> = Type::new("a time of a nanosecond or more", |token| {
    parse_time(token.text).ok().filter(|step| !step.is_zero())
})
.with_help(TIME.help);

impl Global {
    pub fn read(&mut self, parser: &mut Parser) {
        self.given = parser.more_blocks(&GLOBAL, &mut self.settings, self.given);
    }
}
