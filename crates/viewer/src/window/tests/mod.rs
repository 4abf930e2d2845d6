//! The panels, driven through egui's accessibility tree with no graphics card.

mod camera;
mod pages;
mod scene;

use super::{Window, app::App, easel::Easel};
use crate::camera::Lens;
use crate::drawing::Drawing;
use eframe::egui::{Event, Id, Key, Modifiers, PointerButton, Pos2, Rect, Role, Ui, vec2};
use egui_kittest::{Harness, kittest::Queryable};
use glam::DVec3;
use std::time::{Duration, Instant};
use std::{fs, path::PathBuf, sync::Arc};
use tempfile::TempDir;

/// Two spheres at rest on a spring, seen from the front.
const PAIR: &str = "global { duration { 600s } }
    object { id { left } position { -2 0 0 } radius { 0.5 } mass { 7 } }
    object { id { right } position { 2 0 0 } radius { 0.5 } }
    connection { id { spring } connect { left right } damp { 10 } }
    graphics { camera { position { 0 -10 0 } lookat { 0 0 0 } } }";

/// Only so that a broken test ends.
const PATIENCE: Duration = Duration::from_secs(120);

/// Keeps the last picture that it was given.
#[derive(Default)]
struct Spy(Option<(Rect, Arc<Drawing>, Lens)>);

impl Easel for Spy {
    fn show(&mut self, _: &Ui, _: Id, rect: Rect, drawing: &Arc<Drawing>, lens: Lens) {
        self.0 = Some((rect, Arc::clone(drawing), lens));
    }
}

struct User {
    ui: Harness<'static, Spy>,
    folder: TempDir,
}

impl User {
    /// `text` goes into `a.scene`, which the window opens.
    fn new(window: Window, text: Option<&str>) -> Self {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("a.scene");
        let path = text.map(|text| fs::write(&path, text).map(|()| path).unwrap());
        let (mut window, mut app) = (Some(window), None);
        let show = move |ui: &mut Ui, spy: &mut Spy| {
            let new = || App::new(ui.ctx(), window.take().unwrap(), path.as_deref());
            app.get_or_insert_with(new).show(ui, spy);
        };
        let builder = Harness::builder().with_size([1200.0, 760.0]).with_step_dt(0.02);
        Self { ui: builder.build_ui_state(show, Spy::default()), folder }
    }

    /// With the scene paused at time 0.
    fn watching(window: Window, text: &str) -> Self {
        let mut user = Self::new(window, Some(text));
        user.click("Pause");
        user.click("Restart");
        user.sees("Play");
        user.sees(" 0.000 / ");
        user
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The player and the loader have threads of their own, so what they do is waited for.
    #[track_caller]
    fn until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let started = Instant::now();
        self.ui.step();
        while !is_done(self) {
            assert!(started.elapsed() < PATIENCE, "it never came about: {:?}", self.texts());
            std::thread::sleep(Duration::from_millis(2));
            self.ui.step();
        }
    }

    fn texts(&self) -> Vec<String> {
        self.ui.query_all_by_role(Role::Label).filter_map(|label| label.value()).collect()
    }

    fn shows(&self, words: &str) -> bool {
        self.ui.query_all_by_label_contains(words).next().is_some()
    }

    #[track_caller]
    fn sees(&mut self, words: &str) {
        self.until(|user| user.shows(words));
    }

    /// What stands beside a name in the panel of values.
    fn value(&self, name: &str) -> String {
        let words = self.texts().into_iter().skip_while(|text| text != name).nth(1).unwrap();
        words.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.until(|user| user.ui.query_by_label(label).is_some());
        // What has just appeared takes some frames to find its place.
        self.ui.run_steps(3);
        self.ui.get_by_label(label).click();
        self.ui.run_steps(2);
    }

    fn press(&mut self, key: Key) {
        self.ui.key_press(key);
        self.ui.run_steps(3);
    }

    fn lens(&self) -> Lens {
        self.ui.state().0.as_ref().unwrap().2
    }

    fn drawing(&self) -> &Drawing {
        &self.ui.state().0.as_ref().unwrap().1
    }

    fn sphere(&self, index: usize) -> DVec3 {
        let Drawing { setting, spheres, .. } = self.drawing();
        setting.origin + glam::Vec3::from(spheres[index].center).as_dvec3() * setting.unit
    }

    fn on_screen(&self, point: impl Into<DVec3>) -> Pos2 {
        let (rect, _, lens) = self.ui.state().0.as_ref().unwrap();
        let place = lens.project(point.into()).unwrap().0.as_vec2();
        rect.center() + vec2(place.x, -place.y) * rect.size() / 2.0
    }

    fn buttons(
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

    /// Leaves the buttons down.
    fn drag(&mut self, buttons: &[PointerButton], [from, to]: [Pos2; 2], modifiers: Modifiers) {
        self.ui.hover_at(from);
        self.buttons(buttons, from, true, modifiers);
        for step in 1..=4 {
            self.ui
                .event_modifiers(Event::PointerMoved(from.lerp(to, step as f32 / 4.0)), modifiers);
        }
        self.ui.step();
    }

    fn click_at(&mut self, at: Pos2) {
        self.ui.hover_at(at);
        self.buttons(&[PointerButton::Primary], at, true, Modifiers::NONE);
        self.buttons(&[PointerButton::Primary], at, false, Modifiers::NONE);
    }
}
