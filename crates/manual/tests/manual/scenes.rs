//! Checks that every `scene` block in the manual runs, and that the tutorial's scenes behave as its
//! text says.

use crate::pages::{self, Page};
use crate::repository::in_repository;
use motile_map::generate;
use motile_scene::{EventKind, Scene, SceneFiles, Stage};

/// Stands in for the game's files, with level ground where the manual's examples are.
struct GameFiles;

impl SceneFiles for GameFiles {
    fn read(&mut self, name: &str, _: usize) -> std::io::Result<Vec<u8>> {
        let map = generate::yard().place(generate::GROUND, [2495.0, -1670.0, 12.3], [0.0; 3]);
        let list = "CreateObject(1224, 2480.0, -1670.0, 12.8, 0.0, 0.0, 0.0);";
        Ok(if name.ends_with(".cadb") { map.to_bytes() } else { list.into() })
    }
}

fn stage(text: &str) -> Stage {
    Stage::new(
        Scene::parse_with(text, usize::MAX, &mut GameFiles)
            .unwrap_or_else(|error| panic!("{text}\n{error}")),
    )
    .unwrap()
}

#[test]
fn every_scene_runs_with_no_warning() {
    let pages = pages::all();
    let texts = Vec::from_iter(pages.iter().flat_map(|page| page.blocks_in("scene")));
    assert!(texts.len() >= 8);
    for text in texts {
        let mut stage = stage(text);
        _ = stage.advance_to(stage.duration()).unwrap_or_else(|error| panic!("{text}\n{error}"));
        assert_eq!(stage.notices(), [], "{text}");
    }
}

#[test]
fn the_tutorial_scenes_behave_as_described() {
    let page = Page::read(&in_repository("docs/first-scene.md"));
    let outcomes = Vec::from_iter(page.blocks_in("scene").map(|text| {
        let mut stage = stage(text);
        let events = stage.advance_to(stage.duration()).unwrap();
        let breaks = events.filter(|event| matches!(event.kind, EventKind::Break(_)));
        let break_times = Vec::from_iter(breaks.map(|event| event.time.as_secs_f64()));
        let (_, ball) = stage.objects().find(|(object, _)| object.id() == "ball").unwrap();
        (ball.position, break_times, stage)
    }));
    let [(dropped, ..), (hung, ..), (carried, unbroken, _), (.., tower), (thrown, breaks, _)] =
        &outcomes[..]
    else {
        panic!("the page has {} scenes", outcomes.len());
    };
    let is_on_the_floor = |z: f64| (z - 0.3).abs() < 0.01;
    assert!(is_on_the_floor(dropped.z), "{dropped}");
    assert!((1.0..3.0).contains(&hung.z), "{hung}");
    assert!(carried.z > 0.9 && carried.x > 2.0 && unbroken.is_empty(), "{carried}");
    for (object, state) in tower.objects().skip(3) {
        assert!(state.position.z < 0.36 && state.position.x > 4.5, "{}: {state:?}", object.id());
    }
    assert!(is_on_the_floor(thrown.z), "{thrown}");
    assert!(matches!(breaks[..], [time] if (time - 2.0).abs() < 0.05), "{breaks:?}");
}
