//! Tests of players and vehicles that push bodies.

use crate::mock::{Cell, EntityId, MockScript, MockServer, with_state};
use crate::support::*;
use glam::Vec3;
use std::rc::Rc;

fn put_player(position: Vec3) {
    with_state(|state| state.streamer.positions.insert(0, position));
}

/// Moves along X from `from` to `to`, in uneven steps that come about 30 times a second.
fn travel(server: &MockServer, [from, to]: [f32; 2], speed: f32, put: impl Fn(f32)) {
    let (mut x, mut intervals) = (from, [30, 40, 25, 35, 35].into_iter().cycle());
    while x < to {
        let millis = intervals.next().unwrap();
        server.run_ms(millis);
        // The steps are even in length, because the delays are the network's.
        x = to.min(x + speed * 0.033);
        put(x);
    }
}

/// A server with a ball at the origin, and player 0's body 30 m from it.
fn start_with_player() -> (MockServer, Rc<MockScript>, [Cell; 2]) {
    let (server, script) = MockServer::start();
    server.add_established_player();
    put_player(above(-30.0, 0.0, 1.0));
    let world = floor_world(&script);
    let bodies = [
        add_ball(&script, world, above(0.0, 0.0, BALL_RADIUS)),
        ok!(script, OA_WorldAddPlayer(world, 0)),
    ];
    assert_eq!(call!(script, OA_WorldAddPlayer(world, 0)), bodies[1]);
    assert_fails!(script, OA_WorldAddPlayer(world, 1), OBJECT_NOT_FOUND);
    server.run_ms(1000);
    script.callbacks.take();
    (server, script, bodies)
}

#[test]
fn a_player_who_runs_into_a_ball_hits_it_at_the_running_speed() {
    for speed in [1.5, 5.0, 8.0] {
        let (server, script, [ball, player]) = start_with_player();
        let id = show(&script, ball, false).0;
        travel(&server, [-30.0, 0.0], speed, |x| put_player(above(x, 0.0, 1.0)));
        server.run_ms(100);
        let (a, b, hit_speed) = take_calls(&script, "OnOAHit")[0];
        assert_eq!([a.min(b), a.max(b)], [ball, player]);
        assert!((hit_speed / speed - 1.0).abs() < 0.2, "{hit_speed} at {speed}");
        // It leaves at (1 + bounce) times that, and friction takes up to 2/7.
        let leaving = velocity(&script, ball);
        assert!(
            (0.9..1.5).contains(&(leaving.x / hit_speed)) && leaving.z.abs() < 0.1,
            "{leaving}"
        );
        assert_near(seen_position(id), position(&script, ball), 0.1);
        server.run_ms(500);
        assert_near(position(&script, player).with_z(0.0), Vec3::ZERO, 1e-4);
    }
}

#[test]
fn a_delay_in_the_network_does_not_make_a_hit_harder() {
    for delayed_at in [-1.6, -1.3, -1.0, -0.7] {
        let (server, script, _) = start_with_player();
        let put = |x| put_player(above(x, 0.0, 1.0));
        travel(&server, [-30.0, delayed_at], 5.0, put);
        // Four steps arrive as one.
        server.run_ms(130);
        put(delayed_at + 0.66);
        travel(&server, [delayed_at + 0.66, 0.5], 5.0, put);
        let speed = take_calls(&script, "OnOAHit")[0].2;
        assert!((3.0..6.0).contains(&speed), "{speed} after a delay at {delayed_at}");
    }
}

#[test]
fn a_player_who_stops_short_of_a_ball_leaves_it_alone() {
    let (server, script, [ball, _]) = start_with_player();
    travel(&server, [-30.0, -0.5], 8.0, |x| put_player(above(x, 0.0, 1.0)));
    server.run_ms(2000);
    assert_eq!(script.take_callback_log(), "");
    assert_near(position(&script, ball), above(0.0, 0.0, BALL_RADIUS), 0.001);
}

