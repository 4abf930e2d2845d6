use motile_map::generate::{self, MapFile};
use motile_map::{DVec3, Map, MapObject};
use proptest::test_runner::{Config, RngSeed};

pub const EVERYWHERE: [DVec3; 2] = [DVec3::NEG_INFINITY, DVec3::INFINITY];

pub fn read(file: &MapFile) -> Map {
    Map::read(&file.to_bytes()).unwrap()
}

pub fn yard() -> Map {
    read(&generate::yard())
}

pub fn object(model: u16, position: [f64; 3], angles: [f64; 3]) -> MapObject {
    MapObject { model: model.into(), position: position.into(), angles: angles.into() }
}

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(17), failure_persistence: None, ..Config::default() }
}
