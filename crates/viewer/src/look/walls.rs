//! The part of each endless plane that is worth drawing.

use super::extent::{Extent, is_level};
use glam::DVec3;
use motile_scene::Plane;

/// A convex outline for each plane but the ground: what lies near the action, and not inside
/// another plane's solid.
pub fn outlines(planes: &[Plane], extent: &Extent) -> Vec<Vec<DVec3>> {
    let (center, size) = (extent.center(), extent.size());
    let (low, high) = (extent.low - 0.25 * size, extent.high + 0.25 * size);
    let (low, high) =
        (low.with_z(low.z.max(extent.ground)), high.with_z(extent.high.z + 0.03 * size));
    let sides = DVec3::AXES.into_iter().flat_map(|axis| [(low, axis), (high, -axis)]);
    let solids = planes.iter().map(|plane| (plane.position(), plane.up()));
    let limits: Vec<_> = sides.chain(solids).collect();

    let outline = |plane: &Plane| {
        let middle = center - plane.up() * (center - plane.position()).dot(plane.up());
        let (u, v) = plane.up().any_orthonormal_pair();
        let square = [u, v, -u, -v].map(|way| middle + way * 2.0 * size).to_vec();
        // The slack keeps a plane from cutting itself away.
        let cut =
            |outline, &(point, up): &(DVec3, DVec3)| clip(outline, point - up * size * 1e-9, up);
        limits.iter().fold(square, cut)
    };
    planes.iter().filter(|it| !is_level(it)).map(outline).filter(|it| it.len() >= 3).collect()
}

/// Keeps what is on the `up` side of `point`, by Sutherland and Hodgman's method.
fn clip(outline: Vec<DVec3>, point: DVec3, up: DVec3) -> Vec<DVec3> {
    let mut kept = Vec::new();
    for (&from, &to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let [before, after] = [from, to].map(|corner| (corner - point).dot(up));
        if before >= 0.0 {
            kept.push(from);
        }
        if (before >= 0.0) != (after >= 0.0) {
            kept.push(from.lerp(to, before / (before - after)));
        }
    }
    kept
}
