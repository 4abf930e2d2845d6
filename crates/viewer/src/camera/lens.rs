//! Perspective: from points in the world to places in the picture, and back.

use glam::{DQuat, DVec2, DVec3};

/// The tangent of half the field of view across the picture's shorter side, which is 40°.
const SPREAD: f64 = 0.363_970_234_266_202_34;

/// A camera at one instant. Unturned, it looks along +Y with Z up.
///
/// A place in the picture runs from −1 to 1, rightward and upward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lens {
    pub eye: DVec3,
    pub rotation: DQuat,
    /// The tangents of half the field of view, across and upward.
    pub spread: DVec2,
}

/// For a picture whose width is `aspect` times its height.
pub fn spread(aspect: f64) -> DVec2 {
    DVec2::new(aspect.max(1.0), aspect.recip().max(1.0)) * SPREAD
}

impl Lens {
    /// Right, forward and up.
    pub fn axes(&self) -> [DVec3; 3] {
        DVec3::AXES.map(|axis| self.rotation * axis)
    }

    /// A point's place in the picture and its depth, unless it is behind the camera.
    pub fn project(&self, point: DVec3) -> Option<(DVec2, f64)> {
        let own = self.rotation.inverse() * (point - self.eye);
        (own.y > 0.0).then(|| (DVec2::new(own.x, own.z) / (self.spread * own.y), own.y))
    }

    /// The point at a place in the picture and a depth.
    pub fn unproject(&self, place: DVec2, depth: f64) -> DVec3 {
        let slope = place * self.spread;
        self.eye + self.rotation * DVec3::new(slope.x, 1.0, slope.y) * depth
    }
}
