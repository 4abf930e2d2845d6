//! Turns a model's parts into colliders for a fixed object, and into triangles for drawing.

use super::parts::Parts;
use super::weld::Surface;
use glam::DVec3;
use motile_math::mesh::TriangleMesh;
use motile_physics::{Collider, Piece, ShapeError};

/// How often each edge of an octahedron is divided to make a sphere. With 4, the 128 faces lie
/// within 5% of the radius.
const SPHERE_DIVISIONS: u32 = 4;

/// A mesh of the faces, and compounds of the rest.
pub(super) fn exact(parts: &Parts) -> Result<Vec<Collider>, ShapeError> {
    let mut colliders = Vec::new();
    if !parts.faces.is_empty() {
        colliders.push(mesh(Surface::weld(faces(parts)))?);
    }
    let boxes = parts.boxes.iter().map(|[at, half]| (at, Collider::cuboid(half.as_dvec3() * 2.0)));
    let spheres = parts.spheres.iter().map(|(at, radius)| (at, Collider::sphere((*radius).into())));
    let pieces = boxes.chain(spheres).map(|(at, it)| Ok(Piece::new(it?).position(at.as_dvec3())));
    let pieces: Vec<_> = pieces.collect::<Result<_, ShapeError>>()?;
    for chunk in pieces.chunks(Collider::MAX_PIECES) {
        colliders.push(match chunk {
            [only] if only.position == DVec3::ZERO => only.collider.clone(),
            _ => Collider::compound(chunk.iter().cloned())?,
        });
    }
    Ok(colliders)
}

pub(super) fn mesh(Surface { vertices, triangles }: Surface) -> Result<Collider, ShapeError> {
    Collider::mesh(vertices, triangles)
}

/// An upper bound on the triangles of [`surface`].
pub(super) fn triangle_count(parts: &Parts) -> usize {
    let per_sphere = 8 * SPHERE_DIVISIONS.pow(2) as usize;
    parts.faces.len() + 12 * parts.boxes.len() + per_sphere * parts.spheres.len()
}

/// All parts as triangles.
pub(super) fn surface(parts: &Parts) -> Surface {
    let cube = TriangleMesh::cuboid(DVec3::splat(2.0));
    let corner = |index: u32| cube.vertices[index as usize].position;
    let cube = Vec::from_iter(cube.triangles.iter().map(|it| it.corners.map(corner)));
    let sphere = if parts.spheres.is_empty() { Vec::new() } else { unit_sphere() };

    let boxes = parts.boxes.iter().map(|[center, half]| (&cube, center, half.as_dvec3()));
    let spheres =
        parts.spheres.iter().map(|(at, size)| (&sphere, at, DVec3::splat((*size).into())));
    let solids = boxes.chain(spheres).flat_map(|(unit, center, scale)| {
        unit.iter().map(move |face| face.map(|corner| center.as_dvec3() + corner * scale))
    });
    Surface::weld(faces(parts).chain(solids))
}

fn faces(parts: &Parts) -> impl Iterator<Item = [DVec3; 3]> {
    parts.faces.iter().map(|face| face.map(|corner| corner.as_dvec3()))
}

/// A subdivided octahedron. It has far fewer faces than a sphere that is drawn on its own, because
/// a map has thousands of them.
fn unit_sphere() -> Vec<[DVec3; 3]> {
    let mut faces = Vec::new();
    for signs in motile_math::mesh::box_corners([DVec3::ONE, DVec3::NEG_ONE]) {
        let point = |[i, j]: [u32; 2]| {
            DVec3::new(i.into(), j.into(), (SPHERE_DIVISIONS - i - j).into()).normalize() * signs
        };
        for (i, j) in
            (0..SPHERE_DIVISIONS).flat_map(|i| (i..SPHERE_DIVISIONS).map(move |k| (i, k - i)))
        {
            faces.push([[i, j], [i + 1, j], [i, j + 1]].map(point));
            if i + j + 1 < SPHERE_DIVISIONS {
                faces.push([[i + 1, j], [i + 1, j + 1], [i, j + 1]].map(point));
            }
        }
    }
    faces
}
