//! Keeps the placements of the map that are near a world's free bodies in its engine, as fixed
//! objects. Their colliders are the map's own, so a world copies no geometry.
//!
//! Each free body has a *cover*: a box within which the engine has all of the map. A body gets a new
//! cover before it can leave the old one. So nothing is asked of the map for a body at rest, and the
//! engine's own continuous collision detection sees every wall in time.

use super::step_budget::StepBudget;
use crate::map::{MapVersion, ServerMap};
use motile_map::PlacementId;
use motile_physics::{DVec3, Error, Object, ObjectId, State, World};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Covers are checked every 10 ms, and must hold this many seconds of a body's travel.
const CHECKED_TRAVEL: f64 = 0.02;
/// They must also hold this many metres around it, for a blow of up to 200 m/s between two checks.
const MARGIN: f64 = 2.0;
/// A new cover is larger by this many metres, and by this many seconds of travel up to a limit.
const EXTRA_MARGIN: f64 = 2.0;
const EXTRA_TRAVEL: f64 = 0.5;
const MAX_EXTRA_TRAVEL: f64 = 30.0;
/// These keep a cover from taking in the whole map. A faster body is slowed down.
const MAX_SPEED: f64 = 500.0;
const MAX_RADIUS: f64 = 100.0;
/// The [work](StepBudget::charge) of finding a cover's placements, and of adding one.
const QUERY_WORK: usize = 300;

#[derive(Clone)]
struct Cover {
    body: ObjectId,
    radius: f64,
    /// In the engine's coordinates. `None` while the body waits for a new cover.
    bounds: Option<[DVec3; 2]>,
    placements: Option<Arc<[PlacementId]>>,
}

#[derive(Clone, Default)]
struct HeldPlacement {
    /// A model has a mesh, a compound of boxes and spheres, or both.
    objects: [Option<ObjectId>; 2],
    /// How many covers it is in.
    users: u32,
}

#[derive(Clone, Default)]
pub struct Scenery {
    /// For each free body, by its index in the engine.
    covers: Vec<Option<Cover>>,
    held: BTreeMap<PlacementId, HeldPlacement>,
    /// The [version](ServerMap::version) of the map that `held` is from. `None` if the world does
    /// not use the map.
    version: Option<MapVersion>,
    /// Whether the budget has interrupted an update.
    is_updating: bool,
    /// The work that remains of an update. It can be interrupted after each item.
    uncovered: Vec<ObjectId>,
    unadded: Vec<PlacementId>,
    /// Whether this update has changed the engine's world, so that more changes cost little.
    has_edited: bool,
}

impl Scenery {
    /// Call this for each free body. No part of it is further than `radius` from its origin.
    pub fn add_body(&mut self, body: ObjectId, radius: f64) {
        self.covers.resize(self.covers.len().max(body.index() + 1), None);
        let radius = radius.min(MAX_RADIUS);
        self.covers[body.index()] = Some(Cover { body, radius, bounds: None, placements: None });
        self.uncovered.extend(self.version.and(Some(body)));
    }

    pub fn remove_body(&mut self, body: ObjectId) {
        if let Some(cover) = self.covers.get_mut(body.index()).and_then(Option::take) {
            self.release(cover.placements);
        }
    }

    /// Whether it was last updated for this map, or for none.
    pub fn is_for(&self, map: Option<&ServerMap>) -> bool {
        self.version == map.map(ServerMap::version)
    }

    /// Brings the engine's placements up to date, and returns whether the budget was enough for
    /// that. The engine must not advance until it has been. `offset` is its origin on the map.
    pub fn update(
        &mut self,
        engine: &mut World,
        (map, offset): (Option<&ServerMap>, DVec3),
        budget: &mut StepBudget,
    ) -> Result<bool, Error> {
        if !self.is_for(map) {
            self.follow_map_change(engine, (map, offset))?;
        }
        let Some(map) = map else { return Ok(true) };
        if !std::mem::replace(&mut self.is_updating, true) {
            self.find_uncovered(engine);
        }
        while !(self.uncovered.is_empty() && self.unadded.is_empty()) {
            if budget.is_spent() {
                return Ok(false);
            }
            if let Some(body) = self.uncovered.pop() {
                self.cover(body, engine, map, offset)?;
            } else if let Some(id) = self.unadded.pop() {
                self.add_placement(id, engine, map, offset)?;
            }
            budget.charge(QUERY_WORK);
        }
        self.is_updating = false;
        if std::mem::take(&mut self.has_edited) {
            self.remove_placements(engine, |_, held| held.users == 0)?;
        }
        Ok(true)
    }

