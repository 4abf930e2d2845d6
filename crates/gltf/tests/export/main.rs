//! Exports scenes through the public API, reads them back with the `gltf` crate, and compares them
//! with a separate run of the scene and with theory.

mod api;
mod mechanisms;
mod motion;
mod player;
mod shapes;
mod soft_bodies;
mod solids;
mod support;
