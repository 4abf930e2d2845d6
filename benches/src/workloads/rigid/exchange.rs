//! The formats in which a scene goes to a peer's program, and its frames come back.

use super::quality::Quality;
use super::scene::{BOUNCE, Ground, Scene, Shape, pose};
use crate::workloads::judged::{FRICTION, GRAVITY, Judged};
use std::io::{self, Write};

/// A position, and then a quaternion as x, y, z, w.
const VALUES_PER_POSE: usize = 7;

impl Judged for Scene {
    fn frames(&self) -> u32 {
        self.frames
    }

    fn replays(&self) -> usize {
        self.replays
    }

    fn state_len(&self) -> usize {
        VALUES_PER_POSE * self.bodies.len()
    }

    fn write_scene(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{} {GRAVITY} {FRICTION} {BOUNCE}", u8::from(self.may_sleep))?;
        match &self.ground {
            Ground::Slab([x, y, z]) => writeln!(out, "slab {x} {y} {z}")?,
            Ground::Mesh { vertices, triangles } => {
                writeln!(out, "mesh {} {}", vertices.len(), triangles.len())?;
                vertices.iter().try_for_each(|[x, y, z]| writeln!(out, "{x} {y} {z}"))?;
                triangles.iter().try_for_each(|[a, b, c]| writeln!(out, "{a} {b} {c}"))?;
            }
        }
        writeln!(out, "{}", self.bodies.len())?;
        for body in &self.bodies {
            match body.shape {
                Shape::Cuboid { size: [x, y, z] } => write!(out, "cuboid {x} {y} {z}")?,
                Shape::Ball { radius } => write!(out, "ball {radius}")?,
                Shape::Capsule { radius, length } => write!(out, "capsule {radius} {length}")?,
            }
            let ([x, y, z], [i, j, k, w]) = (body.position, body.rotation);
            writeln!(out, " {} {x} {y} {z} {i} {j} {k} {w}", body.shape.mass())?;
        }
        Ok(())
    }

    fn quality(&self, states: &[Vec<f64>]) -> Vec<f64> {
        let poses = |state: &Vec<f64>| {
            let poses = state.as_chunks::<VALUES_PER_POSE>().0.iter();
            poses.map(|&[x, y, z, i, j, k, w]| pose([x, y, z], [i, j, k, w])).collect()
        };
        Quality::of(self, &Vec::from_iter(states.iter().map(poses))).to_answer()
    }
}
