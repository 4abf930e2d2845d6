//! The curve of a retarget: a cubic Hermite curve that ends at rest.
//!
//! x(s) = from + (to − from)·s²(3 − 2s) + launch·T·s(1 − s)², over T seconds. It passes its target if
//! launch·T > 3·(to − from), since it then arrives with its slope below 0.
//! So the travel, and each angle, ends as early as it must to keep within that.

use crate::space::Exact;
use glam::DVec3;

#[derive(Clone, Debug, PartialEq)]
pub struct Glide {
    pub from: Exact,
    /// Rates, for each second.
    pub launch: Exact,
    pub position: DVec3,
    /// `None` lets the turning die away.
    pub angles: Option<DVec3>,
}

impl Glide {
    /// A turn that dies away goes on by launch·T/3, the least for which it never turns back.
    pub fn at(&self, share: f64, seconds: f64) -> Exact {
        let Self { from, launch, .. } = self;
        let [travel, turns @ ..] = self.arrivals(seconds);
        let weights = |arrival: f64| {
            let share = if share < arrival { share / arrival } else { 1.0 };
            let drift = arrival * seconds * share * (1.0 - share) * (1.0 - share);
            (share * share * (3.0 - 2.0 * share), drift)
        };
        let (way, drift) = weights(travel);
        let position = from.position * (1.0 - way) + self.position * way + launch.position * drift;

        let to = self.angles.unwrap_or(from.angles + launch.angles * seconds / 3.0);
        let angle = |axis: usize| {
            let (way, drift) = weights(turns[axis]);
            from.angles[axis] * (1.0 - way) + to[axis] * way + launch.angles[axis] * drift
        };
        Exact { position, angles: DVec3::from_array([0, 1, 2].map(angle)), focus: from.focus }
    }

    /// The shares of the time after which it is at its target, and each angle is done.
    pub fn arrivals(&self, seconds: f64) -> [f64; 4] {
        let arrival = |way: f64, rate: f64| {
            let share = 3.0 * way / (rate * seconds);
            if 0.0 < share && share < 1.0 { share } else { 1.0 }
        };
        let Self { from, launch, .. } = self;
        let turn = self.angles.map_or(DVec3::ZERO, |to| to - from.angles);
        let [x, y, z] = [0, 1, 2].map(|axis| arrival(turn[axis], launch.angles[axis]));
        [arrival(from.position.distance(self.position), launch.position.dot(self.ahead())), x, y, z]
    }

    fn ahead(&self) -> DVec3 {
        (self.position - self.from.position).normalize_or(DVec3::Z)
    }
}
