//! Times Motile and its peers on one workload, and checks that they computed the same answer.

use super::quality::Quality;
use super::runner::{BenchRunner, Measurement, RunSettings};
use super::workloads::{TimeUnit, Workload};
use anyhow::{Context, Result, ensure};
use serde::Serialize;

pub const BASELINE: RunSettings = RunSettings { threads: 1, simd: None };
pub const AVX2: RunSettings = RunSettings { threads: 1, simd: Some("avx2") };
const TWO_THREADS: RunSettings = RunSettings { threads: 2, simd: None };

/// The results of one workload. The field names are the keys that `--json` prints.
#[derive(Serialize)]
pub struct Comparison {
    pub workload: &'static str,
    /// The fastest peer's time divided by Motile's, on one thread.
    pub ratio: f64,
    /// The ratio that Motile aims for.
    pub target: f64,
    /// The ratio when Motile is limited to AVX2, or `None` if the processor lacks AVX2.
    pub ratio_with_avx2: Option<f64>,
    /// Motile's speed-up over one thread, or `None` if the workload is not multithreaded.
    pub gain_on_two_threads: Option<f64>,
    pub unit: TimeUnit,
    pub ours: Timing,
    /// Motile's result with its defaults, if they miss the quality, so that `ours` has settings.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ours_by_default: Option<Timing>,
    /// The peers' results, fastest first.
    pub peers: Vec<Timing>,
}

/// The minimum time and the maximum error of one implementation, over all rounds.
#[derive(Serialize)]
pub struct Timing {
    pub name: &'static str,
    /// The time in the workload's unit.
    pub time: f64,
    /// In a judged workload, this is the first measure of the quality.
    pub error: f64,
    /// The settings that differ from the defaults, in a judged workload.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub settings: Option<String>,
    /// Only a judged workload has a quality.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub quality: Option<Quality>,
}

impl Timing {
    pub fn new(name: &'static str) -> Self {
        Self { name, time: f64::INFINITY, error: 0.0, settings: None, quality: None }
    }

    pub fn misses_quality(&self) -> bool {
        self.quality.as_ref().is_some_and(|quality| !quality.is_enough())
    }

    /// Adds one run. Fails if its answer is not within the workload's tolerance of `reference`.
    fn record(&mut self, run: &Measurement, reference: &[f64], workload: &Workload) -> Result<()> {
        let (library, name, tolerance) = (self.name, workload.name, workload.tolerance);
        let (actual, expected) = (run.answer.len(), reference.len());
        ensure!(
            actual == expected && actual > 0,
            "{name}: {library} gave {actual} values, not {expected}"
        );
        let error = (workload.error_metric)(&run.answer, reference);
        ensure!(
            error <= tolerance,
            "{name}: {library} is off by {error:.2e}, over {tolerance:.0e}"
        );
        self.time = self.time.min(run.seconds * workload.unit.per_second);
        self.error = self.error.max(error);
        Ok(())
    }
}

/// Runs every implementation once in each round, so that a slow period of the machine does not
/// affect only one of them.
pub fn run(runner: &BenchRunner, workload: &Workload) -> Result<Comparison> {
    let name = workload.name;
    let mut reference = match workload.reference {
        Some(peer) => Some(runner.run_peer(name, peer)?.answer),
        None => None,
    };
    let mut ours = Timing::new("Motile");
    let mut avx2 = has_avx2().then(|| Timing::new("Motile with AVX2"));
    let mut threaded = workload.is_multithreaded.then(|| Timing::new("Motile on two threads"));
    let mut peers = Vec::from_iter(workload.peers.iter().map(|&(name, _)| Timing::new(name)));

    for round in 1..=workload.rounds {
        eprintln!("{name}: round {round} of {}", workload.rounds);
        // Motile runs first, because it writes the input files of the Python and LAMMPS peers.
        let baseline = runner.run_ours(name, BASELINE)?;
        let reference = reference.get_or_insert_with(|| baseline.answer.clone());
        ours.record(&baseline, reference, workload)?;
        if let Some(timing) = &mut avx2 {
            timing.record(&runner.run_ours(name, AVX2)?, reference, workload)?;
        }
        if let Some(timing) = &mut threaded {
            let run = runner.run_ours(name, TWO_THREADS)?;
            ensure!(run.answer == baseline.answer, "{name}: two threads change the answer");
            timing.record(&run, reference, workload)?;
        }
        for (timing, &peer) in peers.iter_mut().zip(workload.peers) {
            timing.record(&runner.run_peer(name, peer)?, reference, workload)?;
        }
    }

    peers.sort_by(|a, b| a.time.total_cmp(&b.time));
    let fastest = peers.first().with_context(|| format!("{name} has no peer"))?.time;
    Ok(Comparison {
        workload: name,
        ratio: fastest / ours.time,
        target: workload.target_ratio,
        ratio_with_avx2: avx2.map(|avx2| fastest / avx2.time),
        gain_on_two_threads: threaded.map(|threaded| ours.time / threaded.time),
        unit: workload.unit,
        ours,
        ours_by_default: None,
        peers,
    })
}

pub fn has_avx2() -> bool {
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    return is_x86_feature_detected!("avx2");
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    false
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bench::workloads::WORKLOADS;

    #[test]
    fn every_workload_rejects_a_wrong_or_empty_answer() {
        let reference = [1.0, 2.0, 3.0];
        for workload in WORKLOADS {
            let record = |answer: &[f64]| {
                let run = Measurement { seconds: 1.0, answer: answer.to_vec() };
                Timing::new("peer").record(&run, &reference, workload)
            };
            assert!(record(&reference).is_ok());
            assert!(record(&[2.0, 4.0, 6.0]).is_err(), "{}", workload.name);
            assert!(record(&[]).is_err());
        }
    }

    #[test]
    fn a_unit_is_one_string_in_the_json() {
        assert_eq!(serde_json::to_value(WORKLOADS[0].unit).unwrap(), "ns an animator");
    }
}
