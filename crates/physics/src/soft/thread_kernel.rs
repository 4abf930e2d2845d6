//! The passes over a cloth's threads, four threads at a time.
//!
//! String k of a thread runs from node k to node k + 1, along nₖ. With the inverse masses w, a change
//! of impulse Δ removes the excess r of its rate of stretching if
//!
//! ```text
//! (wₖ + wₖ₊₁)·Δₖ − bₖ·Δₖ₋₁ − bₖ₊₁·Δₖ₊₁ = rₖ        bₖ = wₖ·nₖ₋₁·nₖ
//! ```
//!
//! This is solved by the Thomas algorithm. A string can only pull, so the back substitution clamps
//! each impulse, as in Brennan and Schwartz (1977), "The valuation of American put options", *Journal
//! of Finance* 32. That can leave a load unfinished on one side, so sweeps alternate in direction.

use std::ops::Range;

use fearless_simd::{f64x4, prelude::*};
use glam::DVec3;

use super::topology::MISSING;
use crate::simd::{Aligned4, LANES, Vec3x4};

/// The length allowed where there is no string.
pub(super) const UNUSED_LENGTH: f64 = 1e80;
/// This fraction is added to the diagonal, so that a taut thread between two pins has a solution.
const SOFTNESS: f64 = 1e-4;
/// The drift may leave a string too long by this fraction.
const SLOP: f64 = 0.005;
/// A guessed tension T is applied explicitly, so T·w·h²/length is kept below this.
const MAX_GUESS: f64 = 1.0;
/// A force is expected to last only up to this many times that of the step before.
pub(super) const MAX_RISE: f64 = 1.5;
const TINY: f64 = 1e-300;

/// A node of each thread of a bundle, and the string that leaves it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Crossing {
    pub bodies: [u32; LANES],
    pub inverse_mass: Aligned4,
    pub max_length: Aligned4,
    pub push: Aligned4,
    direction: [Aligned4; 3],
    pub length: Aligned4,
    /// The tension of the latest step, and what of it is expected to last.
    pub tension: Aligned4,
    pub guess: Aligned4,
}

impl Crossing {
    pub fn unused() -> Self {
        Self {
            bodies: [MISSING; LANES],
            max_length: Aligned4([UNUSED_LENGTH; LANES]),
            ..Self::default()
        }
    }
}

/// What the elimination leaves for the back substitution.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Scratch {
    velocity: [Aligned4; 3],
    direction: [Aligned4; 3],
    change: Aligned4,
    inverse_pivot: Aligned4,
    coupling: Aligned4,
}

/// The extremes over all strings, as fractions of their lengths.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Strain {
    pub stretch: f64,
    /// How far one end has moved against the other since the last measurement.
    pub travel: f64,
}

/// The errors that a sweep met, in metres per second.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Residual {
    pub squares: f64,
    pub worst: f64,
}

type Parts<'a> = (&'a [Range<usize>], &'a [Crossing], &'a mut [Aligned4]);

#[inline(always)]
pub(super) fn follow<S: Simd>(
    simd: S,
    bundles: &[Range<usize>],
    crossings: &mut [Crossing],
    position: &[DVec3],
) -> Strain {
    let (zero, one) = (f64x4::splat(simd, 0.0), f64x4::splat(simd, 1.0));
    let (mut ratio, mut travel) = (zero, zero);
    for bundle in bundles {
        let mut here = gather(simd, position, crossings[bundle.start].bodies);
        for index in bundle.start..bundle.end - 1 {
            let there = gather(simd, position, crossings[index + 1].bodies);
            let (crossing, offset) = (&mut crossings[index], there - here);
            let (length, max_length) = (offset.dot(offset).sqrt(), crossing.max_length.load(simd));
            let moved =
                offset - Vec3x4::load(simd, &crossing.direction) * crossing.length.load(simd);
            // One division gives both reciprocals.
            let inverse = one / (length * max_length).max(TINY);
            let per_max_length = inverse * length;
            ratio = ratio.max(length * per_max_length);
            travel = travel.max(moved.dot(moved) * (per_max_length * per_max_length));
            let scale = max_length.simd_lt(UNUSED_LENGTH).select(inverse * max_length, zero);
            (crossing.direction, crossing.length) = (store(offset * scale), Aligned4(*length));
            here = there;
        }
    }
    Strain { stretch: ratio.reduce_max() - 1.0, travel: travel.reduce_max().sqrt() }
}

