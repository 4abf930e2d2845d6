//! The meshes of spheres and points, which are UV spheres.
//!
//! The radius is baked into the vertices. So an object's node is never scaled, and an artist can
//! attach a model to it.

use super::builder::{DEFAULT_OBJECT_COLOR, DocumentBuilder, Sidedness, Srgb, primitive};
use super::dimensions::SceneDimensions;
use crate::container::VERTEX_BUFFER;
use crate::extent::solid_shape;
use crate::recording::{ObjectTrack, RecordedMotion};
use glam::DVec3;
use gltf_json::mesh::{Mode, Primitive, Semantic};
use gltf_json::{Accessor, Index, Mesh};
use motile_scene::{Scene, ShapeKind, SoftBody, appearance};
use std::collections::HashMap;
use std::f64::consts::{PI, TAU};

/// The number of divisions around the axis.
const SLICES: u32 = 24;
/// The number of divisions from pole to pole.
const STACKS: u32 = 12;
/// The relative brightness of the two darker quarters of a sphere that rotates.
const DARK_QUARTER_BRIGHTNESS: f32 = 0.7;

#[derive(Clone, Copy)]
pub struct SphereAppearance {
    radius: f64,
    color: Srgb,
    style: SurfaceStyle,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum SurfaceStyle {
    Plain,
    /// Light and dark quarters alternate, as on a beach ball, to make rotation visible.
    Quartered,
    Wireframe,
}

impl SurfaceStyle {
    /// The primitives that draw a shape of this colour.
    pub fn parts(self, color: Srgb) -> Vec<(IndexSet, Srgb)> {
        match self {
            Self::Plain => vec![(IndexSet::AllFaces, color)],
            Self::Wireframe => vec![(IndexSet::Edges, color)],
            Self::Quartered => {
                let dark = color.map(|it| it * DARK_QUARTER_BRIGHTNESS);
                vec![(IndexSet::Quarters(0), color), (IndexSet::Quarters(1), dark)]
            }
        }
    }

    pub fn new(track: &ObjectTrack, is_wireframe: bool) -> Self {
        match (is_wireframe, track.rotation.is_constant()) {
            (true, _) => Self::Wireframe,
            (false, true) => Self::Plain,
            (false, false) => Self::Quartered,
        }
    }
}

/// The spheres to draw around each object: its `sphere` shapes, or one default sphere if the scene
/// draws everything and the object has no other shape. A point of a smooth body has none.
pub fn spheres_by_object(
    scene: &Scene,
    recording: &RecordedMotion,
    dimensions: &SceneDimensions,
) -> Vec<Vec<SphereAppearance>> {
    let sphere = |index: usize, scale: f64, color: Option<Srgb>, is_wireframe: bool| {
        let object = &scene.objects()[index];
        let radius = if object.radius() > 0.0 { object.radius() } else { dimensions.marker_radius };
        let style = SurfaceStyle::new(&recording.tracks[index], is_wireframe);
        let color = color.or(object.color()).unwrap_or(DEFAULT_OBJECT_COLOR);
        SphereAppearance { radius: scale * radius, color, style }
    };
    let (graphics, count) = (scene.graphics(), scene.objects().len());
    if graphics.draws_everything() {
        let default_sphere = |index: usize| match solid_shape(&scene.objects()[index]) {
            Some(_) => Vec::new(),
            None => vec![sphere(index, 1.0, None, graphics.is_wireframe())],
        };
        let mut spheres: Vec<_> = (0..count).map(default_sphere).collect();
        let smooth_objects = appearance::smooth_bodies(scene).flat_map(SoftBody::objects);
        for index in smooth_objects.filter(|&it| appearance::is_point(&scene.objects()[it])) {
            spheres[index].clear();
        }
        return spheres;
    }
    let mut spheres = vec![Vec::new(); count];
    for shape in graphics.shapes() {
        if let ShapeKind::Sphere(index) = shape.kind() {
            spheres[index].push(sphere(index, shape.scale(), shape.color(), shape.is_wireframe()));
        }
    }
    spheres
}

/// Lets spheres share accessors and meshes, so that equal data is written once.
#[derive(Default)]
pub struct SphereMeshCache {
    normals: Option<Index<Accessor>>,
    indices: HashMap<IndexSet, Index<Accessor>>,
    /// The key holds the bits of the radius.
    positions: HashMap<u64, Index<Accessor>>,
    meshes: HashMap<Vec<SphereKey>, Index<Mesh>>,
}

/// A [`SphereAppearance`] with its numbers as bits, so that it can be hashed.
type SphereKey = (u64, [u32; 3], SurfaceStyle);

/// The part of a shape that one primitive draws.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum IndexSet {
    AllFaces,
    /// The faces of the even quarters (0) or of the odd ones (1).
    Quarters(u32),
    Edges,
}

