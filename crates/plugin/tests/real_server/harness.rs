//! The test harness. It compiles Pawn scripts, and runs a private open.mp server on the loopback
//! address.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// Only a hung server takes this long.
const TIMEOUT: Duration = Duration::from_secs(60);

pub fn env_path(name: &str) -> PathBuf {
    std::env::var_os(name).unwrap_or_else(|| panic!("{name} is not set")).into()
}

pub fn repository_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

pub fn script_path(name: &str) -> PathBuf {
    repository_path(&format!("crates/plugin/tests/real_server/scripts/{name}.pwn"))
}

/// Compiles a script, and fails on any warning. `compiler` and `includes` are the names of
/// environment variables.
pub fn compile(compiler: &str, includes: &str, source: &Path, output: &Path, constants: &[String]) {
    let others = ["STREAMER", "YSI"].into_iter().filter_map(std::env::var_os);
    let others = Vec::from_iter(others.map(PathBuf::from));
    let folders =
        [env_path(includes), repository_path("pawn"), script_path("x").with_file_name("")];
    let result = Command::new(env_path(compiler))
        .arg(source)
        .args(folders.iter().chain(&others).map(|folder| format!("-i{}", folder.display())))
        .args([&format!("-o{}", output.display()), "-;+", "-(+"])
        .args(constants)
        .output()
        .unwrap();
    let diagnostics =
        String::from_utf8_lossy(&[result.stdout, result.stderr].concat()).into_owned();
    assert!(
        result.status.success() && !diagnostics.contains("warning"),
        "{}: {diagnostics}",
        source.display()
    );
}

fn copy_scene_files(folder: &Path) {
    std::fs::create_dir(folder).unwrap();
    for file in std::fs::read_dir(repository_path("pawn/examples/scriptfiles")).unwrap().flatten() {
        std::fs::copy(file.path(), folder.join(file.file_name())).unwrap();
    }
}

#[derive(Default)]
pub struct ServerSetup<'a> {
    pub filterscript: Option<PathBuf>,
    /// Extra arguments for the compiler, such as `COUNT=10`.
    pub constants: Vec<String>,
    /// The plugins in load order. If this is empty, only ObjectAnimator is loaded.
    pub plugins: &'a [&'a str],
    /// Files to put in `scriptfiles/`, in addition to those of the examples.
    pub scene_files: &'a [(&'a str, Vec<u8>)],
}

pub struct RealServer {
    pub port: u16,
    pub log: Vec<String>,
    process: Child,
    lines: Receiver<String>,
    _folder: TempDir,
}

impl RealServer {
    pub fn start(gamemode: &Path, setup: ServerSetup) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path_to = |path: &str| folder.path().join(path);
        for name in ["gamemodes", "filterscripts", "plugins"] {
            std::fs::create_dir(path_to(name)).unwrap();
        }
        let executable = env_path("OMP_SERVER");
        std::fs::copy(&executable, path_to("omp-server")).unwrap();
        std::os::unix::fs::symlink(executable.with_file_name("components"), path_to("components"))
            .unwrap();
        copy_scene_files(&path_to("scriptfiles"));
        for (name, bytes) in setup.scene_files {
            let path = path_to("scriptfiles").join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, bytes).unwrap();
        }
        std::fs::copy(env_path("OBJECT_ANIMATOR"), path_to("plugins/ObjectAnimator.so")).unwrap();
        if setup.plugins.contains(&"ColAndreas") {
            std::fs::copy(env_path("COLANDREAS"), path_to("plugins/ColAndreas.so")).unwrap();
        }
        if setup.plugins.contains(&"streamer") {
            std::fs::copy(env_path("STREAMER").join("streamer.so"), path_to("plugins/streamer.so"))
                .unwrap();
        }
        compile(
            "PAWNCC",
            "PAWN_INCLUDE",
            gamemode,
            &path_to("gamemodes/main.amx"),
            &setup.constants,
        );
        if let Some(source) = &setup.filterscript {
            compile(
                "PAWNCC",
                "PAWN_INCLUDE",
                source,
                &path_to("filterscripts/side.amx"),
                &setup.constants,
            );
        }

        let port = std::net::UdpSocket::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let config = serde_json::json!({
            "announce": false,
            "enable_query": false,
            "artwork": { "enable": false },
            "rcon": { "enable": false, "password": "unused" },
            "network": { "bind": "127.0.0.1", "port": port },
            "pawn": {
                "main_scripts": ["main 1"],
                "side_scripts": Vec::from_iter(setup.filterscript.map(|_| "filterscripts/side")),
                "legacy_plugins": if setup.plugins.is_empty() { &["ObjectAnimator"] } else { setup.plugins },
            },
        });
        std::fs::write(path_to("config.json"), config.to_string()).unwrap();

        let mut command = Command::new(path_to("omp-server"));
        let mut process = command
            .current_dir(&folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (sender, lines) = channel();
        let output = BufReader::new(process.stdout.take().unwrap());
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Self { port, log: Vec::new(), process, lines, _folder: folder }
    }

    /// Reads the log up to the next line that contains `text`. Panics after a timeout.
    pub fn wait_for(&mut self, text: &str) {
        let deadline = Instant::now() + TIMEOUT;
        loop {
            let line = self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            self.log
                .push(line.unwrap_or_else(|_| panic!("no {text:?} in:\n{}", self.log.join("\n"))));
            if self.log.last().unwrap().contains(text) {
                return;
            }
        }
    }

    /// Returns the lines that have arrived since the log was last read.
    pub fn new_log_lines(&mut self) -> &[String] {
        let known = self.log.len();
        self.log.extend(self.lines.try_iter());
        &self.log[known..]
    }

    /// Types a line at the server's console.
    pub fn command(&mut self, line: &str) {
        writeln!(self.process.stdin.as_mut().unwrap(), "{line}").unwrap();
    }

    pub fn resident_kilobytes(&self) -> usize {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap();
        let line =
            status.lines().find(|line| line.starts_with("VmRSS")).expect("the server is gone");
        line.split_whitespace().nth(1).unwrap().parse().unwrap()
    }

    /// Returns the CPU time that all of the server's threads have used so far.
    pub fn processor_time(&self) -> Duration {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.process.id())).unwrap();
        let nanos = threads.flatten().map(|thread| {
            let line = std::fs::read_to_string(thread.path().join("schedstat")).unwrap();
            line.split(' ').next().unwrap().parse::<u64>().unwrap()
        });
        Duration::from_nanos(nanos.sum())
    }

    /// Stops the server, and returns its log. Asserts a clean exit, with no error or failed
    /// `CHECK`.
    pub fn finish(mut self) -> String {
        self.command("exit");
        while let Ok(line) = self.lines.recv_timeout(TIMEOUT) {
            self.log.push(line);
        }
        let log = self.log.join("\n");
        assert!(self.process.wait().unwrap().success(), "{log}");
        assert!(
            ["FAILED", "[Error]", "internal error"].iter().all(|bad| !log.contains(bad)),
            "{log}"
        );
        log
    }
}

impl Drop for RealServer {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
