//! A full disk, a closed pipe, an interrupt, or the scene as an output, in each format.

use crate::Folder;
use assert_cmd::assert::OutputAssertExt;
use predicates::{function::function, str::contains};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};
use std::os::unix::fs::symlink;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::{fs, io, process::Child, process::Stdio, thread, time::Duration};

const DATA: [&str; 2] = ["a.csv", "a.glb"];

/// Each output of it is over 512 bytes, and it takes steps for as long as it runs.
fn folder() -> Folder {
    Folder::new().with_example("double_pendulum.scene")
}

fn run(name: &str, more: &str) -> String {
    let size = if DATA.contains(&name) { "" } else { "--size 160x120" };
    format!("run double_pendulum.scene -o {name} --events e.csv {size} {more}")
}

fn closed_pipe() -> io::PipeWriter {
    io::pipe().unwrap().1
}

#[track_caller]
fn assert_unharmed(folder: &Folder, name: &str) {
    assert_eq!(folder.names(), [name, "double_pendulum.scene", "gate.scene"]);
    assert!(folder.path(name).is_symlink() || folder.read(name) == "old");
}

fn past_a_size_limit(name: &str) {
    let folder = folder().with(name, "old");
    // The driver's cache of shaders is a file too.
    let mut command = folder.after("ulimit -f 1", &run(name, "--time 1"));
    let ended = command.env("MESA_SHADER_CACHE_DISABLE", "true").assert();
    ended
        .code(1)
        .stderr(contains(format!("error: cannot write {name}: ")))
        .stderr(function(|said: &str| said.matches("too large").count() <= 1));
    assert_unharmed(&folder, name);
}

fn into_a_full_device(name: &str) {
    let folder = folder();
    symlink("/dev/full", folder.path(name)).unwrap();
    let words = if name == "a.mp4" { "a video needs a file" } else { "No space left" };
    folder.motile(&run(name, "--time 1")).code(1).stderr(contains(words));
    assert_unharmed(&folder, name);
}

/// Only rows are of use in part.
fn into_a_closed_pipe(name: &str) {
    let folder = folder();
    symlink("/dev/stdout", folder.path(name)).unwrap();
    let ended = folder.command(&run(name, "--time 1")).stdout(closed_pipe()).assert();
    if name == "a.csv" {
        ended.success().stderr("");
        assert_eq!(folder.read("e.csv"), "time,kind,id,detail\n");
    } else {
        ended.code(1).stderr(contains("error: cannot write standard output: "));
        assert_unharmed(&folder, name);
    }
}

fn wait_until_it_writes(folder: &Folder, child: &mut Child) {
    while !folder.names().iter().any(|it| it.starts_with(".motile-")) {
        assert_eq!(child.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(20));
    }
}

/// Ctrl-C goes to the whole group, and `kill` to the command alone.
fn interrupted(name: &str) {
    for (signal, is_for_group) in [(Signal::INT, true), (Signal::TERM, false)] {
        let folder = folder().with(name, "old");
        // Every program that it starts inherits descriptor 3, so the pipe ends when the last has.
        let mut command = folder.after("exec 3>&1", &run(name, "--time 1e6"));
        let mut child = command.stdout(Stdio::piped()).process_group(0).spawn().unwrap();
        wait_until_it_writes(&folder, &mut child);
        let kill = if is_for_group { kill_process_group } else { kill_process };
        kill(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
        io::copy(&mut child.stdout.unwrap(), &mut io::sink()).unwrap();
        assert_unharmed(&folder, name);
    }
}

const MISHAPS: [fn(&str); 4] =
    [past_a_size_limit, into_a_full_device, into_a_closed_pipe, interrupted];

#[test]
fn data_ends_clearly_and_harms_no_file() {
    MISHAPS.into_iter().for_each(|mishap| DATA.into_iter().for_each(mishap));
}

#[test]
#[cfg(feature = "viewer")]
#[ignore = "needs a graphics driver and ffmpeg"]
fn pictures_end_clearly_and_harm_no_file() {
    MISHAPS.into_iter().for_each(|mishap| ["a.png", "a.gif", "a.mp4"].into_iter().for_each(mishap));
}

#[test]
fn no_output_is_the_scene_under_any_name() {
    for ending in ["csv", "glb", "png", "gif", "mp4"] {
        let [scene, soft, hard] = ["a", "soft", "hard"].map(|stem| format!("{stem}.{ending}"));
        let folder = Folder::new().with(&scene, "object { }");
        symlink(&scene, folder.path(&soft)).unwrap();
        symlink(".", folder.path("here")).unwrap();
        fs::hard_link(folder.path(&scene), folder.path(&hard)).unwrap();
        for output in [&scene, &soft, &hard, &format!("here/{scene}")] {
            for flag in ["-o", "--events", "--readings", "--forces"] {
                let run = folder.motile(&format!("run {soft} {flag} {output}"));
                run.code(2).stderr(contains("is the scene itself"));
            }
        }
        let appended = fs::File::options().append(true).open(folder.path(&scene)).unwrap();
        folder.command(&format!("run {scene}")).stdout(appended).assert().code(2);
        assert_eq!(folder.read(&scene), "object { }");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_hang_up_harms_no_file() {
    let folder = folder().with("a.csv", "old");
    // Whatever runs the tests may be ignoring hang-ups, as `nohup` does.
    let mut command = std::process::Command::new("env");
    command
        .current_dir(folder.path(""))
        .args(["--default-signal=HUP", env!("CARGO_BIN_EXE_motile")]);
    let mut child = command.args(run("a.csv", "--time 1e6").split_whitespace()).spawn().unwrap();
    wait_until_it_writes(&folder, &mut child);
    kill_process(Pid::from_child(&child), Signal::HUP).unwrap();
    assert_eq!(child.wait().unwrap().signal(), Some(Signal::HUP.as_raw()));
    assert_unharmed(&folder, "a.csv");
}

#[test]
fn text_ends_quietly_in_a_closed_pipe_and_fails_on_a_full_disk() {
    let folder = Folder::new();
    for args in [
        "example",
        "example gate -o -",
        "completions bash",
        "run gate.scene",
        "--help",
        "--version",
    ] {
        folder.command(args).stdout(closed_pipe()).assert().success().stderr("");
        let full = fs::File::options().write(true).open("/dev/full").unwrap();
        folder.command(args).stdout(full).assert().code(1).stderr(contains("No space left"));
    }
    folder.command("check gate.scene").stderr(closed_pipe()).assert().success();
    folder.after("ulimit -f 1", "example walker").assert().code(1).stderr(contains("too large"));
    assert_eq!(folder.names(), ["gate.scene"]);
}
