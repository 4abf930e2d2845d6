//! The way back, eased like the way out.

use crate::support::*;
use motile_timeline::{Easing, Motion, Node, Pool, Pose, State, Vec3};
use proptest::prelude::*;
use std::time::Duration;

fn door(nodes: impl IntoIterator<Item = Node>) -> Solo {
    let mut solo = Solo::playing(nodes);
    solo.pool.set_ease_back(solo.it, true).unwrap();
    solo
}

fn lift(easing: Easing) -> Node {
    Node::move_by([0.0, 0.0, 1.0], ms(1000), easing)
}

fn every_easing() -> impl Iterator<Item = Easing> {
    let own = [Easing::steps(4), Easing::spring(0.2), Easing::cubic_bezier(0.1, -0.8, 0.3, 1.9)];
    Easing::ALL.iter().copied().chain(own.map(Result::unwrap))
}

#[test]
fn the_way_back_is_the_way_out_from_the_other_end() {
    for easing in every_easing() {
        let mut solo = door([lift(easing)]);
        solo.pool.set_ping_pong(solo.it, true).unwrap();
        let animator = solo.pool.get(solo.it).unwrap();
        for at in (0..1000).step_by(10) {
            let [out, back] = [at, 1000 + at].map(|it| animator.pose_at(ms(it)).position.z);
            assert!((out - easing.apply(at as f64 / 1000.0) as f32).abs() < 1e-6);
            assert!((back - (1.0 - out)).abs() < 1e-6, "{easing} at {at}: {back}");
        }
        assert!(!animator.wraps_angles());
    }
}

#[test]
fn a_door_that_is_turned_in_mid_move_joins_the_curve_of_a_whole_closing() {
    let mut solo = door([lift(Easing::OutCubic)]);
    solo.tick(200);
    solo.pool.play_backward(solo.it).unwrap();
    // It is 1 − 0.8³ open. Closing, it is t³ open with t to go, and moves at 3t².
    let left = 0.488_f32.cbrt();
    assert!((solo.time().as_secs_f32() - left).abs() < 1e-6);
    for tenths in 0..7 {
        let (animator, t) = (solo.pool.get(solo.it).unwrap(), left - tenths as f32 / 10.0);
        assert!((animator.velocity_at(solo.pool.clock()).z + 3.0 * t * t).abs() < 1e-4);
        assert!((solo.z() - t.powi(3)).abs() < 1e-6);
        solo.tick(100);
        assert_eq!(solo.pool.moved().next().unwrap().1.position.z, solo.z());
    }
}

#[test]
fn it_sets_off_from_the_end_at_the_speed_of_the_way_out() {
    let mut solo = door([lift(Easing::OutCubic)]);
    solo.tick(2000);
    solo.pool.play_backward(solo.it).unwrap();
    assert!((solo.pool.get(solo.it).unwrap().velocity_at(ms(2000)).z + 3.0).abs() < 1e-4);
}

#[test]
fn overlapping_nodes_of_different_lengths_are_eased_anew_from_the_nearest_end() {
    let turn = Node::rotate_by([0.0, 0.0, 80.0], ms(2000), Easing::OutQuad).with_previous(ms(0));
    let mut solo = door([lift(Easing::OutCubic), turn]);
    solo.tick(500);
    solo.pool.reverse(solo.it).unwrap();
    // A whole closing has 35° at 1.32 s, which is past the lift's end at 1 s.
    solo.tick(500);
    // From 7/8 and 35°, half the time leaves an eighth and a quarter of the way.
    let expected = Pose::new([0.0, 0.0, 0.875 / 8.0], [0.0, 0.0, 35.0 / 4.0]);
    assert_near(solo.pool.get(solo.it).unwrap().pose(), expected);
    assert!(solo.tick(500).ends_with("finish"));
}

