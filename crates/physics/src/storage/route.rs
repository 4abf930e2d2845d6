//! The way that a connection takes: from an anchor on one body, over any pulleys, to another.

use glam::{DQuat, DVec3};

use super::bodies::{Bodies, separation};
use crate::Connection;
use crate::twist::Twist;

/// A connection that has none runs straight between the centres of mass.
#[derive(Clone, Debug, Default)]
pub(crate) struct Route {
    /// From each centre of mass, in the body's coordinates.
    pub anchors: [DVec3; 2],
    pub pulleys: Vec<DVec3>,
}

/// The geometry of a connection at one time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub length: f64,
    /// For each end, the unit vector along which its motion lengthens the connection.
    pub directions: [DVec3; 2],
    /// From each centre of mass to the anchor, along the world's axes.
    pub arms: [DVec3; 2],
    /// The shorter of the straight pieces at the two ends.
    pub end_length: f64,
}

impl Span {
    #[inline(always)]
    pub fn new(
        route: Option<&Route>,
        [a, b]: [DVec3; 2],
        rotations: impl FnOnce() -> [DQuat; 2],
    ) -> Self {
        match route {
            None => Self::straight([a, b], [DVec3::ZERO; 2]),
            Some(route) => route.span([a, b], rotations()),
        }
    }

    #[inline(always)]
    fn straight([a, b]: [DVec3; 2], arms: [DVec3; 2]) -> Self {
        let (direction, length) = separation(a, b);
        Self { length, directions: [direction, -direction], arms, end_length: length }
    }

    /// The force on one end, and the torque about its centre of mass, at this tension.
    #[inline]
    pub fn wrench(&self, end: usize, tension: f64) -> Twist {
        let linear = self.directions[end] * -tension;
        Twist { linear, angular: self.arms[end].cross(linear) }
    }
}

impl Route {
    pub fn of(connection: &Connection, bodies: &Bodies) -> Option<Self> {
        let anchor = |end: usize| {
            let center = bodies.center_of_mass(connection.ends[end].index());
            connection.anchors[end].map_or(DVec3::ZERO, |anchor| anchor - center)
        };
        let route = Self { anchors: [0, 1].map(anchor), pulleys: connection.pulleys.clone() };
        (route.anchors != [DVec3::ZERO; 2] || !route.pulleys.is_empty()).then_some(route)
    }

    /// The length of a connection's way between the bodies as they are.
    pub fn length_of(connection: &Connection, bodies: &Bodies) -> f64 {
        let ends = connection.ends.map(|end| end.index());
        let route = Self::of(connection, bodies);
        Span::new(route.as_ref(), ends.map(|it| bodies.position[it]), || {
            ends.map(|it| bodies.rotation[it])
        })
        .length
    }

    fn span(&self, centers: [DVec3; 2], rotations: [DQuat; 2]) -> Span {
        let arms = [0, 1].map(|end| rotations[end] * self.anchors[end]);
        let [a, b] = [0, 1].map(|end| centers[end] + arms[end]);
        let (Some(&first), Some(&last)) = (self.pulleys.first(), self.pulleys.last()) else {
            return Span::straight([a, b], arms);
        };
        let ((from_first, near), (from_last, far)) = (separation(a, first), separation(b, last));
        let between: f64 = self.pulleys.windows(2).map(|pair| pair[0].distance(pair[1])).sum();
        Span {
            length: near + between + far,
            directions: [from_first, from_last],
            arms,
            end_length: near.min(far),
        }
    }
}
