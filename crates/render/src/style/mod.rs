//! The style of a scene: its `graphics` block, with defaults for every size and colour that the
//! block leaves out.

mod map;
mod mechanisms;
pub mod palette;
mod soft_bodies;
mod solids;
mod walls;

pub use mechanisms::JointStyle;
pub use soft_bodies::SoftBodyStyle;
pub use solids::SolidStyle;
pub(crate) use solids::{FittingOwner, SolidParts};

use crate::draw_list::Color;
use crate::metrics::{is_inextensible, solid_shape};
use crate::prepass::SceneExtent;
use glam::DVec3;
use mechanisms::Mechanisms;
use motile_scene::appearance::{self, Route, RouteLook, STRING_SCALE};
use motile_scene::{Camera, Collider, Connection, MapRegion, Object, Scene, Shape, ShapeKind};
use std::collections::HashMap;

/// Everything about a scene's appearance that does not change while it runs.
///
/// Indices are those of the scene's objects and connections, and sizes are in metres.
#[derive(Debug)]
pub struct SceneStyle {
    /// The result of the prepass.
    pub extent: SceneExtent,
    /// The scene's `camera` block.
    pub camera: Camera,
    /// The image size in pixels that the scene's `window` asks for.
    pub window_size: Option<[u32; 2]>,
    /// Whether the scene asks for trails.
    pub has_trails: bool,
    /// Whether physics moves any object.
    pub has_free_objects: bool,
    /// The spheres and markers.
    pub objects: Vec<ObjectStyle>,
    /// The objects of every other shape, in the scene's order.
    pub solids: Vec<SolidStyle>,
    pub(crate) solid_parts: SolidParts,
    /// The connections and `line` shapes.
    pub lines: Vec<LineStyle>,
    /// The paths of the lines that are not straight between two positions.
    pub(crate) routes: Vec<Route>,
    /// One for each of the scene's joints, or none if the scene lists its shapes.
    pub joints: Vec<JointStyle>,
    /// The ropes, cloths and lattices that are drawn smooth.
    pub soft_bodies: Vec<SoftBodyStyle>,
    /// Whether those are drawn as objects and connections instead.
    pub shows_mesh: bool,
    /// Whether any line is coloured by its strain, and whether any is by its force.
    pub has_load_colors: [bool; 2],
    /// The `triangle` shapes.
    pub triangles: Vec<TriangleStyle>,
    /// The `vector` shapes.
    pub arrows: Vec<ArrowStyle>,
    /// Convex polygons that stand for the planes other than floors.
    pub(crate) walls: Vec<Vec<DVec3>>,
    pub(crate) map: Option<MapRegion>,
}

/// A sphere or a marker that is drawn at an object.
#[derive(Debug)]
pub struct ObjectStyle {
    /// The object's index.
    pub object: usize,
    /// The drawn radius, which may differ from the object's.
    pub radius: f64,
    pub(crate) color: Color,
    pub(crate) glyph: ObjectGlyph,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ObjectGlyph {
    Sphere,
    WireframeSphere,
    /// A small cube, for an object of radius 0.
    Marker,
}

/// A bar, a coil or a string that is drawn between two objects.
#[derive(Debug)]
pub struct LineStyle {
    /// The indices of the two objects.
    pub ends: [usize; 2],
    /// The connection between them, if any. The line vanishes when it breaks.
    pub connection: Option<usize>,
    /// A radius of 0 gives a line that is about a pixel wide.
    pub radius: f64,
    pub(crate) color: LineColor,
    /// An index into the style's routes.
    pub(crate) route: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum LineColor {
    Plain(Color),
    ByStrain,
    ByForce,
}

impl LineColor {
    fn by_load(connection: &Connection) -> Self {
        if is_inextensible(connection) { Self::ByForce } else { Self::ByStrain }
    }
}

/// A triangle that is drawn between three objects.
#[derive(Debug)]
pub struct TriangleStyle {
    /// The indices of the three objects.
    pub corners: [usize; 3],
    /// The connections along the edges. The triangle vanishes when any of them breaks.
    pub(crate) edges: [Option<usize>; 3],
    /// The scale about the centroid.
    pub(crate) scale: f64,
    pub(crate) color: Color,
    pub(crate) is_wireframe: bool,
}

/// An arrow that shows an object's velocity or the force on it.
#[derive(Debug)]
pub struct ArrowStyle {
    /// The object's index.
    pub object: usize,
    pub(crate) shows_force: bool,
    /// The length in metres for each m/s or newton.
    pub(crate) scale: f64,
    pub(crate) radius: f64,
    pub(crate) color: Color,
}

impl SceneStyle {
    /// The style of `scene`, whose prepass gave `extent`.
    pub fn new(scene: &Scene, extent: SceneExtent) -> Self {
        Self::with_mesh(scene, extent, false)
    }

