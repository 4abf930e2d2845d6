//! The game's map in a scene: `map` and `gamemodel`.

use crate::support::{assert_near, assert_vector_near, ms, state_of};
use motile_map::generate::{self, MapFile, ModelData};
use motile_scene::{
    EventKind, GameMap, Geometry, MapDesc, NoticeKind, ObjectDesc, Partner, Scene, SceneError,
    SceneFiles, SceneFolder, Stage,
};
use std::{io, path::Path};

const LIST: &str = "CreateObject(1224, 5.0, 5.0, 10.5, 0.0, 0.0, 0.0);
    RemoveBuildingForPlayer(playerid, 4001, 20.0, 0.0, 10.0, 0.25);";
const GRAVITY: &str = "global { gravity { 0 0 -9.81 } }\n";

struct Files;

impl SceneFiles for Files {
    fn read(&mut self, name: &str, _: usize) -> io::Result<Vec<u8>> {
        Ok(match name {
            "ColAndreas.cadb" => generate::yard().to_bytes(),
            "cut.cadb" => generate::yard().to_bytes()[..100].into(),
            "forest.cadb" => {
                let trees =
                    ModelData { spheres: vec![[0.0, 0.0, 0.0, 1.0]; 8000], ..ModelData::new(1) };
                MapFile::default().model(trees).place(1, [0.0; 3], [0.0; 3]).to_bytes()
            }
            "maps/mine.pwn" => LIST.into(),
            "faulty.pwn" => {
                format!("{LIST}\nCreateObject(GATE);\nCreateObject(7,0,0,0,0,0,0);").into()
            }
            "unknown.pwn" => "\nCreateObject(7,0,0,0,0,0,0);".into(),
            "notes.txt" => "Paint the gate.".into(),
            _ => return Err(io::Error::other("no such file")),
        })
    }
}

fn parse(text: &str) -> Result<Scene, SceneError> {
    Scene::parse_with(text, usize::MAX, &mut Files)
}

fn stage(text: &str) -> Stage {
    Stage::new(parse(&format!("{GRAVITY}{text}")).unwrap()).unwrap()
}

#[test]
fn a_ball_hits_the_map_when_a_free_fall_says() {
    let mut stage = stage("map { } object { id { ball } radius { 0.1 } position { 3 4 15.005 } }");
    stage.report_hits(1.0).unwrap();
    let hit = stage.advance_to(ms(1100)).unwrap().next().unwrap();
    assert!(matches!(hit.kind, EventKind::Hit { object: 0, partner: Partner::Map, .. }), "{hit:?}");
    assert_near(hit.time.as_secs_f64(), 1.0, 0.005);
    assert_near(state_of(&mut stage, "ball", 10.0).position.z, 10.1, 1e-3);
    assert_eq!((stage.objects().len(), stage.notices()), (1, &[][..]));
}

#[test]
fn an_editors_file_adds_objects_and_removes_buildings() {
    let balls = "object { id { a } radius { 0.1 } position { 5 5 11.1 } }
                 object { id { b } radius { 0.1 } position { 19 0 14 } velocity { 10 0 0 } }";
    let mut plain = stage(&format!("map {{ }} {balls}"));
    let mut edited = stage(&format!("{balls} map {{ objects {{ \"maps\\mine.pwn\" }} }}"));
    assert!(state_of(&mut plain, "b", 0.5).position.x < 20.0);
    assert_near(state_of(&mut edited, "b", 0.5).position.x, 24.0, 1e-6);
    assert_near(state_of(&mut plain, "a", 5.0).position.z, 10.1, 1e-3);
    assert_near(state_of(&mut edited, "a", 5.0).position.z, 11.1, 1e-3);
}

#[test]
fn the_region_has_each_building_that_comes_near() {
    let models = |text: &str| {
        let scene = parse(text).unwrap();
        Vec::from_iter(scene.map().unwrap().buildings().iter().map(|it| it.model))
    };
    // The wall's top corner is at 20 10 16, which is 5 m from here. The ground is 10 m below.
    assert_eq!(models("map { around { 23 10 20 } radius { 4.99 } }"), [0; 0]);
    assert_eq!(models("map { around { 23 10 20 } radius { 5 } }"), [4001]);
    let objects = "object { position { 13 10 20 } } object { position { 33 10 20 } }";
    assert_eq!(models(&format!("map {{ radius {{ 10 }} }} {objects}")), [4000, 4001]);
    assert_eq!(models("map { }").len(), 8);
}

#[test]
fn a_game_model_is_its_hull_only_while_it_is_free() {
    let mut stage = stage(
        "map { radius { 0 } } template object { id { steps } gamemodel { 4002 } }
         animation { id { rise } move { by { 0 0 1 } time { 10 } } }
         object { template { steps } play { rise } position { 0 0 50 } }
         object { id { ball } radius { 0.05 } position { -0.6 0 50.45 } bounce { 0 } }
         object { template { steps } position { 0 9 50 } density { 10 } }
         object { gamemodel { 4003 } fixed { true } position { 0 90 50 } }
         object { gamemodel { 2114 } position { 0 20 50 } }",
    );
    // On the hull, which is a ramp, the ball would roll away.
    assert_vector_near(state_of(&mut stage, "ball", 2.0).position, [-0.6, 0.0, 50.65], 2e-3);
    let objects = stage.scene().objects();
    // The steps' 17.6 m³, and nine wedges between them.
    assert_near(objects[2].mass(), 10.0 * (17.6 + 9.0 * 0.16), 1e-3);
    assert!(matches!(objects[3].collider().unwrap().geometry(), Geometry::Mesh { .. }));
    assert_eq!(objects[4].radius(), 0.125);
}

