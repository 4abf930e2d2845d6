//! The `joint` and `template joint` blocks.

use super::playback::{LOOPING, PlaybackDraft};
use crate::lang::context::LoweringContext;
use crate::lang::diagnostics::{Diagnostic, DiagnosticLog, closest_match, did_you_mean};
use crate::lang::parser::values::{
    BOOLEAN, COEFFICIENT, COORDINATE, ID, IdToken, PLAYBACK_SPEED, THRESHOLD, TIME, ValueType,
};
use crate::lang::parser::{Keyword, KeywordTable, OneOrTwo, Parser};
use crate::lang::{lexer::Span, templates::Inherit};
use crate::model::JointKind;
use crate::model::builder::{JointDesc, ranges, rules};
use glam::DVec3;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// A joint or a template as written. The fields from `at` to `phase` are named after
/// [`JointDesc`]'s setters.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct JointDraft {
    pub id: Option<IdToken>,
    pub playback: PlaybackDraft,
    /// The indices of the objects that `references` name.
    pub objects: Option<(Option<usize>, usize)>,
    template: Option<IdToken>,
    /// The ids in `connect`.
    references: Option<OneOrTwo<IdToken>>,
    /// An index into [`KINDS`].
    kind: Option<usize>,
    limit: Option<OneOrTwo<f64>>,
    at: Option<DVec3>,
    axis: Option<DVec3>,
    motor: Option<f64>,
    strength: Option<f64>,
    stiffness: Option<f64>,
    damping: Option<f64>,
    tolerance: Option<f64>,
    phase: Option<Duration>,
    /// Whether these keywords were used, even if their values were invalid.
    has_connect: bool,
    has_type: bool,
    has_motor: bool,
    has_motor_speed: bool,
    spans: JointSpans,
}

/// The spans of keywords in the block itself. They are not inherited from a template.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
struct JointSpans {
    block: Span,
    kind: Option<Span>,
    limit: Option<Span>,
    motor: Option<Span>,
    play: Option<Span>,
    stiffness: Option<Span>,
    damping: Option<Span>,
}

const CONNECT_USAGE: &str =
    "name two objects, as in `connect { car wheel }`, or one to join it to the world";
const LIMIT_USAGE: &str = "a hinge or a slider takes the least and the most, as in `limit { -30 90 }`; a ball takes one angle";

static JOINT: KeywordTable<JointDraft> = KeywordTable::<JointDraft>::new(&[
    Keyword::once("id", |parser, it| it.id = parser.value(&ID)),
    Keyword::once("connect", |parser, it| it.references = parser.one_or_two(&ID, CONNECT_USAGE)),
    Keyword::once("template", |parser, it| it.template = parser.value(&ID)),
    Keyword::once("type", |parser, it| it.kind = parser.value(&KIND)),
    Keyword::once("at", |parser, it| it.at = parser.vector(&COORDINATE)),
    Keyword::once("axis", |parser, it| it.axis = parser.direction()),
    Keyword::once("limit", |parser, it| it.limit = read_limit(parser)),
    Keyword::once("motor", |parser, it| {
        it.has_motor_speed = parser.blocks(&MOTOR, it).span(&MOTOR, "speed").is_some();
    }),
    Keyword::once("k", |parser, it| it.stiffness = parser.value(&COEFFICIENT)),
    Keyword::once("damp", |parser, it| it.damping = parser.value(&COEFFICIENT)),
    Keyword::once("tolerance", |parser, it| it.tolerance = parser.value(&THRESHOLD)),
    Keyword::once("play", |parser, it| it.playback.reference = parser.value(&ID)),
    Keyword::once("loop", |parser, it| it.playback.looping = parser.value(&LOOPING)),
    Keyword::once("pingpong", |parser, it| it.playback.ping_pong = parser.value(&BOOLEAN)),
    Keyword::once("speed", |parser, it| it.playback.speed = parser.value(&PLAYBACK_SPEED)),
    Keyword::once("easeback", |parser, it| it.playback.ease_back = parser.value(&BOOLEAN)),
    Keyword::once("phase", |parser, it| it.phase = parser.value(&TIME)),
]);

