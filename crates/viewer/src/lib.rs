//! Draws a Motile scene: in a [`Window`] to play with, or to pictures in a [`Studio`].
//!
//! This crate serves the `motile` command only. Its API promises nothing, and may change in any
//! release.
//!
//! ```no_run
//! use motile_scene::{Scene, Stage};
//! use motile_viewer::{Studio, View};
//!
//! let scene = Scene::parse("object { radius { 1 } velocity { 1 0 0 } }")?;
//! let mut stage = Stage::new(scene)?;
//! let mut view = View::new(&stage, stage.duration());
//! let mut studio = Studio::new([640, 360])?;
//!
//! _ = stage.advance_to(stage.duration() / 2)?;
//! let pixels = studio.draw(&stage, &mut view)?;
//! assert_eq!(pixels.len(), 640 * 360 * 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod camera;
mod drawing;
mod error;
mod gpu;
mod look;
mod player;
mod series;
mod studio;
mod window;

pub use error::Error;
pub use studio::{Studio, View};
pub use window::{Export, Window};

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Every lock here guards a value that is replaced whole, so a panic cannot leave one half made.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
