//! The properties that say how long a node takes, and how it is eased.

use crate::mistakes::{Note, did_you_mean, nearest};
use crate::syntax::values::{COORDINATE, TIME, Type, id_text, number};
use crate::syntax::{Given, Parser, Property, Table};
use motile_timeline::{Easing, Error, Node};
use std::time::Duration;

/// A node as written: its timing, and what is special to its kind.
#[derive(Default)]
pub struct Timed<T> {
    pub own: T,
    time: Option<Duration>,
    speed: Option<f32>,
    easing: Option<Easing>,
}

const EASING: Type<Easing> = Type::new("an easing", |token| id_text(token.text)?.parse().ok())
    .with_help(|text| {
        // Style sheets and other tools write `easeOutCubic`.
        let text = text.trim_matches('"').trim_start_matches("ease").trim_start_matches(['_', '-']);
        let guess = nearest(text, Easing::ALL.iter().map(|easing| easing.name()));
        let examples = || "among them are `linear`, `in_quad`, `out_cubic`, `in_out_sine`".into();
        Some(guess.map_or_else(examples, did_you_mean))
    });

const SPEED: Type<f32> = Type::new("a number above 0, from 1e-30 to 1e30", |token| {
    number(token).filter(|it| (1e-30..=1e30).contains(it)).map(|it| it as f32)
});

const STEPS: Type<u32> = Type::new("a whole number from 1 up", |token| token.text.parse().ok());

impl<T: Default + 'static> Timed<T> {
    pub const TIME: Property<Self> =
        Property::once("time", |parser, it| it.time = parser.value(&TIME));
    pub const SPEED: Property<Self> =
        Property::once("speed", |parser, it| it.speed = parser.value(&SPEED));
    pub const EASE: Property<Self> =
        Property::once("ease", |parser, it| it.easing = parser.value(&EASING));
    pub const BEZIER: Property<Self> = Property::once("bezier", |parser, it| {
        let handles = parser.list(&COORDINATE).map(|numbers| numbers.map(|it| it as f32));
        it.easing =
            handles.and_then(|[a, b, c, d]| checked(parser, Easing::cubic_bezier(a, b, c, d)));
    });
    pub const STEPS: Property<Self> = Property::once("steps", |parser, it| {
        it.easing = parser.value(&STEPS).and_then(|count| checked(parser, Easing::steps(count)));
    });
    pub const SPRING: Property<Self> = Property::once("spring", |parser, it| {
        let ratio = parser.value(&COORDINATE);
        it.easing = ratio.and_then(|ratio| checked(parser, Easing::spring(ratio as f32)));
    });

    pub fn read(parser: &mut Parser, table: &'static Table<Self>) -> (Self, Given) {
        let mut timed = Self::default();
        let given = parser.blocks(table, &mut timed);
        at_most_one(parser, table, &given, &["time", "speed"]);
        at_most_one(parser, table, &given, &["ease", "bezier", "steps", "spring"]);
        (timed, given)
    }

    pub fn node(&self, make: impl FnOnce(Duration, Easing) -> Node) -> Node {
        let node = make(self.time.unwrap_or_default(), self.easing.unwrap_or_default());
        self.speed.into_iter().fold(node, Node::at_speed)
    }
}

/// A table of these properties, and then those of the timing.
macro_rules! timed_table {
    ($own:ty; $($property:expr),* $(,)?) => {
        Table::<Timed<$own>>::new(&[
            $($property,)*
            Timed::TIME, Timed::SPEED, Timed::EASE, Timed::BEZIER, Timed::STEPS, Timed::SPRING,
        ])
    };
}
pub(super) use timed_table;

fn checked(parser: &mut Parser, easing: Result<Easing, Error>) -> Option<Easing> {
    easing.map_err(|error| parser.log.add(parser.block.span, || Note::new(error.to_string()))).ok()
}

/// Which of `keywords` the block gave first. Reports a second.
pub fn at_most_one<T>(
    parser: &mut Parser,
    table: &Table<T>,
    given: &Given,
    keywords: &[&'static str],
) -> Option<&'static str> {
    let mut found: Vec<_> =
        keywords.iter().filter_map(|&it| Some((given.span(table, it)?, it))).collect();
    let names: Vec<_> = found.iter().map(|(_, keyword)| *keyword).collect();
    found.sort_by_key(|(span, _)| span.range().start);
    if let (Some((second, _)), [a, b, ..]) = (found.get(1), &names[..]) {
        let keyword = parser.block.keyword;
        parser
            .log
            .add(*second, || Note::new(format!("`{keyword}` takes `{a}` or `{b}`, not both")));
    }
    Some(found.first()?.1)
}
