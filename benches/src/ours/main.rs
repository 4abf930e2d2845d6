//! Motile's side of a workload, through the public API: `ours WORKLOAD`.

mod gravity;
mod timelines;

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let report = match std::env::args().nth(1).unwrap_or_default().as_str() {
        "timelines-1k" => timelines::measure(1_000)?,
        "timelines-100k" => timelines::measure(100_000)?,
        "gravity-direct" => gravity::direct()?,
        "gravity-far" => gravity::far()?,
        other => bail!("there is no workload `{other}`"),
    };
    report.print();
    Ok(())
}
