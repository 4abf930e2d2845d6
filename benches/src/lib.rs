//! The code that the benchmark programs share: the workloads, the timer and the result format.
//!
//! Each program times one library on one workload: `ours` times Motile, `peers` times other Rust
//! crates, and `lammps` times LAMMPS. `cargo xtask bench` runs them in a folder for that workload.
//! It runs `ours` before the Python and LAMMPS programs, which read input files that `ours` writes.
//!
//! The peers of a judged workload, which are `rapier`, `jolt/main.cpp` and `python/mujoco_peer.py`,
//! only write times and states. `judge` runs them, and checks the states with the code that checks
//! Motile's.

// Timing and output.
mod measurement;

// The scenes that every library computes.
pub mod workloads;

pub use measurement::{Measurement, cpu_seconds, min_seconds};
