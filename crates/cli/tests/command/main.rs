//! End-to-end tests, which run the built command as a user does.

mod support;

// The command line.
mod example_and_completions;
mod usage;

// The output formats.
mod csv_output;
mod glb_output;
mod joint_output;
#[cfg(feature = "viewer")]
mod pictures;

// Files, pipes, signals and resource limits.
#[cfg(target_os = "linux")]
mod io_failures;
#[cfg(target_os = "linux")]
mod limits;
mod output_files;
#[cfg(unix)]
mod special_files;

// Simulations, checked through their CSV.
mod adaptive_steps;
mod default_contacts;
mod default_soft_bodies;
mod known_solutions;
mod large_scenes;
mod maps;
mod mechanism_examples;
mod physics;
mod physics_examples;

use support::{EXAMPLES, Folder, GATE_EVENTS, GATE_FIRST_FRAME};
