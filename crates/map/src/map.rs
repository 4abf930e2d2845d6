//! The map: what its file held, and what was added and removed since.

use crate::added::Added;
use crate::bvh::Bvh;
use crate::cadb::{self, Contents, MapError, Summary};
use crate::edit::{EditError, MAX_COORDINATE, MAX_OBJECTS, MapObject, Removal, is_in_range};
use crate::model::Model;
use crate::placement::{Instance, Placement, PlacementId, find_model};
use crate::ray::Ray;
use glam::DVec3;
use motile_math::euler;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

/// Ground this far above the given height still counts, so that a point on it finds it.
const GROUND_SLACK: f64 = 1e-3;

/// The game's collision map. The default is empty.
///
/// Clones share everything. An edit to one of them copies the earlier edits, but not the file.
#[derive(Clone, Default)]
pub struct Map {
    file: Arc<File>,
    edits: Arc<Edits>,
    revision: u64,
}

#[derive(Default)]
struct File {
    contents: Contents,
    /// Of the buildings.
    tree: Bvh,
    /// The buildings' indices, in the order of their x.
    by_x: OnceLock<Vec<usize>>,
}

#[derive(Clone, Default)]
struct Edits {
    /// How many removals picked each building. It is empty until the first.
    removals: Vec<u32>,
    added: Added,
}

/// Where a ray first meets the map.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// The point on the surface.
    pub point: DVec3,
    /// A unit vector, on the side that the ray came from.
    pub normal: DVec3,
    /// How much of the ray lies before the point, from 0 to 1.
    pub fraction: f64,
    /// The game's model id.
    pub model: i32,
    /// The building or the object.
    pub placement: PlacementId,
}

impl Map {
    /// The most objects that can be added.
    pub const MAX_OBJECTS: usize = MAX_OBJECTS;

    /// Reads a ColAndreas file. Time and memory are in proportion to its size.
    pub fn read(bytes: &[u8]) -> Result<Self, MapError> {
        let contents = cadb::read(bytes)?;
        let tree = Bvh::new(contents.buildings.iter().map(|it| it.bounds(&contents.models)));
        let file = Arc::new(File { contents, tree, by_x: OnceLock::new() });
        Ok(Self { file, edits: Arc::default(), revision: new_revision() })
    }

    /// What the file held.
    pub fn summary(&self) -> Summary {
        self.file.contents.summary
    }

    /// A number that changes whenever the map does. Two maps that have the same one are the same.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The model with this id, if the file has collision for it.
    pub fn model(&self, id: i32) -> Option<&Model> {
        find_model(self.models(), id).map(|index| &self.models()[index])
    }

    /// Adds an object.
    pub fn add_object(&mut self, object: &MapObject) -> Result<PlacementId, EditError> {
        let model = find_model(self.models(), object.model);
        let model = model.ok_or(EditError::UnknownModel(object.model))?;
        if !is_in_range(object.position) || !object.angles.is_finite() {
            return Err(EditError::OutOfRange);
        }
        if self.edits.added.len() >= MAX_OBJECTS {
            return Err(EditError::TooMany);
        }
        let rotation = euler::to_quaternion(object.angles);
        let instance = Instance { model, position: object.position, rotation };
        self.revision = new_revision();
        Ok(Arc::make_mut(&mut self.edits).added.insert(instance, &self.file.contents.models))
    }

    /// Removes an object that was added, and returns whether it was still there.
    pub fn remove_object(&mut self, id: PlacementId) -> bool {
        let is_there = self.edits.added.get(id).is_some();
        if is_there {
            Arc::make_mut(&mut self.edits).added.remove(id, &self.file.contents.models);
            self.revision = new_revision();
        }
        is_there
    }

    /// Removes buildings of the file, and returns how many were still there. Added objects stay.
    pub fn remove_buildings(&mut self, removal: &Removal) -> usize {
        self.count_removal(removal, |count| count.saturating_add(1))
    }

    /// Undoes one [removal](Self::remove_buildings), and returns how many buildings came back. One
    /// that another removal picked too stays away.
    pub fn restore_buildings(&mut self, removal: &Removal) -> usize {
        self.count_removal(removal, |count| count.saturating_sub(1))
    }

