//! Projected Gauss–Seidel, accelerated by the nonsmooth nonlinear conjugate gradient method.
//!
//! Each sweep corrects the constraints' impulses one after another. Alone, that needs about as many
//! sweeps as the ratio of a heavy body to the light one under it. The acceleration adds a multiple
//! of the previous change, which needs about the square root of that. See
//! Silcowitz-Hansen, Niebe and Erleben (2010), "A nonsmooth nonlinear conjugate gradient method for
//! interactive contact force problems", *The Visual Computer* 26.
//!
//! Sweeps go forward and backward in turn, and the acceleration follows each pair of them. That
//! makes the iteration symmetric, as conjugate gradients need. Without it, a tall wall keeps swaying.
//!
//! Sweeps go on until the impulses stop changing, so bodies at rest take only one.

use fearless_simd::{dispatch, f64x4, prelude::*};

use super::batch::{Batch, FRICTION_ROW, ROLLING_ROW, ROWS};
use super::constraint::{Constraint, MAX_POINTS, OPEN, SolverBody, Twist};
use crate::simd::{Aligned4, LANES, simd_level};

const MAX_SWEEPS: usize = 1_000;
/// An error of this many tolerances could be seen.
const GROSS_ERROR: f64 = 10.0;
/// While there is one, a solve may make this many times its usual updates.
const GROSS_UPDATES: usize = 3;
/// No tolerance is below this fraction of the largest. A pair with no motion or force of its own
/// has none, and would otherwise never converge.
const MIN_TOLERANCE_RATIO: f64 = 1e-3;
const MIN_TOLERANCE: f64 = 1e-100;
const UNUSED: u32 = u32::MAX;

/// The limits on the number of sweeps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sweeps {
    pub usual: usize,
    /// The limit while some error is gross.
    pub most: usize,
    /// A small set usually gets more: as many sweeps as make this number of updates.
    pub updates: usize,
}

/// A set of constraints, packed for SIMD. It is reused to save allocations.
#[derive(Debug, Default)]
pub(crate) struct GaussSeidel {
    /// Only as many are in use as there are `members`. The others keep their memory.
    batches: Vec<Batch>,
    /// The constraint in each lane of each batch, or [`UNUSED`].
    members: Vec<[u32; LANES]>,
    constraint_count: usize,
    /// The velocity and the spin of each body in turn, and then the impulses of each batch.
    state: Vec<Aligned4>,
    body_count: usize,
    /// Whether sweeps update the friction and the rolling resistance. Loading turns this on.
    pub with_friction: bool,
    /// The state before the latest sweep, and the change that led to it.
    previous: Vec<Aligned4>,
    direction: Vec<Aligned4>,
    /// For packing: the first batch that may take each body, and the first open one from each batch.
    next_batch: Vec<u32>,
    open_batch: Vec<u32>,
    by_size: [Vec<(u32, [u32; 2])>; 3],
}

impl GaussSeidel {
    /// Takes a copy of the constraints and of the bodies' velocities.
    pub fn load(&mut self, bodies: &[SolverBody], constraints: &[Constraint]) {
        self.assign_lanes(bodies, constraints);
        (self.body_count, self.constraint_count) = (bodies.len(), constraints.len());
        self.batches.resize_with(self.batches.len().max(self.members.len()), Batch::default);
        self.state.resize(2 * bodies.len() + ROWS * self.members.len(), Aligned4::default());
        self.with_friction = true;
        self.read_velocities(bodies);
        dispatch!(simd_level(), simd => self.load_with(simd, bodies, constraints));
    }

    /// Applies `fraction` of the starting impulses. The rest must be in the velocities already.
    pub fn warm_start(&mut self, fraction: f64) {
        dispatch!(simd_level(), simd => self.warm_start_with(simd, fraction));
    }

    /// Iterates within the limits, and returns whether the impulses converged.
    pub fn solve(&mut self, sweeps: Sweeps) -> bool {
        let limit = |updates: usize, least: usize| {
            (updates / self.constraint_count.max(1)).clamp(least, MAX_SWEEPS)
        };
        let (usual, most) = (
            limit(sweeps.updates, sweeps.usual),
            limit(GROSS_UPDATES * sweeps.updates, sweeps.most),
        );
        dispatch!(simd_level(), simd => self.sweep(simd, usual, most.max(usual)))
    }

    /// Updates each constraint once. Returns the sum of the squared errors and the largest error, in
    /// units of the tolerances.
    pub fn sweep_once(&mut self, is_forward: bool) -> (f64, f64) {
        dispatch!(simd_level(), simd => self.relax(simd, is_forward))
    }

    pub fn constraint_count(&self) -> usize {
        self.constraint_count
    }

    pub fn impulses_mut(&mut self) -> &mut [Aligned4] {
        &mut self.state[2 * self.body_count..]
    }

    /// Replaces the impulses with those of `constraints`, without applying them.
    pub fn read_impulses(&mut self, constraints: &[Constraint]) {
        let impulses = self.state[2 * self.body_count..].as_chunks_mut().0;
        for (rows, members) in impulses.iter_mut().zip(&self.members) {
            pack_impulses(rows, in_lanes(members, constraints));
        }
    }

