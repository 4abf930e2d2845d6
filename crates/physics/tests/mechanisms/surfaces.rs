//! Measurements of soft bodies.

use motile_physics::{DVec3, SoftBodyId, World};

pub fn positions(world: &World, soft: SoftBodyId) -> Vec<DVec3> {
    world.nodes(soft).unwrap().iter().map(|&node| world.state(node).unwrap().position()).collect()
}

pub fn top_speed(world: &World) -> f64 {
    world.states().map(|(_, state)| state.velocity().length()).fold(0.0, f64::max)
}

/// The largest strain of any intact connection.
pub fn stretch(world: &World) -> f64 {
    let intact = world.connections().filter(|it| !world.is_broken(it.0).unwrap());
    let strains = intact.map(|(id, ends)| {
        let [a, b] = ends.map(|end| world.state(end).unwrap().position());
        a.distance(b) / world.rest_length(id).unwrap() - 1.0
    });
    strains.fold(0.0, f64::max)
}

/// The triangles of a square cloth, as indices of nodes.
pub fn triangles(count: usize) -> Vec<[usize; 3]> {
    let corners =
        (0..count - 1).flat_map(|row| (0..count - 1).map(move |column| row * count + column));
    corners.flat_map(|a| [[a, a + count, a + count + 1], [a, a + count + 1, a + 1]]).collect()
}

/// Whether a segment passes through a triangle, by the signs of five volumes.
pub fn pierces([p, q]: [DVec3; 2], [a, b, c]: [DVec3; 3]) -> bool {
    let volume = |a: DVec3, b: DVec3, c: DVec3, d: DVec3| (b - a).cross(c - a).dot(d - a);
    let around = [volume(p, q, a, b), volume(p, q, b, c), volume(p, q, c, a)];
    let least = 1e-9 * a.distance(b).powi(3);
    volume(a, b, c, p) * volume(a, b, c, q) < -least * least
        && (around.iter().all(|&it| it > least) || around.iter().all(|&it| it < -least))
}

/// How many edges of these square cloths pass through a triangle of any of them.
pub fn crossings(world: &World, cloths: &[SoftBodyId]) -> usize {
    let mut all = Vec::new();
    for &cloth in cloths {
        let points = positions(world, cloth);
        all.extend(
            triangles(points.len().isqrt()).into_iter().map(|it| it.map(|node| points[node])),
        );
    }
    let reach = |it: &[DVec3; 3]| it[0].distance(it[1]).max(it[0].distance(it[2]));
    let reaches = Vec::from_iter(all.iter().map(reach));
    let mut count = 0;
    for (own, own_reach) in all.iter().zip(&reaches) {
        for (other, _) in all
            .iter()
            .zip(&reaches)
            .filter(|it| it.0[0].distance_squared(own[0]) < (own_reach + it.1).powi(2))
        {
            let edges = [[own[0], own[1]], [own[1], own[2]], [own[2], own[0]]].into_iter();
            count += edges
                .filter(|edge| {
                    !edge.iter().any(|end| other.contains(end)) && pierces(*edge, *other)
                })
                .count();
        }
    }
    count
}
