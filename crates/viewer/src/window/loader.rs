//! Reads a scene on a thread of its own, and again whenever its file is saved.

use super::Example;
use crate::look::{FULL_BUDGET, Look, Survey};
use motile_scene::{Scene, Stage, read_file};
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::time::{Duration, Instant};

/// A scene is shown after this much of its survey, and framed better when the rest is done.
const FIRST_LOOK: Duration = Duration::from_millis(400);
/// After this the survey ends, so as to leave the processor to the player.
const LONGEST_SURVEY: Duration = Duration::from_secs(15);
/// An editor saves in several writes. The file is read when they have paused for this long.
const QUIET: Duration = Duration::from_millis(80);

#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    Example(Example),
    File(PathBuf),
}

impl Source {
    /// Without folder or ending.
    pub fn stem(&self) -> String {
        match self {
            Self::Example((name, _)) => (*name).into(),
            Self::File(path) => path.file_stem().unwrap_or_default().to_string_lossy().into(),
        }
    }

    pub fn load(&self) -> Result<Stage, String> {
        let (name, scene) = match self {
            Self::Example((name, text)) => ((*name).into(), Scene::parse(text)),
            Self::File(path) => {
                let bytes = read_file(path)
                    .map_err(|error| format!("cannot read {}: {error}", path.display()))?;
                (path.to_string_lossy(), Scene::parse(bytes))
            }
        };
        let scene = scene.map_err(|error| error.report(&name))?;
        Stage::new(scene).map_err(|error| format!("{name}: error: {error}"))
    }
}

pub enum News {
    Loaded(Box<Stage>, Arc<Look>),
    /// A better look for the scene that was loaded last.
    Surveyed(Arc<Look>),
    Mistake(String),
}

/// The thread ends when this is dropped.
pub struct Loader {
    pub news: Receiver<News>,
    watcher: notify::Result<Option<RecommendedWatcher>>,
    _saves: Sender<()>,
}

impl Loader {
    pub fn start(source: Source, wake: impl Fn() + Send + 'static) -> Self {
        let ((saves, saved), (tell, news)) = (mpsc::channel(), mpsc::channel());
        let watcher = match &source {
            Source::File(path) if path.is_file() => watch(path, saves.clone()).map(Some),
            _ => Ok(None),
        };
        std::thread::spawn(move || {
            let tell = |news| {
                _ = tell.send(news);
                wake();
            };
            while load(&source, &saved, tell) {
                while saved.recv_timeout(QUIET).is_ok() {}
            }
        });
        Self { news, watcher, _saves: saves }
    }

    /// Why saving the file will not reload it.
    pub fn watch_failure(&self) -> Option<String> {
        self.watcher.as_ref().err().map(|error| format!("Saving will not reload the file: {error}"))
    }
}

/// Loads once, then waits. It gives `true` when the file is saved, and `false` when nobody listens.
fn load(source: &Source, saved: &Receiver<()>, tell: impl Fn(News)) -> bool {
    match source.load() {
        Err(mistake) => tell(News::Mistake(mistake)),
        Ok(stage) => {
            let mut survey = Survey::new(stage.clone(), stage.duration(), FULL_BUDGET);
            let (started, mut is_partial) = (Instant::now(), true);
            while is_partial && started.elapsed() < FIRST_LOOK {
                is_partial = survey.proceed();
            }
            let look = |survey: &Survey| Arc::new(Look::new(stage.scene(), survey.extent()));
            tell(News::Loaded(Box::new(stage.clone()), look(&survey)));
            while started.elapsed() < LONGEST_SURVEY && survey.proceed() {
                match saved.try_recv() {
                    Err(TryRecvError::Empty) => {}
                    other => return other.is_ok(),
                }
            }
            if is_partial {
                tell(News::Surveyed(look(&survey)));
            }
        }
    }
    saved.recv().is_ok()
}

/// Watches the folder, as many editors save by putting a new file in the old one's place.
fn watch(path: &Path, saves: Sender<()>) -> notify::Result<RecommendedWatcher> {
    let path = path.canonicalize()?;
    let name = path.file_name().map(ToOwned::to_owned);
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let is_ours = |path: &PathBuf| path.file_name() == name.as_deref();
        if event.is_ok_and(|it| {
            it.need_rescan() || !it.kind.is_access() && it.paths.iter().any(is_ours)
        }) {
            _ = saves.send(());
        }
    })?;
    watcher.watch(path.parent().unwrap_or(&path), RecursiveMode::NonRecursive)?;
    Ok(watcher)
}
