//! The side of a peer that is a crate: `peers WORKLOAD PEER`.

mod gravity;
mod timelines;

use anyhow::{Result, bail};

fn main() -> Result<()> {
    let [workload, peer] = [1, 2].map(|at| std::env::args().nth(at).unwrap_or_default());
    let report = match (workload.as_str(), peer.as_str()) {
        ("timelines-1k", peer) => timelines::measure(peer, 1_000)?,
        ("timelines-100k", peer) => timelines::measure(peer, 100_000)?,
        ("gravity-direct", "particular") => gravity::direct(),
        ("gravity-far", "particular") => gravity::far(),
        ("gravity-far", "exact") => gravity::far_exactly(),
        _ => bail!("there is no peer `{peer}` for `{workload}`"),
    };
    report.print();
    Ok(())
}
