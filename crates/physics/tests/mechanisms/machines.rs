//! Mechanisms of many parts, with and without contacts.

use std::time::Duration;

use motile_physics::JointKind::{Ball, Hinge};
use motile_physics::{Builder, Collider, DVec3, Joint, JointId, Object, ObjectId, World};

use crate::support::*;
use crate::surfaces::top_speed;

fn widest_opening(world: &World) -> f64 {
    let anchors = world.joints().map(|(joint, ..)| world.joint_state(joint).unwrap().anchors);
    anchors.map(|[a, b]| a.distance(b)).fold(0.0, f64::max)
}

/// A capsule from one point to another.
fn limb(from: DVec3, to: DVec3, radius: f64) -> Object {
    let along = (to - from).normalize();
    let orientation = [0.0, along.z.acos().to_degrees(), along.y.atan2(along.x).to_degrees()];
    Object::at((from + to) / 2.0)
        .orientation(orientation)
        .shape(Collider::capsule(radius, from.distance(to) - 2.0 * radius).unwrap())
}

fn car(builder: &mut Builder, strength: f64) -> ObjectId {
    let chassis = builder.add(cuboid([0.0, 0.0, 0.5], [3.0, 1.4, 0.4]).mass(1000.0)).unwrap();
    for [x, y] in [[1.0, 0.8], [1.0, -0.8], [-1.0, 0.8], [-1.0, -0.8]] {
        let wheel = Object::at([x, y, 0.3]).shape(Collider::cylinder(0.3, 0.2).unwrap());
        let wheel = builder.add(wheel.orientation([90.0, 0.0, 0.0]).mass(10.0)).unwrap();
        builder
            .join(
                Joint::between(Hinge, chassis, wheel)
                    .axis(DVec3::Y)
                    .motor(360.0)
                    .strength(strength),
            )
            .unwrap();
    }
    chassis
}

#[test]
fn car_on_four_motors_drives_straight() {
    for strength in [50.0, f64::INFINITY] {
        let mut builder = on_a_floor();
        let chassis = car(&mut builder, strength);
        let mut world = builder.build().unwrap();
        // The torque turns the wheels too. An unlimited one spins them, and friction is then the limit.
        let acceleration =
            if strength.is_finite() { 4.0 * strength / 0.3 / (1040.0 + 20.0) } else { 0.5 * G };
        assert_close(
            "A car's acceleration",
            state_at(&mut world, chassis, 0.3).velocity().x,
            0.3 * acceleration,
            0.02,
        );
        sample(&mut world, 10.0, 0.05, |world| assert!(widest_opening(world) < 0.003));
        let state = world.state(chassis).unwrap();
        assert_close("Its speed", state.velocity().x, 0.6 * std::f64::consts::PI, 5e-3);
        assert!(
            state.position().y.abs() < 0.01
                && (state.position().z - 0.5).abs() < 0.003
                && state.orientation().length() < 0.1,
            "{state:?}"
        );
    }
}

#[test]
fn car_against_a_wall_stays_on_its_side() {
    let mut builder = on_a_floor();
    let chassis = car(&mut builder, f64::INFINITY);
    builder.add(cuboid([3.0, 0.0, 2.0], [0.2, 10.0, 4.0]).fixed(true)).unwrap();
    let mut world = builder.build().unwrap();
    sample(&mut world, 4.0, 0.05, |world| {
        assert!(world.state(chassis).unwrap().position().x < 1.41 && widest_opening(world) < 0.003)
    });
    assert!(top_speed(&world) < 0.02);
}

#[test]
fn ragdoll_falls_down_stairs_within_its_limits_and_comes_to_rest() {
    let mut builder = on_a_floor();
    for step in 0..10 {
        let height = 2.0 - 0.2 * f64::from(step);
        builder
            .add(
                cuboid([0.25 * f64::from(step), 0.0, 0.5 * height], [0.25, 4.0, height])
                    .fixed(true),
            )
            .unwrap();
    }
    let at = |y: f64, z: f64| DVec3::new(0.0, y, 2.1 + z);
    let add = |builder: &mut Builder, from, to, radius| {
        builder.add(limb(from, to, radius).density(1000.0).velocity([2.0, 0.3, 0.0])).unwrap()
    };
    let torso = add(&mut builder, at(0.0, 0.9), at(0.0, 1.5), 0.15);
    let head = add(&mut builder, at(0.0, 1.5), at(0.0, 1.76), 0.1);
    let mut limits: Vec<(JointId, [f64; 2])> = Vec::new();
    limits.push((
        builder.join(Joint::between(Ball, torso, head).at(at(0.0, 1.5)).cone(30.0)).unwrap(),
        [0.0, 30.0],
    ));
    for side in [-1.0, 1.0] {
        let (arm, leg) = (
            [0.17, 0.47, 0.77].map(|y| at(side * y, 1.4)),
            [0.9, 0.45, 0.0].map(|z| at(side * 0.1, z)),
        );
        for ([root, middle, end], radius, axis) in [(arm, 0.04, DVec3::Z), (leg, 0.07, DVec3::Y)] {
            let (upper, lower) =
                (add(&mut builder, root, middle, radius), add(&mut builder, middle, end, radius));
            limits.push((
                builder
                    .join(Joint::between(Ball, torso, upper).at(root).axis(end - root).cone(60.0))
                    .unwrap(),
                [0.0, 60.0],
            ));
            limits.push((
                builder
                    .join(
                        Joint::between(Hinge, upper, lower).at(middle).axis(axis).limit(0.0, 130.0),
                    )
                    .unwrap(),
                [0.0, 130.0],
            ));
        }
    }
    let mut world = builder.build().unwrap();
    let (start, mut excess, mut opening) = (energy(&world), 0.0_f64, 0.0_f64);
    sample(&mut world, 8.0, 0.01, |world| {
        for (joint, [least, most]) in &limits {
            let angle = world.joint_state(*joint).unwrap().position;
            excess = excess.max(least - angle).max(angle - most);
        }
        opening = opening.max(widest_opening(world));
        assert!(energy(world) < start + 1.0);
    });
    println!(
        "ragdoll: {excess:.2}° past a limit, open by {opening:.5} m, {} steps, speed {}",
        world.steps(),
        top_speed(&world)
    );
    assert!(excess < 2.0 && opening < 0.01 * 0.26);
    assert!(world.state(torso).unwrap().position().z < 1.6 && top_speed(&world) < 0.05);
}

