//! The page on which a scene plays.

mod icons;
mod inspector;
mod notices;
mod picking;
mod plots;
mod transport;
mod viewport;

use super::easel::Easel;
use super::export::{Shot, is_still};
use super::loader::{Loader, News, Source};

use crate::look::Look;
use crate::player::{Command, Moment, Remote, Settings};
use eframe::egui::{self, Context, Key, Ui};
use motile_scene::Stage;
use notices::Notices;
use std::{path::Path, sync::Arc, time::Duration};
use transport::Transport;
use viewport::Viewport;

pub struct Theatre {
    pub source: Source,
    loader: Loader,
    /// That of the last good scene.
    player: Option<Remote>,
    moment: Option<Arc<Moment>>,
    notices: Notices,
    settings: Settings,
    /// As the player has them.
    settings_sent: Settings,
    shows_values: bool,
    plotted: plots::Quantity,
    transport: Transport,
    viewport: Viewport,
}

impl Theatre {
    pub fn open(context: &Context, source: Source) -> Self {
        Self {
            loader: Loader::start(source.clone(), waker(context)),
            source,
            player: None,
            moment: None,
            notices: Notices::default(),
            settings: Settings::default(),
            settings_sent: Settings::default(),
            shows_values: true,
            plotted: plots::Quantity::Position,
            transport: Transport::default(),
            viewport: Viewport::default(),
        }
    }

    pub fn has_scene(&self) -> bool {
        self.moment.is_some()
    }

    /// What is needed to export to `path`.
    pub fn shot(&self, path: &Path) -> Option<Shot> {
        let player = self.player.as_ref()?;
        let look = Arc::clone(&player.latest()?.frame.look);
        Some(Shot {
            scene: match &self.source {
                Source::File(path) => path.clone(),
                Source::Example((name, _)) => name.into(),
            },
            stage: player.copy_stage(is_still(path)),
            size: look.window.unwrap_or(self.viewport.pixels),
            orbit: self.viewport.orbit,
            look,
        })
    }

    /// Its part of the window's top bar.
    pub fn show_switches(&mut self, ui: &mut Ui, has_keys: bool) {
        let is_pressed = |ui: &Ui, key| has_keys && ui.input(|input| input.key_pressed(key));
        for (switch, label, key, hint) in [
            (&mut self.viewport.left_pulls, "Pull", Key::D, "D: a left drag pulls objects"),
            (&mut self.settings.shows_trails, "Trails", Key::T, "T"),
            (&mut self.shows_values, "Plots", Key::P, "P: values and plots"),
        ] {
            *switch ^= is_pressed(ui, key);
            ui.toggle_value(switch, label).on_hover_text(hint);
        }
        if ui.button("Reset camera").on_hover_text("F").clicked() || is_pressed(ui, Key::F) {
            self.viewport.is_steered = false;
        }
        if is_pressed(ui, Key::Escape) && !egui::Popup::is_any_open(ui.ctx()) {
            self.settings.selection = None;
        }
    }

    pub fn show(&mut self, ui: &mut Ui, easel: &mut dyn Easel, has_keys: bool) {
        self.read_news(ui.ctx());
        let mut commands = Vec::new();
        let moment = self.moment.clone();
        if let Some(moment) = &moment {
            egui::Panel::bottom("transport").show(ui, |ui| {
                self.transport.show(ui, moment, &mut self.settings, has_keys, &mut commands);
            });
        }
        let warnings = moment.iter().flat_map(|moment| moment.messages.iter().cloned());
        self.notices.show(ui, warnings.chain(self.loader.watch_failure()));
        let Some(moment) = &moment else {
            egui::CentralPanel::default().show(ui, |ui| {
                ui.centered_and_justified(|ui| match self.notices.mistake {
                    Some(_) => {
                        ui.label("The scene will play when its file is saved without mistakes.")
                    }
                    None => ui.spinner(),
                });
            });
            return;
        };
        if self.shows_values {
            egui::Panel::right("values").default_size(290.0).min_size(250.0).show(ui, |ui| {
                egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    inspector::show(ui, moment, &mut self.plotted);
                });
            });
        }
        let selection = &mut self.settings.selection;
        commands.extend(self.viewport.show(ui, easel, &moment.frame, selection, has_keys));
        if moment.is_playing {
            commands.push(Command::Tick(Duration::from_secs_f32(ui.input(|it| it.stable_dt))));
            ui.request_repaint();
        }
        if std::mem::replace(&mut self.settings_sent, self.settings) != self.settings {
            commands.insert(0, Command::Set(self.settings));
        }
        self.send(commands);
    }

    fn send(&self, commands: impl IntoIterator<Item = Command>) {
        if let Some(player) = &self.player {
            commands.into_iter().for_each(|command| player.send(command));
        }
    }

    fn read_news(&mut self, context: &Context) {
        while let Ok(news) = self.loader.news.try_recv() {
            match news {
                News::Loaded(stage, look) => self.start(context, *stage, look),
                News::Surveyed(look) => self.send([Command::Restyle(look)]),
                News::Mistake(mistake) => self.notices.mistake = Some(mistake),
            }
        }
        self.moment = self.player.as_ref().and_then(Remote::latest).or(self.moment.take());
    }

    /// A paused scene comes back at the same time, to show what an edit does to that instant.
    fn start(&mut self, context: &Context, stage: Stage, look: Arc<Look>) {
        let old = self.moment.as_deref();
        let paused = old.filter(|old| !old.is_playing && !old.duration.is_zero());
        let first = paused.map(|old| vec![Command::Pause, Command::Seek(old.time)]);
        self.settings.selection = old.and_then(|old| old.selected.as_ref()?.find_in(stage.scene()));
        if old.map(|old| old.frame.look.has_trails) != Some(look.has_trails) {
            self.settings.shows_trails = look.has_trails;
        }
        self.viewport.change_scene(old.map(|old| &*old.frame.look), &look);
        let (settings, first) = (self.settings, first.unwrap_or_default());
        self.player = Some(Remote::start(stage, look, settings, first, waker(context)));
        (self.settings_sent, self.notices) = (settings, Notices::default());
    }
}

fn waker(context: &Context) -> impl Fn() + Send + 'static {
    let context = context.clone();
    move || context.request_repaint()
}
