//! Reads the collision file of ColAndreas. `docs/map.md` has its layout.

use crate::edit::is_in_range;
use crate::model::{Model, Parts};
use crate::placement::{Instance, find_model};
use glam::{Quat, Vec3};
use std::collections::BTreeMap;
use std::fmt;

/// The largest map file that is read.
pub const MAX_MAP_BYTES: usize = 128 << 20;

pub(crate) const MAGIC: [u8; 4] = *b"cadf";
pub(crate) const VERSION: u16 = 2;
const MAX_PLACEMENTS: u16 = u16::MAX;
/// A ray may have to test every part of every placement, if a file piles them all in one place. We
/// estimate that the game has 4,000,000.
const MAX_PLACED_PARTS: u64 = 100_000_000;

const HEADER_BYTES: usize = 12;
const MODEL_BYTES: usize = 8;
const SPHERE_BYTES: usize = 16;
const BOX_BYTES: usize = 24;
const FACE_BYTES: usize = 36;
const PLACEMENT_BYTES: usize = 30;

/// Why a map file is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum MapError {
    /// It exceeds [`MAX_MAP_BYTES`].
    #[error("the file is larger than {} MiB", MAX_MAP_BYTES >> 20)]
    TooLarge,
    /// It is some other kind of file.
    #[error("this is not a ColAndreas file, which starts with `cadf`")]
    Foreign,
    /// It has this version.
    #[error("the file has version {0}, not {VERSION}; make it again with the ColAndreas wizard")]
    Version(u16),
    /// Its header counts no models.
    #[error("the file holds no models; make it again with the ColAndreas wizard")]
    Empty,
    /// Its header counts this many placements.
    #[error("the file counts {0} placements, and the format allows {MAX_PLACEMENTS}")]
    TooManyPlacements(u32),
    /// Its placements have this many faces, boxes and spheres together.
    #[error("the file's placements have {0} parts in all, and the most is {MAX_PLACED_PARTS}")]
    TooManyParts(u64),
    /// It ends before all that it counts.
    #[error("the file is cut short: it has {size} bytes, and its counts need at least {needed}")]
    CutShort {
        /// The file's size.
        size: usize,
        /// The least size that agrees with the counts that were read.
        needed: usize,
    },
}

/// What a map's file held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Summary {
    /// The models that have collision.
    pub models: usize,
    /// The faces of those models.
    pub faces: usize,
    /// The placements that were kept.
    pub placements: usize,
    /// What could not be used.
    pub left_out: LeftOut,
}

/// Counts what a file held that could not be used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct LeftOut {
    /// Placements of a model that has no collision.
    pub unknown_placements: usize,
    /// Faces that have no area.
    pub flat_faces: usize,
    /// Parts and placements that are not finite or are out of range, boxes and spheres that have
    /// no size, and placements whose quaternion is zero.
    pub invalid_parts: usize,
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { models, faces, placements, left_out } = self;
        write!(out, "models: {models}, faces: {faces}, placements: {placements}")?;
        let causes = [
            (left_out.unknown_placements, "placements of unknown models"),
            (left_out.flat_faces, "faces with no area"),
            (left_out.invalid_parts, "parts with invalid numbers"),
        ];
        for (index, (count, cause)) in causes.iter().filter(|it| it.0 > 0).enumerate() {
            write!(out, "{} {cause}: {count}", if index == 0 { "; left out," } else { "," })?;
        }
        Ok(())
    }
}

#[derive(Default)]
pub(crate) struct Contents {
    /// In the order of their ids.
    pub models: Vec<Model>,
    pub buildings: Vec<Instance>,
    pub summary: Summary,
}

/// The records of one model.
struct ModelRecords<'a> {
    spheres: &'a [[u8; SPHERE_BYTES]],
    boxes: &'a [[u8; BOX_BYTES]],
    faces: &'a [[u8; FACE_BYTES]],
}

struct Cursor<'a> {
    bytes: &'a [u8],
    offset: usize,
}

impl<'a> Cursor<'a> {
    fn require(&self, length: usize) -> Result<&'a [u8], MapError> {
        let (size, needed) = (self.bytes.len(), self.offset + length);
        self.bytes.get(self.offset..needed).ok_or(MapError::CutShort { size, needed })
    }

    fn records<const SIZE: usize>(&mut self, count: u16) -> Result<&'a [[u8; SIZE]], MapError> {
        let bytes = self.require(SIZE * usize::from(count))?;
        self.offset += bytes.len();
        Ok(bytes.as_chunks().0)
    }

    fn words<const COUNT: usize>(&mut self) -> Result<[u16; COUNT], MapError> {
        let words = self.records(COUNT as u16)?;
        Ok(std::array::from_fn(|index| u16::from_le_bytes(words[index])))
    }
}

