//! The one implementation of playback. Times are nanoseconds.
//!
//! The *clock* is the pool's time. *Time* is a place on the timeline. *Travel* is the timeline time
//! covered since the playhead's anchor, over all passes.

mod crossings;
pub(crate) mod marks;
mod playhead;
mod run;
mod speed;
mod steering;

pub use crossings::EventKind;
pub(crate) use crossings::{Crossing, Cursor, Step};
pub(crate) use playhead::Playhead;
pub use playhead::{Direction, State};
pub(crate) use run::Place;
pub(crate) use speed::Speed;

pub(crate) fn nanos(duration: std::time::Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}
