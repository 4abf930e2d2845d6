use std::time::Duration;

use motile_physics::{Builder, Collider, DVec3, Object, ObjectId, Plane, State, World};

pub const G: f64 = 9.81;

/// Gravity, and a floor at z = 0.
pub fn on_a_floor() -> Builder {
    let mut builder = with_gravity();
    builder.add_plane(Plane::at(DVec3::ZERO)).unwrap();
    builder
}

pub fn with_gravity() -> Builder {
    World::builder().gravity([0.0, 0.0, -G])
}

pub fn cuboid(position: impl Into<DVec3>, size: impl Into<DVec3>) -> Object {
    Object::at(position).shape(Collider::cuboid(size).unwrap())
}

pub fn state_at(world: &mut World, object: ObjectId, seconds: f64) -> State {
    world.advance_to(Duration::from_secs_f64(seconds)).unwrap();
    world.state(object).unwrap()
}

/// Calls `visit` with the world at each multiple of `interval`, up to `seconds`.
pub fn sample(world: &mut World, seconds: f64, interval: f64, mut visit: impl FnMut(&World)) {
    let start = world.time().as_secs_f64();
    for frame in 1..=((seconds - start) / interval).round() as u32 {
        world.advance_to(Duration::from_secs_f64(start + interval * f64::from(frame))).unwrap();
        visit(world);
    }
}

pub fn energy(world: &World) -> f64 {
    world.kinetic_energy() + world.potential_energy()
}

/// Prints the result as a row of the table in the manual.
#[track_caller]
pub fn assert_close(what: &str, value: f64, expected: f64, relative_tolerance: f64) {
    let error = (value / expected - 1.0).abs();
    println!("| {what} | {expected:.6} | {value:.6} | {error:.0e} |");
    assert!(error <= relative_tolerance, "{what}: {value}, but expected {expected}");
}

/// The rows of a file in `../oracles`, whose first line names its source.
pub fn rows<const N: usize>(text: &str) -> Vec<[f64; N]> {
    let row = |line: &str| Vec::from_iter(line.split(' ').map(|word| word.parse().unwrap()));
    text.lines().skip(1).map(|line| row(line).try_into().unwrap()).collect()
}

/// A level square of `cells` × `cells` pairs of triangles, centred on the origin.
pub fn flat_mesh(width: f64, cells: u32) -> Collider {
    let coordinate = |index: u32| width * (f64::from(index) / f64::from(cells) - 0.5);
    let vertices =
        (0..=cells).flat_map(|y| (0..=cells).map(move |x| [coordinate(x), coordinate(y), 0.0]));
    let corners = (0..cells).flat_map(|y| (0..cells).map(move |x| y * (cells + 1) + x));
    let triangles =
        corners.flat_map(|a| [[a, a + 1, a + cells + 2], [a, a + cells + 2, a + cells + 1]]);
    Collider::mesh(vertices, triangles).unwrap()
}

/// A seeded sequence of numbers from −1 to 1.
pub fn random_numbers(seed: u64) -> impl FnMut() -> f64 {
    let mut state = seed;
    move || {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 11) as f64 / (1_u64 << 52) as f64 - 1.0
    }
}
