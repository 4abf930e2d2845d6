//! Tests of live physics worlds, and of animators that are tied to their bodies and links.

use crate::hooks::count_allocations;
use crate::mock::{Cell, EntityId, MockScript, MockServer, ms, with_state};
use crate::support::*;
use glam::Vec3;
use motile_timeline::Pose;

fn add_body(
    script: &MockScript,
    world: Cell,
    Vec3 { x, y, z }: Vec3,
    mass: f32,
    radius: f32,
) -> Cell {
    ok!(script, OA_WorldAddBody(world, x, y, z, mass, radius, 1e5, 60.0, 0.5))
}

#[test]
fn a_kicked_ball_follows_a_parabola_with_few_messages_and_calls_on_hit() {
    let (server, script) = MockServer::start();
    server.add_established_player();
    let (pitch, spot) = (ok!(script, OA_WorldCreate(9.81, 0.0)), Vec3::new(1500.0, -900.0, 10.3));
    ok!(script, OA_WorldAddPlane(pitch, 0.0, 0.0, 10.0, 0.0, 0.0, 1.0, 1e5, 60.0, 0.5));
    let (ball, (id, animator)) =
        (add_body(&script, pitch, spot, 0.5, 0.3), create_animated_object(&script, spot));
    ok!(script, OA_TieToBody(animator, ball));
    assert_fails!(script, OA_BodyPush(ball, 1.0, 0.0, 0.0), NOT_PLAYING);
    ok!(script, OA_WorldStart(pitch));
    server.run_ms(1000);
    with_state(|state| state.players.get_mut(&0).unwrap().received.clear());
    server.run_ms(3000);
    assert_eq!(with_state(|state| state.players[&0].received.len()), 0, "at rest it costs nothing");
    assert_eq!(script.take_callback_log(), "Rest");

    ok!(script, OA_BodyPush(ball, 2.0, 0.0, 4.905));
    for tick in 1..400_u16 {
        server.tick(ms(5));
        let time = f32::from(tick) / 200.0;
        let expected = spot + Vec3::new(4.0 * time, 0.0, 9.81 * time - 4.905 * time * time);
        assert!(
            get_vec3(&script, "OA_BodyGetPosition", ball).distance(expected) < 0.002,
            "at {time}"
        );
        // The limit is the tolerance plus one tick at 10.6 m/s.
        assert!(
            seen_position(id).distance(expected) < 0.02 + 0.053,
            "{} at {time}",
            seen_position(id)
        );
    }
    assert!((get_vec3(&script, "OA_BodyGetVelocity", ball).z + 9.81 - 9.81 * 0.005).abs() < 0.01);
    let messages = with_state(|state| state.players[&0].received.len());
    assert!((16..30).contains(&messages), "{messages}, where chords of 0.128 s would be 16");
    assert_eq!(script.take_callback_log(), "");
    server.run_ms(20);
    let hit = script.callbacks.take().pop().unwrap();
    assert_eq!((hit.name, hit.handle, hit.second), ("OnOAHit", ball, Some(0)));
    assert!((f32::from_bits(hit.third as u32) - 9.81).abs() < 0.01);

    // A solid sphere that slides ends up rolling at 5/7 of its speed.
    server.run_ms(6000);
    assert!((get_vec3(&script, "OA_BodyGetVelocity", ball).x - 4.0 * 5.0 / 7.0).abs() < 0.01);
    assert_eq!(count_allocations(|| server.run_ms(2000)), 0);
    assert!(
        with_state(|state| state.players[&0].ideal_pose(id, state.now).1)
            .angle_between(get_pose(&script, animator).quaternion())
            .to_degrees()
            < 1.0 + 2.8
    );

    ok!(script, OA_BodyPlace(ball, spot.x, spot.y, spot.z, 0.0, 0.0, 0.0));
    server.run_ms(10);
    assert!(seen_position(id).distance(spot) < 0.02);
}

