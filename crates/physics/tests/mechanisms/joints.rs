use std::f64::consts::PI;
use std::time::Duration;

use motile_physics::JointKind::{Ball, Hinge, Slider, Weld};
use motile_physics::{
    Collider, DVec3, Error, EventKind, Joint, Object, Part, ServoTarget, State, World,
};

use crate::rods_and_strings::{LEVEL_START, period};
use crate::support::*;

fn plank() -> Object {
    cuboid([0.5, 0.0, 0.0], [1.0, 0.1, 0.02])
}

/// The moment of inertia of the plank about its end, along Y.
const PLANK_INERTIA: f64 = (1.0 + 0.02 * 0.02) / 12.0 + 0.25;

fn at_end(joint: Joint) -> Joint {
    joint.at(DVec3::ZERO).axis(DVec3::Y)
}

#[test]
fn hinged_plank_has_its_period() {
    let mut builder = with_gravity();
    let plank = builder.add(plank()).unwrap();
    let hinge = builder.join(at_end(Joint::to_world(Hinge, plank))).unwrap();
    let mut world = builder.build().unwrap();
    // The free end starts to fall faster than gravity, so the hinge bears about a quarter of the weight.
    assert_close(
        "Load on a hinge",
        world.joint_state(hinge).unwrap().force.z,
        G * (1.0 - 0.25 / PLANK_INERTIA),
        1e-3,
    );
    let measured =
        period(&mut world, 10.0, |world| world.joint_state(hinge).unwrap().position - 90.0);
    assert_close(
        "Hinged plank, from 90°",
        measured,
        2.0 * PI * (PLANK_INERTIA / (0.5 * G)).sqrt() * LEVEL_START,
        5e-4,
    );
}

#[test]
fn point_on_a_hinge_or_a_ball_joint_is_a_simple_pendulum() {
    for kind in [Hinge, Ball] {
        let mut builder = with_gravity();
        let bob = builder.add(Object::at([1.0, 0.0, 0.0])).unwrap();
        builder.join(at_end(Joint::to_world(kind, bob))).unwrap();
        let mut world = builder.build().unwrap();
        let measured = period(&mut world, 10.0, |world| world.state(bob).unwrap().position().x);
        assert_close("A point on a joint", measured, 2.0 * PI / G.sqrt() * LEVEL_START, 5e-4);
        assert!(world.steps() < 10_000, "{}", world.steps());
    }
}

#[test]
fn double_pendulum_of_hinged_planks_keeps_its_energy() {
    let mut builder = with_gravity();
    let [upper, lower] =
        [0.5, 1.5].map(|x| builder.add(cuboid([x, 0.0, 0.0], [1.0, 0.1, 0.02])).unwrap());
    builder.join(at_end(Joint::to_world(Hinge, upper))).unwrap();
    builder.join(Joint::between(Hinge, upper, lower).at(DVec3::X).axis(DVec3::Y)).unwrap();
    let mut world = builder.build().unwrap();
    let (start, mut worst) = (energy(&world), 0.0_f64);
    sample(&mut world, 20.0, 0.01, |world| worst = worst.max((energy(world) - start).abs() / G));
    println!("hinged double pendulum: {worst:.1e} in {} steps", world.steps());
    assert!(worst < 1e-3, "{worst}");
}

#[test]
fn gyroscope_precesses() {
    let (radius, arm, spin) = (0.1, 0.1, 300.0_f64);
    let mut builder = with_gravity();
    let disc = Object::at([arm, 0.0, 0.0]).shape(Collider::cylinder(radius, 0.02).unwrap());
    let disc = builder
        .add(disc.orientation([0.0, 90.0, 0.0]).spin([spin.to_degrees(), 0.0, 0.0]))
        .unwrap();
    builder.join(Joint::to_world(Ball, disc).at(DVec3::ZERO)).unwrap();
    let position = state_at(&mut builder.build().unwrap(), disc, 3.0).position();
    assert_close(
        "Gyroscope",
        position.y.atan2(position.x) / 3.0,
        G * arm / (0.5 * radius * radius * spin),
        0.02,
    );
}

#[test]
fn slider_on_a_slope_stops_at_its_limit() {
    let mut builder = with_gravity();
    let block = builder.add(cuboid(DVec3::ZERO, [0.2; 3])).unwrap();
    let slider = builder
        .join(Joint::to_world(Slider, block).axis([4.0, 0.0, -3.0]).limit(-1.0, 2.0))
        .unwrap();
    let mut world = builder.build().unwrap();
    world.advance_to(Duration::from_millis(500)).unwrap();
    assert_close("A slider", world.joint_state(slider).unwrap().position, 0.6 * G / 8.0, 1e-6);
    let end = state_at(&mut world, block, 2.0);
    assert!(
        end.position().distance(DVec3::new(1.6, 0.0, -1.2)) < 1e-5
            && end.orientation().length() < 1e-6,
        "{end:?}"
    );
    assert!(world.joint_state(slider).unwrap().force.abs_diff_eq(DVec3::Z * G, 1e-6));
}