#[test]
fn chain_of_fifty_links_swings_a_heavy_load_without_opening() {
    let mut builder = with_gravity();
    let point = |index: u32| DVec3::X * (0.1 * f64::from(index));
    let mut previous = None;
    for index in 0..=50 {
        let link = if index < 50 {
            limb(point(index), point(index + 1), 0.02)
        } else {
            Object::at(point(52)).radius(0.2).mass(100.0)
        };
        let link = builder.add(link).unwrap();
        let joint = previous
            .map_or(Joint::to_world(Ball, link), |previous| Joint::between(Ball, previous, link));
        builder.join(joint.at(point(index))).unwrap();
        previous = Some(link);
    }
    let mut world = builder.build().unwrap();
    let (start, mut opening) = (energy(&world), 0.0_f64);
    sample(&mut world, 3.0, 0.01, |world| opening = opening.max(widest_opening(world)));
    let change = (energy(&world) - start) / (150.0 * G * 5.0);
    println!("chain: open by {opening:.1e} m, energy {change:.1e}, {} steps", world.steps());
    assert!(opening < 0.001 && change.abs() < 1e-3);
}

#[test]
fn four_bar_linkage_is_a_parallelogram_that_keeps_its_energy() {
    let mut builder = with_gravity();
    let (arm, span) = (DVec3::new(0.8, 0.0, -0.6), DVec3::X * 2.0);
    let [left, right, bar] = [(DVec3::ZERO, arm), (span, span + arm), (arm, span + arm)]
        .map(|(from, to)| builder.add(limb(from, to, 0.02)).unwrap());
    let pins = [
        (None, left, DVec3::ZERO),
        (None, right, span),
        (Some(left), bar, arm),
        (Some(right), bar, span + arm),
    ];
    for (first, last, point) in pins {
        let joint =
            first.map_or(Joint::to_world(Hinge, last), |first| Joint::between(Hinge, first, last));
        builder.join(joint.at(point).axis(DVec3::Y)).unwrap();
    }
    let mut world = builder.build().unwrap();
    let (start, level, mut leftmost) =
        (energy(&world), world.state(bar).unwrap().quaternion(), 2.0_f64);
    sample(&mut world, 20.0, 0.02, |world| {
        let state = world.state(bar).unwrap();
        leftmost = leftmost.min(state.position().x);
        assert!(
            state.quaternion().angle_between(level) < 1e-4
                && widest_opening(world) < 1e-4
                && world.events().is_empty()
        );
        assert!((energy(world) - start).abs() < 1e-3 * G, "{}", energy(world) - start);
    });
    assert_close("A four-bar linkage", leftmost, 0.2, 5e-3);
}

#[test]
fn ball_that_hits_a_hinged_door_keeps_the_energy_and_the_angular_momentum() {
    let mut builder = World::builder().bounce(1.0).friction(0.0);
    let door = builder.add(cuboid([0.5, 0.0, 0.0], [1.0, 0.1, 2.0]).mass(6.0)).unwrap();
    builder.join(Joint::to_world(Hinge, door).at(DVec3::ZERO)).unwrap();
    let ball =
        builder.add(Object::at([0.8, -1.0, 0.0]).radius(0.1).velocity([0.0, 2.0, 0.0])).unwrap();
    let mut world = builder.build().unwrap();
    let mass = 6.0 * (1.01 / 12.0 + 0.25) / 0.64;
    assert_close(
        "A ball off a door",
        state_at(&mut world, ball, 0.6).velocity().y,
        2.0 * (1.0 - mass) / (1.0 + mass),
        5e-3,
    );
    assert_close("The energy", energy(&world), 2.0, 5e-3);
    assert_close("The angular momentum", world.angular_momentum().z, 1.6, 5e-3);
}

#[test]
fn parked_car_sleeps_and_wakes_when_its_motors_start() {
    let mut builder = on_a_floor();
    let chassis = car(&mut builder, 500.0);
    let mut world = builder.build().unwrap();
    let axles = Vec::from_iter(world.joints().map(|it| it.0));
    axles.iter().for_each(|&axle| world.set_motor(axle, 0.0, 500.0).unwrap());
    world.advance_to(Duration::from_secs(8)).unwrap();
    assert_eq!(world.is_asleep(chassis), Ok(true));
    let carried: f64 = axles.iter().map(|&axle| -world.joint_state(axle).unwrap().force.z).sum();
    assert_close("The weight on its axles", carried, 1000.0 * G, 1e-3);
    axles.iter().for_each(|&axle| world.set_motor(axle, -360.0, 500.0).unwrap());
    assert!(state_at(&mut world, chassis, 10.0).position().x < -3.0);
}
