//! Tests of scene files that have a `map`. `generate::yard` describes the map.

use crate::mock::{Cell, MockScript, MockServer, with_state};
use crate::support::*;
use motile_map::generate::{CRATE, yard};
use std::fs;

/// The gate slides 4 m, and the ball falls onto whatever is at 5 5.
fn write_scene(map_block: &str) {
    let scene = format!(
        "global {{ gravity {{ 0 0 -9.81 }} bounce {{ 0 }} duration {{ 2s }} }}\nmap {{ {map_block} }}
         animation {{ id {{ open }} move {{ by {{ 4 0 0 }} time {{ 1s }} }} }}
         object {{ id {{ gate }} gamemodel {{ 980 }} position {{ 0 -5 12.75 }} play {{ open }} }}
         object {{ id {{ ball }} radius {{ 0.5 }} position {{ 5 5 13 }} }}"
    );
    fs::write("scriptfiles/sub/a.scene", scene).unwrap();
}

fn load(script: &MockScript, id: &str) -> Cell {
    let id = script.store_at(4096, &Vec::from_iter(id.bytes().map(Cell::from).chain([0])));
    call!(script, OA_LoadAnimation("sub/a.scene", id))
}

/// Plays the motion of `id` on an object that starts at the origin.
#[track_caller]
fn assert_moves_by(server: &MockServer, script: &MockScript, id: &str, expected: [f32; 3]) {
    let (object, animator) = create_animated_object(script, glam::Vec3::ZERO);
    ok!(script, OA_ApplyAnimation(animator, load(script, id)));
    ok!(script, OA_Play(animator));
    server.run_ms(2200);
    let found = server_pose(object);
    assert!(found.position.distance(expected.into()) < 0.01, "{id}: {found:?}");
}

#[test]
fn a_scene_plays_on_the_loaded_map_as_that_is_now() {
    let _folder = use_map_file(&yard());
    let (server, script) = MockServer::start();
    write_scene(r#"file { "only on the desktop.cadb" }"#);
    ok!(script, OA_MapLoad(MAP_FILE));
    for id in ["open", "gate"] {
        assert_moves_by(&server, &script, id, [4.0, 0.0, 0.0]);
    }
    assert_moves_by(&server, &script, "ball", [0.0, 0.0, -2.5]);
    ok!(script, OA_MapAddObject(Cell::from(CRATE), 5.0, 5.0, 10.5, 0.0, 0.0, 0.0));
    assert_moves_by(&server, &script, "ball", [0.0, 0.0, -1.5]);
}

#[test]
fn files_are_read_from_beside_the_scene_and_again_when_they_change() {
    let _folder = use_map_file(&yard());
    let (server, script) = MockServer::start();
    write_scene(r#"file { "..\colandreas\ColAndreas.cadb" } objects { "mine.pwn" }"#);
    for (z, fall) in [(10.5, -1.5), (11.5, -0.5)] {
        let list = format!("CreateObject({CRATE}, 5.0, 5.0, {z}, 0.0, 0.0, 0.0);");
        fs::write("scriptfiles/sub/mine.pwn", list).unwrap();
        assert_moves_by(&server, &script, "ball", [0.0, 0.0, fall]);
    }
    // The server has still loaded no map.
    assert_eq!(call!(script, OA_GroundZ(5.0, 5.0, 100.0, 0)), 0);
}

#[test]
fn a_file_that_is_missing_damaged_or_outside_is_a_located_error() {
    let folder = use_map_file(&yard());
    let (_server, script) = MockServer::start();
    fs::write("outside.cadb", yard().to_bytes()).unwrap();
    fs::write("scriptfiles/sub/cut.cadb", &yard().to_bytes()[..100]).unwrap();
    let absolute = folder.path().join("outside.cadb");
    for (name, cause) in [
        ("none.cadb", "cannot read `none.cadb`: scriptfiles/sub/none.cadb"),
        ("cut.cadb", "cut short"),
        ("../../outside.cadb", "only files inside scriptfiles/"),
        ("../../../../outside.cadb", "only files inside scriptfiles/"),
        (absolute.to_str().unwrap(), "scriptfiles/"),
    ] {
        write_scene(&format!("file {{ \"{name}\" }}"));
        assert_eq!(load(&script, "open"), 0, "{name}");
        let line = with_state(|state| state.log.last().unwrap().clone());
        assert!(line.contains("scriptfiles/sub/a.scene:2:14: ") && line.contains(cause), "{line}");
    }
}

#[test]
fn a_live_world_from_a_scene_has_its_map() {
    let _folder = use_map_file(&yard());
    let (server, script) = MockServer::start();
    write_scene("");
    ok!(script, OA_MapLoad(MAP_FILE));
    let world = ok!(script, OA_WorldLoad("sub/a.scene", 0.0, 0.0, 0.0));
    ok!(script, OA_WorldStart(world));
    let added = add_ball(&script, world, above(-5.0, 8.0, 1.0));
    server.run_ms(4000);
    let written = ok!(script, OA_WorldFindBody(world, "ball"));
    for (ball, radius) in [(written, 0.5), (added, BALL_RADIUS)] {
        assert!((position(&script, ball).z - GROUND - radius).abs() < 0.01);
    }
}
