//! The search for a leg's end: grow it until it strays, then close in.
//!
//! Growing from a short leg, not shrinking from a long one, keeps the samples from stepping over a
//! motion's waves. The search goes by a few samples, and only its result is checked in full. If that
//! fails, the search is made again with all of them.

use super::chord::{Chord, samples};
use super::{Leg, Motion, Tolerance};
use crate::Pose;
use std::{ops::Range, time::Duration};

/// The share of the tolerance that samples may use. The rest covers what lies between them.
const ALLOWED: f32 = 0.97;
/// A leg that uses this much is within 5% of the longest, as the stray grows with length squared.
const NEARLY_FULL: f32 = 0.88;
const FIRST_TRY: Duration = Duration::from_millis(100);
const SHORTEST: Duration = Duration::from_micros(10);
const MOST_GROWTH: f32 = 4.0;
/// These two bound the cost of a leg.
const MOST_CORNERS: usize = 16;
const MOST_TRIES: usize = 64;
/// A leg goes past a corner only to become this much longer.
const WORTH_PASSING: f32 = 1.5;
/// A change within one nanosecond of more than this share of the tolerance is a jump.
const JUMP: f32 = 0.1;
const INSTANT: Duration = Duration::from_nanos(1);

/// The pose in which the motion arrives at `time`, and whether it then jumps.
pub fn arrival(motion: &impl Motion, time: Duration, tolerance: Tolerance) -> (Pose, bool) {
    let (before, at) = (motion.pose_at(time.saturating_sub(INSTANT)), motion.pose_at(time));
    // By the angles, not the orientation: a leg must not turn back by 360 where a loop starts over.
    let jumps = before.position.distance(at.position) > JUMP * tolerance.metres
        || !before.rotation.abs_diff_eq(at.rotation, JUMP * tolerance.degrees);
    (if jumps { before } else { at }, jumps)
}

pub fn longest_leg(motion: &impl Motion, during: Range<Duration>, tolerance: Tolerance) -> Leg {
    let (start, limit) = (during.start, during.end.max(during.start));
    let search = Search { motion, tolerance, start, from: motion.pose_at(start) };
    let mut best =
        Leg { start, end: start, from: search.from, to: search.from, ends_in_jump: false };
    let mut resting = false;

    for corners_passed in 0..MOST_CORNERS {
        let corner = motion.corner_after(best.end).filter(|&corner| corner > best.end);
        let piece = best.end..corner.map_or(limit, |corner| corner.min(limit));
        let is_rest = search.is_rest(piece.clone(), corner.is_some());
        if corners_passed > 0 && is_rest != resting {
            break;
        }
        resting = is_rest;
        let leg = if is_rest {
            Leg { to: search.from, ..search.leg_to(piece.end) }
        } else {
            search.extend(best, piece.end)
        };

        if leg.end < piece.end {
            let gains = (leg.end - start).div_duration_f32(best.end - start) >= WORTH_PASSING;
            return if gains { leg } else { best };
        }
        best = leg;
        if best.ends_in_jump || best.end == limit {
            break;
        }
    }
    best
}

struct Search<'a, M> {
    motion: &'a M,
    tolerance: Tolerance,
    start: Duration,
    from: Pose,
}

impl<M: Motion> Search<'_, M> {
    fn leg_to(&self, end: Duration) -> Leg {
        let (to, ends_in_jump) = arrival(self.motion, end, self.tolerance);
        Leg { start: self.start, end, from: self.from, to, ends_in_jump }
    }

    /// With no corner to vouch for it, a piece may move between any samples, so it is never a rest.
    fn is_rest(&self, piece: Range<Duration>, ends_in_corner: bool) -> bool {
        let pose = self.motion.pose_at(piece.start);
        let last = piece.end.saturating_sub(INSTANT).max(piece.start);
        ends_in_corner
            && [last]
                .into_iter()
                .chain(samples(piece))
                .all(|time| self.motion.pose_at(time) == pose)
    }

    /// The worst stray over each piece of the leg and on each corner, in tolerances.
    fn stray(&self, leg: &Leg, is_rough: bool) -> f32 {
        let chord = Chord::new(leg, self.tolerance);
        let over = |part| match is_rough {
            true => chord.rough_stray(self.motion, part),
            false => chord.stray(self.motion, part),
        };
        let (mut worst, mut start) = (chord.turn_share() * ALLOWED, leg.start);
        while let Some(corner) =
            self.motion.corner_after(start).filter(|&it| start < it && it < leg.end)
        {
            worst = chord.stray_at(self.motion, corner, worst.max(over(start..corner)));
            start = corner;
        }
        worst.max(over(start..leg.end))
    }

    /// Lengthens a leg that fits, as far as `limit`.
    fn extend(&self, best: Leg, limit: Duration) -> Leg {
        let rough = self.search(best, limit, true);
        if rough == best || self.stray(&rough, false) <= ALLOWED {
            return rough;
        }
        self.search(best, limit, false)
    }

    fn search(&self, mut best: Leg, limit: Duration, is_rough: bool) -> Leg {
        let room = limit - self.start;
        let mut fits = best.end - self.start;
        let mut fails = None;
        let mut length = FIRST_TRY.max(fits.saturating_mul(2)).min(room);

        for _ in 0..MOST_TRIES {
            let leg = self.leg_to(self.start + length);
            let stray = self.stray(&leg, is_rough);
            if stray <= ALLOWED || length <= SHORTEST {
                (best, fits) = (leg, length);
                if length == room || stray >= NEARLY_FULL {
                    break;
                }
            } else {
                fails = Some(length);
            }
            let aim = ((ALLOWED + NEARLY_FULL) / 2.0 / stray).sqrt();
            let guess = scale(length, aim.clamp(1.0 / MOST_GROWTH, MOST_GROWTH));
            length = match fails {
                None => guess.max(scale(length, 1.05)),
                Some(fails) if fails <= scale(fits, 1.03) => break,
                // Kept off both ends, so that the bracket shrinks where the square law is wrong.
                Some(fails) => guess.clamp(fits + (fails - fits) / 4, fails - (fails - fits) / 32),
            }
            .max(SHORTEST)
            .min(room);
        }
        // A stray that hardly falls with the length, as at gimbal lock, uses up the tries.
        if fits.is_zero() {
            return self.leg_to(self.start + SHORTEST.min(room));
        }
        // A sliver left before a corner would cost a leg of its own.
        if fails.is_none() && fits < room && room <= scale(fits, 1.1) {
            let whole = self.leg_to(limit);
            if self.stray(&whole, is_rough) <= ALLOWED {
                return whole;
            }
        }
        best
    }
}

fn scale(length: Duration, factor: f32) -> Duration {
    Duration::try_from_secs_f64(length.as_secs_f64() * f64::from(factor)).unwrap_or(Duration::MAX)
}
