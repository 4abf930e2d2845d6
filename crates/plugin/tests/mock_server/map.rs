//! Tests of the map's natives, and of worlds on the map. `generate::yard` describes the map.

use crate::mock::{Cell, MockScript, MockServer, with_state};
use crate::support::*;
use glam::Vec3;
use motile_map::generate::{self, BARREL, GATE, WALL, yard};

/// The point, the normal and the model that a ray hits.
fn cast(script: &MockScript, from: Vec3, to: Vec3) -> Option<(Vec3, Vec3, Cell)> {
    let arguments =
        [float_cells(&from.to_array()), float_cells(&to.to_array()), (0..28).step_by(4).collect()];
    let vector =
        |at: Cell| [at, at + 4, at + 8].map(|it| f32::from_bits(script.load(it) as u32)).into();
    (script.call("OA_RayCast", &arguments.concat()) == 1)
        .then(|| (vector(0), vector(12), script.load(24)))
}

/// The model that is in the way along X, from the origin.
fn model_ahead(script: &MockScript) -> Option<u16> {
    cast(script, above(0.0, 0.0, 1.0), above(50.0, 0.0, 1.0)).map(|hit| hit.2 as u16)
}

fn last_log_line() -> String {
    with_state(|state| state.log.last().unwrap().clone())
}

#[test]
fn rays_find_the_wall_and_the_ground() {
    let _folder = use_map_file(&yard());
    let (_server, script) = MockServer::start();
    assert_eq!(model_ahead(&script), None);
    assert_fails!(script, OA_MapAddObject(Cell::from(GATE), 0, 0, 0, 0, 0, 0), OBJECT_NOT_FOUND);
    ok!(script, OA_MapLoad(MAP_FILE));
    let hit = cast(&script, above(0.0, 0.0, 1.0), above(40.0, 4.0, 3.0));
    assert_eq!(hit, Some((above(20.0, 2.0, 2.0), Vec3::NEG_X, WALL.into())));
    ok!(script, OA_GroundZ(5.0, 5.0, 100.0, 0));
    assert_eq!(f32::from_bits(script.load(0) as u32), GROUND);
    assert_fails!(script, OA_GroundZ(5.0, 5.0, 9.0, 0), 0);
    assert_fails!(script, OA_GroundZ(f32::NAN, 5.0, 9.0, 0), INVALID_PARAMETER);
}

#[test]
fn a_bad_file_is_refused_with_its_cause_and_the_map_stays() {
    let _folder = use_map_file(&yard());
    let (_server, script) = MockServer::start();
    ok!(script, OA_MapLoad(MAP_FILE));
    std::fs::write("scriptfiles/short.cadb", &yard().to_bytes()[..100]).unwrap();
    std::fs::write("outside.cadb", yard().to_bytes()).unwrap();
    std::fs::File::create("scriptfiles/huge.cadb").unwrap().set_len(129 << 20).unwrap();
    for (name, cause) in [
        ("short.cadb", "scriptfiles/short.cadb: "),
        ("huge.cadb", "larger than 128 MiB"),
        ("../outside.cadb", "only files inside scriptfiles/"),
        ("sub", "not a plain file"),
    ] {
        assert_fails!(script, OA_MapLoad(name), INVALID_PARAMETER);
        assert!(last_log_line().contains(cause), "{}", last_log_line());
        assert_eq!(model_ahead(&script), Some(WALL));
    }
    assert_fails!(script, OA_MapLoadObjects("../outside.cadb"), INVALID_PARAMETER);

    std::fs::rename("scriptfiles/colandreas", "scriptfiles/ColAndreas").unwrap();
    ok!(script, OA_MapLoad(MAP_FILE));
}

#[test]
fn the_file_outlives_scripts_and_their_changes_outlive_a_reload_but_not_them() {
    let _folder = use_map_file(&yard());
    let (server, script) = MockServer::start();
    let other = server.load_script();
    ok!(other, OA_MapLoad(MAP_FILE));
    assert_eq!(call!(other, OA_MapRemoveBuilding(Cell::from(WALL), 20.0, 0.0, GROUND, 30.0)), 1);
    assert_eq!(model_ahead(&script), None);
    let add_gate = |script: &MockScript, x| {
        ok!(script, OA_MapAddObject(Cell::from(GATE), x, 0.0, GROUND, 0.0, 0.0, 90.0))
    };
    let (far, near) = (add_gate(&other, 30.0), add_gate(&script, 5.0));
    assert_fails!(script, OA_MapAddObject(7, 0, 0, 0, 0, 0, 0), OBJECT_NOT_FOUND);

    ok!(script, OA_MapLoad(MAP_FILE));
    ok!(script, OA_MapRemoveObject(near));
    assert_fails!(script, OA_MapRemoveObject(near), INVALID_HANDLE);
    assert_near(
        cast(&script, above(0.0, 0.0, 1.0), above(50.0, 0.0, 1.0)).unwrap().0,
        above(29.9, 0.0, 1.0),
        1e-4,
    );
    server.unload(&other);
    assert_eq!(model_ahead(&script), Some(WALL));
    assert_fails!(script, OA_MapRemoveObject(far), INVALID_HANDLE);
}