#[test]
fn the_builder_makes_the_same_scene() {
    let mut map = GameMap::read(&generate::yard().to_bytes()).unwrap();
    map.add_objects("mine.pwn", LIST.as_bytes()).unwrap();
    let house = ObjectDesc::at([1.0, 2.0, 30.0]).game_model(&map.model(4003).unwrap());
    let mut builder = Scene::builder();
    assert!(builder.set_map(MapDesc::around(&map, [f64::NAN; 3])).is_err());
    assert!(builder.set_map(MapDesc::around(&map, [0.0; 3]).radius(-1.0)).is_err());
    builder.set_map(MapDesc::around(&map, [5.0, 5.0, 10.0]).radius(20.0)).unwrap();
    for desc in [house.clone(), house.clone().fixed(true), house.fixed(true).radius(1.0)] {
        builder.add(desc).unwrap();
    }
    let text = r#"map { around { 5 5 10 } radius { 20 } objects { "maps/mine.pwn" } }
        template object { id { house } position { 1 2 30 } gamemodel { 4003 } }
        object { template { house } } object { template { house } fixed { true } }
        object { template { house } fixed { true } radius { 1 } }"#;
    assert_eq!(builder.build().unwrap(), parse(text).unwrap());
}

#[test]
fn each_mistake_is_reported_once_where_it_is_written() {
    let many_lists = format!("map {{ {}\nobjects {{ b }} }}", "objects { a } ".repeat(64));
    let models = (0..1000).map(|id| format!("object {{ gamemodel {{ {id} }} }} "));
    let many_models =
        format!("map {{ }} {}\nobject {{ gamemodel {{ -1 }} }}", String::from_iter(models));
    for (text, expected) in [
        ("map {\n file { \"a.cadb\" } }", "2:9 cannot read `a.cadb`: no such file"),
        (
            "map { file { cut.cadb } } object { gamemodel { 1 } density { 1 } }",
            "1:14 cannot use `cut.cadb`: the file is cut short",
        ),
        (
            "map { file { notes.txt } }",
            "1:14 cannot use `notes.txt`: this is not a ColAndreas file",
        ),
        ("map { objects { a.pwn } }", "1:17 cannot read `a.pwn`"),
        ("map { objects { cut.cadb } }", "1:17 cannot use `cut.cadb`: this is not a text file"),
        ("map { file { forest.cadb } }", "1:1 a scene has at most 1000000 triangles in its map"),
        ("map { radius { -1 } }", "1:16 `radius` needs a number from 0"),
        ("map { } map { }", "1:9 `map` is given twice"),
        ("object { gamemodel { 980 } }", "1:10 `gamemodel` needs a `map`"),
        (
            "map { } object { gamemodel { 5 } hollow { true } }",
            "1:18 the map has no collision for model 5",
        ),
        ("map { } object { gamemodel { gate } }", "1:30 `gamemodel` needs a model's id"),
        ("map { } object { gamemodel { 980 } radius { 1 } }", "1:36 this `object` has two shapes"),
        (&many_lists, "2:11 a `map` has at most 64 files"),
        (&many_models, "2:10 a scene has at most 1000 different"),
    ] {
        let error = parse(text).unwrap_err();
        let [mistake] = error.mistakes() else { panic!("{error}") };
        let found = format!("{}:{} {mistake}", mistake.line(), mistake.column());
        assert!(found.starts_with(expected), "{found}");
    }
    assert!(Scene::parse("map { }").unwrap_err().to_string().contains("no folder to read from"));
}

#[test]
fn what_is_missing_from_the_map_or_starts_in_it_gets_a_warning() {
    for (text, kind, expected) in [
        (
            "map { objects { faulty.pwn } }",
            NoticeKind::LeftOutOfMap,
            "2 entries are left out of the map, such as faulty.pwn:3: CreateObject",
        ),
        (
            "map { objects { unknown.pwn } }",
            NoticeKind::LeftOutOfMap,
            "unknown.pwn:2 is left out: the map has no collision for model 7",
        ),
        ("map { objects { notes.txt } }", NoticeKind::LeftOutOfMap, "notes.txt creates no object"),
        ("map { around { 900 0 0 } }", NoticeKind::LeftOutOfMap, "the map has nothing here"),
        (
            "map { } object { radius { 1 } position { 10 -20 17 } }",
            NoticeKind::StartsOverlapping,
            "at 0 s object `#1` and the map overlap",
        ),
    ] {
        let mut stage = stage(text);
        _ = stage.advance_to(ms(10)).unwrap();
        let [notice] = stage.notices() else { panic!("{text}: {:?}", stage.notices()) };
        assert!(notice.kind() == kind && notice.to_string().starts_with(expected), "{notice}");
    }
}

#[test]
fn a_folder_reads_plain_files_from_beside_the_scene_up_to_a_size() {
    // Cargo runs a test in its package's folder.
    let mut folder = SceneFolder::of(Path::new("src/a.scene"));
    assert!(folder.read("../Cargo.toml", 1 << 20).unwrap().starts_with(b"[package]"));
    assert!(folder.read("lib.rs", 10).unwrap_err().to_string().contains("larger than"));
    assert!(folder.read("lang", 1 << 20).unwrap_err().to_string().contains("not a plain file"));
}
