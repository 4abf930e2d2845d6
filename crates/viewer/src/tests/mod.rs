//! Tests of the whole UI, driven through egui's accessibility tree. They need no graphics driver.

#![allow(clippy::disallowed_methods, clippy::disallowed_types)]

mod camera_controls;
mod mechanisms;
mod pages;
mod scene_view;
mod solids;

use crate::widgets::viewport_renderer::ViewportRenderer;
use crate::{FileHandle, Window};
use eframe::egui::{Event, Id, Key, Modifiers, PointerButton, Pos2, Rect, Role, Ui, vec2};
use egui_kittest::{Harness, kittest::Queryable};
use glam::DVec3;
use motile_render::{DrawList, PerspectiveCamera};
use std::time::{Duration, Instant};
use std::{fs, path::PathBuf, sync::Arc};
use tempfile::TempDir;

/// Two spheres at rest on a spring, seen from the front.
const PAIR: &str = "global { duration { 600s } }
    object { id { left } position { -2 0 0 } radius { 0.5 } mass { 7 } }
    object { id { right } position { 2 0 0 } radius { 0.5 } }
    connection { id { spring } connect { left right } damp { 10 } }
    graphics { camera { position { 0 -10 0 } lookat { 0 0 0 } } }";

/// This is long, because it only has to end a test that has failed.
const TIMEOUT: Duration = Duration::from_secs(120);

/// Records the arguments of its last call.
#[derive(Default)]
struct MockRenderer(Option<(Rect, Arc<DrawList>, PerspectiveCamera)>);

impl ViewportRenderer for MockRenderer {
    fn show(
        &mut self,
        _: &Ui,
        _: Id,
        rect: Rect,
        draw_list: &Arc<DrawList>,
        camera: PerspectiveCamera,
    ) {
        self.0 = Some((rect, Arc::clone(draw_list), camera));
    }
}

/// The application in a test harness, with a temporary folder for its files.
struct TestWindow {
    ui: Harness<'static, MockRenderer>,
    folder: TempDir,
}

impl TestWindow {
    /// Writes `text` to `a.scene` and opens that file. Without a text it opens the gallery.
    fn new(options: Window, text: Option<&str>) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("a.scene");
        let path = text.map(|text| fs::write(&path, text).map(|()| path).unwrap());
        let (mut options, mut app) = (Some(options), None);
        let show = move |ui: &mut Ui, renderer: &mut MockRenderer| {
            let file = path.clone().map(FileHandle::from_path);
            let new = || options.take().unwrap().into_app(ui.ctx(), file);
            app.get_or_insert_with(new).show(ui, renderer);
        };
        let builder = Harness::builder().with_size([1200.0, 760.0]).with_step_dt(0.02);
        Self { ui: builder.build_ui_state(show, MockRenderer::default()), folder }
    }

    /// Opens a scene, and pauses it at time 0.
    fn paused(options: Window, text: &str) -> Self {
        let mut window = Self::new(options, Some(text));
        window.click("Pause");
        window.click("Restart");
        window.wait_for_text("Play");
        window.wait_for_text(" 0.000 / ");
        window
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Runs frames until the condition holds, since loading and playback happen in the background.
    #[track_caller]
    fn wait_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        self.ui.step();
        while !is_done(self) {
            assert!(started.elapsed() < TIMEOUT, "timed out: {:?}", self.labels());
            std::thread::sleep(Duration::from_millis(2));
            self.ui.step();
        }
    }

    fn labels(&self) -> Vec<String> {
        self.ui.query_all_by_role(Role::Label).filter_map(|label| label.value()).collect()
    }

    fn has_text(&self, text: &str) -> bool {
        self.ui.query_all_by_label_contains(text).next().is_some()
    }

    #[track_caller]
    fn wait_for_text(&mut self, text: &str) {
        self.wait_until(|window| window.has_text(text));
    }

    /// The value beside a label in the inspector.
    fn inspector_value(&self, name: &str) -> String {
        let text = self.labels().into_iter().skip_while(|text| text != name).nth(1).unwrap();
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.wait_until(|window| window.ui.query_by_label(label).is_some());
        // A widget that has just appeared takes a few frames to be laid out.
        self.ui.run_steps(3);
        self.ui.get_by_label(label).click();
        self.ui.run_steps(2);
    }

    fn press(&mut self, key: Key) {
        self.ui.key_press(key);
        self.ui.run_steps(3);
    }

    fn camera(&self) -> PerspectiveCamera {
        self.ui.state().0.as_ref().unwrap().2
    }

    fn draw_list(&self) -> &DrawList {
        &self.ui.state().0.as_ref().unwrap().1
    }

    fn sphere_center(&self, index: usize) -> DVec3 {
        let DrawList { space, spheres, .. } = self.draw_list();
        space.origin + glam::Vec3::from(spheres[index].center).as_dvec3() * space.unit
    }

    fn to_screen(&self, point: impl Into<DVec3>) -> Pos2 {
        let (rect, _, camera) = self.ui.state().0.as_ref().unwrap();
        let ndc = camera.project(point.into()).unwrap().0.as_vec2();
        rect.center() + vec2(ndc.x, -ndc.y) * rect.size() / 2.0
    }

    fn set_buttons(
        &mut self,
        buttons: &[PointerButton],
        pos: Pos2,
        pressed: bool,
        modifiers: Modifiers,
    ) {
        for &button in buttons {
            self.ui.event_modifiers(
                Event::PointerButton { pos, button, pressed, modifiers },
                modifiers,
            );
        }
        self.ui.step();
    }

    /// The buttons are still down afterwards.
    fn drag(&mut self, buttons: &[PointerButton], [from, to]: [Pos2; 2], modifiers: Modifiers) {
        self.ui.hover_at(from);
        self.set_buttons(buttons, from, true, modifiers);
        for step in 1..=4 {
            self.ui
                .event_modifiers(Event::PointerMoved(from.lerp(to, step as f32 / 4.0)), modifiers);
        }
        self.ui.step();
    }

    fn click_at(&mut self, position: Pos2) {
        self.ui.hover_at(position);
        self.set_buttons(&[PointerButton::Primary], position, true, Modifiers::NONE);
        self.set_buttons(&[PointerButton::Primary], position, false, Modifiers::NONE);
    }
}
