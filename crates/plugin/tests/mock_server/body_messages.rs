//! Tests of how many messages a moving body takes, and of how well players then see it.

use crate::mock::{Cell, EntityId, MockScript, MockServer, TICK, with_state};
use crate::support::*;
use glam::Vec3;

/// The most messages that player 0 has received in any one second.
fn peak_rate() -> usize {
    let times =
        with_state(|state| Vec::from_iter(state.players[&0].received.iter().map(|it| it.0)));
    let in_second_from =
        |first: usize| times[first..].partition_point(|it| (*it - times[first]).as_secs() < 1);
    (0..times.len()).map(in_second_from).max().unwrap()
}

/// Runs a tick, and returns how much further players see a body from its place than it moves in one.
fn tick_error(server: &MockServer, script: &MockScript, body: Cell, id: EntityId) -> f32 {
    let speed = velocity(script, body).length();
    server.tick(TICK);
    seen_position(id).distance(position(script, body)) - speed * TICK.as_secs_f32()
}

#[test]
fn a_kicked_ball_rests_within_15_seconds_on_at_most_15_messages_a_second() {
    for (is_streamed, tolerance) in [(false, 0.02), (true, 0.08)] {
        for kick in [
            [8.0, 6.0, 0.0],
            [-9.0, 5.0, 4.0],
            [3.0, -11.0, 9.0],
            [1.0, 1.0, 1.0],
            [20.0, 0.0, 5.0],
        ] {
            let (server, script) = MockServer::start();
            server.add_established_player();
            let ball = add_ball(&script, floor_world(&script), above(1500.0, -900.0, BALL_RADIUS));
            // The include's defaults.
            ok!(script, OA_BodySetSurface(ball, 0.5, 0.5, 0.2));
            let (id, animator) = show(&script, ball, is_streamed);
            server.run_ms(1000);
            take_message_count();
            set_velocity(&script, ball, kick);
            let errors = (0..3000).map(|_| tick_error(&server, &script, ball, id));
            let error = errors.fold(0.0, f32::max);
            ok!(script, OA_BodyIsResting(ball));
            assert_rests_at(id, get_pose(&script, animator));
            assert!(
                peak_rate() <= 15 && error <= tolerance,
                "{kick:?}: {}, {error} m",
                peak_rate()
            );
        }
    }
}

#[test]
fn a_grenade_in_flight_takes_at_most_12_messages_a_second_however_it_spins() {
    for (is_streamed, tolerance) in [(false, 0.02), (true, 0.08)] {
        for (is_round, spin) in
            [(true, 0.0), (true, 2000.0), (false, 100.0), (false, 300.0), (false, 2000.0)]
        {
            let (server, script) = MockServer::start();
            server.add_established_player();
            let (world, start) = (floor_world(&script), above(1500.0, -900.0, 1.5));
            let grenade = match is_round {
                true => add_ball(&script, world, start),
                false => add_box(&script, world, start, Vec3::new(0.06, 0.08, 0.12), 0.4),
            };
            let id = show(&script, grenade, is_streamed).0;
            take_message_count();
            set_velocity(&script, grenade, [15.0, 5.0, 20.0]);
            ok!(script, OA_BodySetSpin(grenade, 0.8 * spin, -0.5 * spin, 0.3 * spin));
            let error =
                (0..780).map(|_| tick_error(&server, &script, grenade, id)).fold(0.0, f32::max);
            assert!(peak_rate() <= 12 && error <= tolerance, "{spin}: {}, {error} m", peak_rate());
        }
    }
}

#[test]
fn a_ball_that_rolls_too_fast_to_send_still_turns_forward() {
    let (server, script) = MockServer::start();
    server.add_established_player();
    let ball = add_ball(&script, floor_world(&script), above(0.0, 0.0, BALL_RADIUS));
    let id = show(&script, ball, false).0;
    set_velocity(&script, ball, [6.0, 8.0, 0.0]);
    server.run_ms(1000);
    let orientation = || with_state(|state| state.players[&0].ideal_pose(id, state.now).1);
    for _ in 0..100 {
        let before = orientation();
        server.run_ms(50);
        let turn = orientation() * before.inverse();
        let turn = (turn * turn.w.signum()).to_scaled_axis().map(f32::to_degrees) / 0.05;
        assert_near(turn, Vec3::new(-0.8, 0.6, 0.0) * 600.0, 80.0);
    }
}

#[test]
fn changes_to_other_bodies_cost_a_flying_one_no_messages() {
    let messages = [false, true].map(|is_disturbed| {
        let (server, script) = MockServer::start();
        server.add_established_player();
        let world = floor_world(&script);
        let ball = add_ball(&script, world, above(0.0, 0.0, 1.0));
        show(&script, ball, false);
        set_velocity(&script, ball, [5.0, 0.0, 15.0]);
        for index in 0..100_u8 {
            is_disturbed.then(|| add_ball(&script, world, above(-9.0, index.into(), 1.0)));
            server.run_ms(25);
        }
        take_message_count()
    });
    assert_eq!(messages[0], messages[1]);
}

#[test]
fn a_body_is_shown_within_the_tolerance_when_another_is_thrown_into_its_way() {
    let (server, script) = MockServer::start();
    server.add_established_player();
    let space = ok!(script, OA_WorldCreate(0.0, 0.0));
    ok!(script, OA_WorldStart(space));
    let ball = add_ball(&script, space, Vec3::ZERO);
    let id = show(&script, ball, false).0;
    set_velocity(&script, ball, [4.0, 0.0, 0.0]);
    server.run_ms(1000);
    add_box(&script, space, Vec3::X * 5.0, Vec3::ONE, 0.0);
    let error = (0..200).map(|_| tick_error(&server, &script, ball, id)).fold(0.0, f32::max);
    assert_near(velocity(&script, ball), Vec3::X * -4.0 * 0.35, 0.01);
    assert!(error <= 0.02, "{error}");
}