#[test]
fn a_loaded_lamp_swings_with_its_period_tilts_breaks_and_is_reset() {
    let _folder = use_scriptfiles(&[(
        "lamp.scene",
        "global { gravity { 0 0 -9.81 } } object { id { hook } fixed { true } } object { id { lamp } position { 0 0 -2 } }
         connection { id { cord } connect { hook lamp } k { 1e5 } damp { 100 } tolerance { 200 } }",
    )]);
    let (server, script) = MockServer::start();
    server.add_established_player();
    let (room, hook) =
        (ok!(script, OA_WorldLoad("lamp.scene", 100.0, 0.0, 12.0)), Vec3::new(100.0, 0.0, 12.0));
    let (lamp, cord) =
        (ok!(script, OA_WorldFindBody(room, "lamp")), ok!(script, OA_WorldFindLink(room, "cord")));
    assert_fails!(script, OA_WorldFindBody(room, "cord"), INVALID_PARAMETER);
    let (id, shade) = create_animated_object(&script, hook - 2.0 * Vec3::Z);
    ok!(script, OA_TieToLink(shade, cord));
    ok!(script, OA_WorldStart(room));
    ok!(script, OA_BodyPush(lamp, 0.0, 0.4, 0.0));
    // After a quarter of the period, which is 2π·√(2/9.81) s, the lamp has risen by v²/2g.
    server.run_ms(710);
    let angle = (1.0 - 0.16 / (2.0 * 9.81 * 2.0_f32)).acos();
    let pose = get_pose(&script, shade);
    assert!(
        (pose.rotation.x - angle.to_degrees()).abs() < 0.02
            && (pose.position.y - 2.0 * angle.sin()).abs() < 0.001,
        "{pose:?}"
    );
    assert!(seen_position(id).distance(pose.position) < 0.02);

    ok!(script, OA_WorldPause(room));
    server.run_ms(1000);
    assert_rests_at(id, get_pose(&script, shade));
    assert!(
        get_pose(&script, shade).position.distance(pose.position) < 1e-4
            && get_pace(&script, room) == 0.0
    );
    ok!(script, OA_WorldStart(room));
    ok!(script, OA_BodyPush(lamp, 0.0, 0.0, -10.0));
    server.run_ms(500);
    let callbacks = script.callbacks.take();
    assert_eq!(
        Vec::from_iter(callbacks.iter().map(|it| (it.name, it.handle))),
        [("OnOABreak", cord)]
    );

    ok!(script, OA_WorldReset(room));
    server.run_ms(1000);
    assert!(seen_position(id).distance(hook - 2.0 * Vec3::Z) < 0.02);
}

#[test]
fn a_heavy_world_slows_down_and_still_moves_smoothly() {
    let (server, script) = MockServer::start();
    server.add_established_player();
    let heavy = ok!(script, OA_WorldCreate(0.0, 0.0));
    let bodies = Vec::from_iter(
        (0..200_u8).map(|y| add_body(&script, heavy, Vec3::Y * f32::from(y), 0.01, 0.0)),
    );
    for pair in bodies[1..].windows(2) {
        ok!(script, OA_WorldAddSpring(heavy, pair[0], pair[1], 1e8, 0.0, 0.0, 0.0));
    }
    let (id, animator) = create_animated_object(&script, Vec3::ZERO);
    ok!(script, OA_TieToBody(animator, bodies[0]));
    ok!(script, OA_WorldStart(heavy));
    ok!(script, OA_BodyPush(bodies[0], 0.1, 0.0, 0.0));
    server.run_ms(1000);
    let (before, pace) = (seen_position(id).x, get_pace(&script, heavy));
    assert!((0.01..0.5).contains(&pace), "{pace}");
    let mut last = before;
    for _ in 0..20 {
        server.run_ms(100);
        let step = seen_position(id).x - std::mem::replace(&mut last, seen_position(id).x);
        assert!(
            (0.5 * pace..1.5 * pace).contains(&step),
            "{step} m in 0.1 s, at 10 m/s and a pace of {pace}"
        );
    }
}

