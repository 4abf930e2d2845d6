//! Reads any bytes as a scene, and runs a few steps of what has no mistakes.

#![no_main]

use libfuzzer_sys::fuzz_target;
use motile_scene::{Scene, SceneError, Stage};
use std::time::Duration;

// These keep a run to a few milliseconds.
const MOST_BUILT: usize = 64;
const MOST_STEPS: u64 = 8;
const MOST_EVENTS: usize = 50;

fuzz_target!(|bytes: &[u8]| {
    match Scene::parse_bounded(bytes, MOST_BUILT).map(Stage::new) {
        Ok(Ok(stage)) => run(stage),
        Ok(Err(stop)) => assert_eq!(stop.time(), Duration::ZERO),
        Err(error) => report(&error),
    }
});

fn run(mut stage: Stage) {
    let end = stage.duration();
    for goal in [Duration::ZERO, end / 3, end, Duration::MAX] {
        let start = stage.time();
        let Ok(events) = stage.advance_toward(goal, MOST_STEPS) else { return };
        let times: Vec<_> = events.take(MOST_EVENTS).map(|event| event.time).collect();
        let times = [&[start][..], &times, &[stage.time()]].concat();
        assert!(times.is_sorted(), "{times:?}");

        for (_, it) in stage.objects() {
            assert!([it.position, it.orientation, it.velocity].iter().all(|it| it.is_finite()));
        }
        for (_, it) in stage.connections() {
            assert!(![it.force, it.length, it.rest_length].iter().any(|it| it.is_nan()));
        }
        assert!(!stage.totals().kinetic_energy.is_nan());
    }
}

fn report(error: &SceneError) {
    let report = error.report("a.scene");
    assert!(!report.contains(|letter: char| letter.is_control() && letter != '\n'), "{report:?}");
    assert_eq!(error.mistakes().len(), error.count().clamp(1, 20));
}
