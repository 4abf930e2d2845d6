//! What the model says about ropes, cloths and lattices: their masses, laws and surfaces.

use crate::support::{assert_near, parse, stage};
use motile_scene::{ConnectionLaw, Object, SoftBodyKind};
use std::collections::HashMap;

#[test]
fn the_objects_share_the_total_mass_unless_a_part_has_its_own() {
    let scene = parse(
        "template object { id { load } mass { 5 } } template object { id { red } color { 1 0 0 } }
         rope { to { 1 0 0 } count { 4 } mass { 0.75 }
             part { at { 1 } template { red } } part { at { last } template { load } } }
         cloud { radius { 1 } count { 2 } mass { 8 } }",
    );
    let masses = Vec::from_iter(scene.objects().iter().map(Object::mass));
    assert_eq!(masses, [0.25, 0.25, 0.25, 5.0, 4.0, 4.0]);
}

#[test]
fn the_law_follows_from_the_keywords_and_the_generator() {
    use ConnectionLaw::{Firm, Rod, Spring, String};
    let single = "object { id { a } } object { id { b } } connection { connect { a b } @ }";
    let rope = "rope { to { 1 0 0 } count { 2 } connections { @ } }";
    let cloth = "cloth { size { 1 1 } count { 2 2 } connections { @ } }";
    for (text, properties, law, is_rope) in [
        (single, "", Spring { stiffness: 100.0 }, false),
        (single, "rigid { true }", Rod, false),
        (single, "rope { true }", String, true),
        (single, "rope { true } k { 7 }", Spring { stiffness: 7.0 }, true),
        (single, "rope { true } yield { 7 }", Spring { stiffness: 100.0 }, true),
        (rope, "", String, true),
        (rope, "rope { false }", Rod, false),
        (rope, "rigid { true }", Rod, false),
        (rope, "yield { 7 }", Firm, true),
        (cloth, "", Firm, false),
        (cloth, "k { 7 }", Spring { stiffness: 7.0 }, false),
    ] {
        let text = text.replace('@', properties);
        let connection = parse(&text).connections()[0].clone();
        assert_eq!((connection.law(), connection.is_rope()), (law, is_rope), "{text}");
    }
}

#[test]
fn a_soft_body_has_its_own_ranges_and_the_kind_of_its_counts() {
    let scene = parse(
        "object { id { a } } connection { connect { a r.1 } } rope { id { r } to { 1 0 0 } count { 3 } }
         cloud { radius { 1 } count { 2 } } cloth { size { 1 1 } count { 1 1 } }
         lattice { size { 1 0 1 } count { 2 1 2 } }",
    );
    let bodies = scene.soft_bodies().iter();
    assert_eq!(
        Vec::from_iter(bodies.map(|it| (it.id(), it.kind(), it.objects(), it.connections()))),
        [("r", SoftBodyKind::Rope, 1..4, 1..3), ("lattice#1", SoftBodyKind::Cloth, 7..11, 3..9)]
    );
}

#[test]
fn a_broken_rope_falls_into_runs() {
    let scene = parse("object { } rope { to { 1 0 0 } count { 7 } }");
    let surface = scene.soft_bodies()[0].surface(|connection| [2, 3].contains(&connection));
    assert_eq!((surface.runs, surface.triangles), (vec![1..4, 5..8], vec![]));
}

#[test]
fn each_side_of_a_triangle_is_the_connection_between_its_corners() {
    for (counts, triangles) in
        [("3 4 1", 12), ("3 1 4", 12), ("1 3 4", 12), ("2 2 2", 12), ("3 4 5", 104), ("1 5 1", 0)]
    {
        let scene = parse(format!(
            "rope {{ to {{ 1 0 0 }} count {{ 3 }} }} lattice {{ size {{ 1 1 1 }} count {{ {counts} }} }}"
        ));
        let body = &scene.soft_bodies()[1];
        assert_eq!(body.triangles().count(), triangles);
        for triangle in body.triangles() {
            for side in 0..3 {
                let (a, b) = (triangle.objects[side], triangle.objects[(side + 1) % 3]);
                let ends = scene.connections()[triangle.connections[side]].ends();
                assert_eq!(ends, [a.min(b), a.max(b)], "{counts}");
            }
        }
    }
}

/// By the divergence theorem, a closed surface that faces outward encloses a positive volume.
#[test]
fn a_lattice_is_closed_and_faces_outward() {
    let stage = stage("lattice { position { 1 2 3 } size { 2 3 4 } count { 3 4 5 } }");
    let (mut volume, mut sides) = (0.0, HashMap::<_, i32>::new());
    for [a, b, c] in stage.scene().soft_bodies()[0].surface(|_| false).triangles {
        let [p, q, r] = [a, b, c].map(|index| stage.object(index).unwrap().1.position);
        volume += p.dot(q.cross(r)) / 6.0;
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *sides.entry((from.min(to), from.max(to))).or_default() +=
                if from < to { 1 } else { -1 };
        }
    }
    assert_near(volume, 24.0, 1e-9);
    assert!(sides.values().all(|&balance| balance == 0));
}

/// A ball smaller than the mesh falls through the middle of a square, unless there is a surface.
#[test]
fn the_model_has_a_surface_wherever_the_physics_has_one() {
    for (properties, has_surface) in [
        ("", true),
        ("connections { k { 1e4 } }", true),
        ("objects { radius { 0.05 } }", true),
        ("thickness { 0 }", false),
        ("objects { k { 1e4 } }", false),
        ("objects { solid { false } }", false),
        ("objects { box { 0.1 0.1 0.1 } }", false),
        ("objects { box { 0.1 0.1 0.1 } } thickness { 0.1 }", true),
        ("objects { radius { 0.05 } hollow { true } }", true),
        ("pin { all all }", false),
        ("pin { all all } thickness { 0.1 }", false),
        ("} global { k { 1e4 }", false),
    ] {
        let mut stage = stage(&format!(
            "object {{ position {{ 0.3 0.6 0.5 }} velocity {{ 0 0 -1 }} radius {{ 0.05 }} mass {{ 0.01 }} }}
             cloth {{ size {{ 1 1 }} count {{ 2 2 }} {properties} }}"
        ));
        assert_eq!(stage.scene().soft_bodies()[0].has_surface(), has_surface, "{properties}");
        _ = stage.advance_to(std::time::Duration::from_secs(1)).unwrap();
        let height = stage.object(0).unwrap().1.position.z;
        assert_eq!(height > -0.25, has_surface, "{properties}: {height}");
    }
}
