//! The draw list: the primitives of one image, as per-instance vertex data.
//!
//! A draw list does not depend on the camera, so moving the camera uploads nothing but uniforms.
//! The layouts of the instances must match their namesakes in `gpu/shaders/`.

use crate::shape_meshes::ShapeMeshes;
use bytemuck::{Pod, Zeroable};
use glam::{DQuat, DVec3};
use motile_scene::appearance::TubeRing;
use std::{ops::Range, sync::Arc};

/// Red, green and blue, in sRGB.
pub type Color = [u8; 3];

/// The coordinate system of a draw list.
///
/// The GPU works in `f32`. So positions are stored relative to the centre of the scene, in units of
/// its size, and a gate at map coordinates or a solar system in metres keeps full precision. This
/// is rendering relative to centre (Cozzi and Ring 2011, "3D Engine Design for Virtual Globes").
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RenderSpace {
    /// The world position of the origin.
    pub origin: DVec3,
    /// The length of one unit, in metres.
    pub unit: f64,
    /// The world z of the ground, which has the grid and receives the shadows.
    pub ground_z: f64,
}

impl RenderSpace {
    fn point(&self, world: DVec3) -> [f32; 3] {
        ((world - self.origin) / self.unit).as_vec3().to_array()
    }

    fn length(&self, metres: f64) -> f32 {
        (metres / self.unit) as f32
    }

    /// The metres between grid lines: the power of ten that puts 4 to 40 lines across the scene.
    pub(crate) fn grid_spacing(&self) -> f64 {
        10_f64.powf((self.unit / 4.0).log10().floor())
    }
}

/// A sphere or a cube, in render space.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct PosedInstance {
    /// The centre.
    pub center: [f32; 3],
    /// A sphere's radius, or half of a cube's side.
    pub radius: f32,
    /// A unit quaternion.
    pub rotation: [f32; 4],
    /// The base colour.
    pub color: Color,
    /// 255 for a wireframe sphere, else 0. The shader reads it as the colour's alpha.
    pub is_wireframe: u8,
}

/// A box, a cylinder, a capsule or a polyhedron, as an instance of a unit mesh in render space.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ShapeInstance {
    /// Where the mesh's origin is.
    pub origin: [f32; 3],
    /// How far each half of the mesh moves outward along its Z axis, after scaling.
    pub stretch: f32,
    /// A unit quaternion.
    pub rotation: [f32; 4],
    /// The scale along each of the mesh's axes.
    pub scale: [f32; 3],
    /// The base colour.
    pub color: Color,
    /// 255 for darker quarters about the Z axis, else 0. The shader reads it as the colour's alpha.
    pub is_round: u8,
}

/// The `scale` and `stretch` of a [`ShapeInstance`], in metres.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MeshSize {
    pub scale: DVec3,
    pub stretch: f64,
}

impl MeshSize {
    /// Where a point of the unit mesh goes, as `shape_offset` in `shapes.wgsl` computes it.
    pub fn apply(&self, point: DVec3) -> DVec3 {
        point * self.scale + DVec3::Z * point.z.signum() * self.stretch
    }
}

/// A truncated cone without caps, in render space. Equal radii make a cylinder.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ConeInstance {
    /// The x, y, z and radius of each end.
    pub ends: [[f32; 4]; 2],
    /// The base colour.
    pub color: Color,
    /// 255 for no lighting and no shadow, else 0. The shader reads it as the colour's alpha.
    pub is_unlit: u8,
}

/// A piece of a tube, in render space. Consecutive pieces share a ring, so a bend has no gap.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct TubeInstance {
    /// The rings' centres and radii, and the colour.
    pub cone: ConeInstance,
    /// For each ring, the quaternion that turns Z to the tube's direction, in 32,767ths.
    pub frames: [[i16; 4]; 2],
    /// The radius in pixels below which it is not drawn thinner.
    pub min_pixels: f32,
}

