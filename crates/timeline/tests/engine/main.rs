//! The engine, through its public API.

mod easing;
mod events;
mod fit;
mod nodes;
mod playback;
mod smooth_move;
mod steps;
mod support;
