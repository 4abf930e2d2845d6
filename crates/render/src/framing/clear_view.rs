//! Turns the default camera until the game's map does not hide the scene.

use crate::camera::OrbitCamera;
use crate::prepass::SceneExtent;
use glam::DQuat;
use motile_scene::MapRegion;

/// Degrees to orbit by, in order of preference. The last pitch looks up, for a low ceiling.
const YAWS: [f64; 8] = [0.0, -56.0, 180.0, 124.0, 45.0, -100.0, 85.0, -140.0];
const PITCHES: [f64; 4] = [0.0, 20.0, 45.0, -15.0];
/// About this many points of the motion are tested.
const SIGHT_LINES: usize = 64;
/// A point this near to the map, as a fraction of the scene's size, rests on it and is not hidden.
const RESTING_GAP: f64 = 0.01;

/// Of the cameras that `fit` gives for rotations near `rotation`, the first that sees the most.
pub fn choose(
    map: &MapRegion,
    extent: &SceneExtent,
    rotation: DQuat,
    fit: impl Fn(DQuat) -> OrbitCamera,
) -> OrbitCamera {
    let first = fit(rotation);
    let stride = extent.spheres_to_frame().count().div_ceil(SIGHT_LINES).max(1);
    let points = Vec::from_iter(extent.spheres_to_frame().step_by(stride).map(|it| it.0));
    let hidden_count = |camera: &OrbitCamera| {
        let gap = |&point| Some(map.cast_ray(camera.eye(), point)?.distance(point));
        points.iter().filter_map(gap).filter(|&gap| gap > RESTING_GAP * extent.size()).count()
    };
    let turns = PITCHES.into_iter().flat_map(|pitch| YAWS.map(|yaw| (yaw, pitch)));
    let cameras = turns.map(|(yaw, pitch)| {
        let mut camera = first;
        camera.orbit(yaw.to_radians(), pitch.to_radians());
        fit(camera.rotation)
    });
    // A few hidden points are no reason to leave the usual view.
    cameras.min_by_key(|camera| 8 * hidden_count(camera) / points.len().max(1)).unwrap_or(first)
}
