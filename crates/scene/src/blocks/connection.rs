//! The `connection` and `template connection` blocks, and a builder's `connections`.

use super::animation::Animation;
use super::ids::Ids;
use super::play::{LOOPING, Play};
use super::templates::Inherits;
use crate::mistakes::{Log, Note};
use crate::scene::{Amount, Change, Connection, Object, Spring};
use crate::syntax::values::{
    AMOUNT, BOOLEAN, ID, Id, LENGTH, NOT_NEGATIVE, THRESHOLD, TIME, Type, number,
};
use crate::syntax::{Parser, Property, Span, Table};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// A connection or a template as written.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub id: Option<Id>,
    pub play: Play,
    /// The indices of what `references` name.
    pub ends: Option<[u32; 2]>,
    pub is_rope: Option<bool>,
    template: Option<Id>,
    references: Option<[Id; 2]>,
    length: Option<f64>,
    stiffness: Option<f64>,
    damping: Option<f64>,
    tolerance: Option<f64>,
    yield_force: Option<f64>,
    hardening: Option<f64>,
    phase: Option<Duration>,
    /// Whether these two keywords were given, with good values or not.
    has_connect: bool,
    has_yield: bool,
    places: Places,
}

/// Where the block itself says things. A template's places are not inherited.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Places {
    block: Span,
    hardening: Option<Span>,
    /// The later of `yield` and `play`.
    changing_length: Option<Span>,
}

const PROPERTIES: &[Property<Draft>] = &[
    Property::once("id", |parser, it| it.id = parser.value(&ID)),
    Property::once("connect", |parser, it| it.references = parser.list(&ID)),
    Property::once("template", |parser, it| it.template = parser.value(&ID)),
    Property::once("length", |parser, it| it.length = parser.value(&LENGTH)),
    Property::once("k", |parser, it| it.stiffness = parser.value(&AMOUNT)),
    Property::once("damp", |parser, it| it.damping = parser.value(&AMOUNT)),
    Property::once("tolerance", |parser, it| it.tolerance = parser.value(&THRESHOLD)),
    Property::once("rope", |parser, it| it.is_rope = parser.value(&BOOLEAN)),
    Property::once("yield", |parser, it| it.yield_force = parser.value(&THRESHOLD)),
    Property::once("hardening", |parser, it| it.hardening = parser.value(&HARDENING)),
    Property::once("play", |parser, it| it.play.reference = parser.value(&ID)),
    Property::once("loop", |parser, it| it.play.looping = parser.value(&LOOPING)),
    Property::once("pingpong", |parser, it| it.play.ping_pong = parser.value(&BOOLEAN)),
    Property::once("speed", |parser, it| it.play.speed = parser.value(&NOT_NEGATIVE)),
    Property::once("easeback", |parser, it| it.play.eases_back = parser.value(&BOOLEAN)),
    Property::once("phase", |parser, it| it.phase = parser.value(&TIME)),
];

pub static CONNECTION: Table<Draft> = Table::new(PROPERTIES);
/// The builder gives the `id` and the `connect`.
pub static BUILT: Table<Draft> = Table::new(PROPERTIES.split_at(2).1);

const HARDENING: Type<f64> = Type::new("a number from 0 to below 1", |token| {
    number(token).filter(|it| (0.0..1.0).contains(it))
});

impl Draft {
    pub fn read(parser: &mut Parser, table: &'static Table<Self>) -> Self {
        let mut draft = Self::default();
        let given = parser.blocks(table, &mut draft);
        let span = |keyword| given.span(table, keyword);
        draft.play.note_stranded(table, &given);
        draft.has_connect = span("connect").is_some();
        draft.has_yield = span("yield").is_some();
        let changes = span("yield").into_iter().chain(span("play"));
        draft.places = Places {
            block: parser.block.span,
            hardening: span("hardening"),
            changing_length: changes.max_by_key(|span| span.range().start),
        };
        draft
    }

