//! The meshes and the camera: their shapes, and how they follow the objects.

use crate::player::GltfPlayer;
use crate::support::{assert_near, export, export_until};
use glam::DVec3;
use std::time::Duration;

/// `b` spins and moves away from `a`. Their connection breaks at x = 1.5, after 0.5 s.
const BREAKING: &str = "global { duration { 2s } }
    object { id { a } fixed { true } }
    object { id { b } position { 1 0 0 } velocity { 1 0 0 } spin { 0 0 900 } radius { 0.1 } mass { 1e9 } }
    object { id { c } position { 0 1 0 } fixed { true } }
    connection { connect { a b } rope { true } k { 2 } tolerance { 1 } }";

/// The bounding box of the visible skinned triangles, or `None` if there are none.
fn skinned_bounds(player: &GltfPlayer, time: f64) -> Option<(DVec3, DVec3)> {
    let corners = player.skinned_triangles(time).into_iter().flatten().map(|it| (it, it));
    corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

#[test]
fn a_connection_follows_its_ends_without_twisting_until_it_breaks() {
    let player = export(BREAKING);
    let thickness = skinned_bounds(&player, 0.0).unwrap().1.y;
    assert!((0.002..0.05).contains(&thickness));
    for time in [0.0, 0.05, 0.33, 0.499] {
        let (min, max) = skinned_bounds(&player, time).unwrap();
        assert_near((min + thickness).length(), 0.0, 1e-4);
        assert_near((max - thickness).distance(DVec3::X * (1.0 + time)), 0.0, 1e-4);
    }
    assert_eq!([0.501, 2.0].map(|time| skinned_bounds(&player, time)), [None; 2]);
}

#[test]
fn a_triangle_and_a_line_follow_their_objects_and_vanish_with_their_connection() {
    let shapes = "graphics { triangle { mount { a b c } } line { mount { b a } } }";
    let player = export(&format!("{BREAKING} {shapes}"));
    let is_face = |corners: &[DVec3; 3]| {
        let expected = [DVec3::ZERO, DVec3::X * 1.25, DVec3::Y];
        corners.iter().zip(expected).all(|(corner, expected)| corner.distance(expected) < 1e-4)
    };
    let triangles = player.skinned_triangles(0.25);
    assert_eq!((triangles.iter().filter(|it| is_face(it)).count(), triangles.len()), (1, 13));
    assert_eq!(skinned_bounds(&player, 0.501), None);
    assert!(player.node("b").mesh().is_none());
}

#[test]
fn a_scaled_triangle_shrinks_about_its_centroid() {
    let shapes = "graphics { triangle { mount { a b c } scale { 0.25 } } }";
    let corners = export(&format!("{BREAKING} {shapes}")).skinned_triangles(0.2)[0];
    for (corner, expected) in corners.iter().zip([[0.3, 0.25], [0.6, 0.25], [0.3, 0.5]]) {
        assert_near(corner.truncate().distance(expected.into()), 0.0, 1e-4);
    }
}

#[test]
fn a_connection_that_breaks_at_time_0_vanishes_immediately() {
    let player = export(&BREAKING.replace("k { 2 }", "k { 2 } length { 0.1 }"));
    assert_eq!(skinned_bounds(&player, 1e-6), None);
}

#[test]
fn a_mesh_with_over_256_joints_is_split_into_skins_and_is_complete() {
    let scene =
        "rope { to { 599 0 0 } count { 600 } thickness { 0 } objects { velocity { 0 0 1 } } }";
    let player = export_until(scene, Duration::from_secs(2));
    assert!(player.file.skins().all(|skin| skin.joints().count() <= 256));
    let triangles = player.skinned_triangles(2.0);
    assert_eq!(triangles.len(), 599 * 12);
    for corners in triangles {
        assert!(corners.iter().all(|it| (it.z - 2.0).abs() < 0.1 && it.distance(corners[0]) < 1.2));
    }
}

#[test]
fn arrows_have_the_scaled_length_of_the_velocity_and_the_force() {
    let stone = "global { gravity { 0 0 -10 } } object { id { a } mass { 3 } velocity { 4 0 0 } }";
    let shapes = "vector { mount { a } scale { 0.5 } } vector { mount { a } force { true } }";
    let player = export_until(&format!("{stone} graphics {{ {shapes} }}"), Duration::from_secs(1));
    let corners = player.skinned_triangles(0.7).concat();
    let position = DVec3::new(2.8, 0.0, -2.45);
    for tip in [position + DVec3::new(2.0, 0.0, -3.5), position - DVec3::Z * 30.0] {
        assert!(corners.iter().any(|corner| corner.distance(tip) < 1e-3), "{tip}");
    }
}

#[test]
fn spheres_have_their_size_colour_and_wireframe() {
    let player = export(
        "object { id { a } radius { 2 } color { 1 0.5 0 } }
         graphics { sphere { mount { a } } sphere { mount { a } scale { 3 } wireframe { true } color { 0 0 1 } } }",
    );
    let primitives: Vec<_> = (player.node("a").mesh().unwrap().primitives())
        .map(|primitive| {
            let color = primitive.material().pbr_metallic_roughness().base_color_factor();
            (primitive.bounding_box().max, color.map(|it| (it * 1e3).round()), primitive.mode())
        })
        .collect();
    // 0.5 in sRGB is 0.214 in linear light.
    let solid = ([2.0; 3], [1e3, 214.0, 0.0, 1e3], gltf::mesh::Mode::Triangles);
    assert_eq!(primitives, [solid, ([6.0; 3], [0.0, 0.0, 1e3, 1e3], gltf::mesh::Mode::Lines)]);
}

#[test]
fn a_plane_lies_under_the_motion_and_faces_along_its_normal() {
    let scene = "plane { position { 5 99 99 } up { -1 0 0 } } object { position { 0 1 2 } }";
    let player = export(scene);
    let node = player.node("plane #1");
    assert_near(player.position(&node, 0.0).distance(DVec3::new(5.0, 1.0, 2.0)), 0.0, 1e-6);
    assert_near((player.rotation(&node, 0.0) * DVec3::Z).x, -1.0, 1e-6);
}

/// The camera's position, forward direction and up direction.
fn camera_pose(player: &GltfPlayer, time: f64) -> [DVec3; 3] {
    let node = player.file.nodes().find(|node| node.camera().is_some()).unwrap();
    // With Z up, glTF's −Z is Y, and glTF's Y is Z.
    let rotation = player.rotation(&node, time);
    [player.position(&node, time), rotation * DVec3::Y, rotation * DVec3::Z]
}

#[test]
fn the_camera_follows_the_scenes_settings_or_frames_the_motion() {
    let ball = "object { id { a } velocity { 1 0 0 } }";
    let with_camera =
        |camera: &str| export(&format!("{ball} graphics {{ camera {{ {camera} }} }}"));
    for (camera, expected) in [
        ("position { 9 0 1 } lookat { 0 0 1 }", [[9., 0., 1.], [-1., 0., 0.], [0., 0., 1.]]),
        (
            "position { 0 0 9 } lookat { 0 0 0 } up { 1 0 0 }",
            [[0., 0., 9.], [0., 0., -1.], [1., 0., 0.]],
        ),
        ("position { 1 2 3 } orientation { 0 0 90 }", [[1., 2., 3.], [-1., 0., 0.], [0., 0., 1.]]),
        ("mount { a } position { 0 -2 0 }", [[3., -2., 0.], [0., 1., 0.], [0., 0., 1.]]),
    ] {
        for (actual, expected) in camera_pose(&with_camera(camera), 3.0).into_iter().zip(expected) {
            assert!(
                actual.abs_diff_eq(expected.into(), 1e-3),
                "{camera}: {actual} is not {expected:?}"
            );
        }
    }
    let [position, forward, _] = camera_pose(&with_camera(""), 0.0);
    for end in [DVec3::ZERO, DVec3::X * 10.0] {
        assert!((10.0..20.0).contains(&forward.angle_between(end - position).to_degrees()));
    }
}
