//! The kinds of change to an animator's motion, which natives and worlds report to replication.

/// How an animator's motion has changed. It decides how soon players are sent an update.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MotionChange {
    /// It has started to move. The update waits for the tick, because more calls often follow.
    Start,
    /// Its pose may have jumped. The update is sent at once.
    Jump,
    /// It continues differently from its present pose, or stops there. The update is sent at once.
    Redirect,
    /// Only later nodes or loops have changed. The current leg is kept if it is still right.
    FutureOnly,
    /// Its world now expects another motion. The current leg is kept for as long as it stays right.
    Revised,
}
