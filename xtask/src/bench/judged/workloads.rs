//! The table of judged workloads, with the settings of each peer.

use crate::bench::quality::{self, Measure};
use crate::bench::runner::Engine;

pub struct JudgedWorkload {
    pub name: &'static str,
    /// The goal for the fastest peer's time divided by Motile's.
    pub target_ratio: f64,
    /// The number of times that each engine is run.
    pub rounds: usize,
    pub measures: &'static [Measure],
    /// Whether Motile gets a shorter step if its own choice misses the quality.
    pub may_shorten_step: bool,
    pub peers: &'static [JudgedPeer],
}

pub struct JudgedPeer {
    pub engine: Engine,
    /// The cheapest settings that `--search` found.
    pub settings: &'static str,
    /// The settings that `--search` tries, in every combination. Commas separate the values.
    pub grid: &'static str,
}

pub const JUDGED_WORKLOADS: &[JudgedWorkload] = &[
    JudgedWorkload {
        name: "boxes",
        target_ratio: 1.0,
        rounds: 4,
        measures: quality::RIGID_BODIES,
        may_shorten_step: false,
        peers: &[
            JudgedPeer {
                engine: Engine::Rapier,
                settings: "substeps=2 iterations=1 hertz=120 ccd=0",
                grid: "substeps=1,2,3,4 iterations=1,2,4 hertz=30,60,120,1000 ccd=0",
            },
            JudgedPeer {
                engine: Engine::Jolt,
                settings: "iterations=4 corrections=1 baumgarte=0.8 slop=0.005 sort=0",
                grid: "iterations=2,3,4,6,10 corrections=1,2 baumgarte=0.2,0.8 slop=0.001,0.005 \
                       sort=0",
            },
        ],
    },
    JudgedWorkload {
        name: "mixed-pile",
        target_ratio: 1.0,
        rounds: 2,
        measures: quality::RIGID_BODIES,
        may_shorten_step: false,
        peers: &[
            JudgedPeer {
                engine: Engine::Rapier,
                settings: "substeps=3 hertz=60 recycling=0.015 fix-edges=true ccd=0",
                grid: "substeps=2,3,4 hertz=60,120 recycling=0.005,0.015 fix-edges=true ccd=0",
            },
            JudgedPeer {
                engine: Engine::Jolt,
                settings: "iterations=3 corrections=2 rounding=0.002 baumgarte=0.8 slop=0.001 \
                           merge=0 sort=0",
                grid: "iterations=2,3,4 corrections=1,2,4 rounding=0.002 baumgarte=0.8 \
                       slop=0.001 merge=0 sort=0",
            },
        ],
    },
    JudgedWorkload {
        name: "pendulums",
        target_ratio: 3.0,
        rounds: 4,
        measures: quality::PENDULUMS,
        may_shorten_step: true,
        peers: &[JudgedPeer {
            engine: Engine::Mujoco,
            settings: "rate=110",
            grid: "rate=90,95,100,105,110,115,120,130",
        }],
    },
    JudgedWorkload {
        name: "cloth",
        target_ratio: 1.0,
        rounds: 2,
        measures: quality::CLOTH,
        may_shorten_step: false,
        peers: &[
            JudgedPeer {
                engine: Engine::Jolt,
                settings: "substeps=48 shear=1e-5 radius=0.005",
                grid: "substeps=44,48,52,56 shear=7e-6,1e-5,1.4e-5,2e-5 radius=0.005",
            },
            JudgedPeer {
                engine: Engine::Mujoco,
                settings: "rate=180 contact=0.023 young=3e6 shear=1e3 damping=0.01 radius=0.01 \
                           margin=0.01 solver=CG tolerance=1e-3",
                grid: "rate=120,180,240 contact=0.023,0.03 young=3e6 shear=1e3 damping=0.01 \
                       radius=0.01 margin=0.01 solver=CG tolerance=1e-3",
            },
        ],
    },
];
