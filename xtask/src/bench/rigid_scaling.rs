//! `cargo xtask bench rigid-scaling`: measures many bodies, sleeping bodies and pushes.

use super::compare::BASELINE;
use super::runner::BenchRunner;
use anyhow::{Context, Result};
use xshell::Shell;

/// The workload, its description, and the earlier row whose time it is divided by.
const ROWS: &[(&str, &str, Option<usize>)] = &[
    ("stacks-1k", "A frame of 1,000 cubes, awake", None),
    ("stacks-10k", "A frame of 10,000", Some(0)),
    ("stacks-100k", "A frame of 100,000", Some(1)),
    ("asleep-10k", "A frame of 10,000, asleep", Some(1)),
    ("asleep-10k-and-ball", "The same, while one ball rolls past", Some(1)),
    ("pushes-400", "A push on each of 400 balls, and a frame", None),
    ("pushes-4k", "The same for 4,000", Some(5)),
];

pub fn measure(shell: &Shell) -> Result<()> {
    let runner = BenchRunner::new(shell);
    let mut times = Vec::new();
    let mut table = "| Work | ms | Compared with | Peak memory |\n|---|---|---|---|".to_owned();
    for &(workload, description, base) in ROWS {
        eprintln!("rigid-scaling: {workload}");
        let run = runner.run_ours(workload, BASELINE)?;
        let megabytes = run.answer.first().context("the peak memory is missing")? / 1e6;
        let comparison = base.map_or(String::new(), |base| {
            let (factor, name) = (run.seconds / times[base], ROWS[base].0);
            match factor < 1.0 {
                true => format!("{:.2}% of `{name}`", 100.0 * factor),
                false => format!("{factor:.1} × `{name}`"),
            }
        });
        let time = 1e3 * run.seconds;
        table += &format!(
            "\n| `{workload}`: {description} | {time:.3} | {comparison} | {megabytes:.0} MB |"
        );
        times.push(run.seconds);
    }
    println!("{table}");
    Ok(())
}
