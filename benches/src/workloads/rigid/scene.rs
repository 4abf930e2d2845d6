//! A description of a rigid-body scene that belongs to no library. Units are SI, and Z is up.

use parry3d_f64::math::{Rotation, Vector};
use std::f64::consts::PI;

pub use parry3d_f64::math::Pose;

/// Every surface has this restitution, which is Motile's default.
pub const BOUNCE: f64 = 0.5;
const DENSITY: f64 = 1000.0;

pub struct Scene {
    pub ground: Ground,
    /// The moving bodies, which start at rest.
    pub bodies: Vec<Body>,
    pub may_sleep: bool,
    /// The number of frames that are timed, from the start.
    pub frames: u32,
    /// The frames are simulated this many times, and each counts with its minimum time.
    pub replays: usize,
    pub goal: Goal,
}

/// What the bodies must do, besides not overlapping.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    /// They stay where they start. Overlaps count in every frame.
    Stand,
    /// They end above the ground. Overlaps count in the last second.
    Settle,
}

/// The one fixed body.
pub enum Ground {
    /// A box with these full edge lengths, whose top face is centred on the origin.
    Slab([f64; 3]),
    /// The triangles are counter-clockwise from above.
    Mesh { vertices: Vec<[f64; 3]>, triangles: Vec<[u32; 3]> },
}

#[derive(Clone, Copy)]
pub struct Body {
    pub shape: Shape,
    pub position: [f64; 3],
    /// A unit quaternion: x, y, z, w.
    pub rotation: [f64; 4],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    Cuboid {
        /// The full edge lengths.
        size: [f64; 3],
    },
    Ball {
        radius: f64,
    },
    /// It lies along Z, and `length` leaves out the caps.
    Capsule {
        radius: f64,
        length: f64,
    },
}

impl Body {
    pub fn pose(&self) -> Pose {
        pose(self.position, self.rotation)
    }
}

/// Normalises the quaternion, because a peer's has the rounding errors of an `f32`.
pub fn pose(position: [f64; 3], rotation: [f64; 4]) -> Pose {
    Pose::from_parts(Vector::from_array(position), Rotation::from_array(rotation).normalize())
}

impl Shape {
    pub fn mass(self) -> f64 {
        let volume = match self {
            Self::Cuboid { size } => size.iter().product(),
            Self::Ball { radius } => 4.0 / 3.0 * PI * radius.powi(3),
            Self::Capsule { radius, length } => PI * radius.powi(2) * (4.0 / 3.0 * radius + length),
        };
        DENSITY * volume
    }

    /// The smallest width, which is the size that overlaps are compared with.
    pub fn thickness(self) -> f64 {
        match self {
            Self::Cuboid { size } => Vector::from_array(size).min_element(),
            Self::Ball { radius } | Self::Capsule { radius, .. } => 2.0 * radius,
        }
    }
}
