//! Builds the draw list of one instant, from a stage's state and its scene's style.

mod joints;
mod lines;
mod soft_bodies;
#[cfg(test)]
mod tests;
mod tubes;

pub use joints::JointPose;

use crate::camera::{OrbitCamera, PerspectiveCamera};
use crate::draw_list::DrawList;
use crate::metrics::strain;
use crate::style::{LineStyle, ObjectGlyph, SceneStyle, SolidParts, SolidStyle, palette};
use glam::{DQuat, DVec3};
use motile_scene::appearance::RouteLook;
use motile_scene::{ObjectState, Stage};
use std::{borrow::Cow, sync::Arc};

const WALL_OPACITY: u8 = 70;

/// All that is needed to draw one instant and to pick in it, with no reference to the stage.
#[derive(Debug)]
pub struct RenderFrame {
    /// The style that it was built with.
    pub style: Arc<SceneStyle>,
    /// The primitives to draw.
    pub draw_list: Arc<DrawList>,
    /// The position of each object.
    pub positions: Vec<DVec3>,
    /// The rotation of each object of [`SceneStyle::solids`], in that order.
    pub solid_rotations: Vec<DQuat>,
    /// The strain of each connection, or `None` if it is broken.
    pub strains: Vec<Option<f32>>,
    /// The pose of each of [`SceneStyle::joints`], or `None` if it is broken.
    pub joints: Vec<Option<JointPose>>,
    /// The centre line of each of the style's routes.
    route_paths: Vec<Vec<DVec3>>,
    /// The pose of the object on which the camera is mounted, or else the identity.
    camera_mount: (DVec3, DQuat),
}

impl RenderFrame {
    /// Builds the frame of the stage's present state. `draw_extras` may add more, such as trails.
    ///
    /// # Panics
    /// It may panic if `style` belongs to another scene.
    pub fn new(
        style: &Arc<SceneStyle>,
        stage: &Stage,
        draw_extras: impl FnOnce(&mut DrawList),
    ) -> Self {
        let states: Vec<_> = stage.objects().map(|(_, state)| state).collect();
        let positions: Vec<_> = states.iter().map(|state| state.position).collect();
        let strains: Vec<_> = (stage.connections())
            .map(|(_, state)| (!state.is_broken).then(|| strain(&state) as f32))
            .collect();

        let mut list = DrawList::new(style.extent.render_space());
        draw_objects(&mut list, style, &states);
        draw_solids(&mut list, style, &states);
        draw_arrows(&mut list, style, &states);
        let joints = joints::draw(&mut list, style, stage, &states);
        let route_paths = lines::draw(&mut list, style, stage, &states, &strains);
        for body in &style.soft_bodies {
            soft_bodies::draw(&mut list, body, &positions, &strains);
        }
        draw_triangles(&mut list, style, &positions, &strains);
        draw_walls(&mut list, style);
        draw_extras(&mut list);

        let camera_mount = style.camera.mount().map(|index| pose(&states[index]));
        Self {
            style: Arc::clone(style),
            draw_list: Arc::new(list),
            positions,
            solid_rotations: style.solids.iter().map(|it| states[it.object].quaternion()).collect(),
            strains,
            joints,
            route_paths,
            camera_mount: camera_mount.unwrap_or_default(),
        }
    }

    /// An object's style and its rotation, if it is one of [`SceneStyle::solids`].
    pub fn solid(&self, object: usize) -> Option<(&SolidStyle, DQuat)> {
        let index = self.style.solids.binary_search_by_key(&object, |solid| solid.object).ok()?;
        Some((&self.style.solids[index], self.solid_rotations[index]))
    }

    /// The points that one of [`SceneStyle::lines`] runs through, and its radius about them. For a
    /// coil, these are its axis and its outer radius.
    pub fn line_path(&self, line: &LineStyle) -> (Cow<'_, [DVec3]>, f64) {
        match line.route {
            None => (line.ends.map(|end| self.positions[end]).to_vec().into(), line.radius),
            Some(route) => {
                let radius = match self.style.routes[route].look {
                    RouteLook::Coil(coil) if line.radius > 0.0 => coil.radius,
                    _ => line.radius,
                };
                (Cow::Borrowed(&self.route_paths[route]), radius)
            }
        }
    }

