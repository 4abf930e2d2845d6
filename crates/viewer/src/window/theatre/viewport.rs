//! The picture of the scene, and what the pointer does in it.

use super::picking::Screen;
use crate::camera::{self, Orbit};
use crate::look::{Frame, Look};
use crate::player::{Command, Part};
use crate::window::easel::{self, Easel};
use crate::window::steering;
use eframe::egui::{self, Color32, PointerButton, Rect, Response, Sense, Stroke, Ui, Vec2};
use glam::DVec3;
use motile_scene::Camera;
use std::sync::Arc;

const HIGHLIGHT: Color32 = Color32::from_rgb(255, 190, 0);
/// The camera covers all but 1/e of its way home in this many seconds.
const HOMING: f64 = 0.12;

#[derive(Default)]
pub struct Viewport {
    pub orbit: Option<Orbit>,
    /// Whether the user has moved the camera. Until then it keeps to the scene's own.
    pub is_steered: bool,
    pub left_pulls: bool,
    pub pixels: [u32; 2],
    /// The scene's own camera, and what it was worked out for.
    home: Option<(Orbit, Arc<Look>, f64)>,
    /// A size that the scene asks for, and that the window has yet to take.
    wanted_pixels: Option<[u32; 2]>,
    pull: Option<Pull>,
}

/// An object is pulled across the line of sight, at the depth where it was caught.
struct Pull {
    object: usize,
    depth: f64,
    /// From the pointer to the object's centre.
    offset: Vec2,
    point: Option<DVec3>,
}

impl Viewport {
    /// The user's camera outlasts an edit, unless it is the camera that was edited. If the action has
    /// moved, only its direction does.
    pub fn change_scene(&mut self, old: Option<&Look>, new: &Look) {
        self.pull = None;
        self.is_steered &= old.is_some_and(|old| old.camera == new.camera);
        if let (Some(old), Some(orbit), Some((.., aspect))) = (old, &mut self.orbit, &self.home)
            && self.is_steered
            && new.camera == Camera::default()
            && !new.extent.is_like(&old.extent)
        {
            *orbit = camera::frame(&new.extent, orbit.rotation, None, *aspect, orbit.axis);
        }
        if old.map(|old| old.window) != Some(new.window) {
            self.wanted_pixels = new.window;
        }
    }

    pub fn show(
        &mut self,
        ui: &mut Ui,
        easel: &mut dyn Easel,
        frame: &Frame,
        selection: &mut Option<Part>,
        has_keys: bool,
    ) -> Option<Command> {
        let picture = ui.allocate_rect(ui.available_rect_before_wrap(), Sense::CLICK | Sense::DRAG);
        let (rect, aspect) = (picture.rect, steering::aspect(picture.rect));
        self.fit_window(ui, rect);
        let mut orbit = self.go_home(ui, &frame.look, aspect);
        let screen = Screen { lens: frame.lens(&orbit, aspect), rect };

        let command = self.pull(&picture, &screen, frame);
        if let Some(pull) = &self.pull {
            *selection = Some(Part::Object(pull.object));
            ui.set_cursor_icon(egui::CursorIcon::Grabbing);
        } else if command.is_none() {
            if picture.clicked() {
                *selection =
                    picture.interact_pointer_pos().and_then(|at| screen.part_at(frame, at));
            }
            let before = orbit;
            steering::steer(&mut orbit, &picture, has_keys, frame.look.extent.size());
            self.is_steered |= orbit != before;
        }
        self.orbit = Some(orbit);

        let screen = Screen { lens: frame.lens(&orbit, aspect), rect };
        easel.show(ui, egui::Id::unique("scene"), rect, &frame.drawing, screen.lens);
        selection.map(|part| highlight(&ui.painter_at(rect), &screen, frame, part));
        command
    }

    fn fit_window(&mut self, ui: &Ui, rect: Rect) {
        self.pixels = easel::pixels(ui, rect);
        // The panels take their true sizes in their second frame.
        if self.orbit.is_some()
            && let Some([width, height]) = self.wanted_pixels.take()
        {
            let wanted = egui::vec2(width as f32, height as f32) / ui.pixels_per_point();
            let size = ui.ctx().content_rect().size() - rect.size() + wanted;
            let most = ui.input(|input| input.viewport().monitor_size).unwrap_or(size);
            ui.send_viewport_cmd(egui::ViewportCommand::InnerSize(size.min(most)));
        } else if self.wanted_pixels.is_some() {
            ui.request_repaint();
        }
    }

    /// The camera for this frame, which glides to the scene's own unless the user has taken it.
    fn go_home(&mut self, ui: &Ui, look: &Arc<Look>, aspect: f64) -> Orbit {
        let known = self.home.take().filter(|it| Arc::ptr_eq(&it.1, look) && it.2 == aspect);
        let fresh = || (camera::of_scene(look, aspect), Arc::clone(look), aspect);
        let home = self.home.insert(known.unwrap_or_else(fresh)).0;
        match self.orbit {
            Some(orbit) if self.is_steered || self.pull.is_some() => orbit,
            Some(orbit) if !orbit.is_near(&home) => {
                ui.request_repaint();
                let seconds = f64::from(ui.input(|input| input.stable_dt));
                orbit.toward(&home, 1.0 - (-seconds / HOMING).exp())
            }
            _ => home,
        }
    }

    fn pull(&mut self, picture: &Response, screen: &Screen, frame: &Frame) -> Option<Command> {
        let (pointer, modifiers) = picture.ctx.input(|it| (it.pointer.clone(), it.modifiers));
        let [left, middle] =
            [PointerButton::Primary, PointerButton::Middle].map(|it| pointer.button_down(it));
        // Left and middle together roll the camera, whichever came first.
        if left == middle {
            return self.pull.take().map(|_| Command::Grip(None));
        }
        let is_asked = middle || self.left_pulls || modifiers.ctrl || modifiers.command;
        if pointer.any_pressed() && picture.is_pointer_button_down_on() && is_asked {
            let at = pointer.press_origin()?;
            let object = screen.object_at(frame, at)?;
            let spot = screen.spot(frame.positions[object], 0.0)?;
            self.pull =
                Some(Pull { object, depth: spot.depth, offset: spot.center - at, point: None });
        }
        let pull = self.pull.as_mut()?;
        let point = screen.point(pointer.latest_pos()? + pull.offset, pull.depth);
        (pull.point.replace(point) != Some(point))
            .then_some(Command::Grip(Some((pull.object, point))))
    }
}

/// The selection may be of a scene that is newer than the frame, and then may not be found.
fn highlight(painter: &egui::Painter, screen: &Screen, frame: &Frame, part: Part) -> Option<()> {
    match part {
        Part::Object(object) => {
            let ball = frame.look.balls.iter().find(|ball| ball.object == object);
            let spot =
                screen.spot(*frame.positions.get(object)?, ball.map_or(0.0, |it| it.radius))?;
            painter.circle_stroke(
                spot.center,
                spot.radius * 1.15 + 4.0,
                Stroke::new(2.5, HIGHLIGHT),
            );
        }
        Part::Connection(connection) => {
            frame.strains.get(connection).copied()??;
            let line = frame.look.lines.iter().find(|line| line.connection == Some(connection))?;
            let [a, b] = line.ends.map(|end| screen.spot(frame.positions[end], line.radius));
            let (a, b) = (a?, b?);
            let stroke = Stroke::new(2.0 * a.radius + 5.0, HIGHLIGHT.gamma_multiply(0.6));
            painter.line_segment([a.center, b.center], stroke);
        }
    }
    Some(())
}
