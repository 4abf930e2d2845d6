//! The `cloth` workload in Motile, with default settings.

use crate::playback::play;
use anyhow::Result;
use benches::Measurement;
use benches::workloads::cloth::Cloth;
use benches::workloads::judged::{self, Frame, GRAVITY, Judged};
use motile_physics::{DVec3, Object, Plane, SoftBody, World};

pub fn measure(scene: Cloth) -> Result<Measurement> {
    judged::measure(&scene, scene.replays(), || Ok(simulate(scene)?.1))
}

/// Returns the world at the end, and its frames.
pub fn simulate(scene: Cloth) -> Result<(World, Vec<Frame>)> {
    let mut builder = World::builder().gravity([0.0, 0.0, -GRAVITY]);
    builder.add_plane(Plane::at(DVec3::ZERO))?;
    let ball = Object::at(scene.ball_centre().to_array()).radius(scene.ball_radius());
    builder.add(ball.fixed(true))?;
    let corner = DVec3::new(-scene.width / 2.0, -scene.width / 2.0, scene.height());
    let edges = [DVec3::X * scene.width, DVec3::Y * scene.width];
    let cloth = builder.add_soft_body(SoftBody::cloth(corner, edges, [scene.count; 2]))?;
    let nodes = builder.nodes(cloth)?.to_vec();
    let mut world = builder.build()?;
    let frames = play(&mut world, scene.frames(), &nodes, |_, state| state.position().into())?;
    Ok((world, frames))
}
