//! The part of the game's map that is in a scene.

use super::GameMap;
use glam::{DQuat, DVec3};
use motile_map::{Model, Surface};
use motile_physics::Collider;
use std::sync::Arc;

/// The part of the game's map that is in a scene. It never moves. Clones share their data.
#[derive(Clone, Debug)]
pub struct MapRegion {
    pub(crate) source: GameMap,
    pub(crate) center: DVec3,
    pub(crate) radius: f64,
    /// Sorted by model.
    pub(crate) buildings: Arc<[Building]>,
}

/// One model at one place in a [`MapRegion`]: a building, a piece of ground or an editor's object.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Building {
    /// The game's model id.
    pub model: i32,
    /// Where the model's origin is.
    pub position: DVec3,
    /// How the model is turned.
    pub rotation: DQuat,
    /// The lowest and the highest corner of a box that contains it.
    pub bounds: [DVec3; 2],
}

/// The buildings of a [`MapRegion`] that have the same model.
#[derive(Clone, Copy, Debug)]
pub struct BuildingGroup<'a> {
    model: &'a Model,
    buildings: &'a [Building],
}

impl MapRegion {
    /// The point that the region is around.
    pub fn center(&self) -> DVec3 {
        self.center
    }

    /// Every building whose bounds come this near to the centre is in the region, whole.
    pub fn radius(&self) -> f64 {
        self.radius
    }

    /// The buildings, in the order of their models' ids.
    pub fn buildings(&self) -> &[Building] {
        &self.buildings
    }

    /// The buildings, divided by model.
    pub fn groups(&self) -> impl Iterator<Item = BuildingGroup<'_>> {
        self.buildings.chunk_by(|a, b| a.model == b.model).filter_map(|buildings| {
            Some(BuildingGroup { model: self.source.map.model(buildings[0].model)?, buildings })
        })
    }

    /// At most how many triangles the models have, each counted once. Time and memory follow this.
    pub fn triangle_count(&self) -> usize {
        self.groups().map(|it| it.model.triangle_count()).fold(0, usize::saturating_add)
    }

    /// The first point of the game's map on the way from one point to another, even if that is
    /// outside the region.
    pub fn cast_ray(&self, from: DVec3, to: DVec3) -> Option<DVec3> {
        self.source.map.cast_ray(from, to).map(|hit| hit.point)
    }
}

impl<'a> BuildingGroup<'a> {
    /// The game's model id.
    pub fn model(&self) -> i32 {
        self.model.id()
    }

    /// There is at least one.
    pub fn buildings(&self) -> &'a [Building] {
        self.buildings
    }

    /// The model's vertices in its own coordinates, and its triangles as indices into them. Both
    /// sides of a triangle are to be drawn.
    pub fn mesh(&self) -> (Vec<DVec3>, Vec<[u32; 3]>) {
        let Surface { vertices, triangles } = self.model.surface();
        (vertices, triangles)
    }

    pub(crate) fn colliders(&self) -> &'a [Collider] {
        self.model.colliders()
    }
}

impl PartialEq for MapRegion {
    fn eq(&self, other: &Self) -> bool {
        (self.center, self.radius, &self.buildings)
            == (other.center, other.radius, &other.buildings)
            && (self.source.map.revision() == other.source.map.revision()
                || self.groups().zip(other.groups()).all(|(a, b)| a.colliders() == b.colliders()))
    }
}
