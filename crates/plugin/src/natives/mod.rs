//! The natives: the `OA_` functions that scripts call.
//!
//! # Adding a native
//!
//! 1. Write a `fn(&mut NativeCall) -> NativeResult` in the file for its topic, below. Read the
//!    arguments in order from `call.args`. Do all that can fail before changing anything. If it
//!    changes an animator's motion, end with `call.report_change` or `call.take_control`.
//!    To return one property of an animator, pass a closure to `queries::property` instead.
//! 2. Add a row to [`NATIVES`] in `table.rs`, with its Pawn name and its number of arguments. A new
//!    kind of node needs only a parser in `nodes.rs` and a row in the table's `nodes` block, which
//!    makes one native for animators and one for templates. The number of arguments includes the
//!    handle and those with defaults. A native whose name has `_Is` uses `quiet`, not `native`.
//! 3. Declare it in `pawn/object_animator.inc`, and describe it in `docs/api-reference.md`.
//!    Keep the declaration on one line, because the tests read it. A name has at most 31 bytes.
//! 4. Test it in `tests/mock_server/`, and renew `api/pawn.txt` as `CONTRIBUTING.md` says.
//!    The stress test calls every native with random arguments, and requires each to succeed once.
//!    If yours needs other calls first, add them to `CALL_SEQUENCES` in `stress.rs`.
//!
//! `ffi` registers every row of the table, so it needs no change. A native reaches the server
//! through `call.host`. To call a server native that `Host` lacks, see `ffi/server_natives.rs`.

// What all natives share.
mod args;
mod call;
mod dispatch;

// The natives, by topic.
mod direction; // Pause, stop and reverse.
mod groups; // Attach, trail and detach.
mod lifecycle; // Create and destroy animators.
mod map; // Load and change the map, and cast rays.
mod network; // Tolerance, the message budget and arrivals.
mod nodes; // Add nodes to an animator or a template.
mod playback; // Play, seek, speed and loops.
mod queries; // Read an animator's state; user data and diagnostics.
mod replace; // Replace an animator's nodes.
mod templates; // Create, load and clear templates.
mod world_building; // Create worlds, and add to them.
mod world_running; // Run worlds, push bodies and tie animators.

// The list of all natives.
mod table;

pub use table::NATIVES;
