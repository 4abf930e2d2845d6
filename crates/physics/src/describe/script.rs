//! A value that the caller supplies as a function of time.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

/// A value that the caller supplies as a function of time. Clones of a world share it.
#[derive(Clone)]
pub(crate) struct Script<T>(Arc<dyn Fn(Duration) -> T + Send + Sync>);

/// The first time after a given one at which a script may jump, kink, swing back or set off.
pub(crate) type Corners = Script<Option<Duration>>;

impl<T> Script<T> {
    pub fn new(function: impl Fn(Duration) -> T + Send + Sync + 'static) -> Self {
        Self(Arc::new(function))
    }

    pub fn at(&self, time: Duration) -> T {
        (self.0)(time)
    }
}

impl<T> fmt::Debug for Script<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Script")
    }
}