/// Every count is checked against the file's size before any part is stored.
pub(crate) fn read(bytes: &[u8]) -> Result<Contents, MapError> {
    if bytes.len() > MAX_MAP_BYTES {
        return Err(MapError::TooLarge);
    }
    if bytes.iter().zip(MAGIC).any(|(&byte, expected)| byte != expected) {
        return Err(MapError::Foreign);
    }
    let mut cursor = Cursor { bytes, offset: 0 };
    cursor.require(HEADER_BYTES)?;
    let [_, _, version, model_count, placement_count, high_word] = cursor.words()?;
    if version != VERSION {
        return Err(MapError::Version(version));
    }
    if high_word != 0 {
        let count = u32::from(high_word) << 16 | u32::from(placement_count);
        return Err(MapError::TooManyPlacements(count));
    }
    if model_count == 0 {
        return Err(MapError::Empty);
    }
    let placement_bytes = usize::from(placement_count) * PLACEMENT_BYTES;
    cursor.require(usize::from(model_count) * MODEL_BYTES + placement_bytes)?;

    let mut by_id = BTreeMap::new();
    for _ in 0..model_count {
        let [id, spheres, boxes, faces] = cursor.words()?;
        let (spheres, boxes) = (cursor.records(spheres)?, cursor.records(boxes)?);
        // Of two models with one id, the last counts.
        by_id.insert(id, ModelRecords { spheres, boxes, faces: cursor.records(faces)? });
    }
    let placements = cursor.records(placement_count)?;

    let mut left_out = LeftOut::default();
    let mut models = Vec::with_capacity(by_id.len());
    for (id, records) in by_id {
        models.extend(Model::new(id.into(), parts(&records, &mut left_out)));
    }
    let mut buildings = Vec::with_capacity(placements.len());
    buildings.extend(placements.iter().filter_map(|it| building(it, &models, &mut left_out)));

    let placed_parts = buildings.iter().map(|it| models[it.model].part_count() as u64).sum();
    if placed_parts > MAX_PLACED_PARTS {
        return Err(MapError::TooManyParts(placed_parts));
    }

    let faces = models.iter().map(Model::face_count).sum();
    let summary = Summary { models: models.len(), faces, placements: buildings.len(), left_out };
    Ok(Contents { models, buildings, summary })
}

fn parts(records: &ModelRecords, left_out: &mut LeftOut) -> Parts {
    let mut parts = Parts {
        faces: Vec::with_capacity(records.faces.len()),
        boxes: Vec::with_capacity(records.boxes.len()),
        spheres: Vec::with_capacity(records.spheres.len()),
    };
    for record in records.faces {
        let face = [vector(record), vector(&record[12..]), vector(&record[24..])];
        if Parts::is_valid_face(&face) {
            left_out.flat_faces += usize::from(!parts.add_face(face));
        } else {
            left_out.invalid_parts += 1;
        }
    }
    for record in records.boxes {
        let is_kept = parts.add_box(vector(record), vector(&record[12..]));
        left_out.invalid_parts += usize::from(!is_kept);
    }
    for record in records.spheres {
        let [x, y, z, radius] = floats(record);
        left_out.invalid_parts += usize::from(!parts.add_sphere(Vec3::new(x, y, z), radius));
    }
    parts
}

fn building(
    record: &[u8; PLACEMENT_BYTES],
    models: &[Model],
    left_out: &mut LeftOut,
) -> Option<Instance> {
    let Some(model) = find_model(models, u16::from_le_bytes([record[0], record[1]]).into()) else {
        left_out.unknown_placements += 1;
        return None;
    };
    let position = vector(&record[2..]).as_dvec3();
    let rotation = Quat::from_array(floats(&record[14..])).as_dquat().normalize();
    let is_valid = is_in_range(position) && rotation.is_finite();
    left_out.invalid_parts += usize::from(!is_valid);
    is_valid.then_some(Instance { model, position, rotation })
}

#[inline]
fn floats<const COUNT: usize>(bytes: &[u8]) -> [f32; COUNT] {
    std::array::from_fn(|index| f32::from_le_bytes(bytes.as_chunks().0[index]))
}

#[inline]
fn vector(bytes: &[u8]) -> Vec3 {
    Vec3::from_array(floats(bytes))
}
