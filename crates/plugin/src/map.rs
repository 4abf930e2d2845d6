//! The server's one map: the collision file, and what scripts have added to it and removed from it.
//!
//! The file outlives the scripts. Each script's changes go with that script, and are made again
//! when another file is loaded.

use crate::error::NativeError;
use crate::pawn::{Cell, HandleCounter, ScriptId};
use motile_map::{EditError, Map, MapObject, PlacementId, Removal};
use motile_physics::DVec3;
use std::collections::{BTreeMap, VecDeque};

/// Each removal is a search of the map, and all are made again when a file is loaded. The game
/// itself fails at about 1,000.
const MAX_REMOVALS: usize = 10_000;

/// A world that has missed more additions than this looks at the whole map again.
const MAX_RECENT_ADDITIONS: usize = 64;

#[derive(Clone, Copy, Default, PartialEq)]
pub struct MapVersion {
    /// How many files have been loaded. The ids of placements keep their meaning within one.
    pub file: u32,
    revision: u64,
    /// How often objects have been added, or buildings put back.
    additions: usize,
}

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
    additions: usize,
    /// The bounds of the latest additions, as far back as all were single objects.
    recent_additions: VecDeque<[DVec3; 2]>,
    /// By Pawn handle.
    objects: BTreeMap<Cell, AddedObject>,
    removals: Vec<(ScriptId, Removal)>,
    counter: HandleCounter,
}

impl ServerMap {
    pub fn get(&self) -> &Map {
        &self.map
    }

    pub fn version(&self) -> MapVersion {
        MapVersion { file: self.loads, revision: self.map.revision(), additions: self.additions }
    }

    /// The bounds of all that has been added since an earlier version of this file, if that is known.
    pub fn additions_since(
        &self,
        old: MapVersion,
    ) -> Option<impl Iterator<Item = &[DVec3; 2]> + Clone> {
        let first =
            self.recent_additions.len().checked_sub(self.additions.wrapping_sub(old.additions))?;
        Some(self.recent_additions.range(first..))
    }

    /// `bounds` is `None` if they are not known.
    fn record_addition(&mut self, bounds: Option<[DVec3; 2]>) {
        self.additions = self.additions.wrapping_add(1);
        let kept = bounds.map_or(0, |_| MAX_RECENT_ADDITIONS - 1);
        self.recent_additions.drain(..self.recent_additions.len().saturating_sub(kept));
        self.recent_additions.extend(bounds);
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
        self.record_addition(self.map.placement(placement).map(|it| it.bounds));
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
        let removals = self.removals.extract_if(.., |(owner, _)| *owner == script);
        if removals.map(|(_, removal)| self.map.restore_buildings(&removal)).sum::<usize>() > 0 {
            self.record_addition(None);
        }
        let owned = self.objects.iter().filter(|(_, added)| added.owner == script);
        for id in Vec::from_iter(owned.map(|(&id, _)| id)) {
            _ = self.remove_object(id);
        }
    }
}
