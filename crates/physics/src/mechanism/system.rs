//! The linear problem of a mechanism: the impulses, each within its bounds, that give every row its
//! target speed.
//!
//! With the Jacobian J and the masses M, a change of impulse Δλ changes the rows' speeds by
//! J·M⁻¹·Jᵀ·Δλ. That matrix is factored, so the result is exact at any ratio of masses. Bounds are
//! handled by an active-set method: rows that pass a bound are held there, and the rest solved again.

use std::ops::Range;

use glam::{DMat3, DQuat, DVec3};

use super::skyline::Skyline;
use crate::twist::Twist;

/// A block is at most this wide. A mechanism that needs more, such as a large truss, is split into
/// blocks that are solved in turn, and is no longer exact.
const MAX_WIDTH: usize = 128;
const MAX_BLOCK_SWEEPS: usize = 12;
const MAX_ACTIVE_SET_ROUNDS: usize = 16;

/// A body of a mechanism, or the world.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub body: Option<usize>,
    pub position: DVec3,
    pub rotation: DQuat,
    pub velocity: Twist,
    pub inverse_mass: f64,
    pub inverse_inertia: DMat3,
    /// Whether its rotation matters to any row.
    pub turns: bool,
}

/// One degree of freedom between two members.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Row {
    pub ends: [usize; 2],
    /// For each end: the row's speed for a unit of its motion, and so the load of a unit impulse.
    pub jacobian: [Twist; 2],
    /// The change of spin from a unit impulse.
    turn: [DVec3; 2],
    /// Scratch space for the value that it measures.
    pub measured: f64,
    pub target: f64,
    pub bounds: [f64; 2],
    /// A damper gives way at this speed for each unit of impulse above `base`.
    pub compliance: f64,
    pub base: f64,
    /// This is added to the diagonal only. It slows the convergence, and does not change the answer.
    /// Redundant rows then share their load, and impulses stay finite where rows conflict.
    pub softness: f64,
    /// The length that its errors are relative to, or 1 for an angle.
    pub scale: f64,
    /// Whether the solve may change its impulse. If not, that is at a bound.
    pub is_free: bool,
}

impl Row {
    pub fn new(ends: [usize; 2], scale: f64) -> Self {
        Self {
            ends,
            scale,
            bounds: [f64::NEG_INFINITY, f64::INFINITY],
            is_free: true,
            ..Self::default()
        }
    }
}

/// Two rows that act on one free member, and the entry of the matrix that this adds to.
#[derive(Clone, Copy, Debug)]
struct Coupling {
    place: u32,
    rows: [u32; 2],
    ends: [u8; 2],
}

#[derive(Clone, Debug, Default)]
pub(super) struct System {
    /// The free ones come first.
    pub members: Vec<Member>,
    pub free_count: usize,
    pub rows: Vec<Row>,
    pub impulses: Vec<f64>,
    /// Whether any member turns, and whether any row can have a finite bound.
    pub turns: bool,
    pub has_bounds: bool,
    blocks: Vec<Range<usize>>,
    couplings: Vec<Coupling>,
    matrix: Skyline,
    /// Whether the factors match the rows. Clear this after changing what is on the diagonal.
    pub is_factored: bool,
    changes: Vec<f64>,
}

impl System {
    pub fn new(members: Vec<Member>, free_count: usize, rows: Vec<Row>, has_bounds: bool) -> Self {
        let (mut matrix, mut couplings, mut blocks) = (Skyline::default(), Vec::new(), Vec::new());
        // The rows of the present block that act on each free member, with the end that does.
        let (mut acting, mut start) = (vec![Vec::<(usize, u8)>::new(); free_count], 0);
        for (index, row) in rows.iter().enumerate() {
            let ends = || row.ends.into_iter().zip(0..).filter(|it| it.0 < free_count);
            let first = |acting: &[Vec<(usize, u8)>]| {
                ends()
                    .filter_map(|(member, _)| acting[member].first())
                    .fold(index, |first, it| first.min(it.0))
            };
            if index - first(&acting) > MAX_WIDTH {
                let touched = rows[start..index].iter().flat_map(|it| it.ends);
                touched.filter(|&it| it < free_count).for_each(|member| acting[member].clear());
                blocks.push(std::mem::replace(&mut start, index)..index);
            }
            matrix.push_row(first(&acting));
            for (member, end) in ends() {
                acting[member].push((index, end));
                couplings.extend(acting[member].iter().map(|&(other, other_end)| Coupling {
                    place: matrix.place(index, other) as u32,
                    rows: [index as u32, other as u32],
                    ends: [end, other_end],
                }));
            }
        }
        blocks.push(start..rows.len());
        let (impulses, changes) = (vec![0.0; rows.len()], vec![0.0; rows.len()]);
        let turns = members.iter().any(|member| member.turns);
        Self {
            members,
            free_count,
            rows,
            impulses,
            turns,
            has_bounds,
            blocks,
            couplings,
            matrix,
            is_factored: false,
            changes,
        }
    }

    pub fn is_one_block(&self) -> bool {
        self.blocks.len() == 1
    }

    /// Computes J·M⁻¹·Jᵀ. Call this after the Jacobians or the masses have changed.
    pub fn assemble(&mut self) {
        let Self { members, rows, matrix, turns, .. } = self;
        if *turns {
            for row in &mut *rows {
                row.turn = [0, 1]
                    .map(|end| members[row.ends[end]].inverse_inertia * row.jacobian[end].angular);
            }
        }
        matrix.entries.fill(0.0);
        for &Coupling { place, rows: [a, b], ends } in &self.couplings {
            let (a, b, [own, other]) =
                (&rows[a as usize], &rows[b as usize], ends.map(|end| usize::from(end & 1)));
            let mut entry = members[a.ends[own]].inverse_mass
                * a.jacobian[own].linear.dot(b.jacobian[other].linear);
            if *turns {
                entry += a.turn[own].dot(b.jacobian[other].angular);
            }
            matrix.entries[place as usize] += entry;
        }
        self.is_factored = false;
    }

