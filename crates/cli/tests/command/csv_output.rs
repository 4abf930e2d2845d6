//! The values in the CSV outputs of scenes with timelines, and the escaping of ids.

use crate::{EXAMPLES, Folder, GATE_EVENTS, GATE_FIRST_FRAME};

#[test]
fn the_gate_example_gives_the_values_in_its_comment() {
    let folder = Folder::new();
    folder.motile("run gate.scene --time 0").success().stdout(GATE_FIRST_FRAME).stderr("");
    let heights = folder.column("run gate.scene --events events.csv", "z");
    let heights: Vec<_> = heights.split(' ').collect();
    assert_eq!(heights.len(), 301);
    assert_eq!(
        [45, 90, 210, 255, 300].map(|frame| heights[frame]),
        ["17.375", "18", "18", "17.375", "13"]
    );
    assert_eq!(folder.read("events.csv"), GATE_EVENTS);
}

#[test]
fn the_lift_and_pistons_examples_give_the_values_in_their_comments() {
    let folder = Folder::new().with_example("lift.scene").with_example("pistons.scene");
    let heights = folder.object_column("run lift.scene --fps 1 --events events.csv", "cabin", "z");
    let odd_seconds: Vec<_> = heights.split(' ').skip(1).step_by(2).collect();
    assert_eq!(odd_seconds, ["0", "6", "12", "12", "6", "0"]);
    assert_eq!(
        folder.read("events.csv"),
        "time,kind,id,detail\n5,event,cabin,top\n6,loop,cabin,1\n7,event,cabin,top\n12,finish,cabin,\n"
    );
    assert_eq!(folder.column("run pistons.scene --time 1 --fps 1", "z"), "0 0 0 0.25 0.5 0");
    assert_eq!(folder.column("run pistons.scene --fps 0.25", "z"), "0 0 0 0 0 0");
}

#[test]
fn every_example_passes_its_check() {
    let scenes = std::fs::read_dir(EXAMPLES).unwrap().map(|entry| entry.unwrap().path());
    let scenes =
        scenes.filter(|path| path.extension().is_some_and(|extension| extension == "scene"));
    let output = Folder::new().command("check").args(scenes).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn the_last_frame_is_at_exactly_the_time_asked_for() {
    let folder = Folder::new();
    assert_eq!(folder.column("run gate.scene --time 1500ms --fps 1", "time"), "0 1 1.5");
    assert_eq!(folder.column("run gate.scene --time 0.3 --fps 10", "time"), "0 0.1 0.2 0.3");
    assert_eq!(folder.column("run gate.scene --fps 0.4", "time"), "0 2.5 5");
}

#[test]
fn the_cost_of_a_year_long_run_depends_only_on_its_frames() {
    // This animation loops 3·10¹⁶ times in a year, so the test ends only if loops are skipped.
    let blur =
        "animation { id { a } wait { 1e-9 } event { e } } object { play { a } loop { true } }";
    let folder = Folder::new().with_example("beacon.scene").with("blur.scene", blur);
    let angles = folder.object_column("run beacon.scene --time 31536002 --fps 1e-7", "lamp", "rz");
    assert_eq!(angles, "0 0 0 0 90");
    assert_eq!(folder.column("run blur.scene --time 31536000 --fps 1e-9", "time"), "0 31536000");
}

#[test]
fn the_events_are_the_same_at_any_frame_rate() {
    let folder = Folder::new().with_example("beacon.scene");
    let pass = |n| format!("{},event,lamp,flash\n{},loop,lamp,{n}\n", 8 * n - 4, 8 * n);
    let expected = String::from("time,kind,id,detail\n") + &(1..=500).map(pass).collect::<String>();
    for fps in ["1e-9", "0.125", "0.7"] {
        folder
            .motile(&format!("run beacon.scene --time 4000 --fps {fps} --events e.csv"))
            .success();
        assert_eq!(folder.read("e.csv"), expected);
    }
}

#[test]
fn object_ids_and_event_names_that_look_like_formulas_are_escaped() {
    let folder = Folder::new().with(
        "a.scene",
        r#"animation { id { a } event { "@SUM(1,2)" } }
           object { id { "=1+1" } play { a } } object { id { -1 } } object { id { "a,b" } } object { }"#,
    );
    assert_eq!(folder.column("run a.scene --time 0 --events e.csv", "id"), "'=1+1 -1 a,b #4");
    let expected = "time,kind,id,detail\n0,event,'=1+1,\"'@SUM(1,2)\"\n0,finish,'=1+1,\n";
    assert_eq!(folder.read("e.csv"), expected);
}

#[test]
fn generated_ids_and_contact_partners_that_look_like_formulas_are_escaped() {
    let folder = Folder::new().with(
        "a.scene",
        r#"template object { id { t } radius { 1 } tolerance { 1 } }
           object { id { a } template { t } } object { id { "-b" } template { t } }
           rope { id { "@r" } to { 9 0 0 } count { 2 } connections { length { 1 } k { 100 } tolerance { 1 } } }"#,
    );
    let run = "run a.scene --time 1ms --fps 1 -o a.csv --forces f.csv --events e.csv";
    folder.motile(run).success().stderr(predicates::str::contains("`a` and `-b` overlap"));
    let ids = |file| {
        let text = folder.read(file);
        Vec::from_iter(text.lines().skip(1).filter_map(|row| row.split(',').nth(1))).join(" ")
    };
    assert_eq!(ids("a.csv"), ["a '-b '@r.1 '@r.2"; 2].join(" "));
    assert_eq!(ids("f.csv"), "'@r:1-2 '@r:1-2");
    let events = folder.read("e.csv");
    assert!(events.contains(",break,'@r:1-2,") && events.contains(",a,'-b\n"), "{events}");
}
