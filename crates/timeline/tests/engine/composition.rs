//! Overlap, nesting, labels, delays and loops that carry on.

use crate::support::*;
use motile_timeline::{Easing, Error, Motion, Node, Pool, Pose, State, Timeline, Vec3};
use proptest::prelude::*;
use std::time::Duration;

#[test]
fn overlapping_nodes_report_in_order_of_time_both_ways() {
    let mut solo = Solo::idle([
        rise(3000),
        rise(1000).with_previous(ms(500)),
        Node::event("bell").with_previous(ms(200)),
        rise(2300).with_previous(ms(0)),
        Node::event("end"),
    ]);
    solo.pool.set_ping_pong(solo.it, true).unwrap();
    solo.pool.set_loop_count(solo.it, 2).unwrap();
    solo.pool.play(solo.it).unwrap();
    assert_eq!(solo.tick(1000), "start 0> 1> 2> 'bell' 2< 3>");
    assert!((solo.z() - 1.8).abs() < 1e-6);
    assert_eq!(solo.tick(2000), "1< 0< 3< 4> 'end' 4< loop1 3> 0>");
    assert_eq!(solo.tick(3000), "1> 3< 2> 'bell' 2< 1< 0< finish");
}

#[test]
fn an_absolute_node_that_overlaps_still_ends_exactly_there() {
    let both = timeline([
        rise(3000),
        Node::move_to([0.1, 0.2, 0.3], ms(500), Easing::Linear).with_previous(ms(0)),
    ]);
    assert_eq!(both.sample(Pose::at([1544.5; 3]), ms(3000)).position, Vec3::new(0.1, 0.2, 0.3));
}

#[test]
fn a_nested_timeline_is_one_node_to_start_with_and_to_wait_for() {
    let sideways = |x| Node::move_by([x, 0.0, 0.0], ms(1000), Easing::Linear);
    let shake = timeline([sideways(1.0), sideways(-1.0)]);
    let outer = timeline([
        Node::nest(shake.clone()),
        rise(500).with_previous(ms(0)),
        Node::nest(shake.clone()),
    ]);
    assert_eq!((outer.len(), outer.duration()), (5, ms(4000)));
    let at = |millis| outer.sample(Pose::default(), ms(millis)).position.to_array();
    assert_eq!(
        [at(250), at(1500), at(3000)],
        [[0.25, 0.0, 0.25], [0.5, 0.0, 0.5], [1.0, 0.0, 0.5]]
    );
    assert!(timeline([Node::nest(shake)]).is_shared() && !outer.is_shared());
}

#[test]
fn limits_refuse_and_change_nothing() {
    let mut deep = timeline([rise(1)]);
    (0..16).for_each(|_| deep = timeline([Node::nest(deep.clone())]));
    let mut outer = timeline((0..1024).map(|_| rise(1).with_previous(ms(0))));
    let before = outer.clone();
    assert_eq!(outer.push(Node::nest(deep)), Err(Error::TooDeep));
    assert_eq!(outer.push(Node::nest(Timeline::new())), Err(Error::EmptyTimeline));
    assert_eq!(outer.push(rise(1).with_previous(ms(0))), Err(Error::TooManyOverlapping));
    assert_eq!(outer, before);

    let far = timeline([rise(1), Node::move_by([1e30; 3], ms(1), Easing::Linear)]);
    let mut twice = far.clone();
    assert!(matches!(twice.push(Node::nest(far.clone())), Err(Error::InvalidValue(_))));
    assert_eq!(twice, far);
}

#[test]
fn a_label_is_sought_and_is_no_event() {
    let mut solo = Solo::playing([rise(1000), Node::label("middle"), rise(1000)]);
    assert_eq!(solo.tick(1500), "start 0> 0< 1> 1< 2>");
    solo.pool.seek_label(solo.it, "middle").unwrap();
    assert_eq!(solo.z(), 1.0);
    assert_eq!(solo.pool.seek_label(solo.it, "top"), Err(Error::UnknownLabel("top".into())));
}

