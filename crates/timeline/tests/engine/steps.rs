//! One long step is the same as many short ones, whatever calls come between.

use crate::support::*;
use motile_timeline::{Error, Event, EventKind, Handle, Node, Pool, Pose, State};
use proptest::prelude::*;
use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

#[derive(Clone, Debug)]
enum Call {
    Play,
    Pause,
    Stop,
    Reset,
    Reverse,
    Remove,
    Seek(u64),
    Speed(f64),
    Count(u32),
    PingPong(bool),
    Push(Node),
    PlayAfter(u64),
    CarryOn(bool),
    Retarget(Pose),
    Origin(Pose),
    Attach(usize),
    Detach,
    Forward,
    Backward,
    EaseBack(bool),
    Trail(usize, f32),
}

impl Call {
    fn apply(&self, pool: &mut Pool, it: Handle, all: &[Handle]) -> Result<(), Error> {
        match self {
            Self::Play => pool.play(it),
            Self::Pause => pool.pause(it),
            Self::Stop => pool.stop(it),
            Self::Reset => pool.reset(it),
            Self::Reverse => pool.reverse(it),
            Self::Remove => pool.remove(it),
            Self::Seek(millis) => pool.seek(it, ms(*millis)),
            Self::Speed(speed) => pool.set_speed(it, *speed),
            Self::Count(count) => pool.set_loop_count(it, *count),
            Self::PingPong(on) => pool.set_ping_pong(it, *on),
            Self::Push(node) => pool.push(it, node.clone()),
            Self::PlayAfter(millis) => pool.play_after(it, ms(*millis)),
            Self::CarryOn(on) => pool.set_carry_on(it, *on),
            Self::Retarget(to) => pool.retarget(it, to.position, Some(to.rotation), ms(700)),
            Self::Origin(pose) => pool.set_origin(it, *pose),
            Self::Attach(group) => pool.attach(it, all[*group]),
            Self::Detach => pool.detach(it),
            Self::EaseBack(on) => pool.set_ease_back(it, *on),
            Self::Trail(leader, metres) => pool.trail(it, all[*leader], *metres),
            Self::Forward => pool.play_forward(it).map(drop),
            Self::Backward => pool.play_backward(it).map(drop),
        }
    }
}

fn any_call() -> impl Strategy<Value = Call> {
    prop_oneof![
        6 => Just(Call::Play),
        8 => prop::sample::select(vec![Call::Pause, Call::Stop, Call::Reset, Call::Reverse, Call::Reverse, Call::Remove]),
        3 => (0..20_u64).prop_map(|n| Call::Seek(100 * n)),
        3 => prop_oneof![Just(0.0), Just(0.5), 0.0..5.0].prop_map(Call::Speed),
        4 => (0..4_u32).prop_map(Call::Count),
        3 => any::<bool>().prop_map(Call::PingPong),
        3 => any_rich_node().prop_map(Call::Push),
        3 => (0..20_u64).prop_map(|n| Call::PlayAfter(100 * n)),
        2 => any::<bool>().prop_map(Call::CarryOn),
        1 => any_pose(9.0, 90.0).prop_map(Call::Retarget),
        1 => any_pose(9.0, 90.0).prop_map(Call::Origin),
        4 => (0..3_usize).prop_map(Call::Attach),
        1 => Just(Call::Detach),
        3 => any::<bool>().prop_map(Call::EaseBack),
        3 => (0..3_usize, 0.0..9.0_f32).prop_map(|(leader, metres)| Call::Trail(leader, metres)),
        3 => prop::sample::select(vec![Call::Forward, Call::Backward]),
    ]
}

fn snapshot(pool: &Pool, it: Handle) -> Result<(Pose, Duration, State), Error> {
    pool.get(it).map(|animator| (animator.pose(), animator.time(), animator.state()))
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn the_length_of_a_step_does_not_matter(
        timelines in prop::collection::vec(any_rich_timeline(), 3),
        script in prop::collection::vec((0..3_usize, any_call(), 0..30_u64, 1_000_000..400_000_000_u64), 1..30),
    ) {
        let mut pools = [Pool::new(), Pool::new()];
        let mut handles = Vec::new();
        for pool in &mut pools {
            handles = timelines.iter().map(|it| pool.insert(Pose::default(), it.clone()).unwrap()).collect();
            handles.iter().for_each(|&it| pool.play(it).unwrap());
        }
        let [long, short] = &mut pools;
        let mut started = BTreeSet::new();
        for (index, call, tenths, short_nanos) in script {
            prop_assert_eq!(call.apply(long, handles[index], &handles), call.apply(short, handles[index], &handles));
            let expected: Vec<Event> = long.tick(ms(100 * tenths)).every_pass().collect();
            let mut events: Vec<Event> = short.tick(Duration::ZERO).collect();
            while short.clock() < long.clock() {
                let step = Duration::from_nanos(short_nanos).min(long.clock() - short.clock());
                let during = short.clock()..=short.clock() + step;
                for event in short.tick(step).every_pass() {
                    prop_assert!(during.contains(&event.time));
                    events.push(event);
                }
            }
            for event in &events {
                if event.kind == EventKind::Start {
                    started.insert(event.handle);
                }
                prop_assert!(started.contains(&event.handle), "an idle animator reports {event:?}");
                if matches!(event.kind, EventKind::Stop | EventKind::Finish) {
                    started.remove(&event.handle);
                }
            }
            prop_assert_eq!(events, expected);
            for &it in &handles {
                prop_assert_eq!(snapshot(short, it), snapshot(long, it));
            }
        }
    }

    #[test]
    fn advancing_gives_the_events_of_ticking_and_the_next_tick_every_pose(
        timelines in prop::collection::vec(any_rich_timeline(), 3),
        script in prop::collection::vec((0..3_usize, any_call(), 0..12_u32, 0..3000_u64, 0..4_u8), 1..30),
    ) {
        let mut ticked = Pool::new();
        let handles: Vec<_> = timelines.into_iter().map(|it| ticked.insert(Pose::default(), it).unwrap()).collect();
        handles.iter().for_each(|&it| ticked.play(it).unwrap());
        let mut advanced = ticked.clone();
        let mut drawn = BTreeMap::new();
        for (index, call, steps, millis, draws) in script {
            prop_assert_eq!(call.apply(&mut ticked, handles[index], &handles), call.apply(&mut advanced, handles[index], &handles));
            for _ in 0..steps {
                let expected: Vec<_> = ticked.tick(ms(millis) / 4).collect();
                prop_assert_eq!(advanced.advance(ms(millis) / 4).collect::<Vec<_>>(), expected);
                prop_assert_eq!(advanced.moved().len(), 0);
            }
            if draws == 0 {
                let expected: Vec<_> = ticked.tick(ms(millis)).collect();
                prop_assert_eq!(advanced.tick(ms(millis)).collect::<Vec<_>>(), expected);
                drawn.extend(advanced.moved());
                for (it, animator) in handles.iter().filter_map(|&it| Some((it, ticked.get(it).ok()?))) {
                    let (got, expected) = (drawn[&it], animator.pose());
                    // The kernel's rounding, over moves of up to 400 degrees on the steepest easing.
                    let is_near = got.position.abs_diff_eq(expected.position, 0.01) && got.rotation.abs_diff_eq(expected.rotation, 0.2);
                    prop_assert!(is_near, "{got:?} is not {expected:?}");
                }
            }
        }
    }
}
