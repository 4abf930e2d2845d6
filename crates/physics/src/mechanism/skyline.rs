//! A symmetric matrix in skyline (envelope) storage, and its LDLᵀ factors.
//!
//! Each row is stored from its first entry that is not zero up to the diagonal. The factors fit in
//! the same places, so a chain costs time in proportion to its length. See George and Liu (1981),
//! *Computer Solution of Large Sparse Positive Definite Systems*, chapter 4.

use std::ops::Range;

/// No pivot is below this fraction of its diagonal entry, so a redundant row does no harm.
const MIN_PIVOT: f64 = 1e-14;

#[derive(Clone, Copy, Debug)]
struct Envelope {
    /// The first column, and its place in the arrays.
    first: usize,
    start: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Skyline {
    rows: Vec<Envelope>,
    pub entries: Vec<f64>,
    /// L below the diagonal, and 1/D on it.
    factors: Vec<f64>,
}

impl Skyline {
    /// Adds a row whose entries begin at the column `first`.
    pub fn push_row(&mut self, first: usize) {
        let start = self.entries.len();
        self.entries.resize(start + self.rows.len() - first + 1, 0.0);
        self.factors.resize(self.entries.len(), 0.0);
        self.rows.push(Envelope { first, start });
    }

    /// The index in `entries` of a place on or below the diagonal.
    #[inline]
    pub fn place(&self, row: usize, column: usize) -> usize {
        self.rows[row].start + column - self.rows[row].first
    }

    /// Factors a block of rows that has no entries outside its own columns. `extra` gives what to add
    /// to each diagonal entry, or `None` to leave that row and its column out.
    #[inline]
    pub fn factor(&mut self, block: Range<usize>, extra: impl Fn(usize) -> Option<f64>) {
        for index in block {
            let Envelope { first, start } = self.rows[index];
            let (earlier, own) = self.factors.split_at_mut(start);
            let width = index - first;
            let (own, entries) = (&mut own[..=width], &self.entries[start..=start + width]);
            let Some(extra) = extra(index).filter(|_| entries[width] > 0.0) else {
                own.fill(0.0);
                continue;
            };
            // First L·D, and then L.
            let envelopes = &self.rows[first..index];
            for (offset, other) in envelopes.iter().enumerate() {
                let shared = offset.min(first + offset - other.first);
                let end = other.start + first + offset - other.first;
                own[offset] = entries[offset]
                    - dot(&own[offset - shared..offset], &earlier[end - shared..end]);
            }
            let mut pivot = entries[width] + extra;
            for ((value, other), column) in own.iter_mut().zip(envelopes).zip(first..) {
                let multiplier = *value * earlier[other.start + column - other.first];
                pivot -= *value * multiplier;
                *value = multiplier;
            }
            own[width] = pivot.max(MIN_PIVOT * entries[width]).recip();
        }
    }

    /// Replaces a block of `values` with the solution. A row that was left out gets 0.
    #[inline]
    pub fn solve(&self, block: Range<usize>, values: &mut [f64]) {
        let below = |index: usize| {
            let Envelope { first, start } = self.rows[index];
            (first, &self.factors[start..start + index - first])
        };
        for index in block.clone() {
            let (first, factors) = below(index);
            values[index] -= dot(factors, &values[first..index]);
        }
        for index in block.clone() {
            values[index] *= self.factors[self.place(index, index)];
        }
        for index in block.rev() {
            let ((first, factors), solved) = (below(index), values[index]);
            values[first..index]
                .iter_mut()
                .zip(factors)
                .for_each(|(it, factor)| *it -= factor * solved);
        }
    }
}

#[inline]
fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a * b)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn solves_with_a_ragged_envelope_and_a_row_left_out() {
        let firsts = [0, 0, 2, 1, 0, 3];
        let entry = |i: usize, j: usize| match (i.max(j), i.min(j)) {
            (row, column) if row == column => 7.0,
            (row, column) if column >= firsts[row] => ((3 * row + column) as f64).sin(),
            _ => 0.0,
        };
        let mut matrix = Skyline::default();
        for (row, first) in firsts.into_iter().enumerate() {
            matrix.push_row(first);
            for column in first..=row {
                let place = matrix.place(row, column);
                matrix.entries[place] = entry(row, column);
            }
        }
        let expected = [1.0, -2.0, 3.0, 0.0, 5.0, -6.0];
        let mut values: [f64; 6] =
            std::array::from_fn(|i| (0..6).map(|j| entry(i, j) * expected[j]).sum());
        matrix.factor(0..6, |row| (row != 3).then_some(0.0));
        matrix.solve(0..6, &mut values);
        assert!(values.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-14), "{values:?}");
    }
}
