//! Whole steps of a lattice and of a pile.

use anyhow::{Result, ensure};
use benches::workloads::WARMING_STEPS;
use benches::workloads::lattice;
use benches::workloads::pile::{self, Sphere};
use benches::{Report, least_seconds};
use motile_physics::{Builder, Connection, DVec3, Object, Plane, World};
use std::time::Duration;

/// Enough to include the work that the engine does only now and then.
const TIMED_STEPS: usize = 128;
const REPLAYS: usize = 12;
/// The pile falls for a while. Without friction it would go on rattling, so it is then stopped
/// several times and left to shift again.
const FALL: Duration = Duration::from_millis(1200);
const SHIFT: Duration = Duration::from_millis(80);
const STOPS: usize = 12;

pub fn springs() -> Result<Report> {
    let undamped = lattice(0.0)?;
    let answer = velocities_after(undamped, lattice::STEP, lattice::CHECKED_STEPS)?;
    let seconds = seconds_a_step(lattice(0.5)?, lattice::STEP)?;
    Ok(Report { seconds: seconds / lattice::springs(lattice::SIDE).count() as f64, answer })
}

pub fn contacts(friction: f64) -> Result<Report> {
    let settled = pile::read().or_else(|_| settle())?;
    let shaken = in_a_box(pile::shaken(&settled), 0.0, friction)?;
    let answer = velocities_after(shaken, pile::STEP, pile::CHECKED_STEPS)?;
    let count = settled.len() as f64;
    let seconds = seconds_a_step(in_a_box(settled, pile::DAMPING, friction)?, pile::STEP)?;
    Ok(Report { seconds: seconds / count, answer })
}

fn lattice(damping: f64) -> Result<Builder> {
    let mut builder = World::builder();
    let add = |[position, velocity]: [_; 2]| builder.add(Object::at(position).velocity(velocity));
    let ids = lattice::points(lattice::SIDE).map(add).collect::<Result<Vec<_>, _>>()?;
    for ([a, b], _) in lattice::springs(lattice::SIDE) {
        let spring = Connection::between(ids[a], ids[b]).stiffness(lattice::STIFFNESS);
        builder.connect(spring.damping(damping).tolerance(50.0))?;
    }
    Ok(builder)
}

fn in_a_box(
    spheres: impl IntoIterator<Item = Sphere>,
    damping: f64,
    friction: f64,
) -> Result<Builder> {
    let mut builder = World::builder().gravity([0.0, 0.0, -pile::GRAVITY]);
    let near = DVec3::AXES.map(|up| Plane::at(DVec3::ZERO).up(up));
    let far = [DVec3::X, DVec3::Y].map(|out| Plane::at(out * pile::WIDTH).up(-out));
    for plane in near.into_iter().chain(far) {
        builder.add_plane(plane.stiffness(pile::STIFFNESS).damping(damping).friction(friction))?;
    }
    for [position, velocity] in spheres {
        let sphere = Object::at(position).velocity(velocity).radius(pile::RADIUS);
        builder.add(sphere.stiffness(pile::STIFFNESS).damping(damping).friction(friction))?;
    }
    Ok(builder)
}

fn settle() -> Result<Vec<Sphere>> {
    let mut spheres = Vec::from_iter(pile::before_the_fall(pile::COUNTS));
    for time in [FALL].into_iter().chain([SHIFT; STOPS]) {
        let mut world = in_a_box(spheres, pile::DAMPING, 0.0)?.build()?;
        world.advance_to(time)?;
        spheres = world.states().map(|(_, state)| [state.position().into(), [0.0; 3]]).collect();
    }
    pile::write(&spheres)?;
    Ok(spheres)
}

fn velocities_after(builder: Builder, step: f64, steps: u32) -> Result<Vec<f64>> {
    let step = Duration::from_secs_f64(step);
    let mut world = builder.max_step(step).build()?;
    world.advance_to(step * steps)?;
    Ok(world.states().flat_map(|(_, state)| state.velocity().to_array()).collect())
}

/// The mean over a run of steps. The run is replayed, and each step counts its least time.
fn seconds_a_step(builder: Builder, step: f64) -> Result<f64> {
    let step = Duration::from_secs_f64(step);
    let mut start = builder.max_step(step).build()?;
    start.advance_to(step * WARMING_STEPS)?;
    let mut least = [f64::INFINITY; TIMED_STEPS];
    for _ in 0..REPLAYS {
        let mut world = start.clone();
        for least in &mut least {
            *least = least.min(least_seconds(1, || {
                world.advance_to(world.time() + step).expect("the world can be stepped");
            }));
        }
        ensure!(
            world.steps() == start.steps() + TIMED_STEPS as u64,
            "the steps are not the peer's"
        );
    }
    Ok(least.iter().sum::<f64>() / TIMED_STEPS as f64)
}
