//! `play` and the properties beside it, which objects and muscles share.

use super::{animation::Animation, ids::Ids};
use crate::mistakes::{Log, Note, quoted};
use crate::scene::{Looping, Playback};
use crate::syntax::values::{BOOLEAN, Id, Type, boolean};
use crate::syntax::{Given, Span, Table};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Play {
    pub reference: Option<Id>,
    pub looping: Option<Looping>,
    pub ping_pong: Option<bool>,
    pub speed: Option<f64>,
    /// The index of what `reference` names.
    animation: Option<u32>,
    /// A keyword that means nothing unless a template supplies `play`.
    stranded: Option<Span>,
}

pub const LOOPING: Type<Looping> = Type::new("`true`, `false` or a count", |token| {
    match boolean(token.text) {
        Some(true) => Some(Looping::Passes(0)),
        Some(false) => Some(Looping::Off),
        None => token.text.parse().ok().map(Looping::Passes),
    }
})
.with_help(|text| {
    (BOOLEAN.help)(text).or_else(|| Some(format!("a count is a whole number up to {}", u32::MAX)))
});

impl Play {
    /// For the end of a block.
    pub fn note_stranded<T>(&mut self, table: &Table<T>, given: &Given) {
        let span = |keyword| given.span(table, keyword);
        if span("play").is_none() {
            self.stranded = ["loop", "pingpong", "speed", "phase"].into_iter().find_map(span);
        }
    }

    /// Comes before templates are applied, so that a dangling id is reported where it is written.
    pub fn find_animation(&mut self, animations: &Ids, log: &mut Log) {
        self.animation =
            self.reference.and_then(|id| animations.find(id, log)).map(|index| index as u32);
    }

    /// For a block whose templates have all been applied.
    pub fn check(&self, source: &str, log: &mut Log) {
        if let Some(span) = self.stranded.filter(|_| self.reference.is_none()) {
            log.add(span, || {
                Note::new(format!("{} needs a `play` beside it", quoted(&source[span.range()])))
                    .help("name an animation with `play { ... }`")
            });
        }
    }

    pub fn over(&self, defaults: &Self) -> Self {
        Self {
            reference: self.reference.or(defaults.reference),
            looping: self.looping.or(defaults.looping),
            ping_pong: self.ping_pong.or(defaults.ping_pong),
            speed: self.speed.or(defaults.speed),
            animation: self.animation.or(defaults.animation),
            stranded: self.stranded,
        }
    }

    /// Without its places in the file.
    pub fn likeness(&self) -> Self {
        Self { reference: None, stranded: None, ..*self }
    }

    pub fn animation<'a>(&self, animations: &'a [Animation]) -> Option<&'a Animation> {
        self.animation.map(|index| &animations[index as usize])
    }

    pub fn finish(&self, animations: &[Animation]) -> Option<Playback> {
        self.animation(animations).map(|animation| Playback {
            timeline: animation.timeline.clone(),
            looping: self.looping.unwrap_or_default(),
            ping_pong: self.ping_pong.unwrap_or(false),
            speed: self.speed.unwrap_or(1.0),
        })
    }
}
