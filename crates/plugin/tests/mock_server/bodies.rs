//! Tests of bodies that come and go in a running world, and of what scripts do to them.

use crate::mock::{Cell, MockServer, TICK, with_state};
use crate::support::*;
use glam::Vec3;
use std::{cell::RefCell, rc::Rc};

#[test]
fn a_body_that_is_added_to_a_running_world_falls_bounces_and_rests_once() {
    let (server, script) = MockServer::start();
    server.add_established_player();
    let world = floor_world(&script);
    server.run_ms(1234);
    let ball = add_ball(&script, world, above(0.0, 0.0, 4.905 + BALL_RADIUS));
    let (id, animator) = show(&script, ball, false);
    server.run_ms(500);
    assert_near(position(&script, ball), above(0.0, 0.0, 0.75 * 4.905 + BALL_RADIUS), 1e-4);
    assert_eq!(call!(script, OA_BodyIsResting(ball)), 0);
    server.run_ms(510);
    let [(body, 0, speed)] = take_calls(&script, "OnOAHit")[..] else { panic!() };
    assert!(body == ball && (speed - 9.81).abs() < 0.01, "{speed}");
    assert!((velocity(&script, ball).z - (4.905 - 0.0981)).abs() < 0.01);

    server.run_ms(6000);
    assert_eq!(take_calls(&script, "OnOARest"), [(ball, 0, 0.0)]);
    ok!(script, OA_BodyIsResting(ball));
    assert_near(seen_position(id), above(0.0, 0.0, BALL_RADIUS), 0.002);
    assert_rests_at(id, get_pose(&script, animator));
    ok!(script, OA_BodyPush(ball, 0.2, 0.0, 0.0));
    assert_eq!(call!(script, OA_BodyIsResting(ball)), 0);
    server.run_ms(3000);
    assert_eq!(take_calls(&script, "OnOARest").len(), 1);
}

#[test]
fn a_destroyed_body_lets_its_load_fall_and_its_handle_never_names_another() {
    let (server, script) = MockServer::start();
    server.add_established_player();
    let world = floor_world(&script);
    let [lower, upper] =
        [0.5, 1.5].map(|height| add_crate(&script, world, above(0.0, 0.0, height)));
    let hook = add_box(&script, world, above(5.0, 0.0, 0.5), Vec3::ONE, 0.0);
    let link = ok!(script, OA_WorldAddSpring(world, hook, lower, 10.0, 0.0, 0.0, 0.0));
    let [(_, animator), (id, _)] = [lower, upper].map(|body| show(&script, body, false));
    server.run_ms(2000);
    ok!(script, OA_BodyDestroy(lower));
    let newer = add_crate(&script, world, above(9.0, 0.0, 0.5));
    assert_eq!([lower, newer].map(|body| call!(script, OA_IsValidBody(body))), [0, 1]);
    assert_fails!(script, OA_BodyPush(lower, 1.0, 0.0, 0.0), INVALID_HANDLE);
    assert_fails!(script, OA_BodyIsResting(lower), INVALID_HANDLE);
    assert_fails!(script, OA_BodyDestroy(lower), INVALID_HANDLE);
    assert_fails!(script, OA_LinkDestroy(link), INVALID_HANDLE);
    ok!(script, OA_MoveBy(animator, 0.0, 0.0, 1.0, 100, 0));
    ok!(script, OA_Play(animator));
    server.run_ms(2000);
    assert_near(seen_position(id), above(0.0, 0.0, 0.5), 0.005);
}

#[test]
fn callbacks_can_destroy_and_add_bodies() {
    let (server, script) = MockServer::start();
    let world = floor_world(&script);
    let hit = Rc::new(RefCell::new(Vec::new()));
    let seen = hit.clone();
    script.on_callback(move |script, callback| {
        assert_eq!(callback.name, "OnOAHit");
        seen.borrow_mut().push(callback.handle);
        ok!(script, OA_BodyDestroy(callback.handle));
        show(script, add_crate(script, world, above(0.0, 0.0, 0.5 + 4.905 * 0.04)), false);
    });
    add_crate(&script, world, above(0.0, 0.0, 0.5 + 4.905 * 0.04));
    // Each falls for 0.2 s, and the next comes up to a tick later.
    server.run_ms(2100);
    assert!(hit.borrow().len() == 10 && hit.borrow().is_sorted_by(|a, b| a < b), "{hit:?}");
}

