//! The `rope`, `cloth`, `lattice` and `cloud` blocks, which each make many objects.

mod cloud;
mod grid;
mod make;
mod selection;

pub use make::make_objects;

use super::{Limits, connection, object};
use crate::mistakes::{Log, Note};
use crate::scene::Stagger;
use crate::syntax::values::{COORDINATE, ID, Id, LENGTH, TIME, Type, id_text};
use crate::syntax::{Parser, Property, Span, Table};
use glam::DVec3;
use grid::Grid;
use selection::{Part, Selection};
use std::time::Duration;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Kind {
    #[default]
    Rope,
    Cloth,
    Lattice,
    Cloud,
}

/// A builder as written.
#[derive(Default)]
pub struct Builder {
    pub span: Span,
    pub objects: object::Draft,
    pub connections: connection::Draft,
    pub keyword: &'static str,
    kind: Kind,
    /// Without an `id` it is empty until the objects are made.
    name: String,
    /// `None` if a mistake keeps it from making anything.
    grid: Option<Grid>,
    position: Option<DVec3>,
    to: Option<DVec3>,
    size: Option<DVec3>,
    orientation: Option<DVec3>,
    radius: Option<f64>,
    speed: Option<f64>,
    seed: Option<u64>,
    stagger: Option<(Duration, Span)>,
    pins: Vec<Selection>,
    parts: Vec<Part>,
    /// The index of its first object, once that is made.
    first_object: usize,
}

type Own = Property<Builder>;

const NAME: Own = Property::once("id", |parser, it| {
    it.name = parser.value(&OWN_ID).map(|id| id.text(parser.source).into()).unwrap_or_default();
});
const POSITION: Own =
    Property::once("position", |parser, it| it.position = parser.vector(&COORDINATE));
const ORIENTATION: Own =
    Property::once("orientation", |parser, it| it.orientation = parser.vector(&COORDINATE));
const OBJECTS: Own = Property::once("objects", |parser, it| {
    it.objects = object::Draft::read(parser, &object::BUILT)
});
const STAGGER: Own = Property::once("stagger", |parser, it| {
    it.stagger = parser.value(&TIME).map(|gap| (gap, parser.block.span))
});
const CONNECTIONS: Own = Property::once("connections", |parser, it| {
    it.connections = connection::Draft::read(parser, &connection::BUILT);
});

// `N` is the number of axes.
const fn count<const N: usize>() -> Own {
    Property::once("count", |parser, it| it.grid = parser.list::<_, N>(&COUNT).map(Grid::new))
}

const fn size<const N: usize>() -> Own {
    Property::once("size", |parser, it| {
        it.size = parser.list::<_, N>(&LENGTH).map(|sides| grid::padded(sides, 0.0).into());
    })
}

const fn pin<const N: usize>() -> Own {
    Property::many("pin", |parser, it| parser.keep(&mut it.pins, Selection::read::<N>))
}

const fn part<const N: usize>() -> Own {
    Property::many("part", |parser, it| parser.keep(&mut it.parts, |it| Some(Part::read::<N>(it))))
}

const fn solid<const N: usize>() -> [Own; 10] {
    let (size, count, pin, part) = (size::<N>(), count::<N>(), pin::<N>(), part::<N>());
    [NAME, POSITION, ORIENTATION, size, count, OBJECTS, CONNECTIONS, pin, part, STAGGER]
}

static ROPE: Table<Builder> = Table::<Builder>::new(&[
    NAME,
    Property::once("from", POSITION.read),
    Property::once("to", |parser, it| it.to = parser.vector(&COORDINATE)),
    count::<1>(),
    OBJECTS,
    CONNECTIONS,
    pin::<1>(),
    part::<1>(),
    STAGGER,
]);
static CLOTH: Table<Builder> = Table::new(&solid::<2>());
static LATTICE: Table<Builder> = Table::new(&solid::<3>());
static CLOUD: Table<Builder> = Table::<Builder>::new(&[
    NAME,
    POSITION,
    Property::once("radius", |parser, it| it.radius = parser.value(&LENGTH)),
    count::<1>(),
    Property::once("seed", |parser, it| it.seed = parser.value(&SEED)),
    Property::once("speed", |parser, it| it.speed = parser.value(&LENGTH)),
    OBJECTS,
    pin::<1>(),
    part::<1>(),
    STAGGER,
]);

const COUNT: Type<usize> = Type::new("a whole number from 1 to 5000000", |token| {
    token.text.parse().ok().filter(|count| (1..=Limits::USUAL.objects).contains(count))
});

/// Shorter than other ids, since each of its parts repeats it.
const OWN_ID: Type<Id> = Type::new("an id of up to 100 bytes", |token| {
    (ID.read)(token).filter(|_| id_text(token.text).is_some_and(|text| text.len() <= 100))
})
.with_help(|text| id_text(text).is_none().then(|| (ID.help)(text))?);

const SEED: Type<u64> = Type::new("a whole number from 0 up", |token| token.text.parse().ok());

impl Builder {
    pub fn read(parser: &mut Parser, kind: Kind) -> Self {
        let (table, extent) = match kind {
            Kind::Rope => (&ROPE, "to"),
            Kind::Cloth => (&CLOTH, "size"),
            Kind::Lattice => (&LATTICE, "size"),
            Kind::Cloud => (&CLOUD, "radius"),
        };
        let (keyword, span) = (parser.block.keyword, parser.block.span);
        let mut builder = Self { kind, keyword, span, ..Self::default() };
        let given = parser.blocks(table, &mut builder);
        parser.require(table, &given, &[extent, "count"]);
        if kind == Kind::Rope && builder.grid.is_some_and(|grid| grid.len() == 1) {
            let span = given.span(table, "count").unwrap_or(span);
            parser.log.add(span, || Note::new("a rope needs a `count` of 2 objects or more"));
        }
        builder
    }

    /// For a builder whose objects have been made.
    pub fn stagger(&self) -> Option<Stagger> {
        let objects = self.first_object..self.first_object + self.grid?.len();
        Some(Stagger { objects, gap: self.stagger?.0 })
    }

    /// For a builder whose templates have all been applied.
    pub fn check(&self, source: &str, log: &mut Log) {
        self.objects.check(source, log);
        let mut drafts = self.parts.iter().map(|part| &part.draft).chain([&self.objects]);
        let plays = drafts.any(|draft| draft.play.reference.is_some());
        if let Some((_, span)) = self.stagger.filter(|_| !plays) {
            log.add(span, || {
                Note::new("`stagger` needs objects that play an animation")
                    .help("put a `play` in `objects`; a muscle takes a `phase` instead")
            });
        }
    }

    pub fn count(&self) -> usize {
        self.grid.map_or(0, Grid::len)
    }

    pub fn connection_count(&self) -> usize {
        self.grid.filter(|_| self.kind != Kind::Cloud).map_or(0, Grid::pair_count)
    }

    /// Those that may name a template.
    pub fn object_drafts(&mut self) -> impl Iterator<Item = &mut object::Draft> {
        [&mut self.objects].into_iter().chain(self.parts.iter_mut().map(|part| &mut part.draft))
    }
}
