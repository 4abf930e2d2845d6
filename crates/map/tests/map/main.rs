//! Tests of the map: its two readers, its queries and its colliders.

mod bodies;
mod edits;
mod files;
mod lists;
mod rays;
mod support;
