//! The style of the ropes, cloths and lattices that are drawn as tubes and surfaces.

use super::palette;
use crate::draw_list::Color;
use motile_scene::appearance::SurfaceMesh;
use motile_scene::{Object, Scene, SoftBody, SoftBodyKind};
use std::ops::Range;

/// A rope, a cloth or a lattice that is drawn smooth.
#[derive(Debug)]
pub struct SoftBodyStyle {
    /// The indices of its objects.
    pub objects: Range<usize>,
    /// The indices of its connections.
    pub connections: Range<usize>,
    /// Half of its thickness.
    pub radius: f64,
    /// Whether it is a tube. Its nth connection then joins its nth object to the next.
    pub is_rope: bool,
    /// The triangles. A rope has none.
    pub mesh: SurfaceMesh,
    /// The objects of each connection.
    pub(crate) ends: Vec<[usize; 2]>,
    /// One for each object.
    colors: Vec<Color>,
}

impl SoftBodyStyle {
    pub(super) fn new(scene: &Scene, body: &SoftBody) -> Self {
        let objects = &scene.objects()[body.objects()];
        // A pinned object would otherwise be a grey patch.
        let has_free_objects = objects.iter().any(Object::is_free);
        let color = |object: &Object| match object.color() {
            None if has_free_objects => palette::FREE_OBJECT,
            _ => palette::object_color(object),
        };
        Self {
            objects: body.objects(),
            connections: body.connections(),
            radius: body.thickness() / 2.0,
            is_rope: body.kind() == SoftBodyKind::Rope,
            mesh: SurfaceMesh::new(body),
            ends: scene.connections()[body.connections()].iter().map(|it| it.ends()).collect(),
            colors: objects.iter().map(color).collect(),
        }
    }

    /// The colour at one of its objects, by the object's index in the scene.
    pub(crate) fn color(&self, object: usize) -> Color {
        self.colors[object - self.objects.start]
    }
}
