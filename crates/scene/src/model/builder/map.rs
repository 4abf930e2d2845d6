//! Puts a region of the game's map into a scene.

use super::{BuildError, SceneBuilder, ranges};
use crate::model::{Building, GameMap, MapRegion};
use glam::DVec3;

const DEFAULT_RADIUS: f64 = 200.0;
/// The whole map of the game has about 45,000 buildings, and we estimate 600,000 faces.
const MAX_BUILDINGS: usize = 100_000;
const MAX_TRIANGLES: usize = 1_000_000;

/// Describes a region of the game's map for [`SceneBuilder::set_map`].
///
/// ```no_run
/// use motile_scene::{GameMap, MapDesc, ObjectDesc, Scene};
///
/// let map = GameMap::read(&std::fs::read("ColAndreas.cadb")?)?;
/// let place = [2495.0, -1687.0, 15.0];
/// let mut builder = Scene::builder().gravity([0.0, 0.0, -9.81]);
/// builder.set_map(MapDesc::around(&map, place).radius(50.0))?;
/// builder.add(ObjectDesc::at(place).game_model(&map.model(1224)?))?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct MapDesc {
    map: GameMap,
    center: DVec3,
    radius: f64,
}

impl MapDesc {
    /// The map around a point.
    pub fn around(map: &GameMap, center: impl Into<DVec3>) -> Self {
        Self { map: map.clone(), center: center.into(), radius: DEFAULT_RADIUS }
    }

    /// Sets how near to the point a building's bounds must come, in metres. The default is 200.
    pub fn radius(mut self, radius: f64) -> Self {
        self.radius = radius;
        self
    }
}

impl SceneBuilder {
    /// Sets the region of the game's map, and replaces any earlier one. It has the scene's default
    /// contact properties.
    ///
    /// # Errors
    /// If a number is out of range, or the region has more than 100,000 buildings, or its models
    /// have more than 1,000,000 triangles.
    pub fn set_map(&mut self, desc: MapDesc) -> Result<(), BuildError> {
        let MapDesc { map: source, center, radius } = desc;
        ranges::COORDINATE.check_vector("around", center)?;
        ranges::LENGTH.check("radius", [radius])?;
        let placements = source.map.placements_in([center - radius, center + radius]).into_iter();
        let near = placements
            .filter(|it| center.distance(center.clamp(it.bounds[0], it.bounds[1])) <= radius);
        let mut buildings = Vec::from_iter(near.map(|it| Building {
            model: it.model.id(),
            position: it.position,
            rotation: it.rotation,
            bounds: it.bounds,
        }));
        buildings.sort_by_key(|building| building.model);

        let region = MapRegion { source, center, radius, buildings: buildings.into() };
        for (what, count, max) in [
            ("buildings in its map", region.buildings.len(), MAX_BUILDINGS),
            ("triangles in its map", region.triangle_count(), MAX_TRIANGLES),
        ] {
            if count > max {
                return Err(BuildError::TooMany { what, count, max });
            }
        }
        self.map = Some(region);
        Ok(())
    }

    /// The centre of the box around the positions of the objects so far.
    pub(crate) fn center_of_objects(&mut self) -> Option<DVec3> {
        let points = self.flush_objects().iter().map(|object| [object.position; 2]);
        let [min, max] = points.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        Some(min.midpoint(max))
    }
}
