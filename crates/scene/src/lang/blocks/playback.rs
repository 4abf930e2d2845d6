//! `play` and the keywords that go with it, which objects, muscles and servos share.

use crate::escape::quoted;
use crate::lang::context::LoweringContext;
use crate::lang::diagnostics::{Diagnostic, DiagnosticLog};
use crate::lang::parser::values::{BOOLEAN, ID, IdToken, TIME, ValueType, boolean};
use crate::lang::parser::{KeywordTable, SeenKeywords};
use crate::lang::{lexer::Span, time::parse_time};
use crate::model::Looping;
use crate::model::builder::{BuildError, PlaybackDesc};
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// The keywords that mean nothing without `play`.
const NEED_PLAY: [&str; 9] =
    ["loop", "pingpong", "speed", "phase", "carryon", "easeback", "backward", "delay", "seek"];

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct PlaybackDraft {
    /// The id in `play`.
    pub reference: Option<IdToken>,
    pub looping: Option<Looping>,
    pub ping_pong: Option<bool>,
    pub speed: Option<f64>,
    pub carry_on: Option<bool>,
    pub ease_back: Option<bool>,
    pub backward: Option<bool>,
    pub delay: Option<Duration>,
    /// A time or a label.
    pub seek: Option<IdToken>,
    /// The index of the animation that `reference` names.
    animation: Option<u32>,
    /// One of [`NEED_PLAY`] in a block without `play`. It is an error unless a template has `play`.
    keyword_without_play: Option<Span>,
}

pub const LOOPING: ValueType<Looping> = ValueType::new("`true`, `false` or a count", |token| {
    match boolean(token.text) {
        Some(true) => Some(Looping::Passes(0)),
        Some(false) => Some(Looping::Off),
        None => token.text.parse().ok().map(Looping::Passes),
    }
})
.with_help(|text| {
    (BOOLEAN.help)(text).or_else(|| Some(format!("a count is a whole number up to {}", u32::MAX)))
});

/// Anything that parses as a time is a time. A label with such a name needs quotes.
pub const TIME_OR_LABEL: ValueType<IdToken> = ValueType::new("a time or a label", |token| {
    (TIME.read)(token).map(|_| IdToken { span: token.span }).or_else(|| (ID.read)(token))
});

impl PlaybackDraft {
    /// Call this when the block has been read.
    pub fn record_spans<T>(&mut self, table: &KeywordTable<T>, seen: &SeenKeywords) {
        let span = |keyword| seen.span(table, keyword);
        if span("play").is_none() {
            self.keyword_without_play = NEED_PLAY.into_iter().find_map(span);
        }
    }

    /// Call this before templates are applied, so that an unknown id is reported only once, where
    /// it is written.
    pub fn resolve(&mut self, cx: &mut LoweringContext) {
        let index = self.reference.and_then(|id| cx.resolve_animation(id));
        self.animation = index.map(|index| index as u32);
    }

    pub fn inherit(&self, defaults: &Self) -> Self {
        Self {
            reference: self.reference.or(defaults.reference),
            looping: self.looping.or(defaults.looping),
            ping_pong: self.ping_pong.or(defaults.ping_pong),
            speed: self.speed.or(defaults.speed),
            carry_on: self.carry_on.or(defaults.carry_on),
            ease_back: self.ease_back.or(defaults.ease_back),
            backward: self.backward.or(defaults.backward),
            delay: self.delay.or(defaults.delay),
            seek: self.seek.or(defaults.seek),
            animation: self.animation.or(defaults.animation),
            keyword_without_play: self.keyword_without_play,
        }
    }

    /// Call this once all templates have been applied.
    pub fn check(&self, cx: &mut LoweringContext) {
        self.check_has_play(None, cx);
    }

    /// Like [`check`](Self::check). In a joint, a lone `speed` was probably meant for a motor.
    pub fn check_for_joint(&self, cx: &mut LoweringContext) {
        let help = "a motor's speed is written as `motor { speed { 360 } }`";
        self.check_has_play(self.speed.map(|_| help), cx);
    }

    fn check_has_play(&self, help: Option<&str>, cx: &mut LoweringContext) {
        if let Some(span) = self.keyword_without_play.filter(|_| self.reference.is_none()) {
            cx.log.add(span, || {
                let keyword = quoted(&cx.source[span.range()]);
                Diagnostic::new(format!("{keyword} needs a `play` beside it"))
                    .help(help.unwrap_or("name an animation with `play { ... }`"))
            });
        }
    }

    /// `None` if there is no `play`, or if its id is unknown.
    pub fn to_desc(self, cx: &LoweringContext) -> Option<PlaybackDesc> {
        let desc = PlaybackDesc::new(cx.builder.animation_handle(self.animation? as usize));
        let desc = set_given!(desc, self; ping_pong, speed, carry_on, ease_back, backward, delay);
        let desc = match self.looping {
            Some(Looping::Passes(count)) => desc.loop_count(count),
            Some(Looping::Off) | None => desc,
        };
        let Some(seek) = self.seek else { return Some(desc) };
        Some(match parse_time(&cx.source[seek.span.range()]) {
            Ok(time) => desc.seek(time),
            Err(_) => desc.seek_label(seek.text(cx.source)),
        })
    }

    /// Reports an error that the builder found in this playback.
    pub fn report(&self, error: &BuildError, log: &mut DiagnosticLog) {
        let token = match error {
            BuildError::UnknownLabel(_) | BuildError::SeekPastEnd { .. } => self.seek,
            _ => self.reference,
        };
        debug_assert!(token.is_some(), "{error} is not about this playback");
        log.add_build_error(token.map_or_else(Span::default, |token| token.span), error);
    }
}