#[test]
fn a_delay_holds_the_start_and_survives_a_pause_and_a_change_of_speed() {
    let mut solo = Solo::idle([Node::event("go"), rise(1000)]);
    solo.pool.play_after(solo.it, ms(500)).unwrap();
    assert_eq!((solo.tick(200), solo.state(), solo.z()), ("start".into(), State::Playing, 0.0));
    assert_eq!(solo.pool.get(solo.it).unwrap().velocity_at(ms(200)), Vec3::ZERO);
    solo.pool.pause(solo.it).unwrap();
    solo.tick(9000);
    solo.pool.set_speed(solo.it, 2.0).unwrap();
    solo.pool.resume(solo.it).unwrap();
    assert_eq!(solo.tick(299), "resume");
    assert_eq!((solo.tick(101), solo.z()), ("0> 'go' 0< 1>".into(), 0.2));
    assert!((solo.pool.moved().next().unwrap().1.position.z - 0.2).abs() < 1e-6);
}

#[test]
fn a_jump_at_time_0_waits_for_the_delay() {
    let jump = Node::move_by([0.0, 0.0, 5.0], ms(0), Easing::Linear);
    for nodes in [vec![jump.clone()], vec![jump, rise(1000).with_previous(ms(0))]] {
        let mut solo = Solo::idle(nodes);
        solo.pool.play_after(solo.it, ms(2000)).unwrap();
        let animator = solo.pool.get(solo.it).unwrap();
        assert_eq!([0, 1999, 2000].map(|at| animator.pose_at(ms(at)).position.z), [0.0, 0.0, 5.0]);
        assert_eq!(animator.corner_after(ms(0)), Some(ms(2000)));
        solo.tick(1000);
        assert_eq!(solo.pool.moved().next().unwrap().1.position.z, 0.0);
        solo.pool.pause(solo.it).unwrap();
        assert_eq!((solo.tick(5000).as_str(), solo.z()), ("pause", 0.0));
        solo.pool.resume(solo.it).unwrap();
        solo.tick(1000);
        assert_eq!((solo.z(), solo.pool.moved().next().unwrap().1.position.z), (5.0, 5.0));
    }
}

#[test]
fn a_jump_that_is_added_at_the_end_counts_only_once_it_is_played() {
    type Call = fn(&mut Solo);
    let ways_to_stand_at_the_end: [Call; 3] = [
        |solo| drop(solo.tick(2000)),
        |solo| solo.pool.pause(solo.it).and(solo.pool.seek(solo.it, ms(1000))).unwrap(),
        |solo| solo.pool.seek(solo.it, ms(1000)).and(solo.pool.stop(solo.it)).unwrap(),
    ];
    for stand in ways_to_stand_at_the_end {
        for first in [rise(1000), rise(1000).at_speed(1.0)] {
            let mut solo = Solo::playing([first]);
            stand(&mut solo);
            for node in [Node::set_position([0.0, 0.0, 7.0]), Node::set_position([0.0, 0.0, 9.0])] {
                solo.pool.push(solo.it, node).unwrap();
                solo.tick(100);
                assert_eq!((solo.z(), solo.pool.moved().next().unwrap().1.position.z), (1.0, 1.0));
            }
            assert_eq!(solo.pool.play_forward(solo.it), Ok(true));
            assert!(solo.tick(1).ends_with(" 1> 1< 2> 2< finish"));
            assert_eq!(solo.z(), 9.0);
        }
    }
}

fn carrying_on(nodes: impl IntoIterator<Item = Node>, count: u32) -> Solo {
    let mut solo = Solo::playing(nodes);
    solo.pool.set_loop_count(solo.it, count).unwrap();
    solo.pool.set_carry_on(solo.it, true).unwrap();
    solo
}

#[test]
fn a_loop_that_carries_on_can_be_sought_reversed_and_started_over() {
    let mut solo = carrying_on([rise(1000)], 3);
    solo.tick(2250);
    assert_eq!(solo.z(), 2.25);
    solo.pool.seek(solo.it, ms(500)).unwrap();
    assert_eq!(solo.z(), 2.5);
    solo.tick(9000);
    assert_eq!((solo.z(), solo.state()), (3.0, State::Idle));
    solo.pool.reverse(solo.it).unwrap();
    solo.tick(1500);
    assert_eq!(solo.z(), 1.5);
    solo.pool.stop(solo.it).unwrap();
    assert_eq!(solo.z(), 1.5);
    solo.pool.play(solo.it).unwrap();
    assert_eq!(solo.z(), 0.0);
}

