//! Draws ropes as tubes, and cloths and lattices as smooth surfaces.

use super::tubes;
use crate::draw_list::DrawList;
use crate::style::SoftBodyStyle;
use glam::{DQuat, DVec3};
use motile_scene::appearance::{SurfaceFace, pieces_per_segment, smooth_curve};

/// `strains` is `None` for each broken connection.
pub fn draw(
    list: &mut DrawList,
    body: &SoftBodyStyle,
    positions: &[DVec3],
    strains: &[Option<f32>],
) {
    match body.is_rope {
        true => draw_rope(list, body, positions, &strains[body.connections.clone()]),
        false => draw_surface(list, body, positions, strains),
    }
}

/// Each run of joined objects is one tube. An object that has broken from both sides is a bead.
fn draw_rope(
    list: &mut DrawList,
    body: &SoftBodyStyle,
    positions: &[DVec3],
    own_strains: &[Option<f32>],
) {
    let (pieces, mut first) = (pieces_per_segment(body.objects.len()), body.objects.start);
    for run in own_strains.split(Option::is_none) {
        let curve = smooth_curve(&positions[first..=first + run.len()], pieces);
        tubes::draw(list, &curve, (body.radius, tubes::ROPE_PIXELS), |piece| {
            body.color(first + (piece + pieces / 2) / pieces)
        });
        first += run.len() + 1;
    }
}

fn draw_surface(
    list: &mut DrawList,
    body: &SoftBodyStyle,
    positions: &[DVec3],
    strains: &[Option<f32>],
) {
    let is_intact = |face: &SurfaceFace| face.connections.iter().all(|&it| strains[it].is_some());
    let vertices = body.mesh.vertices(|object| positions[object], is_intact);
    let mut is_covered = vec![false; body.objects.len()];
    for face in body.mesh.faces.iter().filter(|face| is_intact(face)) {
        let corners = face.vertices.map(|vertex| {
            let object = body.mesh.objects[vertex];
            is_covered[object - body.objects.start] = true;
            (vertices[vertex].position, vertices[vertex].normal, body.color(object))
        });
        list.surface(corners, face.is_reversed);
    }
    let own_strains = &strains[body.connections.clone()];
    if own_strains.iter().any(Option::is_none) {
        draw_shreds(list, body, positions, own_strains, &is_covered);
    }
}

/// What no triangle of a torn body covers is still there, so it is drawn as threads and beads.
/// This includes the inside of a lattice.
fn draw_shreds(
    list: &mut DrawList,
    body: &SoftBodyStyle,
    positions: &[DVec3],
    own_strains: &[Option<f32>],
    is_covered: &[bool],
) {
    let (first, radius) = (body.objects.start, 0.5 * body.radius);
    let mut is_drawn = is_covered.to_vec();
    for (ends, _) in body.ends.iter().zip(own_strains).filter(|(_, strain)| strain.is_some()) {
        if ends.iter().any(|end| !is_covered[end - first]) {
            list.cylinder(ends.map(|end| positions[end]), radius, body.color(ends[0]));
            ends.iter().for_each(|end| is_drawn[end - first] = true);
        }
    }
    for object in body.objects.clone().filter(|object| !is_drawn[object - first]) {
        list.sphere((positions[object], DQuat::IDENTITY), body.radius, body.color(object), false);
    }
}
