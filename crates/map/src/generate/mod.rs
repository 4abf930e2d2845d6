//! Writes map files for tests, examples and benchmarks. They hold nothing from the game.

mod file;

mod full_size;
mod yard;

pub use file::{MapFile, ModelData, PlacementData};
pub use full_size::full_size;
pub use yard::{BALL, BARREL, CRATE, GATE, GROUND, HOUSE, STAIRS, TREE, WALL, yard};