    #[inline(always)]
    pub fn speed(&self, index: usize) -> f64 {
        let row = &self.rows[index];
        let ([a, b], [first, second]) =
            (row.ends.map(|end| &self.members[end].velocity), &row.jacobian);
        let speed = first.linear.dot(a.linear) + second.linear.dot(b.linear);
        if self.turns {
            speed + first.angular.dot(a.angular) + second.angular.dot(b.angular)
        } else {
            speed
        }
    }

    /// How much faster the row should be.
    #[inline(always)]
    pub fn residual(&self, index: usize) -> f64 {
        let row = &self.rows[index];
        row.target - self.speed(index) - row.compliance * (self.impulses[index] - row.base)
    }

    /// Whether the row's bounds let its impulse change in the direction of `residual`.
    #[inline(always)]
    pub fn can_follow(&self, index: usize, residual: f64) -> bool {
        let ([least, most], impulse) = (self.rows[index].bounds, self.impulses[index]);
        if residual > 0.0 { impulse < most } else { impulse > least }
    }

    #[inline(always)]
    pub fn add_impulse(&mut self, index: usize, impulse: f64) {
        let row = &self.rows[index];
        self.impulses[index] += impulse;
        for end in 0..2 {
            let member = &mut self.members[row.ends[end]];
            member.velocity.linear += row.jacobian[end].linear * (member.inverse_mass * impulse);
            if self.turns {
                member.velocity.angular += row.turn[end] * impulse;
            }
        }
    }

    #[inline(always)]
    pub fn set_free(&mut self, index: usize, is_free: bool) {
        self.is_factored &= self.rows[index].is_free == is_free;
        self.rows[index].is_free = is_free;
    }

    /// Solves every row. A speed counts as met within `rate` times the row's scale.
    #[inline]
    pub fn solve(&mut self, rate: f64) {
        for _ in 0..if self.is_one_block() { 1 } else { MAX_BLOCK_SWEEPS } {
            if self.relax(rate) <= rate {
                break;
            }
        }
    }

    /// Solves each block once. Returns the largest error that it met, as a speed over the row's scale.
    #[inline]
    pub fn relax(&mut self, rate: f64) -> f64 {
        if !std::mem::replace(&mut self.is_factored, true) {
            self.factor(0..self.rows.len());
        }
        let mut error = 0.0_f64;
        for block in 0..self.blocks.len() {
            let block = self.blocks[block].clone();
            error = error.max(if self.has_bounds {
                self.solve_bounded(block, rate)
            } else {
                self.solve_unbounded(block)
            });
        }
        error
    }

    #[inline]
    fn factor(&mut self, block: Range<usize>) {
        let rows = &self.rows;
        self.matrix.factor(block, |index| {
            rows[index].is_free.then(|| rows[index].softness + rows[index].compliance)
        });
    }

    #[inline]
    fn solve_unbounded(&mut self, block: Range<usize>) -> f64 {
        let mut error = 0.0_f64;
        for index in block.clone() {
            self.changes[index] = self.residual(index);
            error = error.max(self.changes[index].abs() / self.rows[index].scale);
        }
        self.matrix.solve(block.clone(), &mut self.changes);
        block.for_each(|index| self.add_impulse(index, self.changes[index]));
        error
    }

    fn solve_bounded(&mut self, block: Range<usize>, rate: f64) -> f64 {
        // The caller may have moved an impulse to or from a bound.
        let mut has_changed = self.hold_at_bounds(block.clone(), false);
        let (mut error, mut may_release) = (0.0_f64, true);
        for round in 0..MAX_ACTIVE_SET_ROUNDS {
            for index in block.clone() {
                let (residual, Row { is_free, scale, bounds, .. }) =
                    (self.residual(index), self.rows[index]);
                self.changes[index] = residual;
                let relative =
                    if self.can_follow(index, residual) { residual.abs() / scale } else { 0.0 };
                if round == 0 {
                    error = error.max(relative);
                }
                let is_inside =
                    bounds[0] < self.impulses[index] && self.impulses[index] < bounds[1];
                if !is_free && (is_inside || (may_release && relative > rate)) {
                    (self.rows[index].is_free, has_changed) = (true, true);
                }
            }
            if has_changed {
                self.factor(block.clone());
            } else if round > 0 {
                break;
            }
            self.matrix.solve(block.clone(), &mut self.changes);
            has_changed = self.hold_at_bounds(block.clone(), true);
            may_release = !has_changed;
            if !has_changed {
                block.clone().for_each(|index| self.add_impulse(index, self.changes[index]));
            }
        }
        self.is_factored &= !has_changed;
        error
    }

    /// Holds the rows whose impulses are past a bound, with their changes or without. Returns whether
    /// any of them was free.
    fn hold_at_bounds(&mut self, block: Range<usize>, with_changes: bool) -> bool {
        let mut has_changed = false;
        for index in block {
            let (impulse, [least, most]) = (self.impulses[index], self.rows[index].bounds);
            let wanted = if with_changes { impulse + self.changes[index] } else { impulse };
            if wanted < least || wanted > most {
                let bound = if wanted < least { least } else { most };
                self.add_impulse(index, bound - impulse);
                self.impulses[index] = bound;
                has_changed |= std::mem::take(&mut self.rows[index].is_free);
            }
        }
        has_changed
    }
}
