//! Each example with physics, a group or a path does what its opening comment says. The other
//! examples are tested in `mechanism_examples.rs` and `csv_output.rs`.

use crate::EXAMPLES;
use crate::support::{ObjectSample, RunOutput, assert_near, last};
use crate::support::{example, example_text, max_height, min_height};
use motile_scene::DVec3;
use std::{f64::consts::PI, fs};

const G: f64 = 9.81;

fn mean(tracks: &[&[ObjectSample]], value_of: impl Fn(&[ObjectSample]) -> f64) -> f64 {
    tracks.iter().map(|track| value_of(track)).sum::<f64>() / tracks.len() as f64
}

/// The mean acceleration over the first `time` seconds, of an object that starts at rest.
fn acceleration(run: &RunOutput, id: &str, time: f64) -> f64 {
    2.0 * run.at(id, time).position.distance(run.at(id, 0.0).position) / (time * time)
}

/// The angle between an object's Z axis and the vertical, in degrees.
fn tilt(sample: &ObjectSample) -> f64 {
    (sample.rotation * DVec3::Z).angle_between(DVec3::Z).to_degrees()
}

#[test]
fn every_example_has_a_test() {
    let tests = [
        include_str!("physics_examples.rs"),
        include_str!("mechanism_examples.rs"),
        include_str!("csv_output.rs"),
    ]
    .concat();
    for entry in fs::read_dir(EXAMPLES).unwrap() {
        let file = entry.unwrap().file_name().into_string().unwrap();
        let Some(name) = file.strip_suffix(".scene") else { continue };
        assert!(tests.contains(&format!("(\"{name}\")")) || tests.contains(&file), "{file}");
    }
}

#[test]
fn the_projectiles_have_the_textbook_ranges_and_heights() {
    let run = RunOutput::new(&example_text("projectile"), "--fps 1000 --time 2.5");
    for (id, degrees) in [("low", 30_f64), ("middle", 45.0), ("high", 60.0)] {
        let (track, (sin, cos)) = (run.track(id), degrees.to_radians().sin_cos());
        let rises = |pair: &[ObjectSample]| pair[0].velocity.z < pair[1].velocity.z;
        let (flight, rest) = track.split_at(track.windows(2).position(rises).unwrap() + 1);
        let height = (10.0 * sin).powi(2) / (2.0 * G);
        assert_near(last(flight).position.x, 100.0 * 2.0 * sin * cos / G, 0.01);
        assert_near(max_height(flight) - 0.15, height, 0.001);
        assert_near(max_height(rest) - 0.15, height / 4.0, 0.005 * height);
    }
}

#[test]
fn the_blocks_slide_or_stay_by_coulombs_law() {
    let run = example("ramp");
    let (sin, cos) = 30_f64.to_radians().sin_cos();
    for (id, friction) in [("smooth", 0.3), ("medium", 0.5)] {
        assert_near(acceleration(&run, id, 1.5) / (G * (sin - friction * cos)), 1.0, 0.005);
    }
    assert_near(run.last("rough").position.distance(run.at("rough", 0.0).position), 0.0, 1e-4);
}

#[test]
fn the_rolling_race_is_decided_by_the_moments_of_inertia() {
    let run = example("rolling_race");
    for (id, inertia) in [("ball", 0.4), ("cylinder", 0.5), ("hoop", 1.0)] {
        let expected = G * 10_f64.to_radians().sin() / (1.0 + inertia);
        assert_near(acceleration(&run, id, 3.0) / expected, 1.0, 0.005);
        assert_near(run.last(id).position.y, run.at(id, 0.0).position.y, 0.01);
    }
}

#[test]
fn the_dominoes_fall_in_order_and_rest_on_one_another() {
    let run = RunOutput::new(&example_text("dominoes"), "--fps 200");
    let tracks: Vec<_> = (1..=22).map(|n| run.track(&n.to_string())).collect();
    let fall_frame = |track: &&[ObjectSample]| track.iter().position(|it| tilt(it) > 45.0).unwrap();
    let frames: Vec<_> = tracks.iter().map(fall_frame).collect();
    assert!(frames.is_sorted_by(|a, b| a < b), "{frames:?}");
    let rest_angle = mean(&tracks[2..8], |track| tilt(&last(track)));
    assert_near(rest_angle, (8.0_f64 / 32.0).acos().to_degrees(), 0.5);
}

