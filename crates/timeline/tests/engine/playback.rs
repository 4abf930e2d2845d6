use crate::support::*;
use motile_timeline::{Error, EventKind, Handle, Node, Pool, Pose, State, Timeline};
use std::time::Duration;

const YEAR: Duration = Duration::from_secs(365 * 86_400);

#[test]
fn calls_in_the_wrong_state_are_refused() {
    let Solo { mut pool, it } = Solo::idle([]);
    assert_eq!(pool.play(it), Err(Error::EmptyTimeline));
    assert_eq!(pool.reverse(it), Err(Error::EmptyTimeline));
    pool.push(it, rise(1000)).unwrap();
    assert_eq!([pool.pause(it), pool.stop(it)], [Err(Error::NotPlaying), Err(Error::NotPlaying)]);
    pool.play(it).unwrap();
    assert_eq!(
        [pool.play(it), pool.resume(it)],
        [Err(Error::AlreadyPlaying), Err(Error::NotPaused)]
    );
    assert!(matches!(pool.seek(it, ms(1001)), Err(Error::SeekPastEnd { .. })));
    for speed in [-1.0, f64::NAN, f64::INFINITY] {
        assert!(matches!(pool.set_speed(it, speed), Err(Error::InvalidSpeed(_))));
    }
}

#[test]
fn a_stale_handle_never_reaches_the_next_animator() {
    let Solo { mut pool, it } = Solo::playing([rise(1000)]);
    pool.remove(it).unwrap();
    let next = pool.insert(Pose::default(), Timeline::new()).unwrap();
    for stale in [it, Handle::default()] {
        assert_eq!(
            [pool.play(stale), pool.remove(stale)],
            [Err(Error::StaleHandle), Err(Error::StaleHandle)]
        );
    }
    assert!(pool.get(next).is_ok());
    assert_eq!(pool.tick(ms(1)).count(), 0);
}

#[test]
fn stop_stays_and_the_next_play_starts_over_unless_sought() {
    let mut solo = Solo::playing([rise(1000)]);
    solo.tick(250);
    solo.pool.stop(solo.it).unwrap();
    solo.tick(250);
    assert_eq!((solo.state(), solo.z()), (State::Idle, 0.25));
    solo.pool.play(solo.it).unwrap();
    assert_eq!(solo.z(), 0.0);
    solo.tick(2000);
    assert_eq!((solo.state(), solo.time(), solo.z()), (State::Idle, ms(1000), 1.0));
    solo.pool.seek(solo.it, ms(500)).unwrap();
    solo.pool.play(solo.it).unwrap();
    solo.tick(250);
    assert_eq!(solo.z(), 0.75);
}

#[test]
fn reset_goes_to_the_origin_even_past_a_jump_at_time_0() {
    let mut solo = Solo::playing([Node::set_position([0.0, 0.0, 9.0]), rise(1000)]);
    assert_eq!(solo.z(), 9.0);
    solo.tick(500);
    solo.pool.reset(solo.it).unwrap();
    assert_eq!((solo.state(), solo.time(), solo.z()), (State::Idle, ms(0), 0.0));
}

#[test]
fn a_new_timeline_leaves_it_idle_with_its_settings() {
    let mut solo = Solo::playing([rise(1000)]);
    solo.pool.set_speed(solo.it, 2.0).unwrap();
    solo.pool.set_looping(solo.it, true).unwrap();
    solo.tick(100);
    solo.pool.set_timeline(solo.it, timeline([rise(2000)])).unwrap();
    assert_eq!((solo.tick(100).as_str(), solo.state(), solo.time()), ("", State::Idle, ms(0)));
    solo.pool.play(solo.it).unwrap();
    solo.tick(1250);
    assert_eq!(solo.z(), 0.5);
}

#[test]
fn a_change_of_speed_never_jumps() {
    let mut solo = Solo::playing([rise(4000)]);
    let mut expected = 0.0;
    for speed in [1.0, 0.0, 0.25, 2.0] {
        solo.pool.set_speed(solo.it, speed).unwrap();
        assert_eq!(solo.z(), expected);
        solo.tick(1000);
        expected += speed as f32;
    }
    assert_eq!(solo.z(), 3.25);
}

#[test]
fn a_decimal_speed_finishes_on_the_dot() {
    for (speed, millis) in [(0.3, 10_000), (0.1, 30_000), (0.5, 6_000), (1.2, 2_500)] {
        let mut solo = Solo::playing([rise(3000)]);
        solo.pool.set_speed(solo.it, speed).unwrap();
        assert_eq!(solo.pool.get(solo.it).unwrap().finish_time(), Some(ms(millis)));
        assert_eq!(solo.pool.tick(ms(millis)).last().unwrap().time, ms(millis));
        assert_eq!(solo.state(), State::Idle);
    }
}

