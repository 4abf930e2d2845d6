//! What an object list holds, and the checks that both of its formats share.

use crate::edit::{MAX_COORDINATE, MAX_OBJECTS, MapObject, Removal, is_in_range};
use glam::DVec3;
use std::fmt;

/// The largest object list that is read.
pub const MAX_LIST_BYTES: usize = 64 << 20;

/// The game itself stops working at about 1,000.
const MAX_REMOVALS: usize = 10_000;
const MAX_PROBLEMS: usize = 100;

/// The objects and the removed buildings of an editor's file.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ObjectList {
    /// Each with the number of its line, from 1.
    pub objects: Vec<(u32, MapObject)>,
    /// Each with the number of its line.
    pub removals: Vec<(u32, Removal)>,
    /// The first 100 entries that could not be read.
    pub problems: Vec<Problem>,
    /// How many more could not be read.
    pub more_problems: usize,
}

/// An entry that could not be read, and was left out.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The line on which the entry starts, from 1.
    pub line: u32,
    /// The cause. It quotes nothing from the file, so it is safe to print.
    pub message: String,
}

/// Why a whole list is refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ListError {
    /// It exceeds [`MAX_LIST_BYTES`].
    #[error("the file is larger than {} MiB", MAX_LIST_BYTES >> 20)]
    TooLarge,
    /// It is binary.
    #[error("this is not a text file; an object list is Pawn source or an MTA map")]
    NotText,
    /// It has more objects than a map takes.
    #[error("the file has more than {MAX_OBJECTS} objects")]
    TooManyObjects,
    /// It has more than 10,000 removals.
    #[error("the file removes buildings more than {MAX_REMOVALS} times")]
    TooManyRemovals,
}

/// The numbers of one entry, before they are checked.
pub(super) enum Entry {
    /// The model, the position and the angles.
    Object([f64; 7]),
    /// The model, the centre and the radius.
    Removal([f64; 5]),
}

impl ObjectList {
    pub(super) fn add(&mut self, line: u32, entry: Entry) -> Result<(), ListError> {
        let (Entry::Object([model, x, y, z, ..]) | Entry::Removal([model, x, y, z, _])) = entry;
        let (id, position) = (model as i32, DVec3::new(x, y, z));
        match entry {
            _ if f64::from(id) != model => self.report(line, "the model must be a whole number"),
            _ if !is_in_range(position) => {
                self.report(line, format_args!("the position is beyond {MAX_COORDINATE} m"));
            }
            Entry::Object(_) if self.objects.len() == MAX_OBJECTS => {
                return Err(ListError::TooManyObjects);
            }
            Entry::Object([.., rx, ry, rz]) => {
                let angles = DVec3::new(rx, ry, rz);
                self.objects.push((line, MapObject { model: id, position, angles }));
            }
            Entry::Removal([.., radius]) if radius < 0.0 => {
                self.report(line, "the radius is negative")
            }
            Entry::Removal(_) if self.removals.len() == MAX_REMOVALS => {
                return Err(ListError::TooManyRemovals);
            }
            Entry::Removal([.., radius]) => {
                let model = (id != -1).then_some(id);
                self.removals.push((line, Removal { model, center: position, radius }));
            }
        }
        Ok(())
    }

    pub(super) fn report(&mut self, line: u32, message: impl fmt::Display) {
        if self.problems.len() < MAX_PROBLEMS {
            self.problems.push(Problem { line, message: message.to_string() });
        } else {
            self.more_problems += 1;
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.message)
    }
}

/// A finite decimal number.
pub(super) fn parse_number(text: &str) -> Option<f64> {
    text.parse().ok().filter(|number: &f64| number.is_finite())
}

/// Finds the lines of offsets that never decrease, in linear time overall.
pub(super) struct Lines<'a> {
    text: &'a [u8],
    offset: usize,
    line: u32,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text: text.as_bytes(), offset: 0, line: 1 }
    }

    pub fn at(&mut self, offset: usize) -> u32 {
        let end = offset.clamp(self.offset, self.text.len());
        self.line += self.text[self.offset..end].iter().filter(|&&it| it == b'\n').count() as u32;
        self.offset = end;
        self.line
    }
}
