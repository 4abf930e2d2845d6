//! The server's one map: the collision file, and what scripts have added to it and removed from it.
//!
//! The file outlives the scripts. Each script's changes go with that script, and are made again
//! when another file is loaded.

use crate::error::NativeError;
use crate::pawn::{Cell, HandleCounter, ScriptId};
use motile_map::{EditError, Map, MapObject, PlacementId, Removal};
use std::collections::BTreeMap;

/// Each removal is a search of the map, and all are made again when a file is loaded. The game
/// itself fails at about 1,000.
const MAX_REMOVALS: usize = 10_000;

struct AddedObject {
    owner: ScriptId,
    object: MapObject,
    /// `None` if the present file lacks its model.
    placement: Option<PlacementId>,
}

#[derive(Default)]
pub struct ServerMap {
    map: Map,
    /// How many files have been loaded.
    loads: u32,
    /// By Pawn handle.
    objects: BTreeMap<Cell, AddedObject>,
    removals: Vec<(ScriptId, Removal)>,
    counter: HandleCounter,
}

impl ServerMap {
    pub fn get(&self) -> &Map {
        &self.map
    }

    /// The first number changes with the file, and the second with every change to it. The ids of
    /// placements keep their meaning while the first stays the same.
    pub fn version(&self) -> (u32, u64) {
        (self.loads, self.map.revision())
    }

    pub fn replace(&mut self, map: Map) {
        (self.map, self.loads) = (map, self.loads.wrapping_add(1));
        for (_, removal) in &self.removals {
            self.map.remove_buildings(removal);
        }
        for added in self.objects.values_mut() {
            added.placement = self.map.add_object(&added.object).ok();
        }
    }

    /// The map, unless no file has been loaded.
    pub fn loaded(&self) -> Option<&Map> {
        self.has_file().then_some(&self.map)
    }

    pub fn has_file(&self) -> bool {
        self.loads > 0
    }

    /// The error for a model that the map does not have.
    pub fn unknown_model(&self, model: Cell) -> NativeError {
        if self.has_file() { NativeError::UnknownModel(model) } else { NativeError::NoMap }
    }

    pub fn add_object(&mut self, owner: ScriptId, object: MapObject) -> Result<Cell, NativeError> {
        let full = NativeError::LimitReached { what: "objects on the map", max: Map::MAX_OBJECTS };
        if self.objects.len() >= Map::MAX_OBJECTS {
            return Err(full);
        }
        let placement = self.map.add_object(&object).map_err(|error| match error {
            EditError::UnknownModel(model) => self.unknown_model(model),
            EditError::TooMany => full,
            _ => NativeError::InvalidArgument("a position or an angle is out of range"),
        })?;
        let id = self.counter.next(|id| self.objects.contains_key(&id));
        self.objects.insert(id, AddedObject { owner, object, placement: Some(placement) });
        Ok(id)
    }

    pub fn remove_object(&mut self, id: Cell) -> Result<(), NativeError> {
        let added =
            self.objects.remove(&id).ok_or(NativeError::InvalidHandle("a map object", id))?;
        added.placement.map(|placement| self.map.remove_object(placement));
        Ok(())
    }

    /// Returns how many buildings went.
    pub fn remove_buildings(
        &mut self,
        owner: ScriptId,
        removal: Removal,
    ) -> Result<usize, NativeError> {
        if self.removals.len() >= MAX_REMOVALS {
            return Err(NativeError::LimitReached {
                what: "removals of buildings",
                max: MAX_REMOVALS,
            });
        }
        self.removals.push((owner, removal));
        Ok(self.map.remove_buildings(&removal))
    }

    pub fn undo_changes_of(&mut self, script: ScriptId) {
        for (_, removal) in self.removals.extract_if(.., |(owner, _)| *owner == script) {
            self.map.restore_buildings(&removal);
        }
        let owned = self.objects.iter().filter(|(_, added)| added.owner == script);
        for id in Vec::from_iter(owned.map(|(&id, _)| id)) {
            _ = self.remove_object(id);
        }
    }
}