#[test]
fn a_world_holds_4096_bodies_and_those_at_rest_cost_no_messages_and_no_pace() {
    let (server, script) = MockServer::start();
    server.add_established_player();
    let world = floor_world(&script);
    let place = |index: u16| above(2.0 * f32::from(index % 64), 2.0 * f32::from(index / 64), 0.5);
    let crates = Vec::from_iter((0..4096).map(|index| add_crate(&script, world, place(index))));
    assert_fails!(
        script,
        OA_WorldAddBall(world, 0.0, 0.0, 50.0, 1.0, 1.0, 0.5, 0.5, 0.1),
        MAX_CAPACITY
    );
    let ids = Vec::from_iter(crates[..200].iter().map(|&body| show(&script, body, false).0));
    take_message_count();
    server.run_ms(2000);
    assert_eq!(take_calls(&script, "OnOARest").len(), 4096);
    assert_eq!((take_message_count(), get_pace(&script, world)), (0, 1.0));

    set_velocity(&script, crates[0], [-3.0, 0.0, 0.0]);
    server.run_ms(2000);
    assert!(with_state(|state| state.players[&0].received.iter().all(|it| it.1 == ids[0])));
    // It slides for v²/2μg.
    assert_near(seen_position(ids[0]), above(-9.0 / 9.81, 0.0, 0.5), 0.005);
    ok!(script, OA_BodyDestroy(crates[7]));
    add_ball(&script, world, above(0.0, 0.0, 5.0));
}

#[test]
fn bodies_that_are_put_in_one_place_start_apart_and_take_their_objects_along() {
    let (server, script) = MockServer::start();
    let (world, spot) = (floor_world(&script), above(0.0, 0.0, 0.5));
    let crates = [(); 256].map(|()| add_crate(&script, world, spot));
    let animator = create_animated_object(&script, spot).1;
    ok!(script, OA_TieToBody(animator, crates[255]));
    let assert_apart = || {
        let places = crates.map(|body| position(&script, body));
        let overlaps =
            |a: &Vec3| places.iter().filter(|b| (*a - **b).abs().max_element() < 0.9).count() - 1;
        assert!(
            places.iter().all(|it| overlaps(it) < 8 && it.distance(spot) < 15.0 && it.z >= spot.z)
        );
    };
    assert_apart();
    for body in crates {
        ok!(script, OA_BodyPlace(body, spot.x, spot.y, spot.z, 0.0, 0.0, 0.0));
    }
    assert_apart();
    server.run_ms(200);
    assert_near(get_pose(&script, animator).position, position(&script, crates[255]), 0.003);
}

#[test]
fn pushes_spins_and_teleports_follow_the_laws_of_motion() {
    let (server, script) = MockServer::start();
    let space = ok!(script, OA_WorldCreate(0.0, 0.0));
    let cube = add_box(&script, space, Vec3::X, Vec3::ONE, 6.0);
    ok!(script, OA_WorldStart(space));
    // The cube's moment of inertia is m/6, which is 1.
    ok!(script, OA_BodyPushAt(cube, 0.0, 3.0, 0.0, 1.5, 0.0, 0.0));
    let spin = || get_vec3(&script, "OA_BodyGetSpin", cube);
    let rotation = || get_vec3(&script, "OA_BodyGetRotation", cube);
    assert_near(velocity(&script, cube), Vec3::Y * 0.5, 1e-6);
    assert_near(spin(), Vec3::Z * 1.5_f32.to_degrees(), 1e-4);

    ok!(script, OA_BodySetSpin(cube, 0.0, 0.0, 40.0));
    ok!(script, OA_BodySetRotation(cube, 0.0, 0.0, 10.0));
    server.run_ms(1000);
    assert_near(rotation(), Vec3::Z * 50.0, 0.01);
    assert_near(position(&script, cube), Vec3::new(1.0, 0.5, 0.0), 1e-5);

    ok!(script, OA_BodyPlace(cube, 7.0, 8.0, 9.0, 0.0, 0.0, 0.0));
    server.run_ms(1000);
    assert_eq!((spin(), position(&script, cube)), (Vec3::ZERO, Vec3::new(7.0, 8.0, 9.0)));
    assert_near(rotation(), Vec3::Z * 50.0, 0.01);
}

#[test]
fn a_new_surface_changes_the_friction_and_outlasts_a_reset() {
    let (server, script) = MockServer::start();
    let world = floor_world(&script);
    let sled = add_crate(&script, world, above(0.0, 0.0, 0.5));
    server.run_ms(1000);
    ok!(script, OA_BodySetSurface(sled, 0.0, 0.2, 0.0));
    assert_fails!(script, OA_BodySetSurface(sled, 1.5, 0.2, 0.0), INVALID_PARAMETER);
    for _ in 0..2 {
        set_velocity(&script, sled, [2.0, 0.0, 0.0]);
        server.run_ms(1500);
        assert_near(position(&script, sled), above(4.0 / (2.0 * 0.2 * 9.81), 0.0, 0.5), 0.005);
        ok!(script, OA_WorldReset(world));
    }
}

