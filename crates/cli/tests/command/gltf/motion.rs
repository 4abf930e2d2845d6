//! The keys: few, and true at every time and scale.

use super::{MILLIMETRE, export, export_with_notes, misses, radians_between};
use crate::outcome::assert_near;
use glam::{DQuat, DVec3};
use gltf::animation::Property::{Rotation, Translation};

const FALL: &str = "global { duration { 2s } gravity { 0 0 -10 } } object { id { a } }";

fn instants(end: f64) -> impl Iterator<Item = f64> {
    (0..=4999).map(move |index| end * f64::from(index) / 4999.0)
}

#[test]
fn up_is_baked_into_the_keys() {
    let player =
        export("object { id { a } position { 1 2 3 } orientation { 0 0 90 } }", "--time 0");
    let (place, turn, scale) = player.node("a").transform().decomposed();
    assert_eq!((place, scale), ([1.0, 3.0, -2.0], [1.0; 3]));
    assert_eq!(turn, [0.0, 0.5_f32.sqrt(), 0.0, 0.5_f32.sqrt()]);
    assert!(player.file.default_scene().unwrap().nodes().any(|root| root.name() == Some("a")));
    assert_eq!(player.key_times("a", Translation), [0.0]);
}

#[test]
fn the_tolerance_sets_the_number_of_keys() {
    for (args, metres) in [("", MILLIMETRE), ("--tolerance 0.1", 0.1), ("--tolerance 1e-5", 1e-5)] {
        let player = export_with_notes(FALL, args).0;
        for time in instants(2.0) {
            assert_near(player.place(&player.node("a"), time).z, -5.0 * time * time, metres);
        }
        // A chord of T seconds strays by g·T²/8.
        let fewest = 2.0 / (8.0 * metres / 10.0).sqrt();
        let count = player.key_times("a", Translation).len() as f64;
        assert!(count < 2.0 * fewest + 2.0, "{count} keys for {fewest}");
    }
}

#[test]
fn even_motion_and_rests_cost_two_keys_however_long() {
    let player = export(
        "animation { id { go } move { by { 9 0 0 } time { 1e6 } } wait { 1e6 } wait { 1e6 } }
         object { id { played } play { go } }
         object { id { free } velocity { 0 1e-5 0 } }",
        "",
    );
    assert_eq!(player.key_times("played", Translation), [0.0, 1e6, 3e6]);
    assert_eq!(player.key_times("free", Translation), [0.0, 3e6]);
    assert_eq!(player.key_times("played", Rotation), [0.0; 0]);
    assert_eq!(export("object { id { a } }", "").key_times("a", Translation), [0.0, 10.0]);
}

#[test]
fn a_bounce_between_frames_is_kept() {
    let scene = "global { duration { 1s } } plane { k { 1e8 } damp { 0 } }
         object { position { 0 0 3.3 } velocity { 1 0 -20 } radius { 0.1 } k { 1e8 } damp { 0 } }";
    assert!(misses(&export(scene, "--fps 1"), scene, "--fps 50000").0 <= MILLIMETRE);
}

#[test]
fn spins_of_many_turns_a_frame_are_followed() {
    let player = export(
        "global { duration { 0.5s } }
         animation { id { whirl } rotate { by { 0 0 36000 } time { 1s } } }
         object { id { played } play { whirl } }
         object { id { free } radius { 0.1 } position { 5 0 0 } spin { 21600 -21600 10800 } }",
        "",
    );
    for (id, spin) in [("played", [0.0, 0.0, 36000.0]), ("free", [21600.0, -21600.0, 10800.0])] {
        for time in instants(0.5) {
            let truth = DQuat::from_scaled_axis(DVec3::from(spin).map(f64::to_radians) * time);
            assert_near(radians_between(player.turn(&player.node(id), time), truth), 0.0, 1e-3);
        }
    }
}

#[test]
fn every_kind_of_easing_is_followed_on_all_six_channels() {
    for ease in ["in_out_elastic", "out_bounce", "in_back", "in_out_circ", "out_expo", "step"] {
        let scene = format!(
            "animation {{ id {{ a }} transform {{ by {{ 3 -2 1 200 -100 400 }} time {{ 1.3s }} ease {{ {ease} }} }} }}
             object {{ position {{ 100 0 0 }} orientation {{ 10 20 30 }} play {{ a }} pingpong {{ true }} loop {{ 2 }} }}"
        );
        let (metres, radians) = misses(&export_with_notes(&scene, "").0, &scene, "--fps 997");
        assert!(metres <= MILLIMETRE && radians <= 1e-3, "{ease}: {metres}, {radians}");
    }
}