#[inline(always)]
pub(super) fn warm_start<S: Simd>(
    simd: S,
    (bundles, crossings, impulses): Parts,
    velocity: &mut [DVec3],
    dt: f64,
    elapsed: f64,
) {
    let zero = f64x4::splat(simd, 0.0);
    for bundle in bundles {
        let mut arriving = Vec3x4([zero; 3]);
        for index in bundle.clone() {
            let crossing = &crossings[index];
            let squeeze = (-(crossing.length.load(simd)
                / crossing.max_length.load(simd).max(TINY))
                + (1.0 - SLOP))
                .max(0.0);
            let guess = crossing.guess.load(simd);
            impulses[index] = Aligned4(*(guess * elapsed));
            let leaving = Vec3x4::load(simd, &crossing.direction)
                * ((guess - crossing.push.load(simd) * squeeze) * (0.5 * dt));
            let moved = gather(simd, velocity, crossing.bodies)
                + (leaving - arriving) * crossing.inverse_mass.load(simd);
            scatter(velocity, crossing.bodies, moved);
            arriving = leaving;
        }
    }
}

#[inline(always)]
pub(super) fn relax<S: Simd>(
    simd: S,
    (bundles, crossings, impulses): Parts,
    scratch: &mut [Scratch],
    (velocity, start): (&mut [DVec3], Option<&[DVec3]>),
    dt: f64,
    is_forward: bool,
) -> Residual {
    let zero = f64x4::splat(simd, 0.0);
    let mut errors = [zero; 2];
    for turn in 0..bundles.len() {
        let bundle = bundles[if is_forward { turn } else { bundles.len() - 1 - turn }].clone();
        let parts = (&crossings[bundle.clone()], &mut impulses[bundle], &mut *scratch);
        match start {
            Some(start) => {
                relax_bundle::<S, true>(simd, parts, (velocity, start), dt, is_forward, &mut errors)
            }
            None => {
                relax_bundle::<S, false>(simd, parts, (velocity, &[]), dt, is_forward, &mut errors)
            }
        }
    }
    Residual { squares: errors[0].reduce_sum(), worst: errors[1].reduce_max() }
}

/// `AT_END` takes the strings as the drift would leave them, and starts from no impulses. Each sweep
/// then brings the cloth nearer to every shape that it may have, so it cannot diverge.
#[inline(always)]
fn relax_bundle<S: Simd, const AT_END: bool>(
    simd: S,
    (crossings, impulses, scratch): (&[Crossing], &mut [Aligned4], &mut [Scratch]),
    (velocity, start): (&mut [DVec3], &[DVec3]),
    dt: f64,
    is_forward: bool,
    [squares, worst]: &mut [f64x4<S>; 2],
) {
    let (zero, one, rate) = (f64x4::splat(simd, 0.0), f64x4::splat(simd, 1.0), dt.recip());
    let last = crossings.len() - 1;
    // The crossings of the node that is met at this turn, and of the string that follows it.
    let node = |turn: usize| &crossings[if is_forward { turn } else { last - turn }];
    let string = |turn: usize| if is_forward { turn } else { last - 1 - turn };
    let sign = f64x4::splat(simd, if is_forward { 1.0 } else { -1.0 });

    let mut here = gather(simd, velocity, node(0).bodies);
    let mut place = if AT_END { gather(simd, start, node(0).bodies) } else { here };
    let (mut previous, mut carried, mut carried_pivot) = (Vec3x4([zero; 3]), zero, zero);
    for (turn, scratch) in scratch[..last].iter_mut().enumerate() {
        let (crossing, next) = (&crossings[string(turn)], node(turn + 1));
        let (there, max_length) =
            (gather(simd, velocity, next.bodies), crossing.max_length.load(simd));
        let (direction, excess, impulse) = if AT_END {
            let next_place = gather(simd, start, next.bodies);
            let offset = next_place - place + (there - here) * f64x4::splat(simd, dt);
            let length = offset.dot(offset).sqrt();
            place = next_place;
            (offset * (one / length.max(TINY)), (length - max_length * (1.0 + SLOP)) * rate, zero)
        } else {
            let direction = Vec3x4::load(simd, &crossing.direction) * sign;
            let slack = (max_length - crossing.length.load(simd)).max(0.0);
            (
                direction,
                direction.dot(there - here) - slack * rate,
                impulses[string(turn)].load(simd),
            )
        };
        let (own, other) = (node(turn).inverse_mass.load(simd), next.inverse_mass.load(simd));
        let coupling = own * previous.dot(direction);
        let pivot = (own + other) * (1.0 + SOFTNESS) - coupling * coupling * carried_pivot;
        let can_move = pivot.simd_gt(0.0);
        let inverse_pivot = can_move.select(one / pivot, zero);
        let change = (excess + coupling * carried) * inverse_pivot;
        let is_taut = (impulse + change).simd_gt(0.0);
        (carried, carried_pivot) =
            (is_taut.select(change, -impulse), is_taut.select(inverse_pivot, zero));
        *scratch = Scratch {
            velocity: store(here),
            direction: store(direction),
            change: Aligned4(*change),
            inverse_pivot: Aligned4(*inverse_pivot),
            coupling: Aligned4(*coupling),
        };
        let error = can_move.select(excess.max(-impulse * (own + other)).abs(), zero);
        (*squares, *worst) = (*squares + error * error, worst.max(error));
        (here, previous) = (there, direction);
    }

    let (mut leaving, mut pull) = (Vec3x4([zero; 3]), zero);
    for (turn, scratch) in scratch[..last].iter().enumerate().rev() {
        let impulse = if AT_END { zero } else { impulses[string(turn)].load(simd) };
        let change =
            (scratch.change.load(simd) + pull * scratch.inverse_pivot.load(simd)).max(-impulse);
        if !AT_END {
            impulses[string(turn)] = Aligned4(*(impulse + change));
        }
        let (arriving, next) = (Vec3x4::load(simd, &scratch.direction) * change, node(turn + 1));
        scatter(velocity, next.bodies, here + (leaving - arriving) * next.inverse_mass.load(simd));
        (here, leaving, pull) =
            (Vec3x4::load(simd, &scratch.velocity), arriving, scratch.coupling.load(simd) * change);
    }
    scatter(velocity, node(0).bodies, here + leaving * node(0).inverse_mass.load(simd));
}

