//! A small map with one of each thing that a body can meet.

use super::file::{MapFile, ModelData};

/// A flat square of 100 m, made of faces.
pub const GROUND: u16 = 4000;
/// An upright sheet, 20 m along y and 6 m high, with its origin at its foot.
pub const WALL: u16 = 4001;
/// Ten boxes that rise along −x from the origin. Each step is 0.4 m deep, 0.2 m high and 4 m wide.
pub const STAIRS: u16 = 4002;
/// Faces: walls 10 m wide and 4 m high, and a roof that peaks at 7 m.
pub const HOUSE: u16 = 4003;
/// A box for the trunk, and a sphere of radius 2 m whose centre is 5 m up.
pub const TREE: u16 = 4004;
/// A box of 11.5 × 0.2 × 5.5 m about the origin.
pub const GATE: u16 = 980;
/// A cube of 1 m about the origin.
pub const CRATE: u16 = 1224;
/// A prism of faces, 0.5 m in radius and 1.25 m high, with its origin at its base.
pub const BARREL: u16 = 1225;
/// A sphere of radius 0.125 m about the origin.
pub const BALL: u16 = 2114;

/// Flat ground at z = 10, in four tiles that reach 100 m from the origin. On it stand a wall in the
/// plane x = 20, stairs from (−10, 0), a house at (0, 30) and a tree at (10, −20). The gate, the
/// crate, the barrel and the ball are not placed.
pub fn yard() -> MapFile {
    let wall = [[0.0, -10.0, 0.0], [0.0, 10.0, 0.0], [0.0, 10.0, 6.0], [0.0, -10.0, 6.0]];
    let stairs = (0..10_u8).map(f32::from).fold(ModelData::new(STAIRS), |stairs, step| {
        let half_height = 0.1 * (step + 1.0);
        stairs.cuboid([-0.2 - 0.4 * step, 0.0, half_height], [0.2, 2.0, half_height])
    });
    let corner = 5.0 * std::f32::consts::SQRT_2;
    let trunk = ModelData::new(TREE).cuboid([0.0, 0.0, 2.0], [0.25, 0.25, 2.0]);
    let models = vec![
        ModelData::new(GROUND).grid(100.0, 10, |_, _| 0.0),
        ModelData::new(WALL).quad(wall),
        stairs,
        ModelData::new(HOUSE).tower(4, 7.0, &[[corner, 4.0], [corner, 0.0]]),
        trunk.sphere([0.0, 0.0, 5.0], 2.0),
        ModelData::new(GATE).cuboid([0.0; 3], [5.75, 0.1, 2.75]),
        ModelData::new(CRATE).cuboid([0.0; 3], [0.5; 3]),
        ModelData::new(BARREL).tower(12, 1.25, &[[0.5, 1.25], [0.5, 0.0]]),
        ModelData::new(BALL).sphere([0.0; 3], 0.125),
    ];
    let tiles = [[-50.0, -50.0], [50.0, -50.0], [-50.0, 50.0], [50.0, 50.0]].map(|at| (GROUND, at));
    let things =
        [(WALL, [20.0, 0.0]), (STAIRS, [-10.0, 0.0]), (HOUSE, [0.0, 30.0]), (TREE, [10.0, -20.0])];
    let file = MapFile { models, placements: Vec::new() };
    let place =
        |file: MapFile, (model, [x, y]): (u16, [f32; 2])| file.place(model, [x, y, 10.0], [0.0; 3]);
    tiles.into_iter().chain(things).fold(file, place)
}
