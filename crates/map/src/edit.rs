//! What a script or an editor changes in a map.

use glam::DVec3;

/// No coordinate or length may exceed this many metres. The game's map ends at 3,000.
pub const MAX_COORDINATE: f64 = 1e6;

/// The most objects that can be added to one map.
pub(crate) const MAX_OBJECTS: usize = 200_000;

/// An object to add to a map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MapObject {
    /// The game's model id.
    pub model: i32,
    /// Where the model's origin is.
    pub position: DVec3,
    /// In degrees, composed as Rz·Rx·Ry.
    pub angles: DVec3,
}

/// Picks buildings as `RemoveBuildingForPlayer` does: by the distance of their origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Removal {
    /// `None` picks every model.
    pub model: Option<i32>,
    /// The centre of the sphere that the origin must be in.
    pub center: DVec3,
    /// The radius of that sphere.
    pub radius: f64,
}

/// Why an object cannot be added.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EditError {
    /// The map's file has no collision for this model.
    #[error("the map has no collision for model {0}")]
    UnknownModel(i32),
    /// A number is not finite, or a coordinate is beyond [`MAX_COORDINATE`].
    #[error("the angles must be finite, and the position within {MAX_COORDINATE} m of the origin")]
    OutOfRange,
    /// The map is full.
    #[error("the map already has {MAX_OBJECTS} added objects")]
    TooMany,
}

/// It is false for NaN.
pub(crate) fn is_in_range(point: DVec3) -> bool {
    point.abs().cmple(DVec3::splat(MAX_COORDINATE)).all()
}
