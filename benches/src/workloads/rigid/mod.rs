//! The rigid-body workloads, `boxes` and `mixed-pile`: their scenes, and the check of a result.

// What a scene consists of.
mod scene;

// The two scenes.
pub mod boxes;
pub mod mixed_pile;

// The check that every library's poses go through.
mod quality;

// The scene and its frames as numbers.
mod exchange;

pub use super::judged::{FRAME_RATE, FRICTION, GRAVITY};
pub use scene::{BOUNCE, Body, Goal, Ground, Scene, Shape};

/// Returns the scene of the workload with this name.
pub fn scene(workload: &str) -> Option<Scene> {
    match workload {
        "boxes" => Some(boxes::scene(1_000)),
        "mixed-pile" => Some(mixed_pile::scene()),
        _ => None,
    }
}
