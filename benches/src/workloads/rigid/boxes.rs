//! The `boxes` workload: stacks of ten cubes that stand on a slab for one second, awake.

use super::scene::{Body, Goal, Ground, Scene, Shape};
use crate::workloads::judged::FRAME_RATE;

const EDGE: f64 = 1.0;
const STACK_HEIGHT: usize = 10;
/// The distance between the centres of neighbouring stacks.
const SPACING: f64 = 2.0;

/// Returns `count` cubes, in stacks on a square grid. The cubes of a stack touch exactly.
pub fn scene(count: usize) -> Scene {
    let side = (count.div_ceil(STACK_HEIGHT) as f64).sqrt().ceil() as usize;
    let coordinate = |cell: usize| (cell as f64 - (side - 1) as f64 / 2.0) * SPACING;
    let cube = |index: usize| {
        let (stack, level) = (index / STACK_HEIGHT, index % STACK_HEIGHT);
        let height = (level as f64 + 0.5) * EDGE;
        Body {
            shape: Shape::Cuboid { size: [EDGE; 3] },
            position: [coordinate(stack % side), coordinate(stack / side), height],
            rotation: [0.0, 0.0, 0.0, 1.0],
        }
    };
    let width = (side + 2) as f64 * SPACING;
    Scene {
        ground: Ground::Slab([width, width, 2.0]),
        bodies: (0..count).map(cube).collect(),
        may_sleep: false,
        frames: FRAME_RATE,
        replays: 8,
        goal: Goal::Stand,
    }
}