#[test]
fn an_object_list_adds_and_removes_and_logs_its_bad_lines() {
    let _folder = use_map_file(&yard());
    let list = format!(
        "RemoveBuildingForPlayer(playerid, {WALL}, 20.0, 0.0, 10.0, 30.0);\r\n\
         CreateObject(7, 1.0, 2.0, 3.0, 0.0, 0.0, 0.0); // no such model\r\n\
         CreateObject(980, x, 2.0, 3.0, 0.0, 0.0, 0.0);\r\n\
         tmpobjid = CreateDynamicObject(980, 30.0, 0.0, 10.0, 0.0, 0.0, 90.0, -1, -1, -1, 300.0);\r\n"
    );
    std::fs::write("scriptfiles/mine.pwn", list).unwrap();
    let (_server, script) = MockServer::start();
    assert_fails!(script, OA_MapLoadObjects("mine.pwn"), INVALID_PARAMETER);
    ok!(script, OA_MapLoad(MAP_FILE));
    assert_eq!(call!(script, OA_MapLoadObjects("mine.pwn")), 1);
    assert_eq!(model_ahead(&script), Some(GATE));
    let log = with_state(|state| state.log[state.log.len() - 2..].to_vec());
    assert_eq!(log[0], "scriptfiles/mine.pwn:2: the map's file has no collision for model 7.");
    assert!(log[1].starts_with("scriptfiles/mine.pwn:3: "), "{log:?}");
}

#[test]
fn no_fast_body_gets_through_a_wall_that_is_one_face_thick() {
    let _folder = use_map_file(&yard());
    let (server, script) = MockServer::start();
    let (world, mut random) = (map_world(&script), fastrand::Rng::with_seed(1));
    for round in 0..90 {
        let (speed, start) =
            ([40.0, 40.0, 300.0][round % 3], above(5.0 + 10.0 * random.f32(), random.f32(), 3.0));
        let body = match round % 2 {
            0 => ok!(
                script,
                OA_WorldAddBall(world, start.x, start.y, start.z, 0.04, 0.4, 0.3, 0.5, 0.1)
            ),
            _ => add_box(&script, world, start, Vec3::new(0.06, 0.08, 0.12), 0.4),
        };
        set_velocity(&script, body, [speed, 4.0 * random.f32(), 2.0 * random.f32()]);
        ok!(script, OA_BodySetSpin(body, 900.0 * random.f32(), 900.0 * random.f32(), 0.0));
        server.run_ms(450);
        assert!(position(&script, body).x < 20.0, "round {round}: {}", position(&script, body));
        let (hit, other, hit_speed) = take_calls(&script, "OnOAHit")[0];
        assert!((hit, other) == (body, 0) && (hit_speed - speed).abs() < 2.0, "{hit_speed}");
        ok!(script, OA_BodyDestroy(body));
    }
}

#[test]
fn a_resting_ball_that_is_struck_hard_does_not_get_through_either() {
    let _folder = use_map_file(&yard());
    let (server, script) = MockServer::start();
    let world = map_world(&script);
    for gap in [0.5, 3.0, 4.5, 6.0] {
        let ball = add_ball(&script, world, above(20.0 - gap, 0.0, BALL_RADIUS));
        server.run_ms(1000);
        let shot = add_ball(&script, world, above(10.0, 0.0, BALL_RADIUS));
        set_velocity(&script, shot, [200.0, 0.0, 0.0]);
        server.run_ms(200);
        let hits = take_calls(&script, "OnOAHit");
        assert!(
            hits.iter().any(|hit| (hit.0, hit.1) == (ball, 0) && hit.2 > 100.0),
            "{gap}: {hits:?} {}",
            position(&script, ball)
        );
        assert!(position(&script, ball).x < 20.0, "{gap}");
        _ = [ball, shot].map(|body| ok!(script, OA_BodyDestroy(body)));
    }
}

#[test]
fn a_moving_ball_meets_what_is_added_or_put_back_and_passes_what_is_removed() {
    let _folder = use_map_file(&yard());
    let (server, script) = MockServer::start();
    let world = map_world(&script);
    let ball = add_ball(&script, world, above(0.0, 0.0, 9.0));
    // Throws the ball from 3 m before the wall, and makes a change while it flies.
    let gets_past = |change: &dyn Fn()| {
        ok!(script, OA_BodyPlace(ball, 17.0, 0.0, GROUND + 2.0, 10.0, 0.0, 0.0));
        server.run_ms(200);
        change();
        server.run_ms(300);
        position(&script, ball).x > 20.0
    };
    let other = server.load_script();
    assert!(gets_past(&|| _ = ok!(other, OA_MapRemoveBuilding(-1, 20.0, 0.0, GROUND, 1.0))));
    let gate = Cell::from(GATE);
    assert!(!gets_past(&|| _ = ok!(script, OA_MapAddObject(gate, 20.0, 0.0, GROUND, 0, 0, 90.0))));
    assert!(gets_past(&|| _ = ok!(script, OA_MapRemoveObject(1))));
    assert!(!gets_past(&|| server.unload(&other)));
}

