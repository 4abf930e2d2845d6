//! The top level of a file.

use super::{
    AnimationDraft, ConnectionDraft, GeneratorDraft, JointDraft, MapDraft, ObjectDraft,
    PackedDrafts, connection::CONNECTION, global::GlobalDraft, graphics::GraphicsDraft,
    object::OBJECT, plane::PlaneDraft,
};
use crate::lang::diagnostics::DiagnosticLog;
use crate::lang::parser::{Keyword, KeywordTable, Parser};
use crate::lang::shape_pool::ShapePool;
use crate::model::builder::{GeneratorKind, Limits, MAX_JOINTS, MAX_PLANES};

/// The drafts of all blocks in a file.
#[derive(Default)]
pub struct Document {
    pub global: GlobalDraft,
    pub graphics: GraphicsDraft,
    pub animations: Vec<AnimationDraft>,
    pub objects: PackedDrafts<ObjectDraft>,
    pub object_templates: Vec<ObjectDraft>,
    pub connections: PackedDrafts<ConnectionDraft>,
    pub connection_templates: Vec<ConnectionDraft>,
    pub joints: PackedDrafts<JointDraft>,
    pub joint_templates: Vec<JointDraft>,
    pub planes: Vec<PlaneDraft>,
    pub map: Option<MapDraft>,
    pub generators: Vec<GeneratorDraft>,
    /// The shapes that the objects and their templates refer to.
    pub shapes: ShapePool,
}

static SCENE: KeywordTable<Document> = KeywordTable::<Document>::new(&[
    Keyword::many("global", |parser, it| it.global.read(parser)),
    Keyword::many("object", |parser, it| {
        it.objects.push(&ObjectDraft::read(parser, &OBJECT), parser);
    }),
    Keyword::many("connection", |parser, it| {
        it.connections.push(&ConnectionDraft::read(parser, &CONNECTION), parser);
    }),
    Keyword::many("joint", |parser, it| it.joints.push(&JointDraft::read(parser), parser)),
    Keyword::many("plane", |parser, it| {
        if parser.check_block_limit(it.planes.len(), MAX_PLANES) {
            it.planes.push(PlaneDraft::read(parser));
        }
    }),
    Keyword::many("animation", |parser, it| it.animations.push(AnimationDraft::read(parser))),
    Keyword::many("template object", |parser, it| {
        it.object_templates.push(ObjectDraft::read(parser, &OBJECT));
    }),
    Keyword::many("template connection", |parser, it| {
        it.connection_templates.push(ConnectionDraft::read(parser, &CONNECTION));
    }),
    Keyword::many("template joint", |parser, it| it.joint_templates.push(JointDraft::read(parser))),
    Keyword::many("rope", |parser, it| it.read_generator(parser, GeneratorKind::Rope)),
    Keyword::many("cloth", |parser, it| it.read_generator(parser, GeneratorKind::Cloth)),
    Keyword::many("lattice", |parser, it| it.read_generator(parser, GeneratorKind::Lattice)),
    Keyword::many("cloud", |parser, it| it.read_generator(parser, GeneratorKind::Cloud)),
    Keyword::once("map", |parser, it| it.map = Some(MapDraft::read(parser))),
    Keyword::many("graphics", |parser, it| it.graphics.read(parser)),
]);

impl Document {
    /// Parses a whole file. It stops at the first `object`, `connection` or `joint` past its limit.
    pub fn read(source: &str, limits: Limits) -> (Self, DiagnosticLog) {
        let mut document = Self {
            objects: PackedDrafts::new(limits.objects),
            connections: PackedDrafts::new(limits.connections),
            joints: PackedDrafts::new(MAX_JOINTS),
            ..Self::default()
        };
        let (log, shapes) = Parser::read_all(source, &SCENE, &mut document);
        (Self { shapes, ..document }, log)
    }

    fn read_generator(&mut self, parser: &mut Parser, kind: GeneratorKind) {
        self.generators.push(GeneratorDraft::read(parser, kind));
    }
}