impl SphereMeshCache {
    /// One mesh that holds all of an object's spheres, or `None` if it has none.
    pub fn mesh(
        &mut self,
        document: &mut DocumentBuilder,
        spheres: &[SphereAppearance],
    ) -> Option<Index<Mesh>> {
        if spheres.is_empty() {
            return None;
        }
        let key_of = |sphere: &SphereAppearance| {
            (sphere.radius.to_bits(), sphere.color.map(f32::to_bits), sphere.style)
        };
        let key: Vec<_> = spheres.iter().map(key_of).collect();
        if let Some(&mesh) = self.meshes.get(&key) {
            return Some(mesh);
        }
        let primitives = self.primitives(document, spheres);
        let mesh = document.add_mesh("sphere", primitives);
        self.meshes.insert(key, mesh);
        Some(mesh)
    }

    pub fn primitives(
        &mut self,
        document: &mut DocumentBuilder,
        spheres: &[SphereAppearance],
    ) -> Vec<Primitive> {
        let mut primitives = Vec::new();
        for &SphereAppearance { radius, color, style } in spheres {
            for (set, color) in style.parts(color) {
                primitives.push(self.primitive(document, radius, set, color));
            }
        }
        primitives
    }

    fn primitive(
        &mut self,
        document: &mut DocumentBuilder,
        radius: f64,
        set: IndexSet,
        color: Srgb,
    ) -> Primitive {
        let container = &mut document.container;
        let positions = *self.positions.entry(radius.to_bits()).or_insert_with(|| {
            let positions: Vec<_> =
                unit_sphere_vertices().map(|vertex| container.narrow(vertex * radius)).collect();
            container.add_accessor_with_bounds(&positions, VERTEX_BUFFER)
        });
        let normals = *self.normals.get_or_insert_with(|| {
            let normals: Vec<_> =
                unit_sphere_vertices().map(|vertex| container.narrow(vertex)).collect();
            container.add_accessor(&normals, VERTEX_BUFFER)
        });
        let indices =
            *self.indices.entry(set).or_insert_with(|| container.add_indices(&sphere_indices(set)));
        let mode = if set == IndexSet::Edges { Mode::Lines } else { Mode::Triangles };
        let attributes = [(Semantic::Positions, positions), (Semantic::Normals, normals)];
        primitive(mode, attributes, indices, document.material(color, Sidedness::SingleSided))
    }
}

/// The top pole, then each ring from top to bottom, then the bottom pole.
fn unit_sphere_vertices() -> impl Iterator<Item = DVec3> {
    let rings = (1..STACKS).flat_map(|stack| {
        let (ring_radius, y) = (PI * f64::from(stack) / f64::from(STACKS)).sin_cos();
        (0..SLICES).map(move |slice| {
            let (x, z) = (TAU * f64::from(slice) / f64::from(SLICES)).sin_cos();
            DVec3::new(x * ring_radius, y, z * ring_radius)
        })
    });
    [DVec3::Y].into_iter().chain(rings).chain([DVec3::NEG_Y])
}

fn sphere_indices(set: IndexSet) -> Vec<u32> {
    let vertex = |stack: u32, slice: u32| match stack {
        0 => 0,
        STACKS => 1 + (STACKS - 1) * SLICES,
        _ => 1 + (stack - 1) * SLICES + slice % SLICES,
    };
    let mut indices = Vec::new();
    let quads = (0..STACKS).flat_map(|stack| (0..SLICES).map(move |slice| (stack, slice)));
    for (stack, slice) in quads {
        let [a, b] = [vertex(stack, slice), vertex(stack + 1, slice)];
        let [c, d] = [vertex(stack + 1, slice + 1), vertex(stack, slice + 1)];
        // At a pole two corners of the quad coincide. The filters remove what that degenerates.
        match set {
            IndexSet::Edges => {
                indices.extend([[a, b], [b, c]].iter().filter(|[p, q]| p != q).flatten())
            }
            IndexSet::Quarters(parity) if slice / (SLICES / 4) % 2 != parity => {}
            _ => indices.extend([[b, c, a], [d, a, c]].iter().filter(|[p, q, _]| p != q).flatten()),
        }
    }
    indices
}
