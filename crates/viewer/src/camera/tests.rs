//! Where the camera stands, for each way of asking.

use super::*;
use crate::look::tests::frame_at;

fn lens(text: &str, seconds: f64, aspect: f64) -> Lens {
    let frame = frame_at(text, seconds);
    frame.lens(&of_scene(&frame.look, aspect), aspect)
}

/// The eye, the line of sight and the picture's up.
fn assert_pose(lens: Lens, expected: [[f64; 3]; 3]) {
    let [_, forward, up] = lens.axes();
    let mut pairs = [lens.eye, forward, up].into_iter().zip(expected);
    assert!(pairs.all(|(a, b)| a.distance(b.into()) < 1e-6), "{} {forward} {up}", lens.eye);
}

#[test]
fn a_given_camera_stands_and_looks_as_told() {
    for (block, expected) in [
        ("position { 5 0 0 } lookat { 0 0 0 }", [[5., 0., 0.], [-1., 0., 0.], [0., 0., 1.]]),
        ("position { 5 0 0 } up { 0 1 0 }", [[5., 0., 0.], [-1., 0., 0.], [0., 1., 0.]]),
        ("position { 0 0 9 } lookat { 0 0 0 }", [[0., 0., 9.], [0., 0., -1.], [0., 1., 0.]]),
        ("position { 1 2 3 } orientation { 0 0 90 }", [[1., 2., 3.], [-1., 0., 0.], [0., 0., 1.]]),
        ("position { 0 0 0 }", [[0., 0., 0.], [0., 1., 0.], [0., 0., 1.]]),
    ] {
        let text = format!("object {{ radius {{ 1 }} }} graphics {{ camera {{ {block} }} }}");
        assert_pose(lens(&text, 0.0, 1.5), expected);
    }
}

#[test]
fn a_mounted_camera_moves_and_turns_with_its_object() {
    let scene = |block: &str| {
        format!(
            "animation {{ id {{ go }} transform {{ by {{ 10 0 0 0 0 90 }} time {{ 1s }} }} }}
             object {{ id {{ car }} play {{ go }} }} graphics {{ camera {{ mount {{ car }} {block} }} }}"
        )
    };
    assert_pose(lens(&scene(""), 1.0, 1.0), [[10., 0., 0.], [-1., 0., 0.], [0., 0., 1.]]);
    let chase = scene("position { 0 -4 3 } lookat { 0 0 0 }");
    assert_pose(lens(&chase, 0.0, 1.0), [[0., -4., 3.], [0., 0.8, -0.6], [0., 0.6, 0.8]]);
    assert_pose(lens(&chase, 1.0, 1.0), [[14., 0., 3.], [-0.8, 0., -0.6], [-0.6, 0., 0.8]]);
}

#[test]
fn a_throw_is_in_the_picture_from_start_to_end_and_fills_it() {
    // A toy, a game map's corner, and a planet's orbit in metres.
    for (scale, x) in [(1.0, 0.0), (0.001, 3000.0), (1e11, 0.0)] {
        let text = format!(
            "global {{ duration {{ 2s }} gravity {{ 0 0 {} }} }}
             object {{ position {{ {x} 0 0 }} velocity {{ {} 0 {} }} radius {{ {} }} }}",
            -10.0 * scale,
            4.0 * scale,
            10.0 * scale,
            0.1 * scale
        );
        for aspect in [0.5, 1.0, 2.4] {
            let lens = lens(&text, 0.0, aspect);
            let path = (0..=100).map(|step| f64::from(step) / 50.0).map(|time| {
                DVec3::X * x + DVec3::new(4.0 * time, 0.0, 10.0 * time - 5.0 * time * time) * scale
            });
            let reach = path.map(|point| lens.project(point).unwrap().0.abs().max_element());
            let reach = reach.fold(0.0, f64::max);
            assert!((0.7..0.95).contains(&reach), "{reach} at {scale}, {aspect}");
        }
    }
}

#[test]
fn a_scene_with_nothing_to_frame_still_has_a_camera() {
    for text in ["", "object { }", "object { position { 1e30 0 0 } }", "plane { up { 1 0 0 } }"] {
        let lens = lens(text, 0.0, 1.0);
        assert!(lens.eye.is_finite() && lens.rotation.is_normalized(), "{text}");
    }
}
