//! `cargo xtask bench`: compares Motile with other libraries (the *peers*), and runs the benchmarks
//! that have no peer.
//!
//! The programs that the comparison times are in `benches/`. The results are in
//! `docs/performance.md`.

mod compare;
mod judged;
mod mechanism_scaling;
mod plugin;
mod quality;
mod rigid_scaling;
mod runner;
mod scaling;
mod table;
mod workloads;

use crate::real_server;
use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;
use judged::JUDGED_WORKLOADS;
use runner::BenchRunner;
use workloads::WORKLOADS;
use xshell::Shell;

/// The name of a benchmark that has no peer, and the function that runs it and prints its results.
type StandaloneBenchmark = (&'static str, fn(&Shell) -> Result<()>);

const STANDALONE_BENCHMARKS: &[StandaloneBenchmark] = &[
    ("busy-map", real_server::measure_busy_map),
    ("colandreas", real_server::measure_colandreas),
    ("mechanism-scaling", mechanism_scaling::measure),
    ("network", real_server::measure_network),
    ("plugin", plugin::measure),
    ("rigid-scaling", rigid_scaling::measure),
    ("scaling", scaling::measure),
    ("soak", real_server::soak),
    ("worlds", plugin::measure_worlds),
];

#[derive(clap::Args)]
pub struct BenchArgs {
    /// What to measure [default: every workload that has peers]
    #[arg(value_name = "WORKLOAD", value_parser = name_parser())]
    names: Vec<String>,
    /// Print only a list of JSON objects, one for each workload
    #[arg(long)]
    json: bool,
    /// Search for the cheapest settings of the peers that have any, and compare nothing
    #[arg(long, conflicts_with = "json")]
    search: bool,
}

fn name_parser() -> PossibleValuesParser {
    let standalone = STANDALONE_BENCHMARKS.iter().map(|&(name, _)| name);
    let judged = JUDGED_WORKLOADS.iter().map(|workload| workload.name);
    WORKLOADS.iter().map(|workload| workload.name).chain(judged).chain(standalone).into()
}

pub fn run(shell: &Shell, BenchArgs { names, json, search }: &BenchArgs) -> Result<()> {
    let is_requested = |name: &str| names.iter().any(|requested| requested == name);
    let is_selected = |name: &str| names.is_empty() || is_requested(name);
    let mut judged_workloads =
        JUDGED_WORKLOADS.iter().filter(|workload| is_selected(workload.name));
    let runner = BenchRunner::new(shell);
    if *search {
        for name in names {
            let is_judged = JUDGED_WORKLOADS.iter().any(|workload| workload.name == name);
            ensure!(is_judged, "`{name}` has no peer with settings, so it has no --search");
        }
        return judged_workloads.try_for_each(|workload| judged::search(&runner, workload));
    }

    for (name, measure) in STANDALONE_BENCHMARKS.iter().filter(|(name, _)| is_requested(name)) {
        ensure!(!json, "`{name}` has no peer to give a ratio, so it has no --json");
        measure(shell)?;
    }

    let comparisons = WORKLOADS
        .iter()
        .filter(|workload| is_selected(workload.name))
        .map(|workload| compare::run(&runner, workload))
        .chain(judged_workloads.map(|workload| judged::compare(&runner, workload)))
        .collect::<Result<Vec<_>>>()?;
    if *json {
        println!("{}", serde_json::to_string_pretty(&comparisons)?);
    } else if !comparisons.is_empty() {
        table::print(&comparisons);
    }
    Ok(())
}
