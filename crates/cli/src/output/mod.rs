//! Where results go, and in what form.

mod cells;
mod destination;
mod pending;
mod sheet;

pub use cells::seconds;
pub use destination::Destination;
pub use sheet::{EVENT_COLUMNS, FRAME_COLUMNS, Sheet};
