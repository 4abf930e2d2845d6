//! The workloads: their peers, their targets, and what counts as the same answer.

use super::sides::Program;

pub struct Workload {
    pub name: &'static str,
    /// What the table's times are in, and how many of those make a second.
    pub unit: (&'static str, f64),
    /// The ratio aimed for.
    pub target: f64,
    pub peers: &'static [(&'static str, Program)],
    /// Whose answer all are held to. Without one it is ours.
    pub reference: Option<(&'static str, Program)>,
    /// How far an answer is from the reference.
    pub error: fn(answer: &[f64], reference: &[f64]) -> f64,
    pub tolerance: f64,
    /// Whether our side uses threads when it has them.
    pub threaded: bool,
    /// How many turns each side gets.
    pub rounds: usize,
}

pub const WORKLOADS: &[Workload] = &[
    TIMELINES,
    Workload { name: "timelines-100k", ..TIMELINES },
    GRAVITY,
    Workload {
        name: "gravity-far",
        target: 5.0,
        peers: &[
            ("pytreegrav", GRAVITY_PY),
            ("REBOUND", GRAVITY_PY),
            ("particular", Program::Crate),
        ],
        reference: Some(("exact", Program::Crate)),
        tolerance: 2e-3,
        rounds: 2,
        ..GRAVITY
    },
    Workload { name: "springs", unit: ("ns a connection", 1e9), target: 3.0, ..CONTACTS },
    CONTACTS,
    // LAMMPS applies friction a whole radius from each centre, and we at one point of the overlap.
    Workload { name: "contacts-friction", target: 2.0, tolerance: 2e-2, ..CONTACTS },
];

const TIMELINES: Workload = Workload {
    name: "timelines-1k",
    unit: ("ns an animator", 1e9),
    target: 4.0,
    peers: &[
        ("tween", Program::Crate),
        ("bevy_curve", Program::Crate),
        ("keyframe", Program::Crate),
    ],
    reference: None,
    error: largest_difference,
    // Ours leaves Penner's expo and elastic by this share of a move, to end without a jump.
    tolerance: 2e-3,
    threaded: false,
    rounds: 4,
};

const GRAVITY_PY: Program = Program::Python("gravity.py");

const GRAVITY: Workload = Workload {
    name: "gravity-direct",
    unit: ("ms a step", 1e3),
    target: 2.0,
    peers: &[("particular", Program::Crate), ("REBOUND", GRAVITY_PY)],
    reference: None,
    error: relative_rms,
    tolerance: 1e-13,
    threaded: true,
    rounds: 4,
};

const CONTACTS: Workload = Workload {
    name: "contacts",
    unit: ("ns a sphere", 1e9),
    target: 5.0,
    peers: &[("LAMMPS", Program::Lammps)],
    reference: None,
    error: relative_distance,
    tolerance: 1e-10,
    threaded: true,
    rounds: 3,
};

/// |a − b| / |b| over all values at once.
fn relative_distance(answer: &[f64], reference: &[f64]) -> f64 {
    let miss: f64 = answer.iter().zip(reference).map(|(a, b)| (a - b).powi(2)).sum();
    (miss / reference.iter().map(|b| b * b).sum::<f64>()).sqrt()
}

fn largest_difference(answer: &[f64], reference: &[f64]) -> f64 {
    answer.iter().zip(reference).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

/// The root mean square of |a − b| / |b| over vectors of three.
fn relative_rms(answer: &[f64], reference: &[f64]) -> f64 {
    let squares = answer.chunks(3).zip(reference.chunks(3)).map(|(a, b)| {
        let miss: f64 = a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum();
        miss / b.iter().map(|b| b * b).sum::<f64>()
    });
    (squares.sum::<f64>() / (answer.len() / 3) as f64).sqrt()
}