#[test]
fn a_node_added_in_play_lengthens_the_pass() {
    let mut solo = Solo::playing([rise(1000)]);
    solo.pool.set_looping(solo.it, true).unwrap();
    solo.tick(2500);
    solo.pool.push(solo.it, rise(1000)).unwrap();
    assert_eq!((solo.tick(1000).as_str(), solo.z()), ("0< 1>", 1.5));
    assert_eq!(solo.tick(500), "1< loop3 0>");
}

#[test]
fn there_and_back_ends_at_the_start_wherever_it_is_reversed() {
    // The count, when it is reversed, whether it is stopped first, and the time left to play.
    for (count, reversed_at, is_stopped, left) in [
        (2, 250, false, 250),
        (2, 1250, false, 1250),
        (2, 1250, true, 750),
        (2, 2500, false, 0),
        (4, 250, false, 2250),
        (4, 1250, false, 1250),
        (4, 3250, false, 1250),
    ] {
        let mut solo = Solo::playing([rise(1000)]);
        solo.pool.set_ping_pong(solo.it, true).unwrap();
        solo.pool.set_loop_count(solo.it, count).unwrap();
        solo.tick(reversed_at);
        if is_stopped {
            solo.pool.stop(solo.it).unwrap();
        }
        solo.pool.reverse(solo.it).unwrap();
        let mut finishes = Vec::new();
        for _ in 0..40 {
            let events = solo.pool.tick(ms(100));
            finishes.extend(events.filter(|it| it.kind == EventKind::Finish).map(|it| it.time));
            // Any call moves the anchor, which must not move the end.
            solo.pool.set_ping_pong(solo.it, true).unwrap();
        }
        assert_eq!((finishes, solo.z()), (vec![ms(reversed_at + left)], 0.0), "{count} passes");
    }
}

#[test]
fn the_phase_is_right_after_a_year_at_any_tick_rate() {
    for tick in [YEAR, Duration::new(317, 123_456_789)] {
        let mut solo = Solo::playing([rise(7001)]);
        solo.pool.set_looping(solo.it, true).unwrap();
        solo.pool.set_speed(solo.it, 0.75).unwrap();
        while solo.pool.clock() < YEAR {
            solo.pool.tick(tick.min(YEAR - solo.pool.clock()));
        }
        assert_eq!(solo.time(), ms(365 * 86_400 * 750 % 7001));
    }
}

#[test]
fn extremes_saturate() {
    for speed in [0.0, 5e-324, 1e-19, 1.0, 1e18, f64::MAX] {
        for nodes in [
            vec![rise(1)],
            vec![Node::wait(Duration::from_nanos(1))],
            vec![Node::wait(Duration::MAX), rise(1)],
        ] {
            for ping_pong in [false, true] {
                let mut solo = Solo::playing(nodes.clone());
                solo.pool.set_ping_pong(solo.it, ping_pong).unwrap();
                solo.pool.set_speed(solo.it, speed).unwrap();
                for step in [ms(1), YEAR, Duration::MAX, ms(1)] {
                    assert!(solo.pool.tick(step).take(1000).count() < 1000);
                    assert!(solo.pool.moved().all(|(_, pose)| pose.position.is_finite()));
                    assert!(solo.pool.get(solo.it).unwrap().velocity_at(step).is_finite());
                }
                assert_eq!(solo.pool.clock(), Duration::from_nanos(u64::MAX));
            }
        }
    }
}

#[test]
fn a_playhead_that_has_saturated_has_no_velocity() {
    let mut solo = Solo::playing([rise(700)]);
    solo.pool.set_looping(solo.it, true).unwrap();
    solo.pool.set_speed(solo.it, 1000.0).unwrap();
    let animator = solo.pool.get(solo.it).unwrap();
    assert_eq!([YEAR / 2, YEAR].map(|time| animator.velocity_at(time).z), [1000.0, 0.0]);
}

#[test]
fn a_tick_writes_only_what_moved_and_the_last_pose_once() {
    let mut pool = Pool::new();
    let handles = [500, 1000, 1000]
        .map(|millis| pool.insert(Pose::default(), timeline([rise(millis)])).unwrap());
    let [short, long, idle] = handles;
    pool.play(short).unwrap();
    pool.play(long).unwrap();
    let moved_in = |pool: &mut Pool, millis| {
        pool.tick(ms(millis));
        let mut moved: Vec<_> =
            pool.moved().map(|(it, pose)| (it, (pose.position.z * 100.0).round())).collect();
        moved.sort_by_key(|&(it, _)| it);
        moved
    };
    assert_eq!(moved_in(&mut pool, 600), [(short, 50.0), (long, 60.0)]);
    assert_eq!(moved_in(&mut pool, 100), [(long, 70.0)]);
    pool.seek(idle, ms(200)).unwrap();
    assert_eq!(moved_in(&mut pool, 900), [(long, 100.0), (idle, 20.0)]);
    assert_eq!(moved_in(&mut pool, 100), []);
}