    /// As [`new`](Self::new). With `shows_mesh`, no rope, cloth or lattice is drawn smooth.
    pub fn with_mesh(scene: &Scene, extent: SceneExtent, shows_mesh: bool) -> Self {
        let graphics = scene.graphics();
        let Mechanisms { routes, joints, fittings } = Mechanisms::new(scene, extent.size());
        let (solids, solid_parts) = solids::styles(scene, &extent, fittings);
        let smooth_bodies = appearance::smooth_bodies(scene).filter(|_| !shows_mesh);
        let mut style = Self {
            solids,
            solid_parts,
            walls: walls::polygons(scene.planes(), &extent),
            map: scene.map().cloned(),
            extent,
            camera: graphics.camera().clone(),
            window_size: graphics.window(),
            has_trails: graphics.has_trails(),
            has_free_objects: scene.objects().iter().any(Object::is_free),
            objects: Vec::new(),
            lines: Vec::new(),
            routes,
            joints,
            soft_bodies: smooth_bodies.map(|body| SoftBodyStyle::new(scene, body)).collect(),
            shows_mesh,
            has_load_colors: [false; 2],
            triangles: Vec::new(),
            arrows: Vec::new(),
        };
        if graphics.draws_everything() {
            style.add_all_objects_and_connections(scene);
        }
        if !graphics.shapes().is_empty() {
            let pairs = scene.connections().iter().map(|connection| sorted(connection.ends()));
            let connections_by_ends = pairs.zip(0..).collect();
            for shape in graphics.shapes() {
                style.add_shape(scene, shape, &connections_by_ends);
            }
        }
        style.has_load_colors = [LineColor::ByStrain, LineColor::ByForce]
            .map(|color| style.lines.iter().any(|line| line.color == color));
        style
    }

    /// The smooth body that has the object with this index.
    pub fn soft_body_of(&self, object: usize) -> Option<&SoftBodyStyle> {
        let index = self.soft_bodies.partition_point(|body| body.objects.end <= object);
        self.soft_bodies.get(index).filter(|body| body.objects.contains(&object))
    }

    fn add_all_objects_and_connections(&mut self, scene: &Scene) {
        let is_wireframe = scene.graphics().is_wireframe();
        let objects = scene.objects().iter().enumerate().filter(|&(index, object)| {
            let is_hidden = appearance::is_point(object) && self.soft_body_of(index).is_some();
            solid_shape(object).is_none() && !is_hidden
        });
        self.objects =
            objects.map(|(index, object)| self.object_style(index, object, is_wireframe)).collect();
        for (index, connection) in scene.connections().iter().enumerate() {
            let ends = connection.ends();
            if self.soft_body_of(ends[0]).is_some_and(|body| body.connections.contains(&index)) {
                continue;
            }
            let route = self.routes.binary_search_by_key(&index, |route| route.connection).ok();
            let bar_radius = self.line_radius(scene, ends, is_wireframe);
            let radius = match route.map(|route| self.routes[route].look) {
                Some(RouteLook::Coil(coil)) if bar_radius > 0.0 => coil.wire_radius(),
                _ if route.is_some() && connection.is_rope() => STRING_SCALE * bar_radius,
                _ => bar_radius,
            };
            let color = LineColor::by_load(connection);
            self.lines.push(LineStyle { ends, connection: Some(index), radius, color, route });
        }
    }