#[test]
fn weld_bears_a_cantilever_until_it_breaks() {
    let mut builder = with_gravity();
    let plank = builder.add(plank()).unwrap();
    let weld = builder.join(at_end(Joint::to_world(Weld, plank)).tolerance(2.0 * G)).unwrap();
    let mut world = builder.build().unwrap();
    assert!(state_at(&mut world, plank, 1.0).position().distance(DVec3::X * 0.5) < 1e-9);
    let state = world.joint_state(weld).unwrap();
    assert!(
        state.force.abs_diff_eq(DVec3::Z * G, 1e-6)
            && state.torque.abs_diff_eq(DVec3::Y * (-0.5 * G), 1e-6),
        "{state:?}"
    );

    world.set_force(plank, [0.0, 0.0, -1.1 * G]).unwrap();
    assert!(state_at(&mut world, plank, 2.0).position().z < -5.0);
    assert_eq!(
        Vec::from_iter(world.events().iter().map(|event| event.kind)),
        [EventKind::JointBreak(weld)]
    );
    assert!(world.joint_state(weld).unwrap().is_broken);
}

#[test]
fn motor_reaches_its_speed_as_fast_as_its_strength_allows() {
    let mut builder = World::builder();
    let plank = builder.add(plank()).unwrap();
    let hinge =
        builder.join(at_end(Joint::to_world(Hinge, plank)).motor(720.0).strength(2.0)).unwrap();
    let mut world = builder.build().unwrap();
    world.advance_to(Duration::from_secs(1)).unwrap();
    assert_close(
        "A motor at its strength",
        world.joint_state(hinge).unwrap().speed,
        (2.0 / PLANK_INERTIA).to_degrees(),
        1e-3,
    );
    world.advance_to(Duration::from_secs(5)).unwrap();
    let (state, start_time) = (world.joint_state(hinge).unwrap(), 4.0 * PI * PLANK_INERTIA / 2.0);
    assert_close("Its speed", state.speed, 720.0, 1e-3);
    assert_close("Its turns", state.position, 720.0 * (5.0 - 0.5 * start_time), 1e-3);

    world.set_motor(hinge, 0.0, f64::INFINITY).unwrap();
    world.advance_to(Duration::from_secs(6)).unwrap();
    assert!((world.joint_state(hinge).unwrap().position - state.position).abs() < 1e-3);
}

#[test]
fn motors_stop_at_a_limit_without_a_warning() {
    for strength in [20.0, f64::INFINITY] {
        let mut builder = with_gravity();
        let plank = builder.add(plank()).unwrap();
        let hinge = builder
            .join(
                at_end(Joint::to_world(Hinge, plank))
                    .limit(-45.0, 10.0)
                    .motor(-90.0)
                    .strength(strength),
            )
            .unwrap();
        let mut world = builder.build().unwrap();
        world.advance_to(Duration::from_secs(2)).unwrap();
        let state = world.joint_state(hinge).unwrap();
        assert!(
            (state.position + 45.0).abs() < 0.01
                && state.speed.abs() < 0.01
                && world.events().is_empty(),
            "{state:?}"
        );
    }
}

#[test]
fn spring_and_damper_give_a_damped_oscillation() {
    let (stiffness, damping) = (5.0, 0.3);
    let mut builder = World::builder();
    let plank = builder
        .add(plank().velocity([0.0, 0.0, -1.0]).spin([0.0, 2_f64.to_degrees(), 0.0]))
        .unwrap();
    let hinge = builder
        .join(at_end(Joint::to_world(Hinge, plank)).stiffness(stiffness).damping(damping))
        .unwrap();
    let decay = 0.5 * damping / PLANK_INERTIA;
    let frequency = (stiffness / PLANK_INERTIA - decay * decay).sqrt();
    sample(&mut builder.build().unwrap(), 5.0, 0.1, |world| {
        let time = world.time().as_secs_f64();
        let expected = 2.0 / frequency * (-decay * time).exp() * (frequency * time).sin();
        let angle = world.joint_state(hinge).unwrap().position.to_radians();
        assert!(
            (angle - expected).abs() < 0.005 * 2.0 / frequency,
            "{angle} against {expected} at {time}"
        );
    });
}

