use std::f64::consts::PI;
use std::time::Duration;

use motile_physics::{Connection, DVec3, EventKind, Object, ObjectId, Part, RestLength, World};

use crate::support::*;

/// The period of a pendulum that starts level, over that of small swings: 2·K(1/√2)/π.
pub const LEVEL_START: f64 = 1.180_340_599_016_096;

/// The mean time of a swing, from the times at which x changes its sign.
pub fn period(world: &mut World, seconds: f64, x: impl Fn(&World) -> f64) -> f64 {
    let (mut crossings, mut last, interval) = (Vec::new(), x(world), seconds / 4000.0);
    sample(world, seconds, interval, |world| {
        let (old, new) = (std::mem::replace(&mut last, x(world)), x(world));
        if old * new < 0.0 {
            crossings.push(world.time().as_secs_f64() - interval * new / (new - old));
        }
    });
    assert!(crossings.len() > 2, "it does not swing");
    2.0 * (crossings[crossings.len() - 1] - crossings[0]) / (crossings.len() - 1) as f64
}

fn rod(a: ObjectId, b: ObjectId) -> Connection {
    Connection::between(a, b).rigid(true)
}

fn string(a: ObjectId, b: ObjectId) -> Connection {
    Connection::between(a, b).rope(true)
}

fn anchor(position: impl Into<DVec3>) -> Object {
    Object::at(position).fixed(true)
}

#[test]
fn pendulum_on_a_rod_has_its_period_at_any_scale() {
    for length in [0.001, 1.0, 1000.0] {
        let mut builder = with_gravity();
        let (pivot, bob) = (
            builder.add(anchor(DVec3::ZERO)).unwrap(),
            builder.add(Object::at([length, 0.0, 0.0])).unwrap(),
        );
        builder.connect(rod(pivot, bob)).unwrap();
        let expected = 2.0 * PI * (length / G).sqrt() * LEVEL_START;
        let measured = period(&mut builder.build().unwrap(), 5.0 * expected, |world| {
            let position = world.state(bob).unwrap().position();
            assert!((position.length() / length - 1.0).abs() < 1e-6, "{position}");
            position.x
        });
        assert_close("Pendulum on a rod, from 90°", measured, expected, 5e-4);
    }
}

#[test]
fn tension_is_right_at_the_start_and_throughout_a_swing() {
    let mut builder = with_gravity();
    let start = DVec3::new(0.8, 0.0, -0.6);
    let (pivot, bob) = (
        builder.add(anchor(DVec3::ZERO)).unwrap(),
        builder.add(Object::at(start).mass(2.0)).unwrap(),
    );
    let rod = builder.connect(rod(pivot, bob)).unwrap();
    let mut world = builder.build().unwrap();
    let check = |world: &World| {
        let position = world.state(bob).unwrap().position();
        let (tension, expected) =
            (world.tension(rod).unwrap(), 2.0 * G * (2.0 * start.z - 3.0 * position.z));
        assert!(
            (tension / expected - 1.0).abs() < 3e-3,
            "{tension} against {expected} at {:?}",
            world.time()
        );
        // A fixed object bears its own weight too.
        let load = world.net_force(pivot).unwrap() + DVec3::Z * G;
        assert!(load.abs_diff_eq(position * tension, 1e-3), "{load}");
    };
    check(&world);
    sample(&mut world, 3.0, 0.037, check);
}

#[test]
fn double_pendulum_keeps_its_energy() {
    for (elbow, tip) in [
        ([1.0, 0.0, 0.0], [2.0, 0.0, 0.0]),
        ([1.0, 0.0, 0.0], [1.0, 0.0, 1.0]),
        ([0.28, 0.0, 0.96], [0.28, 0.6, 1.76]),
    ] {
        let mut builder = with_gravity();
        let [pivot, elbow, tip] = [anchor(DVec3::ZERO), Object::at(elbow), Object::at(tip)]
            .map(|it| builder.add(it).unwrap());
        builder.connect(rod(pivot, elbow)).unwrap();
        builder.connect(rod(elbow, tip)).unwrap();
        let mut world = builder.build().unwrap();
        let (start, mut worst) = (energy(&world), 0.0_f64);
        sample(&mut world, 20.0, 0.01, |world| {
            worst = worst.max((energy(world) - start).abs() / G)
        });
        println!("double pendulum: {worst:.1e} of m·g·L in {} steps", world.steps());
        assert!(worst < 1e-3, "{worst}");
    }
}

