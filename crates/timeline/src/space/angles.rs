//! Euler angles in degrees, as Rz·Rx·Ry. An orientation has many spellings: whole turns may be
//! added, (x, y, z) equals (180 − x, y + 180, z + 180), and at x = ±90 only z ± y counts.

use glam::{DMat3, DQuat, DVec3};
use libm::atan2;

/// With cos x below this, y and z turn about the same axis, to within 0.006°.
const LOCKED: f64 = 1e-4;
/// Angles from a quaternion are rounded to this many parts of a degree, so that 0 stays 0.
const GRAIN: f64 = 1e9;

/// By `libm`, as the C library of 32-bit Linux takes several times as long. Most angles are 0.
pub fn sin_cos(degrees: f64) -> (f64, f64) {
    // Reduced first: degrees hold whole turns exactly, and radians do not.
    match degrees {
        0.0 => (0.0, 1.0),
        -360.0..360.0 => libm::sincos(degrees.to_radians()),
        _ => libm::sincos((degrees % 360.0).to_radians()),
    }
}

/// About a unit axis.
pub fn turn(axis: DVec3, degrees: f64) -> DQuat {
    let (sin, cos) = sin_cos(degrees / 2.0);
    DQuat::from_vec4((axis * sin).extend(cos))
}

pub fn quaternion(angles: DVec3) -> DQuat {
    let [(sx, cx), (sy, cy), (sz, cz)] = angles.to_array().map(|angle| sin_cos(angle / 2.0));
    DQuat::from_xyzw(
        sx * cy * cz - cx * sy * sz,
        cx * sy * cz + sx * cy * sz,
        cx * cy * sz + sx * sy * cz,
        cx * cy * cz - sx * sy * sz,
    )
}

/// The spelling of an orientation that is nearest to `near`.
pub fn spell(orientation: DQuat, near: DVec3) -> DVec3 {
    let DMat3 { x_axis, y_axis, z_axis } = DMat3::from_quat(orientation);
    let cos_x = y_axis.truncate().length();
    let (y, z) = if cos_x < LOCKED {
        (0.0, atan2(x_axis.y, x_axis.x))
    } else {
        (atan2(-x_axis.z, z_axis.z), atan2(-y_axis.x, y_axis.y))
    };
    let radians = DVec3::new(atan2(y_axis.z, cos_x), y, z);
    respell(radians.map(|angle| (angle.to_degrees() * GRAIN).round() / GRAIN), near)
}

/// As [`spell`], for an orientation that is given in angles.
pub fn respell(angles: DVec3, near: DVec3) -> DVec3 {
    // Every other spelling is then at least 120 degrees off in two angles, or 300 in one.
    if (angles - near).abs().max_element() < 60.0 && angles.x.abs() < 89.0 {
        return angles;
    }
    let wound = |angles: DVec3| angles + ((near - angles) / 360.0).round() * 360.0;
    let (sin_x, cos_x) = sin_cos(angles.x);
    if cos_x.abs() < LOCKED {
        let z = angles.z + sin_x.signum() * (angles.y - near.y);
        return wound(DVec3::new(angles.x, near.y, z));
    }
    let flipped = DVec3::new(180.0 - angles.x, angles.y + 180.0, angles.z + 180.0);
    let [same, flipped] = [angles, flipped].map(wound);
    let distance = |angles: DVec3| (angles - near).abs().element_sum();
    if distance(flipped) < distance(same) { flipped } else { same }
}

/// The angles that point +Y along `direction`, with no roll and with the heading nearest to that of
/// `near`. What the direction leaves open stays as in `near`.
pub fn facing(direction: DVec3, near: DVec3) -> DVec3 {
    let Some(direction) = direction.try_normalize() else { return near };
    let level = direction.truncate().length();
    let heading =
        if level < LOCKED { near.z } else { (-direction.x).atan2(direction.y).to_degrees() };
    let turns = ((near.z - heading) / 360.0).round();
    DVec3::new(direction.z.atan2(level).to_degrees(), 0.0, heading + 360.0 * turns)
}
