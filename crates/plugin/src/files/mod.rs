//! Reads files from `scriptfiles/`, and loads scenes as worlds or as timelines.
//!
//! A file may come from a stranger, so the memory and the time that it can cost are limited.

mod baking;
mod cache;
mod confined;
mod named_files;
mod scene_file;

pub use cache::FileCache;
pub use confined::FileName;
pub use scene_file::{SceneFile, SceneSizeLimit};
