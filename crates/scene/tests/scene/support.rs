//! Helpers that several test modules use.

use motile_scene::{DVec3, ObjectState, Scene, Stage};
use std::time::Duration;

pub fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

#[track_caller]
pub fn parse(bytes: impl AsRef<[u8]>) -> Scene {
    Scene::parse(bytes).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
pub fn stage(text: &str) -> Stage {
    Stage::new(parse(text)).unwrap()
}

#[track_caller]
pub fn stage_at(text: &str, time: Duration) -> Stage {
    let mut stage = stage(text);
    _ = stage.advance_to(time).unwrap();
    stage
}

/// Advances to `seconds`, and returns the state of the object with this id.
#[track_caller]
pub fn state_of(stage: &mut Stage, id: &str, seconds: f64) -> ObjectState {
    _ = stage.advance_to(Duration::from_secs_f64(seconds)).unwrap();
    stage.objects().find(|(object, _)| object.id() == id).unwrap().1
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} is not {expected} ± {tolerance}");
}

#[track_caller]
pub fn assert_vector_near(found: DVec3, expected: impl Into<DVec3>, tolerance: f64) {
    let expected = expected.into();
    assert!(found.distance(expected) <= tolerance, "{found} is not {expected} ± {tolerance}");
}

/// A `^` in `marked` precedes the position of each expected error. The message or the help of each
/// error must contain the corresponding one of `messages`.
#[track_caller]
pub fn assert_errors(marked: &str, messages: &[&str]) {
    let position = |(at, _)| {
        let before = marked[..at].replace('^', "");
        (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1)
    };
    let positions: Vec<_> = marked.match_indices('^').map(position).collect();
    let error = Scene::parse(marked.replace('^', "")).expect_err(marked);
    let found: Vec<_> = error.mistakes().iter().map(|it| (it.line(), it.column())).collect();
    assert_eq!((found, error.count()), (positions, messages.len()), "{error}");
    for (mistake, message) in error.mistakes().iter().zip(messages) {
        let full_text = format!("{mistake}: {}", mistake.help().unwrap_or_default());
        assert!(full_text.contains(message), "no {message:?} in {error}");
    }
}
