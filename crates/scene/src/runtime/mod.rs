//! The stage, which runs a scene's timelines and its physics together.
//!
//! Timelines never depend on the physics. The physics sees a scripted object as a function of time.

mod animators;
mod events;
mod interaction;
mod kinematic;
mod map;
mod messages;
mod stage;
mod state;
mod world;

pub use events::{Event, EventKind, Partner};
pub use messages::{Notice, NoticeKind, RunError};
pub use stage::Stage;
pub use state::{ConnectionState, ObjectState, Totals};
