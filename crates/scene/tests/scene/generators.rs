//! The objects and connections that ropes, cloths, lattices and clouds generate.

use crate::support::stage;
use motile_scene::{Connection, DVec3, Object, ObjectState, Stage};
use std::time::Duration;

fn state(stage: &Stage, id: &str) -> ObjectState {
    stage.objects().find(|(object, _)| object.id() == id).unwrap().1
}

fn ids_where(stage: &Stage, predicate: fn(&Object) -> bool) -> Vec<&str> {
    stage.scene().objects().iter().filter(|it| predicate(it)).map(Object::id).collect()
}

#[test]
fn generated_items_follow_the_written_blocks_and_can_be_referred_to() {
    let stage = stage(
        "rope { id { r } from { 1 0 0 } to { 1 0 4 } count { 3 } } rope { to { 1 0 0 } count { 2 } }
         object { id { a } } connection { connect { r.3 a } } connection { connect { a \"rope#2.2\" } }",
    );
    assert_eq!(ids_where(&stage, |_| true), ["a", "r.1", "r.2", "r.3", "rope#2.1", "rope#2.2"]);
    assert_eq!(state(&stage, "r.2").position, DVec3::new(1.0, 0.0, 2.0));
    let connections = stage.scene().connections().iter().map(|it| (it.id(), it.ends()));
    assert_eq!(
        connections.collect::<Vec<_>>(),
        [
            ("#1", [3, 0]),
            ("#2", [0, 5]),
            ("r:1-2", [1, 2]),
            ("r:2-3", [2, 3]),
            ("rope#2:1-2", [4, 5])
        ]
    );
}

#[test]
fn a_hanging_rope_has_the_weight_below_as_its_tension() {
    let mut stage = stage(
        "global { gravity { 0 0 -10 } } template object { id { load } mass { 5 } }
         rope { to { 0 0 -3 } count { 4 } pin { 1 } part { at { last } template { load } }
                objects { mass { 2 } } connections { k { 1e4 } damp { 200 } } }",
    );
    _ = stage.advance_to(Duration::from_secs(5)).unwrap();
    let forces = stage.connections().map(|(_, state)| (state.force * 1e3).round() / 1e3);
    assert_eq!(forces.collect::<Vec<_>>(), [90.0, 70.0, 50.0]);
}

#[test]
fn by_default_only_a_rope_goes_slack() {
    for (generator, rope, force) in [
        ("rope { to { 1 0 0 } count { 2 }", "", 0.0),
        ("rope { to { 1 0 0 } count { 2 }", "rope { false }", -100.0),
        ("cloth { size { 1 0 } count { 2 1 }", "", -100.0),
    ] {
        let stage =
            stage(&format!("{generator} connections {{ length {{ 2 }} k {{ 100 }} {rope} }} }}"));
        assert_eq!(stage.connections().next().unwrap().1.force, force, "{generator} {rope}");
    }
}

#[test]
fn a_cloth_is_placed_rotated_and_pinned() {
    let stage = stage(
        "cloth { id { c } position { 0 0 5 } orientation { 90 0 0 } size { 4 1 } count { 3 2 }
                 pin { all last } pin { 2 1 } }",
    );
    assert!(state(&stage, "c.2.2").position.abs_diff_eq(DVec3::new(2.0, 0.0, 6.0), 1e-15));
    assert_eq!(ids_where(&stage, Object::is_free), ["c.1.1", "c.3.1"]);
    // 7 edges, and 2 diagonals in each of 2 squares.
    assert_eq!(stage.scene().connections().len(), 11);
}

#[test]
fn a_lattice_connects_each_edge_and_face_diagonal_once() {
    let stage = stage("lattice { size { 1 2 3 } count { 2 3 4 } }");
    let positions: Vec<_> = stage.objects().map(|(_, state)| state.position).collect();
    let pairs = (0..24).flat_map(|a| (a + 1..24).map(move |b| [a, b]));
    let expected: Vec<_> =
        pairs.filter(|&[a, b]| positions[a].distance(positions[b]) < 1.5).collect();
    let mut found: Vec<_> = stage.scene().connections().iter().map(Connection::ends).collect();
    found.sort_unstable();
    // 46 edges and 29 faces.
    assert_eq!((found.len(), found), (46 + 2 * 29, expected));
}

#[test]
fn the_last_part_that_picks_an_object_gives_its_template() {
    let stage = stage(
        "template object { id { 2 } mass { 2 } } template object { id { 3 } mass { 3 } }
         cloth { size { 1 1 } count { 2 2 } objects { mass { 9 } radius { 0.1 } }
                 part { at { 1 all } template { 2 } } part { at { all 2 } template { 3 } } }",
    );
    let found: Vec<_> = stage.scene().objects().iter().map(|it| (it.mass(), it.radius())).collect();
    assert_eq!(found, [(2.0, 0.1), (3.0, 0.1), (9.0, 0.1), (3.0, 0.1)]);
}

fn cloud(seed: u64) -> Vec<ObjectState> {
    let text = format!(
        "cloud {{ position {{ 9 0 0 }} radius {{ 2 }} count {{ 1000 }} seed {{ {seed} }} speed {{ 3 }}
                  objects {{ radius {{ 0.1 }} velocity {{ 0 7 0 }} }} }}"
    );
    stage(&text).objects().map(|(_, state)| state).collect()
}

#[test]
fn a_cloud_fills_its_ball_evenly_with_no_overlap() {
    let states = cloud(1);
    assert_eq!(states, cloud(1));
    assert_ne!(states, cloud(2));
    for (index, state) in states.iter().enumerate() {
        assert!(state.position.distance(DVec3::X * 9.0) <= 2.0);
        assert!(state.velocity.distance(DVec3::Y * 7.0) <= 3.0);
        assert!(states[..index].iter().all(|other| other.position.distance(state.position) >= 0.2));
    }
    // An eighth of a ball is within half its radius: 125 points, ± 4 standard deviations of 10.5.
    let inner = states.iter().filter(|it| it.position.distance(DVec3::X * 9.0) < 1.0).count();
    let slow = states.iter().filter(|it| it.velocity.distance(DVec3::Y * 7.0) < 1.5).count();
    assert!(inner.abs_diff(125) < 42 && slow.abs_diff(125) < 42, "{inner} {slow}");
}
