//! A box along the axes.

use glam::DVec3;

use crate::laws::gravity::point::Point;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bounds {
    pub low: DVec3,
    pub high: DVec3,
}

impl Bounds {
    pub const EMPTY: Self = Self { low: DVec3::INFINITY, high: DVec3::NEG_INFINITY };

    pub fn of(points: &[Point]) -> Self {
        points.iter().fold(Self::EMPTY, |bounds, point| bounds.with(point.position))
    }

    pub fn at(point: DVec3) -> Self {
        Self { low: point, high: point }
    }

    pub fn with(self, point: DVec3) -> Self {
        self.join(Self::at(point))
    }

    pub fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    pub fn size(self) -> DVec3 {
        self.high - self.low
    }

    /// The least squared distance from a point in this box to one in the other.
    pub fn nearest_squared(self, other: Self) -> f64 {
        (self.low - other.high).max(other.low - self.high).max(DVec3::ZERO).length_squared()
    }

    /// The greatest.
    pub fn farthest_squared(self, other: Self) -> f64 {
        (self.high - other.low).max(other.high - self.low).length_squared()
    }
}
