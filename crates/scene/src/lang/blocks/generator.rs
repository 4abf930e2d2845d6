//! The `rope`, `cloth`, `lattice` and `cloud` blocks, which each generate many objects.

use super::connection::{ConnectionDraft, GENERATED_CONNECTIONS};
use super::object::{GENERATED_OBJECTS, ObjectDraft};
use super::selection::{PartDraft, SelectionDraft};
use crate::lang::context::LoweringContext;
use crate::lang::parser::values::{
    COORDINATE, COUNT, ID, IdToken, LENGTH, POSITIVE, TIME, ValueType, id_text,
};
use crate::lang::parser::{Keyword, KeywordTable, Parser};
use crate::lang::{lexer::Span, templates::Inherit};
use crate::model::builder::ranges::MAX_GENERATOR_ID_BYTES;
use crate::model::builder::{GeneratorDesc, GeneratorKind, rules};
use crate::model::{Grid, padded};
use glam::DVec3;
use std::time::Duration;

#[derive(Default)]
pub struct GeneratorDraft {
    pub kind: GeneratorKind,
    /// The span of the block's keyword.
    pub span: Span,
    pub id: Option<IdToken>,
    /// `None` if `count` is missing or invalid.
    pub grid: Option<Grid>,
    pub objects: ObjectDraft,
    pub connections: ConnectionDraft,
    position: Option<DVec3>,
    /// `to` or `size`.
    extent: Option<DVec3>,
    orientation: Option<DVec3>,
    radius: Option<f64>,
    speed: Option<f64>,
    seed: Option<u64>,
    mass: Option<f64>,
    pub mass_span: Span,
    thickness: Option<f64>,
    stagger: Option<Duration>,
    stagger_span: Span,
    pins: Vec<SelectionDraft>,
    parts: Vec<PartDraft>,
}

type GeneratorKeyword = Keyword<GeneratorDraft>;

const OWN_ID: GeneratorKeyword = Keyword::once("id", |parser, it| it.id = parser.value(&SHORT_ID));
const POSITION: GeneratorKeyword =
    Keyword::once("position", |parser, it| it.position = parser.vector(&COORDINATE));
const ORIENTATION: GeneratorKeyword =
    Keyword::once("orientation", |parser, it| it.orientation = parser.vector(&COORDINATE));
const OBJECTS: GeneratorKeyword = Keyword::once("objects", |parser, it| {
    it.objects = ObjectDraft::read(parser, &GENERATED_OBJECTS);
});
const CONNECTIONS: GeneratorKeyword = Keyword::once("connections", |parser, it| {
    it.connections = ConnectionDraft::read(parser, &GENERATED_CONNECTIONS);
});
const MASS: GeneratorKeyword = Keyword::once("mass", |parser, it| {
    (it.mass, it.mass_span) = (parser.value(&POSITIVE), parser.block.span);
});
const THICKNESS: GeneratorKeyword =
    Keyword::once("thickness", |parser, it| it.thickness = parser.value(&LENGTH));
const STAGGER: GeneratorKeyword = Keyword::once("stagger", |parser, it| {
    (it.stagger, it.stagger_span) = (parser.value(&TIME), parser.block.span);
});

const fn count<const AXES: usize>() -> GeneratorKeyword {
    Keyword::once("count", |parser, it| {
        let counts = parser.list::<_, AXES>(&COUNT);
        it.grid = counts.map(|counts| Grid::new(counts.map(|count| count as usize)));
    })
}

const fn size<const AXES: usize>() -> GeneratorKeyword {
    Keyword::once("size", |parser, it| {
        it.extent = parser.list::<_, AXES>(&LENGTH).map(|sides| padded(sides, 0.0).into());
    })
}

const fn pin<const AXES: usize>() -> GeneratorKeyword {
    Keyword::many("pin", |parser, it| it.pins.extend(SelectionDraft::read::<AXES>(parser)))
}

const fn part<const AXES: usize>() -> GeneratorKeyword {
    Keyword::many("part", |parser, it| it.parts.push(PartDraft::read::<AXES>(parser)))
}

/// The keywords of a cloth or a lattice.
const fn mesh_keywords<const AXES: usize>() -> [GeneratorKeyword; 12] {
    let (size, count, pin, part) = (size::<AXES>(), count::<AXES>(), pin::<AXES>(), part::<AXES>());
    [
        OWN_ID,
        POSITION,
        ORIENTATION,
        size,
        count,
        MASS,
        THICKNESS,
        OBJECTS,
        CONNECTIONS,
        pin,
        part,
        STAGGER,
    ]
}

