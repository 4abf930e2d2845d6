//! The grid of a rope, a cloth or a lattice.

/// From a node to the neighbours that follow it: along each axis, and then across each square.
pub(crate) const OFFSETS: [[isize; 3]; 9] = [
    [1, 0, 0],
    [0, 1, 0],
    [0, 0, 1],
    [1, 1, 0],
    [1, 0, 1],
    [0, 1, 1],
    [1, -1, 0],
    [1, 0, -1],
    [0, 1, -1],
];

/// The number of nodes along each axis. Nodes are numbered with the last axis varying fastest.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Grid(pub [usize; 3]);

impl Grid {
    pub fn len(self) -> usize {
        self.0.into_iter().fold(1, usize::saturating_mul)
    }

    /// The axes that have several nodes.
    pub fn axes(self) -> impl Iterator<Item = usize> + Clone {
        (0..3).filter(move |&axis| self.0[axis] > 1)
    }

    /// 1 for a rope, 2 for a cloth and 3 for a lattice.
    pub fn rank(self) -> usize {
        self.axes().count()
    }

    pub fn index(self, [x, y, z]: [usize; 3]) -> usize {
        (x * self.0[1] + y) * self.0[2] + z
    }

    pub fn cell(self, index: usize) -> [usize; 3] {
        let [_, ny, nz] = self.0;
        [index / nz / ny, index / nz % ny, index % nz]
    }

    pub fn neighbour(self, index: usize, offset: [isize; 3]) -> Option<usize> {
        let cell = self.cell(index);
        let along = |axis: usize| {
            cell[axis].checked_add_signed(offset[axis]).filter(|&it| it < self.0[axis])
        };
        Some(self.index([along(0)?, along(1)?, along(2)?]))
    }

    /// The index in [`OFFSETS`] that leads from one node to a later one.
    pub fn direction(self, from: usize, to: usize) -> Option<usize> {
        let (from, to) = (self.cell(from), self.cell(to));
        let offset = [0, 1, 2].map(|axis| to[axis] as isize - from[axis] as isize);
        OFFSETS.iter().position(|&it| it == offset)
    }

    /// Each pair of neighbours, with its direction between them.
    pub fn pairs(self) -> impl Iterator<Item = (usize, usize, usize)> {
        (0..self.len()).flat_map(move |node| {
            let pair =
                move |direction| Some((node, direction, self.neighbour(node, OFFSETS[direction])?));
            (0..OFFSETS.len()).filter_map(pair)
        })
    }
}
