//! The pool beside the `tween` crate, on one thread, in one run.
//!
//! Each animator loops move, wait, move on six channels, with one of eight easings and a random
//! phase. Every pose is written on each 20 ms tick. A figure is the least of many short runs.

mod peer;

use motile_timeline::{Easing, Node, Pool, Pose, Timeline};
use std::hint::black_box;
use std::time::{Duration, Instant};

const TICK_MS: u32 = 20;
const MOVE_MS: u32 = 1500;
const WAIT_MS: u32 = 2000;
const PASS_MS: u32 = 2 * MOVE_MS + WAIT_MS;
const CHANGE: [f32; 6] = [1.0, 2.0, 5.0, 10.0, 20.0, 90.0];
const EASINGS: [Easing; 8] = [
    Easing::Linear,
    Easing::InOutQuad,
    Easing::OutCubic,
    Easing::InOutSine,
    Easing::OutExpo,
    Easing::OutBack,
    Easing::OutElastic,
    Easing::OutBounce,
];
const ROUNDS: usize = 60;
/// Ours leaves Penner's expo and elastic by this share of a move, to end without a jump.
const AGREEMENT: f32 = 0.002;

#[derive(Clone, Copy)]
struct Setup {
    origin: [f32; 6],
    easing: usize,
    phase_ms: u32,
}

fn pose([x, y, z, rx, ry, rz]: [f32; 6]) -> Pose {
    Pose::new([x, y, z], [rx, ry, rz])
}

fn ms(count: u32) -> Duration {
    Duration::from_millis(count.into())
}

fn our_pool(setups: &[Setup]) -> Result<Pool, motile_timeline::Error> {
    let template = |easing| {
        Timeline::from_nodes([
            Node::transform_by(pose(CHANGE), ms(MOVE_MS), easing),
            Node::wait(ms(WAIT_MS)),
            Node::transform_by(pose(CHANGE.map(|part| -part)), ms(MOVE_MS), easing),
        ])
    };
    let templates = EASINGS.into_iter().map(template).collect::<Result<Vec<_>, _>>()?;
    let mut pool = Pool::new();
    for setup in setups {
        let handle = pool.insert(pose(setup.origin), templates[setup.easing].clone())?;
        pool.set_looping(handle, true)?;
        pool.seek(handle, ms(setup.phase_ms))?;
        pool.play(handle)?;
    }
    Ok(pool)
}

fn seconds(ticks: usize, mut tick: impl FnMut()) -> f64 {
    let start = Instant::now();
    (0..ticks).for_each(|_| tick());
    start.elapsed().as_secs_f64()
}

/// Nanoseconds for each animator and tick: ours, and the peer's.
fn compare(count: usize) -> Result<(f64, f64), motile_timeline::Error> {
    let mut random = fastrand::Rng::with_seed(1);
    let setups = Vec::from_iter((0..count).map(|_| Setup {
        origin: [(); 6].map(|()| random.f32() * 100.0),
        easing: random.usize(..EASINGS.len()),
        phase_ms: random.u32(..PASS_MS),
    }));
    let (mut pool, mut peer) = (our_pool(&setups)?, peer::Animators::new(&setups));

    let ticks = (250_000 / count).max(10);
    let (mut ours, mut theirs) = (f64::MAX, f64::MAX);
    for _ in 0..ROUNDS {
        ours = ours.min(seconds(ticks, || drop(black_box(&mut pool).tick(ms(TICK_MS)))));
        theirs = theirs.min(seconds(ticks, || black_box(&mut peer).tick()));

        let mut moved = Vec::from_iter(pool.moved());
        moved.sort_by_key(|&(handle, _)| handle);
        assert_eq!(moved.len(), count);
        for ((_, got), expected) in moved.into_iter().zip(peer.poses().map(pose)) {
            let agrees = got.position.abs_diff_eq(expected.position, AGREEMENT * CHANGE[2])
                && got.rotation.abs_diff_eq(expected.rotation, AGREEMENT * CHANGE[5]);
            assert!(agrees, "the two sides differ: {got:?} and {expected:?}");
        }
    }
    let nanos_each = 1e9 / (ticks * count) as f64;
    Ok((ours * nanos_each, theirs * nanos_each))
}

fn main() -> Result<(), motile_timeline::Error> {
    println!("workload         motile ns   tween ns   ratio");
    for (name, count) in [("timelines-1k", 1_000), ("timelines-100k", 100_000)] {
        let (ours, theirs) = compare(count)?;
        println!("{name:<16} {ours:>9.2} {theirs:>10.2} {:>7.2}", theirs / ours);
    }
    Ok(())
}
