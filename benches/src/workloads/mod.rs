//! The parameters and initial state of each workload. Fixed seeds give every library the same
//! input.

pub mod judged;

pub mod cloth;
pub mod gravity;
pub mod lattice;
pub mod pendulums;
pub mod pile;
pub mod rigid;
pub mod timelines;

/// The number of steps that the lattice and the pile take before timing starts.
pub const WARMUP_STEPS: u32 = 100;

/// Returns the scene of the judged workload with this name.
pub fn judged_scene(workload: &str) -> Option<Box<dyn judged::Judged>> {
    Some(match workload {
        "cloth" => Box::new(cloth::TABLECLOTH),
        "pendulums" => Box::new(pendulums::scene()),
        _ => Box::new(rigid::scene(workload)?),
    })
}

/// Returns an endless sequence of velocities, with each component uniform in −`speed`..`speed`.
fn random_velocities(speed: f64) -> impl Iterator<Item = [f64; 3]> {
    let mut random = fastrand::Rng::with_seed(1);
    std::iter::repeat_with(move || [(); 3].map(|()| speed * (2.0 * random.f64() - 1.0)))
}