#[test]
fn a_hand_that_ticks_for_a_year_keeps_its_angle() {
    let mut solo = carrying_on(
        [Node::rotate_by([0.0, 0.0, 7.0], ms(0), Easing::Linear), Node::wait(ms(10))],
        0,
    );
    let passes: u64 = 365 * 24 * 3600 * 100;
    solo.pool.tick(Duration::from_millis(10 * passes + 5));
    let angle = solo.pool.get(solo.it).unwrap().pose().rotation.z;
    assert_eq!(angle % 360.0, (7 * (passes + 1) % 360) as f32);
}

#[test]
fn an_opening_jump_is_not_carried_on() {
    let mut solo = carrying_on([Node::set_position([0.0, 0.0, 50.0]), rise(1000)], 0);
    solo.tick(2500);
    assert_eq!(solo.z(), 52.5);
}

#[test]
fn a_node_that_is_added_to_a_loop_counts_only_in_the_passes_to_come() {
    let mut solo = carrying_on([rise(1000)], 0);
    solo.tick(10_500);
    solo.pool.push(solo.it, rise(3000)).unwrap();
    assert_eq!(solo.z(), 10.5);
    solo.tick(9000);
    solo.pool.push(solo.it, rise(2000)).unwrap();
    assert_eq!(solo.z(), 19.5);
    solo.tick(20_000);
    assert_eq!(solo.z(), 39.5);
    solo.pool.stop(solo.it).and(solo.pool.play(solo.it)).unwrap();
    assert_eq!(solo.z(), 0.0);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_node_that_is_added_moves_the_object(
        (first, added) in (any_rich_node(), prop::collection::vec((any_rich_node(), 0..9000_u64, 0..4), 1..5)),
        count in 0..4_u32,
    ) {
        let mut solo = carrying_on([first], count);
        for (node, millis, call) in added {
            solo.tick(millis);
            // Refusals are part of the mix.
            let _ = [Pool::pause, Pool::stop, Pool::reverse].get(call as usize).map(|call| call(&mut solo.pool, solo.it));
            let before = solo.pool.get(solo.it).unwrap().pose();
            // Nested, it waits for the others. One that overlaps may have begun long ago.
            solo.pool.push(solo.it, Node::nest(timeline([node]))).unwrap();
            let after = solo.pool.get(solo.it).unwrap().pose();
            prop_assert!(matrix(after).abs_diff_eq(matrix(before), MATRIX_ROUNDING), "{after:?} is not {before:?}");
        }
    }

    #[test]
    fn carrying_on_is_the_nodes_written_out_again(
        (change, axis, degrees) in (any_pose(3.0, 100.0), any_axis(), -200.0..200.0_f32),
        origin in any_pose(10.0, 180.0),
        (is_rigid, millis) in (any::<bool>(), 0..12_000_u64),
    ) {
        let nodes = if is_rigid {
            vec![
                Node::move_local(change.position, ms(400), Easing::OutQuad),
                Node::hinge(change.rotation / 50.0, axis, degrees, ms(600), Easing::InSine),
            ]
        } else {
            vec![Node::transform_by(change, ms(1000), Easing::InOutCubic)]
        };
        let written_out = timeline(nodes.iter().cycle().take(12 * nodes.len()).cloned());
        let mut solo = carrying_on(nodes, 12);
        solo.pool.set_origin(solo.it, origin).unwrap();
        solo.tick(millis);
        let (got, expected) = (solo.pool.get(solo.it).unwrap().pose(), written_out.sample(origin, ms(millis)));
        prop_assert!(matrix(got).abs_diff_eq(matrix(expected), MATRIX_ROUNDING), "{got:?} is not {expected:?}");
    }
}
