//! How a builder's parts are numbered, named and joined.

use glam::DVec3;
use std::{fmt, ops::Range};

/// A part's place along each axis, from 0.
pub type Cell = [usize; 3];

/// Half of a cell's neighbours, so that each pair comes once: along the edges, and across the faces.
/// The diagonals make every cube rigid.
const NEIGHBOURS: [[isize; 3]; 9] = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
    [1, 1, 0],
    [1, -1, 0],
    [1, 0, 1],
    [1, 0, -1],
    [0, 1, 1],
    [0, 1, -1],
];

#[derive(Clone, Copy)]
pub struct Grid {
    /// 1 along each axis that it lacks.
    pub counts: [usize; 3],
    axes: usize,
}

impl Grid {
    pub fn new<const N: usize>(counts: [usize; N]) -> Self {
        Self { counts: padded(counts, 1), axes: N }
    }

    pub fn len(self) -> usize {
        self.counts.into_iter().fold(1, usize::saturating_mul)
    }

    /// The number of all its [`pairs`](Self::pairs).
    pub fn pair_count(self) -> usize {
        let pairs_at = |offset: [isize; 3]| {
            let starts = [0, 1, 2].map(|axis| self.counts[axis] - offset[axis].unsigned_abs());
            starts.into_iter().fold(1, usize::saturating_mul)
        };
        NEIGHBOURS.map(pairs_at).into_iter().fold(0, usize::saturating_add)
    }

    /// In the order of their indices.
    pub fn cells(self) -> impl Iterator<Item = Cell> {
        cells_in(self.counts.map(|count| 0..count))
    }

    pub fn index(self, [x, y, z]: Cell) -> usize {
        (x * self.counts[1] + y) * self.counts[2] + z
    }

    /// How far a cell is from the first to the last, along each axis.
    pub fn share(self, cell: Cell) -> DVec3 {
        let share = |axis: usize| cell[axis] as f64 / (self.counts[axis] - 1).max(1) as f64;
        DVec3::new(share(0), share(1), share(2))
    }

    /// Each pair of cells that a connection joins, whose first cell has one of these indices.
    pub fn pairs(self, indices: Range<usize>) -> impl Iterator<Item = [Cell; 2]> {
        let step = move |cell: Cell, offset: [isize; 3]| {
            let along = |axis: usize| {
                cell[axis].checked_add_signed(offset[axis]).filter(|&it| it < self.counts[axis])
            };
            Some([cell, [along(0)?, along(1)?, along(2)?]])
        };
        let [_, rows, layers] = self.counts;
        let cells = indices.map(move |it| [it / layers / rows, it / layers % rows, it % layers]);
        cells.flat_map(move |cell| NEIGHBOURS.iter().filter_map(move |&it| step(cell, it)))
    }

    /// As in `3.1`: counted from 1, with one number for each axis.
    pub fn label(self, cell: Cell) -> Label {
        Label { cell, axes: self.axes }
    }
}

pub struct Label {
    cell: Cell,
    axes: usize,
}

impl fmt::Display for Label {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.cell[0] + 1)?;
        self.cell[1..self.axes].iter().try_for_each(|place| write!(formatter, ".{}", place + 1))
    }
}

pub fn cells_in([xs, ys, zs]: [Range<usize>; 3]) -> impl Iterator<Item = Cell> {
    let columns = xs.flat_map(move |x| ys.clone().map(move |y| (x, y)));
    columns.flat_map(move |(x, y)| zs.clone().map(move |z| [x, y, z]))
}

pub fn padded<T: Copy, const N: usize>(values: [T; N], filler: T) -> [T; 3] {
    std::array::from_fn(|axis| values.get(axis).copied().unwrap_or(filler))
}
