//! Each example with joints, rods, strings or cloth does what its opening comment says.

use crate::support::{ObjectSample, RunOutput, assert_near, last};
use crate::support::{example, example_text, max_height, min_height};
use motile_scene::{DVec3, Scene};
use std::f64::consts::{PI, TAU};

const G: f64 = 9.81;

/// The mean time between the instants at which `value_of` rises through 0.
fn period(track: &[ObjectSample], value_of: impl Fn(&ObjectSample) -> f64) -> f64 {
    let crossing = |pair: &[ObjectSample]| {
        let (before, after) = (value_of(&pair[0]), value_of(&pair[1]));
        let fraction = before / (before - after);
        (before < 0.0 && after >= 0.0)
            .then(|| pair[0].time + fraction * (pair[1].time - pair[0].time))
    };
    let times = Vec::from_iter(track.windows(2).filter_map(crossing));
    (times[times.len() - 1] - times[0]) / (times.len() - 1) as f64
}

/// The greatest length of the connections whose ids start with `prefix`, over their rest lengths.
fn greatest_stretch(run: &RunOutput, prefix: &str) -> f64 {
    let [lengths, rest_lengths] = ["length", "rest_length"].map(|it| run.forces(prefix, it));
    lengths.iter().zip(rest_lengths).map(|(length, rest)| length / rest).fold(0.0, f64::max)
}

/// The exact period is that of small swings, over the arithmetic-geometric mean of 1 and cos(θ/2).
#[test]
fn the_pendulums_have_their_exact_periods() {
    let run = example("pendulum");
    for (id, degrees, stated) in [("small", 5_f64, 2.007), ("wide", 90.0, 2.368)] {
        let next_means = |(a, b): (f64, f64), _| (a.midpoint(b), (a * b).sqrt());
        let (agm, _) = (0..10).fold((1.0, (degrees.to_radians() / 2.0).cos()), next_means);
        let exact = TAU / G.sqrt() / agm;
        assert_near(exact, stated, 0.0005);
        assert_near(period(run.track(id), |it| it.position.x) / exact, 1.0, 0.0005);
    }
}

#[test]
fn four_times_the_mass_on_a_spring_takes_twice_as_long() {
    let run = RunOutput::new(&example_text("mass_on_spring"), "--fps 200");
    for (id, mass) in [("light", 0.5), ("heavy", 2.0)] {
        let (track, fall) = (run.track(id), 2.0 * mass * G / 40.0);
        assert_near(period(track, |it| it.velocity.z), TAU * f64::sqrt(mass / 40.0), 0.001);
        assert_near(1.4 - min_height(track), fall, 0.001);
    }
}

#[test]
fn the_atwood_machine_has_the_textbook_acceleration_and_tension() {
    let run = example("atwood_machine");
    let distance = G * 0.1 / 2.1 * 2.0;
    assert_near(1.4 - run.last("heavy").position.z, distance, 0.005 * distance);
    assert_near(run.last("light").position.z - 0.5, distance, 0.005 * distance);
    for tension in run.forces("string", "force") {
        assert_near(tension, 2.0 * G * 1.1 / 2.1, 0.01);
    }
}

#[test]
fn the_gyroscope_precesses_and_does_not_fall() {
    // Each piece's mass is proportional to r² times its length.
    let pieces = [(0.1_f64, 0.02), (0.003, 0.2)];
    let sum =
        |power| pieces.iter().map(|(radius, length)| radius.powi(power) * length).sum::<f64>();
    let rate = G * 0.1 / (sum(4) / 2.0 / sum(2) * 60.0 * PI);
    assert_near(rate, 1.05, 0.005);

    let run = example("gyroscope");
    let track = run.track("wheel");
    let turn = |it: &[ObjectSample]| it[0].position.truncate().angle_to(it[1].position.truncate());
    assert_near(track.windows(2).map(turn).sum::<f64>() / 6.0 / rate, 1.0, 0.02);
    assert!(min_height(track) > 0.24);
}

/// A wheel that rolls takes as much force as one and a half times its mass.
#[test]
fn the_car_accelerates_to_its_motors_speed_and_drives_straight() {
    let run = example("car");
    let acceleration = 4.0 * 30.0 / 0.3 / (200.0 + 4.0 * 15.0);
    assert_near(run.at("body", 2.0).velocity.x / 2.0 / acceleration, 1.0, 0.01);
    assert_near(run.last("body").velocity.x, 2.0 * TAU * 0.3, 0.01);
    assert!(run.track("body").iter().all(|it| it.position.y.abs() < 0.01));
}

#[test]
fn the_trebuchet_lets_go_and_throws_its_stone() {
    let run = example("trebuchet");
    assert!(matches!(&run.events("break")[..], [(_, id)] if id == "sling"));
    let flight = run.track("stone").iter().skip_while(|it| it.position.z < 1.0);
    let landing = flight.take_while(|it| it.position.z > 0.5).last().unwrap();
    assert!(landing.position.x > 30.0, "{landing:?}");
}

#[test]
fn the_rope_bridge_sinks_only_as_far_as_its_ropes_reach() {
    let run = example("rope_bridge");
    // With all the load in the middle, each half would be a straight line of 2.4 m over 2.3 m.
    let deepest = f64::sqrt(2.4 * 2.4 - 2.3 * 2.3);
    assert!(2.0 - min_height(run.track("5")) < deepest);
    assert_near(2.0 - run.last("5").position.z, 0.65, 0.05);
    assert!(min_height(run.track("crate")) > 2.0 - deepest);
    assert!(greatest_stretch(&run, "") < 1.01);
}

#[test]
fn the_ragdoll_falls_down_the_stairs_in_one_piece() {
    let run = example("ragdoll");
    assert!(run.last("trunk").position.z < 2.66 - 1.5);
    for joint in Scene::parse(example_text("ragdoll")).unwrap().joints() {
        let [least, most] = joint.limit().or(joint.cone().map(|it| [0.0, it])).unwrap();
        for angle in run.forces(joint.id(), "position") {
            assert!((least - 2.0..=most + 2.0).contains(&angle), "{}: {angle}", joint.id());
        }
    }
    assert!(run.forces("", "length").iter().all(|&gap| gap < 0.003));
}

#[test]
fn the_tablecloth_lies_on_the_table_and_hangs_at_its_corners() {
    let run = RunOutput::new(&example_text("tablecloth"), "--fps 4");
    for track in run.tracks("cloth") {
        if (track[0].position * DVec3::new(1.0, 1.0, 0.0)).length() < 0.3 {
            assert!(min_height(track) > 0.75 && last(track).position.z < 0.78, "{:?}", last(track));
        }
    }
    for corner in ["1.1", "1.21", "21.1", "21.21"] {
        assert!(max_height(&run.track(&format!("cloth.{corner}"))[8..]) < 0.75 - 0.3);
    }
    assert!(greatest_stretch(&run, "") < 1.03);
}
