//! Compiles scripts, and runs a server of its own on the loopback address.

use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// Only a hung server takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

pub fn variable(name: &str) -> PathBuf {
    std::env::var_os(name).unwrap_or_else(|| panic!("{name} is not set")).into()
}

pub fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

pub fn script(name: &str) -> PathBuf {
    in_repository(&format!("crates/plugin/tests/real_server/scripts/{name}.pwn"))
}

/// Fails on any warning. `compiler` and `includes` name variables.
pub fn compile(compiler: &str, includes: &str, source: &Path, output: &Path, constants: &[String]) {
    let others = ["STREAMER", "YSI"].into_iter().filter_map(std::env::var_os);
    let others = Vec::from_iter(others.map(PathBuf::from));
    let folders = [variable(includes), in_repository("pawn"), script("x").with_file_name("")];
    let result = Command::new(variable(compiler))
        .arg(source)
        .args(folders.iter().chain(&others).map(|folder| format!("-i{}", folder.display())))
        .args([&format!("-o{}", output.display()), "-;+", "-(+"])
        .args(constants)
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&[result.stdout, result.stderr].concat()).into_owned();
    assert!(result.status.success() && !said.contains("warning"), "{}: {said}", source.display());
}

fn copy_scene_files(folder: &Path) {
    std::fs::create_dir(folder).unwrap();
    for file in std::fs::read_dir(in_repository("pawn/examples/scriptfiles")).unwrap().flatten() {
        std::fs::copy(file.path(), folder.join(file.file_name())).unwrap();
    }
}

#[derive(Default)]
pub struct Setup<'a> {
    pub filterscript: Option<PathBuf>,
    /// Such as `COUNT=10`.
    pub constants: Vec<String>,
    /// In their order. By default ObjectAnimator alone.
    pub plugins: &'a [&'a str],
    /// Beside those of the examples.
    pub scene_files: &'a [(&'a str, Vec<u8>)],
}

pub struct Server {
    pub port: u16,
    pub log: Vec<String>,
    process: Child,
    lines: Receiver<String>,
    _folder: TempDir,
}

impl Server {
    pub fn start(gamemode: &Path, setup: Setup) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let at = |path: &str| folder.path().join(path);
        for name in ["gamemodes", "filterscripts", "plugins"] {
            std::fs::create_dir(at(name)).unwrap();
        }
        let executable = variable("OMP_SERVER");
        std::fs::copy(&executable, at("omp-server")).unwrap();
        std::os::unix::fs::symlink(executable.with_file_name("components"), at("components"))
            .unwrap();
        copy_scene_files(&at("scriptfiles"));
        for (name, bytes) in setup.scene_files {
            std::fs::write(at("scriptfiles").join(name), bytes).unwrap();
        }
        std::fs::copy(variable("OBJECT_ANIMATOR"), at("plugins/ObjectAnimator.so")).unwrap();
        if setup.plugins.contains(&"streamer") {
            std::fs::copy(variable("STREAMER").join("streamer.so"), at("plugins/streamer.so"))
                .unwrap();
        }
        compile("PAWNCC", "PAWN_INCLUDE", gamemode, &at("gamemodes/main.amx"), &setup.constants);
        if let Some(source) = &setup.filterscript {
            compile(
                "PAWNCC",
                "PAWN_INCLUDE",
                source,
                &at("filterscripts/side.amx"),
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
        std::fs::write(at("config.json"), config.to_string()).unwrap();

        let mut command = Command::new(at("omp-server"));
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

    pub fn wait_for(&mut self, text: &str) {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let line = self.lines.recv_timeout(deadline.saturating_duration_since(Instant::now()));
            self.log
                .push(line.unwrap_or_else(|_| panic!("no {text:?} in:\n{}", self.log.join("\n"))));
            if self.log.last().unwrap().contains(text) {
                return;
            }
        }
    }

    /// The lines that have come and were not yet waited for.
    pub fn news(&mut self) -> &[String] {
        let known = self.log.len();
        self.log.extend(self.lines.try_iter());
        &self.log[known..]
    }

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

    /// Of all its threads, so far.
    pub fn processor_time(&self) -> Duration {
        let threads = std::fs::read_dir(format!("/proc/{}/task", self.process.id())).unwrap();
        let nanos = threads.flatten().map(|thread| {
            let line = std::fs::read_to_string(thread.path().join("schedstat")).unwrap();
            line.split(' ').next().unwrap().parse::<u64>().unwrap()
        });
        Duration::from_nanos(nanos.sum())
    }

    /// Ends the server, which must go cleanly and with no failed check. Gives its log.
    pub fn finish(mut self) -> String {
        self.command("exit");
        while let Ok(line) = self.lines.recv_timeout(PATIENCE) {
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

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
