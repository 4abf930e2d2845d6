//! Runs the sides of a workload in turn, and checks that they computed the same thing.

use super::sides::{Report, Setting, Sides};
use super::workloads::Workload;
use anyhow::{Context, Result, ensure};
use serde::Serialize;

const PLAIN: Setting = Setting { threads: 1, simd: None };
const AVX2: Setting = Setting { threads: 1, simd: Some("avx2") };
const TWO_THREADS: Setting = Setting { threads: 2, simd: None };

#[derive(Serialize)]
pub struct Row {
    pub workload: &'static str,
    /// The fastest peer's time over ours, on one thread.
    pub ratio: f64,
    pub target: f64,
    pub ratio_with_avx2: Option<f64>,
    /// Our time on one thread over that on two.
    pub gain_on_two_threads: Option<f64>,
    pub unit: &'static str,
    pub ours: Figure,
    /// The fastest first.
    pub peers: Vec<Figure>,
}

/// A side's least time, and its worst error.
#[derive(Serialize)]
pub struct Figure {
    pub name: &'static str,
    pub time: f64,
    pub error: f64,
}

impl Figure {
    fn new(name: &'static str) -> Self {
        Self { name, time: f64::INFINITY, error: 0.0 }
    }

    fn add(&mut self, report: &Report, reference: &[f64], workload: &Workload) -> Result<()> {
        let (side, name, tolerance) = (self.name, workload.name, workload.tolerance);
        let (given, wanted) = (report.answer.len(), reference.len());
        ensure!(given == wanted && given > 0, "{name}: {side} gave {given} values, not {wanted}");
        let error = (workload.error)(&report.answer, reference);
        ensure!(error <= tolerance, "{name}: {side} is off by {error:.2e}, over {tolerance:.0e}");
        self.time = self.time.min(report.seconds * workload.unit.1);
        self.error = self.error.max(error);
        Ok(())
    }
}

pub fn run(sides: &Sides, workload: &Workload) -> Result<Row> {
    let name = workload.name;
    let mut reference = match workload.reference {
        Some(side) => Some(sides.peer(name, side)?.answer),
        None => None,
    };
    let mut ours = Figure::new("Motile");
    let mut avx2 = has_avx2().then(|| Figure::new("Motile with AVX2"));
    let mut threaded = workload.threaded.then(|| Figure::new("Motile on two threads"));
    let mut peers = Vec::from_iter(workload.peers.iter().map(|peer| Figure::new(peer.0)));

    for round in 1..=workload.rounds {
        eprintln!("{name}: round {round} of {}", workload.rounds);
        let plain = sides.ours(name, PLAIN)?;
        let reference = reference.get_or_insert_with(|| plain.answer.clone());
        ours.add(&plain, reference, workload)?;
        if let Some(figure) = &mut avx2 {
            figure.add(&sides.ours(name, AVX2)?, reference, workload)?;
        }
        if let Some(figure) = &mut threaded {
            let report = sides.ours(name, TWO_THREADS)?;
            ensure!(report.answer == plain.answer, "{name}: two threads change the answer");
            figure.add(&report, reference, workload)?;
        }
        for (figure, &peer) in peers.iter_mut().zip(workload.peers) {
            figure.add(&sides.peer(name, peer)?, reference, workload)?;
        }
    }

    peers.sort_by(|a, b| a.time.total_cmp(&b.time));
    let fastest = peers.first().with_context(|| format!("{name} has no peer"))?.time;
    Ok(Row {
        workload: name,
        ratio: fastest / ours.time,
        target: workload.target,
        ratio_with_avx2: avx2.map(|it| fastest / it.time),
        gain_on_two_threads: threaded.map(|it| ours.time / it.time),
        unit: workload.unit.0,
        ours,
        peers,
    })
}

fn has_avx2() -> bool {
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
    fn every_workload_refuses_a_wrong_or_short_answer() {
        let reference = [1.0, 2.0, 3.0];
        for workload in WORKLOADS {
            let add = |answer: &[f64]| {
                let report = Report { seconds: 1.0, answer: answer.to_vec() };
                Figure::new("peer").add(&report, &reference, workload)
            };
            assert!(add(&reference).is_ok());
            assert!(add(&[2.0, 4.0, 6.0]).is_err(), "{}", workload.name);
            assert!(add(&[]).is_err());
        }
    }
}
