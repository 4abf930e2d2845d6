//! The page that plays a scene: the viewport, the transport bar and the inspector.

mod inspector;
mod message_overlay;
mod picking;
mod plots;
mod transport;
mod viewport;

use crate::export::{ExportInputs, is_still_image};
use crate::loader::{LoadEvent, SceneLoader, SceneSource};
use crate::platform::FileHandle;
use crate::playback::{PlaybackCommand, PlaybackHandle, PlaybackSettings, PlaybackSnapshot};
use crate::widgets::viewport_renderer::ViewportRenderer;
use eframe::egui::{self, Context, Key, Ui};
use message_overlay::MessageOverlay;
use motile_render::SceneStyle;
use motile_scene::Stage;
use plots::PlottedQuantities;
use std::{sync::Arc, time::Duration};
use transport::TransportBar;
use viewport::Viewport;

pub struct SceneView {
    pub source: SceneSource,
    loader: SceneLoader,
    /// The playback of the last version of the scene that loaded without errors.
    playback: Option<PlaybackHandle>,
    /// Just after a reload, this is still a snapshot of the previous version.
    snapshot: Option<Arc<PlaybackSnapshot>>,
    overlay: MessageOverlay,
    settings: PlaybackSettings,
    /// The settings that the playback task was last sent.
    sent_settings: PlaybackSettings,
    shows_inspector: bool,
    plotted: PlottedQuantities,
    transport: TransportBar,
    viewport: Viewport,
}

impl SceneView {
    pub fn open(context: &Context, source: SceneSource) -> Self {
        Self {
            loader: SceneLoader::start(&source, repaint_callback(context)),
            source,
            playback: None,
            snapshot: None,
            overlay: MessageOverlay::default(),
            settings: PlaybackSettings::default(),
            sent_settings: PlaybackSettings::default(),
            shows_inspector: true,
            plotted: PlottedQuantities::default(),
            transport: TransportBar::default(),
            viewport: Viewport::default(),
        }
    }

    pub fn has_scene(&self) -> bool {
        self.snapshot.is_some()
    }

    /// Collects what an export to `output` needs. Returns `None` if no scene is playing yet.
    pub fn export_inputs(&self, output: &FileHandle) -> Option<ExportInputs> {
        let playback = self.playback.as_ref()?;
        let style = Arc::clone(&playback.latest_snapshot()?.frame.style);
        Some(ExportInputs {
            scene: match &self.source {
                SceneSource::File(file) => file.clone(),
                SceneSource::Example((name, _)) => FileHandle::from_name(name),
            },
            stage: match is_still_image(output) {
                true => playback.request_current_stage(),
                false => playback.request_initial_stage(),
            },
            size: style.window_size.unwrap_or(self.viewport.size_in_pixels),
            camera: self.viewport.camera,
            style,
        })
    }

    /// Shows this page's part of the toolbar, and handles its shortcuts.
    pub fn show_toolbar(&mut self, ui: &mut Ui, has_keyboard: bool) {
        let is_pressed = |ui: &Ui, key| has_keyboard && ui.input(|input| input.key_pressed(key));
        for (toggle, label, key, tooltip) in [
            (
                &mut self.viewport.left_button_drags_objects,
                "Pull",
                Key::D,
                "D: a left drag pulls objects",
            ),
            (&mut self.settings.shows_trails, "Trails", Key::T, "T"),
            (
                &mut self.settings.shows_mesh,
                "Mesh",
                Key::M,
                "M: the objects and connections of ropes, cloths and lattices",
            ),
            (&mut self.shows_inspector, "Plots", Key::P, "P: values and plots"),
        ] {
            *toggle ^= is_pressed(ui, key);
            ui.toggle_value(toggle, label).on_hover_text(tooltip);
        }
        if ui.button("Reset camera").on_hover_text("F").clicked() || is_pressed(ui, Key::F) {
            self.viewport.has_user_camera = false;
        }
        if is_pressed(ui, Key::Escape) && !egui::Popup::is_any_open(ui.ctx()) {
            self.settings.selection = None;
        }
    }

