use crate::support::*;
use motile_timeline::{EventKind, Node, State};

fn with_bell() -> Solo {
    Solo::playing([rise(100), Node::event("bell"), rise(100)])
}

#[test]
fn events_come_in_order_with_their_own_times() {
    assert_eq!(with_bell().tick(999), "start 0> 0< 1> 'bell' 1< 2> 2< finish");
    let times: Vec<_> = with_bell().pool.tick(ms(999)).map(|event| event.time).collect();
    assert_eq!(times, [0, 0, 100, 100, 100, 100, 100, 200, 200].map(ms));
}

#[test]
fn a_pause_loses_and_repeats_nothing() {
    let mut solo = with_bell();
    solo.pool.pause(solo.it).unwrap();
    assert_eq!(solo.tick(500), "start pause");
    solo.pool.play(solo.it).unwrap();
    assert_eq!(solo.tick(100), "resume 0> 0< 1> 'bell' 1< 2>");
    solo.pool.pause(solo.it).unwrap();
    solo.pool.resume(solo.it).unwrap();
    assert_eq!(solo.tick(100), "pause resume 2< finish");
    assert_eq!(solo.tick(100), "");
}

#[test]
fn only_a_stop_call_reports_stop() {
    let mut solo = with_bell();
    solo.tick(50);
    solo.pool.reset(solo.it).unwrap();
    solo.pool.play(solo.it).unwrap();
    solo.pool.stop(solo.it).unwrap();
    assert_eq!(solo.tick(500), "start stop");
}

#[test]
fn a_seek_fires_nothing() {
    let mut solo = with_bell();
    solo.tick(50);
    for millis in [150, 20, 100] {
        solo.pool.seek(solo.it, ms(millis)).unwrap();
        assert_eq!((solo.tick(1).as_str(), solo.time()), ("", ms(millis + 1)));
    }
    solo.pool.seek(solo.it, ms(0)).unwrap();
    assert_eq!(solo.tick(1), "0>");
}

#[test]
fn a_seek_to_the_end_of_a_loop_shows_the_end_until_the_next_tick() {
    let mut solo = Solo::playing([rise(1000)]);
    solo.pool.set_looping(solo.it, true).unwrap();
    solo.tick(1);
    solo.pool.seek(solo.it, ms(1000)).unwrap();
    assert_eq!(solo.z(), 1.0);
    assert_eq!((solo.tick(250).as_str(), solo.z()), ("loop1 0>", 0.25));
}

#[test]
fn a_loop_count_is_passes_in_all() {
    let mut solo = Solo::playing([rise(100)]);
    solo.pool.set_loop_count(solo.it, 3).unwrap();
    assert_eq!(solo.tick(9999), "start 0> 0< loop1 0> 0< loop2 0> 0< finish");
    solo.pool.play(solo.it).unwrap();
    assert_eq!(solo.tick(150), "start 0> 0< loop1 0>");
    solo.pool.set_looping(solo.it, false).unwrap();
    assert_eq!(solo.tick(9999), "0< finish");
}

#[test]
fn ping_pong_runs_back_and_fires_once_at_each_turn() {
    let mut solo = Solo::playing([Node::event("low"), rise(100), rise(100), Node::event("high")]);
    solo.pool.set_ping_pong(solo.it, true).unwrap();
    solo.pool.set_loop_count(solo.it, 3).unwrap();
    assert_eq!(solo.tick(200), "start 0> 'low' 0< 1> 1< 2> 2< 3> 'high' 3< loop1 2>");
    assert_eq!(solo.tick(200), "2< 1> 1< 0> 'low' 0< loop2 1>");
    assert_eq!(solo.tick(999), "1< 2> 2< 3> 'high' 3< finish");
}

#[test]
fn reverse_turns_back_and_finishes_at_time_0() {
    let mut solo = with_bell();
    solo.tick(150);
    solo.pool.reverse(solo.it).unwrap();
    assert_eq!(solo.tick(999), "2< 1> 'bell' 1< 0> 0< finish");
    assert_eq!((solo.state(), solo.z()), (State::Idle, 0.0));

    solo.pool.play(solo.it).unwrap();
    solo.tick(999);
    solo.pool.reverse(solo.it).unwrap();
    assert_eq!((solo.tick(50).as_str(), solo.time()), ("start 2>", ms(150)));
}

#[test]
fn a_reversed_loop_goes_on_backward() {
    let mut solo = Solo::playing([rise(1000)]);
    solo.pool.set_looping(solo.it, true).unwrap();
    solo.tick(250);
    solo.pool.reverse(solo.it).unwrap();
    assert_eq!((solo.tick(500).as_str(), solo.z()), ("0< loop1 0>", 0.75));
}

#[test]
fn a_timeline_of_no_length_plays_once() {
    let mut solo = Solo::playing([Node::event("now")]);
    solo.pool.set_ping_pong(solo.it, true).unwrap();
    solo.pool.set_looping(solo.it, true).unwrap();
    assert_eq!(solo.state(), State::Playing);
    assert_eq!(solo.tick(0), "start 0> 'now' 0< finish");
}

#[test]
fn only_whole_passes_beyond_64_are_dropped() {
    let loops = |millis, every_pass| {
        let mut solo = Solo::playing([rise(10)]);
        solo.pool.set_looping(solo.it, true).unwrap();
        solo.tick(5);
        let events = solo.pool.tick(ms(millis));
        let events = if every_pass { events.every_pass() } else { events };
        events
            .filter_map(|event| if let EventKind::Loop(n) = event.kind { Some(n) } else { None })
            .collect::<Vec<_>>()
    };
    assert_eq!(loops(650, false), Vec::from_iter(1..=65));
    assert_eq!(loops(1000, false), Vec::from_iter([1].into_iter().chain(37..=100)));
    assert_eq!(loops(1000, true), Vec::from_iter(1..=100));
}
