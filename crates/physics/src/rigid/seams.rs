//! Lets a body slide or roll over the seam between two fixed shapes, such as the tiles of a floor.
//!
//! Seen alone, the next tile has an edge in the body's way (a *ghost collision*). But if the body
//! rests on a plane, a shape that lies wholly behind it can only be touched along that plane's
//! normal. So its other contacts are hidden until the bodies next move.

use glam::DVec3;

use super::collision::{Pair, PairFilter, is_behind};
use crate::collider::ShapeRef;
use crate::storage::Bodies;

/// Normals count as the same if their cosine is above this.
const SAME_COSINE: f64 = 1.0 - 1e-9;

/// A pair of a free body and something that is not free.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Footing {
    body: usize,
    /// `None` for a plane.
    ground: Option<usize>,
    pair: usize,
}

pub(super) fn hide_ghost_contacts(pairs: &mut [Pair], bodies: &Bodies) {
    let footing = |(index, pair): (usize, &Pair)| {
        if pair.manifolds.is_empty() || pair.filter != PairFilter::Collides {
            return None;
        }
        let (first, second) = (pair.body as usize, pair.partner.body());
        match second.filter(|&second| bodies.is_free(second)) {
            Some(_) if bodies.is_free(first) => None,
            Some(body) => Some(Footing { body, ground: Some(first), pair: index }),
            None => Some(Footing { body: first, ground: second, pair: index }),
        }
    };
    let mut footings = Vec::from_iter(pairs.iter().enumerate().filter_map(footing));
    footings.sort_unstable();
    for footings in footings.chunk_by(|a, b| a.body == b.body) {
        for support in footings {
            for index in 0..pairs[support.pair].manifolds.len() {
                hide_behind(support, index, footings, pairs, bodies);
            }
        }
    }
}

/// Hides the contacts in `footings` that lie behind the plane of one manifold of `support`.
fn hide_behind(
    support: &Footing,
    manifold: usize,
    footings: &[Footing],
    pairs: &mut [Pair],
    bodies: &Bodies,
) {
    let pair = &pairs[support.pair];
    let (manifold, slop, body) = (&pair.manifolds[manifold], pair.slop(), support.body);
    let (gap, is_ball) = (manifold.gap, matches!(bodies.shape(body), ShapeRef::Sphere(_)));
    if gap > slop && !(is_ball && gap.is_finite()) {
        return;
    }
    // A manifold's points are on the pair's first body, which may be either of the two.
    let toward_body = |pair: &Pair| if pair.body as usize == body { 1.0 } else { -1.0 };
    let (up, point) = (manifold.normal * toward_body(pair), &manifold.points()[0]);
    let height = if pair.body as usize == body { point.gap } else { 0.0 };
    let on_plane = bodies.position[pair.body as usize] + point.arm - up * height;
    let allowed_depth = 2.0 * slop - manifold.gap.min(0.0);
    let reach = |body: usize, direction: DVec3| {
        let extent = bodies.shape(body).extent_along(bodies.rotation[body].inverse() * direction);
        (bodies.position[body] - on_plane).dot(direction) + extent
    };

    for footing in footings {
        let pair = &mut pairs[footing.pair];
        let normal = up * toward_body(pair);
        let is_on_mesh = footing.ground.is_some_and(|ground| bodies.shape(ground).is_mesh());
        if is_ball && is_on_mesh && footing.pair != support.pair && pair.body as usize == body {
            // A mesh reaches far, so only the point on its open edge is tested.
            let radius = bodies.radius[body];
            for other in pair.manifolds.iter_mut().filter(|it| it.gap >= gap && it.gap.is_finite())
            {
                if other.normal.dot(up) < SAME_COSINE
                    && is_behind(radius, (other.normal, other.gap), (up, gap))
                {
                    other.hide();
                }
            }
        }
        let mut slanted =
            pair.manifolds.iter_mut().filter(|it| it.normal.dot(normal) < SAME_COSINE).peekable();
        // A mesh hides its own inner edges.
        if gap <= slop
            && slanted.peek().is_some()
            && let Some(ground) = footing.ground
            && bodies.collider[ground].as_ref().is_some_and(|collider| !collider.is_mesh())
            && reach(ground, up) <= slop
            && reach(body, -up) <= allowed_depth
        {
            slanted.for_each(|manifold| manifold.hide());
        }
    }
}