#[test]
fn atwood_machine_has_its_acceleration_and_tension() {
    let mut builder = with_gravity();
    let heavy = builder.add(Object::at([-0.5, 0.0, -3.0]).mass(3.0)).unwrap();
    let light = builder.add(Object::at([0.5, 0.0, -3.0]).mass(2.0)).unwrap();
    let string =
        builder.connect(string(heavy, light).over([-0.5, 0.0, 0.0]).over([0.5, 0.0, 0.0])).unwrap();
    let mut world = builder.build().unwrap();
    assert_eq!(world.rest_length(string), Ok(7.0));
    assert_close("Atwood machine", state_at(&mut world, light, 1.0).velocity().z, G / 5.0, 5e-3);
    assert_close("Its tension", world.tension(string).unwrap(), 12.0 * G / 5.0, 5e-3);
}

#[test]
fn string_neither_pushes_nor_stretches_nor_bounces() {
    let mut builder = with_gravity();
    let (hook, load) = (
        builder.add(anchor(DVec3::ZERO)).unwrap(),
        builder.add(Object::at([0.0, 0.0, -0.5]).mass(1000.0)).unwrap(),
    );
    let string = builder.connect(string(hook, load).length(2.0)).unwrap();
    let mut world = builder.build().unwrap();
    assert!((state_at(&mut world, load, 0.5).position().z + 0.5 + G / 8.0).abs() < 1e-9);
    sample(&mut world, 0.58, 0.001, |world| {
        assert!(world.state(load).unwrap().position().z > -2.000_01)
    });
    sample(&mut world, 3.0, 0.01, |world| {
        assert!((world.state(load).unwrap().position().z + 2.0).abs() < 1e-5)
    });
    assert_close("A hanging load", world.tension(string).unwrap(), 1000.0 * G, 1e-6);
}

#[test]
fn anchored_connections_swing_a_box_alike_and_keep_its_energy() {
    let run = |configure: fn(Connection) -> Connection| {
        let mut builder = with_gravity();
        let hook = builder.add(anchor([0.5, 0.0, 1.0])).unwrap();
        let plank = builder.add(cuboid(DVec3::ZERO, [1.0, 0.2, 0.1])).unwrap();
        builder
            .connect(configure(Connection::between(hook, plank).second_anchor([0.5, 0.0, 0.0])))
            .unwrap();
        let mut world = builder.build().unwrap();
        let (start, early) = (energy(&world), state_at(&mut world, plank, 0.5));
        sample(&mut world, 3.0, 0.05, |world| assert!((energy(world) - start).abs() < 2e-3 * G));
        early
    };
    let (exact, stiff) = (run(|it| it.rigid(true)), run(|it| it.stiffness(1e5)));
    assert!(exact.orientation().y.abs() > 45.0, "{exact:?}");
    assert!(exact.position().distance(stiff.position()) < 2e-3, "{exact:?} {stiff:?}");
}

#[test]
fn rod_breaks_at_its_tolerance() {
    let mut builder = with_gravity();
    let (pivot, bob) = (
        builder.add(anchor(DVec3::ZERO)).unwrap(),
        builder.add(Object::at([1.0, 0.0, 0.0])).unwrap(),
    );
    let rod = builder.connect(rod(pivot, bob).tolerance(1.5 * G)).unwrap();
    let mut world = builder.build().unwrap();
    let mut depth = None;
    sample(&mut world, 1.0, 0.001, |world| {
        if world.events().iter().any(|event| event.kind == EventKind::Break(rod)) {
            depth = Some(-world.state(bob).unwrap().position().z);
        }
    });
    // The tension is 3·m·g times the depth.
    assert!((depth.unwrap() - 0.5).abs() < 0.03, "{depth:?}");
    assert!(world.state(bob).unwrap().position().z < -3.0 && world.tension(rod) == Ok(0.0));
}

