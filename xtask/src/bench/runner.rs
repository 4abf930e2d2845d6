//! Runs the benchmark programs in `benches/`, and builds or installs each one on first use.

use crate::setup::{debian, jolt};
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::{cell::OnceCell, path::PathBuf};
use xshell::{Cmd, Shell, cmd};

/// The name of a library that Motile is compared with, and the program that times it.
pub type Peer = (&'static str, PeerProgram);

/// A program that times a peer. Its two arguments are the names of the workload and of the peer.
#[derive(Clone, Copy)]
pub enum PeerProgram {
    /// The binary in `benches/src/peers`.
    Rust,
    /// The script of this name in `benches/python`.
    Python(&'static str),
    /// The binary in `benches/src/lammps`, which runs Debian's LAMMPS.
    Lammps,
}

/// A peer in a judged workload. The program `judge` runs it, and measures its quality.
#[derive(Clone, Copy)]
pub enum Engine {
    Rapier,
    Jolt,
    Mujoco,
}

impl Engine {
    pub fn name(self) -> &'static str {
        match self {
            Self::Rapier => "Rapier",
            Self::Jolt => "Jolt",
            Self::Mujoco => "MuJoCo",
        }
    }
}

/// Whether a judged scene is simulated again, to remove noise from its time.
#[derive(Clone, Copy, PartialEq)]
pub enum Replays {
    None,
    All,
}

/// The settings for one run of Motile's benchmark program.
#[derive(Clone, Copy)]
pub struct RunSettings {
    pub threads: usize,
    /// A value for `MOTILE_SIMD`, or `None` to inherit it from the environment.
    pub simd: Option<&'static str>,
}

/// The result of one run, which a benchmark program prints as JSON on its last line.
#[derive(Deserialize)]
pub struct Measurement {
    /// The time for one unit of work, such as a step.
    pub seconds: f64,
    /// The computed values, which are checked against the reference answer.
    pub answer: Vec<f64>,
}

/// Runs benchmark programs, and caches the path of each executable once it is ready.
pub struct BenchRunner<'a> {
    shell: &'a Shell,
    /// The directory for builds, for Python's virtual environment, and for each workload's files.
    bench_dir: PathBuf,
    ours: OnceCell<PathBuf>,
    rust_peers: OnceCell<PathBuf>,
    python: OnceCell<PathBuf>,
    lammps: OnceCell<PathBuf>,
    judge: OnceCell<PathBuf>,
    rapier: OnceCell<PathBuf>,
    jolt: OnceCell<PathBuf>,
}

impl<'a> BenchRunner<'a> {
    pub fn new(shell: &'a Shell) -> Self {
        let bench_dir = shell.current_dir().join("target/bench");
        Self {
            shell,
            bench_dir,
            ours: OnceCell::new(),
            rust_peers: OnceCell::new(),
            python: OnceCell::new(),
            lammps: OnceCell::new(),
            judge: OnceCell::new(),
            rapier: OnceCell::new(),
            jolt: OnceCell::new(),
        }
    }

    pub fn run_ours(&self, workload: &str, settings: RunSettings) -> Result<Measurement> {
        self.run_ours_with(workload, None, settings)
    }

    /// `argument` changes Motile's defaults, in a workload that allows it.
    pub fn run_ours_with(
        &self,
        workload: &str,
        argument: Option<&str>,
        settings: RunSettings,
    ) -> Result<Measurement> {
        let program = get_or_try_init(&self.ours, || self.build_release("ours"))?;
        let command = cmd!(self.shell, "{program} {workload} {argument...}")
            .env("RAYON_NUM_THREADS", settings.threads.to_string())
            .envs(settings.simd.map(|level| ("MOTILE_SIMD", level)));
        self.measure(workload, command)
    }

    pub fn run_peer(&self, workload: &str, (name, program): Peer) -> Result<Measurement> {
        let command = match program {
            PeerProgram::Rust => {
                self.shell.cmd(get_or_try_init(&self.rust_peers, || self.build_peer("peers"))?)
            }
            PeerProgram::Lammps => {
                self.shell.cmd(get_or_try_init(&self.lammps, || self.install_lammps())?)
            }
            PeerProgram::Python(script) => {
                let [python, script] = self.python_script(script)?;
                cmd!(self.shell, "{python} {script}")
            }
        };
        let one_thread = ["OMP_NUM_THREADS", "NUMBA_NUM_THREADS"].map(|name| (name, "1"));
        self.measure(workload, command.args([workload, name]).envs(one_thread))
    }

