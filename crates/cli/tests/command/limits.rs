//! Past a limit the refusal comes before the memory is taken, so each is run under a cap.

use crate::Folder;
use assert_cmd::assert::{Assert, OutputAssertExt};
use predicates::str::contains;
use std::fs::File;

/// Enough to start, in kB of address space.
const LITTLE: usize = 200_000;

fn capped(folder: &Folder, kilobytes: usize, args: &str) -> Assert {
    folder.after(&format!("ulimit -v {kilobytes}"), args).assert()
}

#[track_caller]
fn assert_refused(scene: &str, kilobytes: usize, words: &str) {
    let folder = Folder::new().with("a.scene", scene);
    capped(&folder, kilobytes, "run a.scene -o a.csv").code(1).stderr(contains(words));
    assert_eq!(folder.names(), ["a.scene", "gate.scene"]);
}

/// Each level appends the one before it ten times.
fn laughs(levels: usize) -> String {
    let level = |n| {
        let appends = format!("append {{ {} }} ", n - 1).repeat(10);
        format!("animation {{ id {{ {n} }} {appends} }}\n")
    };
    (1..=levels).map(level).collect::<String>() + "animation { id { 0 } wait { 1 } }"
}

#[test]
fn a_file_past_a_gibibyte_is_not_read() {
    let folder = Folder::new();
    File::create(folder.path("a.scene")).unwrap().set_len((1 << 30) + 1).unwrap();
    capped(&folder, LITTLE, "check a.scene").code(1).stderr(contains("larger than 1 GiB"));
    capped(&folder, LITTLE, "check /dev/zero").code(1).stderr(contains("out of memory"));
}

#[test]
fn builders_past_a_limit_make_nothing() {
    for (scene, words) in [
        ("rope { to { 1 0 0 } count { 5000001 } }", "from 1 to 5000000"),
        ("object { } cloud { radius { 1 } count { 5000000 } }", "has 5000001 objects"),
        ("lattice { size { 1 1 1 } count { 5000000 5000000 5000000 } }", "has too many objects"),
        // 3·n²·(n − 1) edges and 6·n·(n − 1)² diagonals.
        ("lattice { size { 1 1 1 } count { 132 132 132 } }", "has 20439144 connections"),
    ] {
        assert_refused(scene, LITTLE, words);
    }
}

#[test]
fn copies_of_animations_past_their_limit_are_not_made() {
    let words = "copies of animations take more than 2048 MiB";
    assert_refused(&laughs(15), LITTLE, words);
    let hinges = format!("animation {{ id {{ a }} {} }}", "hinge { by { 1 } } ".repeat(1000));
    for builder in [
        "cloud { radius { 1 } count { 100000 } objects { play { a } } }",
        "rope { to { 1 0 0 } count { 100000 } connections { play { a } } }",
    ] {
        assert_refused(&format!("{hinges} {builder}"), LITTLE, words);
    }
}

#[test]
fn a_scene_within_the_limits_that_memory_cannot_hold_is_refused() {
    let cloud = |count| format!("cloud {{ radius {{ 1 }} count {{ {count} }} speed {{ 1 }} }}");
    assert_refused(&cloud(5_000_000), LITTLE, "to build the scene takes about");
    assert_refused(&cloud(500_000), LITTLE, "the scene needs about");
    assert_refused(&"object{}".repeat(3_000_000), LITTLE, "blocks up to here take about");
    assert_refused(&"object { radius { 1 } }".repeat(8000), LITTLE, "1800000 pairs of spheres");
    assert_refused(&laughs(6), LITTLE, "copies of animations take about");
}

#[test]
fn no_kind_of_block_can_fill_the_memory_as_it_is_read() {
    let path = format!("path {{ {} }}", "by { 1 2 3 } by { 3 1 2 }".repeat(100));
    for (opening, block, count) in [
        ("", "template object {}", 1_000_000),
        ("", "template connection {}", 1_500_000),
        ("", "cloud { radius { 1 } count { 1 } }", 500_000),
        ("", "animation { wait { 1 } }", 500_000),
        ("animation {", "wait { 1 }", 2_000_000),
        ("animation {", &path, 5000),
        ("animation { append { a }", "wait { 1 }", 2_000_000),
        ("graphics {", "sphere { mount { a } }", 2_000_000),
        ("rope {", "pin { 1 }", 3_000_000),
        ("rope {", "part { at { 1 } template { a } }", 1_000_000),
    ] {
        let scene = opening.to_owned() + &block.repeat(count);
        assert_refused(&scene, LITTLE, "blocks up to here take about");
    }
    assert_refused(&"\r\n".repeat(40_000_000), LITTLE, "to decode the file takes about");
}

#[test]
fn a_million_objects_with_four_million_connections_run_in_three_gigabytes() {
    let scene = "global { gravity { 0 0 -10 } }
        cloth { id { c } size { 1000 1000 } count { 1000 1000 } connections { k { 1 } } }";
    let folder = Folder::new().with("a.scene", scene);
    let args = "run a.scene --time 10ms --threads 2 -o /dev/null --readings r.csv";
    capped(&folder, 3_000_000, args).success().stderr("");
    // A million kilograms fall freely.
    let momentum = folder.read("r.csv").lines().last().unwrap().split(',').nth(6).unwrap().parse();
    crate::outcome::assert_near(momentum.unwrap(), -1e6 * 10.0 * 0.01, 1e-3);
}

#[test]
fn a_file_takes_a_thousand_million_frames() {
    let arrow = "object { id { a } } graphics { vector { mount { a } } }";
    let folder = Folder::new().with("a.scene", arrow);
    for output in ["-o a.csv", "-o a.glb", "-o a.gif", "-o a.mp4", "--readings r.csv"] {
        let run =
            capped(&folder, LITTLE, &format!("run a.scene --time 1000000001 --fps 1 {output}"));
        run.code(1).stdout("").stderr(contains("would take 1000000001 frames"));
    }
    assert_eq!(folder.names(), ["a.scene", "gate.scene"]);
    // What takes no frames is not limited.
    folder.motile("run gate.scene --time 1e9 -o a.glb --events e.csv").success();
}
