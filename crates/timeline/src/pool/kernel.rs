//! The vector kernel: every easing in one formula.
//!
//! z    = z_last − rate · (deadline − now)
//! pose = centre + reach · copysign(h(|z|), z)
//!
//! Each common [`Family`]'s curve h is computed and one is selected, which costs less than sorting
//! lanes by easing.
//!
//! Layout: blocks of 16 lanes. What feeds h is one array for each field. Poses stay whole, so that
//! setting a lane touches few cache lines and the output is an ordinary slice. Deadlines are apart,
//! as each tick first scans them alone.

use super::shape::Family;
use crate::Pose;
use crate::easing::curve::{BOUNCE_ARCS, BOUNCE_GRAVITY};
use bytemuck::{Pod, Zeroable, cast_mut, cast_ref};
use fearless_simd::{f32x4, f32x16, i32x16, prelude::*};
use std::{f32::consts::LN_2, hint::black_box};

pub const WIDTH: usize = 16;
const CHANNELS: usize = 6;
const SIGN_BIT: u32 = 1 << 31;
/// 1.5·2²³: a sum with this has no bits left for a fraction, so it is rounded to a whole number.
const ROUNDER: f32 = 12_582_912.0;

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

/// For vectors of eight: where each byte of four poses comes from, among four lanes.
static SPREAD_FOUR: [[u8; 32]; 3] = {
    let (mut sources, mut byte) = ([[0; 32]; 3], 0);
    while byte < 3 * 32 {
        sources[byte / 32][byte % 32] = (byte / size_of::<Pose>() * 4 + byte % 4) as u8;
        byte += 1;
    }
    sources
};

/// One bit for each lane of up to four blocks, set if its deadline has passed.
#[inline(always)]
pub fn expired<S: Simd>(simd: S, group: &[Deadlines], now: i32) -> u64 {
    let width = S::i32s::LEN;
    let mut bits = 0;
    for (index, deadlines) in group.iter().enumerate() {
        for first in (0..WIDTH).step_by(width) {
            let left = S::i32s::from_slice(simd, &deadlines.0[first..][..width]) - now;
            bits |= left.simd_lt(0).to_bitmask() << (index * WIDTH + first);
        }
    }
    bits
}

/// copysign(h(|z|), z) for a block. All 16 lanes go together on any instruction set, so that the
/// processor has independent work while it waits on the formula's long chain.
#[inline(always)]
pub fn ease<S: Simd>(simd: S, block: &Block, deadlines: &Deadlines, now: i32) -> [f32; WIDTH] {
    let load = |values| f32x16::load_array_ref(simd, values);
    let overdue = i32x16::splat(simd, now) - i32x16::load_array_ref(simd, &deadlines.0);
    let z = load(&block.rate).mul_add(f32x16::float_from(overdue), load(&block.z_last));
    let family = i32x16::load_array_ref(simd, &block.family);
    let h = curve(z.abs(), family, load(&block.a), load(&block.b));
    // Not copysign: h itself dips below 0 by rounding.
    (h.to_bits() ^ (z.to_bits() & SIGN_BIT)).bitcast::<f32x16<S>>().to_array()
}

