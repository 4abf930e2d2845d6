//! What the sides of a benchmark share: the workloads, the stopwatch and the report.
//!
//! A side is one run of a program, in the workload's own folder. Ours runs first, and may leave
//! input there for peers that are not written in Rust.

pub mod workloads {
    pub mod gravity;
    pub mod timelines;
}

use std::time::Instant;

/// What a side prints, as one line of JSON.
pub struct Report {
    /// For one unit of the workload, such as a step or an animator's tick.
    pub seconds: f64,
    /// What it computed, to be held against the other sides.
    pub answer: Vec<f64>,
}

impl Report {
    pub fn print(&self) {
        println!(r#"{{"seconds": {:?}, "answer": {:?}}}"#, self.seconds, self.answer);
    }
}

/// The least time of `runs` runs, as disturbances only ever add to it.
pub fn least_seconds(runs: usize, mut run: impl FnMut()) -> f64 {
    let timed = |_| {
        let start = Instant::now();
        run();
        start.elapsed().as_secs_f64()
    };
    (0..runs).map(timed).fold(f64::INFINITY, f64::min)
}