#[test]
fn a_teleport_and_a_loop_jump_without_gliding() {
    let player = export(
        "animation {
             id { go } move { by { 1 0 0 } time { 0.3s } }
             transform { by { 0 50 0 0 0 170 } } wait { 0.4s }
         }
         object { id { a } play { go } loop { 3 } }",
        "--time 1.4",
    );
    let node = player.node("a");
    for (time, place, degrees) in [
        (0.29997, [0.9999, 0.0, 0.0], 0.0),
        (0.3, [1.0, 50.0, 0.0], 170_f64),
        (0.69997, [1.0, 50.0, 0.0], 170.0),
        (0.7, [0.0; 3], 0.0),
        (0.85, [0.5, 0.0, 0.0], 0.0),
        (1.4, [0.0; 3], 0.0),
    ] {
        assert_near(player.place(&node, time).distance(place.into()), 0.0, 1e-5);
        let turn = DQuat::from_rotation_z(degrees.to_radians());
        assert_near(radians_between(player.turn(&node, time), turn), 0.0, 1e-5);
    }
}

#[test]
fn the_real_earth_is_as_near_as_32_bits_allow_and_says_so() {
    let scene = "global { duration { 31558000 } }
         object { id { sun } mass { 1.989e30 } radius { 7e8 } gsource { true } }
         object { id { earth } position { 1.496e11 0 0 } velocity { 0 29785 0 } radius { 6.4e6 } }";
    let (player, said) = export_with_notes(scene, "");
    let claim = said.split_once("the place of `earth` only within ").unwrap().1;
    let claim: f64 = claim.split(' ').next().unwrap().parse().unwrap();
    // Half a step of `f32` is 8 km in place, and in time 1 s, or 30 km.
    assert!((3e4..1e5).contains(&claim), "{claim}");
    assert!(misses(&player, scene, "--fps 1e-4").0 <= claim);
    assert!(misses(&export(scene, "--tolerance 1e6"), scene, "--fps 1e-4").0 <= 1e6);
}

#[test]
fn a_vast_timeline_costs_only_the_keys_that_32_bits_can_tell_apart() {
    let scene = "animation { id { a } move { to { 0 0 0 } time { 1s } ease { in_out_cubic } } }
         object { id { a } position { 1e25 0 -1e25 } play { a } }";
    let player = export_with_notes(scene, "").0;
    assert!(player.key_times("a", Translation).len() < 50_000);
    assert!(misses(&player, scene, "--fps 997").0 <= 1e25 * 1e-6);
}

#[test]
fn a_molecule_keeps_its_motion() {
    let player = export(
        "global { duration { 1e-4 } }
         object { id { a } fixed { true } } object { id { b } position { 1.1e-9 0 0 } mass { 1e-20 } }
         connection { connect { a b } length { 1e-9 } k { 1e-10 } }",
        "",
    );
    for time in instants(1e-4) {
        // Most of the margin is for the drift in phase of the physics.
        let x = 1e-9 + 1e-10 * (1e5 * time).cos();
        assert_near(player.place(&player.node("b"), time).x, x, 5e-12);
    }
}

#[test]
fn followers_loops_and_ways_back_are_true_between_keys() {
    let scene = "animation { id { ride }
            path { by { 0 8 0 } by { 0.2 12 4 } by { 0.4 8 8 } by { 0.6 4 4 } by { 0.8 8 0 } by { 1 16 0 }
                face { true } time { 2s } ease { out_cubic } }
            rotate { by { 0 0 90 } time { 200ms } } move { local { 0 9 0 } time { 1s } ease { out_back } } }
        animation { id { pass } look { at { 0 0 0 } } move { by { 0 20 0 } time { 4s } } }
        object { id { engine } play { ride } pingpong { true } loop { 2 } easeback { true } }
        object { id { carriage } trail { engine } gap { 3.1 } }
        object { id { returning } play { ride } backward { true } delay { 1s } }
        object { id { camera } position { 0 -10 5 } play { pass } }";
    let (metres, radians) = misses(&export(scene, ""), scene, "--fps 997");
    assert!(metres <= MILLIMETRE && radians <= MILLIMETRE, "{metres} m, {radians} rad");
}
