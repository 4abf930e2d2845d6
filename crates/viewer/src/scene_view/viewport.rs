//! The 3D viewport of a scene: its camera, selecting by click, and dragging objects.

use super::picking::ScreenProjection;
use crate::playback::{DragTarget, PlaybackCommand, Selection};
use crate::widgets::camera_controls;
use crate::widgets::viewport_renderer::{ViewportRenderer, aspect_ratio, size_in_pixels};
use eframe::egui::{self, Color32, PointerButton, Pos2, Rect, Response, Sense, Stroke, Ui};
use glam::DVec3;
use motile_math::mesh::box_corners;
use motile_render::{OrbitCamera, RenderFrame, SceneStyle, fit_camera, scene_camera};
use motile_scene::Camera;
use std::sync::Arc;

const HIGHLIGHT: Color32 = Color32::from_rgb(255, 190, 0);
/// The length of the line along a selected joint's axis, as a fraction of the scene's size.
const AXIS_HIGHLIGHT_LENGTH: f64 = 0.3;
/// The time constant, in seconds, of the camera's exponential approach to the scene's own camera.
const CAMERA_SMOOTHING_TIME: f64 = 0.12;

#[derive(Default)]
pub struct Viewport {
    /// It is `None` until the first frame has been shown.
    pub camera: Option<OrbitCamera>,
    /// Whether the user has moved the camera. If not, it follows the scene's own camera.
    pub has_user_camera: bool,
    pub left_button_drags_objects: bool,
    pub size_in_pixels: [u32; 2],
    scene_camera: Option<CachedSceneCamera>,
    /// A size in pixels that the scene asks for, to which the window is yet to be resized.
    pending_size: Option<[u32; 2]>,
    drag: Option<ObjectDrag>,
}

/// The result of [`scene_camera`], with its arguments.
struct CachedSceneCamera {
    camera: OrbitCamera,
    style: Arc<SceneStyle>,
    aspect: f64,
}

/// An object is dragged in a plane parallel to the screen, at the depth where it was grabbed.
struct ObjectDrag {
    object: usize,
    depth: f64,
    /// The point by which a free shape is pulled, in its own coordinates.
    anchor: Option<DVec3>,
    /// From the point under the pointer to the anchor, or to the object's position if it has none.
    grab_offset: DVec3,
    /// The target that was last sent to playback.
    sent_target: Option<DVec3>,
}

impl ObjectDrag {
    /// Grabs what is under the pointer. A huge floor counts as empty space, where a drag pans.
    fn grab(screen: &ScreenProjection, frame: &RenderFrame, pointer: Pos2) -> Option<Self> {
        let object = screen.pick_object(frame, pointer)?;
        let (position, solid) = (frame.positions[object], frame.solid(object));
        if solid.is_some_and(|(solid, _)| solid.is_backdrop) {
            return None;
        }
        let hit = screen.cast_ray(frame, pointer).filter(|hit| hit.object == object);
        let depth = match hit {
            Some(hit) => hit.depth,
            None => screen.project_sphere(position, 0.0)?.depth,
        };
        let is_free_shape = solid.is_some_and(|(solid, _)| solid.is_free);
        let anchor = is_free_shape.then(|| hit.map_or(DVec3::ZERO, |hit| hit.local_point));
        let grab_offset = match (anchor, hit) {
            (Some(_), Some(_)) => DVec3::ZERO,
            _ => position - screen.unproject(pointer, depth),
        };
        Some(Self { object, depth, anchor, grab_offset, sent_target: None })
    }
}

impl Viewport {
    /// The user's camera survives a reload, unless the `camera` block was edited. If the scene has
    /// moved elsewhere, the camera keeps its rotation and is fitted again.
    pub fn on_scene_loaded(&mut self, old: Option<&SceneStyle>, new: &SceneStyle) {
        self.drag = None;
        self.has_user_camera &= old.is_some_and(|old| old.camera == new.camera);
        if let (Some(old), Some(camera), Some(cached)) = (old, &mut self.camera, &self.scene_camera)
            && self.has_user_camera
            && new.camera == Camera::default()
            && !new.extent.is_similar_to(&old.extent)
        {
            *camera = fit_camera(&new.extent, camera.rotation, None, cached.aspect, camera.up);
        }
        if old.map(|old| old.window_size) != Some(new.window_size) {
            self.pending_size = new.window_size;
        }
    }