    fn add_shape(
        &mut self,
        scene: &Scene,
        shape: &Shape,
        connections_by_ends: &HashMap<[usize; 2], usize>,
    ) {
        let (scale, is_wireframe) = (shape.scale(), shape.is_wireframe());
        let color = shape.color().map(palette::from_normalized);
        let connection_between = |ends| connections_by_ends.get(&sorted(ends)).copied();
        match shape.kind() {
            ShapeKind::Sphere(index) => {
                let default = self.object_style(index, &scene.objects()[index], is_wireframe);
                let color = color.unwrap_or(default.color);
                self.objects.push(ObjectStyle { radius: default.radius * scale, color, ..default });
            }
            ShapeKind::Line(ends) => {
                let radius = self.line_radius(scene, ends, is_wireframe) * scale;
                let connection = connection_between(ends);
                let by_load = connection.map_or(LineColor::Plain(palette::UNSTRAINED), |index| {
                    LineColor::by_load(&scene.connections()[index])
                });
                let color = color.map_or(by_load, LineColor::Plain);
                self.lines.push(LineStyle { ends, connection, radius, color, route: None });
            }
            ShapeKind::Triangle(corners @ [a, b, c]) => {
                let edges = [[a, b], [b, c], [c, a]].map(connection_between);
                let color = color.unwrap_or_else(|| palette::object_color(&scene.objects()[a]));
                self.triangles.push(TriangleStyle { corners, edges, scale, color, is_wireframe });
            }
            kind @ (ShapeKind::Velocity(object) | ShapeKind::Force(object)) => {
                let shows_force = matches!(kind, ShapeKind::Force(_));
                let default_color = if shows_force { palette::FORCE } else { palette::VELOCITY };
                let color = color.unwrap_or(default_color);
                let radius = self.extent.size() * if is_wireframe { 0.0015 } else { 0.004 };
                self.arrows.push(ArrowStyle { object, shows_force, scale, radius, color });
            }
            // `ShapeKind` is non-exhaustive, so the compiler does not report a kind that is
            // missing.
            kind => debug_assert!(false, "no style for {kind:?}"),
        }
    }

    fn object_style(&self, index: usize, object: &Object, is_wireframe: bool) -> ObjectStyle {
        let glyph = match (is_wireframe, object.radius()) {
            (true, _) => ObjectGlyph::WireframeSphere,
            (false, 0.0) => ObjectGlyph::Marker,
            (false, _) => ObjectGlyph::Sphere,
        };
        let (radius, color) = (self.drawn_radius(object), palette::object_color(object));
        ObjectStyle { object: index, radius, color, glyph }
    }

    fn drawn_radius(&self, object: &Object) -> f64 {
        if object.radius() > 0.0 { object.radius() } else { self.extent.marker_radius }
    }

    /// A line is thin compared with its two objects, the typical connection and the whole scene.
    fn line_radius(&self, scene: &Scene, ends: [usize; 2], is_wireframe: bool) -> f64 {
        let [a, b] = ends.map(|end| &scene.objects()[end]).map(|object| {
            match solid_shape(object).map(Collider::bounds) {
                Some([min, max]) => (max - min).min_element() / 2.0,
                None => self.drawn_radius(object),
            }
        });
        let max_radius = (0.035 * self.extent.median_rest_length).min(0.004 * self.extent.size());
        // A cylinder that ends at the camera would fill the image.
        let object_at_eye = self.camera.mount().filter(|_| self.camera.position().is_none());
        let is_hairline = is_wireframe || object_at_eye.is_some_and(|index| ends.contains(&index));
        if is_hairline { 0.0 } else { (0.3 * a.min(b)).min(max_radius) }
    }
}

fn sorted([a, b]: [usize; 2]) -> [usize; 2] {
    [a.min(b), a.max(b)]
}