    /// Shows the latest snapshot, and sends this frame's commands to the playback task.
    pub fn show(&mut self, ui: &mut Ui, renderer: &mut dyn ViewportRenderer, has_keyboard: bool) {
        self.poll_tasks(ui.ctx());
        let mut commands = Vec::new();
        let snapshot = self.snapshot.clone();
        if let Some(snapshot) = &snapshot {
            egui::Panel::bottom("transport").show(ui, |ui| {
                self.transport.show(ui, snapshot, &mut self.settings, has_keyboard, &mut commands);
            });
        }
        let warnings = snapshot.iter().flat_map(|snapshot| snapshot.warnings.iter().cloned());
        self.overlay.show(ui, warnings.chain(self.loader.watch_error()));
        let Some(snapshot) = &snapshot else {
            self.show_placeholder(ui);
            return;
        };
        if self.shows_inspector {
            egui::Panel::right("values").default_size(290.0).min_size(250.0).show(ui, |ui| {
                egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                    inspector::show(ui, snapshot, &mut self.plotted, &mut self.settings.selection);
                });
            });
        }
        let selection = &mut self.settings.selection;
        commands.extend(self.viewport.show(ui, renderer, &snapshot.frame, selection, has_keyboard));
        if snapshot.is_playing {
            let elapsed = Duration::from_secs_f32(ui.input(|input| input.stable_dt));
            commands.push(PlaybackCommand::Tick(elapsed));
            ui.request_repaint();
        }
        if std::mem::replace(&mut self.sent_settings, self.settings) != self.settings {
            commands.insert(0, PlaybackCommand::SetSettings(self.settings));
        }
        self.send(commands);
    }

    fn show_placeholder(&self, ui: &mut Ui) {
        egui::CentralPanel::default().show(ui, |ui| {
            ui.centered_and_justified(|ui| match self.overlay.load_error {
                Some(_) => ui.label("The scene will play when its file is saved without mistakes."),
                None => ui.spinner(),
            });
        });
    }

    fn send(&self, commands: impl IntoIterator<Item = PlaybackCommand>) {
        if let Some(playback) = &self.playback {
            commands.into_iter().for_each(|command| playback.send(command));
        }
    }

    fn poll_tasks(&mut self, context: &Context) {
        while let Some(event) = self.loader.poll() {
            match event {
                LoadEvent::Loaded(stage, style) => self.start_playback(context, *stage, style),
                LoadEvent::StyleRefined(style) => self.send([PlaybackCommand::SetStyle(style)]),
                LoadEvent::Failed(report) => self.overlay.load_error = Some(report),
            }
        }
        let latest = self.playback.as_ref().and_then(PlaybackHandle::latest_snapshot);
        self.snapshot = latest.or(self.snapshot.take());
    }

    /// After a reload the selection is kept, and a paused scene returns to the same time. So the
    /// user sees what an edit does to that instant.
    fn start_playback(&mut self, context: &Context, stage: Stage, style: Arc<SceneStyle>) {
        let old = self.snapshot.as_deref();
        let commands = match old.filter(|old| !old.is_playing && !old.duration.is_zero()) {
            Some(paused) => vec![PlaybackCommand::Pause, PlaybackCommand::Seek(paused.time)],
            None => Vec::new(),
        };
        self.settings.selection = old.and_then(|old| old.selected.as_ref()?.find_in(stage.scene()));
        if old.map(|old| old.frame.style.has_trails) != Some(style.has_trails) {
            self.settings.shows_trails = style.has_trails;
        }
        self.viewport.on_scene_loaded(old.map(|old| &*old.frame.style), &style);
        let wake = repaint_callback(context);
        self.playback = Some(PlaybackHandle::start(stage, style, self.settings, commands, wake));
        self.sent_settings = self.settings;
        self.overlay = MessageOverlay::default();
    }
}

fn repaint_callback(context: &Context) -> impl Fn() + Send + 'static {
    let context = context.clone();
    move || context.request_repaint()
}
