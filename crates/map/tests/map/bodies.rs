//! The colliders of models, in the engine.

use crate::support::{EVERYWHERE, read, yard};
use motile_map::generate::{BALL, BARREL, CRATE, GROUND, MapFile, ModelData, TREE, WALL};
use motile_map::{DVec3, Map};
use motile_physics::{Geometry, Object, ObjectId, World};
use std::time::Duration;

fn world(map: &Map, body: Object) -> (World, ObjectId) {
    let mut builder = World::builder().gravity([0.0, 0.0, -9.81]);
    for placement in map.placements_in(EVERYWHERE) {
        let fixed = Object::at(placement.position).fixed(true).friction(0.5);
        let fixed = fixed.orientation(motile_math::euler::from_quaternion(placement.rotation));
        for collider in placement.model.colliders() {
            builder.add(fixed.clone().shape(collider.clone())).unwrap();
        }
    }
    let id = builder.add(body.friction(0.5)).unwrap();
    (builder.build().unwrap(), id)
}

/// A ball that rolls on level ground keeps its height and its speed.
fn assert_rolls_smoothly(map: &Map, start: DVec3) {
    let (radius, velocity) = (0.11, DVec3::new(4.0, 3.0, 0.0));
    let spin = (DVec3::Z.cross(velocity) / radius).map(f64::to_degrees);
    let ball = Object::at(start + radius * DVec3::Z).radius(radius).velocity(velocity).spin(spin);
    let (mut world, ball) = world(map, ball.rolling(0.0));
    for step in 1..=200 {
        world.advance_to(Duration::from_millis(10 * step)).unwrap();
        let state = world.state(ball).unwrap();
        assert!((state.position().z - start.z - radius).abs() < 1e-3, "{step}: {state:?}");
        assert!(state.velocity().abs_diff_eq(velocity, 0.01), "{step}: {state:?}");
    }
}

#[test]
fn a_ball_rolls_over_faces_however_they_are_wound_or_repeated() {
    let mut ground = ModelData::new(1).grid(24.0, 24, |_, _| 0.0);
    ground.faces.iter_mut().step_by(3).for_each(|face| face.swap(0, 1));
    let backs = Vec::from_iter(ground.faces.iter().step_by(5).map(|&[a, b, c]| [c, b, a]));
    ground.faces.extend(backs);
    let map = read(&MapFile::default().model(ground).place(1, [0.0; 3], [0.0; 3]));

    let surface = map.model(1).unwrap().surface();
    assert_eq!((surface.vertices.len(), surface.triangles.len()), (25 * 25, 2 * 24 * 24));
    for triangle in surface.triangles {
        let [a, b, c] = triangle.map(|corner| surface.vertices[corner as usize]);
        assert_eq!((b - a).cross(c - a), -DVec3::Z);
    }
    assert_rolls_smoothly(&map, DVec3::new(-4.1, -3.3, 0.0));
}

#[test]
fn a_ball_rolls_from_one_placement_to_the_next() {
    assert_rolls_smoothly(&yard(), DVec3::new(-3.0, -4.0, 10.0));
}

#[test]
fn a_grenade_does_not_pass_either_side_of_a_wall_one_face_thick() {
    for side in [-1.0, 1.0] {
        let grenade = Object::at([20.0 + 7.0 * side, 0.3, 13.0]).radius(0.04);
        let (mut world, grenade) = world(&yard(), grenade.velocity([-40.0 * side, 0.0, 0.0]));
        world.advance_to(Duration::from_millis(500)).unwrap();
        assert!((world.state(grenade).unwrap().position().x - 20.0) * side > 0.0);
    }
}

#[test]
fn a_hull_keeps_the_models_origin() {
    let map = yard();
    let hull = map.model(BARREL.into()).unwrap().hull().unwrap();
    assert!(hull.center_of_mass().abs_diff_eq(DVec3::Z * 0.625, 1e-9));
    // A regular 12-gon has the area 3r². The corners are rounded to 1/128 m.
    assert!((hull.volume() / (3.0 * 0.25 * 1.25) - 1.0).abs() < 0.02);

    let (mut world, barrel) = world(&map, Object::at([3.0, 3.0, 10.2]).shape(hull));
    world.advance_to(Duration::from_secs(3)).unwrap();
    assert!((world.state(barrel).unwrap().position().z - 10.0).abs() < 0.005);
}

#[test]
fn round_flat_and_detailed_models_have_hulls() {
    let map = yard();
    let hull = |id: u16| map.model(id.into()).unwrap().hull().unwrap();
    assert_eq!(*hull(BALL).geometry(), Geometry::Sphere { radius: 0.125 });
    assert_eq!(*hull(CRATE).geometry(), Geometry::Cuboid { size: DVec3::ONE });
    assert!((0.02..0.021).contains(&(hull(WALL).volume() / (20.0 * 6.0))));
    assert!(hull(GROUND).center_of_mass().abs_diff_eq(DVec3::ZERO, 1e-9));
    let [low, high] = hull(TREE).bounds();
    assert!(low.abs_diff_eq([-2.0, -2.0, 0.0].into(), 1e-9) && (high.z - 7.0).abs() < 1e-9);

    // A bowl of 20,000 faces: z = (x² + y²)/10 over a square of 20 m, which is 20 m deep.
    let bowl = ModelData::new(1).grid(20.0, 100, |x, y| (x * x + y * y) / 10.0);
    let hull = read(&MapFile::default().model(bowl)).model(1).unwrap().hull().unwrap();
    assert!((hull.volume() / (400.0 * (20.0 - 20.0 / 3.0)) - 1.0).abs() < 0.02);
}

#[test]
fn a_model_with_every_kind_of_part_merges_into_one_mesh() {
    let mixed = ModelData::new(1).grid(2.0, 1, |_, _| 0.0).cuboid([5.0, 0.0, 0.0], [1.0; 3]);
    let map = read(&MapFile::default().model(mixed.sphere([9.0, 0.0, 0.0], 2.0)));
    let model = map.model(1).unwrap();
    assert_eq!(model.colliders().len(), 2);
    assert_eq!(model.surface().triangles.len(), model.triangle_count());
    for (x, height) in [(0.1, 0.0), (5.1, 1.0), (10.2, 1.6)] {
        let (depth, _) =
            model.merged_collider().unwrap().cast_ray([x, 0.0, 9.0], -DVec3::Z).unwrap();
        assert!((9.0 - depth - height).abs() <= 0.05 * height + 1e-9, "{x}: {depth}");
    }
}
