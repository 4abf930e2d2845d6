//! Where results go, and in what form.

mod cells;
mod destination;
mod outlet;
mod pending;
mod rows;
mod sheet;
mod signals;
mod table;

pub use cells::seconds;
pub use destination::{Destination, check_printing, print};
pub use outlet::Outlet;
pub use pending::PendingFile;
pub use rows::Content;
pub use sheet::Sheet;
pub use signals::outlive_size_limits;