    pub fn run_engine(
        &self,
        workload: &str,
        engine: Engine,
        settings: &str,
        replays: Replays,
    ) -> Result<Measurement> {
        let judge = get_or_try_init(&self.judge, || self.build_release("judge"))?;
        let program = match engine {
            Engine::Rapier => {
                vec![get_or_try_init(&self.rapier, || self.build_peer("rapier"))?.clone()]
            }
            Engine::Jolt => {
                let build = || jolt::build_benchmark(self.shell, &self.bench_dir.join("jolt"));
                vec![get_or_try_init(&self.jolt, build)?.clone()]
            }
            Engine::Mujoco => self.python_script("mujoco_peer.py")?.to_vec(),
        };
        let once = (replays == Replays::None).then_some("--once");
        let settings = settings.split_whitespace();
        let command =
            cmd!(self.shell, "{judge} {once...} {workload} {program...} {workload} {settings...}");
        // NumPy's idle threads would count in the processor time.
        self.measure(workload, command.env("OPENBLAS_NUM_THREADS", "1"))
    }

    /// Returns the paths of Python and of a script in `benches/python`.
    fn python_script(&self, script: &str) -> Result<[PathBuf; 2]> {
        let python = get_or_try_init(&self.python, || self.install_python())?;
        Ok([python.clone(), self.shell.current_dir().join("benches/python").join(script)])
    }

    /// Runs a program in the workload's directory, and parses its result.
    fn measure(&self, workload: &str, command: Cmd) -> Result<Measurement> {
        let mut command = std::process::Command::from(command);
        let folder = self.shell.create_dir(self.bench_dir.join(workload))?;
        let output = command.current_dir(folder).output()?;
        let stderr = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{command:?} failed: {stderr}");
        let stdout = String::from_utf8_lossy(&output.stdout);
        serde_json::from_str(stdout.lines().last().unwrap_or_default())
            .with_context(|| format!("{command:?} gave no report"))
    }

    /// Builds a program as users get Motile, without flags for this processor.
    fn build_release(&self, program: &str) -> Result<PathBuf> {
        self.cargo_build().args(["--release", "--bin", program]).env("RUSTFLAGS", "").run()?;
        Ok(self.bench_dir.join("release").join(program))
    }

    /// Builds a program of Rust peers with every optimisation for this processor. The feature that
    /// enables it has the same name.
    fn build_peer(&self, program: &str) -> Result<PathBuf> {
        self.cargo_build()
            .args([
                "--profile=peers",
                "--no-default-features",
                "--features",
                program,
                "--bin",
                program,
            ])
            .env("RUSTFLAGS", "-C target-cpu=native")
            .run()?;
        Ok(self.bench_dir.join("peers").join(program))
    }

    fn cargo_build(&self) -> Cmd<'_> {
        let bench_dir = &self.bench_dir;
        cmd!(self.shell, "cargo build --manifest-path benches/Cargo.toml --target-dir {bench_dir}")
    }

    fn install_lammps(&self) -> Result<PathBuf> {
        debian::require(self.shell, "LAMMPS", "lammps", || {
            debian::succeeds(cmd!(self.shell, "lmp -h"))
        })?;
        self.build_release("lammps")
    }

    fn install_python(&self) -> Result<PathBuf> {
        let venv = self.bench_dir.join("venv");
        let python = venv.join("bin/python");
        if !python.exists() {
            cmd!(self.shell, "python3 -m venv {venv}").run()?;
        }
        // pip's cache is disabled because it could hold a build for another processor.
        cmd!(
            self.shell,
            "{python} -m pip install --no-cache-dir -r benches/python/requirements.txt"
        )
        .env("CFLAGS", "-O3 -march=native -fno-math-errno")
        .env("PIP_DISABLE_PIP_VERSION_CHECK", "1")
        .ignore_stdout()
        .run()?;
        Ok(python)
    }
}

/// Does the work of `OnceCell::get_or_try_init`, which is not stable.
fn get_or_try_init(
    cell: &OnceCell<PathBuf>,
    init: impl FnOnce() -> Result<PathBuf>,
) -> Result<&PathBuf> {
    match cell.get() {
        Some(path) => Ok(path),
        None => init().map(|path| cell.get_or_init(|| path)),
    }
}