/// A two-sided triangle of a smooth surface, in render space.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SurfaceInstance {
    /// Half of a cell of a grid. The cell's diagonal runs from the first vertex to the last.
    pub vertices: [[f32; 3]; 3],
    /// Unit vectors in 127ths. They are on the side from which the vertices run counter-clockwise,
    /// unless the fourth byte is negative.
    pub normals: [[i8; 4]; 3],
    /// The colour of the quarter of the cell at each vertex. The fourth byte is padding.
    pub colors: [[u8; 4]; 3],
}

/// A two-sided triangle, in render space.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct TriangleInstance {
    /// The positions of the vertices.
    pub vertices: [[f32; 3]; 3],
    /// The base colour.
    pub color: Color,
    /// 255 is opaque.
    pub opacity: u8,
}

/// The primitives of one image. The methods take world coordinates, in metres.
#[derive(Clone, Debug)]
pub struct DrawList {
    /// The coordinate system of the instances.
    pub space: RenderSpace,
    /// Solid and wireframe spheres.
    pub spheres: Vec<PosedInstance>,
    /// Cubes, whose +Y face is drawn paler.
    pub cubes: Vec<PosedInstance>,
    /// The shapes of objects, other than spheres.
    pub shapes: Vec<ShapeInstance>,
    /// For each run of `shapes` that share a mesh, the index of that mesh and their own indices.
    pub(crate) shape_runs: Vec<(usize, Range<usize>)>,
    pub(crate) meshes: Arc<ShapeMeshes>,
    /// The width of the blur of the shapes' shadows, in render space.
    pub(crate) shadow_blur: f64,
    /// Cylinders, lines and the parts of arrows.
    pub cones: Vec<ConeInstance>,
    /// Ropes, coils and slack strings.
    pub tubes: Vec<TubeInstance>,
    /// Cloths, and the outsides of lattices.
    pub surfaces: Vec<SurfaceInstance>,
    /// Opaque triangles.
    pub triangles: Vec<TriangleInstance>,
    /// Triangles that are alpha-blended last, in this order, without sorting by depth.
    pub translucent_triangles: Vec<TriangleInstance>,
}

impl DrawList {
    /// An empty list.
    pub fn new(space: RenderSpace) -> Self {
        Self {
            space,
            spheres: Vec::new(),
            cubes: Vec::new(),
            shapes: Vec::new(),
            shape_runs: Vec::new(),
            meshes: Arc::default(),
            shadow_blur: 0.0,
            cones: Vec::new(),
            tubes: Vec::new(),
            surfaces: Vec::new(),
            triangles: Vec::new(),
            translucent_triangles: Vec::new(),
        }
    }

    /// Adds a sphere. `pose` is its centre and its rotation.
    pub fn sphere(&mut self, pose: (DVec3, DQuat), radius: f64, color: Color, is_wireframe: bool) {
        let is_wireframe = if is_wireframe { u8::MAX } else { 0 };
        self.spheres.push(PosedInstance { is_wireframe, ..self.posed(pose, radius, color) });
    }

    /// Adds a cube. `pose` is its centre and its rotation.
    pub fn cube(&mut self, pose: (DVec3, DQuat), half_side: f64, color: Color) {
        self.cubes.push(self.posed(pose, half_side, color));
    }

    /// Adds an instance of one of `meshes`. Consecutive instances of a mesh share a draw call.
    pub(crate) fn shape(
        &mut self,
        mesh: usize,
        (origin, rotation): (DVec3, DQuat),
        size: MeshSize,
        color: Color,
        is_round: bool,
    ) {
        let index = self.shapes.len();
        match self.shape_runs.last_mut() {
            Some((last_mesh, run)) if *last_mesh == mesh => run.end += 1,
            _ => self.shape_runs.push((mesh, index..index + 1)),
        }
        self.shapes.push(ShapeInstance {
            origin: self.space.point(origin),
            stretch: self.space.length(size.stretch),
            rotation: rotation.as_quat().to_array(),
            scale: size.scale.to_array().map(|metres| self.space.length(metres)),
            color,
            is_round: if is_round { u8::MAX } else { 0 },
        });
    }