#[test]
fn a_reset_keeps_what_scripts_added_and_leaves_out_what_they_destroyed() {
    let text = "global { gravity { 0 0 -9.81 } } plane { }
        object { id { lower } box { 1 1 1 } position { 0 0 0.5 } } object { id { upper } box { 1 1 1 } position { 0 0 1.5 } }";
    let _folder = use_scriptfiles(&[("stack.scene", text)]);
    let (server, script) = MockServer::start();
    let world = ok!(script, OA_WorldLoad("stack.scene", 100.0, 0.0, GROUND));
    let [lower, upper] = ["lower", "upper"].map(|id| ok!(script, OA_WorldFindBody(world, id)));
    ok!(script, OA_WorldStart(world));
    let added = add_crate(&script, world, above(100.0, 0.0, 3.0));
    ok!(script, OA_BodyDestroy(lower));
    assert_fails!(script, OA_WorldFindBody(world, "lower"), INVALID_PARAMETER);
    for _ in 0..2 {
        assert_eq!([upper, added].map(|body| position(&script, body).z - GROUND), [1.5, 3.0]);
        server.run_ms(3000);
        assert_near(position(&script, upper), above(100.0, 0.0, 0.5), 0.01);
        assert_near(position(&script, added), above(100.0, 0.0, 1.5), 0.01);
        ok!(script, OA_WorldReset(world));
    }
}

#[test]
fn a_built_world_moves_like_the_same_scene_file() {
    let contact = "k { 9000.1 } damp { 10.3 } friction { 0.7 }";
    let text = format!(
        "global {{ gravity {{ 0 0 -9.81 }} air {{ 0.1 }} }}
         object {{ id {{ 1 }} position {{ 0.1 0.2 2.1 }} fixed {{ true }} {contact} }}
         object {{ id {{ 2 }} position {{ 1.3 0.1 1.7 }} mass {{ 0.45 }} radius {{ 0.3 }} {contact} }}
         plane {{ position {{ 0 0 0.1 }} up {{ 0.1 0 0.9 }} {contact} }}
         connection {{ connect {{ 1 2 }} k {{ 70.1 }} damp {{ 0.1 }} tolerance {{ 900.1 }} length {{ 1.9 }} rope {{ true }} }}"
    );
    let _folder = use_scriptfiles(&[("a.scene", &text)]);
    let (server, script) = MockServer::start();
    let (loaded, built) =
        (ok!(script, OA_WorldLoad("a.scene", 0, 0, 0)), ok!(script, OA_WorldCreate(9.81, 0.1)));
    let hook = ok!(script, OA_WorldAddBody(built, 0.1, 0.2, 2.1, 0.0, 0.0, 9000.1, 10.3, 0.7));
    let ball = ok!(script, OA_WorldAddBody(built, 1.3, 0.1, 1.7, 0.45, 0.3, 9000.1, 10.3, 0.7));
    ok!(script, OA_WorldAddPlane(built, 0.0, 0.0, 0.1, 0.1, 0.0, 0.9, 9000.1, 10.3, 0.7));
    ok!(script, OA_WorldAddRope(built, hook, ball, 70.1, 0.1, 900.1, 1.9));
    _ = [loaded, built].map(|world| ok!(script, OA_WorldStart(world)));
    server.run_ms(2000);
    assert_eq!(
        position(&script, ball),
        position(&script, ok!(script, OA_WorldFindBody(loaded, "2")))
    );
    assert!(position(&script, ball).z < 1.0, "the ball has not fallen");
}

