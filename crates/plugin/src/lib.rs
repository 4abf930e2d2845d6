//! ObjectAnimator: a plugin that gives SA-MP and open.mp servers timeline animation and physics.
//!
//! Scripts call `natives`, which change the animators in the `plugin` state. An animator's `motion`
//! comes from its timeline or from one of the physics `worlds`. In each server tick, `replication`
//! turns that motion into calls of the server's natives.
//!
//! | To | Start in |
//! |---|---|
//! | Add a native | `natives/mod.rs`, which lists the steps |
//! | Follow a server tick | `ProcessTick` in `ffi/exports.rs`, and then `plugin/tick.rs` |
//! | Change what players are sent | `replication/mod.rs` |
//! | Call another of the server's natives | `ffi/server_natives.rs`, which lists the steps |
//!
//! The plugin must never take the server down. So all that a script can make it allocate or compute
//! has a limit, and an assertion states only what no script can break.

// Pawn's data types and callbacks.
mod pawn;

// The server's interface, and the errors of natives.
mod error;
mod host;

// What scripts create: animators, templates, the map and physics worlds.
mod animators;
mod files;
mod map;
mod worlds;

// The true motion of each animator.
mod motion;

// What players are sent.
mod replication;

// The whole state, and the server tick.
mod plugin;

// The functions that scripts call.
mod natives;

// The plugin ABI, and all unsafe code.
#[allow(unsafe_code)]
mod ffi;
