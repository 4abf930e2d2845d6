//! The benchmarks of rigid bodies, pendulums and cloth. Two engines never give the same poses for
//! these, so they are compared at equal quality, and not by their answers.

// The peers and their settings.
mod workloads;

// The two commands.
mod compare;
mod search;

pub use compare::compare;
pub use search::search;
pub use workloads::JUDGED_WORKLOADS;