#[test]
fn servo_follows_its_target_unless_it_is_too_weak() {
    let wave = |time: Duration| {
        ServoTarget::new(60.0 * time.as_secs_f64().sin(), 60.0 * time.as_secs_f64().cos())
    };
    for (strength, follows) in [(f64::INFINITY, true), (20.0, true), (1.0, false)] {
        let mut builder = with_gravity();
        let plank = builder.add(plank()).unwrap();
        let hinge = builder
            .join(at_end(Joint::to_world(Hinge, plank)).servo(wave).strength(strength))
            .unwrap();
        let mut world = builder.build().unwrap();
        world.advance_to(Duration::from_secs(5)).unwrap();
        let error = world.joint_state(hinge).unwrap().position - 60.0 * 5_f64.sin();
        assert_eq!(error.abs() < 0.01, follows, "{error} at a strength of {strength}");
    }
}

#[test]
fn door_on_two_hinges_swings_freely_and_they_share_its_weight() {
    let mut builder = with_gravity();
    let door = cuboid([0.5, 0.0, 1.0], [1.0, 0.05, 2.0]).mass(20.0).velocity([0.0, 0.5, 0.0]);
    let door = builder.add(door.spin([0.0, 0.0, 1_f64.to_degrees()])).unwrap();
    let hinges = [0.2, 1.8]
        .map(|height| builder.join(Joint::to_world(Hinge, door).at([0.0, 0.0, height])).unwrap());
    let mut world = builder.build().unwrap();
    world.advance_to(Duration::from_secs(10)).unwrap();
    assert_eq!(world.events(), []);
    for state in hinges.map(|hinge| world.joint_state(hinge).unwrap()) {
        assert_close("A door's angle", state.position, 10_f64.to_degrees(), 2e-3);
        assert_close("Its weight on each hinge", state.force.z, 10.0 * G, 1e-3);
    }
}

#[test]
fn motors_that_fight_are_named_and_stay_calm() {
    let mut builder = with_gravity();
    let door = builder.add(cuboid([0.5, 0.0, 1.0], [1.0, 0.05, 2.0])).unwrap();
    let hinges = [(0.2, 90.0), (1.8, -30.0)].map(|(height, speed)| {
        builder.join(Joint::to_world(Hinge, door).at([0.0, 0.0, height]).motor(speed)).unwrap()
    });
    let (mut world, mut named) = (builder.build().unwrap(), Vec::new());
    sample(&mut world, 5.0, 0.05, |world| {
        named.extend(world.events().iter().map(|event| event.kind));
        let state = world.state(door).unwrap();
        assert!(
            state.spin().length() < 91.0 && (state.position().z - 1.0).abs() < 0.01,
            "{state:?}"
        );
    });
    assert!(
        hinges.iter().all(|&hinge| named.contains(&EventKind::CannotHold(Part::Joint(hinge)))),
        "{named:?}"
    );
}

#[test]
fn joint_follows_a_driven_support_and_its_teleport() {
    let path = |time: Duration| {
        State::at([if time.as_secs() < 1 { 0.0 } else { 50.0 }, time.as_secs_f64(), 0.0])
            .with_velocity(DVec3::Y)
    };
    let mut builder = with_gravity();
    let trolley = builder.add(Object::driven(path)).unwrap();
    let load = builder.add(cuboid([0.0, 0.0, -1.0], [0.2; 3]).velocity(DVec3::Y)).unwrap();
    builder.join(Joint::between(Slider, trolley, load).limit(0.0, 0.5)).unwrap();
    let state = state_at(&mut builder.build().unwrap(), load, 3.0);
    assert!(
        state.position().distance(DVec3::new(50.0, 3.0, -1.0)) < 1e-3
            && state.velocity().distance(DVec3::Y) < 1e-3,
        "{state:?}"
    );
}

#[test]
fn joints_come_and_go_in_a_running_world() {
    let mut world = with_gravity().build().unwrap();
    let [a, b] = [0.0, 0.15].map(|x| world.add(cuboid([x, 0.0, 0.0], [0.1; 3])).unwrap());
    world.push(a, [0.0, 2.0, 0.0]).unwrap();
    let weld = world.join(Joint::between(Weld, a, b)).unwrap();
    let hook = world.join(Joint::to_world(Ball, a)).unwrap();
    world.advance_to(Duration::from_secs(1)).unwrap();
    assert!(world.state(a).unwrap().position().length() < 1e-5);
    assert!((world.state(b).unwrap().position().length() - 0.15).abs() < 1e-5);

    world.unjoin(hook).unwrap();
    assert_eq!(world.joint_state(hook), Err(Error::Removed(Part::Joint(hook))));
    assert!(state_at(&mut world, a, 2.0).position().z < -3.0);
    world.remove(b).unwrap();
    assert!(world.joint_state(weld).is_err() && world.joints().len() == 0);
    let again = world.join(Joint::to_world(Weld, a)).unwrap();
    assert!(
        again != weld && again != hook && state_at(&mut world, a, 3.0).velocity().length() < 1e-9
    );
}

