//! Camera placement: a scene's `camera` block, with automatic framing for what it leaves out.

mod clear_view;
#[cfg(test)]
mod tests;

use crate::camera::{OrbitCamera, look_rotation, tan_half_fov};
use crate::prepass::SceneExtent;
use crate::style::SceneStyle;
use glam::{DQuat, DVec2, DVec3};
use motile_math::euler;

/// The fraction of the image's width or height that a framed scene fills.
const FILL_FRACTION: f64 = 0.86;

/// The camera that a scene's `camera` block describes, for an image whose width is `aspect` times
/// its height. A mounted camera is given in the local space of its object.
pub fn scene_camera(style: &SceneStyle, aspect: f64) -> OrbitCamera {
    let (block, extent) = (&style.camera, &style.extent);
    let (up, rotation) =
        (block.up().unwrap_or(DVec3::Z), block.orientation().map(euler::to_quaternion));
    let is_mounted = block.mount().is_some();
    let Some(eye) = block.position().or(is_mounted.then_some(DVec3::ZERO)) else {
        let fit = |rotation| fit_camera(extent, rotation, block.look_at(), aspect, up);
        return match (rotation, &style.map) {
            (Some(rotation), _) => fit(rotation),
            (None, Some(map)) => {
                clear_view::choose(map, extent, three_quarter_view(extent, up), fit)
            }
            (None, None) => fit(three_quarter_view(extent, up)),
        };
    };
    let default_target = (!is_mounted && rotation.is_none()).then(|| extent.center());
    match block.look_at().or(default_target).filter(|&target| target != eye) {
        Some(target) => {
            OrbitCamera::from_eye(eye, look_rotation(target - eye, up), eye.distance(target), up)
        }
        None => {
            let rotation = rotation.unwrap_or_else(|| look_rotation(DVec3::Y, up));
            OrbitCamera::from_eye(eye, rotation, extent.size() / 2.0, up)
        }
    }
}

/// Zoom to fit: the nearest camera with this rotation that has the whole extent in view. With a
/// `target` the camera faces that point, and without one the extent is centred in the image.
///
/// In camera space, with t the tangent of half the field of view, an eye e sees a point p if
/// |pₓ − eₓ| ≤ t·(p_y − e_y). Let A and B be the maxima of pₓ − t·p_y and −pₓ − t·p_y over all
/// points. The nearest such eye has eₓ = (A − B)/2 and e_y = −(A + B)/2t. A sphere of radius r adds
/// r·√(1 + t²) to both terms. The same holds for z, and the farther of the two eyes is taken.
pub fn fit_camera(
    extent: &SceneExtent,
    rotation: DQuat,
    target: Option<DVec3>,
    aspect: f64,
    up: DVec3,
) -> OrbitCamera {
    let slope = tan_half_fov(aspect) * FILL_FRACTION;
    let center = target.unwrap_or(extent.center());
    let (mut a, mut b) = (DVec2::NEG_INFINITY, DVec2::NEG_INFINITY);
    for (point, radius) in extent.spheres_to_frame() {
        let local = rotation.inverse() * (point - center);
        let margin = slope.map(|slope| slope.hypot(1.0)) * radius - slope * local.y;
        let lateral = DVec2::new(local.x, local.z);
        (a, b) = (a.max(margin + lateral), b.max(margin - lateral));
    }
    if target.is_some() {
        (a, b) = (a.max(b), a.max(b));
    }
    let distance = ((a + b) / (2.0 * slope)).max_element().max(extent.size() * 0.5);
    let offset = (a - b) / 2.0;
    let pivot = center + rotation * DVec3::new(offset.x, 0.0, offset.y);
    OrbitCamera { pivot, rotation, distance, up }
}

/// The default rotation. It looks across the scene's longer horizontal side, at the front of any
/// wall. The flatter the scene is, the more it looks down.
fn three_quarter_view(extent: &SceneExtent, up: DVec3) -> DQuat {
    let size = extent.max - extent.min;
    let azimuth: f64 = if size.y > 1.5 * size.x { 62.0 } else { 28.0 };
    let azimuth = if extent.plane_normal_sum.x < -0.1 { -azimuth } else { azimuth };
    let flatness = 1.0 - (3.0 * size.z / size.x.min(size.y)).min(1.0);
    let elevation = 18.0 + 22.0 * flatness;
    let forward = euler::to_quaternion(DVec3::new(-elevation, 0.0, azimuth)) * DVec3::Y;
    look_rotation(forward, up)
}
