//! Tests of shapes and hard contacts: in played scene files, in loaded worlds, and in worlds that a
//! script builds with the include's default arguments.

use crate::mock::{Cell, EntityId, INCLUDE, MockScript, MockServer, TICK, with_state};
use crate::support::*;
use glam::{Quat, Vec3};
use motile_scene::{Scene, Stage};
use motile_timeline::Pose;
use std::time::Duration;

const TUMBLING_BOX: &str = include_str!("../tumbling_box.scene");
/// Where the scene's origin is on the map.
const PLACE: Vec3 = Vec3::new(1500.0, -900.0, 10.0);
const OA_DEFAULT: f32 = -1.0;
/// The stiffness, the damping and the friction that the include gives a body or a plane.
const DEFAULTS: [f32; 3] = [0.0, OA_DEFAULT, OA_DEFAULT];

/// The crate's exact pose in each millisecond, on the map.
fn exact_poses() -> Vec<(Vec3, Quat)> {
    let mut stage = Stage::new(Scene::parse(TUMBLING_BOX).unwrap()).unwrap();
    Vec::from_iter((0..=7000).map(|millis| {
        _ = stage.advance_to(Duration::from_millis(millis)).unwrap();
        let state = stage.object(0).unwrap().1;
        (PLACE + state.position.as_vec3(), state.quaternion().as_quat())
    }))
}

fn message_count() -> usize {
    with_state(|state| state.players[&0].received.len())
}

/// Creates the crate in its first pose, has `start` set its animator in motion, and compares each
/// frame of each game client with the scene. It returns the server once the crate lies still.
fn assert_crate_is_rendered(start: impl FnOnce(&MockScript, Cell)) -> MockServer {
    let _folder = use_scriptfiles(&[("box.scene", TUMBLING_BOX)]);
    let (server, script) = MockServer::start();
    server.add_established_player();
    let origin = Pose::new(PLACE + 2.0 * Vec3::Z, [20.0, 30.0, 40.0]);
    let number = create_object(&script, "CreateObject", &[], origin);
    with_state(|state| state.record_frames(EntityId::Global(number)));
    start(&script, ok!(script, OA_Create(number)));
    let start_time = with_state(|state| state.now);
    server.run_ms(6000);

    let exact = exact_poses();
    let frames = with_state(|state| state.players[&0].frames.clone());
    let (mut metres, mut degrees) = (0.0_f32, 0.0_f32);
    for frame in &frames {
        let Some((position, orientation)) = frame.pose else { continue };
        // A picture may be three frames and a tick late, or one frame early: see `Fixture`.
        let (millis, length) =
            ((frame.time - start_time).as_millis() as usize, 1100 / frame.rate as usize);
        let late = 3 * length + TICK.as_millis() as usize;
        let nearby = exact[millis.saturating_sub(late)..=millis + length].iter();
        let error = nearby.clone().map(|it| it.0.distance(position)).fold(f32::MAX, f32::min);
        metres = metres.max(error);
        degrees = degrees
            .max(nearby.map(|it| degrees_between(it.1, orientation)).fold(f32::MAX, f32::min));
    }
    assert!(frames.len() > 1000 && metres <= 0.02 && degrees <= 2.0, "{metres} m, {degrees}°");

    // It has turned over, and now lies on a face.
    let (position, orientation) = frames.last().unwrap().pose.unwrap();
    let up = (orientation.inverse() * Vec3::Z).abs();
    assert!(up.max_element() > 0.9999, "{up}");
    assert!((position.z - PLACE.z - up.dot(Vec3::new(0.5, 0.3, 0.2))).abs() < 0.005, "{position}");
    assert!(degrees_between(orientation, origin.quaternion()) > 30.0);
    server
}

#[test]
fn a_played_box_tumbles_and_bounces_for_players_as_in_its_scene() {
    let _server = assert_crate_is_rendered(|script, animator| {
        let id = script.store_at(4096, &Vec::from_iter(b"crate\0".map(Cell::from)));
        ok!(script, OA_ApplyAnimation(animator, ok!(script, OA_LoadAnimation("box.scene", id))));
        ok!(script, OA_Play(animator));
    });
    assert!(message_count() < 100, "{}", message_count());
}

#[test]
fn a_live_box_tumbles_and_bounces_for_players_and_then_costs_no_messages() {
    let server = assert_crate_is_rendered(|script, animator| {
        let world = ok!(script, OA_WorldLoad("box.scene", PLACE.x, PLACE.y, PLACE.z));
        ok!(script, OA_TieToBody(animator, ok!(script, OA_WorldFindBody(world, "crate"))));
        ok!(script, OA_WorldStart(world));
    });
    let before = message_count();
    server.run_ms(20_000);
    assert_eq!(message_count(), before);
}

