//! Times Motile and its peers on one judged workload, and records the quality of each.

use super::workloads::JudgedWorkload;
use crate::bench::compare::{AVX2, BASELINE, Comparison, Timing, has_avx2};
use crate::bench::quality::Quality;
use crate::bench::runner::{BenchRunner, Measurement, Replays};
use crate::bench::workloads::MS_PER_FRAME;
use anyhow::{Context, Result};
use std::iter::{once, successors};

/// The steps per second that are tried for Motile. Each rate is 10% above the one before.
const MIN_RATE: u32 = 100;
const MAX_RATE: u32 = 20_000;

/// Runs every engine once in each round, so that a slow period of the machine does not affect only
/// one of them.
pub fn compare(runner: &BenchRunner, workload: &JudgedWorkload) -> Result<Comparison> {
    let name = workload.name;
    let setting = shortened_step(runner, workload)?;
    let mut ours = Timing { settings: setting.clone(), ..Timing::new("Motile") };
    let mut ours_by_default = setting.is_some().then(|| Timing::new("Motile"));
    let record = |timing: &mut Timing, run: Measurement| record(timing, &run, workload);
    let mut avx2 = has_avx2().then(|| Timing::new("Motile with AVX2"));
    let mut peers = Vec::from_iter(workload.peers.iter().map(|peer| Timing {
        settings: Some(peer.settings.to_owned()),
        ..Timing::new(peer.engine.name())
    }));

    for round in 1..=workload.rounds {
        eprintln!("{name}: round {round} of {}", workload.rounds);
        record(&mut ours, runner.run_ours_with(name, setting.as_deref(), BASELINE)?)?;
        if let Some(timing) = &mut ours_by_default {
            record(timing, runner.run_ours(name, BASELINE)?)?;
        }
        if let Some(timing) = &mut avx2 {
            record(timing, runner.run_ours_with(name, setting.as_deref(), AVX2)?)?;
        }
        for (timing, peer) in peers.iter_mut().zip(workload.peers) {
            record(timing, runner.run_engine(name, peer.engine, peer.settings, Replays::All)?)?;
        }
    }

    for timing in [&ours].into_iter().chain(&avx2).filter(|timing| timing.misses_quality()) {
        eprintln!("{name}: warning: {} misses the quality, so its ratio is void", timing.name);
    }
    for timing in peers.iter().filter(|timing| timing.misses_quality()) {
        eprintln!("{name}: warning: {} misses the quality here. Try --search.", timing.name);
    }
    // A peer that misses the quality still counts, so a miss can never raise Motile's ratio.
    peers.sort_by(|a, b| a.time.total_cmp(&b.time));
    let fastest = peers.first().with_context(|| format!("{name} has no peer"))?.time;
    Ok(Comparison {
        workload: name,
        ratio: fastest / ours.time,
        target: workload.target_ratio,
        ratio_with_avx2: avx2.map(|avx2| fastest / avx2.time),
        gain_on_two_threads: None,
        unit: MS_PER_FRAME,
        ours,
        ours_by_default,
        peers,
    })
}

/// Returns the setting for Motile's longest step that reaches the quality, or `None` for its own
/// step. No setting makes the step longer than that.
fn shortened_step(runner: &BenchRunner, workload: &JudgedWorkload) -> Result<Option<String>> {
    if !workload.may_shorten_step {
        return Ok(None);
    }
    let rates = successors(Some(MIN_RATE), |rate| Some(rate + rate / 10));
    let settings = rates.take_while(|&rate| rate <= MAX_RATE).map(|rate| format!("rate={rate}"));
    for setting in once(None).chain(settings.map(Some)) {
        let run = runner.run_ours_with(workload.name, setting.as_deref(), BASELINE)?;
        if Quality::from_answer(workload.measures, &run.answer)?.is_enough() {
            return Ok(setting);
        }
    }
    Ok(None)
}

/// Every engine is deterministic, so each round gives the same quality.
fn record(timing: &mut Timing, run: &Measurement, workload: &JudgedWorkload) -> Result<()> {
    let quality = Quality::from_answer(workload.measures, &run.answer)?;
    timing.time = timing.time.min(run.seconds * MS_PER_FRAME.per_second);
    timing.error = quality.error();
    timing.quality = Some(quality);
    Ok(())
}