    /// Removes what the map no longer has, which wakes all that lay on it, and drops the covers that
    /// may lack something new.
    fn follow_map_change(
        &mut self,
        engine: &mut World,
        (map, offset): (Option<&ServerMap>, DVec3),
    ) -> Result<(), Error> {
        let old = std::mem::replace(&mut self.version, map.map(ServerMap::version));
        let same_file = map.zip(old).filter(|(map, old)| map.version().file == old.file);
        self.is_updating = false;
        self.remove_placements(engine, |id, _| {
            same_file.and_then(|(map, _)| map.get().placement(id)).is_none()
        })?;
        if let Some(additions) = same_file.and_then(|(map, old)| map.additions_since(old)) {
            for cover in self.covers.iter_mut().flatten() {
                let is_reached = |&mut [min, max]: &mut [DVec3; 2]| {
                    let overlaps = |&[low, high]: &[DVec3; 2]| {
                        low.cmple(max + offset).all() && high.cmpge(min + offset).all()
                    };
                    additions.clone().any(overlaps)
                };
                self.uncovered.extend(cover.bounds.take_if(is_reached).map(|_| cover.body));
            }
            return Ok(());
        }

        self.held.values_mut().for_each(|held| held.users = 0);
        self.uncovered.clear();
        for cover in self.covers.iter_mut().flatten() {
            (cover.bounds, cover.placements) = (None, None);
            self.uncovered.extend(map.and(Some(cover.body)));
        }
        Ok(())
    }

    fn find_uncovered(&mut self, engine: &World) {
        for body in engine.awake_objects() {
            if let Some(Some(cover)) = self.covers.get(body.index())
                && let Ok(state) = engine.state(body)
            {
                let [low, high] = needed_bounds(&state, cover.radius);
                let holds = |[min, max]: [DVec3; 2]| min.cmple(low).all() && max.cmpge(high).all();
                if !cover.bounds.is_some_and(holds) || state.velocity().length() > 1.1 * MAX_SPEED {
                    self.uncovered.push(body);
                }
            }
        }
    }

    fn cover(
        &mut self,
        body: ObjectId,
        engine: &mut World,
        map: &ServerMap,
        offset: DVec3,
    ) -> Result<(), Error> {
        // It may have been removed since it was listed.
        let (Ok(state), Some(cover)) = (engine.state(body), &mut self.covers[body.index()]) else {
            return Ok(());
        };
        let state = state.with_velocity(state.velocity().clamp_length_max(MAX_SPEED));
        engine.set_velocity(body, state.velocity())?;
        let [low, high] = needed_bounds(&state, cover.radius + EXTRA_MARGIN);
        let ahead = (state.velocity() * EXTRA_TRAVEL).clamp_length_max(MAX_EXTRA_TRAVEL);
        let bounds = [low + ahead.min(DVec3::ZERO), high + ahead.max(DVec3::ZERO)];
        let found = map.get().placements_in(bounds.map(|corner| corner + offset));
        for placement in &found {
            let held = self.held.entry(placement.id).or_insert_with(|| {
                self.unadded.push(placement.id);
                HeldPlacement::default()
            });
            held.users += 1;
        }
        cover.bounds = Some(bounds);
        let old = cover.placements.replace(found.iter().map(|it| it.id).collect());
        self.release(old);
        Ok(())
    }

    fn release(&mut self, placements: Option<Arc<[PlacementId]>>) {
        for &id in placements.iter().flat_map(|ids| ids.iter()) {
            self.held.entry(id).and_modify(|held| held.users -= 1);
        }
    }

    fn add_placement(
        &mut self,
        id: PlacementId,
        engine: &mut World,
        map: &ServerMap,
        offset: DVec3,
    ) -> Result<(), Error> {
        let held = self.held.get_mut(&id).filter(|held| held.objects[0].is_none());
        let (Some(placement), Some(held)) = (map.get().placement(id), held) else {
            return Ok(());
        };
        let angles = State::default().with_quaternion(placement.rotation).orientation();
        let fixed = Object::at(placement.position - offset).orientation(angles).fixed(true);
        for (object, collider) in held.objects.iter_mut().zip(placement.model.colliders()) {
            *object = Some(engine.add(fixed.clone().shape(collider.clone()))?);
        }
        self.has_edited = true;
        Ok(())
    }

    fn remove_placements(
        &mut self,
        engine: &mut World,
        is_unwanted: impl Fn(PlacementId, &HeldPlacement) -> bool,
    ) -> Result<(), Error> {
        let mut objects = Vec::new();
        self.held.retain(|&id, held| {
            let is_unwanted = is_unwanted(id, held);
            objects.extend(held.objects.into_iter().flatten().filter(|_| is_unwanted));
            !is_unwanted
        });
        objects.into_iter().try_for_each(|object| engine.remove(object))
    }
}

/// The box that a body cannot leave before the next check, in whichever direction it bounces.
fn needed_bounds(state: &State, radius: f64) -> [DVec3; 2] {
    let reach = radius + MARGIN + state.velocity().length() * CHECKED_TRAVEL;
    [state.position() - reach, state.position() + reach]
}
