//! Builds or installs each side of a benchmark when it is first needed, and runs it.

use crate::setup::debian;
use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::{cell::OnceCell, path::PathBuf};
use xshell::{Cmd, Shell, cmd};

/// Where a peer's side is. It is given the workload's name and the peer's.
#[derive(Clone, Copy)]
pub enum Program {
    /// In `benches/src/peers`.
    Crate,
    /// This script in `benches/python`.
    Python(&'static str),
    /// In `benches/src/lammps`, which runs Debian's LAMMPS.
    Lammps,
}

/// How our side is run.
#[derive(Clone, Copy)]
pub struct Setting {
    pub threads: usize,
    /// A value for `MOTILE_SIMD`, or none for the user's own.
    pub simd: Option<&'static str>,
}

/// The last line that a side prints.
#[derive(Deserialize)]
pub struct Report {
    pub seconds: f64,
    pub answer: Vec<f64>,
}

pub struct Sides<'a> {
    shell: &'a Shell,
    home: PathBuf,
    ours: OnceCell<PathBuf>,
    crates: OnceCell<PathBuf>,
    python: OnceCell<PathBuf>,
    lammps: OnceCell<PathBuf>,
}

impl<'a> Sides<'a> {
    pub fn new(shell: &'a Shell) -> Self {
        let home = shell.current_dir().join("target/bench");
        Self {
            shell,
            home,
            ours: OnceCell::new(),
            crates: OnceCell::new(),
            python: OnceCell::new(),
            lammps: OnceCell::new(),
        }
    }

    pub fn ours(&self, workload: &str, setting: Setting) -> Result<Report> {
        let program = once(&self.ours, || self.build_ours())?;
        let side = cmd!(self.shell, "{program} {workload}")
            .env("RAYON_NUM_THREADS", setting.threads.to_string())
            .envs(setting.simd.map(|cap| ("MOTILE_SIMD", cap)));
        self.report(workload, side)
    }

    pub fn peer(&self, workload: &str, (name, program): (&str, Program)) -> Result<Report> {
        let side = match program {
            Program::Crate => self.shell.cmd(once(&self.crates, || self.build_crates())?),
            Program::Lammps => self.shell.cmd(once(&self.lammps, || self.install_lammps())?),
            Program::Python(script) => {
                let python = once(&self.python, || self.install_python())?;
                let script = self.shell.current_dir().join("benches/python").join(script);
                cmd!(self.shell, "{python} {script}")
            }
        };
        let one_thread = ["OMP_NUM_THREADS", "NUMBA_NUM_THREADS"].map(|name| (name, "1"));
        self.report(workload, side.args([workload, name]).envs(one_thread))
    }

    fn report(&self, workload: &str, side: Cmd) -> Result<Report> {
        let mut command = std::process::Command::from(side);
        let folder = self.shell.create_dir(self.home.join(workload))?;
        let output = command.current_dir(folder).output()?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{command:?} failed: {complaint}");
        let text = String::from_utf8_lossy(&output.stdout);
        serde_json::from_str(text.lines().last().unwrap_or_default())
            .with_context(|| format!("{command:?} gave no report"))
    }

    /// The plain release build that users get.
    fn build_ours(&self) -> Result<PathBuf> {
        self.cargo_build().args(["--release", "--bin", "ours"]).env("RUSTFLAGS", "").run()?;
        Ok(self.home.join("release/ours"))
    }

    fn build_crates(&self) -> Result<PathBuf> {
        self.cargo_build()
            .args(["--profile=peers", "--no-default-features", "--features=peers"])
            .env("RUSTFLAGS", "-C target-cpu=native")
            .run()?;
        Ok(self.home.join("peers/peers"))
    }

    fn cargo_build(&self) -> Cmd<'_> {
        let home = &self.home;
        cmd!(self.shell, "cargo build --manifest-path benches/Cargo.toml --target-dir {home}")
    }

    fn install_lammps(&self) -> Result<PathBuf> {
        debian::require(self.shell, "LAMMPS", "lammps", || {
            debian::succeeds(cmd!(self.shell, "lmp -h"))
        })?;
        self.cargo_build().args(["--release", "--bin", "lammps"]).env("RUSTFLAGS", "").run()?;
        Ok(self.home.join("release/lammps"))
    }

    fn install_python(&self) -> Result<PathBuf> {
        let venv = self.home.join("venv");
        let python = venv.join("bin/python");
        if !python.exists() {
            cmd!(self.shell, "python3 -m venv {venv}").run()?;
        }
        // No cache, which could hold a build for another processor.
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

fn once(cell: &OnceCell<PathBuf>, make: impl FnOnce() -> Result<PathBuf>) -> Result<&PathBuf> {
    match cell.get() {
        Some(path) => Ok(path),
        None => make().map(|path| cell.get_or_init(|| path)),
    }
}
