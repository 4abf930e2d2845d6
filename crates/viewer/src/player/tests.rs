//! The player, with a clock of the test's own.

use super::*;
use crate::look::tests::{look, stage};
use glam::DVec3;

const SPRING: &str = "global { duration { 4s } }
    object { id { a } } object { id { b } position { 2 0 0 } velocity { 0 1 0 } }
    connection { connect { a b } k { 50 } length { 1.5 } }";

fn player(text: &str, settings: Settings) -> Player {
    let stage = stage(text);
    Player::new(stage.clone(), look(&stage), settings)
}

fn obey(player: &mut Player, command: Command) -> Moment {
    player.obey(command);
    while player.work() {}
    player.moment()
}

/// In ticks of a tenth of a second.
fn watch(player: &mut Player, ticks: usize) -> Moment {
    let tick = |_| obey(player, Command::Tick(Duration::from_millis(100)));
    (0..ticks).map(tick).last().unwrap()
}

fn seek(player: &mut Player, milliseconds: u64) -> Moment {
    obey(player, Command::Seek(Duration::from_millis(milliseconds)))
}

#[test]
fn scrubbing_either_way_gives_what_a_straight_run_gives() {
    let mut player = player(SPRING, Settings::default());
    for milliseconds in [3000, 500, 3999, 0, 1234, 1233] {
        let mut straight = stage(SPRING);
        _ = straight.advance_to(Duration::from_millis(milliseconds)).unwrap();
        let expected: Vec<_> = straight.objects().map(|(_, state)| state.position).collect();
        assert_eq!(seek(&mut player, milliseconds).frame.positions, expected);
    }
}

#[test]
fn speed_pause_and_steps_set_the_time() {
    let mut player = player(SPRING, Settings { speed: 0.5, ..Settings::default() });
    assert_eq!(watch(&mut player, 10).time.as_millis(), 500);
    obey(&mut player, Command::TogglePlay);
    assert_eq!(watch(&mut player, 10).time.as_millis(), 500);
    // Half of a sixtieth of a second.
    assert_eq!(obey(&mut player, Command::StepForward).time.as_micros(), 508_333);
    assert_eq!(obey(&mut player, Command::StepBack).time.as_micros(), 500_000);
}

#[test]
fn at_the_end_it_repeats_stops_or_goes_on() {
    for (ending, milliseconds, is_playing) in
        [(Ending::Repeat, 900, true), (Ending::Stop, 4000, false), (Ending::GoOn, 5000, true)]
    {
        let moment = watch(&mut player(SPRING, Settings { ending, ..Settings::default() }), 50);
        assert_eq!((moment.time.as_millis(), moment.is_playing), (milliseconds, is_playing));
        assert_eq!(moment.span.as_millis(), milliseconds.max(4000));
    }
}

#[test]
fn time_that_a_heavy_scene_could_not_use_is_not_owed() {
    let mut player = player(SPRING, Settings::default());
    (0..30).for_each(|_| player.obey(Command::Tick(Duration::from_millis(100))));
    assert_eq!(watch(&mut player, 1).time, MOST_OWED);
}

#[test]
fn a_pull_is_felt_is_replayed_when_scrubbing_and_is_undone_by_a_restart() {
    let mut player = player(SPRING, Settings::default());
    let untouched = seek(&mut player, 3000).frame.positions;
    seek(&mut player, 500);
    let mut seen = Vec::new();
    for step in 1..=20 {
        obey(&mut player, Command::Grip(Some((0, DVec3::Z * f64::from(step) * 0.5))));
        seen.push(watch(&mut player, 1));
    }
    obey(&mut player, Command::Grip(None));
    seen.push(watch(&mut player, 5));
    let [held, other] = seen[19].frame.positions[..] else { panic!("there are two") };
    assert!(held.distance(DVec3::Z * 10.0) < 0.3 && other.z > 5.0, "{held} {other}");
    // It goes on past its end.
    assert_eq!(watch(&mut player, 20).time.as_millis(), 5000);

    for moment in [&seen[7], &seen[20], &seen[0], &seen[19]] {
        let again = obey(&mut player, Command::Seek(moment.time));
        assert_eq!(again.frame.positions, moment.frame.positions);
    }
    obey(&mut player, Command::Restart);
    assert_eq!(seek(&mut player, 3000).frame.positions, untouched);
}

#[test]
fn an_object_on_a_timeline_cannot_be_pulled_and_the_user_is_told() {
    let text = "animation { id { up } move { by { 0 0 1 } time { 1s } } } object { id { lift } play { up } }";
    let mut player = player(text, Settings::default());
    let moment = obey(&mut player, Command::Grip(Some((0, DVec3::X))));
    assert!(matches!(&moment.messages[..], [message] if message.contains("`lift`")));
    assert_eq!(watch(&mut player, 5).frame.positions, [DVec3::Z * 0.5]);
}

#[test]
fn the_plots_of_a_fall_follow_the_theory() {
    let text = "global { duration { 2s } gravity { 0 0 -10 } } object { mass { 3 } }";
    let mut player =
        player(text, Settings { selection: Some(Part::Object(0)), ..Settings::default() });
    let Curves { totals, object, .. } = watch(&mut player, 20).curves;
    let kinetic = totals.stretches(|totals| totals.kinetic_energy).concat();
    let height = object.stretches(|state| state.position.z).concat();
    assert_eq!([kinetic.len(), height.len()], [1001; 2]);
    assert!(kinetic.iter().all(|[time, joules]| (joules - 150.0 * time * time).abs() < 1e-6));
    assert!(height.iter().all(|[time, z]| (z + 5.0 * time * time).abs() < 1e-6));
}
