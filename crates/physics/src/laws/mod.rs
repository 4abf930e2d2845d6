//! The forces. Each law also says how long a step it allows, and what energy it stores.

mod edge;
mod field;
mod gravity;
pub(crate) mod spring;
mod touch;

pub(crate) use field::Field;
pub(crate) use gravity::Gravity;
pub(crate) use touch::{Meeting, Onset, Phase, Response, SHEAR_RATIO, TINY, Touch, push};
