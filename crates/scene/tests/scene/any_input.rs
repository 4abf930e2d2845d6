//! Property tests: no input makes the parser or the stage panic, or puts a control character into
//! an error report.

use crate::support::stage;
use motile_scene::{Scene, Stage};
use motile_timeline::Easing;
use proptest::{collection::vec, prelude::*, sample::select, test_runner::RngSeed};
use std::time::Duration;

const WORDS: &str = "{ { { } } } , \" /* */ // / \n \r object template animation global id play move \
    to wait event position loop mass connection connect rope count pin all graphics box hull piece density joint type hinge limit motor over rigid a 1 -0.5 2s true é 日本 e\u{301} \t \x1b[2J \u{9b} \u{202e} \u{2028}";

const NUMBERS: &[&str] = &["0", "1", "0.3", "1e-9", "1e-45", "5e-324", "1e10", "1e30", "1e308"];

const SAMPLE: &str = include_str!("../../../../examples/pistons.scene");

fn parse_and_run(bytes: &[u8]) {
    match Scene::parse(bytes).map(Stage::new) {
        Ok(Err(error)) => assert_eq!(error.time(), Duration::ZERO),
        Ok(Ok(mut stage)) => {
            for time in [Duration::ZERO, stage.duration() / 3, stage.duration(), Duration::MAX] {
                let Ok(events) = stage.advance_toward(time, 20) else { break };
                let times: Vec<_> = events.take(50).map(|it| it.time).collect();
                assert!(times.is_sorted());
                for (_, state) in stage.objects() {
                    assert!((state.position + state.orientation + state.velocity).is_finite());
                }
            }
        }
        Err(error) => {
            let report = error.report("\x1b[2J.scene");
            let is_unescaped = |character: char| {
                character.is_control() && character != '\n' || character == '\u{202e}'
            };
            assert!(!report.contains(is_unescaped), "{report:?}");
            assert_eq!(error.mistakes().len(), error.count().clamp(1, 20));
        }
    }
}

fn word() -> impl Strategy<Value = &'static str> {
    select(WORDS.split(' ').collect::<Vec<_>>())
}

fn timeline_scene(
    [x, by, time, speed]: [&str; 4],
    ease: Easing,
    count: u32,
    ping_pong: bool,
) -> String {
    format!(
        "animation {{ id {{ a }} event {{ e }}
             transform {{ by {{ {by} 0 0 0 0 -{by} }} time {{ {time} }} ease {{ {ease} }} }} }}
         object {{ position {{ {x} 0 0 }} orientation {{ 0 0 {x} }} play {{ a }}
             speed {{ {speed} }} loop {{ {count} }} pingpong {{ {ping_pong} }} }}"
    )
}

fn physics_scene([a, b, c, d, e, f]: [&str; 6]) -> String {
    format!(
        "global {{ gravity {{ 0 0 -{a} }} air {{ {b} }} }} plane {{ up {{ {c} 0 {d} }} }}
         animation {{ id {{ m }} transform {{ by {{ {e} 0 0 {f} 0 0 }} time {{ 1 }} }} }}
         template object {{ id {{ t }} play {{ m }} }}
         cloth {{ position {{ {f} 0 0 }} size {{ {a} {c} }} count {{ 2 2 }} objects {{ radius {{ {d} }} }}
             connections {{ k {{ {e} }} play {{ m }} }} part {{ at {{ 1 1 }} template {{ t }} }} }}
         cloud {{ radius {{ {c} }} speed {{ {b} }} count {{ 2 }} objects {{ radius {{ {e} }} }} }}"
    )
}

fn shape_scene([a, b, c, d, e, f]: [&str; 6]) -> String {
    format!(
        "global {{ gravity {{ 0 0 -{a} }} }} plane {{ rolling {{ {b} }} friction {{ {f} }} }}
         animation {{ id {{ m }} transform {{ by {{ {e} 0 0 {f} 0 0 }} time {{ 1 }} }} }}
         object {{ box {{ {c} 1 {d} }} spin {{ {b} {e} 0 }} }}
         object {{ hull {{ 0 0 0  {d} 0 0  0 {d} 0  0 0 {d} }} play {{ m }} }}
         object {{ piece {{ cylinder {{ {c} 1 }} }} piece {{ capsule {{ 1 {d} }} position {{ {e} 0 0 }} }}
             velocity {{ {f} 0 0 }} }}"
    )
}