    /// Fills the rest of `ui`. Returns a command if the user has dragged or released an object.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        renderer: &mut dyn ViewportRenderer,
        frame: &RenderFrame,
        selection: &mut Option<Selection>,
        has_keyboard: bool,
    ) -> Option<PlaybackCommand> {
        let response =
            ui.allocate_rect(ui.available_rect_before_wrap(), Sense::CLICK | Sense::DRAG);
        let (rect, aspect) = (response.rect, aspect_ratio(response.rect));
        self.size_in_pixels = size_in_pixels(ui, rect);
        self.resize_window_if_pending(ui, rect);
        let mut camera = self.smoothed_camera(ui, &frame.style, aspect);
        let screen = ScreenProjection { camera: frame.world_camera(&camera, aspect), rect };

        let command = self.update_drag(&response, &screen, frame);
        if let Some(drag) = &self.drag {
            *selection = Some(Selection::Object(drag.object));
            ui.set_cursor_icon(egui::CursorIcon::Grabbing);
        } else if command.is_none() {
            if response.clicked() {
                let pointer = response.interact_pointer_pos();
                *selection = pointer.and_then(|pointer| screen.pick(frame, pointer));
            }
            let before = camera;
            camera_controls::update(
                &mut camera,
                &response,
                has_keyboard,
                frame.style.extent.size(),
            );
            self.has_user_camera |= camera != before;
        }
        self.camera = Some(camera);

        let screen = ScreenProjection { camera: frame.world_camera(&camera, aspect), rect };
        renderer.show(ui, egui::Id::unique("scene"), rect, &frame.draw_list, screen.camera);
        if let Some(selection) = *selection {
            paint_highlight(&ui.painter_at(rect), &screen, frame, selection);
        }
        command
    }

    /// Resizes the window so that the viewport gets the size that the scene asks for.
    fn resize_window_if_pending(&mut self, ui: &Ui, rect: Rect) {
        // egui's panels reach their final sizes only in their second frame.
        let is_laid_out = self.camera.is_some();
        if is_laid_out && let Some([width, height]) = self.pending_size.take() {
            let wanted = egui::vec2(width as f32, height as f32) / ui.pixels_per_point();
            let size = ui.ctx().content_rect().size() - rect.size() + wanted;
            let max_size = ui.input(|input| input.viewport().monitor_size).unwrap_or(size);
            ui.send_viewport_cmd(egui::ViewportCommand::InnerSize(size.min(max_size)));
        } else if self.pending_size.is_some() {
            ui.request_repaint();
        }
    }

    /// The camera before this frame's input. It eases toward the scene's own camera, unless the
    /// user has moved it or is dragging an object.
    fn smoothed_camera(&mut self, ui: &Ui, style: &Arc<SceneStyle>, aspect: f64) -> OrbitCamera {
        self.scene_camera
            .take_if(|cached| !Arc::ptr_eq(&cached.style, style) || cached.aspect != aspect);
        let cached = self.scene_camera.get_or_insert_with(|| CachedSceneCamera {
            camera: scene_camera(style, aspect),
            style: Arc::clone(style),
            aspect,
        });
        match self.camera {
            Some(camera) if self.has_user_camera || self.drag.is_some() => camera,
            Some(camera) if !camera.is_near(&cached.camera) => {
                ui.request_repaint();
                let dt = f64::from(ui.input(|input| input.stable_dt));
                camera.lerp(&cached.camera, 1.0 - (-dt / CAMERA_SMOOTHING_TIME).exp())
            }
            _ => cached.camera,
        }
    }

    /// Starts, continues or ends a drag. Returns a command if its target has changed.
    fn update_drag(
        &mut self,
        response: &Response,
        screen: &ScreenProjection,
        frame: &RenderFrame,
    ) -> Option<PlaybackCommand> {
        let (pointer, modifiers) =
            response.ctx.input(|input| (input.pointer.clone(), input.modifiers));
        let [left, middle] = [PointerButton::Primary, PointerButton::Middle]
            .map(|button| pointer.button_down(button));
        // A drag ends when neither button is down, or when both are, since that rolls the camera.
        if left == middle {
            return self.drag.take().map(|_| PlaybackCommand::Drag(None));
        }
        let is_drag_gesture =
            middle || self.left_button_drags_objects || modifiers.ctrl || modifiers.command;
        if pointer.any_pressed() && response.is_pointer_button_down_on() && is_drag_gesture {
            self.drag = Some(ObjectDrag::grab(screen, frame, pointer.press_origin()?)?);
        }
        let drag = self.drag.as_mut()?;
        let target = screen.unproject(pointer.latest_pos()?, drag.depth) + drag.grab_offset;
        let input = DragTarget { object: drag.object, anchor: drag.anchor, target };
        (drag.sent_target.replace(target) != Some(target))
            .then_some(PlaybackCommand::Drag(Some(input)))
    }
}