#[inline(always)]
pub fn write_poses<S: Simd>(simd: S, block: &Block, eased: &[f32; WIDTH], out: &mut Poses) {
    let width = S::f32s::LEN;
    let centre: &Channels = cast_ref(&block.centre);
    let reach: &Channels = cast_ref(&block.reach);
    let out: &mut Channels = cast_mut(&mut out.0);
    // Hidden from the compiler, which would swap each of these shuffles for two slower ones.
    let spread_four = black_box(&SPREAD_FOUR);
    for first in (0..WIDTH).step_by(width) {
        let whole = S::f32s::from_slice(simd, &eased[first..][..width]);
        // Each lane's value goes to its six channels, by shuffles that are fixed at compile time.
        macro_rules! write_vectors {
            ($($vector:literal)*) => {$(
                let spread = if width == 8 {
                    let four = f32x4::from_slice(simd, &eased[first + $vector / 3 * 4..][..4]);
                    let bytes = S::u8s::from_slice(simd, &spread_four[$vector % 3]);
                    S::f32s::block_splat(four).swizzle_dyn_within_blocks(bytes)
                } else {
                    S::f32s::from_fn(simd, #[inline(always)] |at| whole[($vector * width + at) / CHANNELS])
                };
                let at = first * CHANNELS + $vector * width;
                let scale = S::f32s::from_slice(simd, &reach[at..][..width]);
                let offset = S::f32s::from_slice(simd, &centre[at..][..width]);
                scale.mul_add(spread, offset).store_slice(&mut out[at..][..width]);
            )*};
        }
        write_vectors!(0 1 2 3 4 5);
    }
}

#[inline(always)]
fn curve<S: Simd>(t: f32x16<S>, family: i32x16<S>, a: f32x16<S>, b: f32x16<S>) -> f32x16<S> {
    let one = f32x16::splat(t.token(), 1.0);
    let x = one - t;
    let wave = exp2(a, t) * cos_turns(b, t);
    let polynomial = x * b.mul_add(t, a).mul_add(t, one);
    let smooth = one - family.simd_eq(Family::Wave as i32).select(wave, polynomial);

    // The parabolas share their t² term, so the lowest is found among the lines that remain.
    let mut line = f32x16::splat(t.token(), 0.0);
    for &(centre, lowest) in &BOUNCE_ARCS[1..] {
        let level = centre * centre + lowest / BOUNCE_GRAVITY;
        line = line.min(t.mul_add((-2.0 * centre) as f32, level as f32));
    }
    let bounce = t.mul_add(t, line) * BOUNCE_GRAVITY as f32;
    let h = family.simd_eq(Family::Bounce as i32).select(bounce, smooth);

    // The one branch. These families are the least used, and a square root is slow.
    if !family.simd_lt(0).any_true() {
        return h;
    }
    let h = family.simd_eq(Family::HighPolynomial as i32).select(one - x * x * polynomial, h);
    family.simd_eq(Family::Circle as i32).select(x.mul_add(t, t).abs().sqrt(), h)
}

/// 2^(a·t) for |a·t| < 126, as 2^n · 2^f with |f| ≤ ½. The polynomial is good to 1e-7.
#[inline(always)]
fn exp2<S: Simd>(a: f32x16<S>, t: f32x16<S>) -> f32x16<S> {
    // The sum's low bits are n + 127, the exponent field of 2^n.
    let shifted = a.mul_add(t, ROUNDER + 127.0);
    let f = a.mul_sub(t, shifted - (ROUNDER + 127.0));
    let f2 = f * f;
    let (low, middle, high) = (
        f.mul_add(LN_2, 1.0000001),
        f.mul_add(0.05550327, 0.24022107),
        f.mul_add(0.0013400433, 0.009676037),
    );
    high.mul_add(f2, middle).mul_add(f2, low) * (shifted.to_bits() << 23).bitcast::<f32x16<S>>()
}

/// cos(2π·b·t), as cos(2πs) with |s| ≤ ½. The polynomial is good to 3e-8, and its rounding to 5e-7.
#[inline(always)]
fn cos_turns<S: Simd>(b: f32x16<S>, t: f32x16<S>) -> f32x16<S> {
    let s = b.mul_sub(t, b.mul_add(t, ROUNDER) - ROUNDER);
    let (s2, s4) = (s * s, (s * s) * (s * s));
    let high = s4.mul_add(6.5286584, s2.mul_add(-25.9676, 60.16763));
    high.mul_add(s4, s2.mul_add(-85.45014, 64.93912)).mul_add(s4, s2.mul_add(-19.739204, 1.0))
}
