//! Playback of a stage: play, pause, step, seek and drag.
//!
//! The UI sends [`PlaybackCommand`]s through a [`PlaybackHandle`], and shows the latest
//! [`PlaybackSnapshot`]. Only `task` knows of the clock or of running in the background.

mod controller;
mod history;
mod messages;
mod recording;
mod selection;
mod task;
#[cfg(test)]
mod tests;

pub use history::DragTarget;
pub use messages::{EndBehavior, PlaybackCommand, PlaybackSettings, PlaybackSnapshot, StageCopy};
pub use selection::{Neighbour, Selection, SelectionDetails};
pub use task::PlaybackHandle;
