use motile_physics::{DVec3, SoftBody, SoftBodyId, World};

use crate::support::*;
use crate::surfaces::*;

/// The least volume at any corner of any cell of a cube, over that at rest.
fn least_volume(world: &World, cube: SoftBodyId, count: usize, spacing: f64) -> f64 {
    let points = positions(world, cube);
    let strides = [count * count, count, 1];
    let corners = (0..points.len()).flat_map(|node| (0..8).map(move |octant| (node, octant)));
    let volume = |(node, octant): (usize, usize)| {
        let edge = |axis: usize| match (octant >> axis & 1, node / strides[axis] % count) {
            (0, index) => (index + 1 < count).then(|| points[node + strides[axis]] - points[node]),
            (_, index) => (index > 0).then(|| points[node] - points[node - strides[axis]]),
        };
        Some(edge(0)?.cross(edge(1)?).dot(edge(2)?) / spacing.powi(3))
    };
    corners.filter_map(volume).fold(f64::INFINITY, f64::min)
}

fn height(world: &World, soft: SoftBodyId) -> f64 {
    let heights = positions(world, soft).into_iter().map(|point| point.z);
    heights.clone().fold(f64::MIN, f64::max) - heights.fold(f64::MAX, f64::min)
}

#[test]
fn dropped_jelly_keeps_its_cells_and_recovers_its_height() {
    let tilt = motile_physics::DQuat::from_scaled_axis(DVec3::new(0.5, 0.6, 0.0));
    for (drop, count, turn) in [(2.0, 4, Default::default()), (2.0, 5, tilt), (20.0, 4, tilt)] {
        let mut builder = on_a_floor();
        let cube = builder
            .add_soft_body(SoftBody::lattice(
                [0.0, 0.0, drop],
                DVec3::AXES.map(|axis| turn * axis * 0.5),
                [count; 3],
            ))
            .unwrap();
        let (mut world, mut least) = (builder.build().unwrap(), 1.0_f64);
        sample(&mut world, 8.0 + 0.4 * drop, 0.002, |world| {
            least = least.min(least_volume(world, cube, count, 0.5 / (count - 1) as f64))
        });
        println!(
            "jelly from {drop} m: least volume {least:.2}, speed {:.4}, {} steps",
            top_speed(&world),
            world.steps()
        );
        assert!(least > 0.0 && least < 0.95 && top_speed(&world) < 0.01);
        assert_close("A jelly's height", height(&world, cube), 0.5, 0.03);
    }
}

#[test]
fn pinned_beam_sags_under_3_percent() {
    let mut builder = with_gravity();
    let beam =
        SoftBody::lattice(DVec3::ZERO, [DVec3::X, DVec3::Y * 0.2, DVec3::Z * 0.2], [6, 2, 2]);
    let beam = builder
        .add_soft_body(
            [[0, 0, 0], [0, 0, 1], [0, 1, 0], [0, 1, 1]].into_iter().fold(beam, SoftBody::pin),
        )
        .unwrap();
    let mut world = builder.build().unwrap();
    sample(&mut world, 2.0, 0.02, |world| assert!(height(world, beam) < 0.23));
    assert!(height(&world, beam) > 0.2005);
}

#[test]
fn jelly_carries_another_and_a_small_ball_on_its_faces() {
    let mut builder = on_a_floor();
    let cube = |corner: [f64; 3], size: f64| {
        SoftBody::lattice(corner, DVec3::AXES.map(|axis| axis * size), [3; 3])
    };
    builder.add_soft_body(cube([0.0, 0.0, 0.02], 1.0).mass(20.0)).unwrap();
    let upper = builder.add_soft_body(cube([0.1, 0.1, 1.2], 0.3)).unwrap();
    let marble = builder.add(cuboid([0.8, 0.7, 1.3], [0.04; 3]).mass(0.05)).unwrap();
    let mut world = builder.build().unwrap();
    assert!((1.0..1.1).contains(&state_at(&mut world, marble, 3.0).position().z));
    assert!(positions(&world, upper).iter().all(|point| point.z > 1.0));
}