static MOTOR: KeywordTable<JointDraft> = KeywordTable::<JointDraft>::new(&[
    Keyword::once("speed", |parser, it| it.motor = parser.value(&COORDINATE)),
    Keyword::once("strength", |parser, it| it.strength = parser.value(&THRESHOLD)),
]);

/// Each kind, with its keyword and then the names that other engines use.
const KINDS: [(JointKind, &str, &[&str]); 4] = [
    (JointKind::Hinge, "hinge", &["revolute", "pin", "pivot", "axle"]),
    (JointKind::Slider, "slider", &["prismatic", "slide", "piston"]),
    (JointKind::Ball, "ball", &["spherical", "socket", "point"]),
    (JointKind::Weld, "weld", &["fixed", "rigid"]),
];

const KIND: ValueType<usize> = ValueType::new("`hinge`, `slider`, `ball` or `weld`", |token| {
    KINDS.iter().position(|(_, name, _)| name.eq_ignore_ascii_case(token.text))
})
.with_help(|text| {
    let is_text = |name: &&str| name.eq_ignore_ascii_case(text);
    let synonym = KINDS.iter().find(|(.., others)| others.iter().any(is_text)).map(|it| it.1);
    synonym.or_else(|| closest_match(text, KINDS.map(|it| it.1))).map(did_you_mean)
});

fn read_limit(parser: &mut Parser) -> Option<OneOrTwo<f64>> {
    let limit = parser.one_or_two(&COORDINATE, LIMIT_USAGE)?;
    match limit {
        OneOrTwo::Two(range) => {
            parser.log.check(parser.block.span, rules::check_limit(range)).map(|()| limit)
        }
        OneOrTwo::One(_) => Some(limit),
    }
}

impl JointDraft {
    pub fn read(parser: &mut Parser) -> Self {
        let mut draft = Self::default();
        let seen = parser.blocks(&JOINT, &mut draft);
        let span = |keyword| seen.span(&JOINT, keyword);
        draft.playback.record_spans(&JOINT, &seen);
        draft.has_connect = span("connect").is_some();
        draft.has_type = span("type").is_some();
        draft.has_motor = span("motor").is_some();
        draft.spans = JointSpans {
            block: parser.block.span,
            kind: span("type"),
            limit: span("limit"),
            motor: span("motor"),
            play: span("play"),
            stiffness: span("k"),
            damping: span("damp"),
        };
        draft
    }

    /// Call this before templates are applied, so that an unknown id is reported only once, where
    /// it is written.
    pub fn resolve(&mut self, cx: &mut LoweringContext) {
        self.playback.resolve(cx);
        self.objects = match self.references {
            None => None,
            Some(OneOrTwo::One(last)) => resolve_joined(last, cx).map(|last| (None, last)),
            Some(OneOrTwo::Two(references)) => {
                let [first, last] = references.map(|it| resolve_joined(it, cx));
                first.zip(last).map(|(first, last)| {
                    cx.log.check(references[1].span, rules::check_joined([first, last]));
                    (Some(first), last)
                })
            }
        };
    }

    /// Reports properties that do not go together. It also applies to templates, so a block
    /// reports only what involves a keyword of its own.
    pub fn check_conflicts(&self, log: &mut DiagnosticLog) {
        let (spans, plays) = (self.spans, self.playback.reference.is_some());
        let Some(kind) = self.kind() else { return };
        let (is_axial, moves) = (rules::is_axial(kind), kind != JointKind::Weld);
        for (keyword, is_given, applies, span) in [
            ("limit", self.limit.is_some(), moves, spans.limit),
            ("motor", self.has_motor, is_axial, spans.motor),
            ("play", plays, is_axial, spans.play),
            ("k", self.stiffness.is_some(), moves, spans.stiffness),
            ("damp", self.damping.is_some(), moves, spans.damping),
        ] {
            if let Some(span) = span.or(spans.kind).filter(|_| is_given) {
                log.check(span, rules::check_joint_property(kind, keyword, applies));
            }
        }
        if let Some((limit, span)) = self.limit.zip(spans.limit.or(spans.kind)) {
            check_limit_suits(kind, limit, span, log);
        }
        if let Some(span) = Span::last([spans.motor, spans.play]).filter(|_| is_axial) {
            log.check(
                span,
                rules::check_exclusive(plays && self.has_motor_speed, ["motor", "play"]),
            );
        }
    }

