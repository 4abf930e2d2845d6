//! Coils, strings, pulleys and the glyphs of joints.

use crate::player::GltfPlayer;
use crate::support::{assert_near, export};
use glam::{DQuat, DVec3};

fn corners(player: &GltfPlayer, time: f64) -> Vec<DVec3> {
    player.skinned_triangles(time).concat()
}

fn distance_to(corners: &[DVec3], point: DVec3) -> f64 {
    corners.iter().map(|corner| corner.distance(point)).fold(f64::INFINITY, f64::min)
}

#[test]
fn a_coil_stretches_and_turns_with_its_ends_and_keeps_its_radius_until_it_breaks() {
    let player = export(
        "global { duration { 4s } } object { id { a } fixed { true } }
         object { id { b } position { 1 0 0 } velocity { 0 0 1 } mass { 1e9 } }
         connection { connect { a b } k { 1 } tolerance { 2.5 } }",
    );
    let radii = [0.0, 1.0, 3.0].map(|time| {
        let (end, corners) = (DVec3::new(1.0, 0.0, time), corners(&player, time));
        assert!(distance_to(&corners, DVec3::ZERO).max(distance_to(&corners, end)) < 0.015);
        corners.iter().map(|it| it.reject_from(end).length()).fold(0.0, f64::max)
    });
    assert!(
        radii[0] > 0.05 && radii.iter().all(|it| (it / radii[0] - 1.0).abs() < 0.02),
        "{radii:?}"
    );
    // It breaks at a length of 3.5, after 3.35 s.
    assert_eq!(corners(&player, 3.4), []);
}

#[test]
fn a_string_follows_an_anchor_that_turns_and_runs_over_its_pulleys() {
    let player = export(
        "global { duration { 1s } } animation { id { turn } rotate { by { 0 0 180 } time { 1s } } }
         object { id { a } box { 2 1 1 } play { turn } }
         object { id { b } position { 5 0 0 } fixed { true } }
         connection { id { s } connect { a b } rope { true } k { 1 } from { 1 0 0.5 } over { 0 0 4 } over { 5 0 4 } }",
    );
    for time in [0.0, 0.37, 0.9] {
        let anchor =
            DQuat::from_rotation_z(std::f64::consts::PI * time) * DVec3::new(1.0, 0.0, 0.5);
        // Each end of a rod is a tetrahedron about its point.
        let mut vertices = corners(&player, time);
        vertices.sort_by(|a, b| a.to_array().partial_cmp(&b.to_array()).unwrap());
        vertices.dedup();
        for point in [anchor, DVec3::Z * 4.0, DVec3::new(5.0, 0.0, 4.0), DVec3::X * 5.0] {
            let near: Vec<_> = vertices.iter().filter(|it| it.distance(point) < 0.1).collect();
            assert_near(
                (near.iter().copied().sum::<DVec3>() / near.len() as f64).distance(point),
                0.0,
                2e-3,
            );
        }
    }
    assert_near(player.position(&player.node("pulley s"), 0.0).distance(DVec3::Z * 4.0), 0.0, 1e-9);
}

#[test]
fn a_string_sags_until_it_is_pulled_straight() {
    let player = export(
        "global { duration { 1s } gravity { 0 0 -10 } } animation { id { away } move { by { 1 0 0 } time { 1s } } }
         object { id { a } position { -1 0 0 } fixed { true } } object { id { b } position { 1 0 0 } play { away } }
         connection { connect { a b } rope { true } k { 1 } length { 2.3504 } }",
    );
    let depth = |time| -corners(&player, time).iter().map(|it| it.z).fold(0.0, f64::min);
    // Between x = ±1, the catenary z = cosh x is 2.3504 long and 0.543 deep.
    assert_near(depth(0.0), 0.543, 0.02);
    assert_near(depth(0.5), 0.0, 0.015);
}

#[test]
fn a_joints_glyph_goes_with_its_object_and_vanishes_when_it_breaks() {
    let scene = "global { duration { 1s } gravity { 0 0 -10 } }
        object { id { bob } position { 1 0 0 } radius { 0.1 } }
        joint { id { pivot } connect { bob } type { hinge } at { 0 0 0 } axis { 0 1 0 } tolerance { 20 } }
        graphics { camera { mount { bob } } }";
    let player = export(scene);
    let bob = player.node("bob");
    let parts: Vec<_> = bob.children().filter(|it| it.name() == Some("joint pivot")).collect();
    let [barrel, _pin, arm] = &parts[..] else { panic!("{} parts", parts.len()) };
    assert_near(player.position(barrel, 0.3).length(), 0.0, 3e-3);
    assert_near(player.position(arm, 0.3).distance(player.position(&bob, 0.3) / 2.0), 0.0, 3e-3);
    // The force is about 3·m·g·sin θ, which passes 20 N before the bottom of the swing at 0.59 s.
    assert!(parts.iter().all(|it| player.is_visible(it, 0.3) && !player.is_visible(it, 0.59)));
}
