//! Tests of the built plugin, which they load into a mock server through the real plugin ABI.
//!
//! The tests control the clock, so every run is the same. Set `OBJECT_ANIMATOR` to test another
//! build of the library, such as the one in a release archive.
//!
//! A *leg* is one `MoveObject` call by the plugin: a straight move at constant speed. The
//! *tolerance* is how far the pose that a player sees may be from the exact pose, and the *budget*
//! limits the messages per second to one player. `docs/network.md` explains all three.

#![cfg(any(target_os = "linux", windows))]
#![allow(
    unsafe_code,
    clippy::undocumented_unsafe_blocks,
    reason = "this is the other side of the FFI"
)]

// Loading the plugin.
mod hooks;
mod library;

// The mock server.
#[macro_use]
mod mock;

// Helpers for the tests.
mod stress;
mod support;

// The tests.
mod accuracy;
mod advanced_nodes;
mod bodies;
mod body_messages;
mod callbacks;
mod cameras;
mod dormancy;
mod groups;
mod include_versions;
mod joints;
mod lifetimes;
mod map;
mod message_budget;
mod moved_callbacks;
mod natives;
mod other_plugins;
mod physics_worlds;
mod playback_control;
mod pushers;
mod rendering;
mod rigid_bodies;
mod robustness;
mod scene_files;
mod scene_maps;
mod server_quirks;
mod streamer;
mod tick_times;
mod timeline_edge_cases;
mod trails;
mod vehicles;
mod world_times;
