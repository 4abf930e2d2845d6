//! Chains, ropes and cloths of several sizes, with default settings. The answer of each is its
//! steps per frame, the seconds of its slowest frame, and its worst stretch.

use crate::cloth;
use crate::playback::{play, time_frame};
use anyhow::{Result, bail, ensure};
use benches::Measurement;
use benches::workloads::cloth::Cloth;
use benches::workloads::judged::{FRAME_RATE, GRAVITY, Judged};
use motile_physics::{Collider, DVec3, Joint, JointKind, Object, SoftBody, World};
use std::f64::consts::FRAC_1_SQRT_2;

const LINK_LENGTH: f64 = 0.1;
/// A chain or a rope starts straight, in this direction from its fixed end. From level, a short
/// one would whip while a long one was still in free fall, which is not the same work.
const DIRECTION: DVec3 = DVec3::new(FRAC_1_SQRT_2, 0.0, -FRAC_1_SQRT_2);
const SWING_FRAMES: u32 = 2 * FRAME_RATE;
const REPLAYS: usize = 3;

struct Run {
    /// The processor time of each frame.
    times: Vec<f64>,
    steps: f64,
    stretch: f64,
}

/// The stretch is the widest gap at a hinge, over the length of a link.
pub fn chain(links: u32) -> Result<Measurement> {
    let mut builder = World::builder().gravity([0.0, 0.0, -GRAVITY]);
    let shape = Collider::cuboid([LINK_LENGTH, 0.02, 0.02])?;
    let (mut previous, mut hinges) = (None, Vec::new());
    for index in 0..links {
        let start = DIRECTION * LINK_LENGTH * f64::from(index);
        let link = Object::at(start + DIRECTION * LINK_LENGTH / 2.0).orientation([0.0, 45.0, 0.0]);
        let link = builder.add(link.shape(shape.clone()))?;
        let hinge = match previous.replace(link) {
            Some(previous) => Joint::between(JointKind::Hinge, previous, link),
            None => Joint::to_world(JointKind::Hinge, link),
        };
        hinges.push(builder.join(hinge.at(start).axis(DVec3::Y))?);
    }
    let start = builder.build()?;
    measure(REPLAYS, || {
        let (mut world, mut times, mut gap) = (start.clone(), Vec::new(), 0.0_f64);
        for frame in 1..=SWING_FRAMES {
            times.push(time_frame(&mut world, frame)?);
            for &hinge in &hinges {
                let [a, b] = world.joint_state(hinge)?.anchors;
                gap = gap.max(a.distance(b));
            }
        }
        ensure!(world.kinetic_energy() > 0.0, "the chain does not swing");
        Ok(Run { times, steps: world.steps() as f64, stretch: gap / LINK_LENGTH })
    })
}

pub fn rope(links: usize) -> Result<Measurement> {
    let mut builder = World::builder().gravity([0.0, 0.0, -GRAVITY]);
    let rope = SoftBody::rope(DVec3::ZERO, DIRECTION * LINK_LENGTH * links as f64, links + 1);
    let rope = builder.add_soft_body(rope.pin([0, 0, 0]))?;
    let nodes = builder.nodes(rope)?.to_vec();
    let start = builder.build()?;
    measure(REPLAYS, || {
        let mut world = start.clone();
        let frames = play(&mut world, SWING_FRAMES, &nodes, |_, state| state.position().into())?;
        ensure!(world.kinetic_energy() > 0.0, "the rope does not swing");
        let pairs = frames.iter().flat_map(|frame| frame.state.windows(6).step_by(3));
        let lengths =
            pairs.map(|pair| DVec3::from_slice(pair).distance(DVec3::from_slice(&pair[3..])));
        let stretch = lengths.fold(0.0, f64::max) / LINK_LENGTH - 1.0;
        let times = frames.iter().map(|frame| frame.seconds).collect();
        Ok(Run { times, steps: world.steps() as f64, stretch })
    })
}

pub fn cloth(scene: Cloth, replays: usize) -> Result<Measurement> {
    measure(replays, || {
        let (world, frames) = cloth::simulate(scene)?;
        let (times, states): (_, Vec<_>) =
            frames.into_iter().map(|frame| (frame.seconds, frame.state)).unzip();
        let [stretch, _, depth, off_top, _] = scene.quality(&states)[..] else {
            bail!("a cloth's quality has 5 values");
        };
        ensure!(depth < 0.01 * scene.ball_radius(), "the cloth went {depth} m into the ball");
        ensure!(off_top < 0.25 * scene.ball_radius(), "the cloth ended {off_top} m from the top");
        Ok(Run { times, steps: world.steps() as f64, stretch })
    })
}

/// Returns the mean time of a frame, with each at its minimum over the replays.
fn measure(replays: usize, mut run: impl FnMut() -> Result<Run>) -> Result<Measurement> {
    let Run { mut times, steps, stretch } = run()?;
    for _ in 1..replays {
        times.iter_mut().zip(run()?.times).for_each(|(min, time)| *min = min.min(time));
    }
    let (frames, slowest) = (times.len() as f64, times.iter().copied().fold(0.0, f64::max));
    let seconds = times.iter().sum::<f64>() / frames;
    Ok(Measurement { seconds, answer: vec![steps / frames, slowest, stretch] })
}