/// Returns `None` if the selection is not visible. Just after a reload, its index may even be out
/// of range, because the frame is still of the previous scene.
fn paint_highlight(
    painter: &egui::Painter,
    screen: &ScreenProjection,
    frame: &RenderFrame,
    selection: Selection,
) -> Option<()> {
    match selection {
        Selection::Object(index) => {
            let stroke = Stroke::new(2.5, HIGHLIGHT);
            if let Some((solid, rotation)) = frame.solid(index) {
                let corners = box_corners(solid.collider.bounds())
                    .map(|corner| frame.positions[index] + rotation * corner);
                // An edge of the bounding box joins two corners whose indices differ in one bit.
                let edges = (0..8).flat_map(|from| [1, 2, 4].map(|bit| [from, from | bit]));
                for edge in edges.filter(|[from, to]| from != to) {
                    if let Some(ends) = screen.project_segment(edge.map(|end| corners[end])) {
                        painter.line_segment(ends, stroke);
                    }
                }
                return Some(());
            }
            let style = frame.style.objects.iter().find(|style| style.object == index);
            let radius = style.map_or(0.0, |style| style.radius);
            let circle = screen.project_sphere(*frame.positions.get(index)?, radius)?;
            painter.circle_stroke(circle.center, circle.radius * 1.15 + 4.0, stroke);
        }
        Selection::Connection(index) => {
            // A broken connection has no strain, and is not drawn.
            frame.strains.get(index).copied().flatten()?;
            let line = frame.style.lines.iter().find(|line| line.connection == Some(index))?;
            let (path, radius) = frame.line_path(line);
            for pair in path.windows(2) {
                let [a, b] = screen.project_line([pair[0], pair[1]], radius)?;
                let stroke = Stroke::new(2.0 * a.radius + 5.0, HIGHLIGHT.gamma_multiply(0.6));
                painter.line_segment([a.center, b.center], stroke);
            }
        }
        Selection::Joint(index) => {
            let (pose, style) = ((*frame.joints.get(index)?)?, &frame.style.joints[index]);
            let circle = screen.project_sphere(pose.position, style.radius)?;
            let stroke = Stroke::new(2.5, HIGHLIGHT);
            painter.circle_stroke(circle.center, circle.radius * 1.8 + 4.0, stroke);
            if style.has_axis {
                let half = pose.axis * AXIS_HIGHLIGHT_LENGTH / 2.0 * frame.style.extent.size();
                let ends = screen.project_segment([pose.position - half, pose.position + half])?;
                painter.line_segment(ends, stroke);
            }
        }
    }
    Some(())
}
