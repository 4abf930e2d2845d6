//! The `connection` and `template connection` blocks, and a generator's `connections`.

use super::playback::{LOOPING, PlaybackDraft};
use crate::lang::context::LoweringContext;
use crate::lang::diagnostics::{Diagnostic, DiagnosticLog};
use crate::lang::parser::values::{
    BOOLEAN, COEFFICIENT, COORDINATE, HARDENING, ID, IdToken, LENGTH, PLAYBACK_SPEED, THRESHOLD,
    TIME,
};
use crate::lang::parser::{Keyword, KeywordTable, Parser};
use crate::lang::{lexer::Span, templates::Inherit};
use crate::model::builder::{BuildError, ConnectionDesc, MAX_PULLEYS, rules};
use glam::DVec3;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// A connection or a template as written. The fields from `length` to `phase` are named after
/// [`ConnectionDesc`]'s setters.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ConnectionDraft {
    pub id: Option<IdToken>,
    pub playback: PlaybackDraft,
    /// The indices of the objects that `references` name.
    pub ends: Option<[u32; 2]>,
    template: Option<IdToken>,
    /// The ids in `connect`.
    references: Option<[IdToken; 2]>,
    length: Option<f64>,
    stiffness: Option<f64>,
    damping: Option<f64>,
    tolerance: Option<f64>,
    rope: Option<bool>,
    rigid: Option<bool>,
    first_anchor: Option<DVec3>,
    second_anchor: Option<DVec3>,
    yield_force: Option<f64>,
    hardening: Option<f64>,
    phase: Option<Duration>,
    /// The point of each `over`.
    pulleys: Vec<DVec3>,
    /// Whether these keywords were used, even if their values were invalid.
    has_connect: bool,
    has_rope: bool,
    has_yield: bool,
    spans: ConnectionSpans,
}

/// The spans of keywords in the block itself. They are not inherited from a template.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct ConnectionSpans {
    block: Span,
    hardening: Option<Span>,
    stiffness: Option<Span>,
    rope: Option<Span>,
    rigid: Option<Span>,
    over: Option<Span>,
    yield_force: Option<Span>,
    play: Option<Span>,
}

const KEYWORDS: &[Keyword<ConnectionDraft>] = &[
    Keyword::once("id", |parser, it| it.id = parser.value(&ID)),
    Keyword::once("connect", |parser, it| it.references = parser.list(&ID)),
    Keyword::once("from", |parser, it| it.first_anchor = parser.vector(&COORDINATE)),
    Keyword::once("to", |parser, it| it.second_anchor = parser.vector(&COORDINATE)),
    Keyword::many("over", |parser, it| it.read_pulley(parser)),
    Keyword::once("template", |parser, it| it.template = parser.value(&ID)),
    Keyword::once("length", |parser, it| it.length = parser.value(&LENGTH)),
    Keyword::once("k", |parser, it| it.stiffness = parser.value(&COEFFICIENT)),
    Keyword::once("damp", |parser, it| it.damping = parser.value(&COEFFICIENT)),
    Keyword::once("tolerance", |parser, it| it.tolerance = parser.value(&THRESHOLD)),
    Keyword::once("rope", |parser, it| it.rope = parser.value(&BOOLEAN)),
    Keyword::once("rigid", |parser, it| it.rigid = parser.value(&BOOLEAN)),
    Keyword::once("yield", |parser, it| it.yield_force = parser.value(&THRESHOLD)),
    Keyword::once("hardening", |parser, it| it.hardening = parser.value(&HARDENING)),
    Keyword::once("play", |parser, it| it.playback.reference = parser.value(&ID)),
    Keyword::once("loop", |parser, it| it.playback.looping = parser.value(&LOOPING)),
    Keyword::once("pingpong", |parser, it| it.playback.ping_pong = parser.value(&BOOLEAN)),
    Keyword::once("speed", |parser, it| it.playback.speed = parser.value(&PLAYBACK_SPEED)),
    Keyword::once("easeback", |parser, it| it.playback.ease_back = parser.value(&BOOLEAN)),
    Keyword::once("phase", |parser, it| it.phase = parser.value(&TIME)),
];

pub static CONNECTION: KeywordTable<ConnectionDraft> = KeywordTable::new(KEYWORDS);
/// A generator sets the `id`, the `connect` and the route itself.
pub static GENERATED_CONNECTIONS: KeywordTable<ConnectionDraft> =
    KeywordTable::new(KEYWORDS.split_at(5).1);

impl ConnectionDraft {
    pub fn read(parser: &mut Parser, table: &'static KeywordTable<Self>) -> Self {
        let mut draft = Self::default();
        let seen = parser.blocks(table, &mut draft);
        draft.playback.record_spans(table, &seen);
        let spans = &mut draft.spans;
        spans.block = parser.block.span;
        for (keyword, span) in seen.iter(table) {
            match keyword {
                "connect" => draft.has_connect = true,
                "hardening" => spans.hardening = Some(span),
                "k" => spans.stiffness = Some(span),
                "rope" => spans.rope = Some(span),
                "rigid" => spans.rigid = Some(span),
                "over" => spans.over = Some(span),
                "yield" => spans.yield_force = Some(span),
                "play" => spans.play = Some(span),
                _ => {}
            }
        }
        (draft.has_rope, draft.has_yield) = (spans.rope.is_some(), spans.yield_force.is_some());
        draft
    }

