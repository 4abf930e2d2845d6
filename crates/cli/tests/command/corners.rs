//! Scenes that a step of the usual length would get silently wrong.

use crate::Folder;
use crate::outcome::{Outcome, assert_near};

const EARTH: &str = "global { gravity { 0 0 -9.81 } }";

#[test]
fn a_load_that_falls_through_its_anchor_gains_nothing() {
    for x in [0.0, 0.01] {
        let scene = format!(
            "{EARTH} object {{ id {{ a }} fixed {{ true }} }} connection {{ connect {{ a b }} }}
             object {{ id {{ b }} position {{ {x} 0 1 }} mass {{ 10 }} }}"
        );
        for (_, energy) in Outcome::of(&scene, "--time 60").series("r.csv", "energy") {
            assert!(energy < 1.01 * 98.1, "{energy}");
        }
    }
}

#[test]
fn a_spring_crushed_in_a_moment_breaks_along_its_line() {
    let scene = "object { id { a } fixed { true } } connection { connect { a b } tolerance { 60 } }
        object { id { b } position { 1 0 0 } velocity { -100 0 0 } }";
    let velocity = Outcome::of(scene, "--time 1").last("b").velocity;
    // The spring takes 60² / 2k = 18 J with it.
    assert_near(velocity.x, -(100.0_f64.powi(2) - 36.0).sqrt(), 1e-3);
    assert_eq!(velocity.z, 0.0);
}

#[test]
fn a_damper_feels_the_way_that_a_script_covers() {
    for node in ["time { 1 } ease { out_circ }", "time { 1 } ease { in_out_circ }", "time { 10ms }"]
    {
        for (driven, muscle) in [("play { m }", ""), ("fixed { true }", "play { m }")] {
            let scene = format!(
                "animation {{ id {{ m }} wait {{ 0.5 }} move {{ by {{ 1 0 0 }} {node} }} }}
                 object {{ id {{ a }} {driven} }} object {{ id {{ b }} position {{ 5 0 0 }} }}
                 connection {{ connect {{ a b }} k {{ 0 }} damp {{ 10 }} {muscle} }}"
            );
            // With m·dv = c·d(lag), the follower ends up having gone just as far.
            assert_near(Outcome::of(&scene, "--time 4").last("b").position.x, 6.0, 0.005);
        }
    }
}

#[test]
fn a_shaker_holds_its_load_at_its_mean_position() {
    let scene = "animation { id { m } move { by { 0.01 0 0 } time { 2ms } } }
        object { id { a } play { m } pingpong { true } } object { id { b } position { 1 0 0 } }
        connection { connect { a b } k { 100 } damp { 10 } }";
    assert_near(Outcome::of(scene, "--time 3 --fps 1").last("b").position.x, 1.005, 1e-4);
}

#[test]
fn a_jab_of_two_milliseconds_hits_and_a_rest_of_a_year_costs_nothing() {
    let scene = "template object { id { ball } radius { 0.5 } k { 1e12 } damp { 0 } }
        animation { id { jab } wait { 0.501 }
            move { by { 4 0 0 } time { 1ms } } move { by { -4 0 0 } time { 1ms } } }
        object { template { ball } position { -2 0 0 } play { jab } }
        object { template { ball } id { target } }";
    let run = Outcome::of(scene, "--time 31536000 --fps 1e-7");
    assert_near(run.last("target").velocity.x, 2.0 * 4000.0, 10.0);
}

#[test]
fn a_slow_hoist_far_from_the_origin_does_not_jerk() {
    let scene = format!(
        "{EARTH} animation {{ id {{ up }} move {{ by {{ 0 0 0.01 }} time {{ 10 }} }} }}
         object {{ id {{ a }} position {{ 0 0 3000 }} play {{ up }} }}
         object {{ id {{ b }} position {{ 0 0 2999 }} }}
         connection {{ connect {{ a b }} k {{ 1e6 }} tolerance {{ 50 }} }}"
    );
    assert_eq!(Outcome::of(&scene, "--time 1").events("break"), []);
}

#[test]
fn a_fast_fly_by_is_deflected_as_theory_says() {
    let scene = "object { mass { 1e15 } gsource { true } }
        object { id { probe } position { -1e7 1e5 0 } velocity { 1e4 0 0 } }";
    let kick = 2.0 * 6.6743e-11 * 1e15 / (1e5 * 1e4);
    let run = Outcome::of(scene, "--time 2000 --fps 0.01");
    assert_near(run.last("probe").velocity.y, -kick, 0.005 * kick);
}

#[test]
fn a_sphere_that_sinks_into_a_plane_gets_one_warning() {
    let scene =
        format!("{EARTH} plane {{ }} object {{ id {{ lead }} radius {{ 0.1 }} mass {{ 1000 }} }}");
    let run = Folder::new().with("a.scene", &scene).motile("run a.scene").success();
    let said = String::from_utf8_lossy(&run.get_output().stderr);
    assert_eq!(said.matches("object `lead` on plane `#1` has sunk").count(), 1, "{said}");
}
