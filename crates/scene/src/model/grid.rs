//! The regular grid by which a generator numbers, names and connects its objects.

use glam::DVec3;
use std::{fmt, ops::Range};

/// An object's index along each axis, from 0.
pub type GridCell = [usize; 3];

/// A box of cells: a range of indices along each axis.
pub type CellRanges = [Range<usize>; 3];

/// The offsets to half of a cell's neighbours, so that each pair occurs once: three edges
/// (structural springs) and six face diagonals (shear springs). The diagonals make a cube rigid.
const NEIGHBOUR_OFFSETS: [[isize; 3]; 9] = [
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

/// A grid of one, two or three axes. Most methods need every count to be at least 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Grid {
    /// The number of cells along each axis. It is 1 for an axis that the grid does not have.
    pub counts: [usize; 3],
    pub axes: usize,
}

impl Grid {
    pub fn new<const N: usize>(counts: [usize; N]) -> Self {
        Self { counts: padded(counts, 1), axes: N }
    }

    /// The number of cells. It saturates.
    pub fn len(self) -> usize {
        self.counts.into_iter().fold(1, usize::saturating_mul)
    }

    /// The number of [`pairs`](Self::pairs) in the whole grid. It saturates.
    pub fn pair_count(self) -> usize {
        let pairs_at = |offset: [isize; 3]| {
            let starts = [0, 1, 2].map(|axis| self.counts[axis] - offset[axis].unsigned_abs());
            starts.into_iter().fold(1, usize::saturating_mul)
        };
        NEIGHBOUR_OFFSETS.map(pairs_at).into_iter().fold(0, usize::saturating_add)
    }

    /// The cell with one index for each axis, if the grid has it.
    pub fn cell<const N: usize>(self, indices: [usize; N]) -> Option<GridCell> {
        let cell = padded(indices, 0);
        (N == self.axes && (0..3).all(|axis| cell[axis] < self.counts[axis])).then_some(cell)
    }

    /// All cells, in the order of their [indices](Self::index).
    pub fn cells(self) -> impl Iterator<Item = GridCell> {
        cells_in(self.counts.map(|count| 0..count))
    }

    /// The cell's index in row-major order: the last axis varies fastest.
    pub fn index(self, [x, y, z]: GridCell) -> usize {
        (x * self.counts[1] + y) * self.counts[2] + z
    }

    /// The cell's position along each axis, from 0 at the first cell to 1 at the last.
    pub fn fraction(self, cell: GridCell) -> DVec3 {
        let along = |axis: usize| cell[axis] as f64 / (self.counts[axis] - 1).max(1) as f64;
        DVec3::new(along(0), along(1), along(2))
    }

    /// Each pair of neighbouring cells whose first cell has one of these indices.
    pub fn pairs(self, indices: Range<usize>) -> impl Iterator<Item = [GridCell; 2]> {
        let pair = move |cell: GridCell, offset: [isize; 3]| {
            let along = |axis: usize| {
                cell[axis].checked_add_signed(offset[axis]).filter(|&it| it < self.counts[axis])
            };
            Some([cell, [along(0)?, along(1)?, along(2)?]])
        };
        let [_, ny, nz] = self.counts;
        let cells = indices.map(move |index| [index / nz / ny, index / nz % ny, index % nz]);
        cells.flat_map(move |cell| {
            NEIGHBOUR_OFFSETS.iter().filter_map(move |&offset| pair(cell, offset))
        })
    }

    /// The position among the whole grid's [`pairs`](Self::pairs) of two neighbouring cells, which
    /// may be given in either order.
    pub fn pair_index(self, [a, b]: [GridCell; 2]) -> usize {
        let (first, second) = (a.min(b), a.max(b));
        let own_offset = [0, 1, 2].map(|axis| second[axis] as isize - first[axis] as isize);
        let own_rank = NEIGHBOUR_OFFSETS.iter().position(|&it| it == own_offset);
        let own_rank = own_rank.expect("the cells are neighbours");
        // The cells that have a neighbour at one offset form a box. This counts those that come
        // before `first`, and `first` itself if the offset comes before its own.
        let earlier = |(rank, offset): (usize, [isize; 3])| {
            let (mut count, mut stride) = (usize::from(rank < own_rank), 1);
            for axis in (0..3).rev() {
                let start = usize::from(offset[axis] < 0);
                let len = self.counts[axis] - offset[axis].unsigned_abs();
                let is_inside = (start..start + len).contains(&first[axis]);
                let layers = first[axis].saturating_sub(start).min(len);
                count = layers * stride + if is_inside { count } else { 0 };
                stride *= len;
            }
            count
        };
        NEIGHBOUR_OFFSETS.into_iter().enumerate().map(earlier).sum()
    }

    /// The id of a cell's object, as in `flag.3.1`.
    pub fn object_id(self, generator: &str, cell: GridCell) -> String {
        format!("{generator}.{}", self.label(cell))
    }

    /// The id of the connection between two cells, as in `flag:3.1-3.2`.
    pub fn connection_id(self, generator: &str, [a, b]: [GridCell; 2]) -> String {
        format!("{generator}:{}-{}", self.label(a), self.label(b))
    }

    /// One number for each axis, counted from 1.
    fn label(self, cell: GridCell) -> impl fmt::Display {
        CellLabel { cell, axes: self.axes }
    }
}

struct CellLabel {
    cell: GridCell,
    axes: usize,
}

impl fmt::Display for CellLabel {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.cell[0] + 1)?;
        self.cell[1..self.axes].iter().try_for_each(|index| write!(formatter, ".{}", index + 1))
    }
}

pub fn cells_in([xs, ys, zs]: CellRanges) -> impl Iterator<Item = GridCell> {
    let columns = xs.flat_map(move |x| ys.clone().map(move |y| (x, y)));
    columns.flat_map(move |(x, y)| zs.clone().map(move |z| [x, y, z]))
}

/// Extends the values of the first `N` axes to all three.
pub fn padded<T: Copy, const N: usize>(values: [T; N], filler: T) -> [T; 3] {
    std::array::from_fn(|axis| values.get(axis).copied().unwrap_or(filler))
}
