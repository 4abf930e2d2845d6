//! Each limit accepts its maximum, and refuses the next value with a message that states the limit.

use crate::support::stage;
use motile_scene::Scene;

/// `scene` returns a scene's text with the given amount of the limited thing.
#[track_caller]
fn assert_limit(max: usize, message: &str, scene: impl Fn(usize) -> String) {
    stage(&scene(max));
    let error = Scene::parse(scene(max + 1)).expect_err(message).to_string();
    assert!(error.contains(message), "{error}");
}

#[test]
fn the_length_of_a_name() {
    let name = |bytes: usize| "é".repeat(bytes / 2) + &"a".repeat(bytes % 2);
    for block in [
        "object { id { NAME } }",
        "object { id { \"NAME\" } }",
        "animation { event { NAME } }",
        "animation { label { \"NAME\" } }",
    ] {
        assert_limit(1000, "1000 bytes", |bytes| block.replace("NAME", &name(bytes)));
    }
    assert_limit(100, "100 bytes", |bytes| {
        format!("cloud {{ id {{ \"{}\" }} radius {{ 1 }} count {{ 1 }} }}", name(bytes))
    });
}

#[test]
fn the_depth_of_animations_in_either_order() {
    for is_reversed in [false, true] {
        assert_limit(16, "16 deep", |depth| {
            let link = |n| format!("animation {{ id {{ {n} }} append {{ {} }} }}", n + 1);
            let mut blocks: Vec<_> = (0..depth).map(link).collect();
            blocks.push(format!("animation {{ id {{ {depth} }} wait {{ 1 }} }}"));
            if is_reversed {
                blocks.reverse();
            }
            blocks.concat() + "object { play { 0 } }"
        });
    }
}

#[test]
fn the_depth_of_groups() {
    assert_limit(16, "16 deep", |depth| {
        let part = |n| format!("object {{ id {{ {n} }} attach {{ {} }} }}", n + 1);
        let parts: String = (0..depth).map(part).collect();
        format!(
            "{parts} object {{ id {{ {depth} }} play {{ a }} }} animation {{ id {{ a }} wait {{ 1 }} }}"
        )
    });
}

#[test]
fn the_nodes_that_overlap_and_the_points_of_a_path() {
    let played = |nodes| format!("animation {{ id {{ a }} {nodes} }} object {{ play {{ a }} }}");
    assert_limit(1024, "1024 nodes overlap", |count| {
        played(vec!["move { by { 1 0 0 } time { 1 } }"; count].join(" together { true } "))
    });
    assert_limit(10_000, "10,000 points", |count| {
        let points: String = (1..=count).map(|x| format!("to {{ {x} 0 0 }}")).collect();
        played(format!("path {{ {points} time {{ 1 }} }}"))
    });
}

#[test]
fn the_sides_of_a_window() {
    assert_limit(16_384, "to 16384", |side| format!("graphics {{ window {{ 1 {side} }} }}"));
}

#[test]
fn the_size_of_a_file() {
    // The system maps zeroed pages lazily, so this takes no physical memory.
    let error = Scene::parse(vec![0; Scene::MAX_BYTES + 1]).unwrap_err();
    assert!(error.to_string().contains("larger than 1 GiB"));
}

#[test]
fn the_number_of_planes() {
    assert_limit(10_000, "at most 10000 planes", |count| "plane { }".repeat(count));
}

#[test]
fn the_number_of_joints() {
    let joints = "joint { connect { a } type { ball } }\n".repeat(1_000_001);
    let error = Scene::parse(format!("object {{ id {{ a }} }}\n{joints}")).unwrap_err();
    assert_eq!((error.count(), error.mistakes()[0].line()), (1, 1_000_002));
    assert!(error.to_string().contains("at most 1000000 joints"), "{error}");
}