    /// Starts again from no impulses and without friction, so that contacts can only push further.
    pub fn push_only(&mut self) {
        self.state[2 * self.body_count..].fill(Aligned4::default());
        self.with_friction = false;
    }

    /// Frees the points that started with no impulse, in the selected constraints, or gives them
    /// their targets back.
    pub fn open_unloaded_points(
        &mut self,
        constraints: &[Constraint],
        is_selected: impl Fn(usize) -> bool,
        is_open: bool,
    ) {
        for (batch, members) in self.batches.iter_mut().zip(&self.members) {
            let lanes = members.iter().enumerate().filter(|it| *it.1 != UNUSED);
            for (lane, &member) in lanes.filter(|it| is_selected(*it.1 as usize)) {
                let Constraint { targets, impulses, .. } = &constraints[member as usize];
                for (point, row) in batch.points.iter_mut().enumerate() {
                    let is_freed = is_open && impulses.normal[point] == 0.0;
                    row.target.0[lane] = if is_freed { OPEN } else { targets[point] };
                }
            }
        }
    }

    /// Makes each point's impulse at least what it is now, times the factor for its constraint.
    pub fn require_impulses(&mut self, factor_of: impl Fn(usize) -> f64) {
        let impulses = self.state[2 * self.body_count..].as_chunks::<ROWS>().0;
        for ((batch, members), rows) in self.batches.iter_mut().zip(&self.members).zip(impulses) {
            for (lane, &member) in members.iter().enumerate() {
                let factor = if member == UNUSED { 0.0 } else { factor_of(member as usize) };
                for (point, impulse) in batch.points.iter_mut().zip(rows) {
                    point.min_impulse.0[lane] = factor * impulse.0[lane];
                }
            }
        }
    }

    /// Replaces the velocities with those of `bodies`.
    pub fn read_velocities(&mut self, bodies: &[SolverBody]) {
        self.replace_velocities(|index| Some(bodies[index].velocity));
    }

    #[inline]
    pub fn replace_velocities(&mut self, velocity_of: impl Fn(usize) -> Option<Twist>) {
        for (index, rows) in
            self.state[..2 * self.body_count].as_chunks_mut().0.iter_mut().enumerate()
        {
            if let Some(Twist { linear, angular }) = velocity_of(index) {
                *rows = [linear, angular].map(|vector| Aligned4(vector.extend(0.0).to_array()));
            }
        }
    }

