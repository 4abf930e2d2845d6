//! The camera: as the scene asks for it, and as the user then moves it.

mod framing;
mod lens;
mod orbit;
#[cfg(test)]
mod tests;

pub use framing::frame;
pub use lens::{Lens, spread};
pub use orbit::{Orbit, facing};

use crate::drawing::rotation;
use crate::look::Look;
use glam::DVec3;

/// The view that a scene's `camera` block asks for, with what it leaves out filled in. That of a
/// mounted camera is in its object's axes.
pub fn of_scene(look: &Look, aspect: f64) -> Orbit {
    let (asked, extent) = (&look.camera, &look.extent);
    let (up, turned) = (asked.up().unwrap_or(DVec3::Z), asked.orientation().map(rotation));
    let is_mounted = asked.mount().is_some();
    let Some(eye) = asked.position().or(is_mounted.then_some(DVec3::ZERO)) else {
        let rotation = turned.unwrap_or_else(|| framing::good_angle(extent, up));
        return frame(extent, rotation, asked.look_at(), aspect, up);
    };
    let usual_target = (!is_mounted && turned.is_none()).then(|| extent.center());
    match asked.look_at().or(usual_target).filter(|&target| target != eye) {
        Some(target) => Orbit::from_eye(eye, facing(target - eye, up), eye.distance(target), up),
        None => {
            let rotation = turned.unwrap_or_else(|| facing(DVec3::Y, up));
            Orbit::from_eye(eye, rotation, extent.size() / 2.0, up)
        }
    }
}
