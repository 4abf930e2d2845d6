//! The `object` and `template object` blocks, and a builder's `objects`.

use super::animation::Animation;
use super::attachments::Attach;
use super::play::{LOOPING, PLACE, Play};
use super::templates::Inherits;
use crate::mistakes::Log;
use crate::scene::{Amount, Body, Member, Object, Surface, Traits};
use crate::syntax::values::{
    AMOUNT, BOOLEAN, COLOR_PART, COMPONENT, COORDINATE, ID, Id, LENGTH, NOT_NEGATIVE, POSITIVE,
    RADIUS, THRESHOLD, TIME,
};
use crate::syntax::{Parser, Property, Table};
use glam::DVec3;
use serde::{Deserialize, Serialize};

/// An object or a template as written.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Draft {
    pub id: Option<Id>,
    pub template: Option<Id>,
    pub play: Play,
    pub attach: Attach,
    position: Option<DVec3>,
    orientation: Option<DVec3>,
    velocity: Option<DVec3>,
    spin: Option<DVec3>,
    force: Option<DVec3>,
    color: Option<[f32; 3]>,
    mass: Option<f64>,
    radius: Option<f64>,
    is_source: Option<bool>,
    is_recipient: Option<bool>,
    is_fixed: Option<bool>,
    stiffness: Option<f64>,
    damping: Option<f64>,
    tolerance: Option<f64>,
    friction: Option<f64>,
}

const PROPERTIES: &[Property<Draft>] = &[
    Property::once("id", |parser, it| it.id = parser.value(&ID)),
    Property::once("position", |parser, it| it.position = parser.vector(&COORDINATE)),
    Property::once("template", |parser, it| it.template = parser.value(&ID)),
    Property::once("orientation", |parser, it| it.orientation = parser.vector(&COORDINATE)),
    Property::once("velocity", |parser, it| it.velocity = parser.vector(&COORDINATE)),
    Property::once("spin", |parser, it| it.spin = parser.vector(&COORDINATE)),
    Property::once("force", |parser, it| it.force = parser.vector(&COMPONENT)),
    Property::once("color", |parser, it| it.color = parser.list(&COLOR_PART)),
    Property::once("mass", |parser, it| it.mass = parser.value(&POSITIVE)),
    Property::once("radius", |parser, it| it.radius = parser.value(&RADIUS)),
    Property::once("gsource", |parser, it| it.is_source = parser.value(&BOOLEAN)),
    Property::once("grecipient", |parser, it| it.is_recipient = parser.value(&BOOLEAN)),
    Property::once("fixed", |parser, it| it.is_fixed = parser.value(&BOOLEAN)),
    Property::once("k", |parser, it| it.stiffness = parser.value(&AMOUNT)),
    Property::once("damp", |parser, it| it.damping = parser.value(&AMOUNT)),
    Property::once("tolerance", |parser, it| it.tolerance = parser.value(&THRESHOLD)),
    Property::once("friction", |parser, it| it.friction = parser.value(&AMOUNT)),
    Property::once("play", |parser, it| it.play.reference = parser.value(&ID)),
    Property::once("loop", |parser, it| it.play.looping = parser.value(&LOOPING)),
    Property::once("pingpong", |parser, it| it.play.ping_pong = parser.value(&BOOLEAN)),
    Property::once("speed", |parser, it| it.play.speed = parser.value(&NOT_NEGATIVE)),
    Property::once("carryon", |parser, it| it.play.carries_on = parser.value(&BOOLEAN)),
    Property::once("easeback", |parser, it| it.play.eases_back = parser.value(&BOOLEAN)),
    Property::once("backward", |parser, it| it.play.is_backward = parser.value(&BOOLEAN)),
    Property::once("delay", |parser, it| it.play.delay = parser.value(&TIME)),
    Property::once("seek", |parser, it| it.play.seek = parser.value(&PLACE)),
    Property::once("attach", |parser, it| it.attach.reference = parser.value(&ID)),
    Property::once("upright", |parser, it| it.attach.pivot = parser.vector(&COORDINATE)),
    Property::once("trail", |parser, it| {
        (it.attach.reference, it.attach.is_trail) = (parser.value(&ID), true);
    }),
    Property::once("gap", |parser, it| it.attach.gap = parser.value(&LENGTH)),
];

pub static OBJECT: Table<Draft> = Table::new(PROPERTIES);
/// The builder gives the `id` and the `position`.
pub static BUILT: Table<Draft> = Table::new(PROPERTIES.split_at(2).1);

impl Draft {
    pub fn read(parser: &mut Parser, table: &'static Table<Self>) -> Self {
        let mut draft = Self::default();
        let given = parser.blocks(table, &mut draft);
        draft.play.note_stranded(table, &given);
        draft.attach.note_places(table, &given);
        draft
    }

    /// For an object whose templates have been applied.
    pub fn check(&self, source: &str, log: &mut Log) {
        if self.template.is_none() {
            self.play.check(source, log);
            self.attach.check(self.play.reference, log);
        }
    }

    /// Only what goes into its [`Traits`].
    pub fn likeness(&self) -> Self {
        let (play, template) = (self.play.likeness(), None);
        Self {
            id: None,
            template,
            play,
            attach: self.attach.likeness(),
            position: None,
            velocity: None,
            mass: None,
            radius: None,
            ..*self
        }
    }

    pub fn finish(&self, traits: Member<Traits>) -> Object {
        Object {
            position: self.position.unwrap_or_default(),
            velocity: self.velocity.unwrap_or_default(),
            mass: self.mass.unwrap_or(Object::DEFAULT_MASS),
            radius: self.radius.unwrap_or(0.0),
            traits,
        }
    }

    pub fn traits(&self, animations: &[Animation], source: &str) -> Traits {
        Traits {
            orientation: self.orientation.unwrap_or_default(),
            color: self.color,
            playback: self.play.finish(animations, source),
            attachment: self.attach.finish(),
            is_fixed: self.is_fixed.unwrap_or(false),
            body: Body {
                spin: self.spin.unwrap_or_default(),
                force: self.force.unwrap_or_default(),
                is_source: self.is_source,
                is_recipient: self.is_recipient,
                tolerance: Amount::of(self.tolerance),
                surface: Surface {
                    stiffness: Amount::of(self.stiffness),
                    damping: Amount::of(self.damping),
                    friction: Amount::of(self.friction),
                },
            },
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
            attach: self.attach.over(&defaults.attach),
            position: self.position.or(defaults.position),
            orientation: self.orientation.or(defaults.orientation),
            velocity: self.velocity.or(defaults.velocity),
            spin: self.spin.or(defaults.spin),
            force: self.force.or(defaults.force),
            color: self.color.or(defaults.color),
            mass: self.mass.or(defaults.mass),
            radius: self.radius.or(defaults.radius),
            is_source: self.is_source.or(defaults.is_source),
            is_recipient: self.is_recipient.or(defaults.is_recipient),
            is_fixed: self.is_fixed.or(defaults.is_fixed),
            stiffness: self.stiffness.or(defaults.stiffness),
            damping: self.damping.or(defaults.damping),
            tolerance: self.tolerance.or(defaults.tolerance),
            friction: self.friction.or(defaults.friction),
        }
    }
}