/// A body that `is_held` by friction cannot swing.
#[inline(always)]
pub(super) fn store_tensions<S: Simd>(
    simd: S,
    crossings: &mut [Crossing],
    impulses: &[Aligned4],
    is_held: &[bool],
    dt: f64,
    duration: f64,
) -> f64 {
    let (mut swing, kept) = (f64x4::splat(simd, 0.0), 1.0 - dt / duration);
    let max_guess = f64x4::splat(simd, MAX_GUESS / (duration * duration));
    let mobility = |crossing: &Crossing| {
        let [a, b, c, d] = crossing.bodies;
        let is_loose = |body: u32| f64::from(is_held.get(body as usize) != Some(&true));
        crossing.inverse_mass.load(simd)
            * f64x4::simd_from(simd, [is_loose(a), is_loose(b), is_loose(c), is_loose(d)])
    };
    let mut own = mobility(&crossings[0]);
    for index in 0..crossings.len() - 1 {
        let (other, crossing) = (mobility(&crossings[index + 1]), &mut crossings[index]);
        let (old, response) =
            (crossing.tension.load(simd), (own + other) / crossing.max_length.load(simd).max(TINY));
        let tension = old * kept + impulses[index].load(simd).max(0.0) * duration.recip();
        swing = swing.max(tension.min(old) * response);
        let guess = tension.min(old * MAX_RISE).min(max_guess / response.max(TINY));
        (crossing.tension, crossing.guess, own) = (Aligned4(*tension), Aligned4(*guess), other);
    }
    2.0 * swing.reduce_max()
}

/// An unused lane reads zero.
#[inline(always)]
fn gather<S: Simd>(simd: S, vectors: &[DVec3], [a, b, c, d]: [u32; LANES]) -> Vec3x4<S> {
    let get = |body: u32| *vectors.get(body as usize).unwrap_or(&DVec3::ZERO);
    Vec3x4::from_vectors(simd, &[get(a), get(b), get(c), get(d)])
}

#[inline(always)]
fn scatter<S: Simd>(vectors: &mut [DVec3], bodies: [u32; LANES], Vec3x4([x, y, z]): Vec3x4<S>) {
    for (lane, body) in bodies.into_iter().enumerate() {
        if let Some(vector) = vectors.get_mut(body as usize) {
            *vector = DVec3::new(x[lane], y[lane], z[lane]);
        }
    }
}

#[inline(always)]
fn store<S: Simd>(Vec3x4([x, y, z]): Vec3x4<S>) -> [Aligned4; 3] {
    [Aligned4(*x), Aligned4(*y), Aligned4(*z)]
}