static ROPE: KeywordTable<GeneratorDraft> = KeywordTable::<GeneratorDraft>::new(&[
    OWN_ID,
    Keyword::once("from", |parser, it| it.position = parser.vector(&COORDINATE)),
    Keyword::once("to", |parser, it| it.extent = parser.vector(&COORDINATE)),
    count::<1>(),
    MASS,
    THICKNESS,
    OBJECTS,
    CONNECTIONS,
    pin::<1>(),
    part::<1>(),
    STAGGER,
]);
static CLOTH: KeywordTable<GeneratorDraft> = KeywordTable::new(&mesh_keywords::<2>());
static LATTICE: KeywordTable<GeneratorDraft> = KeywordTable::new(&mesh_keywords::<3>());
static CLOUD: KeywordTable<GeneratorDraft> = KeywordTable::<GeneratorDraft>::new(&[
    OWN_ID,
    POSITION,
    Keyword::once("radius", |parser, it| it.radius = parser.value(&LENGTH)),
    count::<1>(),
    Keyword::once("seed", |parser, it| it.seed = parser.value(&SEED)),
    Keyword::once("speed", |parser, it| it.speed = parser.value(&LENGTH)),
    MASS,
    OBJECTS,
    pin::<1>(),
    part::<1>(),
    STAGGER,
]);

const SHORT_ID: ValueType<IdToken> = ValueType::new("an id of up to 100 bytes", |token| {
    let is_short = id_text(token.text)?.len() <= MAX_GENERATOR_ID_BYTES;
    is_short.then_some(IdToken { span: token.span })
})
.with_help(|text| id_text(text).is_none().then(|| (ID.help)(text))?);

const SEED: ValueType<u64> =
    ValueType::new("a whole number from 0 up", |token| token.text.parse().ok());

impl GeneratorDraft {
    pub fn read(parser: &mut Parser, kind: GeneratorKind) -> Self {
        let (table, extent_keyword) = match kind {
            GeneratorKind::Rope => (&ROPE, "to"),
            GeneratorKind::Cloth => (&CLOTH, "size"),
            GeneratorKind::Lattice => (&LATTICE, "size"),
            GeneratorKind::Cloud => (&CLOUD, "radius"),
        };
        let mut draft = Self { kind, span: parser.block.span, ..Self::default() };
        let seen = parser.blocks(table, &mut draft);
        parser.require(table, &seen, &[extent_keyword, "count"]);
        if let Some(grid) = draft.grid.filter(|_| kind == GeneratorKind::Rope) {
            let span = seen.span(table, "count").unwrap_or(draft.span);
            parser.log.check(span, rules::check_rope_count(grid.len()));
        }
        draft
    }

    /// The draft in `objects`, and then that of each `part`.
    pub fn object_drafts(&mut self) -> impl Iterator<Item = &mut ObjectDraft> {
        [&mut self.objects].into_iter().chain(self.parts.iter_mut().map(|part| &mut part.objects))
    }

    /// Checks the combination of keywords. Call this after applying the templates.
    pub fn check(&self, cx: &mut LoweringContext) {
        let errors = cx.log.count();
        self.objects.check(cx);
        // Each part would repeat an error of `objects`.
        if cx.log.count() == errors {
            self.parts.iter().for_each(|part| part.objects.check_part(&self.objects, cx));
        }
        let has_total = self.mass.is_some();
        cx.log.check(self.mass_span, rules::check_total_mass(has_total, self.objects.has_mass()));
        if self.stagger.is_some() {
            let mut drafts = self.parts.iter().map(|part| &part.objects).chain([&self.objects]);
            let any_plays = drafts.any(|draft| draft.playback.reference.is_some());
            cx.log.check(self.stagger_span, rules::check_stagger(any_plays));
        }
    }

    /// Describes the objects on `grid`, and reports picks that are out of range. The description
    /// has no id and no connections, which lowering passes to the builder separately.
    pub fn to_desc(&self, grid: Grid, cx: &mut LoweringContext) -> GeneratorDesc {
        let desc =
            GeneratorDesc::new(self.kind, grid, self.extent.unwrap_or_default(), self.radius);
        let mut desc = set_given!(desc, self; position, orientation, speed, seed, stagger);
        desc = set_given!(desc, self; mass, thickness).objects(self.objects.to_desc(cx));
        for part in &self.parts {
            let cells = part.selection.map(|selection| selection.cells(grid, &mut cx.log));
            let objects = part.objects.inherit(&self.objects).to_desc(cx);
            desc = desc.part_cells(cells.unwrap_or_default(), objects);
        }
        self.pins.iter().fold(desc, |desc, pin| desc.pin_cells(pin.cells(grid, &mut cx.log)))
    }
}
