//! Friction, rolling and tumbling.

use std::time::Duration;

use motile_physics::{Collider, DQuat, DVec3, Object, State, World};

use crate::support::*;

/// Releases an object on a finite ramp, and returns how far it has gone down after each second.
/// `height` is that of its centre above the ramp.
fn down_a_ramp(shape: Collider, height: f64, degrees: f64, friction: f64, seconds: f64) -> f64 {
    let (mut builder, tilt) =
        (with_gravity().friction(friction), DQuat::from_rotation_x(-degrees.to_radians()));
    builder
        .add(
            cuboid(tilt * DVec3::new(0.0, 4.0, -0.1), [2.0, 12.0, 0.2])
                .orientation([-degrees, 0.0, 0.0])
                .fixed(true),
        )
        .unwrap();
    let start = tilt * DVec3::Z * height;
    let object =
        builder.add(Object::at(start).shape(shape).orientation([-degrees, 90.0, 0.0])).unwrap();
    let end = state_at(&mut builder.build().unwrap(), object, seconds).position();
    assert!(end.x.abs() < 2e-3, "it strayed to {end}");
    (end - start).dot(tilt * DVec3::Y)
}

#[test]
fn a_block_slides_down_a_ramp_at_the_textbook_acceleration() {
    for (degrees, friction) in [(30.0_f64, 0.3), (30.0, 0.0), (28.0, 0.5), (45.0, 0.5)] {
        let distance =
            down_a_ramp(Collider::cuboid([0.1, 0.3, 0.2]).unwrap(), 0.05, degrees, friction, 1.5);
        let (sin, cos) = degrees.to_radians().sin_cos();
        assert_close(
            &format!("Block at {degrees}°, μ {friction}, m/s²"),
            2.0 * distance / 2.25,
            G * (sin - friction * cos),
            0.005,
        );
    }
}

#[test]
fn a_block_does_not_creep_below_the_angle_of_friction() {
    let distance = down_a_ramp(Collider::cuboid([0.1, 0.3, 0.2]).unwrap(), 0.05, 26.0, 0.5, 60.0);
    assert!(distance.abs() < 1e-6, "{distance}");
}

#[test]
fn round_shapes_roll_down_a_ramp_at_the_textbook_acceleration() {
    let (ball, cylinder) = (Collider::sphere(0.1).unwrap(), Collider::cylinder(0.1, 0.15).unwrap());
    for (name, shape, inertia) in [
        ("Ball", ball.clone(), 0.4),
        ("Hollow ball", ball.hollow(true), 2.0 / 3.0),
        ("Cylinder", cylinder.clone(), 0.5),
        ("Hoop", cylinder.hollow(true), 1.0),
    ] {
        let distance = down_a_ramp(shape, 0.1, 20.0, 0.5, 2.0);
        let expected = G * 20_f64.to_radians().sin() / (1.0 + inertia);
        assert_close(&format!("{name} rolling down 20°, m/s²"), distance / 2.0, expected, 0.005);
    }
}

#[test]
fn a_friction_that_one_side_gives_is_used_as_it_is() {
    let mut builder = on_a_floor();
    let puck =
        builder.add(Object::at(DVec3::ZERO).velocity([5.0, 0.0, 0.0]).friction(0.3)).unwrap();
    let end = state_at(&mut builder.build().unwrap(), puck, 5.0).position();
    assert_close("Stopping distance of a puck, m", end.x, 25.0 / (0.6 * G), 1e-3);
}

#[test]
fn a_sliding_ball_ends_up_rolling_at_five_sevenths_of_its_speed() {
    let mut builder = on_a_floor();
    let ball =
        builder.add(Object::at([0.0, 0.0, 0.1]).radius(0.1).velocity([7.0, 0.0, 0.0])).unwrap();
    assert_close(
        "Final speed of a sliding ball, m/s",
        state_at(&mut builder.build().unwrap(), ball, 3.0).velocity().x,
        5.0,
        1e-5,
    );
}

#[test]
fn rolling_resistance_slows_a_roll_and_a_spin_on_the_spot() {
    let mut builder = on_a_floor().rolling(0.05);
    let ball = Object::at([0.0, 0.0, 0.1]).radius(0.1).velocity([2.0, 0.0, 0.0]);
    let rolling = builder.add(ball.spin([0.0, 20_f64.to_degrees(), 0.0])).unwrap();
    let top =
        builder.add(Object::at([0.0, 1.0, 0.1]).radius(0.1).spin([0.0, 0.0, 1000.0])).unwrap();
    let mut world = builder.build().unwrap();
    // A torque of 0.05·r·m·g acts on 2/5·m·r² about the centre, and 7/5·m·r² about the contact.
    let expected = 1000.0 - (0.05 * G / (0.4 * 0.1)).to_degrees();
    assert_close(
        "Spin on the spot after 1 s, degrees/s",
        state_at(&mut world, top, 1.0).spin().z,
        expected,
        0.005,
    );
    let distance = state_at(&mut world, rolling, 10.0).position().x;
    assert_close(
        "Stopping distance of a rolling ball, m",
        distance,
        4.0 / (2.0 * 0.05 * G / 1.4),
        0.005,
    );
}

