//! The blocks that give an object its shape: `radius`, `box`, `cylinder`, `capsule`, `hull`,
//! `piece` and `gamemodel`. The shapes of a `graphics` block are only drawn, and are read elsewhere.

use crate::lang::diagnostics::Diagnostic;
use crate::lang::parser::values::{COLOR_CHANNEL, COORDINATE, RADIUS, ValueType};
use crate::lang::parser::{Keyword, KeywordTable, Parser, SeenKeywords};
use crate::lang::shape_pool::{PieceEntry, Primitive, ShapeIndex};
use glam::DVec3;
use motile_physics::{Collider, ShapeError};
use serde::{Deserialize, Serialize};

const SHAPE_KEYWORDS: [&str; 7] =
    ["radius", "box", "cylinder", "capsule", "hull", "piece", "gamemodel"];

const MODEL_ID: ValueType<i32> = ValueType::new("a model's id", |token| token.text.parse().ok());

const BOX_USAGE: &str =
    "give the lengths of its edges along x, y and z, as in `box { 2 1 0.5 }` or `box { 1 1 1 }`";
const CYLINDER_USAGE: &str = "give the radius and then the length, as in `cylinder { 0.1 2 }`";
const CAPSULE_USAGE: &str =
    "give the radius and then the length without the caps, as in `capsule { 0.1 2 }`";
const SPHERE_USAGE: &str = "a piece cannot be a point; give a size, as in `radius { 0.1 }`";
const HULL_USAGE: &str =
    "give x, y and z of each corner, as in `hull { 0 0 0  1 0 0  0 1 0  0 0 1 }`";

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum ColliderDraft {
    /// A sphere, or a point if the radius is 0.
    Radius(f64),
    Pooled(ShapeIndex),
    /// A key of the pool's game models. If it is missing there, an error has been reported.
    GameModel(i32),
    /// An error has been reported. Errors that follow from the lack of a shape are not.
    Invalid,
}

impl ColliderDraft {
    pub fn read_radius(parser: &mut Parser) -> Option<Self> {
        Some(parser.value(&RADIUS).map_or(Self::Invalid, Self::Radius))
    }

    pub fn read_box(parser: &mut Parser) -> Option<Self> {
        let edges = parser.sizes::<3>(BOX_USAGE);
        Self::pooled(parser, Primitive::Box, edges)
    }

    pub fn read_cylinder(parser: &mut Parser) -> Option<Self> {
        let sizes = parser.sizes::<2>(CYLINDER_USAGE);
        Self::pooled(parser, Primitive::Cylinder, sizes)
    }

    pub fn read_capsule(parser: &mut Parser) -> Option<Self> {
        let sizes = parser.sizes::<2>(CAPSULE_USAGE);
        Self::pooled(parser, Primitive::Capsule, sizes)
    }

    pub fn read_hull(parser: &mut Parser) -> Option<Self> {
        let coordinates = parser.points(Collider::MAX_HULL_POINTS, HULL_USAGE);
        Self::pooled(parser, Primitive::Hull, coordinates)
    }

    pub fn read_game_model(parser: &mut Parser) -> Option<Self> {
        let Some(id) = parser.value(&MODEL_ID) else { return Some(Self::Invalid) };
        parser.shapes.game_model_uses.push((id, parser.block.span));
        Some(Self::GameModel(id))
    }

    /// Reads a `piece` into the parser's list. [`finish`](Self::finish) joins them.
    pub fn read_piece(parser: &mut Parser) {
        let piece = PieceDraft::read(parser);
        if parser.pieces.len() == Collider::MAX_PIECES {
            parser.log.add(parser.block.span, || {
                Diagnostic::new(format!("an object has at most {} pieces", Collider::MAX_PIECES))
                    .help("use fewer and larger pieces, or split it into several objects")
            });
        }
        if parser.pieces.len() <= Collider::MAX_PIECES {
            parser.pieces.push(piece.filter(|_| parser.pieces.len() < Collider::MAX_PIECES));
        }
    }

    /// The shape of the object that has just been read. `own` is the one that is not in a `piece`.
    pub fn finish<T>(
        own: Option<Self>,
        parser: &mut Parser,
        table: &KeywordTable<T>,
        seen: &SeenKeywords,
    ) -> Option<Self> {
        let pieces = std::mem::take(&mut parser.pieces);
        if own.is_none() && pieces.is_empty() {
            return None;
        }
        if !check_one_shape(parser, table, seen) {
            return Some(Self::Invalid);
        }
        own.or_else(|| match pieces.into_iter().collect::<Option<Vec<_>>>() {
            Some(pieces) => Some(Self::checked(parser.shapes.compound(&pieces), parser)),
            None => Some(Self::Invalid),
        })
    }

