//! Reads a native's arguments as Rust values, and writes its output arguments.

use crate::error::NativeError;
use crate::pawn::text::{MIN_CHARACTER, ScriptName, cell_to_char};
use crate::pawn::{CELL_BYTES, Cell, ScriptMemory, cell_to_float, float_to_cell};
use motile_timeline::{Node, Pose, Vec3};
use std::time::Duration;

const MAX_NAME_LENGTH: usize = 1023;
/// `OA_SPEED` passes a speed as a negative float, in place of a time. In this range its bits are an
/// integer of about −10⁹, which a miscalculated time is unlikely to be.
const SPEED_RANGE: std::ops::RangeInclusive<f32> = 1e-4..=1e5;
const STRIDE: Cell = CELL_BYTES as Cell;

/// How long a node takes.
#[derive(Clone, Copy)]
pub enum NodeTiming {
    Time(Duration),
    Speed(f32),
}

impl NodeTiming {
    pub fn apply(self, make: impl FnOnce(Duration) -> Node) -> Node {
        match self {
            Self::Time(time) => make(time),
            Self::Speed(speed) => make(Duration::ZERO).at_speed(speed),
        }
    }
}

/// A cursor over a call's arguments, whose number has already been checked.
pub struct NativeArgs<'a> {
    cells: &'a [Cell],
    consumed: usize,
    memory: &'a mut dyn ScriptMemory,
}

impl<'a> NativeArgs<'a> {
    pub fn new(cells: &'a [Cell], memory: &'a mut dyn ScriptMemory) -> Self {
        Self { cells, consumed: 0, memory }
    }

    pub fn cell(&mut self) -> Cell {
        self.consumed += 1;
        self.cells[self.consumed - 1]
    }

    /// Looks at an argument without consuming it. `peek(0)` is the next one.
    pub fn peek(&self, ahead: usize) -> Cell {
        self.cells[self.consumed + ahead]
    }

    pub fn peek_float(&self, ahead: usize) -> f32 {
        cell_to_float(self.peek(ahead))
    }

    pub fn peek_vector(&self, ahead: usize) -> Vec3 {
        [0, 1, 2].map(|index| self.peek_float(ahead + index)).into()
    }

    pub fn float(&mut self) -> f32 {
        cell_to_float(self.cell())
    }

    pub fn vector(&mut self) -> Vec3 {
        Vec3::new(self.float(), self.float(), self.float())
    }

    pub fn pose(&mut self) -> Pose {
        Pose::new(self.vector(), self.vector())
    }

    pub fn at_least(&mut self, min: Cell, what: &'static str) -> Result<u32, NativeError> {
        match self.cell() {
            given if given < min => Err(NativeError::TooSmall { what, min, given }),
            given => Ok(given as u32),
        }
    }

    /// Consumes the next argument only if it is an `OA_SPEED`.
    fn speed(&mut self) -> Option<f32> {
        let speed = Some(-cell_to_float(self.peek(0))).filter(|it| SPEED_RANGE.contains(it))?;
        self.cell();
        Some(speed)
    }

    pub fn millis(&mut self) -> Result<Duration, NativeError> {
        if self.speed().is_some() {
            return Err(NativeError::InvalidArgument(
                "OA_SPEED has no meaning here; give milliseconds",
            ));
        }
        Ok(Duration::from_millis(self.at_least(0, "a time in milliseconds")?.into()))
    }

    /// Reads a time in milliseconds, or an `OA_SPEED`.
    pub fn timing(&mut self) -> Result<NodeTiming, NativeError> {
        match self.speed() {
            Some(speed) => Ok(NodeTiming::Speed(speed)),
            None => self.millis().map(NodeTiming::Time).map_err(|_| NativeError::BadTime),
        }
    }

    pub fn array(&mut self, count: Cell, max: usize) -> Result<Vec<Cell>, NativeError> {
        let start = self.cell();
        if !(1..=max as Cell).contains(&count) {
            return Err(NativeError::BadCount { max, given: count });
        }
        (0..count).map(|index| self.element(start, index)).collect()
    }

    /// Reads a `Float:points[][3]`. Pawn starts such an array with an indirection table, which has
    /// a cell for each row: the offset in bytes from that cell to the row.
    pub fn points(&mut self, count: Cell, max: usize) -> Result<Vec<Vec3>, NativeError> {
        let start = self.peek(0);
        let offsets = self.array(count, max)?;
        let point = |(offset, index): (Cell, Cell)| {
            // The first row follows the table, so its offset tells how many rows there really are.
            let row =
                offset.checked_add(start + index * STRIDE).filter(|_| offsets[0] >= count * STRIDE);
            let row = row.ok_or(NativeError::BadAddress(self.consumed))?;
            let coordinate = |index| self.element(row, index).map(cell_to_float);
            Ok(Vec3::new(coordinate(0)?, coordinate(1)?, coordinate(2)?))
        };
        offsets.iter().copied().zip(0..).map(point).collect()
    }

    fn element(&self, start: Cell, index: Cell) -> Result<Cell, NativeError> {
        let address = start.checked_add(index * STRIDE);
        address.and_then(|it| self.memory.read(it)).ok_or(NativeError::BadAddress(self.consumed))
    }

    /// Reads a packed or an unpacked string.
    pub fn text(&mut self) -> Result<String, NativeError> {
        let start = self.cell();
        let cell_at = |index: usize| self.element(start, index as Cell);
        let is_packed = !(MIN_CHARACTER..1 << 24).contains(&cell_at(0)?);
        let mut text = String::new();
        for index in 0..=MAX_NAME_LENGTH {
            let code = if is_packed {
                cell_at(index / 4)?.to_be_bytes()[index % 4].into()
            } else {
                cell_at(index)?
            };
            match code {
                0 => return Ok(text),
                _ => text.push(cell_to_char(code).ok_or(NativeError::BadName(MAX_NAME_LENGTH))?),
            }
        }
        Err(NativeError::BadName(MAX_NAME_LENGTH))
    }

    /// Reads a string that names a file, a label or something in a scene, and is never given back.
    pub fn name(&mut self) -> Result<ScriptName, NativeError> {
        self.text().map(ScriptName::decode)
    }

    pub fn write_floats(&mut self, values: &[f32]) -> Result<(), NativeError> {
        self.write_cells(values.iter().copied().map(float_to_cell))
    }

    /// Writes a value to each remaining argument, or to none if one of them is a bad address.
    pub fn write_cells(
        &mut self,
        values: impl IntoIterator<Item = Cell>,
    ) -> Result<(), NativeError> {
        let addresses = &self.cells[self.consumed..];
        if let Some(bad) = addresses.iter().position(|&address| self.memory.read(address).is_none())
        {
            return Err(NativeError::BadAddress(self.consumed + bad + 1));
        }
        for (&address, value) in addresses.iter().zip(values) {
            self.memory.write(address, value);
        }
        Ok(())
    }
}
