//! The mesh of a round tube that is skinned between two joints.

use super::skins::SmoothVertex;
use glam::{DVec2, DVec3};
use motile_math::y_up;
use motile_scene::appearance::{TubeRing, end_cap};
use std::f64::consts::TAU;

const SIDES: u32 = 8;

/// Each ring has Z up, and comes with the weight of the second joint. `caps` says which ends are
/// closed with a dome. `joint_scale` is the joints' scale along the tube, which the domes undo.
/// Returns the vertices and the indices.
pub fn mesh(
    rings: &[(f32, TubeRing)],
    caps: [bool; 2],
    joint_scale: f64,
) -> (Vec<SmoothVertex<2>>, Vec<u32>) {
    let mut vertices = Vec::new();
    // The normals of a dome point away from the centre of the tube's last ring.
    let mut add_ring = |weight: f32, ring: TubeRing, origin: DVec3| {
        let ring = TubeRing { center: origin + (ring.center - origin) / joint_scale, ..ring };
        vertices.extend((0..SIDES).map(|side| {
            let radial = ring.frame
                * DVec2::from_angle(TAU * f64::from(side) / f64::from(SIDES)).extend(0.0);
            let normal = (ring.center - origin + radial * ring.radius).normalize_or(radial);
            SmoothVertex {
                position: y_up::vector(ring.center + radial * ring.radius),
                normal: y_up::vector(normal),
                weights: [1.0 - weight, weight],
            }
        }));
    };
    if let Some(&(weight, end)) = rings.first().filter(|_| caps[0]) {
        end_cap(end, -1.0).into_iter().rev().for_each(|ring| add_ring(weight, ring, end.center));
    }
    rings.iter().for_each(|&(weight, ring)| add_ring(weight, ring, ring.center));
    if let Some(&(weight, end)) = rings.last().filter(|_| caps[1]) {
        end_cap(end, 1.0).into_iter().for_each(|ring| add_ring(weight, ring, end.center));
    }

    let mut indices = Vec::new();
    for first in (0..vertices.len() as u32 - SIDES).step_by(SIDES as usize) {
        for side in 0..SIDES {
            let [a, b] = [side, (side + 1) % SIDES].map(|side| first + side);
            // At the tip of a dome, two corners of the quad coincide.
            let is_edge = |[p, q, _]: &[u32; 3]| {
                vertices[*p as usize].position != vertices[*q as usize].position
            };
            indices.extend(
                [[a, b, b + SIDES], [b + SIDES, a + SIDES, a]]
                    .into_iter()
                    .filter(is_edge)
                    .flatten(),
            );
        }
    }
    (vertices, indices)
}
