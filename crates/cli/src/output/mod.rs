//! Where results go, and in what form.

mod cells;
mod destination;
mod pending;
mod rows;
mod sheet;
mod table;

pub use cells::seconds;
pub use destination::Destination;
pub use pending::PendingFile;
pub use rows::Content;
pub use sheet::Sheet;
