//! Joints, rods and strings, which are constraints and not forces. Together they are called *links*,
//! and the links that share free bodies form a [`Mechanism`].
//!
//! They are integrated by RATTLE (Andersen 1983, *Journal of Computational Physics* 52), which is
//! second order and keeps the energy. Each solve is direct, so mass ratios do not matter.
//!
//! | Stage | Where |
//! |---|---|
//! | Sort the links into mechanisms | [`partition`], [`state`] |
//! | Describe each link as rows | [`link`], [`joint_geometry`] |
//! | Correct the drift | [`position_solve`] |
//! | Remove the errors that are left, if they are large | [`stabilization`] |
//! | Correct the velocities, and break what is overloaded | [`velocity_solve`], [`breaking`] |
//! | Choose the next step | [`timestep_criterion`] |
//!
//! [`system`] and [`skyline`] do the linear algebra. A mechanism that touches something is solved
//! together with its contacts, through [`coupling`].

mod all;
mod breaking;
mod coupling;
mod joint_geometry;
mod link;
mod partition;
mod position_solve;
mod readings;
mod skyline;
mod span;
mod stabilization;
mod state;
mod system;
mod timestep_criterion;
mod velocity_solve;

pub(crate) use all::Mechanisms;
pub(crate) use joint_geometry::JointPose;
pub(crate) use link::LinkId;