#[test]
fn with_any_easing_it_turns_anywhere_with_no_jump_and_ends_shut() {
    for easing in every_easing() {
        for at in (25..1000).step_by(50) {
            let mut solo = door([lift(easing)]);
            solo.tick(at);
            let before = solo.z();
            solo.pool.reverse(solo.it).unwrap();
            let soon = solo.pool.clock() + Duration::from_nanos(10);
            let later = solo.pool.get(solo.it).unwrap().pose_at(soon).position.z;
            assert!((solo.z() - before).abs() < 1e-6, "{easing} at {at}");
            // A circle rises by √(2x) at first.
            assert!((later - before).abs() < 2e-4, "{easing} at {at}: {before} to {later}");
            solo.tick(1000);
            assert_eq!((solo.state(), solo.z()), (State::Idle, 0.0));
        }
    }
}

#[test]
fn going_back_through_a_retarget_or_a_look_makes_no_jump() {
    let takeovers = [
        Node::retarget([3.0, 0.0, 0.0], None, ms(1000)),
        Node::look_at([0.0, 4.0, 0.0], ms(1000), Easing::InQuad),
    ];
    for takeover in takeovers {
        let climb = Pose::new(Vec3::Z, [0.0, 0.0, 60.0]);
        let climb = Node::transform_by(climb, ms(1000), Easing::OutCubic);
        let mut solo = door([climb, takeover.with_previous(ms(500))]);
        solo.tick(1500);
        solo.pool.play_backward(solo.it).unwrap();
        let animator = solo.pool.get(solo.it).unwrap();
        let [before, after] =
            [0, 1].map(|it| animator.pose_at(ms(2500) + Duration::from_nanos(it)));
        assert_near(before, after);
        assert_near(animator.pose_at(ms(2750)), Pose::default().lerp(&after, 1.0 / 8.0));
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn no_turn_or_switch_moves_the_object(
        nodes in any_rich_timeline(),
        (ping_pong, script) in (any::<bool>(), prop::collection::vec((1..900_000_u64, 0..7), 1..20)),
    ) {
        let mut pool = Pool::new();
        let it = pool.insert(Pose::default(), nodes).unwrap();
        pool.set_ease_back(it, true).and(pool.set_ping_pong(it, ping_pong)).and(pool.play(it)).unwrap();
        for (micros, call) in script {
            pool.tick(Duration::from_micros(micros));
            let before = pool.get(it).unwrap().pose();
            // Refusals are part of the mix.
            let _ = match call {
                0 => pool.reverse(it),
                1 => pool.play_forward(it).map(drop),
                2 => pool.play_backward(it).map(drop),
                3 => pool.pause(it),
                4 => pool.stop(it),
                _ => pool.set_ease_back(it, call == 5),
            };
            let after = pool.get(it).unwrap().pose();
            prop_assert!(matrix(after).abs_diff_eq(matrix(before), MATRIX_ROUNDING), "{after:?} is not {before:?}");
        }
    }
}

#[test]
fn a_door_of_two_overlapping_nodes_turns_round_as_one_of_a_single_node_does() {
    let turn = Node::rotate_by([0.0, 0.0, 90.0], ms(1000), Easing::OutCubic);
    let mut solo = door([lift(Easing::OutCubic), turn.with_previous(Duration::ZERO)]);
    solo.tick(1000);
    solo.pool.play_backward(solo.it).unwrap();
    solo.tick(100);
    solo.pool.play_forward(solo.it).unwrap();
    // It is 0.9³ open. Opening, it has t³ to go with t left.
    let left = (1.0 - 0.729_f32).cbrt();
    for tenths in 0..6 {
        let open = 1.0 - (left - tenths as f32 / 10.0).powi(3);
        let pose = solo.pool.get(solo.it).unwrap().pose();
        assert!(
            (pose.position.z - open).abs() < 1e-6 && (pose.rotation.z - 90.0 * open).abs() < 1e-4
        );
        solo.tick(100);
    }
}