#[test]
fn a_ball_leaves_a_smooth_dome_at_two_thirds_of_the_height() {
    let mut builder = with_gravity().friction(0.0);
    builder.add(Object::at(DVec3::ZERO).radius(0.95).fixed(true)).unwrap();
    let ball =
        builder.add(Object::at(DQuat::from_rotation_y(0.01) * DVec3::Z).radius(0.05)).unwrap();
    let mut world = builder.build().unwrap();
    let before = energy(&world);
    // It leaves at v² = 2/3·g·R with the cosine 2/3, and then keeps that horizontal speed.
    let speed = state_at(&mut world, ball, 3.0).velocity().x;
    assert_close(
        "Horizontal speed off a dome, m/s",
        speed,
        (2.0 / 3.0 * G).sqrt() * 2.0 / 3.0,
        0.005,
    );
    assert_close("Energy off a dome, J", energy(&world), before, 0.002);
}

#[test]
fn a_tumbling_box_keeps_its_energy_and_angular_momentum_and_flips_on_time() {
    // Equal spins about X and Z would put this box on the separatrix, where a flip takes for ever.
    let (size, spin) = (DVec3::new(0.1, 0.2, 0.4), DVec3::new(0.1, 10.0, 0.05));
    let mut builder = World::builder();
    let id = builder.add(cuboid(DVec3::ZERO, size).spin(spin.map(f64::to_degrees))).unwrap();
    let mut world = builder.build().unwrap();
    let (start_energy, momentum) = (world.kinetic_energy(), world.angular_momentum());
    let (mut flips, mut side) = (Vec::new(), 1.0);
    sample(&mut world, 60.0, 0.001, |world| {
        assert!((world.kinetic_energy() / start_energy - 1.0).abs() < 1e-5);
        assert!(world.angular_momentum().distance(momentum) < 1e-9 * momentum.length());
        if (world.state(id).unwrap().quaternion() * DVec3::Y).dot(momentum) * side < 0.0 {
            side = -side;
            flips.push(world.time().as_secs_f64());
        }
    });

    // Landau and Lifshitz, Mechanics, §37: a flip takes 2·K(k)/rate, with I₁ < I₂ < I₃.
    let squares = size * size;
    let [i3, i2, i1] = ((DVec3::splat(squares.element_sum()) - squares) / 12.0).to_array();
    let (twice_energy, m2) = (2.0 * start_energy, momentum.length_squared());
    let (i1, i3) = if m2 > twice_energy * i2 { (i1, i3) } else { (i3, i1) };
    let rate = ((i3 - i2) * (m2 - twice_energy * i1) / (i1 * i2 * i3)).sqrt();
    let k2 = (i2 - i1) * (twice_energy * i3 - m2) / ((i3 - i2) * (m2 - twice_energy * i1));
    let (mean, _) = (0..20)
        .fold((1.0, (1.0 - k2).sqrt()), |(a, b): (f64, f64), _| ((a + b) / 2.0, (a * b).sqrt()));
    let interval = std::f64::consts::PI / mean / rate;
    let measured = (flips[flips.len() - 1] - flips[0]) / (flips.len() - 1) as f64;
    assert_close("Time between flips of a tumbling box, s", measured, interval, 1e-3);
    assert_eq!(flips.len(), ((60.0 - flips[0]) / interval) as usize + 1);
}

