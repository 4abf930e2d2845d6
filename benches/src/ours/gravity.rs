//! Whole steps of a Plummer sphere, with the choice of each step's length.

use anyhow::Result;
use benches::workloads::gravity::{self, DIRECT, FAR, SAMPLE};
use benches::{Report, least_seconds};
use motile_physics::{Builder, Object, World};
use std::time::Duration;

pub fn direct() -> Result<Report> {
    measure(World::builder().gravity_accuracy(0.0), DIRECT, 40)
}

pub fn far() -> Result<Report> {
    measure(World::builder(), FAR, 8)
}

fn measure(builder: Builder, count: usize, steps: usize) -> Result<Report> {
    let bodies = gravity::plummer_sphere(count);
    gravity::write(&bodies)?;
    let mut builder = builder.gravitational_constant(1.0);
    for body in &bodies {
        let object = Object::at(body.position).velocity(body.velocity).mass(body.mass);
        builder.add(object.gravity_source(true))?;
    }
    let mut world = builder.build()?;

    let mut answer = Vec::new();
    for ((id, _), body) in world.states().zip(&bodies).take(SAMPLE) {
        answer.extend((world.net_force(id)? / body.mass).to_array());
    }
    let seconds = least_seconds(steps, || {
        world.advance_toward(Duration::MAX, 1).expect("the sphere can be stepped");
    });
    assert_eq!(world.steps(), steps as u64);
    Ok(Report { seconds, answer })
}