#[test]
fn a_ball_finds_the_wall_while_other_bodies_are_added_in_every_tick() {
    let _folder = use_map_file(&yard());
    let (server, script) = MockServer::start();
    let world = map_world(&script);
    let ball = add_ball(&script, world, above(-5.0, 0.0, 5.0));
    set_velocity(&script, ball, [30.0, 0.0, 2.0]);
    for index in 0..200_u8 {
        add_ball(&script, world, above(-50.0, 0.4 * f32::from(index), 1.0));
        server.run_ms(5);
    }
    assert!((15.0..20.0).contains(&position(&script, ball).x), "{}", position(&script, ball));
}

#[test]
fn a_ball_rolls_over_the_seams_of_the_ground_as_on_a_plane() {
    let _folder = use_map_file(&yard());
    let (server, script) = MockServer::start();
    let balls = [map_world(&script), floor_world(&script)].map(|world| {
        let ball = add_ball(&script, world, above(-3.0, 8.0, BALL_RADIUS));
        set_velocity(&script, ball, [2.0, -6.0, 0.0]);
        ball
    });
    server.run_ms(8000);
    assert!(position(&script, balls[0]).y < -5.0 && take_calls(&script, "OnOAHit").is_empty());
    assert_near(position(&script, balls[0]), position(&script, balls[1]), 0.05);
}

#[test]
fn a_model_stands_on_its_origin_and_falls_when_the_map_is_taken_from_under_it() {
    let _folder = use_map_file(&yard());
    let (server, script) = MockServer::start();
    server.add_established_player();
    let world = map_world(&script);
    let table = ok!(
        script,
        OA_MapAddObject(Cell::from(generate::CRATE), 3.0, 3.0, GROUND + 0.5, 0.0, 0.0, 0.0)
    );
    assert_fails!(
        script,
        OA_WorldAddModel(world, 7, 0, 0, 0, 0, 0, 0, 1.0, 0.2, 0.5),
        OBJECT_NOT_FOUND
    );
    let barrel = ok!(
        script,
        OA_WorldAddModel(
            world,
            Cell::from(BARREL),
            3.0,
            3.0,
            GROUND + 1.2,
            0,
            0,
            0,
            20.0,
            0.2,
            0.5
        )
    );
    let id = show(&script, barrel, false).0;
    server.run_ms(3000);
    assert_near(seen_position(id), above(3.0, 3.0, 1.0), 0.005);
    ok!(script, OA_MapLoad(MAP_FILE));
    server.run_ms(1000);
    assert_near(seen_position(id), above(3.0, 3.0, 1.0), 0.005);
    ok!(script, OA_MapRemoveObject(table));
    server.run_ms(3000);
    assert_near(seen_position(id), above(3.0, 3.0, 0.0), 0.01);
    ok!(script, OA_WorldUseMap(world, 0));
    server.run_ms(1000);
    assert!((position(&script, barrel).z - (GROUND - 4.905)).abs() < 0.1);
}

#[test]
fn a_blast_falls_off_linearly_and_the_map_shelters() {
    let _folder = use_map_file(&yard());
    let (server, script) = MockServer::start();
    let world = map_world(&script);
    let center = above(18.0, 0.0, 0.0);
    let places = [
        above(15.0, 0.0, 4.0),
        above(18.0, 2.0, BALL_RADIUS),
        above(21.0, 0.0, 1.0),
        above(7.0, 0.0, 1.0),
    ];
    let [high, low, sheltered, far] = places.map(|place| add_ball(&script, world, place));
    add_box(&script, world, above(18.0, -3.0, 1.0), Vec3::ONE, 0.0);
    ok!(script, OA_WorldBlast(world, center.x, center.y, center.z, 10.0, 9.0));
    assert_near(velocity(&script, high), Vec3::new(-0.6, 0.0, 0.8) * 4.5 / BALL_MASS, 1e-4);
    assert!((velocity(&script, low).length() - 7.2 / BALL_MASS).abs() < 0.01);
    assert_eq!([sheltered, far].map(|body| velocity(&script, body)), [Vec3::ZERO; 2]);
    server.run_ms(10);
    assert_fails!(script, OA_WorldBlast(world, 0, 0, 0, -1.0, 1.0), INVALID_PARAMETER);
}
