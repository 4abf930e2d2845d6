//! A scene at one instant, drawn.

use super::{Form, Look, palette, strain};
use crate::camera::{Lens, Orbit};
use crate::drawing::Drawing;
use glam::{DQuat, DVec3};
use motile_scene::{ObjectState, Stage};
use std::sync::Arc;

const WALL_OPACITY: u8 = 70;

#[derive(Debug)]
pub struct Frame {
    pub look: Arc<Look>,
    pub drawing: Arc<Drawing>,
    /// One for each object.
    pub positions: Vec<DVec3>,
    /// One for each connection: `None` once it is broken.
    pub strains: Vec<Option<f32>>,
    /// The pose of the object that carries the camera, if any does.
    camera_mount: (DVec3, DQuat),
}

impl Frame {
    /// `look` must be of the stage's scene. `add` may draw more.
    pub fn new(look: &Arc<Look>, stage: &Stage, add: impl FnOnce(&mut Drawing)) -> Self {
        let states: Vec<_> = stage.objects().map(|(_, state)| state).collect();
        let positions: Vec<_> = states.iter().map(|state| state.position).collect();
        let strains =
            stage.connections().map(|(_, it)| (!it.is_broken).then(|| strain(&it) as f32));
        let strains: Vec<_> = strains.collect();

        let mut drawing = Drawing::new(look.extent.setting());
        look.draw_objects(&mut drawing, &states);
        look.draw_spans(&mut drawing, &positions, &strains);
        look.draw_walls(&mut drawing);
        add(&mut drawing);
        let camera_mount = look.camera.mount().map(|it| pose(&states[it])).unwrap_or_default();
        Self {
            look: Arc::clone(look),
            drawing: Arc::new(drawing),
            positions,
            strains,
            camera_mount,
        }
    }

    /// The camera in the world's axes, for a picture whose width is `aspect` times its height.
    pub fn lens(&self, orbit: &Orbit, aspect: f64) -> Lens {
        let (own, (position, rotation)) = (orbit.lens(aspect), self.camera_mount);
        Lens { eye: position + rotation * own.eye, rotation: rotation * own.rotation, ..own }
    }
}

fn pose(state: &ObjectState) -> (DVec3, DQuat) {
    (state.position, state.quaternion())
}

impl Look {
    fn draw_objects(&self, drawing: &mut Drawing, states: &[ObjectState]) {
        for ball in &self.balls {
            let at = pose(&states[ball.object]);
            match ball.form {
                Form::Marker => drawing.cube(at, ball.radius * 0.8, ball.color),
                form => drawing.sphere(at, ball.radius, ball.color, form == Form::Wireframe),
            }
        }
        for arrow in &self.arrows {
            let state = &states[arrow.object];
            let vector = if arrow.shows_force { state.force } else { state.velocity };
            drawing.arrow(state.position, vector * arrow.scale, arrow.radius, arrow.color);
        }
    }

    fn draw_spans(&self, drawing: &mut Drawing, positions: &[DVec3], strains: &[Option<f32>]) {
        for line in &self.lines {
            let Some(strain) = line.connection.map_or(Some(0.0), |it| strains[it]) else {
                continue;
            };
            let by_strain = || palette::of_strain(f64::from(strain) / self.extent.full_strain);
            let ends = line.ends.map(|end| positions[end]);
            drawing.rod(ends, line.radius, line.color.unwrap_or_else(by_strain));
        }
        for triangle in &self.triangles {
            if triangle.edges.iter().flatten().any(|&edge| strains[edge].is_none()) {
                continue;
            }
            let corners = triangle.corners.map(|corner| positions[corner]);
            let middle = corners.iter().sum::<DVec3>() / 3.0;
            let [a, b, c] = corners.map(|corner| middle.lerp(corner, triangle.scale));
            if triangle.is_wireframe {
                for edge in [[a, b], [b, c], [c, a]] {
                    drawing.rod(edge, 0.0, triangle.color);
                }
            } else {
                drawing.face([a, b, c], triangle.color);
            }
        }
    }

    fn draw_walls(&self, drawing: &mut Drawing) {
        for outline in &self.walls {
            for pair in outline[1..].windows(2) {
                drawing.pane([outline[0], pair[0], pair[1]], palette::WALL, WALL_OPACITY);
            }
            for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
                drawing.stroke([from, to], 0.0, palette::WALL_EDGE);
            }
        }
    }
}
