//! The rigid-body workloads in Motile, with default settings.

use crate::playback::play;
use anyhow::Result;
use benches::Measurement;
use benches::workloads::judged;
use benches::workloads::rigid::{self, Ground, Scene, Shape};
use motile_math::euler;
use motile_physics::{Builder, Collider, DQuat, Object, ObjectId, World};

pub fn measure(scene: &Scene) -> Result<Measurement> {
    judged::measure(scene, scene.replays, || {
        let (builder, ids) = build(scene)?;
        play(&mut builder.build()?, scene.frames, &ids, |_, state| {
            let (p, q) = (state.position(), state.quaternion());
            [p.x, p.y, p.z, q.x, q.y, q.z, q.w]
        })
    })
}

/// Returns the scene, and the ids of its moving bodies.
pub fn build(scene: &Scene) -> Result<(Builder, Vec<ObjectId>)> {
    let mut builder = World::builder()
        .gravity([0.0, 0.0, -rigid::GRAVITY])
        .friction(rigid::FRICTION)
        .bounce(rigid::BOUNCE)
        .sleeping(scene.may_sleep);
    let (ground, depth) = match &scene.ground {
        &Ground::Slab(size) => (Collider::cuboid(size)?, size[2] / 2.0),
        Ground::Mesh { vertices, triangles } => {
            (Collider::mesh(vertices.iter().copied(), triangles.iter().copied())?, 0.0)
        }
    };
    builder.add(Object::at([0.0, 0.0, -depth]).shape(ground).fixed(true))?;

    // Bodies of one shape share a collider, as the documentation advises.
    let mut colliders: Vec<(Shape, Collider)> = Vec::new();
    let mut ids = Vec::new();
    for body in &scene.bodies {
        let index = colliders.iter().position(|&(shape, _)| shape == body.shape);
        let index = index.unwrap_or(colliders.len());
        if index == colliders.len() {
            colliders.push((body.shape, collider(body.shape)?));
        }
        let angles = euler::from_quaternion(DQuat::from_array(body.rotation));
        let object = Object::at(body.position).orientation(angles).mass(body.shape.mass());
        ids.push(builder.add(object.shape(colliders[index].1.clone()))?);
    }
    Ok((builder, ids))
}

fn collider(shape: Shape) -> Result<Collider> {
    Ok(match shape {
        Shape::Cuboid { size } => Collider::cuboid(size)?,
        Shape::Ball { radius } => Collider::sphere(radius)?,
        Shape::Capsule { radius, length } => Collider::capsule(radius, length)?,
    })
}
