//! Tests of the plugin with the real Pawn compiler, a real open.mp server and a headless client.
//!
//! They need programs whose paths are in environment variables, so `cargo test` ignores them.
//! `cargo xtask test` runs those whose variables are set, and selects them by the start of their
//! names:
//!
//! | Prefix | What the test needs besides the compiler and the server |
//! |---|---|
//! | `alone_` | Nothing |
//! | `with_streamer_` | Streamer |
//! | `with_ysi_` | Streamer and YSI |
//! | `with_colandreas_` | ColAndreas |
//! | `with_a_player_` | The headless client |
//! | `with_both_` | Streamer and the headless client |

#![cfg(target_os = "linux")]

// The model of a player, which replays what the headless client has received.
#[allow(dead_code, reason = "shared with the mock server")]
#[path = "../mock_server/mock/game_client.rs"]
mod game_client;
#[allow(dead_code, reason = "shared with the mock server")]
#[path = "../mock_server/mock/message.rs"]
mod message;
#[allow(dead_code, reason = "shared with the mock server")]
#[path = "../mock_server/mock/player.rs"]
mod player;

// Helpers for the tests.
mod harness;
mod headless_client;
mod manual;

// The tests and the benchmarks.
mod busy_map;
mod colandreas;
mod compatibility;
mod compiler;
mod examples;
mod map_physics;
mod network;
mod rendering;
mod self_checking_scripts;
mod soak;
