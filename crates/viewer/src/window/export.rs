//! Exports, which the window asks of its owner and watches from afar.

use crate::View;
use crate::camera::Orbit;
use crate::look::{Look, Trails};
use eframe::egui::{self, Ui};
use motile_scene::Stage;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, mpsc::Receiver};
use std::{thread::JoinHandle, time::Duration};

/// A file that the user has asked a [`Window`](crate::Window) for.
#[derive(Debug)]
#[non_exhaustive]
pub struct Export {
    /// Where it goes. Its ending names the format.
    pub path: PathBuf,
    /// The scene's file, or the example's name.
    pub scene: PathBuf,
    /// For a `.png`, the stage as it is shown. Otherwise, the stage at time 0.
    pub stage: Stage,
    /// The time to run to: the present for a `.png`, and otherwise the scene's duration.
    pub end: Duration,
    /// The camera and the trails, as the user has them.
    pub view: View,
    /// The width and height in pixels of the scene's `window`, or else of the picture on the screen.
    pub size: [u32; 2],
    status: Arc<Status>,
}

impl Export {
    /// Shows the user what share is done, from 0 to 1. It gives `false` once they have cancelled.
    #[must_use]
    pub fn report(&self, share: f32) -> bool {
        self.status.share.store(share.to_bits(), Relaxed);
        !self.status.is_cancelled.load(Relaxed)
    }
}

#[derive(Debug, Default)]
struct Status {
    share: AtomicU32,
    is_cancelled: AtomicBool,
}

#[derive(Clone)]
pub struct Exporter {
    pub endings: &'static [&'static str],
    pub write: Arc<dyn Fn(Export) -> Result<(), String> + Send + Sync>,
}

/// What the theatre gives towards an export. The stage comes when the player gets round to it.
pub struct Shot {
    pub scene: PathBuf,
    pub stage: Receiver<(Stage, Option<Trails>)>,
    pub look: Arc<Look>,
    pub orbit: Option<Orbit>,
    pub size: [u32; 2],
}

pub fn is_still(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("png"))
}

/// An export under way, and then its outcome.
pub struct Job {
    path: PathBuf,
    status: Arc<Status>,
    thread: Option<JoinHandle<Result<(), String>>>,
    outcome: Result<(), String>,
}

impl Job {
    pub fn start(exporter: &Exporter, path: PathBuf, shot: Shot) -> Self {
        let (shared, write) = (Arc::<Status>::default(), Arc::clone(&exporter.write));
        let (name, status) = (path.clone(), Arc::clone(&shared));
        let thread = std::thread::spawn(move || {
            let Shot { scene, stage, look, orbit, size } = shot;
            let (stage, trails) = stage.recv().map_err(|_| "the scene was closed")?;
            let view = View { look, orbit, trails: trails.map(|it| (it, stage.clone())) };
            let end = if is_still(&path) { stage.time() } else { stage.duration() };
            write(Export { path, scene, stage, end, view, size, status })
        });
        Self { path: name, status: shared, thread: Some(thread), outcome: Ok(()) }
    }

    pub fn is_running(&self) -> bool {
        self.thread.is_some()
    }

    /// Says whether it is still to be shown.
    pub fn show(&mut self, ui: &mut Ui) -> bool {
        if let Some(thread) = self.thread.take_if(|thread| thread.is_finished()) {
            self.outcome = thread.join().unwrap_or_else(|_| Err("the export crashed".into()));
            if self.outcome.is_err() && self.status.is_cancelled.load(Relaxed) {
                return false;
            }
        }
        if self.is_running() {
            if ui.button("Cancel").clicked() {
                self.status.is_cancelled.store(true, Relaxed);
            }
            let share = f32::from_bits(self.status.share.load(Relaxed));
            ui.add(egui::ProgressBar::new(share).text(format!("Writing {}", self.path.display())));
            ui.request_repaint_after(Duration::from_millis(100));
            return true;
        }
        let is_dismissed = ui.button("OK").clicked();
        match &self.outcome {
            Ok(()) => ui.label(format!("Wrote {}", self.path.display())),
            Err(error) => ui.colored_label(ui.visuals().error_fg_color, error),
        };
        !is_dismissed
    }
}

/// Waits for the writer to clear up, so that closing the window leaves no half-made file.
impl Drop for Job {
    fn drop(&mut self) {
        self.status.is_cancelled.store(true, Relaxed);
        _ = self.thread.take().map(JoinHandle::join);
    }
}