    /// The camera in world space, for an image whose width is `aspect` times its height. If the
    /// scene mounts its camera on an object, `orbit` is in that object's local space.
    pub fn world_camera(&self, orbit: &OrbitCamera, aspect: f64) -> PerspectiveCamera {
        let (local, (position, rotation)) = (orbit.perspective(aspect), self.camera_mount);
        PerspectiveCamera {
            eye: position + rotation * local.eye,
            rotation: rotation * local.rotation,
            ..local
        }
    }
}

fn pose(state: &ObjectState) -> (DVec3, DQuat) {
    (state.position, state.quaternion())
}

fn draw_objects(list: &mut DrawList, style: &SceneStyle, states: &[ObjectState]) {
    for object in &style.objects {
        let (pose, radius, color) = (pose(&states[object.object]), object.radius, object.color);
        match object.glyph {
            ObjectGlyph::Sphere => list.sphere(pose, radius, color, false),
            ObjectGlyph::WireframeSphere => list.sphere(pose, radius, color, true),
            ObjectGlyph::Marker => list.cube(pose, radius * 0.8, color),
        }
    }
}

fn draw_solids(list: &mut DrawList, style: &SceneStyle, states: &[ObjectState]) {
    let SolidParts { parts, meshes, is_wireframe, buildings, .. } = &style.solid_parts;
    (list.meshes, list.shadow_blur) = (Arc::clone(meshes), style.extent.shadow_blur());
    // The map is solid even in a wireframe, because every edge of a town would hide the objects.
    for part in buildings {
        list.shape(part.mesh, part.pose, part.size, part.color, false);
    }
    for part in parts {
        let (position, rotation) = pose(&states[part.object]);
        let pose = (position + rotation * part.position, rotation * part.rotation);
        match part.mesh {
            None => list.sphere(pose, part.size.scale.x, part.color, *is_wireframe),
            Some(mesh) if *is_wireframe => {
                for wire in meshes.wires(mesh) {
                    let ends = wire.map(|end| pose.0 + pose.1 * part.size.apply(end));
                    list.cylinder(ends, 0.0, part.color);
                }
            }
            Some(mesh) => list.shape(mesh, pose, part.size, part.color, part.is_round),
        }
    }
}

fn draw_arrows(list: &mut DrawList, style: &SceneStyle, states: &[ObjectState]) {
    for arrow in &style.arrows {
        let state = &states[arrow.object];
        let vector = if arrow.shows_force { state.force } else { state.velocity };
        list.arrow(state.position, vector * arrow.scale, arrow.radius, arrow.color);
    }
}

fn draw_triangles(
    list: &mut DrawList,
    style: &SceneStyle,
    positions: &[DVec3],
    strains: &[Option<f32>],
) {
    for triangle in &style.triangles {
        let has_broken_edge = triangle.edges.iter().flatten().any(|&edge| strains[edge].is_none());
        if has_broken_edge {
            continue;
        }
        let corners = triangle.corners.map(|corner| positions[corner]);
        let centroid = corners.iter().sum::<DVec3>() / 3.0;
        let [a, b, c] = corners.map(|corner| centroid.lerp(corner, triangle.scale));
        if triangle.is_wireframe {
            for edge in [[a, b], [b, c], [c, a]] {
                list.cylinder(edge, 0.0, triangle.color);
            }
        } else {
            list.triangle([a, b, c], triangle.color);
        }
    }
}

/// Draws each wall as a triangle fan with an outline.
fn draw_walls(list: &mut DrawList, style: &SceneStyle) {
    for polygon in &style.walls {
        debug_assert!(polygon.len() >= 3, "a degenerate wall");
        for pair in polygon[1..].windows(2) {
            list.translucent_triangle([polygon[0], pair[0], pair[1]], palette::WALL, WALL_OPACITY);
        }
        for (&from, &to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            list.unlit_line([from, to], 0.0, palette::WALL_EDGE);
        }
    }
}
