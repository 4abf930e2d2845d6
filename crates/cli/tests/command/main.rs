//! The command, run as a user runs it.

mod cases;
mod corners;
#[cfg(target_os = "linux")]
mod endings;
mod examples;
mod files;
mod gltf;
mod large;
#[cfg(target_os = "linux")]
mod limits;
mod outcome;
mod physics;
#[cfg(feature = "viewer")]
mod pictures;
mod results;
mod starting;
#[cfg(unix)]
mod unix;
mod usage;

use assert_cmd::assert::{Assert, OutputAssertExt};
use std::{fs, path::PathBuf, process::Command};
use tempfile::TempDir;

const EXAMPLES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../examples");

/// What `run gate.scene --time 0` writes, and the gate's events.
const FIRST_FRAME: &str =
    "time,id,x,y,z,rx,ry,rz,vx,vy,vz\n0,gate,1544.5,-1630.8,13,0,0,90,0,0,10\n";
const GATE_EVENTS: &str = "time,kind,id,detail\n1.5,event,gate,open\n5,finish,gate,\n";

/// A scratch folder to run in, which starts with `gate.scene`.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap()).with_example("gate.scene")
    }

    fn with_example(self, name: &str) -> Self {
        self.with(name, &fs::read_to_string(format!("{EXAMPLES}/{name}")).unwrap())
    }

    fn with(self, name: &str, text: &str) -> Self {
        fs::write(self.path(name), text).unwrap();
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_motile"));
        command.current_dir(&self.0).args(args.split_whitespace());
        command
    }

    /// By way of a shell, which runs `setup` first.
    #[cfg(target_os = "linux")]
    fn after(&self, setup: &str, args: &str) -> Command {
        let mut command = Command::new("sh");
        command.args([
            "-c",
            &format!(r#"{setup} && exec "$0" "$@""#),
            env!("CARGO_BIN_EXE_motile"),
        ]);
        command.current_dir(&self.0).args(args.split_whitespace());
        command
    }

    fn motile(&self, args: &str) -> Assert {
        self.command(args).assert()
    }

    /// One column of what a successful run prints, joined by spaces.
    fn column(&self, args: &str, name: &str) -> String {
        let run = self.motile(args).success().stderr("");
        let mut csv = csv::Reader::from_reader(&run.get_output().stdout[..]);
        let index = csv.headers().unwrap().iter().position(|header| header == name).unwrap();
        csv.records().map(|row| row.unwrap()[index].to_owned()).collect::<Vec<_>>().join(" ")
    }

    /// The same, from one object's rows.
    fn track(&self, args: &str, id: &str, name: &str) -> String {
        let [ids, values] = ["id", name].map(|name| self.column(args, name));
        let rows = ids.split(' ').zip(values.split(' '));
        Vec::from_iter(rows.filter(|row| row.0 == id).map(|row| row.1)).join(" ")
    }
}