    /// Changes the count of each building that is picked, and returns how many came or went.
    fn count_removal(&mut self, removal: &Removal, change: impl Fn(u32) -> u32) -> usize {
        let Contents { models, buildings, .. } = &self.file.contents;
        let x = |&index: &usize| buildings[index].position.x;
        let by_x = self.file.by_x.get_or_init(|| {
            let mut indices = Vec::from_iter(0..buildings.len());
            indices.sort_unstable_by(|a, b| x(a).total_cmp(&x(b)));
            indices
        });
        let Removal { model, center, radius } = *removal;
        let start = by_x.partition_point(|index| x(index) < center.x - radius);
        let near = by_x[start..].iter().take_while(|index| x(index) <= center.x + radius);
        let picked = near.filter(|&&index| {
            buildings[index].position.distance_squared(center) <= radius * radius
                && model.is_none_or(|id| id == models[buildings[index].model].id())
        });

        let counts = &mut Arc::make_mut(&mut self.edits).removals;
        counts.resize(buildings.len(), 0);
        let mut changed = 0;
        for &index in picked {
            let old = counts[index];
            counts[index] = change(old);
            changed += usize::from((old == 0) != (counts[index] == 0));
        }
        if changed > 0 {
            self.revision = new_revision();
        }
        changed
    }

    /// The first hit on the way from one point to another. A box or a sphere that contains `from`
    /// is not hit, and neither is a face that it lies on.
    pub fn cast_ray(&self, from: DVec3, to: DVec3) -> Option<RayHit> {
        let ray = Ray { origin: from, direction: (to - from).try_normalize()? };
        let length = from.distance(to);
        let (mut distance, mut nearest) = (length, None);
        let mut visit = |id: PlacementId, limit: &mut f64| {
            let Some(instance) = self.instance(id) else { return };
            let back = instance.rotation.conjugate();
            let origin = back * (from - instance.position);
            let local = Ray { origin, direction: back * ray.direction };
            if let Some(normal) = self.models()[instance.model].cast(&local, limit) {
                nearest = Some((id, instance, normal));
            }
        };
        self.file.tree.cast(&ray, &mut distance, |it, limit| visit(PlacementId(it as u64), limit));
        for level in self.edits.added.levels() {
            level.tree.cast(&ray, &mut distance, |index, limit| visit(level.ids[index], limit));
        }
        nearest.map(|(placement, instance, normal)| RayHit {
            point: ray.at(distance),
            normal: (instance.rotation * normal).normalize_or(-ray.direction),
            fraction: distance / length,
            model: self.models()[instance.model].id(),
            placement,
        })
    }

    /// The height of the highest surface at or below a point.
    pub fn ground_z(&self, x: f64, y: f64, below_z: f64) -> Option<f64> {
        // A position, a part's centre and its size can each be at the limit.
        let reach = 5.0 * MAX_COORDINATE;
        let top = below_z.clamp(-reach, reach) + GROUND_SLACK;
        Some(self.cast_ray(DVec3::new(x, y, top), DVec3::new(x, y, -reach))?.point.z)
    }

    /// The buildings and objects whose bounds overlap a box, in the order of their ids.
    pub fn placements_in(&self, bounds @ [min, max]: [DVec3; 2]) -> Vec<Placement<'_>> {
        let mut ids = Vec::new();
        self.file.tree.overlap(bounds, |index| ids.push(PlacementId(index as u64)));
        for level in self.edits.added.levels() {
            level.tree.overlap(bounds, |index| ids.push(level.ids[index]));
        }
        ids.sort_unstable();
        let overlaps = |it: &Placement| (it.bounds[0].cmple(max) & it.bounds[1].cmpge(min)).all();
        ids.into_iter().filter_map(|id| self.placement(id)).filter(overlaps).collect()
    }

    /// A building or an object, unless it was removed.
    pub fn placement(&self, id: PlacementId) -> Option<Placement<'_>> {
        Some(self.instance(id)?.view(id, self.models()))
    }

    fn models(&self) -> &[Model] {
        &self.file.contents.models
    }

    fn instance(&self, id: PlacementId) -> Option<&Instance> {
        let Ok(index) = u32::try_from(id.0) else { return self.edits.added.get(id) };
        let is_there = self.edits.removals.get(index as usize).is_none_or(|&count| count == 0);
        self.file.contents.buildings.get(index as usize).filter(|_| is_there)
    }
}

impl fmt::Debug for Map {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Map({}, added: {})", self.summary(), self.edits.added.len())
    }
}

fn new_revision() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}
