//! The `object` and `template object` blocks.

use super::animation::Animation;
use super::ids::{self, Ids};
use super::templates::Inherits;
use crate::mistakes::{Log, Note, quoted};
use crate::scene::{Looping, Object, Playback};
use crate::syntax::values::{BOOLEAN, COLOR_PART, COORDINATE, ID, Id, NOT_NEGATIVE, Type, boolean};
use crate::syntax::{Parser, Property, Span, Table};
use glam::DVec3;

/// An object or a template as written.
#[derive(Default)]
pub struct Draft {
    pub id: Option<Id>,
    template: Option<Id>,
    position: Option<[f64; 3]>,
    orientation: Option<[f64; 3]>,
    color: Option<[f32; 3]>,
    play: Option<Id>,
    /// The index of what `play` names.
    animation: Option<u32>,
    looping: Option<Looping>,
    ping_pong: Option<bool>,
    speed: Option<f64>,
    /// A keyword that means nothing unless a template supplies `play`.
    lacks_play: Option<Span>,
}

static OBJECT: Table<Draft> = Table::<Draft>::new(&[
    Property::once("id", |parser, it| it.id = parser.value(&ID)),
    Property::once("template", |parser, it| it.template = parser.value(&ID)),
    Property::once("position", |parser, it| it.position = parser.list(&COORDINATE)),
    Property::once("orientation", |parser, it| it.orientation = parser.list(&COORDINATE)),
    Property::once("color", |parser, it| it.color = parser.list(&COLOR_PART)),
    Property::once("play", |parser, it| it.play = parser.value(&ID)),
    Property::once("loop", |parser, it| it.looping = parser.value(&LOOPING)),
    Property::once("pingpong", |parser, it| it.ping_pong = parser.value(&BOOLEAN)),
    Property::once("speed", |parser, it| it.speed = parser.value(&NOT_NEGATIVE)),
])
.refusing(&[
    "velocity",
    "spin",
    "force",
    "mass",
    "radius",
    "gsource",
    "grecipient",
    "fixed",
    "k",
    "damp",
    "tolerance",
    "friction",
]);

const LOOPING: Type<Looping> = Type::new("`true`, `false` or a count", |token| {
    match boolean(token.text) {
        Some(true) => Some(Looping::Passes(0)),
        Some(false) => Some(Looping::Off),
        None => token.text.parse().ok().map(Looping::Passes),
    }
})
.with_help(|text| {
    (BOOLEAN.help)(text).or_else(|| Some(format!("a count is a whole number up to {}", u32::MAX)))
});

impl Draft {
    pub fn read(parser: &mut Parser) -> Self {
        let mut draft = Self::default();
        let given = parser.blocks(&OBJECT, &mut draft);
        let span = |keyword| given.span(&OBJECT, keyword);
        if span("play").is_none() {
            draft.lacks_play = ["loop", "pingpong", "speed"].into_iter().find_map(span);
        }
        draft
    }

    /// Comes before templates are applied, so that a dangling id is reported where it is written.
    pub fn find_animation(&mut self, animations: &Ids, log: &mut Log) {
        self.animation =
            self.play.and_then(|id| animations.find(id, log)).map(|index| index as u32);
    }

    /// For an object whose templates have been applied.
    pub fn check(&self, source: &str, log: &mut Log) {
        let may_play = self.play.is_some() || self.template.is_some();
        if let Some(span) = self.lacks_play.filter(|_| !may_play) {
            log.add(span, || {
                Note::new(format!("{} needs a `play` beside it", quoted(&source[span.range()])))
                    .help("name an animation with `play { ... }`")
            });
        }
    }

    pub fn finish(self, index: usize, source: &str, animations: &[Animation]) -> Object {
        Object {
            id: ids::output_name(self.id, index, source),
            position: self.position.map_or(DVec3::ZERO, DVec3::from),
            orientation: self.orientation.map_or(DVec3::ZERO, DVec3::from),
            color: self.color,
            playback: self.animation.map(|index| Playback {
                timeline: animations[index as usize].timeline.clone(),
                looping: self.looping.unwrap_or_default(),
                ping_pong: self.ping_pong.unwrap_or(false),
                speed: self.speed.unwrap_or(1.0),
            }),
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
            position: self.position.or(defaults.position),
            orientation: self.orientation.or(defaults.orientation),
            color: self.color.or(defaults.color),
            play: self.play.or(defaults.play),
            animation: self.animation.or(defaults.animation),
            looping: self.looping.or(defaults.looping),
            ping_pong: self.ping_pong.or(defaults.ping_pong),
            speed: self.speed.or(defaults.speed),
            lacks_play: self.lacks_play,
        }
    }
}
