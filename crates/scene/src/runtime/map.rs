//! Adds a scene's map to its world.

use crate::model::{MapRegion, Scene};
use motile_math::euler;
use motile_physics::{self as physics, Error};

/// Call this after adding the scene's objects, so that every higher index belongs to the map.
pub fn add_buildings(builder: &mut physics::Builder, scene: &Scene) -> Result<(), Error> {
    for group in scene.map.iter().flat_map(MapRegion::groups) {
        for building in group.buildings() {
            let angles = euler::from_quaternion(building.rotation);
            let fixed = physics::Object::at(building.position).orientation(angles).fixed(true);
            for collider in group.colliders() {
                builder.add(fixed.clone().shape(collider.clone()))?;
            }
        }
    }
    Ok(())
}