#[test]
fn a_sleeping_stack_costs_no_messages_until_a_push_wakes_it() {
    let boxes = (0..4).map(|level| {
        format!("object {{ id {{ {level} }} box {{ 1 1 1 }} position {{ 0 0 {level}.5 }} }}")
    });
    let text = String::from_iter(boxes) + "global { gravity { 0 0 -9.81 } } plane { }";
    let _folder = use_scriptfiles(&[("stack.scene", &text)]);
    let (server, script) = MockServer::start();
    server.add_established_player();
    let world = ok!(script, OA_WorldLoad("stack.scene", 0.0, 0.0, 0.0));
    let boxes = [0_u8, 1, 2, 3].map(|level| {
        let (id, animator) = create_animated_object(&script, Vec3::Z * (f32::from(level) + 0.5));
        let body = ok!(script, OA_WorldFindBody(world, &*level.to_string()));
        ok!(script, OA_TieToBody(animator, body));
        (id, body)
    });
    ok!(script, OA_WorldStart(world));
    server.run_ms(2000);
    let before = message_count();
    server.run_ms(10_000);
    assert_eq!(message_count(), before);

    let (id, top) = boxes[3];
    ok!(script, OA_BodyPush(top, 5.0, 0.0, 0.0));
    server.run_ms(8000);
    let position = seen_position(id);
    assert!(position.x > 1.0 && (position.z - 0.5).abs() < 0.02, "{position}");
}

/// Drops a bowling ball by 2 m. Returns its lowest height, and the highest after its first bounce.
fn drop_ball(body: [f32; 3], plane: [f32; 3]) -> [f32; 2] {
    let (server, script) = MockServer::start();
    let world = ok!(script, OA_WorldCreate(9.81, 0.0));
    ok!(
        script,
        OA_WorldAddPlane(world, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, plane[0], plane[1], plane[2])
    );
    let ball = ok!(
        script,
        OA_WorldAddBody(world, 0.0, 0.0, 2.109, 7.26, 0.109, body[0], body[1], body[2])
    );
    ok!(script, OA_WorldStart(world));
    let heights = Vec::from_iter((0..600).map(|_| {
        server.tick(TICK);
        get_vec3(&script, "OA_BodyGetPosition", ball).z - 0.109
    }));
    assert!(script.callbacks.take().iter().any(|it| it.name == "OnOAHit"));
    [
        heights.iter().copied().fold(f32::MAX, f32::min),
        heights[140..].iter().copied().fold(0.0, f32::max),
    ]
}

#[test]
fn a_ball_with_the_default_arguments_bounces_and_does_not_sink() {
    assert!(INCLUDE.contains(&format!("const Float:OA_DEFAULT = {OA_DEFAULT:?};")));
    let defaults = "stiffness = 0.0, Float:damping = OA_DEFAULT, Float:friction = OA_DEFAULT)";
    assert_eq!(INCLUDE.matches(defaults).count(), 2);

    let [lowest, rebound] = drop_ball(DEFAULTS, DEFAULTS);
    assert!(lowest > -0.001 && (rebound - 0.5).abs() < 0.01, "{lowest} {rebound}");
    let [lowest, rebound] = drop_ball([0.0, 0.0, OA_DEFAULT], DEFAULTS);
    assert!(lowest > -0.001 && (rebound - 2.0).abs() < 0.01, "{lowest} {rebound}");
}

#[test]
fn a_stiffness_makes_a_contact_a_spring_with_the_documented_defaults() {
    let implicit = drop_ball([30_000.0, OA_DEFAULT, OA_DEFAULT], DEFAULTS);
    // A script that was compiled with the first release passes all three numbers for both sides.
    assert_eq!(implicit, drop_ball([50_000.0, 10.0, 0.5], [10_000.0, 10.0, 0.5]));
    // It sinks by about v·√(m/k).
    assert!((implicit[0] + 6.26 * (7.26_f32 / 30_000.0).sqrt()).abs() < 0.006, "{implicit:?}");
}

#[test]
fn a_point_on_a_shape_whose_origin_is_not_its_centre_has_the_right_velocity() {
    let text =
        "object { id { a } spin { 0 0 57.29578 } piece { box { 1 1 1 } position { 2 0 0 } } }";
    let _folder = use_scriptfiles(&[("a.scene", text)]);
    let (_server, script) = MockServer::start();
    let world = ok!(script, OA_WorldLoad("a.scene", 0.0, 0.0, 0.0));
    let animator = empty_animator(&script);
    ok!(script, OA_TieToBody(animator, ok!(script, OA_WorldFindBody(world, "a"))));
    ok!(script, OA_WorldStart(world));
    assert!(get_velocity(&script, animator).distance(Vec3::new(0.0, -2.0, 0.0)) < 1e-4);
}

#[test]
fn a_world_with_too_many_pieces_overlaps_or_corners_is_refused() {
    let pieces = format!("object {{ {} }}", "piece { radius { 1 } } ".repeat(129));
    let ring = (0..257_u16).map(|index| (f32::from(index) * 0.0244).sin_cos());
    let ring = String::from_iter(ring.map(|(sin, cos)| format!("{cos} {sin} 0 ")));
    for (text, message) in [
        (pieces.repeat(2), "258 pieces, and there is room for 256"),
        (
            "object { box { 1 1 1 } } ".repeat(256),
            "more than 1024 pairs of its objects start inside",
        ),
        (format!("object {{ piece {{ hull {{ {ring} 0 0 1 }} }} }}"), "258 corners in one hull"),
    ] {
        let _folder = use_scriptfiles(&[("a.scene", &text)]);
        let (_server, script) = MockServer::start();
        assert_fails!(script, OA_WorldLoad("a.scene", 0.0, 0.0, 0.0), INVALID_PARAMETER);
        let log = with_state(|state| state.log.join("\n"));
        assert!(log.contains(message), "{log}");
    }
}