/// The period is from Landau and Lifshitz, "Mechanics", section 37.
#[test]
fn the_t_handle_flips_when_eulers_equations_say() {
    // Each piece's mass is proportional to its length.
    let (radius, bar, stem) = (0.01_f64, 0.14_f64, 0.06_f64);
    let axial = |length: f64| length * radius.powi(2) / 2.0;
    let transverse = |length: f64| length * (3.0 * radius.powi(2) + length.powi(2)) / 12.0;
    let offset = bar * stem / (bar + stem) * (radius + stem / 2.0).powi(2);
    let least = axial(bar) + transverse(stem) + offset;
    let middle = transverse(bar) + axial(stem);
    let most = transverse(bar) + transverse(stem) + offset;
    let (wobble, spin) = (5_f64.to_radians(), 540_f64.to_radians());
    let twice_energy = least * wobble.powi(2) + middle * spin.powi(2);
    let momentum_squared = (least * wobble).powi(2) + (middle * spin).powi(2);
    let scale = (middle - least) * (twice_energy * most - momentum_squared);
    let modulus_squared = (most - middle) * (momentum_squared - twice_energy * least) / scale;
    // The elliptic integral K is π/2 over an arithmetic-geometric mean.
    let next_means = |(a, b): (f64, f64), _| (a.midpoint(b), (a * b).sqrt());
    let (agm, _) = (0..10).fold((1.0, (1.0 - modulus_squared).sqrt()), next_means);
    let interval = PI / agm / (scale / (least * middle * most)).sqrt();
    assert_near(interval, 2.034, 0.0005);

    let run = example("t_handle");
    let is_reversed = |sample: &ObjectSample| (sample.rotation * DVec3::X).x < 0.0;
    let pairs = run.track("handle").windows(2);
    let flips: Vec<_> = pairs.filter(|it| is_reversed(&it[0]) != is_reversed(&it[1])).collect();
    assert_eq!(flips.len(), 6);
    for (count, pair) in flips.into_iter().enumerate() {
        assert_near(pair[0].time.midpoint(pair[1].time), (count as f64 + 0.5) * interval, 0.03);
    }
    for column in ["energy", "lx"] {
        let series = run.series("r.csv", column);
        series.iter().for_each(|(_, value)| assert_near(value / series[0].1, 1.0, 0.001));
    }
}

#[test]
fn the_pendulums_diverge_and_conserve_energy() {
    let run = example("double_pendulum");
    let pairs = run.track("tip").iter().zip(run.track("twin_tip"));
    let gaps: Vec<_> = pairs.map(|(a, b)| (a.position - b.position).with_y(0.0).length()).collect();
    assert!(gaps[..=100].iter().all(|&gap| gap < 1e-3));
    assert!(gaps.iter().any(|&gap| gap > 1.0));
    for (_, energy) in run.series("r.csv", "energy") {
        assert_near(energy, 2.0 * 9.81 * (2.5 + 3.5), 0.01);
    }
}

#[test]
fn the_cradle_passes_the_swing_to_its_last_ball() {
    let run = example("cradle");
    let rise = 1.0 - 30_f64.to_radians().cos();
    assert_near(run.at("ball5", 1.0).position.z - 0.3, rise, 0.003);
    for n in 1..=4 {
        let ball = run.at(&format!("ball{n}"), 1.0);
        assert_near(ball.position.x, run.last(&format!("hook{n}")).position.x, 0.002);
        assert_near(ball.velocity.length(), 0.0, 0.01);
    }
}

#[test]
fn each_planet_returns_after_its_orbital_period() {
    let run = example("solar_system");
    for (id, year) in [("earth", 1.0), ("mars", 1.88), ("jupiter", 11.86)] {
        let from_sun = |time| run.at(id, time).position - run.at("sun", time).position;
        assert_near(from_sun(year).angle_between(from_sun(0.0)).to_degrees(), 0.0, 1.0);
        assert!(run.track(id).iter().any(|sample| sample.position.x < -0.9 * from_sun(0.0).x));
    }
}

#[test]
fn the_cue_ball_skids_and_scatters_the_rack() {
    let run = example("billiards");
    assert_near(run.at("cue", 0.2).velocity.x, 7.0 - 0.2 * 9.81 * 0.2, 0.005);
    let balls = (1..=15).map(|n| run.track(&n.to_string()));
    for track in balls.chain([run.track("cue")]) {
        assert!(track.iter().any(|it| it.position.distance(track[0].position) > 0.1));
        assert!(track.iter().all(|it| it.position.x.abs() < 1.27 && it.position.y.abs() < 0.635));
    }
}