    /// Checks the combination of keywords. Call this after applying the templates. If one could not
    /// be applied, it reports no missing keywords, because that template might have had them.
    pub fn check(&self, cx: &mut LoweringContext) {
        self.check_conflicts(&mut cx.log);
        if self.template.is_some() {
            return;
        }
        self.playback.check_for_joint(cx);
        let mut require = |is_given: bool, span, message, help| {
            if !is_given {
                cx.log.add(span, || Diagnostic::new(message).help(help));
            }
        };
        let block = self.spans.block;
        require(self.has_connect, block, "`joint` needs `connect`", CONNECT_USAGE);
        let help = "write `type { hinge }`, or `slider`, `ball` or `weld`";
        require(self.has_type, block, "`joint` needs `type`", help);
        if self.has_motor && self.kind().is_some_and(rules::is_axial) {
            let is_driven = self.has_motor_speed || self.playback.reference.is_some();
            let help = "`speed { 0 }` makes a brake; beside a `play`, it needs only a `strength`";
            require(is_driven, self.spans.motor.unwrap_or(block), "`motor` needs `speed`", help);
        }
    }

    /// The description has no id, because all ids have been declared to the builder beforehand. It
    /// is `None` if there is no valid `type`.
    pub fn to_desc(self, cx: &LoweringContext) -> Option<JointDesc> {
        let desc = set_given!(JointDesc::new(self.kind()?), self;
            at, axis, motor, strength, stiffness, damping, tolerance, phase,
        );
        let desc = match self.limit {
            Some(OneOrTwo::One(angle)) => desc.cone(angle),
            Some(OneOrTwo::Two([least, most])) => desc.limit(least, most),
            None => desc,
        };
        Some(self.playback.to_desc(cx).into_iter().fold(desc, JointDesc::servo))
    }

    fn kind(&self) -> Option<JointKind> {
        self.kind.map(|index| KINDS[index].0)
    }
}

/// Like [`LoweringContext::resolve_object`], with help for those who try to name the world.
fn resolve_joined(reference: IdToken, cx: &mut LoweringContext) -> Option<usize> {
    let id = reference.text(cx.source);
    let means_world = ["world", "ground"].contains(&&*id);
    if !means_world || cx.builder.object_ids.find(&id).is_some() {
        return cx.resolve_object(reference);
    }
    cx.log.add(reference.span, || {
        Diagnostic::new(format!("no object has the id `{id}`"))
            .help("to join an object to the world, name only that object")
    });
    None
}

fn check_limit_suits(kind: JointKind, limit: OneOrTwo<f64>, span: Span, log: &mut DiagnosticLog) {
    let (message, help) = match limit {
        OneOrTwo::One(angle) if kind == JointKind::Ball => {
            log.check(span, ranges::CONE.check("limit", [angle]));
            return;
        }
        OneOrTwo::Two(_) if kind == JointKind::Ball => (
            "the `limit` of a ball joint takes 1 value, not 2",
            "it is the most that it swings away from `axis`, as in `limit { 45 }`",
        ),
        OneOrTwo::One(_) if rules::is_axial(kind) => (
            "the `limit` of a hinge or a slider takes 2 values, not 1",
            "give the least and the most, as in `limit { -30 90 }`",
        ),
        _ => return,
    };
    log.add(span, || Diagnostic::new(message).help(help));
}

impl Inherit for JointDraft {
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
            objects: self.objects.or(defaults.objects),
            references: self.references,
            kind: if self.has_type { self.kind } else { defaults.kind },
            limit: self.limit.or(defaults.limit),
            at: self.at.or(defaults.at),
            axis: self.axis.or(defaults.axis),
            motor: self.motor.or(defaults.motor),
            strength: self.strength.or(defaults.strength),
            stiffness: self.stiffness.or(defaults.stiffness),
            damping: self.damping.or(defaults.damping),
            tolerance: self.tolerance.or(defaults.tolerance),
            phase: self.phase.or(defaults.phase),
            has_connect: self.has_connect || defaults.has_connect,
            has_type: self.has_type || defaults.has_type,
            has_motor: self.has_motor || defaults.has_motor,
            has_motor_speed: self.has_motor_speed || defaults.has_motor_speed,
            spans: self.spans,
        }
    }
}