    /// Only the first point past the limit is kept and reported.
    fn read_pulley(&mut self, parser: &mut Parser) {
        if let Some(point) = parser.vector(&COORDINATE)
            && self.pulleys.len() <= MAX_PULLEYS
        {
            self.pulleys.push(point);
            parser.log.check(parser.block.span, rules::check_pulley_count(self.pulleys.len()));
        }
    }

    /// Call this before templates are applied, so that an unknown id is reported only once, where
    /// it is written.
    pub fn resolve_ends(&mut self, cx: &mut LoweringContext) {
        let Some([first, second]) = self.references else { return };
        let (Some(a), Some(b)) = (cx.resolve_object(first), cx.resolve_object(second)) else {
            return;
        };
        cx.log.check(second.span, rules::check_ends([a, b]));
        self.ends = Some([a as u32, b as u32]);
    }

    /// Reports properties that do not go together. It also applies to templates, once their own
    /// templates have been applied, so a block reports only what involves a keyword of its own.
    pub fn check_conflicts(&self, log: &mut DiagnosticLog) {
        let spans = &self.spans;
        if let Some(span) = Span::last([spans.yield_force, spans.play]) {
            let plays = self.playback.reference.is_some();
            log.check(span, rules::check_muscle_yield(plays, self.yield_force));
        }
        if self.rigid != Some(true) {
            return;
        }
        for (keyword, is_given, span) in [
            ("k", self.stiffness.is_some(), spans.stiffness),
            ("rope", self.rope == Some(true), spans.rope),
            ("yield", self.yield_force.is_some_and(f64::is_finite), spans.yield_force),
        ] {
            if let Some(span) = Span::last([spans.rigid, span]) {
                log.check(span, rules::check_exclusive(is_given, ["rigid", keyword]));
            }
        }
    }

    /// Checks the combination of keywords. Call this after applying the templates. If one could not
    /// be applied, it reports no missing keywords, because that template might have had them.
    pub fn check(&self, is_generated: bool, cx: &mut LoweringContext) {
        self.check_conflicts(&mut cx.log);
        if self.template.is_some() {
            return;
        }
        self.playback.check(cx);
        if is_generated {
            self.check_has_no_route(&mut cx.log);
        } else if self.rope.is_some() || !self.has_rope {
            let span = self.spans.over.or(self.spans.rope).unwrap_or(self.spans.block);
            let is_rope = self.rope == Some(true);
            cx.log.check(span, rules::check_pulleys(!self.pulleys.is_empty(), is_rope));
        }
        if !is_generated && !self.has_connect {
            cx.log.add(self.spans.block, || {
                Diagnostic::new("`connection` needs `connect`")
                    .help("name its two objects, as in `connect { a b }`")
            });
        }
        if let Some(span) = self.spans.hardening.filter(|_| !self.has_yield) {
            cx.log.add(span, || Diagnostic::new("`hardening` needs a `yield` beside it"));
        }
    }

    /// A generator's `connections` can get a route only from a template.
    fn check_has_no_route(&self, log: &mut DiagnosticLog) {
        if self.first_anchor.or(self.second_anchor).is_some() || !self.pulleys.is_empty() {
            log.add(self.spans.block, || {
                Diagnostic::new("`connections` cannot take a template with `from`, `to` or `over`")
                    .help("generated connections run straight between the centres of their objects")
            });
        }
    }

    /// The description has no id, because all ids have been declared to the builder beforehand.
    pub fn to_desc(&self, cx: &LoweringContext) -> ConnectionDesc {
        let desc = set_given!(ConnectionDesc::new(), self;
            length, stiffness, damping, tolerance, rope, rigid, first_anchor, second_anchor,
            yield_force, hardening, phase,
        );
        let desc = self.pulleys.iter().copied().fold(desc, ConnectionDesc::over);
        match self.playback.to_desc(cx) {
            Some(playback) => desc.muscle(playback),
            None => desc,
        }
    }

    /// Reports an error that the builder found in a connection made from this draft.
    pub fn report(&self, error: &BuildError, log: &mut DiagnosticLog) {
        match error {
            BuildError::NegativeMuscleLength { .. } => {
                let span = Span::last([self.spans.yield_force, self.spans.play]);
                log.add_build_error(span.unwrap_or(self.spans.block), error);
            }
            _ => self.playback.report(error, log),
        }
    }
}

impl Inherit for ConnectionDraft {
    fn id(&self) -> Option<IdToken> {
        self.id
    }

    fn template(&self) -> Option<IdToken> {
        self.template
    }

    fn inherit(&self, defaults: &Self) -> Self {
        Self {
            id: self.id,
            template: defaults.template,
            playback: self.playback.inherit(&defaults.playback),
            ends: self.ends.or(defaults.ends),
            references: self.references,
            length: self.length.or(defaults.length),
            stiffness: self.stiffness.or(defaults.stiffness),
            damping: self.damping.or(defaults.damping),
            tolerance: self.tolerance.or(defaults.tolerance),
            rope: self.rope.or(defaults.rope),
            rigid: self.rigid.or(defaults.rigid),
            first_anchor: self.first_anchor.or(defaults.first_anchor),
            second_anchor: self.second_anchor.or(defaults.second_anchor),
            pulleys: if self.pulleys.is_empty() { &defaults.pulleys } else { &self.pulleys }
                .clone(),
            yield_force: self.yield_force.or(defaults.yield_force),
            hardening: self.hardening.or(defaults.hardening),
            phase: self.phase.or(defaults.phase),
            has_connect: self.has_connect || defaults.has_connect,
            has_rope: self.has_rope || defaults.has_rope,
            has_yield: self.has_yield || defaults.has_yield,
            spans: self.spans,
        }
    }
}
