//! Exports a Motile scene and its motion as binary glTF 2.0 (`.glb`).
//!
//! The crate works on bytes in memory, and uses no files, clock or threads. Its API may change in
//! any release.
//!
//! ```
//! use motile_gltf::{ExportOptions, export_scene};
//! use motile_scene::Scene;
//!
//! let scene = Scene::parse("global { gravity { 0 0 -9.81 } duration { 2s } } object { }")?;
//! let glb = export_scene(scene, &ExportOptions::new().name("fall").tolerance(0.01))?;
//! assert!(glb.precision_losses().is_empty());
//! assert!(glb.to_bytes().starts_with(b"glTF"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`export_scene`] and [`export_stage`] do the whole run in one call. With a [`Recorder`] the
//! caller runs the loop, and so can show progress, cancel, or write other outputs of the same run.
//!
//! # What the file holds
//!
//! - Each object is a root node, named by its id. These nodes come first, in the scene's order.
//!   Objects of the same shape and colours share a mesh.
//! - Connections, ropes, cloths, lattices, lines, triangles and arrows are skinned meshes, whose
//!   joints follow the objects.
//! - The glyphs of the scene's own joints are children of the objects' nodes.
//! - Planes are rectangles under the motion, and there is one camera.
//! - One animation moves all of them. Its keyframes are linear, and stay within the
//!   [tolerance](ExportOptions::tolerance) at all times, not only at frames.
//!
//! glTF has Y up, so the scene's x y z is written as x z −y.

// Options, errors and the sizes of objects.
mod error;
mod extent;
mod options;

// The file format, and keyframe reduction.
mod container;
mod keyframes;

// The motion of a run as keyframes, and the glTF document that is built from them.
mod document;
mod recording;
mod sampling;

// The export.
mod export;
mod exported;
mod recorder;

pub use error::ExportError;
pub use export::{export_scene, export_stage};
pub use exported::{ExportedGlb, PrecisionLoss};
pub use options::ExportOptions;
pub use recorder::Recorder;
