//! A model at a place in the map.

use crate::model::Model;
use glam::{DMat3, DQuat, DVec3};

/// Names a building or an added object of one map. It is never used again for another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PlacementId(pub(crate) u64);

/// A building or an added object.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Placement<'a> {
    /// Its name in this map.
    pub id: PlacementId,
    /// Its collision.
    pub model: &'a Model,
    /// Where the model's origin is.
    pub position: DVec3,
    /// A unit quaternion.
    pub rotation: DQuat,
    /// The lowest and the highest corner of a box that contains it.
    pub bounds: [DVec3; 2],
}

/// A placement as it is stored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Instance {
    /// An index into the map's models.
    pub model: usize,
    pub position: DVec3,
    pub rotation: DQuat,
}

impl Instance {
    pub fn bounds(&self, models: &[Model]) -> [DVec3; 2] {
        let ([min, max], turn) = (models[self.model].bounds(), DMat3::from_quat(self.rotation));
        let center = self.position + turn * min.midpoint(max);
        let half = turn.abs() * (max - min) / 2.0;
        [center - half, center + half]
    }

    pub fn view<'a>(&self, id: PlacementId, models: &'a [Model]) -> Placement<'a> {
        let Self { model, position, rotation } = *self;
        Placement { id, model: &models[model], position, rotation, bounds: self.bounds(models) }
    }
}

/// The index of a model, among models in the order of their ids.
pub(crate) fn find_model(models: &[Model], id: i32) -> Option<usize> {
    models.binary_search_by_key(&id, Model::id).ok()
}
