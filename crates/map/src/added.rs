//! The objects that were added to a map, in trees that never change.
//!
//! By the logarithmic method (Bentley and Saxe, 1980), a new object joins the smallest trees and
//! they are built again as one. So n objects are in at most log₂ n trees, and adding them all takes
//! O(n log² n) in any order.

use crate::bvh::Bvh;
use crate::model::Model;
use crate::placement::{Instance, PlacementId};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// Lower ids are the indices of buildings.
const FIRST_ID: u64 = 1 << 32;

#[derive(Clone, Default)]
pub(crate) struct Added {
    instances: FxHashMap<PlacementId, Instance>,
    /// Largest first.
    levels: Vec<Arc<Level>>,
    issued: u64,
}

pub(crate) struct Level {
    pub tree: Bvh,
    /// The tree's items. Some may have been removed since.
    pub ids: Vec<PlacementId>,
}

impl Added {
    pub fn len(&self) -> usize {
        self.instances.len()
    }

    pub fn get(&self, id: PlacementId) -> Option<&Instance> {
        self.instances.get(&id)
    }

    pub fn levels(&self) -> &[Arc<Level>] {
        &self.levels
    }

    pub fn insert(&mut self, instance: Instance, models: &[Model]) -> PlacementId {
        let id = PlacementId(FIRST_ID + self.issued);
        self.issued += 1;
        self.instances.insert(id, instance);
        let mut ids = vec![id];
        while let Some(level) = self.levels.pop_if(|level| level.ids.len() < 2 * ids.len()) {
            ids.extend(&level.ids);
        }
        self.add_level(ids, models);
        id
    }

    pub fn remove(&mut self, id: PlacementId, models: &[Model]) {
        self.instances.remove(&id);
        if self.levels.iter().map(|level| level.ids.len()).sum::<usize>() > 2 * self.len() {
            let ids = self.levels.drain(..).flat_map(|level| level.ids.clone()).collect();
            self.add_level(ids, models);
            self.instances.shrink_to_fit();
        }
    }

    fn add_level(&mut self, mut ids: Vec<PlacementId>, models: &[Model]) {
        ids.retain(|id| self.instances.contains_key(id));
        if !ids.is_empty() {
            let tree = Bvh::new(ids.iter().map(|id| self.instances[id].bounds(models)));
            self.levels.push(Arc::new(Level { tree, ids }));
        }
    }
}
