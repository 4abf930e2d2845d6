//! From the scene's Z-up to glTF's Y-up: a quarter turn about X, which Blender's import undoes.

use glam::{DQuat, DVec3, EulerRot};

pub fn point(DVec3 { x, y, z }: DVec3) -> DVec3 {
    DVec3::new(x, z, -y)
}

/// The turn of angles in degrees that compose as Rz·Rx·Ry.
pub fn turn(degrees: DVec3) -> DQuat {
    if degrees == DVec3::ZERO {
        return DQuat::IDENTITY;
    }
    let DVec3 { x, y, z } = degrees.map(f64::to_radians);
    let turn = DQuat::from_euler(EulerRot::ZXY, z, x, y);
    DQuat::from_vec4(point(turn.xyz()).extend(turn.w))
}