    pub fn velocities(&self) -> impl Iterator<Item = Twist> + '_ {
        let rows = self.state[..2 * self.body_count].as_chunks().0.iter();
        rows.map(|[linear, angular]| Twist { linear: linear.xyz(), angular: angular.xyz() })
    }

    pub fn write_velocities(&self, bodies: &mut [SolverBody]) {
        bodies
            .iter_mut()
            .zip(self.velocities())
            .for_each(|(body, velocity)| body.velocity = velocity);
    }

    pub fn write_impulses(&self, constraints: &mut [Constraint]) {
        let impulses = self.state[2 * self.body_count..].as_chunks::<ROWS>().0;
        for (rows, members) in impulses.iter().zip(&self.members) {
            for (lane, &member) in members.iter().enumerate() {
                let Some(Constraint { impulses, .. }) = constraints.get_mut(member as usize) else {
                    break;
                };
                impulses.normal = std::array::from_fn(|point| rows[point].0[lane]);
                impulses.friction = std::array::from_fn(|axis| rows[FRICTION_ROW + axis].0[lane]);
                impulses.rolling = std::array::from_fn(|axis| rows[ROLLING_ROW + axis].0[lane]);
            }
        }
    }

    /// Puts each constraint in the first open batch after those that hold its free bodies. So no
    /// batch has a body twice, and a sweep gives what a scalar one would in this order.
    ///
    /// Constraints with more points come first, because a batch costs as much as its largest.
    fn assign_lanes(&mut self, bodies: &[SolverBody], constraints: &[Constraint]) {
        let Self { members, next_batch, open_batch, by_size, .. } = self;
        next_batch.clear();
        next_batch.resize(bodies.len(), 0);
        members.clear();
        open_batch.clear();
        open_batch.push(0);
        for (constraint, index) in constraints.iter().zip(0..) {
            let class = 3 - constraint.point_count.clamp(1, 3);
            by_size[class].push((index, constraint.bodies));
        }
        for (index, ends) in by_size.iter_mut().flat_map(|class| class.drain(..)) {
            let [a, b] = ends.map(|body| body as usize);
            // A full batch points to a later one. The paths are halved, as in a union–find.
            let mut batch = next_batch[a].max(next_batch[b]) as usize;
            while open_batch[batch] as usize != batch {
                open_batch[batch] = open_batch[open_batch[batch] as usize];
                batch = open_batch[batch] as usize;
            }
            if batch == members.len() {
                members.push([UNUSED; LANES]);
                open_batch.push(batch as u32 + 1);
            }
            let lane = members[batch].iter().filter(|&&member| member != UNUSED).count();
            members[batch][lane] = index;
            open_batch[batch] += u32::from(lane + 1 == LANES);
            for body in [a, b] {
                next_batch[body] = if bodies[body].island != 0 { batch as u32 + 1 } else { 0 };
            }
        }
    }

    #[inline(always)]
    fn load_with<S: Simd>(&mut self, simd: S, bodies: &[SolverBody], constraints: &[Constraint]) {
        let largest = constraints.iter().map(|it| it.tolerance).fold(0.0, f64::max);
        let min_tolerance = (MIN_TOLERANCE_RATIO * largest).max(MIN_TOLERANCE);
        let impulses = self.state[2 * self.body_count..].as_chunks_mut().0;
        for ((batch, members), rows) in self.batches.iter_mut().zip(&self.members).zip(impulses) {
            let constraints = in_lanes(members, constraints);
            batch.load(simd, constraints, bodies, min_tolerance);
            pack_impulses(rows, constraints);
        }
    }

    #[inline(always)]
    fn warm_start_with<S: Simd>(&mut self, simd: S, fraction: f64) {
        let (velocities, impulses) = self.state.split_at_mut(2 * self.body_count);
        for (batch, impulses) in self.batches.iter().zip(impulses.as_chunks().0) {
            batch.warm_start(simd, velocities, impulses, fraction);
        }
    }

    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, usual: usize, most: usize) -> bool {
        let (mut norm, mut previous_norm) = (0.0, 0.0);
        for sweep in 1..=most {
            let is_forward = sweep % 2 == 1;
            let (sum, error) = self.relax(simd, is_forward);
            // The last change must be a sweep, because only a sweep keeps the impulses in range.
            let limit = if error > GROSS_ERROR { most } else { usual };
            if error <= 1.0 || sweep >= limit {
                return error <= 1.0;
            }
            norm += sum;
            if is_forward {
                continue;
            }
            if sweep == 2 {
                self.previous.clone_from(&self.state);
                self.direction.clear();
                self.direction.resize(self.state.len(), Aligned4::default());
            } else {
                // Fletcher and Reeves' factor. If the residual grew, the method restarts.
                self.extrapolate(simd, Some(norm / previous_norm).filter(|&factor| factor <= 1.0));
            }
            previous_norm = std::mem::take(&mut norm);
        }
        false
    }

    #[inline(always)]
    fn relax<S: Simd>(&mut self, simd: S, is_forward: bool) -> (f64, f64) {
        let (velocities, impulses) = self.state.split_at_mut(2 * self.body_count);
        let impulses = impulses.as_chunks_mut().0;
        let (mut sum, mut worst) = (f64x4::splat(simd, 0.0), f64x4::splat(simd, 0.0));
        for turn in 0..impulses.len() {
            let index = if is_forward { turn } else { impulses.len() - 1 - turn };
            let residual = self.batches[index].relax(
                simd,
                velocities,
                &mut impulses[index],
                self.with_friction,
            );
            (sum, worst) = (sum + residual, worst.max(residual));
        }
        (sum.reduce_sum(), worst.reduce_max().sqrt())
    }

    /// The velocities are linear in the impulses, so the same step keeps the two consistent.
    #[inline(always)]
    fn extrapolate<S: Simd>(&mut self, simd: S, factor: Option<f64>) {
        let (momentum, memory) = factor.map_or((0.0, 0.0), |factor| (factor, 1.0));
        for ((value, previous), direction) in
            self.state.iter_mut().zip(&mut self.previous).zip(&mut self.direction)
        {
            let next = value.load(simd) + direction.load(simd) * momentum;
            *direction = Aligned4(*((next - previous.load(simd)) * memory));
            (*value, *previous) = (Aligned4(*next), Aligned4(*next));
        }
    }
}

/// An unused lane gets a constraint with no points, between the static body and itself.
#[inline(always)]
fn in_lanes<'a>(members: &[u32; LANES], constraints: &'a [Constraint]) -> [&'a Constraint; LANES] {
    let get = |lane: usize| constraints.get(members[lane] as usize).unwrap_or(&Constraint::EMPTY);
    [get(0), get(1), get(2), get(3)]
}

#[inline(always)]
fn pack_impulses(rows: &mut [Aligned4; ROWS], [a, b, c, d]: [&Constraint; LANES]) {
    let [a, b, c, d] = [&a.impulses, &b.impulses, &c.impulses, &d.impulses];
    for (point, row) in rows[..MAX_POINTS].iter_mut().enumerate() {
        *row = Aligned4([a.normal[point], b.normal[point], c.normal[point], d.normal[point]]);
    }
    for axis in 0..3 {
        rows[FRICTION_ROW + axis] =
            Aligned4([a.friction[axis], b.friction[axis], c.friction[axis], d.friction[axis]]);
        rows[ROLLING_ROW + axis] =
            Aligned4([a.rolling[axis], b.rolling[axis], c.rolling[axis], d.rolling[axis]]);
    }
}