    /// Adds a cylinder between two points. It is drawn at least a pixel wide, even with radius 0.
    pub fn cylinder(&mut self, [a, b]: [DVec3; 2], radius: f64, color: Color) {
        self.cone([(a, radius), (b, radius)], color);
    }

    /// Adds a cylinder that has no lighting and casts no shadow.
    pub fn unlit_line(&mut self, [a, b]: [DVec3; 2], radius: f64, color: Color) {
        let ends = [self.cone_end(a, radius), self.cone_end(b, radius)];
        self.cones.push(ConeInstance { ends, color, is_unlit: u8::MAX });
    }

    /// Adds an arrow whose shaft has the given radius. A zero `vector` adds nothing.
    pub fn arrow(&mut self, from: DVec3, vector: DVec3, radius: f64, color: Color) {
        let Some(direction) = vector.try_normalize() else { return };
        let head_length = (radius * 8.0).min(vector.length() / 2.0);
        let (tip, head_radius) = (from + vector, head_length * 0.4);
        let head_base = tip - direction * head_length;
        self.cylinder([from, head_base], radius.min(head_radius / 2.0), color);
        // Cones have no caps, so a very flat cone closes the back of the head.
        let cap_apex = head_base - direction * head_length * 0.05;
        self.cone([(cap_apex, 0.0), (head_base, head_radius)], color);
        self.cone([(head_base, head_radius), (tip, 0.0)], color);
    }

    /// Adds the piece of a tube between two rings.
    pub(crate) fn tube_piece(&mut self, rings: [TubeRing; 2], color: Color, min_pixels: f32) {
        let ends = rings.map(|ring| self.cone_end(ring.center, ring.radius));
        let frames = rings.map(|ring| ring.frame.to_array().map(|it| (it * 32767.0) as i16));
        self.tubes.push(TubeInstance {
            cone: ConeInstance { ends, color, is_unlit: 0 },
            frames,
            min_pixels,
        });
    }

    /// Adds a triangle of a smooth surface. Each corner has a position, a unit normal and a colour.
    /// `is_reversed` says that they run clockwise about the normals.
    pub(crate) fn surface(&mut self, corners: [(DVec3, DVec3, Color); 3], is_reversed: bool) {
        let winding = if is_reversed { -1.0 } else { 1.0 };
        let packed = |normal: DVec3| normal.extend(winding).to_array().map(|it| (it * 127.0) as i8);
        self.surfaces.push(SurfaceInstance {
            vertices: corners.map(|(position, ..)| self.space.point(position)),
            normals: corners.map(|(_, normal, _)| packed(normal)),
            colors: corners.map(|(.., [r, g, b])| [r, g, b, 0]),
        });
    }

    /// Adds an opaque triangle.
    pub fn triangle(&mut self, vertices: [DVec3; 3], color: Color) {
        let vertices = vertices.map(|vertex| self.space.point(vertex));
        self.triangles.push(TriangleInstance { vertices, color, opacity: u8::MAX });
    }

    /// Adds an alpha-blended triangle, which casts no shadow.
    pub fn translucent_triangle(&mut self, vertices: [DVec3; 3], color: Color, opacity: u8) {
        let vertices = vertices.map(|vertex| self.space.point(vertex));
        self.translucent_triangles.push(TriangleInstance { vertices, color, opacity });
    }

    fn cone(&mut self, ends: [(DVec3, f64); 2], color: Color) {
        let ends = ends.map(|(center, radius)| self.cone_end(center, radius));
        self.cones.push(ConeInstance { ends, color, is_unlit: 0 });
    }

    fn cone_end(&self, center: DVec3, radius: f64) -> [f32; 4] {
        let [x, y, z] = self.space.point(center);
        [x, y, z, self.space.length(radius)]
    }

    fn posed(
        &self,
        (center, rotation): (DVec3, DQuat),
        radius: f64,
        color: Color,
    ) -> PosedInstance {
        PosedInstance {
            center: self.space.point(center),
            radius: self.space.length(radius),
            rotation: rotation.as_quat().to_array(),
            color,
            is_wireframe: 0,
        }
    }
}
