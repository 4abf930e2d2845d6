//! `cargo xtask bench --search`: finds each peer's cheapest settings that reach the quality.

use super::workloads::{JudgedPeer, JudgedWorkload};
use crate::bench::quality::Quality;
use crate::bench::runner::{BenchRunner, Replays};
use anyhow::{Context, Result};

/// One run is a noisy measure, so this many of the best settings are timed again, with replays.
const FINALISTS: usize = 3;

struct Trial {
    settings: String,
    seconds: f64,
    quality: Quality,
}

/// Prints every trial as it ends, and then the best settings of each peer.
pub fn search(runner: &BenchRunner, workload: &JudgedWorkload) -> Result<()> {
    for peer in workload.peers {
        let best = search_peer(runner, workload, peer)?;
        let verdict = if best.quality.is_enough() { "Cheapest" } else { "All miss. Least error" };
        println!("\n{verdict}: {}", best.settings);
    }
    Ok(())
}

fn search_peer(
    runner: &BenchRunner,
    workload: &JudgedWorkload,
    peer: &JudgedPeer,
) -> Result<Trial> {
    let run_best_first = |candidates: Vec<String>, replays| -> Result<Vec<Trial>> {
        let mut trials = Vec::new();
        for settings in candidates {
            let run = runner.run_engine(workload.name, peer.engine, &settings, replays)?;
            let quality = Quality::from_answer(workload.measures, &run.answer)?;
            if trials.is_empty() {
                let title = format!("{} in `{}`", peer.engine.name(), workload.name);
                println!("\n{}", quality.table_head(&[&title, "ms"]));
            }
            println!("| {settings} | {:.3} | {} |", 1e3 * run.seconds, quality.cells());
            trials.push(Trial { settings, seconds: run.seconds, quality });
        }
        sort_best_first(&mut trials);
        Ok(trials)
    };
    let trials = run_best_first(combinations(peer.grid), Replays::None)?;
    let finalists = trials.into_iter().take(FINALISTS).map(|trial| trial.settings).collect();
    run_best_first(finalists, Replays::All)?.into_iter().next().context("the grid is empty")
}

/// Puts the trials that reach the quality first, by time, and then the others, by error.
fn sort_best_first(trials: &mut [Trial]) {
    let key = |trial: &Trial| match trial.quality.is_enough() {
        true => (0, trial.seconds),
        false => (1, trial.quality.error()),
    };
    trials.sort_by(|a, b| key(a).partial_cmp(&key(b)).expect("JSON has no NaN"));
}

fn combinations(grid: &str) -> Vec<String> {
    grid.split_whitespace().fold(vec![String::new()], |prefixes, axis| {
        let (name, values) = axis.split_once('=').expect("an axis is NAME=VALUES");
        let mut longer = Vec::new();
        for prefix in prefixes {
            let extend = |value| format!("{prefix} {name}={value}").trim_start().to_owned();
            longer.extend(values.split(',').map(extend));
        }
        longer
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::judged::workloads::JUDGED_WORKLOADS;
    use crate::bench::quality::RIGID_BODIES;

    #[test]
    fn a_grid_gives_every_combination() {
        assert_eq!(
            combinations("a=1,2 b=3 c=4,5"),
            ["a=1 b=3 c=4", "a=1 b=3 c=5", "a=2 b=3 c=4", "a=2 b=3 c=5"]
        );
    }

    #[test]
    fn the_search_tries_the_settings_in_use() {
        for peer in JUDGED_WORKLOADS.iter().flat_map(|workload| workload.peers) {
            assert!(combinations(peer.grid).iter().any(|it| it == peer.settings), "{}", peer.grid);
        }
    }

    #[test]
    fn quality_comes_before_speed() {
        let mut trials =
            [(1.0, 0.05), (4.0, 0.001), (2.0, 0.02), (3.0, 0.009)].map(|(seconds, overlap)| {
                Trial {
                    settings: String::new(),
                    seconds,
                    quality: Quality::from_answer(RIGID_BODIES, &[overlap, overlap, 0.0, 0.0, 0.0])
                        .unwrap(),
                }
            });
        sort_best_first(&mut trials);
        assert_eq!(trials.map(|trial| trial.seconds), [3.0, 4.0, 2.0, 1.0]);
    }
}