#[test]
fn the_inner_edges_of_a_flat_mesh_cause_no_bump() {
    let rolling = [-12.0_f64, 30.0, 0.0].map(f64::to_degrees);
    let objects = [
        cuboid([-4.0, -2.0, 0.1], [0.3, 0.4, 0.2]).orientation([0.0, 0.0, 17.0]).friction(0.0),
        cuboid([-4.0, -2.0, 0.1], [0.3, 0.4, 0.2]).friction(0.0),
        Object::at([-4.0, -2.0, 0.1]).radius(0.1).spin(rolling),
        Object::at([-4.0, -2.0, 0.1]).shape(Collider::cylinder(0.15, 0.2).unwrap()).friction(0.0),
        Object::at([-4.0, -2.0, 0.1])
            .shape(Collider::capsule(0.1, 0.3).unwrap())
            .orientation([90.0, 0.0, 40.0])
            .friction(0.0),
    ];
    for (index, object) in objects.into_iter().enumerate() {
        for cells in [7, 50] {
            let mut builder = with_gravity();
            builder.add(Object::at(DVec3::ZERO).shape(flat_mesh(10.0, cells)).fixed(true)).unwrap();
            let id = builder.add(object.clone().velocity([3.0, 1.2, 0.0])).unwrap();
            sample(&mut builder.build().unwrap(), 2.5, 0.002, |world| {
                let state = world.state(id).unwrap();
                let is_steady = state.velocity().distance(DVec3::new(3.0, 1.2, 0.0)) < 2e-3;
                assert!(
                    is_steady && (state.position().z - 0.1).abs() < 3e-4,
                    "{index} {cells} {:?}: {state:?}",
                    world.time()
                );
            });
        }
    }
}

#[test]
fn the_seams_between_fixed_boxes_cause_no_bump() {
    let at = || Object::at([0.0, 0.0, 0.1]);
    let objects = [
        cuboid([0.0, 0.0, 0.1], [0.3, 0.4, 0.2]),
        cuboid([0.0, 0.0, 0.1], [3.0, 1.0, 0.2]).orientation([0.0, 0.0, 20.0]),
        at().radius(0.1),
        at().shape(Collider::cylinder(0.1, 0.3).unwrap()).orientation([90.0, 0.0, 0.0]),
        at().shape(Collider::capsule(0.1, 0.3).unwrap()).orientation([0.0, 90.0, 0.0]),
    ];
    for (number, object) in objects.into_iter().enumerate() {
        for speed in [0.3, 3.0] {
            let mut builder = with_gravity().friction(0.0);
            for x in (-4..24).map(|index| 0.5 * f64::from(index)) {
                builder.add(cuboid([x, 0.0, -0.25], [0.5, 2.0, 0.5]).fixed(true)).unwrap();
            }
            let id = builder.add(object.clone().velocity([speed, 0.0, 0.0])).unwrap();
            let end = state_at(&mut builder.build().unwrap(), id, 3.0);
            let error = end.position().distance(DVec3::new(3.0 * speed, 0.0, 0.1));
            assert!(error < 1e-3, "{number} at {speed} m/s: {end:?}");
        }
    }
}

#[test]
fn a_kerb_and_the_floor_at_the_foot_of_a_ramp_are_not_seams() {
    let mut builder = on_a_floor().friction(0.0).bounce(0.0);
    builder.add(cuboid([2.0, 0.0, 0.0], [1.0, 2.0, 0.01]).fixed(true)).unwrap();
    let block = builder.add(cuboid([0.0, 0.0, 0.1], [0.6, 0.4, 0.2]).velocity([0.5, 0.0, 0.0]));
    let (block, mut furthest) = (block.unwrap(), 0.0_f64);
    sample(&mut builder.build().unwrap(), 5.0, 0.01, |world| {
        furthest = furthest.max(world.state(block).unwrap().position().x);
    });
    assert!((furthest - 1.2).abs() < 0.01, "{furthest}");

    let mut builder = with_gravity().friction(0.0).bounce(0.0);
    let tilt = DQuat::from_rotation_y(20_f64.to_radians());
    let ramp = cuboid(tilt * DVec3::new(0.0, 0.0, -0.1), [4.0, 1.0, 0.2]);
    builder.add(ramp.orientation([0.0, 20.0, 0.0]).fixed(true)).unwrap();
    builder.add(cuboid([0.0, 0.0, -0.5], [40.0, 2.0, 1.0]).fixed(true)).unwrap();
    let ball = builder.add(Object::at(tilt * DVec3::new(-1.5, 0.0, 0.1)).radius(0.1)).unwrap();
    let end = state_at(&mut builder.build().unwrap(), ball, 3.0);
    // The floor takes the vertical part of the speed from the fall.
    let fall = (tilt * DVec3::new(-1.5, 0.0, 0.1)).z - 0.1;
    let speed = (2.0 * G * fall).sqrt() * 20_f64.to_radians().cos();
    assert_close("Speed after the foot of a ramp, m/s", end.velocity().x, speed, 0.005);
}

