//! Runs every Pawn example on a real server, and checks what it prints.

use crate::harness::{RealServer, ServerSetup, repository_path, script_path};
use crate::headless_client::record_session;
use glam::Vec3;
use std::{thread::sleep, time::Duration};

/// Each example's name, the commands to type 0.4 s apart, and what it must then print, in order. An
/// empty command only waits.
const EXAMPLES: &[(&str, &[&str], &[&str])] = &[
    ("basic_gate", &[], &["The gate is closed."]),
    ("bridge_collapse", &["/collapse"], &["The third plank has fallen far."]),
    ("complex_machine", &[], &["Part 2 is made."]),
    ("crates", &["/ram"], &["The car has knocked the top crate off the wall."]),
    ("crate_lift", &[], &["The lift has carried the crate up by 600 cm."]),
    ("drone_retarget", &[], &["The drone rests after 4 orders."; 2]),
    ("elevator", &[], &["The lift is at the second floor."]),
    ("fairground", &[], &["A cabin is at -10 30 22, a cup at 25 13, and 1 coconut is down."]),
    ("football", &["/kick"], &["Goal! North 1, South 0."]),
    ("gate_command", &["/open", "", "/close"], &["The gate is closed."]),
    ("gate_command", &["/close", "/open", "", "/close", "/open", "/open"], &["The gate is open."]),
    (
        "grenades",
        &["/throw"; 2],
        &["A grenade goes off 6 cm above the ground.", "A grenade goes off"],
    ),
    // The fourth door's X axis points along the world's Y, so its pivot is at (36, 19.4).
    ("hinged_doors", &[], &["Door 4 is open, at 3160 1940 cm."; 2]),
    ("lift_group", &[], &["trip 1, at 1.7 3.0 16.7.", "trip 2, at 1.7 3.0 16.7."]),
    ("rotating_platform", &[], &["The turntable has made its first turn."]),
    ("spiral_climb", &["/skip"], &["skips to 3000 ms", "7.0 m up, and turned by 180.", "7.0 m up"]),
    ("swinging_lamp", &["/shove"; 3], &["The cord snapped after 3 shoves."]),
    ("train_path", &[], &["After lap 1 the carts are 5 m apart."]),
];
/// More servers than this starve each other on two cores.
const MAX_PARALLEL_SERVERS: usize = 5;

/// These use the map if there is a file, and otherwise a plain floor.
const MAP_EXAMPLES: [&str; 4] = ["crate_lift", "crates", "football", "grenades"];

fn start_example(name: &str, scene_files: &[(&str, Vec<u8>)]) -> RealServer {
    let filterscript = Some(script_path("example_driver"));
    let setup = ServerSetup { filterscript, scene_files, ..ServerSetup::default() };
    let mut server =
        RealServer::start(&repository_path(&format!("pawn/examples/{name}.pwn")), setup);
    server.wait_for("Legacy Network started");
    server
}

#[test]
fn every_example_has_a_test() {
    for file in std::fs::read_dir(repository_path("pawn/examples")).unwrap() {
        let file = file.unwrap().file_name().into_string().unwrap();
        let is_run = |name| name == "camera_intro" || EXAMPLES.iter().any(|it| it.0 == name);
        assert!(file.strip_suffix(".pwn").is_none_or(is_run), "{file}");
    }
}

#[test]
#[ignore = "needs PAWNCC, PAWN_INCLUDE and OMP_SERVER"]
fn alone_each_example_prints_the_expected_lines() {
    for batch in EXAMPLES.chunks(MAX_PARALLEL_SERVERS) {
        std::thread::scope(|scope| {
            batch.iter().for_each(|&(name, commands, expected)| {
                _ = scope.spawn(move || run_example(name, commands, expected, &[]))
            });
        });
    }
}

#[test]
#[ignore = "needs PAWNCC, PAWN_INCLUDE and OMP_SERVER"]
fn alone_the_physics_examples_work_on_a_map_too() {
    let files = &[("colandreas/ColAndreas.cadb", motile_map::generate::yard().to_bytes())];
    std::thread::scope(|scope| {
        for &(name, commands, expected) in EXAMPLES.iter().filter(|it| MAP_EXAMPLES.contains(&it.0))
        {
            scope.spawn(move || run_example(name, commands, expected, files));
        }
    });
}

fn run_example(name: &str, commands: &[&str], expected: &[&str], files: &[(&str, Vec<u8>)]) {
    let mut server = start_example(name, files);
    for command in commands {
        if !command.is_empty() {
            server.command(command);
        }
        sleep(Duration::from_millis(400));
    }
    expected.iter().for_each(|text| server.wait_for(text));
    let log = server.finish();
    let lacks_map = MAP_EXAMPLES.contains(&name) && files.is_empty();
    assert_eq!(log.contains("OA_MapLoad failed"), lacks_map, "{name}: {log}");
    assert_eq!(log.matches("failed").count(), usize::from(lacks_map), "{name}: {log}");
}

#[test]
#[ignore = "needs PAWNCC, PAWN_INCLUDE, OMP_SERVER and WATCH_PYTHON"]
fn with_a_player_camera_intro_moves_the_camera_the_vehicle_and_the_actor() {
    let mut server = start_example("camera_intro", &[]);
    sleep(Duration::from_secs(1));
    server.command("look");
    server.wait_for("vehicle and actor");
    let mut words = server.log.last().unwrap().rsplit(' ').map(|word| word.parse::<f32>().unwrap());
    let (x, heading) = (words.next().unwrap(), words.next().unwrap());
    // The actor and the vehicle started together, at 1 m and 30° per second. Each pose is up to 30
    // ms old.
    assert!(x > -2.5 && (heading / 30.0 - (x + 3.0)).abs() < 0.04, "{heading} {x}");

    let session = record_session(server.port, 8).unwrap();
    server.wait_for("Player 0 has seen the showroom.");
    server.finish();
    let mut views = Vec::new();
    session.replay(60, Duration::from_secs(8), |client| views.extend(client.camera()));
    assert!(views.iter().all(|[_, look_at]| *look_at == Vec3::Z * 3.0));
    // The camera starts at 90 m/s, so it may have moved by the first frame.
    assert!(views[0][0].distance(Vec3::new(60.0, 0.0, 40.0)) < 2.0, "{}", views[0][0]);
    assert!(views.last().unwrap()[0].abs_diff_eq(Vec3::new(-10.0, 0.0, 6.0), 1e-5));
}
