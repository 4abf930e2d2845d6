//! The `pendulums` workload in Motile.

use crate::playback::play;
use anyhow::{Context, Result};
use benches::Measurement;
use benches::workloads::judged::{self, GRAVITY, Judged};
use benches::workloads::pendulums::{self, LENGTH, MASS};
use motile_physics::{Connection, DVec3, Object, World};
use std::time::Duration;

/// `setting` is `rate=N`, for at least N steps in a second. Without it, the engine chooses.
pub fn measure(setting: Option<&str>) -> Result<Measurement> {
    let scene = pendulums::scene();
    let mut builder = World::builder().gravity([0.0, 0.0, -GRAVITY]);
    if let Some(setting) = setting {
        let rate = setting.strip_prefix("rate=").and_then(|rate| rate.parse().ok());
        let step = rate.and_then(|rate| Duration::from_secs(1).checked_div(rate));
        builder = builder.max_step(step.context("the setting is rate=STEPS_PER_SECOND")?);
    }
    let pivot = |pendulum: usize| DVec3::Y * LENGTH * pendulum as f64;
    let mut points = Vec::new();
    for (pendulum, &angles) in scene.angles.iter().enumerate() {
        let mut above = builder.add(Object::at(pivot(pendulum)).fixed(true))?;
        for position in pendulums::positions(angles) {
            let position = pivot(pendulum) + DVec3::from(position.to_array());
            let point = builder.add(Object::at(position).mass(MASS))?;
            builder.connect(Connection::between(above, point).rigid(true))?;
            points.push(point);
            above = point;
        }
    }
    let start = builder.build()?;
    judged::measure(&scene, scene.replays(), || {
        play(&mut start.clone(), scene.frames(), &points, |index, state| {
            let (p, v) = (state.position() - pivot(index / 2), state.velocity());
            [p.x, p.y, p.z, v.x, v.y, v.z]
        })
    })
}
