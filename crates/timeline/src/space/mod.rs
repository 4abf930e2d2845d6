//! Poses, and the geometry of turning them.

mod angles;
mod exact;
mod frames;
mod pose;
mod rates;
mod rigid;

pub(crate) use angles::{facing, quaternion, spell};
pub(crate) use exact::Exact;
pub(crate) use frames::{Frames, Sweep};
pub use pose::Pose;
pub(crate) use pose::{check_range, degrees_between};
pub(crate) use rates::{rates, rates_on_arrival};
pub(crate) use rigid::Rigid;
