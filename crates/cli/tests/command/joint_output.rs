//! Joints in the files of forces and events, and in warnings.

use crate::Folder;
use crate::support::{RunOutput, assert_near};

/// A motor holds a 2 kg arm level, 0.5 m from its hinge. A 1 kg lamp hangs from the arm's centre.
const SIGN: &str = "global { duration { 1s } gravity { 0 0 -10 } }
    object { id { arm } box { 1 0.1 0.1 } position { 0.5 0 0 } mass { 2 } }
    object { id { lamp } position { 0.5 0 -1 } }
    connection { connect { arm lamp } rope { true } }
    joint { connect { arm } type { hinge } at { 0 0 0 } axis { 0 1 0 } motor { speed { 0 } } }";

#[test]
fn the_forces_of_a_scene_with_joints_have_two_more_columns() {
    let run = RunOutput::new(SIGN, "--fps 2");
    let text = std::fs::read_to_string(run.folder.path("f.csv")).unwrap();
    assert_eq!(text.lines().next(), Some("time,id,force,length,rest_length,torque,position"));
    for (id, expected) in
        [("#1", [10.0, 1.0, 1.0, 0.0, 0.0]), ("joint#1", [30.0, 0.0, 0.0, 15.0, 0.0])]
    {
        let columns = ["force", "length", "rest_length", "torque", "position"];
        for (column, expected) in columns.into_iter().zip(expected) {
            let values = run.forces(id, column);
            assert_eq!(values.len(), 3);
            values.into_iter().for_each(|value| assert_near(value, expected, 1e-3));
        }
    }
}

#[test]
fn a_joint_alone_has_forces_and_a_break_event() {
    let run = RunOutput::new(
        "global { duration { 1s } gravity { 0 0 -10 } } object { id { apple } }
         joint { id { \"=stalk\" } connect { apple } type { ball } tolerance { 9 } }",
        "--fps 1",
    );
    assert!(matches!(&run.events("break")[..], [(time, id)] if *time < 0.02 && id == "'=stalk"));
    assert_eq!(run.forces("'=stalk", "force")[1], 0.0);
}

#[test]
fn joints_that_cannot_all_hold_get_a_warning() {
    let scene = SIGN.replace("speed { 0 }", "speed { 90 }")
        + "joint { id { bolt } connect { arm } type { weld } }";
    let run = Folder::new().with("a.scene", &scene).motile("run a.scene --fps 1").success();
    let warnings = String::from_utf8_lossy(&run.get_output().stderr);
    assert!(warnings.contains("joint `joint#1` and joint `bolt` cannot all hold"), "{warnings}");
}
