//! The `object` and `template object` blocks, and a generator's `objects`.

use super::attachment::AttachmentDraft;
use super::body::BodyDraft;
use super::playback::{LOOPING, PlaybackDraft, TIME_OR_LABEL};
use super::shape::ColliderDraft;
use crate::lang::context::LoweringContext;
use crate::lang::lexer::Span;
use crate::lang::parser::values::{
    BOOLEAN, BOUNCE, COEFFICIENT, COLOR_CHANNEL, COORDINATE, DENSITY, FORCE_COMPONENT, ID, IdToken,
    LENGTH, PLAYBACK_SPEED, POSITIVE, THRESHOLD, TIME,
};
use crate::lang::parser::{Keyword, KeywordTable, Parser};
use crate::lang::templates::Inherit;
use crate::model::builder::ObjectDesc;
use glam::DVec3;
use serde::{Deserialize, Serialize};

/// An object or a template as written. The private fields are named after [`ObjectDesc`]'s setters.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct ObjectDraft {
    pub id: Option<IdToken>,
    pub template: Option<IdToken>,
    /// Where the block names its template. It is set when that is applied.
    template_span: Option<Span>,
    body: BodyDraft,
    pub playback: PlaybackDraft,
    pub attachment: AttachmentDraft,
    position: Option<DVec3>,
    orientation: Option<DVec3>,
    velocity: Option<DVec3>,
    spin: Option<DVec3>,
    force: Option<DVec3>,
    color: Option<[f32; 3]>,
    solid: Option<bool>,
    gravity_source: Option<bool>,
    gravity_recipient: Option<bool>,
    fixed: Option<bool>,
    stiffness: Option<f64>,
    damping: Option<f64>,
    tolerance: Option<f64>,
    friction: Option<f64>,
    bounce: Option<f64>,
    rolling: Option<f64>,
}

const KEYWORDS: &[Keyword<ObjectDraft>] = &[
    Keyword::once("id", |parser, it| it.id = parser.value(&ID)),
    Keyword::once("position", |parser, it| it.position = parser.vector(&COORDINATE)),
    Keyword::once("template", |parser, it| it.template = parser.value(&ID)),
    Keyword::once("orientation", |parser, it| it.orientation = parser.vector(&COORDINATE)),
    Keyword::once("velocity", |parser, it| it.velocity = parser.vector(&COORDINATE)),
    Keyword::once("spin", |parser, it| it.spin = parser.vector(&COORDINATE)),
    Keyword::once("force", |parser, it| it.force = parser.vector(&FORCE_COMPONENT)),
    Keyword::once("color", |parser, it| it.color = parser.list(&COLOR_CHANNEL)),
    Keyword::once("mass", |parser, it| it.body.mass = parser.value(&POSITIVE)),
    Keyword::once("density", |parser, it| it.body.density = parser.value(&DENSITY)),
    Keyword::once("radius", |parser, it| it.body.shape = ColliderDraft::read_radius(parser)),
    Keyword::once("box", |parser, it| it.body.shape = ColliderDraft::read_box(parser)),
    Keyword::once("cylinder", |parser, it| it.body.shape = ColliderDraft::read_cylinder(parser)),
    Keyword::once("capsule", |parser, it| it.body.shape = ColliderDraft::read_capsule(parser)),
    Keyword::once("hull", |parser, it| it.body.shape = ColliderDraft::read_hull(parser)),
    Keyword::many("piece", |parser, _| ColliderDraft::read_piece(parser)),
    Keyword::once("gamemodel", |parser, it| it.body.shape = ColliderDraft::read_game_model(parser)),
    Keyword::once("hollow", |parser, it| it.body.hollow = parser.value(&BOOLEAN)),
    Keyword::once("solid", |parser, it| it.solid = parser.value(&BOOLEAN)),
    Keyword::once("gsource", |parser, it| it.gravity_source = parser.value(&BOOLEAN)),
    Keyword::once("grecipient", |parser, it| it.gravity_recipient = parser.value(&BOOLEAN)),
    Keyword::once("fixed", |parser, it| it.fixed = parser.value(&BOOLEAN)),
    Keyword::once("k", |parser, it| it.stiffness = parser.value(&COEFFICIENT)),
    Keyword::once("damp", |parser, it| it.damping = parser.value(&COEFFICIENT)),
    Keyword::once("tolerance", |parser, it| it.tolerance = parser.value(&THRESHOLD)),
    Keyword::once("friction", |parser, it| it.friction = parser.value(&COEFFICIENT)),
    Keyword::once("bounce", |parser, it| it.bounce = parser.value(&BOUNCE)),
    Keyword::once("rolling", |parser, it| it.rolling = parser.value(&COEFFICIENT)),
    Keyword::once("play", |parser, it| it.playback.reference = parser.value(&ID)),
    Keyword::once("loop", |parser, it| it.playback.looping = parser.value(&LOOPING)),
    Keyword::once("pingpong", |parser, it| it.playback.ping_pong = parser.value(&BOOLEAN)),
    Keyword::once("speed", |parser, it| it.playback.speed = parser.value(&PLAYBACK_SPEED)),
    Keyword::once("carryon", |parser, it| it.playback.carry_on = parser.value(&BOOLEAN)),
    Keyword::once("easeback", |parser, it| it.playback.ease_back = parser.value(&BOOLEAN)),
    Keyword::once("backward", |parser, it| it.playback.backward = parser.value(&BOOLEAN)),
    Keyword::once("delay", |parser, it| it.playback.delay = parser.value(&TIME)),
    Keyword::once("seek", |parser, it| it.playback.seek = parser.value(&TIME_OR_LABEL)),
    Keyword::once("attach", |parser, it| it.attachment.reference = parser.value(&ID)),
    Keyword::once("upright", |parser, it| it.attachment.pivot = parser.vector(&COORDINATE)),
    Keyword::once("trail", |parser, it| {
        (it.attachment.reference, it.attachment.is_trail) = (parser.value(&ID), true);
    }),
    Keyword::once("gap", |parser, it| it.attachment.gap = parser.value(&LENGTH)),
];

