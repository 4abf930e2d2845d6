//! Ropes as tubes, and cloths and lattices as smooth surfaces.

use crate::player::GltfPlayer;
use crate::support::{assert_near, export};
use glam::DVec3;

fn area(player: &GltfPlayer, time: f64) -> f64 {
    player
        .skinned_triangles(time)
        .iter()
        .map(|&[a, b, c]| (b - a).cross(c - a).length() / 2.0)
        .sum()
}

/// The smallest cosine between a vertex's normal and the front of its triangle.
fn normal_agreement(player: &GltfPlayer, time: f64) -> f64 {
    let cosines = player.skinned_faces(time).into_iter().flat_map(|[a, b, c]| {
        let front = (b.0 - a.0).cross(c.0 - a.0).normalize();
        [a, b, c].map(|(_, normal)| normal.unwrap().dot(front))
    });
    cosines.reduce(f64::min).unwrap()
}

#[test]
fn a_rope_that_swings_stays_a_round_tube_through_its_objects() {
    let player = export(
        "global { duration { 0.7s } gravity { 0 0 -10 } }
         rope { id { r } to { 2 0 0 } count { 11 } thickness { 0.06 } pin { 1 } objects { color { 1 0 0 } }
                connections { k { 5000 } damp { 20 } } }",
    );
    assert!(player.node("r.5").mesh().is_none());
    assert_eq!(
        player.file.materials().next().unwrap().pbr_metallic_roughness().base_color_factor(),
        [1., 0., 0., 1.]
    );
    for time in [0.0, 0.3, 0.65] {
        let corners = player.skinned_triangles(time).concat();
        for index in 2..=10 {
            let center = player.position(&player.node(&format!("r.{index}")), time);
            let nearest = corners.iter().map(|it| it.distance(center)).fold(1.0, f64::min);
            assert_near(nearest, 0.03, 1e-4);
        }
        // An octagon's side is 22.5° from its corners' normals, and the domes are coarser.
        let cosine = normal_agreement(&player, time);
        assert!(cosine > 0.7, "{cosine} at {time} s");
        let length: f64 = (1..11)
            .map(|it| {
                [it, it + 1].map(|it| player.position(&player.node(&format!("r.{it}")), time))
            })
            .map(|[a, b]| a.distance(b))
            .sum();
        assert_near(
            area(&player, time) / (length * 16.0 * 0.03 * 22.5_f64.to_radians().sin()),
            1.02,
            0.02,
        );
    }
}

#[test]
fn a_rope_that_breaks_has_a_gap() {
    let player = export(
        "global { duration { 1s } }
         template object { id { away } mass { 1e6 } velocity { 2 0 0 } }
         rope { to { 3 0 0 } count { 4 } pin { 1 } pin { 2 } connections { k { 10 } tolerance { 1 } }
                part { at { 3 } template { away } } part { at { 4 } template { away } } }",
    );
    let spans_gap = |time| {
        let triangles = player.skinned_triangles(time);
        triangles.iter().any(|it| it.iter().any(|it| it.x <= 1.4) && it.iter().any(|it| it.x > 1.4))
    };
    assert_eq!([0.04, 0.06, 1.0].map(spans_gap), [true, false, false]);
}

#[test]
fn a_cloth_is_two_sided_and_tears_with_a_hole() {
    let player = export(
        "global { duration { 2s } }
         template object { id { middle } fixed { false } mass { 1000 } velocity { 0 0 2 } color { 1 0 0 } }
         cloth { size { 4 4 } count { 5 5 } objects { fixed { true } }
                 part { at { 3 3 } template { middle } }
                 connections { k { 10 } tolerance { 1 } } }",
    );
    assert!(player.file.materials().all(|it| it.double_sided()));
    // Blender would import the faces as flat if their normals were exactly their own.
    assert!((0.9999..0.999_999).contains(&normal_agreement(&player, 0.0)));
    assert_near(area(&player, 0.0), 16.0, 1e-4);
    assert_near(area(&player, 2.0), 13.0, 1e-4);
    assert!(normal_agreement(&player, 2.0) > 0.995);
}

#[test]
fn a_cloths_normals_turn_with_it_across_all_its_skins() {
    let player = export(
        "global { duration { 0.5s } gravity { 0 0 -10 } }
         cloth { size { 1 1 } count { 20 20 } pin { 1 all } objects { mass { 0.01 } }
                 connections { k { 100 } damp { 0.1 } } }",
    );
    let skins: Vec<_> = player.file.skins().map(|skin| skin.joints().count()).collect();
    assert!(skins.len() == 2 && skins.iter().all(|&joints| joints <= 256), "{skins:?}");
    let faces = player.skinned_faces(0.4);
    assert_eq!(faces.len(), 2 * 19 * 19);
    assert!(faces.iter().flatten().any(|(_, normal)| normal.unwrap().z.abs() < 0.5));
    assert!(normal_agreement(&player, 0.4) > 0.9);
}

#[test]
fn a_lattice_that_tumbles_is_a_closed_surface_whose_normals_face_outward() {
    let player = export(
        "global { duration { 3s } }
         lattice { size { 1 1 1 } count { 3 3 3 } thickness { 0.2 } connections { k { 1e4 } damp { 50 } }
                   part { at { 1 all all } template { up } } part { at { 3 all all } template { down } } }
         template object { id { up } velocity { 0 0 1 } } template object { id { down } velocity { 0 0 -1 } }",
    );
    for time in [0.0, 1.0, 3.0] {
        let triangles = player.skinned_triangles(time);
        let volume: f64 = triangles.iter().map(|&[a, b, c]| a.dot(b.cross(c)) / 6.0).sum();
        assert_near(volume, 1.2_f64.powi(3), 0.03);
        assert!(triangles.len() == 48 && normal_agreement(&player, time) > 0.99);
    }
    let corner = player.node("lattice#1.1.1.1");
    assert!(player.position(&corner, 3.0).distance(DVec3::ZERO) > 1.0);
}
