//! The part of the camera that the user moves.

use super::lens::{Lens, spread};
use glam::{DMat3, DQuat, DVec3};

/// An eye that faces a pivot. Angles are in radians.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    pub pivot: DVec3,
    pub rotation: DQuat,
    pub distance: f64,
    /// What it swings about.
    pub axis: DVec3,
}

/// The rotation that looks along `sight`, with `up` as nearly up as it can be.
pub fn facing(sight: DVec3, up: DVec3) -> DQuat {
    let forward = sight.normalize_or(DVec3::Y);
    // Looking straight down, the map's north is up.
    let rights = [up, DVec3::Y, DVec3::Z].map(|up| forward.cross(up));
    let right = rights.into_iter().find(|it| it.length() > 1e-9).unwrap_or(DVec3::X).normalize();
    DQuat::from_mat3(&DMat3::from_cols(right, forward, right.cross(forward)))
}

impl Orbit {
    pub fn from_eye(eye: DVec3, rotation: DQuat, distance: f64, axis: DVec3) -> Self {
        Self { pivot: eye + rotation * DVec3::Y * distance, rotation, distance, axis }
    }

    pub fn eye(&self) -> DVec3 {
        self.pivot - self.rotation * DVec3::Y * self.distance
    }

    pub fn lens(&self, aspect: f64) -> Lens {
        Lens { eye: self.eye(), rotation: self.rotation, spread: spread(aspect) }
    }

    /// Takes the eye round to the right, and up over the pivot.
    pub fn swing(&mut self, right: f64, up: f64) {
        let upside_down = (self.rotation * DVec3::Z).dot(self.axis) < -1e-9;
        let about_axis =
            DQuat::from_axis_angle(self.axis, if upside_down { -right } else { right });
        self.rotation = (about_axis * self.rotation * DQuat::from_rotation_x(-up)).normalize();
    }

    /// Turns the scene clockwise in the picture.
    pub fn roll(&mut self, angle: f64) {
        self.rotation = (self.rotation * DQuat::from_rotation_y(-angle)).normalize();
    }

    /// Moves eye and pivot right, forward and up, in units of the distance between them.
    pub fn shift(&mut self, by: DVec3) {
        self.pivot += self.rotation * by * self.distance;
    }

    /// Comes `factor` times as near, but stays where a scene of this size can be found again.
    pub fn zoom(&mut self, factor: f64, scene_size: f64) {
        let (least, most) = (scene_size * 1e-4, scene_size * 1e3);
        self.distance =
            (self.distance / factor).clamp(least.min(self.distance), most.max(self.distance));
    }

    /// Whether the two differ by about a pixel or less.
    pub fn is_near(&self, other: &Self) -> bool {
        let gap = self.pivot.distance(other.pivot) + (self.distance - other.distance).abs();
        gap / other.distance + self.rotation.angle_between(other.rotation) < 1e-3
    }

    /// The orbit a `share` of the way to another.
    pub fn toward(&self, other: &Self, share: f64) -> Self {
        Self {
            pivot: self.pivot.lerp(other.pivot, share),
            rotation: self.rotation.slerp(other.rotation, share),
            distance: self.distance + (other.distance - self.distance) * share,
            axis: other.axis,
        }
    }
}
