//! Tests of the scene language, the scene builder and the stage, through the public API.

mod any_input;
mod builder;
mod builder_errors;
mod builder_random;
mod composition;
mod encodings;
mod errors;
mod generators;
mod graphics;
mod interaction;
mod joint_errors;
mod joints;
mod limits;
mod maps;
mod physics;
mod playback;
mod scripted_shapes;
mod shapes;
mod soft_bodies;
mod stage;
mod support;
mod syntax;