#[test]
fn a_tied_animator_cannot_play_until_its_world_is_destroyed() {
    let (server, script) = MockServer::start();
    let filterscript = server.load_script();
    let (space, other) =
        (ok!(filterscript, OA_WorldCreate(0.0, 0.0)), ok!(filterscript, OA_WorldCreate(0.0, 0.0)));
    let (stone, foreign_body) = (
        add_body(&filterscript, space, Vec3::ZERO, 1.0, 0.0),
        add_body(&filterscript, other, Vec3::X, 0.0, 0.0),
    );
    assert_fails!(
        filterscript,
        OA_WorldAddRope(space, stone, foreign_body, 1.0, 0.0, 0.0, 0.0),
        INVALID_PARAMETER
    );
    assert_fails!(
        filterscript,
        OA_WorldAddBody(space, 0.0, 0.0, f32::NAN, 1.0, 0.0, 1.0, 1.0, 1.0),
        INVALID_PARAMETER
    );
    assert_fails!(
        filterscript,
        OA_WorldAddBody(space, 0.0, 0.0, 0.0, -1.0, 0.0, 1.0, 1.0, 1.0),
        INVALID_PARAMETER
    );
    let animator = rising_animator(&script);
    ok!(script, OA_TieToBody(animator, stone));
    assert_fails!(script, OA_Play(animator), ALREADY_PLAYING);
    ok!(filterscript, OA_WorldStart(space));
    assert_fails!(filterscript, OA_WorldStart(space), ALREADY_PLAYING);
    assert_fails!(
        filterscript,
        OA_WorldAddPlane(space, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0),
        ALREADY_PLAYING
    );
    ok!(filterscript, OA_BodyPush(stone, 2.0, 0.0, 0.0));
    server.run_ms(1000);
    server.unload(&filterscript);
    assert_fails!(script, OA_BodyPush(stone, 2.0, 0.0, 0.0), INVALID_HANDLE);
    server.run_ms(1000);
    assert_rests_at(EntityId::Global(1), Pose::at([2.0, 0.0, 0.0]));
    ok!(script, OA_Play(animator));
    server.run_ms(4100);
    assert_rests_at(EntityId::Global(1), Pose::at([2.0, 0.0, 4.0]));
}

#[test]
fn bodies_and_links_store_user_data() {
    let (_server, script) = MockServer::start();
    let lamp = ok!(script, OA_WorldCreate(9.81, 0.0));
    let [hook, bulb] = [0.0, 1.0].map(|mass| add_body(&script, lamp, Vec3::X * mass, mass, 0.1));
    let cord = ok!(script, OA_WorldAddRope(lamp, hook, bulb, 500.0, 1.0, 0.0, 0.0));
    ok!(script, OA_BodySetData(bulb, -7));
    ok!(script, OA_LinkSetData(cord, 9));
    assert_fails!(script, OA_BodySetData(cord, 1), INVALID_HANDLE);
    ok!(script, OA_WorldStart(lamp));
    let of_bodies = [hook, bulb].map(|body| call!(script, OA_BodyGetData(body)));
    assert_eq!((of_bodies, call!(script, OA_LinkGetData(cord))), ([0, -7], 9));
    ok!(script, OA_WorldDestroy(lamp));
    assert_fails!(script, OA_LinkGetData(cord), INVALID_HANDLE);
}

#[test]
fn a_tied_animator_has_the_velocity_of_its_point_on_the_body_or_link() {
    let _folder = use_scriptfiles(&[(
        "spin.scene",
        "object { id { top } velocity { 1 0 0 } spin { 0 0 90 } radius { 0.1 } }
        object { id { a } position { 50 -1 0 } velocity { 0 0 1 } } object { id { b } position { 50 1 0 } velocity { 0 0 3 } }
        connection { id { plank } connect { a b } k { 0 } }",
    )]);
    let (server, script) = MockServer::start();
    let space = ok!(script, OA_WorldLoad("spin.scene", 0.0, 0.0, 10.0));
    let [rim, tip] = [[0.0, 2.0, 10.0], [50.0, 3.0, 10.0]]
        .map(|point| create_animated_object(&script, point.into()).1);
    ok!(script, OA_TieToBody(rim, ok!(script, OA_WorldFindBody(space, "top"))));
    ok!(script, OA_TieToLink(tip, ok!(script, OA_WorldFindLink(space, "plank"))));
    assert_eq!(get_velocity(&script, rim), Vec3::ZERO);
    ok!(script, OA_WorldStart(space));
    let expected = [Vec3::X * (1.0 - std::f32::consts::PI), Vec3::Z * 5.0];
    for (animator, expected) in [rim, tip].into_iter().zip(expected) {
        assert!(get_velocity(&script, animator).distance(expected) < 1e-4);
    }
    server.run_ms(500);
    let before = [rim, tip].map(|animator| get_pose(&script, animator).position);
    server.run_ms(10);
    let middle = [rim, tip].map(|animator| get_velocity(&script, animator));
    server.run_ms(10);
    for ((animator, before), middle) in [rim, tip].into_iter().zip(before).zip(middle) {
        let slope = (get_pose(&script, animator).position - before) / 0.02;
        assert!(middle.distance(slope) < 0.01, "{middle} {slope}");
    }
    ok!(script, OA_WorldPause(space));
    assert_eq!(get_velocity(&script, tip), Vec3::ZERO);
}
