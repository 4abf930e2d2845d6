//! Compares with MuJoCo. `../oracles/make_figures.py` generates the reference data, with the same
//! settings as here.

use motile_physics::{Collider, DQuat, DVec3, Object, Plane, World};

use crate::support::*;

#[test]
fn a_tumbling_box_agrees_with_mujoco() {
    let mut builder = World::builder();
    let spin = [0.1, 10.0, 0.05].map(f64::to_degrees);
    let id = builder.add(cuboid(DVec3::ZERO, [0.1, 0.2, 0.4]).spin(spin)).unwrap();
    let (mut world, mut flips, mut worst) = (builder.build().unwrap(), 0, 0.0_f64);
    for [time, expected_flips, x, y, z, w] in rows(include_str!("../oracles/tumbling_box.txt")) {
        sample(&mut world, time, 0.01, |world| {
            let is_upright = (world.state(id).unwrap().quaternion() * DVec3::Y).y > 0.0;
            flips += u32::from(is_upright != (flips % 2 == 0));
        });
        let rotation = world.state(id).unwrap().quaternion();
        worst = worst.max(rotation.angle_between(DQuat::from_xyzw(x, y, z, w)).to_degrees());
        assert_eq!(f64::from(flips), expected_flips, "at {time} s");
    }
    println!("| Tumbling box: {flips} flips, and the worst orientation is off by {worst:.2}° |");
    // The box turns by 34,000° in all.
    assert!(flips > 20 && worst < 10.0, "{flips} flips, {worst}°");
}

/// Releases a shape whose centre is 0.1 m above a ramp, and compares the distances that it goes.
fn assert_agrees_on_ramps(name: &str, shape: &Collider, roll: f64, reference: &str) {
    for [degrees, friction, distances @ ..] in rows::<5>(reference) {
        let (tilt, mut builder) = (DQuat::from_rotation_y(degrees.to_radians()), with_gravity());
        builder.add_plane(Plane::at(DVec3::ZERO).up(tilt * DVec3::Z).friction(friction)).unwrap();
        // A cylinder's axis lies along y, so the tilt does not change it.
        let orientation = if roll == 0.0 { [0.0, degrees, 0.0] } else { [roll, 0.0, 0.0] };
        let object = Object::at(tilt * DVec3::Z * 0.1).orientation(orientation);
        let id = builder.add(object.shape(shape.clone())).unwrap();
        let mut world = builder.build().unwrap();
        for (time, expected) in [0.5, 1.0, 1.5].into_iter().zip(distances) {
            let distance = state_at(&mut world, id, time).position().dot(tilt * DVec3::X);
            let what = format!("{name} at {degrees}°, μ {friction}, after {time} s, m");
            if expected < 1e-3 {
                // It sticks, so both distances are only errors.
                assert!((distance - expected).abs() < 1e-4, "{what}: {distance}, not {expected}");
            } else {
                assert_close(&what, distance, expected, 0.005);
            }
        }
    }
}

#[test]
fn a_block_on_a_ramp_agrees_with_mujoco() {
    let block = Collider::cuboid([0.6, 0.4, 0.2]).unwrap();
    assert_agrees_on_ramps("Block", &block, 0.0, include_str!("../oracles/sliding_block.txt"));
}

#[test]
fn a_rolling_cylinder_agrees_with_mujoco() {
    let cylinder = Collider::cylinder(0.1, 0.3).unwrap();
    let reference = include_str!("../oracles/rolling_cylinder.txt");
    assert_agrees_on_ramps("Cylinder", &cylinder, 90.0, reference);
}
