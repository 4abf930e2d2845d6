//! Scenes that use the game's map, whose files are beside them.

use crate::Folder;
use gltf::Gltf;
use motile_map::generate::{self, MapFile, WALL};
use predicates::str::contains;
use std::fs;

/// A folder with `town/a.scene`, and the map's file beside that.
pub fn town(scene: &str, map: &MapFile) -> Folder {
    let folder = Folder::new();
    fs::create_dir(folder.path("town")).unwrap();
    fs::write(folder.path("town/ColAndreas.cadb"), map.to_bytes()).unwrap();
    folder.with("town/a.scene", scene)
}

#[test]
fn files_are_found_from_the_scenes_folder() {
    let scene = r#"global { gravity { 0 0 -10 } }
        map { objects { "../mine.map" } } object { radius { 0.5 } position { 3 3 12 } }"#;
    let folder = town(scene, &generate::yard());
    let missing = folder.motile("check town/a.scene").code(1);
    missing.stderr(contains("town/a.scene:2:25")).stderr(contains("cannot read `../mine.map`"));

    let folder = folder
        .with("mine.map", r#"<map><object model="1224" posX="3" posY="3" posZ="10.5"/></map>"#);
    let heights = folder.column("run town/a.scene --fps 1", "z");
    let last: f64 = heights.split_whitespace().last().unwrap().parse().unwrap();
    assert!((last - 11.5).abs() < 0.005, "{heights}");
}

#[test]
fn an_export_has_a_node_for_each_building_and_a_mesh_for_each_model() {
    let map = generate::yard().place(WALL, [1.0, 2.0, 3.0], [0.0, 0.0, 90.0]);
    let folder = town("map { } object { gamemodel { 980 } fixed { true } }", &map);
    folder.motile("run town/a.scene -o a.glb").success().stderr("");
    let file = Gltf::open(folder.path("a.glb")).unwrap();
    let root = file.nodes().find(|node| node.name() == Some("map")).unwrap();
    assert_eq!((root.children().len(), file.meshes().len()), (9, 6));

    // With Y up, the scene's x y z is x z −y.
    let wall = root.children().filter(|node| node.name() == Some("model 4001")).last().unwrap();
    let ([x, y, z], rotation, _) = wall.transform().decomposed();
    assert_eq!([x, y, z], [1.0, 3.0, -2.0]);
    assert!([1, 3].iter().all(|&index| (rotation[index] - 0.5_f32.sqrt()).abs() < 1e-6));
    let faces = wall.mesh().unwrap().primitives().next().unwrap();
    assert_eq!(
        (faces.bounding_box().min, faces.bounding_box().max),
        ([0., 0., -10.], [0., 6., 10.])
    );
    assert!(faces.material().double_sided());
}
