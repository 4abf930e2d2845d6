//! Files as paths: reading and watching them, and getting them from a dialog or by drag and drop.

use eframe::egui;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};
use std::{borrow::Cow, io, pin::Pin, task::Poll};

/// `rfd` reports a dialog that failed to open as cancelled, but sooner than a user could cancel it.
const MIN_TIME_TO_CANCEL: Duration = Duration::from_millis(400);
const NO_DIALOG: &str = "No dialog opened. Type the path, or install xdg-desktop-portal or zenity.";

/// A file that the user has named. It need not exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileHandle(PathBuf);

/// The methods that only this platform has.
impl FileHandle {
    /// The file at a path.
    pub fn from_path(path: impl Into<PathBuf>) -> Self {
        Self(path.into())
    }

    /// The file's path.
    pub fn path(&self) -> &Path {
        &self.0
    }
}

/// The methods that shared code uses, and so every platform must have.
impl FileHandle {
    /// The file that a typed name refers to.
    pub(crate) fn from_name(name: &str) -> Self {
        Self(name.into())
    }

    /// The name to show to the user. It is lossy if the path is not Unicode.
    pub(crate) fn name(&self) -> Cow<'_, str> {
        self.0.to_string_lossy()
    }

    /// A name that also says where the file is, if that can be found out.
    pub(crate) fn absolute_name(&self) -> Option<String> {
        Some(std::path::absolute(&self.0).ok()?.to_string_lossy().into())
    }

    /// The name without its folder and its extension.
    pub(crate) fn stem(&self) -> String {
        self.0.file_stem().unwrap_or_default().to_string_lossy().into()
    }

    /// It ignores ASCII case.
    pub(crate) fn has_extension(&self, extension: &str) -> bool {
        self.0.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
    }

    pub(crate) fn with_extension(&self, extension: &str) -> Self {
        Self(self.0.with_extension(extension))
    }

    /// Whether anything has this name, even a folder.
    pub(crate) fn exists(&self) -> bool {
        self.0.exists()
    }

    pub(crate) fn is_file(&self) -> bool {
        self.0.is_file()
    }

    /// The file's bytes, unless it is too large for a scene. Only a task may call this.
    pub(crate) fn read(&self) -> io::Result<Vec<u8>> {
        motile_scene::read_file(&self.0)
    }

    /// Reads the files that a scene in this file names. Only a task may use it.
    pub(crate) fn folder(&self) -> impl motile_scene::SceneFiles {
        motile_scene::SceneFolder::of(&self.0)
    }
}

/// Watches a file for changes until it is dropped.
pub struct FileWatcher {
    _watcher: RecommendedWatcher,
}

impl FileWatcher {
    /// `on_change` may be called several times for one save. An error is a message for the user.
    pub fn start(file: &FileHandle, on_change: impl Fn() + Send + 'static) -> Result<Self, String> {
        let watcher = watch_folder_of(&file.0, on_change).map_err(|error| error.to_string())?;
        Ok(Self { _watcher: watcher })
    }
}

/// The folder is watched because many editors save by renaming a new file over the old one.
fn watch_folder_of(
    path: &Path,
    on_change: impl Fn() + Send + 'static,
) -> notify::Result<RecommendedWatcher> {
    let path = path.canonicalize()?;
    let name = path.file_name().map(ToOwned::to_owned);
    let mut watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
        let Ok(event) = event else { return };
        let names_the_file = event.paths.iter().any(|path| path.file_name() == name.as_deref());
        if event.need_rescan() || !event.kind.is_access() && names_the_file {
            on_change();
        }
    })?;
    watcher.watch(path.parent().unwrap_or(&path), RecursiveMode::NonRecursive)?;
    Ok(watcher)
}

/// The chosen file, `None` if the user cancelled, or a message that says why no dialog opened.
type DialogResult = Result<Option<FileHandle>, &'static str>;

/// The desktop's own file dialog. It is awaited on another thread, so that the scene plays on.
pub struct FileDialog(Receiver<DialogResult>);

impl FileDialog {
    /// Asks for a scene to open. `wake` is called when the result is ready.
    pub fn open_scene(wake: impl Fn() + Send + 'static) -> Self {
        let dialog = rfd::AsyncFileDialog::new().add_filter("Scenes", &["scene"]);
        Self::start(Box::pin(dialog.pick_file()), wake)
    }

    /// Asks for a file to write. `wake` is called when the result is ready.
    pub fn save(suggestion: &FileHandle, wake: impl Fn() + Send + 'static) -> Self {
        let name = suggestion.0.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self::start(Box::pin(rfd::AsyncFileDialog::new().set_file_name(name).save_file()), wake)
    }

    /// It returns the result only once.
    pub fn poll(&self) -> Poll<DialogResult> {
        self.0.try_recv().map_or(Poll::Pending, Poll::Ready)
    }

    fn start(
        choice: Pin<Box<dyn Future<Output = Option<rfd::FileHandle>> + Send>>,
        wake: impl Fn() + Send + 'static,
    ) -> Self {
        let (sender, receiver) = mpsc::channel();
        std::thread::spawn(move || {
            let opened = Instant::now();
            _ = sender.send(match pollster::block_on(choice) {
                None if opened.elapsed() < MIN_TIME_TO_CANCEL => Err(NO_DIALOG),
                file => Ok(file.map(|file| FileHandle::from_path(file.path()))),
            });
            wake();
        });
        Self(receiver)
    }
}

/// The first file that was dropped on the window in this frame.
pub fn dropped_file(context: &egui::Context) -> Option<FileHandle> {
    context.input(|input| Some(FileHandle::from_path(input.raw.dropped_files.first()?.path())))
}
