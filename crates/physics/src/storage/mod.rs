//! The simulation's data, as structures of arrays.
//!
//! An [`Object`](crate::Object) is stored as a *body*. The index of a body or a connection is that
//! of its id. Removal leaves a placeholder that has no effect: a fixed point that is not solid, or
//! a broken connection. So indices never change, and no force needs to know about vacant slots.

mod active_set;
mod bodies;
mod connections;
mod joints;
mod links;
mod route;
mod slots;
mod soft_bodies;

pub(crate) use active_set::CHUNK_SIZE;
pub(crate) use bodies::{AngularState, Bodies, separation};
pub(crate) use connections::{BreakRecord, Connections, Law, SpringMaterial, YieldRecord};
pub(crate) use joints::{JointData, Joints};
pub(crate) use links::Links;
pub(crate) use route::{Route, Span};
pub(crate) use slots::Slots;
pub(crate) use soft_bodies::{SoftBodies, SoftBodyData};
