//! The `graphics` block, its camera and its shapes.

use super::ids::Ids;
use crate::mistakes::{Log, Note, quoted};
use crate::scene::{Camera, Graphics, Shape, ShapeKind};
use crate::syntax::values::{BOOLEAN, COLOR_PART, COORDINATE, ID, Id, POSITIVE, Type};
use crate::syntax::{Given, Parser, Property, Table};

/// All of a file's `graphics` blocks, which count as one.
#[derive(Default)]
pub struct Draft {
    window: Option<[u32; 2]>,
    camera: Camera,
    camera_mount: Option<Id>,
    is_wireframe: Option<bool>,
    has_trails: Option<bool>,
    shapes: Vec<ShapeDraft>,
    given: Given,
}

#[derive(Default)]
struct ShapeDraft {
    mounts: Vec<Id>,
    /// `Some` for a `vector`.
    shows_force: Option<bool>,
    scale: Option<f64>,
    color: Option<[f32; 3]>,
    is_wireframe: Option<bool>,
}

static GRAPHICS: Table<Draft> = Table::<Draft>::new(&[
    Property::once("window", |parser, it| it.window = parser.list(&PIXELS)),
    Property::once("camera", |parser, it| it.read_camera(parser)),
    Property::once("wireframe", |parser, it| it.is_wireframe = parser.value(&BOOLEAN)),
    Property::once("trails", |parser, it| it.has_trails = parser.value(&BOOLEAN)),
    Property::many("sphere", |parser, it| it.read_shape(parser, &SPHERE, None)),
    Property::many("line", |parser, it| it.read_shape(parser, &LINE, None)),
    Property::many("triangle", |parser, it| it.read_shape(parser, &TRIANGLE, None)),
    Property::many("vector", |parser, it| it.read_shape(parser, &VECTOR, Some(false))),
]);

static CAMERA: Table<Draft> = Table::<Draft>::new(&[
    Property::once("position", |parser, it| it.camera.position = parser.vector(&COORDINATE)),
    Property::once("lookat", |parser, it| it.camera.look_at = parser.vector(&COORDINATE)),
    Property::once("up", |parser, it| it.camera.up = parser.direction()),
    Property::once("orientation", |parser, it| it.camera.orientation = parser.vector(&COORDINATE)),
    Property::once("mount", |parser, it| it.camera_mount = parser.value(&ID)),
]);

type ShapeProperty = Property<ShapeDraft>;

const SCALE: ShapeProperty =
    Property::once("scale", |parser, it| it.scale = parser.value(&POSITIVE));
const COLOR: ShapeProperty =
    Property::once("color", |parser, it| it.color = parser.list(&COLOR_PART));
const WIREFRAME: ShapeProperty =
    Property::once("wireframe", |parser, it| it.is_wireframe = parser.value(&BOOLEAN));
const FORCE: ShapeProperty =
    Property::once("force", |parser, it| it.shows_force = parser.value(&BOOLEAN));

const fn mount<const N: usize>() -> ShapeProperty {
    Property::once("mount", |parser, it| {
        it.mounts = parser.list::<_, N>(&ID).map(Vec::from).unwrap_or_default();
    })
}

static SPHERE: Table<ShapeDraft> = Table::new(&[mount::<1>(), SCALE, COLOR, WIREFRAME]);
static LINE: Table<ShapeDraft> = Table::new(&[mount::<2>(), SCALE, COLOR, WIREFRAME]);
static TRIANGLE: Table<ShapeDraft> = Table::new(&[mount::<3>(), SCALE, COLOR, WIREFRAME]);
static VECTOR: Table<ShapeDraft> = Table::new(&[mount::<1>(), FORCE, SCALE, COLOR, WIREFRAME]);

/// The top of the range is the largest texture of today's graphics cards.
const PIXELS: Type<u32> = Type::new("a whole number from 1 to 16384", |token| {
    token.text.parse().ok().filter(|pixels| (1..=16_384).contains(pixels))
});

impl Draft {
    pub fn read(&mut self, parser: &mut Parser) {
        self.given = parser.more_blocks(&GRAPHICS, self, self.given);
    }

    fn read_camera(&mut self, parser: &mut Parser) {
        let given = parser.blocks(&CAMERA, self);
        let Camera { position: Some(position), look_at: Some(look_at), up, .. } = self.camera
        else {
            return;
        };
        let (keyword, message) = match (look_at - position).try_normalize() {
            // Its mount moves the camera, so the line of sight is not known yet.
            _ if given.span(&CAMERA, "mount").is_some() => return,
            None => ("lookat", "the camera cannot look at its own position"),
            Some(sight) if up.is_some_and(|up| up.cross(sight).length() < 1e-9) => {
                ("up", "`up` cannot lie along the camera's line of sight")
            }
            Some(_) => return,
        };
        let span = given.span(&CAMERA, keyword).unwrap_or(parser.block.span);
        parser.log.add(span, || Note::new(message));
    }

    fn read_shape(
        &mut self,
        parser: &mut Parser,
        table: &'static Table<ShapeDraft>,
        shows_force: Option<bool>,
    ) {
        let mut shape = ShapeDraft { shows_force, ..ShapeDraft::default() };
        let given = parser.blocks(table, &mut shape);
        parser.require(table, &given, &["mount"]);
        self.shapes.push(shape);
        parser.charge(size_of::<ShapeDraft>() + size_of::<Shape>());
    }

    pub fn finish(self, objects: &Ids, source: &str, log: &mut Log) -> Graphics {
        let is_wireframe = self.is_wireframe.unwrap_or(false);
        let mount = self.camera_mount.and_then(|id| objects.find(id, log));
        let finish = |shape: &ShapeDraft| {
            Some(Shape {
                kind: shape.kind(objects, source, log)?,
                scale: shape.scale.unwrap_or(1.0),
                color: shape.color,
                is_wireframe: shape.is_wireframe.unwrap_or(is_wireframe),
            })
        };
        let shapes = self.shapes.iter().filter_map(finish).collect();
        let camera = Camera { mount, ..self.camera };
        let has_trails = self.has_trails.unwrap_or(false);
        Graphics { window: self.window, camera, is_wireframe, has_trails, shapes }
    }
}

impl ShapeDraft {
    /// It means nothing once a mistake has been reported.
    fn kind(&self, objects: &Ids, source: &str, log: &mut Log) -> Option<ShapeKind> {
        let mut found = Vec::new();
        for &id in &self.mounts {
            let Some(index) = objects.find(id, log) else { continue };
            if found.contains(&index) {
                let name = || quoted(&id.text(source));
                log.add(id.0, || Note::new(format!("the shape is mounted twice on {}", name())));
            }
            found.push(index);
        }
        Some(match (&found[..], self.shows_force) {
            (&[object], None) => ShapeKind::Sphere(object),
            (&[object], Some(false)) => ShapeKind::Velocity(object),
            (&[object], Some(true)) => ShapeKind::Force(object),
            (&[a, b], _) => ShapeKind::Line([a, b]),
            (&[a, b, c], _) => ShapeKind::Triangle([a, b, c]),
            _ => return None,
        })
    }
}
