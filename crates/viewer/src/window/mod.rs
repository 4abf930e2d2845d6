//! The window: a gallery, the theatre in which a scene plays, and the SmoothMove demo.

mod app;
mod backlog;
mod demo;
mod easel;
mod export;
mod gallery;
mod help;
mod launch;
mod loader;
mod prompt;
mod steering;
#[cfg(test)]
mod tests;
mod theatre;

pub use export::Export;

use crate::Error;
use export::Exporter;
use std::{fmt, path::Path, sync::Arc};

/// A name and a scene's text.
type Example = (&'static str, &'static str);

/// A window in which scenes are played, scrubbed, inspected and pulled at.
///
/// ```no_run
/// motile_viewer::Window::new()
///     .examples(&[("fall", "global { gravity { 0 0 -9.81 } } object { radius { 1 } }")])
///     .open(None)?;
/// # Ok::<(), motile_viewer::Error>(())
/// ```
#[derive(Default)]
pub struct Window {
    examples: &'static [Example],
    exporter: Option<Exporter>,
}

impl Window {
    /// One with no examples, which exports nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the gallery's scenes: a name and a text each. A text's opening comment describes it.
    #[must_use]
    pub fn examples(self, examples: &'static [(&'static str, &'static str)]) -> Self {
        Self { examples, ..self }
    }

    /// Offers to export files with these endings, such as `png`. `write` is called on a thread of
    /// its own, and its error is shown to the user.
    #[must_use]
    pub fn exports(
        self,
        endings: &'static [&'static str],
        write: impl Fn(Export) -> Result<(), String> + Send + Sync + 'static,
    ) -> Self {
        let exporter = Exporter { endings, write: Arc::new(write) };
        Self { exporter: (!endings.is_empty()).then_some(exporter), ..self }
    }

    /// Shows a scene's file, or else the gallery, until the user closes the window. The file is
    /// read again whenever it is saved, and its mistakes show in the window.
    ///
    /// It must be called on the main thread.
    ///
    /// # Errors
    /// If there is no display or no graphics driver.
    pub fn open(self, scene: Option<&Path>) -> Result<(), Error> {
        launch::run(self, scene)
    }
}

impl fmt::Debug for Window {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Window").finish_non_exhaustive()
    }
}
