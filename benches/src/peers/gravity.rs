//! Gravity on `particular`, which computes accelerations and leaves the stepping to its user.

use benches::workloads::gravity::{DIRECT, FAR, SAMPLE, plummer_sphere};
use benches::{Report, least_seconds};
use particular::math::{DVec3, Vec3};
use particular::prelude::*;
use std::hint::black_box;

/// The widest opening angle that keeps the error within the workload's.
const THETA: f32 = 0.52;

/// The quicker of its vector sum and its sum over each pair once.
pub fn direct() -> Report {
    let bodies = in_doubles(DIRECT);
    let vector = measure(40, || sequential::BruteForceSIMD::<4>.compute(black_box(&bodies[..])));
    let pairs = measure(5, || sequential::BruteForcePairs.compute(black_box(&bodies[..])));
    if vector.seconds < pairs.seconds { vector } else { pairs }
}

/// In `f32`, which is quicker and good enough.
pub fn far() -> Report {
    let single = |it: &PointMass<DVec3, f64>| {
        let position = <[f64; 3]>::from(it.position).map(|part| part as f32);
        PointMass::new(Vec3::from(position), it.mass as f32)
    };
    let bodies = Vec::from_iter(in_doubles(FAR).iter().map(single));
    measure(1, || sequential::BarnesHut { theta: THETA }.compute(black_box(&bodies[..])))
}

/// What the trees are held to.
pub fn far_exactly() -> Report {
    let bodies = in_doubles(FAR);
    let system = ParticleSliceSystem::with(&bodies[..SAMPLE], &bodies[..]);
    measure(1, || sequential::BruteForceSIMD::<4>.compute(system))
}

fn in_doubles(count: usize) -> Vec<PointMass<DVec3, f64>> {
    plummer_sphere(count).iter().map(|it| PointMass::new(it.position.into(), it.mass)).collect()
}

fn measure<V: Into<[S; 3]>, S: Into<f64>>(runs: usize, compute: impl Fn() -> Vec<V>) -> Report {
    let mut accelerations = Vec::new();
    let seconds = least_seconds(runs, || accelerations = black_box(compute()));
    let sample = accelerations.into_iter().take(SAMPLE);
    Report { seconds, answer: sample.flat_map(|it| it.into().map(S::into)).collect() }
}
