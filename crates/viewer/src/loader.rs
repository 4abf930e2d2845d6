//! Loads a scene in the background, runs its prepass, and reloads it whenever its file is saved.

use crate::platform::{FileHandle, FileWatcher, Stopwatch, Task, TaskHandle, TaskStatus};
use motile_render::{Prepass, SceneStyle};
use motile_scene::{Scene, Stage};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

/// A scene is shown after this much of its prepass, and is framed again when the rest is done.
const MAX_TIME_TO_FIRST_FRAME: Duration = Duration::from_millis(400);
/// The prepass stops after this time, to leave the processor to playback.
const MAX_PREPASS_TIME: Duration = Duration::from_secs(15);
/// An editor may save in several writes, so the file is read once it has not changed for this long.
const DEBOUNCE_TIME: Duration = Duration::from_millis(80);

/// The name and the text of a built-in scene.
pub type ExampleScene = (&'static str, &'static str);

/// Where a scene's text comes from.
#[derive(Clone, Debug, PartialEq)]
pub enum SceneSource {
    Example(ExampleScene),
    File(FileHandle),
}

impl SceneSource {
    /// The name without a folder or an extension.
    pub fn stem(&self) -> String {
        match self {
            Self::Example((name, _)) => (*name).into(),
            Self::File(file) => file.stem(),
        }
    }

    /// Reads and parses the scene. An error is a report for the user.
    pub fn load(&self) -> Result<Stage, String> {
        let (name, scene) = match self {
            Self::Example((name, text)) => ((*name).into(), Scene::parse(text)),
            Self::File(file) => {
                let name = file.name();
                let bytes = file.read().map_err(|error| format!("cannot read {name}: {error}"))?;
                (name, Scene::parse_with(bytes, usize::MAX, &mut file.folder()))
            }
        };
        let scene = scene.map_err(|error| error.report(&name))?;
        Stage::new(scene).map_err(|error| format!("{name}: error: {error}"))
    }
}

pub enum LoadEvent {
    Loaded(Box<Stage>, Arc<SceneStyle>),
    /// The prepass of the scene that was loaded last has ended, and this style replaces the first.
    StyleRefined(Arc<SceneStyle>),
    Failed(String),
}

/// The UI's end of the loading task. The task ends when this is dropped.
pub struct SceneLoader {
    events: Receiver<LoadEvent>,
    watcher: Result<Option<FileWatcher>, String>,
    _task: TaskHandle<LoaderMessage>,
}

impl SceneLoader {
    /// `wake` is called after each event.
    pub fn start(source: &SceneSource, wake: impl Fn() + Send + 'static) -> Self {
        let (sender, events) = mpsc::channel();
        let emit = Box::new(move |event| {
            _ = sender.send(event);
            wake();
        });
        let task_source = source.clone();
        let task = TaskHandle::spawn(|| LoaderTask {
            source: task_source,
            emit,
            pending_load: None,
            prepass: None,
        });
        let watcher = match source {
            SceneSource::File(file) if file.is_file() => {
                let send = task.sender();
                FileWatcher::start(file, move || send(LoaderMessage::FileChanged)).map(Some)
            }
            _ => Ok(None),
        };
        // The first read comes after the watcher has started, so that no save is missed.
        task.send(LoaderMessage::LoadNow);
        Self { events, watcher, _task: task }
    }

    pub fn poll(&self) -> Option<LoadEvent> {
        self.events.try_recv().ok()
    }

    /// Why saving the file will not reload it.
    pub fn watch_error(&self) -> Option<String> {
        self.watcher.as_ref().err().map(|error| format!("Saving will not reload the file: {error}"))
    }
}

enum LoaderMessage {
    LoadNow,
    FileChanged,
}

struct LoaderTask {
    source: SceneSource,
    emit: Box<dyn Fn(LoadEvent) + Send>,
    /// The time since a load was requested, and the delay after which it is due.
    pending_load: Option<(Stopwatch, Duration)>,
    prepass: Option<RunningPrepass>,
}

struct RunningPrepass {
    /// The loaded stage, at time 0.
    stage: Stage,
    prepass: Prepass,
    stopwatch: Stopwatch,
    /// Whether [`LoadEvent::Loaded`] has been emitted.
    is_shown: bool,
}

impl Task for LoaderTask {
    type Message = LoaderMessage;

    fn receive(&mut self, message: LoaderMessage) {
        let delay = match message {
            LoaderMessage::LoadNow => Duration::ZERO,
            LoaderMessage::FileChanged => DEBOUNCE_TIME,
        };
        self.pending_load = Some((Stopwatch::start(), delay));
    }

    fn step(&mut self) -> TaskStatus {
        // A save cancels the prepass only once its scene is shown. Otherwise a file that is saved
        // often might never be shown.
        self.prepass.take_if(|running| running.is_shown && self.pending_load.is_some());
        if let Some(running) = &mut self.prepass {
            if !running.step(&self.emit) {
                self.prepass = None;
            }
            return TaskStatus::Busy;
        }
        let Some((requested, delay)) = self.pending_load else { return TaskStatus::Idle };
        if let Some(remaining) =
            delay.checked_sub(requested.elapsed()).filter(|left| !left.is_zero())
        {
            return TaskStatus::IdleFor(remaining);
        }
        self.pending_load = None;
        match self.source.load() {
            Ok(stage) => self.prepass = Some(RunningPrepass::new(stage)),
            Err(report) => (self.emit)(LoadEvent::Failed(report)),
        }
        TaskStatus::Busy
    }
}

impl RunningPrepass {
    fn new(stage: Stage) -> Self {
        let prepass = Prepass::new(stage.clone(), stage.duration(), Prepass::DEFAULT_BUDGET);
        Self { stage, prepass, stopwatch: Stopwatch::start(), is_shown: false }
    }

    /// Does one slice of the prepass and emits any event that is due. Returns whether to continue.
    fn step(&mut self, emit: impl Fn(LoadEvent)) -> bool {
        let continues = self.prepass.step() && self.stopwatch.elapsed() < MAX_PREPASS_TIME;
        if self.is_shown {
            if !continues {
                emit(LoadEvent::StyleRefined(self.style()));
            }
        } else if !continues || self.stopwatch.elapsed() >= MAX_TIME_TO_FIRST_FRAME {
            self.is_shown = true;
            emit(LoadEvent::Loaded(Box::new(self.stage.clone()), self.style()));
        }
        continues
    }

    fn style(&self) -> Arc<SceneStyle> {
        Arc::new(SceneStyle::new(self.stage.scene(), self.prepass.extent()))
    }
}
