//! The two kinds of value that keys hold: places and turns.

use glam::{DQuat, DVec3};

/// The share of a tolerance that thinning may use.
pub const FITTING: f64 = 0.6;
/// The share for what thinning cannot see: a path's bend between two samples, or a player's way of
/// blending two turns. The remaining quarter is for rounding to 32 bits.
pub const UNSEEN: f64 = 0.15;

/// Rounding moves a point by up to 2⁻²⁴ of its distance from the origin, a quarter of this.
const FINEST_SHARE: f64 = 1.0 / (1 << 22) as f64;

/// Distances and tolerances are in metres for a place, and in radians for a turn.
pub trait Value: Copy + PartialEq {
    /// The way here from `start`. It grows evenly along what a player shows between two keys.
    fn offset_from(self, start: Self) -> DVec3;

    /// What a player shows a `share` of the way to `end`.
    fn toward(self, end: Self, share: f64) -> Self;

    /// The nearest that 32 bits hold.
    fn rounded(self) -> Self;

    /// The same value, spelt so that a player takes the short way to it from `last`.
    fn following(self, _last: Self) -> Self {
        self
    }

    /// `tolerance`, or more if 32 bits cannot keep to that about here.
    fn attainable(self, tolerance: f64) -> f64 {
        tolerance
    }

    /// How far apart two keys may be.
    fn reach(_tolerance: f64) -> f64 {
        f64::INFINITY
    }

    fn distance_from(self, start: Self) -> f64 {
        self.offset_from(start).length()
    }
}

impl Value for DVec3 {
    fn offset_from(self, start: Self) -> DVec3 {
        self - start
    }

    fn toward(self, end: Self, share: f64) -> Self {
        self + (end - self) * share
    }

    fn rounded(self) -> Self {
        self.as_vec3().as_dvec3()
    }

    fn attainable(self, tolerance: f64) -> f64 {
        tolerance.max(self.length() * FINEST_SHARE)
    }
}

impl Value for DQuat {
    fn offset_from(self, start: Self) -> DVec3 {
        let turn = (self * start.conjugate()).following(Self::IDENTITY);
        match turn.xyz().length() {
            0.0 => DVec3::ZERO,
            sine => turn.xyz() * (2.0 * sine.atan2(turn.w) / sine),
        }
    }

    fn toward(self, end: Self, share: f64) -> Self {
        Self::from_scaled_axis(end.offset_from(self) * share) * self
    }

    fn rounded(self) -> Self {
        self.as_quat().as_dquat()
    }

    fn following(self, last: Self) -> Self {
        if self.dot(last) < 0.0 { -self } else { self }
    }

    /// glTF asks for the arc, but Blender blends the four numbers one by one. Over a turn of θ that
    /// runs ahead or behind by up to θ³/(144·√3).
    fn reach(tolerance: f64) -> f64 {
        (144.0 * 3_f64.sqrt() * UNSEEN * tolerance).cbrt()
    }
}
