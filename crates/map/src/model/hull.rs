//! The convex hull of a model, for a free body.

use super::parts::{Parts, area_vector};
use super::weld::exact_key;
use glam::DVec3;
use motile_math::rotation::sin_cos;
use motile_physics::{Collider, Geometry, ShapeError};

/// A flat model, such as a sign, is made this thick.
const MIN_THICKNESS: f64 = 0.02;
/// A large one is made this fraction of its diagonal, because parry takes a thinner hull for flat.
const MIN_ASPECT: f64 = 1e-3;
/// With more corners than this, only the outermost in each of the directions are kept.
const MAX_CORNERS: usize = 1024;
/// The cost of a contact grows with the corners of a hull, so it gets no more than this.
const MAX_HULL_CORNERS: usize = 256;
/// Beside the six of the axes. A sphere's hull then lies within 2% of its radius.
const DIRECTIONS: u32 = MAX_HULL_CORNERS as u32 - 6;

pub(super) fn hull(parts: &Parts, [min, max]: [DVec3; 2]) -> Result<Collider, ShapeError> {
    let mut points = Vec::from_iter(parts.corners());
    points.sort_unstable_by_key(|&point| exact_key(point));
    points.dedup();
    if points.len() > MAX_CORNERS {
        points = outermost(&points);
    }
    points.extend(directions().filter_map(|direction| {
        let spheres = parts.spheres.iter();
        furthest(
            spheres.map(|&(at, radius)| at.as_dvec3() + direction * f64::from(radius)),
            direction,
        )
    }));

    // A flat model is thinnest across its largest face, or else along an axis of its boxes.
    let normals = parts.faces.iter().map(|&face| area_vector(face));
    let largest = normals.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    let thickness = MIN_THICKNESS.max(MIN_ASPECT * min.distance(max));
    for normal in largest.map(DVec3::normalize).into_iter().chain(DVec3::AXES) {
        let heights = points.iter().map(|point| point.dot(normal));
        let width = heights.clone().fold(f64::MIN, f64::max) - heights.fold(f64::MAX, f64::min);
        if width < thickness {
            let offset = normal * (thickness - width) / 2.0;
            // Only the outline matters, and points within a face can make Quickhull go wrong.
            let outline = outermost(&points).into_iter();
            points = outline.flat_map(|it| [it - offset, it + offset]).collect();
            break;
        }
    }
    let mut hull = Collider::hull(points)?;
    if let Geometry::Hull { vertices, .. } = hull.geometry()
        && vertices.len() > MAX_HULL_CORNERS
    {
        hull = Collider::hull(outermost(vertices))?;
    }
    Some(hull).filter(|hull| hull.volume() > 0.0).ok_or(ShapeError::FlatHull)
}

fn outermost(points: &[DVec3]) -> Vec<DVec3> {
    directions().filter_map(|direction| furthest(points.iter().copied(), direction)).collect()
}

fn furthest(points: impl Iterator<Item = DVec3>, direction: DVec3) -> Option<DVec3> {
    points.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction)))
}

/// The axes, and a Fibonacci lattice on the sphere.
fn directions() -> impl Iterator<Item = DVec3> {
    const GOLDEN_ANGLE: f64 = 137.507_764_050_037_85;
    let lattice = (0..DIRECTIONS).map(|index| {
        let z = 1.0 - f64::from(2 * index + 1) / f64::from(DIRECTIONS);
        let ((sin, cos), radius) = (sin_cos(GOLDEN_ANGLE * f64::from(index)), (1.0 - z * z).sqrt());
        DVec3::new(radius * cos, radius * sin, z)
    });
    DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).chain(lattice)
}