#[test]
fn a_reset_leaves_a_player_where_the_player_is_now() {
    let (server, script) = MockServer::start();
    server.add_established_player();
    let world = floor_world(&script);
    put_player(above(0.1, 0.0, 1.0));
    ok!(script, OA_WorldAddPlayer(world, 0));
    put_player(above(3.0, 0.0, 1.0));
    server.run_ms(100);
    let ball = add_ball(&script, world, above(0.0, 0.0, BALL_RADIUS));
    ok!(script, OA_WorldReset(world));
    server.run_ms(100);
    assert_near(position(&script, ball), above(0.0, 0.0, BALL_RADIUS), 0.001);
}

#[test]
fn a_teleport_is_no_blow() {
    for (from, to) in [(-30.0, -0.2), (-2.0, -0.2), (-2.0, 2.0), (-1.0, -0.3)] {
        let (server, script, [ball, _]) = start_with_player();
        put_player(above(from, 0.0, 1.0));
        server.run_ms(1000);
        put_player(above(to, 0.0, 1.0));
        for _ in 0..100 {
            server.run_ms(5);
            assert!(velocity(&script, ball).length() < 0.1, "from {from}");
        }
        assert_eq!(take_calls(&script, "OnOAHit"), []);
        assert!((position(&script, ball).x - to).abs() > 0.35 + BALL_RADIUS - 0.001);
    }
}

#[test]
fn a_ball_bounces_off_a_standing_player_and_passes_a_spectator() {
    for is_spectating in [false, true] {
        let (server, script, [ball, player]) = start_with_player();
        with_state(|state| state.players.get_mut(&0).unwrap().is_spectating = is_spectating);
        set_velocity(&script, ball, [-60.0, 0.0, 4.0]);
        server.run_ms(700);
        assert_eq!(position(&script, ball).x < -31.0, is_spectating);
        assert_near(position(&script, player).with_z(0.0), Vec3::X * -30.0, 0.0);
    }
}

#[test]
fn a_car_scatters_crates_over_its_whole_width_and_its_body_ends_with_it() {
    let (server, script) = MockServer::start();
    let world = floor_world(&script);
    // The mock's cars are 2 m wide and 4 m long. This one points along X.
    let create = || call!(script, CreateVehicle(411, -40.0, 0.0, GROUND + 0.8, 270.0));
    let (vehicle, [hit, missed]) =
        (create(), [1.3, -1.6].map(|y| add_crate(&script, world, above(0.0, y, 0.5))));
    let car = ok!(script, OA_WorldAddVehicle(world, vehicle));
    server.run_ms(1000);
    let put = |x| with_state(|state| state.object(EntityId::Vehicle(vehicle)).pose.position.x = x);
    travel(&server, [-40.0, 10.0], 20.0, put);
    let hits = take_calls(&script, "OnOAHit");
    assert!([hits[0].0, hits[0].1].contains(&car) && (hits[0].2 - 20.0).abs() < 4.0, "{hits:?}");
    assert!(position(&script, hit).x > 3.0);
    assert_near(position(&script, missed), above(0.0, -1.6, 0.5), 0.002);
    assert_fails!(script, OA_BodyPush(car, 1.0, 0.0, 0.0), INVALID_PARAMETER);

    call!(script, DestroyVehicle(vehicle));
    assert_eq!(create(), vehicle);
    assert_fails!(script, OA_BodyGetPosition(car, 0, 4, 8), INVALID_HANDLE);
}

#[test]
fn a_player_tows_on_a_link_and_takes_it_along_on_leaving() {
    let (server, script) = MockServer::start();
    server.add_established_player();
    put_player(above(20.0, 0.0, 1.0));
    let world = floor_world(&script);
    let (sled, player) =
        (add_crate(&script, world, above(0.0, 0.0, 0.5)), ok!(script, OA_WorldAddPlayer(world, 0)));
    let rope = ok!(script, OA_WorldAddRope(world, player, sled, 500.0, 50.0, 0.0, 0.0));
    travel(&server, [20.0, 25.0], 1.5, |x| put_player(above(x, 0.0, 1.0)));
    server.run_ms(1000);
    assert!((position(&script, sled).x - 5.0).abs() < 0.3, "{}", position(&script, sled));
    with_state(|state| state.disconnect(0));
    server.run_ms(50);
    assert_eq!(call!(script, OA_IsValidBody(player)), 0);
    assert_fails!(script, OA_LinkGetData(rope), INVALID_HANDLE);
}
