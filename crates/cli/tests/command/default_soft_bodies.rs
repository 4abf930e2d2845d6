//! The scenes in `tests/cases` whose ropes, cloths and lattices have no `k`. Each is checked
//! against the answer in its opening comment.

use crate::support::{RunOutput, assert_near, last, min_height};

#[test]
fn hanging_rope() {
    let run = RunOutput::new(include_str!("../cases/hanging_rope.scene"), "");
    run.track("r.21").iter().for_each(|end| assert_near(end.position.z, -2.0, 0.02));
}

#[test]
fn jelly() {
    let run = RunOutput::new(include_str!("../cases/jelly.scene"), "--fps 1");
    let heights = Vec::from_iter(run.tracks("l.").into_iter().map(|track| last(track).position.z));
    let [low, high] =
        [f64::min, f64::max].map(|pick| heights.iter().copied().reduce(pick).unwrap());
    assert_near(high - low, 0.5, 0.03 * 0.5);
    assert!((0.0..0.05).contains(&low), "{low}");
}

#[test]
fn tablecloth() {
    let run = RunOutput::new(include_str!("../cases/tablecloth.scene"), "--fps 10");
    let middle = run.last("c.8.8");
    assert!((1.4..1.45).contains(&middle.position.z), "{middle:?}");
    assert!(middle.velocity.length() < 0.01, "{middle:?}");
}

#[test]
fn trampoline() {
    let run = RunOutput::new(include_str!("../cases/trampoline.scene"), "--fps 20");
    for (ball, sheet) in run.track("ball").iter().zip(run.track("c.6.6")) {
        assert!(ball.position.z > sheet.position.z, "{ball:?}");
    }
    assert!(min_height(run.track("ball")) > -0.3);
}
