//! The SmoothMove demo: two spheres with noses glide between marked points.

mod movers;

use super::easel::Easel;
use super::steering;
use crate::camera::{Lens, Orbit, facing};
use crate::drawing::{Color, Drawing, Setting};
use eframe::egui::{self, Key, Sense, Ui};
use glam::DVec3;
use motile_timeline::Pose;
use movers::Movers;
use std::sync::Arc;

/// Frames come at this rate whatever the screen's, so a count always means the same time.
const FRAMES_PER_SECOND: f32 = 60.0;
const MOST_FRAMES: u32 = 3600;
const SETTING: Setting = Setting { origin: DVec3::ZERO, unit: 39.0, ground: -2.6 };
const BODIES: [Color; 2] = [[60, 160, 175], [245, 160, 45]];
const MARKS: [[Color; 2]; 2] = [[[230, 40, 40], [40, 80, 240]], [[30, 180, 60], [240, 215, 20]]];

pub struct Demo {
    movers: Movers,
    orbit: Orbit,
    frames_owed: f32,
}

impl Default for Demo {
    fn default() -> Self {
        let rotation = facing(DVec3::new(0.0, 1.0, -1.0), DVec3::Z);
        let orbit =
            Orbit { pivot: DVec3::new(0.0, -4.0, 0.0), rotation, distance: 40.0, axis: DVec3::Z };
        Self { movers: Movers::default(), orbit, frames_owed: 0.0 }
    }
}

impl Demo {
    /// Says whether the user stays.
    pub fn show(&mut self, ui: &mut Ui, easel: &mut dyn Easel, has_keys: bool) -> bool {
        let presses = |key| if has_keys { ui.input(|it| it.num_presses(key)) as u32 } else { 0 };
        let [space, enter, up, down, escape] =
            [Key::Space, Key::Enter, Key::ArrowUp, Key::ArrowDown, Key::Escape].map(presses);
        let movers = &mut self.movers;
        movers.is_together ^= enter % 2 == 1;
        movers.frames = (movers.frames + up).saturating_sub(down).min(MOST_FRAMES);
        if space > 0 {
            movers.set_off();
        }
        egui::Panel::bottom("demo").show(ui, |ui| self.show_controls(ui));
        self.run(ui);

        let picture = ui.allocate_rect(ui.available_rect_before_wrap(), Sense::DRAG);
        steering::steer(&mut self.orbit, &picture, has_keys, SETTING.unit);
        let (drawing, lens) = self.picture(steering::aspect(picture.rect));
        easel.show(ui, picture.id, picture.rect, &drawing, lens);
        escape == 0
    }

    pub fn picture(&self, aspect: f64) -> (Arc<Drawing>, Lens) {
        let mut drawing = Drawing::new(SETTING);
        let place = |pose: &Pose| (pose.position.as_dvec3(), pose.quaternion().as_dquat());
        for ((mover, body), marks) in self.movers.both.iter().zip(BODIES).zip(MARKS) {
            let (center, rotation) = place(&mover.pose);
            drawing.sphere((center, rotation), 1.4, body, false);
            drawing.cube((center + rotation * DVec3::Y * 1.7, rotation), 0.7, body);
            for (end, mark) in mover.ends.iter().zip(marks) {
                // A flag on the ground, as the point itself is hidden while a sphere is on it.
                let (center, rotation) = place(end);
                drawing.cube((center, rotation), 0.3, mark);
                drawing.rod([center, center.with_z(SETTING.ground)], 0.07, mark);
                drawing.sphere((center.with_z(SETTING.ground), rotation), 0.45, mark, false);
            }
        }
        (Arc::new(drawing), self.orbit.lens(aspect))
    }

    fn run(&mut self, ui: &Ui) {
        if self.movers.is_moving() {
            self.frames_owed += ui.input(|input| input.stable_dt).min(0.25) * FRAMES_PER_SECOND;
            let frames = self.frames_owed.round();
            (0..frames as u32).for_each(|_| self.movers.step());
            self.frames_owed -= frames;
            ui.request_repaint();
        }
    }

    fn show_controls(&mut self, ui: &mut Ui) {
        let movers = &mut self.movers;
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| {
            if ui.add_enabled(!movers.is_moving(), egui::Button::new("Move")).clicked() {
                movers.set_off();
            }
            ui.separator();
            ui.selectable_value(&mut movers.is_together, true, "Together");
            ui.selectable_value(&mut movers.is_together, false, "One after the other");
            ui.separator();
            ui.label("The first sphere takes");
            ui.add(
                egui::DragValue::new(&mut movers.frames).range(0..=MOST_FRAMES).suffix(" frames"),
            );
            let state = if movers.is_moving() { "is moving to" } else { "is at" };
            ui.label(format!("and {state} point {}.", ["A", "B"][movers.end]));
        });
        ui.label("Space moves them. Enter switches the order. Up and down change the frames. Esc leaves.");
        ui.add_space(2.0);
    }
}
