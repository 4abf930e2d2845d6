//! ObjectAnimator: timeline animation for SA-MP and open.mp servers.
//!
//! `ffi` speaks the plugin ABI and holds all `unsafe`. Natives edit the `Plugin`, whose animators
//! live in the engine's pool, and may ride on live `worlds`. The `sender` alone decides what players are sent.

mod animators;
mod arrivals;
mod callbacks;
mod cell;
mod driving;
mod easings;
mod failure;
#[allow(unsafe_code)]
mod ffi;
mod files;
mod host;
mod movers;
mod natives;
mod plugin;
mod quota;
mod sender;
mod sightings;
mod text;
mod version;
mod worlds;
