//! Geometric queries that know nothing of forces.

mod aabb;
mod bvh;
mod grid;

pub(crate) use aabb::Aabb;
pub(crate) use bvh::{BoundingSphere, Bvh};
pub(crate) use grid::{Grid, OFFSETS};
