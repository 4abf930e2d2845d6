//! Spheres of 1 kg that have been poured into a box, without friction, and have settled.

use std::io;

/// The spheres along each axis before they fall.
pub const COUNTS: [usize; 3] = [40, 40, 20];
pub const RADIUS: f64 = 0.05;
pub const SPACING: f64 = 0.11;
/// The box has a floor at 0, and walls at 0 and at this x and y.
pub const WIDTH: f64 = COUNTS[0] as f64 * SPACING;
pub const GRAVITY: f64 = 9.81;
pub const STIFFNESS: f64 = 1e5;
pub const DAMPING: f64 = 100.0;
pub const FRICTION: f64 = 0.5;
pub const STEP: f64 = 1e-4;

/// The answer is the velocities this many steps after a shake at up to this speed. That run has no
/// damping, for which LAMMPS takes the velocity half a step early.
pub const CHECKED_STEPS: u32 = 100;
pub const SHAKE: f64 = 0.1;

/// Beside the workloads' folders, as both start from it.
const FILE: &str = "../pile.f64";

/// The position and the velocity of a sphere.
pub type Sphere = [[f64; 3]; 2];

/// A grid of spheres, each a little out of place and adrift.
pub fn before_the_fall([xs, ys, zs]: [usize; 3]) -> impl Iterator<Item = Sphere> {
    let mut random = fastrand::Rng::with_seed(2);
    (0..xs * ys * zs).zip(super::random_velocities(0.5)).map(move |(index, velocity)| {
        let place =
            |at: usize| at as f64 * SPACING + RADIUS + random.f64() * (SPACING - 2.0 * RADIUS);
        [[index % xs, index / xs % ys, index / xs / ys].map(place), velocity]
    })
}

pub fn shaken(pile: &[Sphere]) -> Vec<Sphere> {
    pile.iter()
        .zip(super::random_velocities(SHAKE))
        .map(|(it, velocity)| [it[0], velocity])
        .collect()
}

pub fn write(pile: &[Sphere]) -> io::Result<()> {
    let bytes = pile.iter().flatten().flatten().flat_map(|value| value.to_ne_bytes());
    let unfinished = format!("{FILE}.part");
    std::fs::write(&unfinished, Vec::from_iter(bytes))?;
    std::fs::rename(unfinished, FILE)
}

pub fn read() -> io::Result<Vec<Sphere>> {
    let bytes = std::fs::read(FILE)?;
    let values = Vec::from_iter(bytes.as_chunks().0.iter().map(|&it| f64::from_ne_bytes(it)));
    Ok(values.as_chunks::<3>().0.as_chunks::<2>().0.to_vec())
}
