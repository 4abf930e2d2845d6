//! Pawn's cells as Rust values, and back.

use crate::cell::{CELL_BYTES, Cell, float_cell, float_of};
use crate::failure::Failure;
use crate::text::{LOWEST_CHARACTER, Name, character};
use motile_timeline::{Node, Pose, Vec3};
use std::time::Duration;

const LONGEST_NAME: usize = 1023;
/// `OA_SPEED` passes a speed as a negative float, in place of a time. In this range it is about −10⁹
/// as an integer, which no mistake in a time comes to.
const SPEEDS: std::ops::RangeInclusive<f32> = 1e-4..=1e5;
const STRIDE: Cell = CELL_BYTES as Cell;

/// The calling script's memory.
pub trait Memory {
    /// `None` for an address that the script does not own.
    fn read(&self, address: Cell) -> Option<Cell>;
    fn write(&mut self, address: Cell, value: Cell);
}

/// How long a node takes.
#[derive(Clone, Copy)]
pub enum Pace {
    Time(Duration),
    Speed(f32),
}

impl Pace {
    pub fn node(self, make: impl FnOnce(Duration) -> Node) -> Node {
        match self {
            Self::Time(time) => make(time),
            Self::Speed(speed) => make(Duration::ZERO).at_speed(speed),
        }
    }
}

/// Reads a call's arguments in order. Their number has been checked.
pub struct Args<'a> {
    cells: &'a [Cell],
    taken: usize,
    memory: &'a mut dyn Memory,
}

impl<'a> Args<'a> {
    pub fn new(cells: &'a [Cell], memory: &'a mut dyn Memory) -> Self {
        Self { cells, taken: 0, memory }
    }

    pub fn cell(&mut self) -> Cell {
        self.taken += 1;
        self.cells[self.taken - 1]
    }

    /// The argument so many after the next one.
    pub fn peek(&self, ahead: usize) -> Cell {
        self.cells[self.taken + ahead]
    }

    pub fn float(&mut self) -> f32 {
        float_of(self.cell())
    }

    pub fn vector(&mut self) -> Vec3 {
        Vec3::new(self.float(), self.float(), self.float())
    }

    pub fn pose(&mut self) -> Pose {
        Pose::new(self.vector(), self.vector())
    }

    pub fn at_least(&mut self, least: Cell, what: &'static str) -> Result<u32, Failure> {
        match self.cell() {
            given if given < least => Err(Failure::TooSmall { what, least, given }),
            given => Ok(given as u32),
        }
    }

    /// The next argument, if it is an `OA_SPEED`. Otherwise it is not taken.
    fn speed(&mut self) -> Option<f32> {
        let speed = Some(-float_of(self.peek(0))).filter(|it| SPEEDS.contains(it))?;
        self.cell();
        Some(speed)
    }

    pub fn millis(&mut self) -> Result<Duration, Failure> {
        if self.speed().is_some() {
            return Err(Failure::Refused("OA_SPEED has no meaning here; give milliseconds"));
        }
        Ok(Duration::from_millis(self.at_least(0, "a time in milliseconds")?.into()))
    }

    /// The next argument, as milliseconds or an `OA_SPEED`.
    pub fn pace(&mut self) -> Result<Pace, Failure> {
        match self.speed() {
            Some(speed) => Ok(Pace::Speed(speed)),
            None => self.millis().map(Pace::Time).map_err(|_| Failure::BadTime),
        }
    }

    pub fn array(&mut self, count: Cell, most: usize) -> Result<Vec<Cell>, Failure> {
        let start = self.cell();
        if !(1..=most as Cell).contains(&count) {
            return Err(Failure::BadCount { most, given: count });
        }
        (0..count).map(|index| self.element(start, index)).collect()
    }

    /// An array of rows of three. It opens with a cell for each row: the distance from there to it.
    pub fn points(&mut self, count: Cell, most: usize) -> Result<Vec<Vec3>, Failure> {
        let start = self.peek(0);
        let distances = self.array(count, most)?;
        let point = |(distance, index): (Cell, Cell)| {
            // The first row follows those cells, so it tells how many the array really has.
            let row = distance
                .checked_add(start + index * STRIDE)
                .filter(|_| distances[0] >= count * STRIDE);
            let row = row.ok_or(Failure::BadAddress(self.taken))?;
            let part = |index| self.element(row, index).map(float_of);
            Ok(Vec3::new(part(0)?, part(1)?, part(2)?))
        };
        distances.iter().copied().zip(0..).map(point).collect()
    }

    fn element(&self, start: Cell, index: Cell) -> Result<Cell, Failure> {
        let address = start.checked_add(index * STRIDE);
        address.and_then(|it| self.memory.read(it)).ok_or(Failure::BadAddress(self.taken))
    }

    /// A packed or an unpacked string.
    pub fn text(&mut self) -> Result<String, Failure> {
        let start = self.cell();
        let cell_at = |index: usize| self.element(start, index as Cell);
        let is_packed = !(LOWEST_CHARACTER..1 << 24).contains(&cell_at(0)?);
        let mut text = String::new();
        for index in 0..=LONGEST_NAME {
            let code = if is_packed {
                cell_at(index / 4)?.to_be_bytes()[index % 4].into()
            } else {
                cell_at(index)?
            };
            match code {
                0 => return Ok(text),
                _ => text.push(character(code).ok_or(Failure::BadName(LONGEST_NAME))?),
            }
        }
        Err(Failure::BadName(LONGEST_NAME))
    }

    /// A string that is looked for in a scene file or on the disk, and never goes back to the script.
    pub fn name(&mut self) -> Result<Name, Failure> {
        self.text().map(Name::decode)
    }

    /// Stores a value in each of the next arguments, or in none if one has a bad address.
    pub fn store(&mut self, values: &[f32]) -> Result<(), Failure> {
        let addresses = &self.cells[self.taken..];
        if let Some(bad) = addresses.iter().position(|&address| self.memory.read(address).is_none())
        {
            return Err(Failure::BadAddress(self.taken + bad + 1));
        }
        for (&address, &value) in addresses.iter().zip(values) {
            self.memory.write(address, float_cell(value));
        }
        Ok(())
    }
}
