//! Asks for a file's path: typed, or chosen in the desktop's own dialog.

use eframe::egui::{self, Context, Id, Key, Ui, text::CCursor, text::CCursorRange};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

/// A dialog that fails gives what a cancelled one does, but sooner than anyone could cancel it.
const QUICKEST_CANCEL: Duration = Duration::from_millis(400);
const NO_DIALOG: &str = "No dialog opened. Type the path, or install xdg-desktop-portal or zenity.";

pub enum Answer {
    Waiting,
    Cancelled,
    Path(PathBuf),
}

pub struct Prompt {
    pub text: String,
    /// The endings of a file to be written, or `None` for a scene to be read.
    endings: Option<&'static [&'static str]>,
    is_new: bool,
    browser: Option<Receiver<Result<Option<PathBuf>, &'static str>>>,
    trouble: Option<String>,
    /// The dialog's choice, which `text` cannot hold exactly unless it is Unicode.
    chosen: Option<PathBuf>,
}

impl Prompt {
    pub fn to_open() -> Self {
        Self {
            text: String::new(),
            endings: None,
            is_new: true,
            browser: None,
            trouble: None,
            chosen: None,
        }
    }

    pub fn to_export(name: String, endings: &'static [&'static str]) -> Self {
        Self { text: name, endings: Some(endings), ..Self::to_open() }
    }

    pub fn show(&mut self, context: &Context) -> Answer {
        if let Some(Ok(choice)) = self.browser.as_ref().map(Receiver::try_recv) {
            self.browser = None;
            self.trouble = choice.as_ref().err().map(|&it| it.into());
            if let Ok(Some(path)) = choice {
                (self.text, self.chosen) = (path.to_string_lossy().into(), Some(path));
                if self.endings.is_none() {
                    return Answer::Path(self.path());
                }
            }
        }
        let modal = egui::Modal::new(Id::unique("prompt")).show(context, |ui| self.contents(ui));
        match modal.inner {
            // A slip of the finger must not cost the scene that is on show.
            Answer::Path(path) if self.endings.is_none() && !path.is_file() => {
                self.trouble = Some(format!("There is no file {}", path.display()));
                self.is_new = true;
                Answer::Waiting
            }
            _ if modal.should_close() => Answer::Cancelled,
            answer => answer,
        }
    }

    fn path(&self) -> PathBuf {
        let chosen = self.chosen.clone().filter(|path| path.to_string_lossy() == self.text);
        chosen.unwrap_or_else(|| self.text.trim().into())
    }

    fn contents(&mut self, ui: &mut Ui) -> Answer {
        ui.set_width(460.0);
        ui.heading(if self.endings.is_some() { "Export from this camera" } else { "Open a scene" });
        let is_entered = ui.horizontal(|ui| self.path_row(ui)).inner;
        match self.endings {
            Some(endings) => self.ending_row(ui, endings),
            None => _ = ui.weak("A file can also be dropped on the window."),
        }
        if let Some(trouble) = &self.trouble {
            ui.colored_label(ui.visuals().error_fg_color, trouble);
        }
        ui.separator();
        let path = self.path();
        let verb = match self.endings {
            Some(_) if path.exists() => "Replace",
            Some(_) => "Save",
            None => "Open",
        };
        let is_ready = !path.as_os_str().is_empty();
        let buttons = |ui: &mut Ui| {
            let is_clicked = ui.add_enabled(is_ready, egui::Button::new(verb)).clicked();
            // No file is replaced by a stray Enter.
            if is_clicked || is_entered && is_ready && verb != "Replace" {
                Answer::Path(path)
            } else if ui.button("Cancel").clicked() {
                Answer::Cancelled
            } else {
                Answer::Waiting
            }
        };
        ui.horizontal(buttons).inner
    }

    /// Says whether Enter was pressed.
    fn path_row(&mut self, ui: &mut Ui) -> bool {
        let label = ui.label("File");
        let mut field = egui::TextEdit::singleline(&mut self.text).desired_width(330.0).show(ui);
        let response = field.response.response.labelled_by(label.id);
        if self.is_new && !ui.is_sizing_pass() {
            self.is_new = false;
            response.request_focus();
            let all = CCursorRange::two(CCursor::new(0), CCursor::new(self.text.chars().count()));
            field.state.cursor.set_char_range(Some(all));
            field.state.store(ui.ctx(), response.id);
        }
        if ui.add_enabled(self.browser.is_none(), egui::Button::new("Browse…")).clicked() {
            self.browse(ui.ctx().clone());
        }
        response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter))
    }

    fn ending_row(&mut self, ui: &mut Ui, endings: &[&str]) {
        ui.horizontal(|ui| {
            for ending in endings {
                let path = Path::new(self.text.trim());
                let is_chosen = path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
                if ui.selectable_label(is_chosen, format!(".{ending}")).clicked() {
                    self.text = path.with_extension(ending).to_string_lossy().into();
                }
            }
        });
        ui.weak("A .png is this moment. The others are the whole scene, without any pulling.");
        if let Ok(path) = std::path::absolute(self.path()) {
            ui.weak(path.to_string_lossy());
        }
    }

    /// The dialog is awaited on another thread, so that the scene plays on.
    fn browse(&mut self, context: Context) {
        let (sender, receiver) = mpsc::channel();
        let dialog = rfd::AsyncFileDialog::new();
        let choice: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match self.endings {
            None => Box::pin(dialog.add_filter("Scenes", &["scene"]).pick_file()),
            Some(_) => {
                let name =
                    self.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
                Box::pin(dialog.set_file_name(name).save_file())
            }
        };
        std::thread::spawn(move || {
            let opened = Instant::now();
            _ = sender.send(match pollster::block_on(choice) {
                None if opened.elapsed() < QUICKEST_CANCEL => Err(NO_DIALOG),
                file => Ok(file.map(|file| file.path().to_owned())),
            });
            context.request_repaint();
        });
        self.browser = Some(receiver);
    }
}
