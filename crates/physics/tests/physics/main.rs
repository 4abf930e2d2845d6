//! The engine against theory and against other programs, through the public API.
//!
//! With `--nocapture`, each comparison prints a row: what, theory, result, error and tolerance.

mod cases;
mod collisions;
mod connections;
mod convergence;
mod driven;
mod frames;
mod friction;
mod gravity;
mod hits;
mod interaction;
mod large;
mod oracles;
mod refusals;
mod steps;
mod support;
mod swarms;