#[test]
fn the_jelly_squashes_and_recovers_on_a_face() {
    let run = example("jelly_cube");
    let edges = ["1.1.1", "5.5.1", "5.1.5"]
        .map(|end| run.distances("jelly.5.1.1", &format!("jelly.{end}")));
    assert!(edges.iter().flatten().any(|&length| length < 0.9));
    for edge in edges {
        assert_near(*edge.last().unwrap(), 1.0, 0.03);
    }
    let on_floor = run.tracks("jelly").into_iter().filter(|track| last(track).position.z < 0.11);
    assert_eq!(on_floor.count(), 25);
}

#[test]
fn the_ball_tears_through_the_cloth() {
    let run = example("tearing_cloth");
    let breaks = run.events("break");
    assert!(breaks.len() > 10 && breaks[0].0 > 0.6, "{breaks:?}");
    assert_near(run.last("ball").position.z, 0.25, 0.02);
    let hanging = run.tracks("sheet").into_iter().filter(|track| last(track).position.z > 0.5);
    assert!(hanging.count() > 17 * 17 * 9 / 10);
}

#[test]
fn the_bridge_stands_until_it_is_loaded() {
    let run = example("collapsing_bridge");
    let (time, member) = &run.events("break")[0];
    assert!(*time > 2.0 && member.starts_with("truss:"), "{member} at {time}");
    assert_near(run.at("truss.7.1.1", 1.0).position.z, 5.0, 0.05);
    for half in ["truss.5.1.1", "truss.9.1.1"] {
        assert!(min_height(run.track(half)) < 2.0);
    }
}

#[test]
fn one_car_crumples_and_the_other_rebounds() {
    let run = example("crash");
    let length =
        |car| *run.distances(&format!("{car}.1.2.1"), &format!("{car}.7.2.1")).last().unwrap();
    let rebound = |car| -mean(&run.tracks(car), |track| last(track).velocity.x) / 13.9;
    assert!(length("yielding") < 3.6);
    assert_near(rebound("yielding"), 0.0, 0.15);
    assert_near(length("elastic"), 4.0, 0.02);
    assert!(rebound("elastic") > 0.5);
}

#[test]
fn the_walker_advances_by_friction() {
    let speed = |run: &RunOutput| {
        mean(&run.tracks("body"), |track| last(track).position.x - track[0].position.x) / 12.0
    };
    let run = example("walker");
    assert!(speed(&run) > 0.2);
    assert!(run.tracks("body").into_iter().all(|track| min_height(track) > 0.4));
    let on_ice = example_text("walker").replace("friction { 1 }", "friction { 0 }");
    assert_near(speed(&RunOutput::new(&on_ice, "--fps 1")), 0.0, 0.01);
}

#[test]
fn the_wall_stands_still_until_the_crane_knocks_it_down() {
    let run = RunOutput::new(&example_text("wrecking_ball"), "--fps 10");
    assert_eq!(run.events("event"), [(2.0, "crane".into())]);
    assert!(run.track("ball").iter().any(|ball| ball.position.x > 1.0));
    let bricks = ["even", "odd", "ends"].map(|grid| run.tracks(grid)).concat();
    assert_eq!(bricks.len(), 102);
    for brick in &bricks {
        assert_near(brick[30].position.distance(brick[0].position), 0.0, 0.001);
        assert!(min_height(brick) > 0.12, "a brick is in the ground");
    }
    let has_fallen = |brick: &&&[ObjectSample]| last(brick).position.z < brick[0].position.z - 0.2;
    assert!(bricks.iter().filter(has_fallen).count() > bricks.len() / 3);
}

#[test]
fn the_ferris_wheels_cabins_hang_below_its_rim() {
    let run = example("ferris_wheel");
    for (step, cabin) in run.track("c1").iter().enumerate() {
        let (sin, cos) = (step as f64 * 0.6).to_radians().sin_cos();
        assert_near(cabin.position.x, 5.0 * cos, 1e-5);
        assert_near(cabin.position.z, 5.8 - 5.0 * sin, 1e-5);
    }
}

#[test]
fn the_coasters_cars_follow_one_another_at_constant_speed() {
    let run = example("roller_coaster");
    let (first, last) = (run.track("first"), run.track("fourth"));
    let speed = first[0].velocity.length();
    for (ahead, behind) in first.iter().zip(&last[18..]) {
        assert_near(ahead.position.distance(behind.position), 0.0, 1e-5);
        assert_near(ahead.velocity.length(), speed, 1e-3);
    }
    assert!(speed > 50.0 / 6.0, "the control points alone make a loop of over 50 m");
}
