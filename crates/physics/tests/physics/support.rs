//! What the tests share.

use std::time::Duration;

use motile_physics::{Builder, DVec3, EventKind, Object, ObjectId, Plane, World};

pub type Outcome<T = ()> = Result<T, motile_physics::Error>;

pub const G: f64 = 9.81;
pub const ORIGIN: DVec3 = DVec3::ZERO;

pub fn seconds(seconds: f64) -> Duration {
    Duration::from_secs_f64(seconds)
}

pub fn on_earth() -> Builder {
    World::builder().gravity([0.0, 0.0, -G])
}

/// A ball of 1 kg and 0.1 m, stiff enough that its overlaps are a thousandth of its size.
pub fn ball(position: impl Into<DVec3>) -> Object {
    Object::at(position).radius(0.1).stiffness(1e5).damping(100.0)
}

/// A floor of the same stuff as [`ball`].
pub fn floor() -> Plane {
    Plane::at(ORIGIN).stiffness(1e5).damping(100.0)
}

pub fn run(builder: Builder, time: f64) -> Outcome<World> {
    let mut world = builder.build()?;
    world.advance_to(seconds(time))?;
    Ok(world)
}

pub fn energy(world: &World) -> f64 {
    world.kinetic_energy() + world.potential_energy()
}

pub fn position(world: &World, id: ObjectId) -> DVec3 {
    world.state(id).unwrap().position()
}

pub fn velocity(world: &World, id: ObjectId) -> DVec3 {
    world.state(id).unwrap().velocity()
}

pub fn kinds(world: &World) -> Vec<EventKind> {
    world.events().iter().map(|event| event.kind).collect()
}

/// The largest `measure` over `frames` even frames from now to `time`. A NaN counts as largest.
pub fn worst(
    world: &mut World,
    time: f64,
    frames: u32,
    measure: impl Fn(&World) -> f64,
) -> Outcome<f64> {
    let start = world.time();
    (1..=frames).try_fold(f64::NEG_INFINITY, |worst, frame| {
        world.advance_to(start + (seconds(time) - start) * frame / frames)?;
        let value = measure(world);
        Ok(if value.is_nan() { f64::INFINITY } else { worst.max(value) })
    })
}

/// The largest change of energy from now to `time`, as a part of the energy now.
pub fn energy_error(world: &mut World, time: f64, frames: u32) -> Outcome<f64> {
    let start = energy(world);
    assert!(start != 0.0);
    worst(world, time, frames, |world| (energy(world) / start - 1.0).abs())
}

#[track_caller]
pub fn compare(what: &str, theory: f64, result: f64, tolerance: f64) {
    let error = (result - theory).abs();
    println!("\n| {what} | {theory:.6} | {result:.6} | {error:.1e} | {tolerance:.0e} |");
    assert!(error <= tolerance, "{what}: expected {theory} within {tolerance}, got {result}");
}
