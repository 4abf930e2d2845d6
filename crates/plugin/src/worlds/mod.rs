//! Live physics: worlds that are stepped in the server's tick, within a fixed part of its time.
//!
//! A `ScriptWorld` has one `Simulation` at the time that players see. Legs are fitted to future
//! motion, so its `Prediction` runs a copy ahead and keeps a `Track` for each body that is shown.
//! An animator that is *tied* to a body or a link takes its motion from there, in place of its
//! timeline.

// Building blocks. `files` uses some of them too.
mod carrier;
mod limits;
mod pace;
mod shape;
mod step_budget;
mod tick_allowance;

// What scripts add, and where there is room for it.
mod crowding;
mod definitions;
mod pusher;
mod rest;

// The engine's world, with the parts of the map and the animators that act on it.
mod scenery;
mod simulation;
mod steering;

// The future of the bodies that are shown.
mod prediction;
mod track;

// One world: its state, and then what can be done to it.
mod members;
mod world;

mod advancing;
mod building;
mod impulses;
mod pushing;

// All worlds.
mod registry;
mod stepping;
mod ties;

pub use carrier::{BodyTransform, Carrier, CarrierBinding};
pub use crowding::is_crowded;
pub use definitions::{
    BodyDefinition, ContactArgs, JointDefinition, LinkDefinition, Surface, non_negative, plane,
    widen_vector,
};
pub use limits::{
    MAX_BODIES, MAX_JOINTS, MAX_LINKS, MAX_PLANES, validate_non_negative, validate_vector,
};
pub use members::MemberKind;
pub use pusher::PusherSource;
pub use registry::WorldRegistry;
pub use simulation::Surroundings;
pub use step_budget::{Progress, StepBudget};
pub use ties::{Spin, TiedMotion};
pub use world::ScriptWorld;
