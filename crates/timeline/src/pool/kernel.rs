//! The vector kernel: every easing in one formula, with no branch.
//!
//! z    = z_last − rate · (deadline − now)
//! pose = centre + reach · copysign(h(|z|), z)
//!
//! All five [`Family`] curves h are computed and one is selected, which costs less than sorting
//! lanes by easing.
//!
//! Layout: blocks of 16 lanes. What feeds h is one array for each field. Poses stay whole, so that
//! setting a lane touches few cache lines and the output is an ordinary slice. Deadlines are apart,
//! as each tick first scans them alone.

use super::shape::Family;
use crate::Pose;
use crate::easing::curve::{BOUNCE_ARCS, BOUNCE_GRAVITY};
use bytemuck::{Pod, Zeroable, cast_ref};
use fearless_simd::{i32x16, prelude::*};
use std::f32::consts::{LN_2, TAU};

pub const WIDTH: usize = 16;
const CHANNELS: usize = 6;

/// The low 32 bits of the last clock at which each lane holds.
#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C, align(64))]
pub struct Deadlines(pub [i32; WIDTH]);

#[derive(Clone, Copy, Debug, Zeroable)]
#[repr(C, align(64))]
pub struct Block {
    pub z_last: [f32; WIDTH],
    pub rate: [f32; WIDTH],
    pub family: [i32; WIDTH],
    pub a: [f32; WIDTH],
    pub b: [f32; WIDTH],
    pub centre: [Pose; WIDTH],
    pub reach: [Pose; WIDTH],
}

#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Poses(pub [Pose; WIDTH]);

type Channels = [f32; WIDTH * CHANNELS];

/// One bit for each lane of up to four blocks, set if its deadline has passed.
#[inline(always)]
pub fn expired<S: Simd>(simd: S, group: &[Deadlines], now: i32) -> u64 {
    let mut bits = 0;
    for (index, deadlines) in group.iter().enumerate() {
        let left = i32x16::from_slice(simd, &deadlines.0) - now;
        bits |= left.simd_lt(0).to_bitmask() << (index * WIDTH);
    }
    bits
}

#[inline(always)]
pub fn evaluate<S: Simd>(simd: S, block: &Block, deadlines: &Deadlines, now: i32, out: &mut Poses) {
    let width = S::f32s::LEN;
    let centre: &Channels = cast_ref(&block.centre);
    let reach: &Channels = cast_ref(&block.reach);
    let out: &mut Channels = bytemuck::cast_mut(&mut out.0);
    for first in (0..WIDTH).step_by(width) {
        let left = S::i32s::from_slice(simd, &deadlines.0[first..][..width]) - now;
        let family = S::i32s::from_slice(simd, &block.family[first..][..width]);
        let z = load(simd, &block.rate, first)
            .mul_add(-S::f32s::float_from(left), load(simd, &block.z_last, first));
        let (a, b) = (load(simd, &block.a, first), load(simd, &block.b, first));
        let h = curve(simd, z.abs(), family, a, b);
        // Not copysign: h itself dips below 0 by rounding.
        let eased = z.simd_lt(0.0).select(-h, h);

        // Each lane's value goes to its six channels, by shuffles that are fixed at compile time.
        macro_rules! write_vectors {
            ($($vector:literal)*) => {$(
                let spread = S::f32s::from_fn(simd, #[inline(always)] |at| eased[($vector * width + at) / CHANNELS]);
                let at = first * CHANNELS + $vector * width;
                let pose = load(simd, reach, at).mul_add(spread, load(simd, centre, at));
                pose.store_slice(&mut out[at..][..width]);
            )*};
        }
        write_vectors!(0 1 2 3 4 5);
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f32], first: usize) -> S::f32s {
    S::f32s::from_slice(simd, &values[first..][..S::f32s::LEN])
}

#[inline(always)]
fn curve<S: Simd>(simd: S, t: S::f32s, family: S::i32s, a: S::f32s, b: S::f32s) -> S::f32s {
    let one = S::f32s::splat(simd, 1.0);
    let x = one - t;
    let power = family.simd_eq(Family::HighPolynomial as i32).select(x * x * x, x);
    let polynomial = power * b.mul_add(t, a).mul_add(t, one);
    let wave = exp2(simd, a * t) * cos_turns(simd, b * t);
    let smooth = one - family.simd_eq(Family::Wave as i32).select(wave, polynomial);

    let circle = x.mul_add(t, t).abs().sqrt();
    let mut bounce = t * t;
    for &(centre, lowest) in &BOUNCE_ARCS[1..] {
        let offset = t - centre as f32;
        bounce = bounce.min(offset.mul_add(offset, (lowest / BOUNCE_GRAVITY) as f32));
    }
    let bounce = bounce * BOUNCE_GRAVITY as f32;
    let other = family.simd_eq(Family::Circle as i32).select(circle, bounce);
    family.simd_gt(Family::Wave as i32).select(other, smooth)
}

/// 2^x for |x| < 126, as 2^n · 2^f with |f| ≤ ½. The polynomial is good to 1e-7.
#[inline(always)]
fn exp2<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    const SERIES: [f32; 6] = [0.0013400433, 0.009676037, 0.05550327, 0.24022107, LN_2, 1.0000001];
    let whole = x.round_ties_even();
    let scale = (S::i32s::truncate_from(whole) + 127) << 23;
    horner(simd, x - whole, &SERIES) * scale.bitcast::<S::f32s>()
}

/// cos(2πx) = sin(2πs) with s = ¼ − |x − round(x)|, so |s| ≤ ¼. The polynomial is good to 1e-8.
#[inline(always)]
fn cos_turns<S: Simd>(simd: S, x: S::f32s) -> S::f32s {
    const SERIES: [f32; 5] = [39.535812, -76.54966, 81.601, -41.341656, TAU];
    let s = S::f32s::splat(simd, 0.25) - (x - x.round_ties_even()).abs();
    s * horner(simd, s * s, &SERIES)
}

/// Coefficients from the highest power down.
#[inline(always)]
fn horner<S: Simd>(simd: S, x: S::f32s, series: &[f32]) -> S::f32s {
    let mut sum = S::f32s::splat(simd, series[0]);
    for &coefficient in &series[1..] {
        sum = sum.mul_add(x, coefficient);
    }
    sum
}