    /// Comes before templates are applied, so that a dangling id is reported where it is written.
    pub fn find_ends(&mut self, objects: &Ids, log: &mut Log) {
        let Some([first, second]) = self.references else { return };
        let (Some(a), Some(b)) = (objects.find(first, log), objects.find(second, log)) else {
            return;
        };
        if a == b {
            log.add(second.0, || Note::new("an object cannot be connected to itself"));
        }
        self.ends = Some([a as u32, b as u32]);
    }

    /// What holds for templates too, once their own templates have been applied.
    pub fn check_kind(&self, log: &mut Log) {
        let is_both = self.play.reference.is_some() && self.yield_force.is_some_and(f64::is_finite);
        if let Some(span) = self.places.changing_length.filter(|_| is_both) {
            log.add(span, || {
                Note::new("a muscle cannot yield")
                    .help("`play` and `yield` both set the rest length; keep one")
            });
        }
    }

    /// For a connection whose templates have been applied. A builder's needs no `connect`.
    pub fn check(&self, is_built: bool, source: &str, log: &mut Log) {
        self.check_kind(log);
        if self.template.is_some() {
            return;
        }
        self.play.check(source, log);
        if !is_built && !self.has_connect {
            log.add(self.places.block, || {
                Note::new("`connection` needs `connect`")
                    .help("name its two objects, as in `connect { a b }`")
            });
        }
        if let Some(span) = self.places.hardening.filter(|_| !self.has_yield) {
            log.add(span, || Note::new("`hardening` needs a `yield` beside it"));
        }
    }

    /// For the connections that were made from this draft.
    pub fn check_muscles(
        &self,
        made: &[Connection],
        objects: &[Object],
        animations: &[Animation],
        log: &mut Log,
    ) {
        let Some(animation) = self.play.animation(animations) else { return };
        let mut lengths =
            made.iter().map(|connection| connection.muscle_origin(|end| objects[end].start()));
        if let Some(length) = lengths.find(|&length| animation.overshortens(length)) {
            log.add(self.places.changing_length.unwrap_or(self.places.block), || {
                Note::new("the animation takes this muscle's length below 0")
                    .help(format!("its length is the animation's x, which starts at {length}"))
            });
        }
    }

    /// Only what goes into its [`Spring`].
    pub fn likeness(&self) -> Self {
        let (play, places) = (self.play.likeness(), Places::default());
        Self { id: None, template: None, references: None, ends: None, play, places, ..*self }
    }

    pub fn spring(&self, animations: &[Animation]) -> Spring {
        let change = Change {
            yield_force: Amount::of(self.yield_force),
            hardening: Amount::of(self.hardening),
            playback: self.play.finish(animations, ""), // A muscle has no `seek` to read.
            phase: self.phase.unwrap_or_default(),
        };
        let changes = self.yield_force.is_some_and(f64::is_finite) || change.playback.is_some();
        Spring {
            length: Amount::of(self.length),
            stiffness: Amount::of(self.stiffness),
            damping: Amount::of(self.damping),
            tolerance: Amount::of(self.tolerance),
            is_rope: self.is_rope.unwrap_or(false),
            change: changes.then(|| change.into()),
        }
    }
}

impl Inherits for Draft {
    fn id(&self) -> Option<Id> {
        self.id
    }

    fn template(&self) -> Option<Id> {
        self.template
    }

    fn over(&self, defaults: &Self) -> Self {
        Self {
            id: self.id,
            template: defaults.template,
            play: self.play.over(&defaults.play),
            ends: self.ends.or(defaults.ends),
            is_rope: self.is_rope.or(defaults.is_rope),
            references: self.references,
            length: self.length.or(defaults.length),
            stiffness: self.stiffness.or(defaults.stiffness),
            damping: self.damping.or(defaults.damping),
            tolerance: self.tolerance.or(defaults.tolerance),
            yield_force: self.yield_force.or(defaults.yield_force),
            hardening: self.hardening.or(defaults.hardening),
            phase: self.phase.or(defaults.phase),
            has_connect: self.has_connect || defaults.has_connect,
            has_yield: self.has_yield || defaults.has_yield,
            places: self.places,
        }
    }
}
