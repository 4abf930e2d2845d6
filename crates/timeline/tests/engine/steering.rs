//! Heading for an end, and steering at an event.

use crate::support::*;
use motile_timeline::{Direction, Error, Event, EventKind, Node, Pool, Pose, State};
use proptest::prelude::*;

fn bell() -> Node {
    Node::event("bell")
}

fn rung() -> EventKind {
    EventKind::Named("bell".into())
}

impl Solo {
    /// Ticks, and returns to the first event of this kind.
    fn back_at(&mut self, millis: u64, kind: EventKind) -> Event {
        let event = self.pool.tick(ms(millis)).find(|it| it.kind == kind).unwrap();
        self.pool.return_to(&event).unwrap();
        event
    }

    fn direction(&self) -> Direction {
        self.pool.get(self.it).unwrap().direction()
    }
}

#[test]
fn an_event_has_the_direction_in_which_it_was_crossed() {
    use Direction::{Backward, Forward};
    let mut solo = Solo::playing([rise(100), bell(), rise(100)]);
    solo.pool.set_ping_pong(solo.it, true).unwrap();
    let is_wanted = |it: &Event| matches!(it.kind, EventKind::Named(_) | EventKind::Loop(_));
    let directions: Vec<_> =
        solo.pool.tick(ms(650)).filter(is_wanted).map(|it| it.direction).collect();
    assert_eq!(directions, [Forward, Forward, Backward, Backward, Forward, Forward]);
    assert_eq!(solo.direction(), Backward);
    solo.pool.pause(solo.it).unwrap();
    assert_eq!(solo.pool.tick(ms(1)).next().unwrap().direction, Backward);
}

#[test]
fn a_reversal_at_an_event_does_not_cross_it_again() {
    let stops = [(EventKind::NodeFinish(1), ""), (rung(), "1< ")];
    for (kind, rest) in stops {
        let mut solo = Solo::playing([rise(1000), bell(), rise(1000)]);
        solo.back_at(5000, kind);
        assert_eq!((solo.state(), solo.z()), (State::Playing, 1.0));
        solo.pool.reverse(solo.it).unwrap();
        assert_eq!((solo.tick(250), solo.z()), (format!("{rest}0>"), 0.75));
    }
}

#[test]
fn it_turns_at_an_event_at_either_end_whether_or_not_it_repeats() {
    for (looping, ping_pong) in [(false, false), (true, false), (false, true)] {
        let mut solo = Solo::playing([bell(), rise(1000), bell()]);
        solo.pool.set_looping(solo.it, looping).unwrap();
        solo.pool.set_ping_pong(solo.it, ping_pong).unwrap();
        solo.tick(250);
        for (z, told) in [(1.0_f32, "2< 1>"), (0.0, "0< 1>"), (1.0, "2< 1>")] {
            solo.back_at(1400, rung());
            assert_eq!(solo.z(), z);
            solo.pool.reverse(solo.it).unwrap();
            assert_eq!((solo.tick(250).as_str(), solo.z()), (told, (z - 0.25).abs()));
        }
    }
}

#[test]
fn a_reversal_between_passes_goes_back_into_the_last_one() {
    for (ping_pong, carries_on, z) in
        [(false, false, 0.75), (false, true, 1.75), (true, false, 0.25)]
    {
        let mut solo = Solo::playing([rise(1000)]);
        solo.pool.set_looping(solo.it, true).unwrap();
        solo.pool.set_ping_pong(solo.it, ping_pong).unwrap();
        solo.pool.set_carry_on(solo.it, carries_on).unwrap();
        solo.back_at(4500, EventKind::Loop(2));
        assert_eq!(solo.z(), if carries_on { 2.0 } else { 0.0 });
        solo.pool.reverse(solo.it).unwrap();
        assert_eq!((solo.tick(250).as_str(), solo.z()), ("0>", z));
    }
}