#[test]
fn a_body_that_follows_an_animator_carries_its_load_and_stops_with_it() {
    let (server, script) = MockServer::start();
    server.add_established_player();
    let world = floor_world(&script);
    let lift = create_animated_object(&script, above(0.0, 0.0, 0.0)).1;
    let platform = add_box(&script, world, above(0.0, 0.0, 0.1), Vec3::new(4.0, 4.0, 0.2), 0.0);
    let load = add_crate(&script, world, above(1.0, 0.0, 0.7));
    let id = show(&script, load, false).0;
    assert_fails!(script, OA_BodyFollow(load, lift), INVALID_PARAMETER);
    ok!(script, OA_BodyFollow(platform, lift));
    assert_fails!(script, OA_BodyPlace(platform, 0, 0, 0, 0, 0, 0), INVALID_PARAMETER);
    server.run_ms(2000);

    ok!(script, OA_TransformBy(lift, 2.0, 0.0, 6.0, 0.0, 0.0, 90.0, 4000, IN_OUT_SINE));
    ok!(script, OA_Play(lift));
    let assert_carried = |millis: u64| {
        for _ in 0..millis / 5 {
            server.tick(TICK);
            let pose = get_pose(&script, lift);
            let expected = pose.position + pose.quaternion() * Vec3::new(1.0, 0.0, 0.7);
            assert_near(position(&script, load), expected, 0.01);
            assert_near(seen_position(id), expected, 0.04);
        }
    };
    assert_carried(5000);
    assert_near(position(&script, load), above(2.0, 1.0, 6.7), 0.01);
    ok!(script, OA_PlayBackward(lift));
    assert_carried(300);
    ok!(script, OA_Stop(lift));
    server.run_ms(500);
    assert_near(
        position(&script, platform),
        get_pose(&script, lift).position + Vec3::Z * 0.1,
        0.001,
    );

    // A jump is no blow, so the load falls straight down.
    let before = position(&script, load);
    ok!(script, OA_SetOrigin(lift, 50.0, 0.0, GROUND, 0.0, 0.0, 0.0));
    server.run_ms(3000);
    assert_near(position(&script, load), before.with_z(GROUND + 0.5), 0.02);
    ok!(script, OA_BodyFollow(platform, 0));
    ok!(script, OA_BodyPlace(platform, 9.0, 9.0, 9.0, 0.0, 0.0, 0.0));
    assert_eq!(position(&script, platform), Vec3::splat(9.0));
}

#[test]
fn a_body_that_follows_an_animator_hits_no_harder_in_a_slow_world() {
    let (server, script) = MockServer::start();
    let world = floor_world(&script);
    let far = |index: u8| above(100.0, f32::from(index), 500.0);
    let add_point =
        |Vec3 { x, y, z }| ok!(script, OA_WorldAddBody(world, x, y, z, 0.01, 0.0, 0.0, 0.0, 0.0));
    let chain = Vec::from_iter((0..50).map(|it| add_point(far(it))));
    for pair in chain.windows(2) {
        ok!(script, OA_WorldAddSpring(world, pair[0], pair[1], 1e6, 0.0, 0.0, 0.0));
    }
    let gate = create_animated_object(&script, above(0.0, 0.0, 1.0)).1;
    let body = add_box(&script, world, above(0.0, 0.0, 1.0), Vec3::new(0.2, 4.0, 1.8), 0.0);
    add_crate(&script, world, above(0.65, 0.0, 0.5));
    ok!(script, OA_BodyFollow(body, gate));
    server.run_ms(1000);
    script.callbacks.take();
    ok!(script, OA_MoveBy(gate, 10.0, 0.0, 0.0, 10_000, 0));
    ok!(script, OA_Play(gate));
    server.run_ms(5000);
    let (pace, hits) = (get_pace(&script, world), take_calls(&script, "OnOAHit"));
    assert!(pace < 0.5 && (0.9..1.2).contains(&hits[0].2), "{hits:?} at a pace of {pace}");
}

#[test]
fn another_animator_takes_the_object_of_a_resting_body_for_good() {
    let (server, script) = MockServer::start();
    let world = floor_world(&script);
    let body = add_crate(&script, world, above(0.0, 0.0, 0.5));
    let id = show(&script, body, false).0;
    server.run_ms(2000);
    let other: Cell = ok!(script, OA_Create(1));
    ok!(script, OA_MoveBy(other, 0.0, 0.0, 5.0, 100, 0));
    ok!(script, OA_Play(other));
    server.run_ms(500);
    set_velocity(&script, body, [3.0, 0.0, 0.0]);
    server.run_ms(1000);
    assert_rests_at(id, get_pose(&script, other));
}

#[test]
fn the_bodies_of_all_worlds_together_are_limited() {
    let (_server, script) = MockServer::start();
    let add_point = |world| call!(script, OA_WorldAddBody(world, 0, 0, 0, 1.0, 0, 0, -1.0, -1.0));
    let worlds = [(); 9].map(|()| ok!(script, OA_WorldCreate(0.0, 0.0)));
    let counts = worlds.map(|world| (0..).position(|_| add_point(world) == 0).unwrap());
    assert_eq!((counts[7], counts[8], call!(script, OA_GetLastError())), (4096, 0, MAX_CAPACITY));
    ok!(script, OA_WorldDestroy(worlds[0]));
    assert_ne!(add_point(worlds[8]), 0);
}