fn mechanism_scene([a, b, c, d, e, f]: [&str; 6]) -> String {
    format!(
        "global {{ gravity {{ 0 0 -{a} }} }} animation {{ id {{ m }} move {{ by {{ {e} 0 0 }} time {{ 1 }} }} }}
         object {{ id {{ p }} position {{ {b} 0 0 }} }} object {{ id {{ q }} radius {{ {c} }} }}
         joint {{ connect {{ p }} type {{ hinge }} at {{ 0 {d} 0 }} limit {{ -{e} {f} }} motor {{ speed {{ {f} }} }} }}
         joint {{ connect {{ p q }} type {{ slider }} axis {{ 1 {d} 0 }} k {{ {c} }} play {{ m }} }}
         connection {{ connect {{ p r.1 }} rigid {{ true }} from {{ {e} 0 0 }} }}
         connection {{ connect {{ q r.3 }} rope {{ true }} over {{ 0 0 {f} }} }}
         rope {{ id {{ r }} to {{ 0 {b} 0 }} count {{ 3 }} thickness {{ {d} }} }}"
    )
}

#[test]
fn the_scenes_for_extreme_values_are_valid_with_ordinary_values() {
    stage(&timeline_scene(["1"; 4], Easing::Linear, 2, true));
    stage(&physics_scene(["1", "1", "1", "0.1", "0.1", "1"]));
    stage(&shape_scene(["1"; 6]));
    stage(&mechanism_scene(["1"; 6]));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_bytes(bytes in vec(any::<u8>(), 0..100)) {
        parse_and_run(&bytes);
    }

    #[test]
    fn any_words(words in vec(word(), 0..60), gap in select(&["", " "][..])) {
        parse_and_run(words.join(gap).as_bytes());
    }

    #[test]
    fn any_edits_to_a_valid_scene(edits in vec((0..SAMPLE.len(), 0..8_usize, word()), 1..4)) {
        let mut bytes = SAMPLE.as_bytes().to_vec();
        for (at, cut, word) in edits {
            bytes.splice(at.min(bytes.len())..(at + cut).min(bytes.len()), word.bytes());
        }
        parse_and_run(&bytes);
    }

    #[test]
    fn any_extreme_values(
        numbers in prop::array::uniform4(select(NUMBERS)),
        ease in select(Easing::ALL),
        count in select(&[0, 1, 2, u32::MAX][..]),
        ping_pong: bool,
    ) {
        parse_and_run(timeline_scene(numbers, ease, count, ping_pong).as_bytes());
    }

    #[test]
    fn any_extreme_physics(numbers in prop::array::uniform6(select(NUMBERS))) {
        parse_and_run(physics_scene(numbers).as_bytes());
    }

    #[test]
    fn a_timeline_coordinate_keeps_its_shortest_decimal_form(x in -1e30_f32..1e30, scale in -70..=0) {
        let x = (f64::from(x) * 10_f64.powi(scale)) as f32;
        let text = format!(
            "animation {{ id {{ a }} wait {{ 1 }} }} object {{ position {{ {x} 0 0 }} play {{ a }} }}"
        );
        let stage = Stage::new(Scene::parse(text).unwrap()).unwrap();
        let shown = stage.objects().next().unwrap().1.position.x.to_string();
        prop_assert_eq!(shown.parse(), Ok(x));
        prop_assert_eq!(shown.len(), x.to_string().len());
    }
}

proptest! {
    // The shapes start inside each other, so a case takes far longer than one above.
    #![proptest_config(ProptestConfig {
        cases: 100,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn any_extreme_shapes(numbers in prop::array::uniform6(select(NUMBERS))) {
        parse_and_run(shape_scene(numbers).as_bytes());
    }

    #[test]
    fn any_extreme_mechanisms(numbers in prop::array::uniform6(select(NUMBERS))) {
        parse_and_run(mechanism_scene(numbers).as_bytes());
    }
}
