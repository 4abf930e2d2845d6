//! What the sides of a benchmark share: the workloads, the stopwatch and the report.
//!
//! A side is one run of a program, in the workload's own folder. Ours runs first, and may leave
//! input there for peers that are not written in Rust.

pub mod workloads {
    pub mod gravity;
    pub mod lattice;
    pub mod pile;
    pub mod timelines;

    /// A lattice or a pile takes this many steps before any is timed.
    pub const WARMING_STEPS: u32 = 100;

    /// An endless series, with each component from −`speed` to `speed`.
    fn random_velocities(speed: f64) -> impl Iterator<Item = [f64; 3]> {
        let mut random = fastrand::Rng::with_seed(1);
        std::iter::repeat_with(move || [(); 3].map(|()| speed * (2.0 * random.f64() - 1.0)))
    }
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
