//! Where to stand to see all of the action.

use super::lens::spread;
use super::orbit::{Orbit, facing};
use crate::look::Extent;
use glam::{DQuat, DVec2, DVec3};

/// The share of the picture's width or height that the action fills.
const FILL: f64 = 0.86;

/// From the front and a little to one side, across the action's longer side and facing any wall.
/// The flatter the action, the more from above.
pub fn good_angle(extent: &Extent, up: DVec3) -> DQuat {
    let size = extent.high - extent.low;
    let bearing: f64 = if size.y > 1.5 * size.x { 62.0 } else { 28.0 };
    let bearing = if extent.open_side.x < -0.1 { -bearing } else { bearing };
    let flatness = 1.0 - (3.0 * size.z / size.x.min(size.y)).min(1.0);
    let elevation = 18.0 + 22.0 * flatness;
    let sight = DQuat::from_rotation_z(bearing.to_radians())
        * DQuat::from_rotation_x(-elevation.to_radians())
        * DVec3::Y;
    facing(sight, up)
}

/// The nearest view with this rotation that holds all of the action. With a `target` it faces that
/// point, and without one it is centred.
///
/// In the camera's axes, an eye e sees a point p if |pₓ − eₓ| ≤ t·(p_y − e_y). With A and B the
/// greatest of ±pₓ − t·p_y, the nearest such eye has eₓ = (A − B)/2 and e_y = −(A + B)/2t. The same
/// goes for z, and the farther of the two is taken.
pub fn frame(
    extent: &Extent,
    rotation: DQuat,
    target: Option<DVec3>,
    aspect: f64,
    up: DVec3,
) -> Orbit {
    let slope = spread(aspect) * FILL;
    let center = target.unwrap_or(extent.center());
    let (mut a, mut b) = (DVec2::NEG_INFINITY, DVec2::NEG_INFINITY);
    for (point, radius) in extent.landmarks() {
        let own = rotation.inverse() * (point - center);
        let room = slope.map(|slope| slope.hypot(1.0)) * radius - slope * own.y;
        let across = DVec2::new(own.x, own.z);
        (a, b) = (a.max(room + across), b.max(room - across));
    }
    if target.is_some() {
        (a, b) = (a.max(b), a.max(b));
    }
    let distance = ((a + b) / (2.0 * slope)).max_element().max(extent.size() * 0.5);
    let aside = (a - b) / 2.0;
    let pivot = center + rotation * DVec3::new(aside.x, 0.0, aside.y);
    Orbit { pivot, rotation, distance, axis: up }
}