#[test]
fn it_stands_between_the_jumps_of_one_instant() {
    let jump = |z| Node::set_position([0.0, 0.0, z]);
    let plain = [rise(1000), jump(5.0), bell(), jump(9.0), rise(1000)];
    let compound = plain.clone().map(|it| if it == rise(1000) { it.at_speed(1.0) } else { it });
    for nodes in [plain, compound] {
        let mut solo = Solo::playing(nodes);
        solo.back_at(1500, rung());
        solo.pool.stop(solo.it).unwrap();
        assert_eq!((solo.tick(100).as_str(), solo.z()), ("stop", 5.0));
        assert_eq!(solo.pool.moved().next().unwrap().1.position.z, 5.0);
        solo.pool.play_forward(solo.it).unwrap();
        assert_eq!((solo.tick(500).as_str(), solo.z()), ("start 2< 3> 3< 4>", 9.5));
    }
}

#[test]
fn a_stale_event_is_refused_and_changes_nothing() {
    type Call = fn(&mut Solo);
    let calls: [Call; 6] = [
        |solo| drop(solo.tick(1)),
        |solo| solo.pool.pause(solo.it).unwrap(),
        |solo| solo.pool.reverse(solo.it).unwrap(),
        |solo| solo.pool.seek(solo.it, ms(1700)).unwrap(),
        |solo| solo.pool.set_timeline(solo.it, timeline([])).unwrap(),
        |solo| solo.pool.retarget(solo.it, [0.0; 3], None, ms(9)).unwrap(),
    ];
    for call in calls {
        let mut solo = Solo::playing([rise(1000), bell(), rise(1000)]);
        let events: Vec<_> = solo.pool.tick(ms(1500)).collect();
        assert_eq!(solo.pool.return_to(&events[0]), Err(Error::StaleEvent), "a start");
        call(&mut solo);
        let before = (solo.time(), solo.state(), solo.direction());
        for event in &events {
            assert_eq!(solo.pool.return_to(event), Err(Error::StaleEvent));
        }
        assert_eq!((solo.time(), solo.state(), solo.direction()), before);
    }
}

#[test]
fn settings_and_new_nodes_leave_an_event_fresh() {
    let mut solo = Solo::playing([rise(1000), bell()]);
    let event = solo.pool.tick(ms(1500)).find(|it| it.kind == rung()).unwrap();
    solo.pool.set_speed(solo.it, 0.5).unwrap();
    solo.pool.push(solo.it, rise(1000)).unwrap();
    solo.tick(0);
    solo.pool.return_to(&event).unwrap();
    assert_eq!((solo.tick(500).as_str(), solo.z()), ("1< 2>", 1.25));
}

#[test]
fn a_door_heads_for_either_end_from_any_state() {
    type Call = fn(&mut Solo);
    // How it came to be a quarter open, and what is told on going forward and backward.
    let states: [(Call, [Option<&str>; 2]); 5] = [
        (|_| (), [None, Some("")]),
        (|solo| solo.pool.reverse(solo.it).unwrap(), [Some(""), None]),
        (|solo| solo.pool.pause(solo.it).unwrap(), [Some("resume"); 2]),
        (|solo| solo.pool.stop(solo.it).unwrap(), [Some("start"); 2]),
        (
            |solo| {
                solo.pool.reset(solo.it).unwrap();
                solo.pool.seek(solo.it, ms(250)).unwrap();
            },
            [Some("start"); 2],
        ),
    ];
    let ways = [(Pool::play_forward as fn(&mut Pool, _) -> _, 1.0), (Pool::play_backward, 0.0)];
    for (prepare, told) in states {
        for ((head, end), told) in ways.into_iter().zip(told) {
            let mut solo = Solo::playing([rise(1000), bell()]);
            solo.tick(250);
            prepare(&mut solo);
            solo.tick(0);
            assert_eq!(head(&mut solo.pool, solo.it), Ok(told.is_some()));
            assert_eq!((solo.tick(0).as_str(), solo.z()), (told.unwrap_or(""), 0.25));
            assert!(solo.tick(750).ends_with("finish"));
            assert_eq!(head(&mut solo.pool, solo.it), Ok(false));
            assert_eq!((solo.tick(750).as_str(), solo.z()), ("", end));
        }
    }
}

