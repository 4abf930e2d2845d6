//! The `.glb` export, read back by the `gltf` crate and held to the CSV and to theory.

mod motion;
mod player;
mod shapes;

use crate::{EXAMPLES, Folder};
use glam::{DQuat, DVec3, EulerRot};
use player::Player;
use predicates::str::contains;
use std::{collections::HashMap, fs};

const MILLIMETRE: f64 = 1e-3;

/// Exports a scene, which must have nothing to say.
fn export(scene: &str, args: &str) -> Player {
    let (player, said) = export_with_notes(scene, args);
    assert_eq!(said, "");
    player
}

fn export_with_notes(scene: &str, args: &str) -> (Player, String) {
    let folder = Folder::new().with("a.scene", scene);
    let run = folder.motile(&format!("run a.scene -o a.glb {args}")).success().stdout("");
    let said = String::from_utf8(run.get_output().stderr.clone()).unwrap();
    (Player::open(&folder.path("a.glb")), said)
}

/// The greatest misses, in metres and in radians, against the CSV of a separate run.
fn misses(player: &Player, scene: &str, args: &str) -> (f64, f64) {
    let run = Folder::new().with("a.scene", scene).motile(&format!("run a.scene {args}")).success();
    let nodes: HashMap<_, _> = player.file.nodes().map(|it| (it.name().unwrap(), it)).collect();
    let rows = csv::Reader::from_reader(&run.get_output().stdout[..]).into_records();
    let misses = rows.map(|row| {
        let row = row.unwrap();
        let number = |column: usize| row[column].parse::<f64>().unwrap();
        let (node, time) = (&nodes[&row[1]], number(0));
        let [x, y, z] = [5, 6, 7].map(|column| number(column).to_radians());
        let turn = DQuat::from_euler(EulerRot::ZXY, z, x, y);
        (
            player.place(node, time).distance(DVec3::new(number(2), number(3), number(4))),
            radians_between(player.turn(node, time), turn),
        )
    });
    let misses = misses.inspect(|it| assert!(it.0.is_finite() && it.1.is_finite()));
    misses.reduce(|a, b| (a.0.max(b.0), a.1.max(b.1))).unwrap()
}

fn radians_between(a: DQuat, b: DQuat) -> f64 {
    2.0 * (a * b.inverse()).xyz().length().clamp(0.0, 1.0).asin()
}

#[test]
fn every_example_keeps_within_a_millimetre_of_its_csv() {
    let paths = fs::read_dir(EXAMPLES).unwrap().map(|entry| entry.unwrap().path());
    let scenes: Vec<_> =
        paths.filter(|it| it.extension().is_some_and(|it| it == "scene")).collect();
    assert!(scenes.len() > 10);
    for path in scenes {
        let scene = fs::read_to_string(&path).unwrap();
        // A rate that the export knows nothing of.
        let (metres, radians) = misses(&export(&scene, ""), &scene, "--fps 97");
        assert!(metres <= MILLIMETRE && radians <= MILLIMETRE, "{path:?}: {metres}, {radians}");
    }
}

#[test]
fn nodes_are_named_by_their_ids_as_text() {
    let player = export(r#"object { id { 007 } } object { id { "=tür\" } } object { }"#, "");
    let names: Vec<_> = player.file.nodes().take(3).map(|node| node.name().unwrap()).collect();
    assert_eq!(names, ["7", r"=tür\", "#3"]);
}

#[test]
#[cfg(unix)]
fn no_id_or_file_name_adds_to_the_json() {
    let (id, stem) = ("\\u0022},{\\u0022uri:\t<script>", r#"a"}],"uri":"b\"#);
    let folder = Folder::new().with("a.scene", &format!(r#"object {{ id {{ "{id}" }} }}"#));
    folder.motile(&format!("run a.scene -o {stem}.glb")).success();
    let file = Player::open(&folder.path(&format!("{stem}.glb"))).file;
    assert_eq!(file.nodes().next().unwrap().name(), Some(id));
    assert_eq!(file.animations().next().unwrap().name(), Some(stem));
}

#[test]
fn an_empty_scene_has_no_animation() {
    let (player, said) = export_with_notes("plane { }", "--time 5");
    assert!(said.contains("no `object`"));
    assert_eq!(player.file.animations().len(), 0);
    assert_eq!(export_with_notes("", "").0.file.nodes().len(), 1);
}

#[test]
fn other_outputs_are_the_same_beside_it() {
    let folder = Folder::new().with_example("collapsing_bridge.scene");
    for format in ["csv", "glb"] {
        let others = format!("--events {format}.e --readings {format}.r");
        folder
            .motile(&format!("run collapsing_bridge.scene --time 3.5 -o a.{format} {others}"))
            .success();
    }
    assert!(folder.read("glb.e").contains("break"));
    assert_eq!(folder.read("glb.e"), folder.read("csv.e"));
    assert_eq!(folder.read("glb.r"), folder.read("csv.r"));
}

#[test]
fn a_failure_names_its_cause_and_leaves_no_file() {
    let folder = Folder::new().with("vast.scene", "object { radius { 1e39 } }");
    for (args, status, words) in [
        ("vast.scene -o a.glb --events e.csv", 1, "3.4e38"),
        ("gate.scene -o gone/a.glb", 1, "cannot write gone/a.glb"),
        ("gate.scene -o a.glb --tolerance 0", 2, "number of metres"),
        ("gate.scene -o a.csv --tolerance 1", 2, "is for a .glb"),
    ] {
        folder.motile(&format!("run {args}")).code(status).stderr(contains(words));
    }
    assert_eq!(folder.names(), ["gate.scene", "vast.scene"]);
}
