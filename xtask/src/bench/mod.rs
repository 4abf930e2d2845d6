//! Motile beside its peers. The programs that are timed are in `benches/`.

mod compare;
mod plugin;
mod scaling;
mod sides;
mod table;
mod workloads;

use crate::real_server;
use anyhow::{Result, ensure};
use clap::builder::PossibleValuesParser;
use workloads::WORKLOADS;
use xshell::Shell;

/// Measurements that have no peer, and a table of their own.
type Study = (&'static str, fn(&Shell) -> Result<()>);

const STUDIES: &[Study] = &[
    ("busy-map", real_server::measure_busy_map),
    ("network", real_server::measure_network),
    ("plugin", plugin::measure),
    ("scaling", scaling::measure),
    ("soak", real_server::soak),
];

#[derive(clap::Args)]
pub struct Options {
    /// What to measure [default: every workload that has peers]
    #[arg(value_name = "WORKLOAD", value_parser = names())]
    names: Vec<String>,
    /// Print only a list of JSON objects, one for each workload
    #[arg(long)]
    json: bool,
}

fn names() -> PossibleValuesParser {
    WORKLOADS.iter().map(|it| it.name).chain(STUDIES.iter().map(|it| it.0)).into()
}

pub fn run(shell: &Shell, Options { names, json }: &Options) -> Result<()> {
    let is_named = |name: &str| names.iter().any(|it| it == name);
    for (name, study) in STUDIES.iter().filter(|it| is_named(it.0)) {
        ensure!(!json, "`{name}` has no peer to give a ratio, so it has no --json");
        study(shell)?;
    }

    let sides = sides::Sides::new(shell);
    let chosen = WORKLOADS.iter().filter(|it| names.is_empty() || is_named(it.name));
    let rows = chosen.map(|it| compare::run(&sides, it)).collect::<Result<Vec<_>>>()?;
    if *json {
        println!("{}", serde_json::to_string_pretty(&rows)?);
    } else if !rows.is_empty() {
        table::print(&rows);
    }
    Ok(())
}
