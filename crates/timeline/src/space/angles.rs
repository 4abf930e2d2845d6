//! Euler angles in degrees, as Rz·Rx·Ry. An orientation has many spellings: whole turns may be
//! added, (x, y, z) equals (180 − x, y + 180, z + 180), and at x = ±90 only z ± y counts.

use glam::{DMat3, DQuat, DVec3, EulerRot};

/// With cos x below this, y and z turn about the same axis, to within 0.006°.
const LOCKED: f64 = 1e-4;
/// Angles from a quaternion are rounded to this many parts of a degree, so that 0 stays 0.
const GRAIN: f64 = 1e9;

pub fn quaternion(angles: DVec3) -> DQuat {
    let radians = (angles % 360.0).map(f64::to_radians);
    DQuat::from_euler(EulerRot::ZXY, radians.z, radians.x, radians.y)
}

/// The spelling of an orientation that is nearest to `near`.
pub fn spell(orientation: DQuat, near: DVec3) -> DVec3 {
    let DMat3 { x_axis, y_axis, z_axis } = DMat3::from_quat(orientation);
    let cos_x = y_axis.truncate().length();
    let (y, z) = if cos_x < LOCKED {
        (0.0, x_axis.y.atan2(x_axis.x))
    } else {
        ((-x_axis.z).atan2(z_axis.z), (-y_axis.x).atan2(y_axis.y))
    };
    let radians = DVec3::new(y_axis.z.atan2(cos_x), y, z);
    respell(radians.map(|angle| (angle.to_degrees() * GRAIN).round() / GRAIN), near)
}

/// As [`spell`], for an orientation that is given in angles.
pub fn respell(angles: DVec3, near: DVec3) -> DVec3 {
    let wound = |angles: DVec3| angles + ((near - angles) / 360.0).round() * 360.0;
    let (sin_x, cos_x) = (angles.x % 360.0).to_radians().sin_cos();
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
