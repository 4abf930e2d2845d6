//! The `mixed-pile` workload: boxes, balls and capsules that fall into a bumpy bowl of triangles,
//! and settle there in ten seconds.

use super::scene::{Body, Goal, Ground, Scene, Shape};
use crate::workloads::judged::FRAME_RATE;
use std::f64::consts::TAU;

const COUNT: usize = 2_000;
const SHAPES: [Shape; 3] = [
    Shape::Cuboid { size: [1.0, 0.8, 0.6] },
    Shape::Ball { radius: 0.4 },
    Shape::Capsule { radius: 0.3, length: 0.8 },
];
/// The bodies start in this many columns along X and along Y.
const COLUMNS: usize = 16;
/// No shape is longer than 1.42 m, so with these two no bodies overlap at the start.
const SPACING: f64 = 1.5;
const JITTER: f64 = 0.03;
/// The height of the lowest body of a column above the bowl.
const CLEARANCE: f64 = 1.5;

/// The mesh has this many square cells along X and along Y, each of two triangles.
const CELLS: u32 = 32;
const CELL_WIDTH: f64 = 2.0;

pub fn scene() -> Scene {
    let mut random = fastrand::Rng::with_seed(3);
    let body = |index: usize| {
        let [x, y] = [index % COLUMNS, index / COLUMNS % COLUMNS].map(|column| {
            (column as f64 - (COLUMNS - 1) as f64 / 2.0) * SPACING
                + JITTER * (2.0 * random.f64() - 1.0)
        });
        let z = bowl_height(x, y) + CLEARANCE + (index / COLUMNS / COLUMNS) as f64 * SPACING;
        let rotation = random_rotation(&mut random);
        Body { shape: SHAPES[index % SHAPES.len()], position: [x, y, z], rotation }
    };
    Scene {
        ground: bowl(),
        bodies: (0..COUNT).map(body).collect(),
        may_sleep: true,
        frames: 10 * FRAME_RATE,
        replays: 2,
        goal: Goal::Settle,
    }
}

/// A paraboloid with bumps, so that the mesh has both convex and concave edges.
fn bowl_height(x: f64, y: f64) -> f64 {
    0.02 * (x * x + y * y) + 0.2 * (0.8 * x).sin() * (0.8 * y).sin()
}

fn bowl() -> Ground {
    let row = CELLS + 1;
    let vertex = |index: u32| {
        let [x, y] = [index % row, index / row]
            .map(|line| (f64::from(line) - f64::from(CELLS) / 2.0) * CELL_WIDTH);
        [x, y, bowl_height(x, y)]
    };
    let cell = |index: u32| {
        let corner = index / CELLS * row + index % CELLS;
        [[corner, corner + 1, corner + row + 1], [corner, corner + row + 1, corner + row]]
    };
    Ground::Mesh {
        vertices: (0..row * row).map(vertex).collect(),
        triangles: (0..CELLS * CELLS).flat_map(cell).collect(),
    }
}

/// Returns a uniformly distributed unit quaternion, by Shoemake's method.
fn random_rotation(random: &mut fastrand::Rng) -> [f64; 4] {
    let [split, first, second] = [(); 3].map(|()| random.f64());
    let [(x, y), (z, w)] = [first, second].map(|turns| (TAU * turns).sin_cos());
    let (a, b) = ((1.0 - split).sqrt(), split.sqrt());
    [a * x, a * y, b * z, b * w]
}