#[test]
fn a_cylinder_goes_straight_on_from_a_ramp_wherever_the_steps_fall() {
    let (sin, cos) = 10_f64.to_radians().sin_cos();
    let corners = [-1.2, 1.2].map(|y| [[0.0, y, 0.0], [-6.0, y, 0.0], [-6.0, y, 6.0 * sin / cos]]);
    for distance in (0..60).map(|index| 5.0 + 0.01 * f64::from(index)) {
        let mut builder = on_a_floor();
        let ramp = Collider::hull(corners.into_iter().flatten()).unwrap();
        builder.add(Object::at(DVec3::ZERO).shape(ramp).fixed(true)).unwrap();
        let start = [0.25 * sin - distance * cos, 0.0, 0.25 * cos + distance * sin];
        let cylinder = Object::at(start).shape(Collider::cylinder(0.25, 0.3).unwrap());
        let id = builder.add(cylinder.orientation([90.0, 0.0, 0.0])).unwrap();
        let end = state_at(&mut builder.build().unwrap(), id, 4.5).position();
        assert!(end.x > 3.0 && end.y.abs() < 1e-3, "from {distance} m: {end}");
    }
}

#[test]
fn a_cylinder_and_a_capsule_roll_straight_off_a_table() {
    for shape in [Collider::cylinder(0.1, 0.4), Collider::capsule(0.1, 0.4)] {
        for speed in [0.05, 0.2, 0.5] {
            let mut builder = with_gravity();
            builder.add(cuboid([-0.5, 0.1, -0.5], [1.0; 3]).fixed(true)).unwrap();
            let roller = Object::at([-0.05, 0.0, 0.1]).shape(shape.clone().unwrap());
            let roller = roller.orientation([90.0, 0.0, 0.0]).velocity([speed, 0.0, 0.0]);
            let id = builder.add(roller.spin([0.0, f64::to_degrees(speed / 0.1), 0.0])).unwrap();
            let end = state_at(&mut builder.build().unwrap(), id, 3.0);
            let swerve = end.spin().with_y(0.0).length();
            assert!(end.position().z < -1.0 && swerve < 0.1, "at {speed} m/s: {end:?}");
        }
    }
}

#[test]
fn a_driven_platform_lifts_carries_and_turns_what_rests_on_it() {
    let path = |time: Duration| {
        let (sin, cos) = time.as_secs_f64().sin_cos();
        State::at(DVec3::new(1.0, 0.0, 2.0) * (1.0 - cos))
            .with_velocity(DVec3::new(1.0, 0.0, 2.0) * sin)
            .with_orientation([0.0, 0.0, 45.0 * (1.0 - cos)])
            .with_spin([0.0, 0.0, 45.0 * sin])
    };
    let mut builder = with_gravity();
    builder.add(Object::driven(path).shape(Collider::cuboid([3.0, 3.0, 0.2]).unwrap())).unwrap();
    let load = builder.add(cuboid([1.0, 0.0, 0.3], [0.4; 3])).unwrap();
    let end = state_at(&mut builder.build().unwrap(), load, std::f64::consts::PI);
    assert!(end.position().distance(DVec3::new(2.0, 1.0, 4.3)) < 2e-3, "{end:?}");
    assert_close("Angle of a carried box, degrees", end.orientation().z, 90.0, 1e-3);
}

/// Two flat meshes that lie on either side of a crack along Y, and a ball of radius 0.1.
fn beside_a_crack(width: f64, ball: Object) -> (World, motile_physics::ObjectId) {
    let mut builder = with_gravity();
    for side in [-1.0, 1.0] {
        let tile = Object::at(DVec3::X * side * (5.0 + width / 2.0)).shape(flat_mesh(10.0, 3));
        builder.add(tile.fixed(true)).unwrap();
    }
    let ball = builder.add(ball.radius(0.1)).unwrap();
    (builder.build().unwrap(), ball)
}

#[test]
fn a_ball_rests_on_the_open_edges_of_two_meshes() {
    for width in [0.0_f64, 0.01, 0.12] {
        let (mut world, ball) = beside_a_crack(width, Object::at([0.0, 0.3, 0.2]));
        let height = (0.01 - width * width / 4.0).sqrt();
        assert_close("height", state_at(&mut world, ball, 3.0).position().z, height, 3e-3);
    }
}

#[test]
fn the_seam_between_two_flat_meshes_causes_no_bump() {
    for speed in [0.5, 5.0, 20.0] {
        let rolling = Object::at([-1.03, 0.3, 0.1]).velocity([speed, 0.0, 0.0]);
        let (mut world, ball) =
            beside_a_crack(0.0, rolling.spin([0.0, (speed / 0.1_f64).to_degrees(), 0.0]));
        let velocity = state_at(&mut world, ball, 2.0 / speed).velocity();
        assert!(velocity.distance(DVec3::X * speed) < 1e-6, "{velocity}");
    }
}
