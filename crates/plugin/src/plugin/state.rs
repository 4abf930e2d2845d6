//! The fields of the [`Plugin`].

use crate::animators::{AnimatorRegistry, EasingTable, MotionChange};
use crate::error::ErrorCode;
use crate::files::FileCache;
use crate::host::Entity;
use crate::map::ServerMap;
use crate::motion::MotionSources;
use crate::pawn::CallbackQueue;
use crate::replication::Replicator;
use motile_timeline::Handle;
use rustc_hash::FxHashMap;
use std::time::Duration;

#[derive(Default)]
pub struct Plugin {
    pub motion: MotionSources,
    pub animators: AnimatorRegistry,
    pub easings: EasingTable,
    pub files: FileCache,
    pub map: ServerMap,
    pub replicator: Replicator,
    pub callbacks: CallbackQueue,
    pub last_error: ErrorCode,
    /// Whether every failure of a native is logged.
    pub debug: bool,

    /// Changes that replication is told of before its next round, because no native reports them
    /// itself.
    pub(super) pending_changes: Vec<(Handle, MotionChange)>,
    /// The objects whose move by a script has arrived since the last tick, and whether each arrival
    /// has been relayed to the scripts without the include.
    pub(super) script_arrivals: FxHashMap<Entity, bool>,
    /// The host's time at the first tick. Until then the server is loading, and no animation time
    /// passes.
    pub(super) epoch: Option<Duration>,
    /// While this is set, natives do not advance the animation clock. It stays set from the first
    /// native after a tick until the next tick ends, so that animators which a script starts
    /// together stay in step.
    pub(super) is_clock_current: bool,
    /// A script has been unloaded, which may have destroyed entities.
    pub(super) must_validate_targets: bool,
    pub(super) has_logged_overflow: bool,
    /// How long `begin_tick` took in this tick.
    pub(super) begin_tick_time: Duration,
}
