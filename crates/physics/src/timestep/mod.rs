//! Adaptive time stepping.
//!
//! Each force has a *criterion*, which returns the longest step that the force allows as a
//! [`DtLimit`]. The [`StepController`] turns those limits into a steady sequence of steps. Steps
//! depend only on the state of the simulation, and never on the times that the caller asks for.

mod controller;
mod interval;
mod limit;
mod motion_bounds;
mod stability;

pub(crate) use controller::StepController;
pub(crate) use interval::StepInterval;
pub(crate) use limit::{DtLimit, MIN_SUSTAINED_DT, SHORT_STEP, time_to_travel};
pub(crate) use motion_bounds::MotionBounds;
pub(crate) use stability::StiffnessSums;
