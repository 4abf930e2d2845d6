//! The rigid-body measurements that have no peer: many stacks, sleeping stacks, and pushes. The
//! answer of each is the peak memory of the process, in bytes.

use crate::playback::time_frame;
use crate::rigid::build;
use anyhow::{Context, Result, ensure};
use benches::workloads::rigid::{FRAME_RATE, Ground, Scene, boxes};
use benches::{Measurement, cpu_seconds};
use motile_physics::{Collider, DVec3, Object, ObjectId, Plane, World};

/// A cube of a stack that stands moves by less than this many metres.
const MAX_DRIFT: f64 = 0.1;
/// The stacks must be asleep after this many frames.
const FRAMES_TO_SLEEP: u32 = 5 * FRAME_RATE;
const BALL_RADIUS: f64 = 0.5;
const REPLAYS: usize = 5;

/// Times a frame of the `boxes` scene with `count` cubes.
pub fn awake(count: usize, replays: usize) -> Result<Measurement> {
    let scene = boxes::scene(count);
    measure(replays, || {
        let (builder, cubes) = build(&scene)?;
        let mut world = builder.build()?;
        let times = time_one_second(&mut world, 0)?;
        ensure_standing(&world, &cubes, &scene)?;
        Ok(times)
    })
}

/// Times a frame of the same scene once it sleeps. With `has_ball`, one ball rolls along the edge
/// of the slab, so that the world as a whole is never at rest.
pub fn asleep(count: usize, has_ball: bool) -> Result<Measurement> {
    let scene = Scene { may_sleep: true, ..boxes::scene(count) };
    let (mut builder, cubes) = build(&scene)?;
    let mut ball = None;
    if let (true, Ground::Slab([_, width, _])) = (has_ball, &scene.ground) {
        let rolling = Object::at([0.0, width / 2.0 - 1.0, BALL_RADIUS]).velocity(DVec3::X);
        ball = Some(builder.add(rolling.radius(BALL_RADIUS))?);
    }
    let mut start = builder.build()?;
    time_frame(&mut start, FRAMES_TO_SLEEP)?;
    let all_sleep = |world: &World| cubes.iter().all(|&id| world.is_asleep(id).is_ok_and(|is| is));
    ensure!(all_sleep(&start), "the stacks do not fall asleep");
    measure(REPLAYS, || {
        let mut world = start.clone();
        let times = time_one_second(&mut world, FRAMES_TO_SLEEP)?;
        ensure!(all_sleep(&world), "the stacks woke up");
        ensure_standing(&world, &cubes, &scene)?;
        if let Some(ball) = ball {
            ensure!(world.state(ball)?.velocity().x > 0.5, "the ball stopped");
        }
        Ok(times)
    })
}

/// Times one upward push on each of `count` balls that lie on a plane, and the frame after it. That
/// frame counts so that no work can be put off.
pub fn pushes(count: usize) -> Result<Measurement> {
    let mut builder = World::builder().gravity([0.0, 0.0, -9.81]);
    builder.add_plane(Plane::at(DVec3::ZERO).up(DVec3::Z))?;
    let (side, shape) = (count.isqrt(), Collider::sphere(BALL_RADIUS)?);
    let add = |index: usize| {
        let [x, y] = [index % side, index / side].map(|cell| 4.0 * BALL_RADIUS * cell as f64);
        builder.add(Object::at([x, y, BALL_RADIUS]).shape(shape.clone()).mass(1.0))
    };
    let balls = (0..count).map(add).collect::<Result<Vec<_>, _>>()?;
    let mut start = builder.build()?;
    time_frame(&mut start, 1)?;
    measure(REPLAYS, || {
        let mut world = start.clone();
        let (seconds, result) =
            cpu_seconds(|| balls.iter().try_for_each(|&id| world.push(id, DVec3::Z)));
        result?;
        let seconds = seconds + time_frame(&mut world, 2)?;
        for &id in &balls {
            ensure!(world.state(id)?.velocity().z > 0.5, "a ball missed its push");
        }
        Ok(vec![seconds])
    })
}

/// Returns the mean of the times that `run` gives, each at its minimum over the replays.
fn measure(replays: usize, mut run: impl FnMut() -> Result<Vec<f64>>) -> Result<Measurement> {
    let mut min_times = run()?;
    for _ in 1..replays {
        min_times.iter_mut().zip(run()?).for_each(|(min, time)| *min = min.min(time));
    }
    let seconds = min_times.iter().sum::<f64>() / min_times.len() as f64;
    Ok(Measurement { seconds, answer: vec![peak_memory()?] })
}

fn time_one_second(world: &mut World, frames_done: u32) -> Result<Vec<f64>> {
    (1..=FRAME_RATE).map(|frame| time_frame(world, frames_done + frame)).collect()
}

fn ensure_standing(world: &World, cubes: &[ObjectId], scene: &Scene) -> Result<()> {
    for (&id, body) in cubes.iter().zip(&scene.bodies) {
        let drift = world.state(id)?.position().distance(body.position.into());
        ensure!(drift < MAX_DRIFT, "a cube moved by {drift} m");
    }
    Ok(())
}

fn peak_memory() -> Result<f64> {
    let status = std::fs::read_to_string("/proc/self/status")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
    Ok(1024.0 * line.context("the system reports no peak memory")?.trim().parse::<f64>()?)
}