pub static OBJECT: KeywordTable<ObjectDraft> = KeywordTable::new(KEYWORDS);
/// A generator sets the `id` and the `position` itself.
pub static GENERATED_OBJECTS: KeywordTable<ObjectDraft> = KeywordTable::new(KEYWORDS.split_at(2).1);

impl ObjectDraft {
    pub fn read(parser: &mut Parser, table: &'static KeywordTable<Self>) -> Self {
        let mut draft = Self::default();
        let seen = parser.blocks(table, &mut draft);
        draft.body.finish(parser, table, &seen);
        draft.playback.record_spans(table, &seen);
        draft.attachment.record_spans(table, &seen);
        draft
    }

    /// Checks the combination of keywords. Call this after applying the templates. If one could not
    /// be applied, it checks nothing, because that template might have had the missing keyword.
    pub fn check(&self, cx: &mut LoweringContext) {
        if self.template.is_none() {
            self.body.check(self.template_span, cx);
            self.playback.check(cx);
            self.attachment.check(self.playback.reference.is_some(), &mut cx.log);
        }
    }

    /// Whether it has a `mass` or a `density`.
    pub fn has_mass(&self) -> bool {
        self.body.mass.or(self.body.density).is_some()
    }

    /// Like [`check`](Self::check), for a generator's `part` over its valid `objects`. Errors are
    /// reported where the part names its template.
    pub fn check_part(&self, objects: &Self, cx: &mut LoweringContext) {
        let (None, None, Some(span)) = (self.template, objects.template, self.template_span) else {
            return;
        };
        let merged = self.inherit(objects);
        merged.body.check(Some(span), cx);
    }

    /// The description has no id, because all ids have been declared to the builder beforehand.
    pub fn to_desc(self, cx: &LoweringContext) -> ObjectDesc {
        let mut desc = set_given!(ObjectDesc::default(), self;
            position, orientation, velocity, spin, force, color, solid, gravity_source,
            gravity_recipient, fixed, stiffness, damping, tolerance, friction, bounce, rolling,
        );
        desc = self.body.apply_to(desc, cx);
        if let Some(playback) = self.playback.to_desc(cx) {
            desc = desc.play(playback);
        }
        self.attachment.apply_to(desc, cx)
    }
}

impl Inherit for ObjectDraft {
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
            template_span: self.template_span.or(self.template.map(|it| it.span)),
            body: self.body.inherit(&defaults.body),
            playback: self.playback.inherit(&defaults.playback),
            attachment: self.attachment.inherit(&defaults.attachment),
            position: self.position.or(defaults.position),
            orientation: self.orientation.or(defaults.orientation),
            velocity: self.velocity.or(defaults.velocity),
            spin: self.spin.or(defaults.spin),
            force: self.force.or(defaults.force),
            color: self.color.or(defaults.color),
            solid: self.solid.or(defaults.solid),
            gravity_source: self.gravity_source.or(defaults.gravity_source),
            gravity_recipient: self.gravity_recipient.or(defaults.gravity_recipient),
            fixed: self.fixed.or(defaults.fixed),
            stiffness: self.stiffness.or(defaults.stiffness),
            damping: self.damping.or(defaults.damping),
            tolerance: self.tolerance.or(defaults.tolerance),
            friction: self.friction.or(defaults.friction),
            bounce: self.bounce.or(defaults.bounce),
            rolling: self.rolling.or(defaults.rolling),
        }
    }
}