#[test]
fn invalid_joints_are_refused() {
    let mut builder = World::builder();
    let a = builder.add(plank()).unwrap();
    let joint = |kind| Joint::to_world(kind, a);
    for (invalid, message) in [
        (Joint::between(Hinge, a, a), "cannot be connected to itself"),
        (joint(Hinge).axis(DVec3::ZERO), "the axis of joint 0"),
        (joint(Hinge).limit(10.0, -10.0), "the limit of joint 0"),
        (joint(Slider).limit(-2.0, -1.0), "the limit of joint 0"),
        (joint(Hinge).limit(f64::NAN, 1.0), "the limit of joint 0"),
        (joint(Weld).motor(1.0), "both a weld and a motor"),
        (joint(Ball).limit(-1.0, 1.0), "both a ball joint and given a limit"),
        (joint(Ball).cone(0.0), "the cone of joint 0"),
        (joint(Weld).stiffness(1.0), "both a weld and a spring"),
        (joint(Hinge).strength(-1.0), "the strength of joint 0"),
    ] {
        let error = builder.join(invalid).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

/// A ball of 1 kg on a slider along X, with nothing else to limit the step.
fn slide(speed: f64, joint: impl FnOnce(Joint) -> Joint) -> (World, motile_physics::ObjectId) {
    let mut builder = World::builder();
    let ball = builder.add(Object::at(DVec3::ZERO).radius(0.1).velocity(DVec3::X * speed)).unwrap();
    builder.join(joint(Joint::to_world(Slider, ball).axis(DVec3::X))).unwrap();
    (builder.build().unwrap(), ball)
}

#[test]
fn nothing_slows_before_its_stop() {
    let (mut world, ball) = slide(2.0, |joint| joint.limit(-1.0, 3.0));
    for time in [1.0, 1.45, 1.495, 1.6] {
        let x = state_at(&mut world, ball, time).position().x;
        assert!((x - (2.0 * time).min(3.0)).abs() < 1e-3, "{x} at {time}");
    }

    let mut builder = World::builder();
    let door = builder.add(cuboid(DVec3::ZERO, [1.0, 0.1, 0.02]).spin([0.0, 30.0, 0.0])).unwrap();
    let hinge = builder.join(at_end(Joint::to_world(Hinge, door)).limit(-1.0, 90.0)).unwrap();
    let mut world = builder.build().unwrap();
    world.advance_to(Duration::from_millis(2970)).unwrap();
    assert_close("A door", world.joint_state(hinge).unwrap().position, 89.1, 1e-4);
}

#[test]
fn weak_motor_starts_a_slider_from_rest() {
    let (mut world, ball) = slide(0.0, |joint| joint.motor(10.0).strength(2.0));
    for (time, x) in [(1.0, 1.0), (4.9, 24.01), (7.0, 45.0)] {
        assert_close("Its travel", state_at(&mut world, ball, time).position().x, x, 1e-4);
    }
    assert!(world.steps() < 5000, "{}", world.steps());
}

#[test]
fn critically_damped_slider_follows_theory_and_a_stiff_damper_does_not_ring() {
    let (mut world, ball) = slide(1.0, |joint| joint.stiffness(1.0).damping(2.0));
    for time in [1.0_f64, 3.0] {
        let x = state_at(&mut world, ball, time).position().x;
        assert_close("Critical damping", x, time * (-time).exp(), 5e-4);
    }
    let (mut world, ball) = slide(1.0, |joint| joint.damping(1e6));
    let end = state_at(&mut world, ball, 1.0);
    assert!(end.velocity().length() < 1e-6 && end.position().length() < 1e-5, "{end:?}");
    assert!(world.steps() < 5000, "{}", world.steps());
}

#[test]
fn weak_motor_holds_a_door_at_its_stop_through_edits() {
    for period in [0.005, 0.02, 0.1] {
        let mut world = on_a_floor().build().unwrap();
        let door = world.add(cuboid([0.5, 0.0, 1.1], [1.0, 0.1, 2.0]).mass(20.0)).unwrap();
        let hinge = Joint::to_world(Hinge, door).at([0.0, 0.0, 1.1]).limit(0.0, 90.0);
        let hinge = world.join(hinge.motor(-45.0).strength(30.0)).unwrap();
        world.add(Object::at([15.0, 5.0, 1.0]).radius(0.11)).unwrap();
        for index in 1..100 {
            world.advance_to(Duration::from_secs_f64(period * f64::from(index))).unwrap();
            world.add(cuboid([30.0, f64::from(index), 0.0], [0.5; 3]).fixed(true)).unwrap();
            let angle = world.joint_state(hinge).unwrap().position;
            assert!(angle.abs() < 0.01, "{angle}° in round {index} of {period} s");
        }
    }
}
