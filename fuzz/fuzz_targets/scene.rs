//! Fuzzes the scene language. It parses any bytes, and runs a few steps of each valid scene.

#![no_main]

use libfuzzer_sys::fuzz_target;
use motile_scene::{Scene, SceneError, SceneFiles, Stage};
use std::{io, time::Duration};

// These keep a run to a few milliseconds.
const MAX_SCENE_SIZE: usize = 64;
const MAX_STEPS: u64 = 8;
const MAX_EVENTS: usize = 50;

/// Every file that a scene names is the small generated map.
struct Yard;

impl SceneFiles for Yard {
    fn read(&mut self, _: &str, _: usize) -> io::Result<Vec<u8>> {
        Ok(motile_map::generate::yard().to_bytes())
    }
}

fuzz_target!(|bytes: &[u8]| {
    match Scene::parse_with(bytes, MAX_SCENE_SIZE, &mut Yard).map(Stage::new) {
        Ok(Ok(stage)) => run(stage),
        Ok(Err(stop)) => assert_eq!(stop.time(), Duration::ZERO),
        Err(error) => check_report(&error),
    }
});

fn run(mut stage: Stage) {
    let end = stage.duration();
    for goal in [Duration::ZERO, end / 3, end, Duration::MAX] {
        let start = stage.time();
        let Ok(events) = stage.advance_toward(goal, MAX_STEPS) else { return };
        let times: Vec<_> = events.take(MAX_EVENTS).map(|event| event.time).collect();
        let times = [&[start][..], &times, &[stage.time()]].concat();
        assert!(times.is_sorted(), "{times:?}");

        for (_, object) in stage.objects() {
            assert!(
                [object.position, object.orientation, object.velocity]
                    .iter()
                    .all(|it| it.is_finite())
            );
        }
        for (_, connection) in stage.connections() {
            assert!(
                ![connection.force, connection.length, connection.rest_length]
                    .iter()
                    .any(|it| it.is_nan())
            );
        }
        assert!(!stage.totals().kinetic_energy.is_nan());
    }
}

fn check_report(error: &SceneError) {
    let report = error.report("a.scene");
    assert!(!report.contains(|letter: char| letter.is_control() && letter != '\n'), "{report:?}");
    assert_eq!(error.mistakes().len(), error.count().clamp(1, 20));
}