    fn pooled(
        parser: &mut Parser,
        kind: Primitive,
        numbers: Option<impl AsRef<[f64]>>,
    ) -> Option<Self> {
        let Some(numbers) = numbers else { return Some(Self::Invalid) };
        Some(Self::checked(parser.shapes.primitive(kind, numbers.as_ref()), parser))
    }

    /// Reports an error at the current block.
    fn checked(shape: Result<ShapeIndex, ShapeError>, parser: &mut Parser) -> Self {
        shape.map(Self::Pooled).unwrap_or_else(|error| {
            parser.log.add(parser.block.span, || match error {
                ShapeError::FlatHull => Diagnostic::new("this `hull` is flat").help(
                    "it needs at least four points that are not in one plane; \
                     for a plate, use a thin `box`",
                ),
                _ => Diagnostic::new(error.to_string()).help("sizes are in metres"),
            });
            Self::Invalid
        })
    }
}

#[derive(Default)]
struct PieceDraft {
    shape: Option<ColliderDraft>,
    position: Option<DVec3>,
    orientation: Option<DVec3>,
    color: Option<[f32; 3]>,
}

static PIECE: KeywordTable<PieceDraft> = KeywordTable::<PieceDraft>::new(&[
    Keyword::once("radius", |parser, it| {
        let radius = parser.sizes::<1>(SPHERE_USAGE);
        it.shape = ColliderDraft::pooled(parser, Primitive::Sphere, radius);
    }),
    Keyword::once("box", |parser, it| it.shape = ColliderDraft::read_box(parser)),
    Keyword::once("cylinder", |parser, it| it.shape = ColliderDraft::read_cylinder(parser)),
    Keyword::once("capsule", |parser, it| it.shape = ColliderDraft::read_capsule(parser)),
    Keyword::once("hull", |parser, it| it.shape = ColliderDraft::read_hull(parser)),
    Keyword::once("position", |parser, it| it.position = parser.vector(&COORDINATE)),
    Keyword::once("orientation", |parser, it| it.orientation = parser.vector(&COORDINATE)),
    Keyword::once("color", |parser, it| it.color = parser.list(&COLOR_CHANNEL)),
]);

impl PieceDraft {
    /// `None` means that an error has been reported.
    fn read(parser: &mut Parser) -> Option<PieceEntry> {
        let (mut draft, errors) = (Self::default(), parser.log.count());
        let seen = parser.blocks(&PIECE, &mut draft);
        // An unknown keyword, such as `sphere`, was probably meant as the shape.
        if draft.shape.is_none() && parser.log.count() == errors {
            parser.log.add(parser.block.span, || {
                Diagnostic::new("this `piece` has no shape")
                    .help("give it a `radius`, `box`, `cylinder`, `capsule` or `hull`")
            });
        }
        check_one_shape(parser, &PIECE, &seen);
        let ColliderDraft::Pooled(shape) = draft.shape? else { return None };
        Some(PieceEntry {
            shape,
            position: draft.position.unwrap_or_default(),
            orientation: draft.orientation.unwrap_or_default(),
            color: draft.color,
        })
    }
}

/// Returns whether the block that has just been read has at most one kind of shape. If not, it
/// reports the second.
fn check_one_shape<T>(parser: &mut Parser, table: &KeywordTable<T>, seen: &SeenKeywords) -> bool {
    let shapes = || seen.iter(table).filter(|(name, _)| SHAPE_KEYWORDS.contains(name));
    if shapes().count() < 2 {
        return true;
    }
    let mut shapes = Vec::from_iter(shapes());
    shapes.sort_by_key(|(_, span)| span.start());
    let ((first, _), (second, span), block) = (shapes[0], shapes[1], parser.block.keyword);
    parser.log.add(span, || {
        let help = match [first, second].contains(&"gamemodel") {
            true => "keep one",
            false => "keep one, or put each in a `piece` of its own to join them",
        };
        Diagnostic::new(format!("this `{block}` has two shapes: `{first}` and `{second}`"))
            .help(help)
    });
    false
}
