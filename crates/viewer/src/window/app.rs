//! The whole window: the bar along its top, the page below, and what pops up over them.

use super::demo::Demo;
use super::easel::Easel;
use super::export::{Exporter, Job};
use super::gallery::{Choice, Gallery};
use super::loader::Source;
use super::prompt::{Answer, Prompt};
use super::theatre::Theatre;
use super::{Window, help};
use eframe::egui::{self, Context, Key, Ui};
use std::path::Path;

enum Page {
    Gallery,
    Theatre(Box<Theatre>),
    Demo(Box<Demo>),
}

enum Popup {
    Help,
    Open(Prompt),
    Export(Prompt),
}

pub struct App {
    gallery: Gallery,
    page: Page,
    popup: Option<Popup>,
    exporter: Option<Exporter>,
    job: Option<Job>,
    title: String,
}

impl App {
    pub fn new(context: &Context, window: Window, scene: Option<&Path>) -> Self {
        context.set_theme(egui::Theme::Light);
        // Or a click that spans one slow frame would count as a drag.
        context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
        context.global_style_mut(|style| {
            style.spacing.button_padding = egui::vec2(8.0, 4.0);
            style.spacing.interact_size.y = 24.0;
            style.interaction.selectable_labels = false;
            style.visuals.error_fg_color = egui::Color32::from_rgb(185, 28, 28);
            style.visuals.warn_fg_color = egui::Color32::from_rgb(160, 85, 0);
        });
        Self {
            gallery: Gallery::new(window.examples),
            page: scene.map_or(Page::Gallery, |path| theatre(context, Source::File(path.into()))),
            popup: None,
            exporter: window.exporter,
            job: None,
            title: String::new(),
        }
    }

    pub fn show(&mut self, ui: &mut Ui, easel: &mut dyn Easel) {
        let context = ui.ctx().clone();
        let has_keys = self.popup.is_none() && !context.text_edit_focused();
        // One that opens now is shown from the next frame, or it would take the key that opened it.
        self.popup = self.popup.take().and_then(|popup| self.show_popup(&context, popup));
        if let Some(file) = context.input(|input| input.raw.dropped_files.first().cloned()) {
            self.page = theatre(&context, Source::File(file.path().into()));
        }
        egui::Panel::top("bar").show(ui, |ui| {
            ui.add_space(2.0);
            ui.horizontal(|ui| self.show_bar(ui, has_keys));
        });
        if let Some(job) = &mut self.job {
            let row = |ui: &mut Ui| ui.horizontal_wrapped(|ui| job.show(ui)).inner;
            if !egui::Panel::top("export").show(ui, row).inner {
                self.job = None;
            }
        }
        match &mut self.page {
            Page::Gallery => match self.gallery.show(ui, easel) {
                Some(Choice::Example(it)) => self.page = theatre(&context, Source::Example(it)),
                Some(Choice::Demo) => self.page = Page::Demo(Box::default()),
                None => {}
            },
            Page::Theatre(theatre) => theatre.show(ui, easel, has_keys),
            Page::Demo(demo) => {
                if !demo.show(ui, easel, has_keys) {
                    self.page = Page::Gallery;
                }
            }
        }
        self.retitle(&context);
    }

    fn show_bar(&mut self, ui: &mut Ui, has_keys: bool) {
        let asks = |ui: &mut Ui, is_enabled: bool, label: &str, keys: &[Key]| {
            let button = ui.add_enabled(is_enabled, egui::Button::new(label));
            let is_pressed = has_keys && keys.iter().any(|&key| ui.input(|it| it.key_pressed(key)));
            let is_asked =
                button.on_hover_text(keys[0].name()).clicked() || is_enabled && is_pressed;
            if is_asked {
                ui.request_repaint();
            }
            is_asked
        };
        if asks(ui, !matches!(self.page, Page::Gallery), "Gallery", &[Key::G]) {
            self.page = Page::Gallery;
        }
        if asks(ui, true, "Open…", &[Key::O]) {
            self.popup = Some(Popup::Open(Prompt::to_open()));
        }
        if let (Some(exporter), Page::Theatre(theatre)) = (&self.exporter, &self.page) {
            let is_free = !self.job.as_ref().is_some_and(Job::is_running);
            if asks(ui, is_free && theatre.has_scene(), "Export…", &[Key::E]) {
                let name = format!("{}.{}", theatre.source.stem(), exporter.endings[0]);
                self.popup = Some(Popup::Export(Prompt::to_export(name, exporter.endings)));
            }
        }
        if asks(ui, true, "Help", &[Key::H, Key::F1, Key::Questionmark]) {
            self.popup = Some(Popup::Help);
        }
        if let Page::Theatre(theatre) = &mut self.page {
            ui.separator();
            theatre.show_switches(ui, has_keys);
        }
    }

    /// Gives it back if it stays open.
    fn show_popup(&mut self, context: &Context, mut popup: Popup) -> Option<Popup> {
        let answer = match &mut popup {
            Popup::Help => return help::show(context).then_some(popup),
            Popup::Open(prompt) | Popup::Export(prompt) => prompt.show(context),
        };
        match (answer, &popup, &self.page, &self.exporter) {
            (Answer::Waiting, ..) => return Some(popup),
            (Answer::Path(path), Popup::Open(_), ..) => {
                self.page = theatre(context, Source::File(path));
            }
            (Answer::Path(path), _, Page::Theatre(theatre), Some(exporter)) => {
                self.job = theatre.shot(&path).map(|shot| Job::start(exporter, path, shot));
            }
            _ => {}
        }
        None
    }

    fn retitle(&mut self, context: &Context) {
        let title = match &self.page {
            Page::Gallery => "Motile".into(),
            Page::Theatre(theatre) => format!("{} - Motile", theatre.source.stem()),
            Page::Demo(_) => "SmoothMove - Motile".into(),
        };
        if self.title != title {
            self.title.clone_from(&title);
            // An export's outcome was about the page that has been left.
            self.job.take_if(|job| !job.is_running());
            context.send_viewport_cmd(egui::ViewportCommand::Title(title));
        }
    }
}

fn theatre(context: &Context, source: Source) -> Page {
    Page::Theatre(Box::new(Theatre::open(context, source)))
}
