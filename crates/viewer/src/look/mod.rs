//! What to draw of a scene: its `graphics` block, with a choice made for all that it leaves out.

mod extent;
mod frame;
pub mod palette;
mod survey;
#[cfg(test)]
pub mod tests;
mod trails;
mod walls;

pub use extent::Extent;
pub use frame::Frame;
pub use survey::{FULL_BUDGET, Survey, steps_per_slice, strain};

pub use trails::{Trails, draw_trail};

use crate::drawing::Color;
use glam::DVec3;
use motile_scene::{Object, Scene, Shape, ShapeKind};
use std::collections::HashMap;

/// It holds all that does not change while a scene runs. Indices are the scene's, and sizes are in
/// metres.
#[derive(Debug)]
pub struct Look {
    pub extent: Extent,
    pub camera: motile_scene::Camera,
    pub window: Option<[u32; 2]>,
    pub has_trails: bool,
    pub has_free_objects: bool,
    pub balls: Vec<Ball>,
    pub lines: Vec<Line>,
    pub triangles: Vec<Triangle>,
    pub arrows: Vec<Arrow>,
    walls: Vec<Vec<DVec3>>,
}

#[derive(Debug)]
pub struct Ball {
    pub object: usize,
    pub radius: f64,
    color: Color,
    form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Form {
    Sphere,
    Wireframe,
    /// A cube, for an object of radius 0.
    Marker,
}

#[derive(Debug)]
pub struct Line {
    pub ends: [usize; 2],
    /// The line goes when this breaks.
    pub connection: Option<usize>,
    pub radius: f64,
    /// `None` to go by the strain.
    color: Option<Color>,
}

#[derive(Debug)]
pub struct Triangle {
    pub corners: [usize; 3],
    /// The connections along its edges. It goes when any of them breaks.
    edges: [Option<usize>; 3],
    scale: f64,
    color: Color,
    is_wireframe: bool,
}

#[derive(Debug)]
pub struct Arrow {
    pub object: usize,
    shows_force: bool,
    scale: f64,
    radius: f64,
    color: Color,
}

impl Look {
    pub fn new(scene: &Scene, extent: Extent) -> Self {
        let graphics = scene.graphics();
        let mut look = Self {
            walls: walls::outlines(scene.planes(), &extent),
            extent,
            camera: graphics.camera().clone(),
            window: graphics.window(),
            has_trails: graphics.has_trails(),
            has_free_objects: scene.objects().iter().any(Object::is_free),
            balls: Vec::new(),
            lines: Vec::new(),
            triangles: Vec::new(),
            arrows: Vec::new(),
        };
        if graphics.draws_everything() {
            look.add_everything(scene);
        }
        if !graphics.shapes().is_empty() {
            let pairs = scene.connections().iter().map(|connection| sorted(connection.ends()));
            let connections = pairs.zip(0..).collect();
            graphics.shapes().iter().for_each(|shape| look.add_shape(scene, shape, &connections));
        }
        look
    }

    fn add_everything(&mut self, scene: &Scene) {
        let is_wireframe = scene.graphics().is_wireframe();
        let objects = scene.objects().iter().enumerate();
        self.balls = objects.map(|(index, it)| self.ball(index, it, is_wireframe)).collect();
        for (index, ends) in scene.connections().iter().map(|it| it.ends()).enumerate() {
            let radius = self.line_radius(scene, ends, is_wireframe);
            self.lines.push(Line { ends, connection: Some(index), radius, color: None });
        }
    }

    fn add_shape(
        &mut self,
        scene: &Scene,
        shape: &Shape,
        connections: &HashMap<[usize; 2], usize>,
    ) {
        let (scale, is_wireframe) = (shape.scale(), shape.is_wireframe());
        let color = shape.color().map(palette::from_unit);
        let between = |ends| connections.get(&sorted(ends)).copied();
        match shape.kind() {
            ShapeKind::Sphere(index) => {
                let ball = self.ball(index, &scene.objects()[index], is_wireframe);
                let color = color.unwrap_or(ball.color);
                self.balls.push(Ball { radius: ball.radius * scale, color, ..ball });
            }
            ShapeKind::Line(ends) => {
                let radius = self.line_radius(scene, ends, is_wireframe) * scale;
                self.lines.push(Line { ends, connection: between(ends), radius, color });
            }
            ShapeKind::Triangle(corners @ [a, b, c]) => {
                let edges = [[a, b], [b, c], [c, a]].map(between);
                let color = color.unwrap_or_else(|| palette::of_object(&scene.objects()[a]));
                self.triangles.push(Triangle { corners, edges, scale, color, is_wireframe });
            }
            kind @ (ShapeKind::Velocity(object) | ShapeKind::Force(object)) => {
                let shows_force = matches!(kind, ShapeKind::Force(_));
                let usual = if shows_force { palette::FORCE } else { palette::VELOCITY };
                let radius = self.extent.size() * if is_wireframe { 0.0015 } else { 0.004 };
                let color = color.unwrap_or(usual);
                self.arrows.push(Arrow { object, shows_force, scale, radius, color });
            }
            _ => {}
        }
    }

    fn ball(&self, index: usize, object: &Object, is_wireframe: bool) -> Ball {
        let form = match (is_wireframe, object.radius()) {
            (true, _) => Form::Wireframe,
            (false, 0.0) => Form::Marker,
            (false, _) => Form::Sphere,
        };
        Ball { object: index, radius: self.radius(object), color: palette::of_object(object), form }
    }

    fn radius(&self, object: &Object) -> f64 {
        if object.radius() > 0.0 { object.radius() } else { self.extent.marker_radius }
    }

    /// Thin beside its objects, its neighbours and the whole scene.
    fn line_radius(&self, scene: &Scene, ends: [usize; 2], is_wireframe: bool) -> f64 {
        let [a, b] = ends.map(|end| self.radius(&scene.objects()[end]));
        let most = (0.035 * self.extent.usual_length).min(0.004 * self.extent.size());
        // A rod that ends at the eye would fill the picture.
        let eye = self.camera.mount().filter(|_| self.camera.position().is_none());
        let is_hair = is_wireframe || eye.is_some_and(|eye| ends.contains(&eye));
        if is_hair { 0.0 } else { (0.3 * a.min(b)).min(most) }
    }
}

fn sorted([a, b]: [usize; 2]) -> [usize; 2] {
    [a.min(b), a.max(b)]
}