#[test]
fn rigid_muscle_has_its_length_and_keeps_the_angular_momentum() {
    let mut builder = World::builder();
    let (hub, bob) = (
        builder.add(anchor(DVec3::ZERO)).unwrap(),
        builder.add(Object::at([2.0, 0.0, 0.0]).velocity([0.0, 1.0, 0.0])).unwrap(),
    );
    builder
        .connect(rod(hub, bob).muscle(|time| RestLength::new(2.0 - 0.5 * time.as_secs_f64(), -0.5)))
        .unwrap();
    let mut world = builder.build().unwrap();
    assert_close("A winch", state_at(&mut world, bob, 3.0).position().length(), 0.5, 1e-5);
    assert_close("Its angular momentum", world.angular_momentum().z, 2.0, 1e-4);
}

#[test]
fn rod_of_another_length_moves_its_ends_and_gives_no_speed() {
    let mut builder = World::builder();
    let (a, b) = (
        builder.add(Object::at(DVec3::ZERO)).unwrap(),
        builder.add(Object::at([5.0, 0.0, 0.0])).unwrap(),
    );
    builder.connect(rod(a, b).length(1.0)).unwrap();
    let mut world = builder.build().unwrap();
    assert!((state_at(&mut world, b, 1.0).position().x - 3.0).abs() < 1e-5);
    assert!(world.kinetic_energy() < 1e-12);
}

#[test]
fn cradle_on_strings_passes_the_blow_along() {
    let mut builder = with_gravity().bounce(1.0).friction(0.0);
    let balls = [0.0, 1.0, 2.0, 3.0, 4.0].map(|index| {
        let hook = builder.add(anchor([0.1 * index, 0.0, 1.0])).unwrap();
        let position = if index == 0.0 { [-0.6, 0.0, 0.2] } else { [0.1 * index, 0.0, 0.0] };
        let ball = builder.add(Object::at(position).radius(0.05)).unwrap();
        builder.connect(string(hook, ball)).unwrap();
        ball
    });
    let (mut world, mut highest) = (builder.build().unwrap(), [0.0_f64; 5]);
    world.advance_to(Duration::from_millis(550)).unwrap();
    sample(&mut world, 1.4, 0.005, |world| {
        highest = std::array::from_fn(|index| {
            highest[index].max(world.state(balls[index]).unwrap().position().z)
        });
    });
    assert_close("A cradle on strings", highest[4], 0.2, 0.02);
    assert!(highest[..4].iter().all(|&height| height < 1e-3), "{highest:?}");
}

#[test]
fn rods_that_cannot_both_hold_are_named_and_stay_calm() {
    let mut builder = with_gravity();
    let [left, right, bob] =
        [anchor([-2.0, 0.0, 0.0]), anchor([2.0, 0.0, 0.0]), Object::at([0.0, 0.1, -0.2])]
            .map(|it| builder.add(it).unwrap());
    let rods = [left, right].map(|end| builder.connect(rod(end, bob).length(1.0)).unwrap());
    let (mut world, mut named) = (builder.build().unwrap(), Vec::new());
    sample(&mut world, 5.0, 0.05, |world| {
        named.extend(world.events().iter().map(|event| event.kind));
        let state = world.state(bob).unwrap();
        assert!(state.position().length() < 1.0 && state.velocity().length() < 3.0, "{state:?}");
    });
    assert_eq!(named.len(), 2, "{named:?}");
    assert!(rods.iter().all(|&rod| named.contains(&EventKind::CannotHold(Part::Connection(rod)))));
    assert!(world.steps() < 5000, "{}", world.steps());
}

#[test]
fn straight_tightrope_hardly_sags_and_gives_no_warning() {
    let mut builder = with_gravity();
    let [left, right, walker] =
        [anchor([-2.0, 0.0, 0.0]), anchor([2.0, 0.0, 0.0]), Object::at(DVec3::ZERO).mass(70.0)]
            .map(|it| builder.add(it).unwrap());
    [left, right].into_iter().for_each(|end| _ = builder.connect(string(end, walker)).unwrap());
    let mut world = builder.build().unwrap();
    sample(&mut world, 5.0, 0.02, |world| {
        assert_eq!(world.events(), []);
        assert!(crate::surfaces::stretch(world) < 2e-3);
    });
    assert!(world.steps() < 20_000, "{}", world.steps());
}
