//! `cargo xtask bench mechanism-scaling`: measures chains, ropes and cloths of several sizes.

use super::compare::BASELINE;
use super::runner::BenchRunner;
use anyhow::{Result, bail};
use xshell::Shell;

/// The workload, its description, and the earlier row whose times it is divided by.
const ROWS: &[(&str, &str, Option<usize>)] = &[
    ("chain-100", "100 hinged links", None),
    ("chain-1k", "1,000 links", Some(0)),
    ("rope-100", "A rope of 100 links", None),
    ("rope-1k", "1,000 links", Some(2)),
    ("cloth-32", "32 × 32 nodes, 1.4 m wide", None),
    ("cloth-101-wide", "101 × 101 at the same spacing", Some(4)),
    ("cloth-101-fine", "101 × 101 at the same width", Some(4)),
];

pub fn measure(shell: &Shell) -> Result<()> {
    let runner = BenchRunner::new(shell);
    let mut times: Vec<[f64; 2]> = Vec::new();
    println!(
        "| Work | ms per frame | Factor | ms per step | Factor | Slowest frame, ms | Stretch |"
    );
    println!("|---|---|---|---|---|---|---|");
    for &(workload, description, base) in ROWS {
        let run = runner.run_ours(workload, BASELINE)?;
        let [steps_per_frame, slowest, stretch] = run.answer[..] else {
            bail!("`{workload}` gave {} values, not 3", run.answer.len());
        };
        let row = [1e3 * run.seconds, 1e3 * run.seconds / steps_per_frame];
        let [per_frame, per_step] = [0, 1].map(|column| {
            let factor = base.map(|base| format!("{:.1}", row[column] / times[base][column]));
            format!("{:.3} | {}", row[column], factor.unwrap_or_default())
        });
        let (slowest, stretch) = (1e3 * slowest, 100.0 * stretch);
        println!(
            "| `{workload}`: {description} | {per_frame} | {per_step} | {slowest:.2} | {stretch:.2}% |"
        );
        times.push(row);
    }
    Ok(())
}