#[test]
fn heading_back_in_a_delay_makes_no_jump() {
    let mut solo = Solo::idle([Node::set_position([0.0, 0.0, 5.0]), rise(1000)]);
    assert_eq!(solo.pool.play_backward(solo.it), Ok(false));
    solo.pool.play_after(solo.it, ms(500)).unwrap();
    assert_eq!(solo.pool.play_forward(solo.it), Ok(false));
    assert_eq!(solo.pool.play_backward(solo.it), Ok(true));
    assert_eq!((solo.tick(900).as_str(), solo.z()), ("start finish", 0.0));
    assert_eq!(solo.pool.play_backward(solo.it), Ok(false));
    assert_eq!(solo.pool.play_forward(solo.it), Ok(true));
    assert_eq!((solo.tick(500).as_str(), solo.z()), ("start 0> 0< 1>", 5.5));
}

#[test]
fn a_timeline_of_no_length_has_two_ends_and_an_empty_one_none() {
    let mut solo = Solo::idle([]);
    assert_eq!(solo.pool.play_forward(solo.it), Err(Error::EmptyTimeline));
    solo.pool.push(solo.it, bell()).unwrap();
    for head in [Pool::play_forward, Pool::play_backward, Pool::play_forward] {
        assert_eq!(head(&mut solo.pool, solo.it), Ok(true));
        assert_eq!(solo.tick(1), "start 0> 'bell' 0< finish");
        assert_eq!(head(&mut solo.pool, solo.it), Ok(false));
    }
}

#[test]
fn heading_for_an_end_leaves_a_loop_and_its_laps_as_they_are() {
    let mut solo = Solo::playing([rise(1000)]);
    solo.pool.set_looping(solo.it, true).unwrap();
    solo.pool.set_carry_on(solo.it, true).unwrap();
    solo.tick(2250);
    solo.pool.stop(solo.it).unwrap();
    solo.pool.play_backward(solo.it).unwrap();
    assert_eq!((solo.tick(500).as_str(), solo.z()), ("stop start 0< loop1 0>", 1.75));
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_pause_at_any_event_loses_and_repeats_none_and_keeps_the_pose(
        nodes in any_rich_timeline(),
        (count, ping_pong, carries_on) in (1..5_u32, any::<bool>(), any::<bool>()),
        (reversed_at, pick) in (prop::option::of(0..4000_u64), any::<prop::sample::Index>()),
    ) {
        let mut pool = Pool::new();
        let it = pool.insert(Pose::default(), nodes).unwrap();
        pool.set_loop_count(it, count).unwrap();
        pool.set_ping_pong(it, ping_pong).unwrap();
        pool.set_carry_on(it, carries_on).unwrap();
        pool.play(it).unwrap();
        if let Some(millis) = reversed_at {
            pool.tick(ms(millis));
            pool.reverse(it).unwrap();
        }
        let (mut unbroken, long) = (pool.clone(), ms(1_000_000));
        let is_crossed = |it: &Event| !matches!(it.kind, EventKind::Start | EventKind::Pause | EventKind::Resume);
        let events: Vec<_> = pool.tick(long).filter(is_crossed).collect();
        prop_assume!(events.len() > 1);
        let (told, rest) = events.split_at(1 + pick.index(events.len() - 1));
        let event = told.last().unwrap();
        pool.return_to(event).unwrap();
        pool.pause(it).unwrap();
        pool.tick(long);
        pool.resume(it).unwrap();

        let delay = pool.clock() - event.time;
        let later = ms(1);
        unbroken.tick(event.time + later - unbroken.clock());
        let mut again: Vec<_> = pool.tick(later).filter(is_crossed).collect();
        prop_assert_eq!(pool.get(it).unwrap().pose(), unbroken.get(it).unwrap().pose());
        again.extend(pool.tick(long));
        again.iter_mut().for_each(|it| it.time -= delay);
        prop_assert_eq!(again, rest);
    }
}
