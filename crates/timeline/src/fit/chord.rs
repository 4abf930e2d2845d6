//! How far one leg strays from a motion.

use super::{Leg, Motion, Tolerance};
use crate::Pose;
use crate::playback::nanos;
use crate::space::degrees_between;
use glam::Quat;
use std::{ops::Range, time::Duration};

/// Near 180 degrees, the shortest arc may go round the other way.
const LARGEST_TURN: f32 = 170.0;

const INTERVALS: u64 = 16;

/// The times that cut `during` into equal intervals.
pub fn samples(during: Range<Duration>) -> impl Iterator<Item = Duration> {
    let (start, interval) =
        (during.start, nanos(during.end.saturating_sub(during.start)) / INTERVALS);
    (1..INTERVALS).map(move |index| start + Duration::from_nanos(interval * index))
}

pub struct Chord<'a> {
    leg: &'a Leg,
    tolerance: Tolerance,
    /// The ends of the shortest arc, if that differs from interpolating each angle.
    arc: Option<(Quat, Quat)>,
}

impl<'a> Chord<'a> {
    pub fn new(leg: &'a Leg, tolerance: Tolerance) -> Self {
        let turning_axes = leg.from.rotation.cmpne(leg.to.rotation).bitmask().count_ones();
        let arc = (turning_axes > 1).then(|| (leg.from.quaternion(), leg.to.quaternion()));
        Self { leg, tolerance, arc }
    }

    /// The turn as a share of the largest allowed, squared to grow with the leg as a stray does.
    pub fn turn_share(&self) -> f32 {
        let turn = (self.leg.to.rotation - self.leg.from.rotation).abs().element_sum();
        (turn / LARGEST_TURN).powi(2)
    }

    /// The worst of the samples in a part of the leg, in tolerances.
    pub fn stray(&self, motion: &impl Motion, part: Range<Duration>) -> f32 {
        samples(part).map(|time| self.stray_at(motion, time)).fold(0.0, f32::max)
    }

    pub fn stray_at(&self, motion: &impl Motion, time: Duration) -> f32 {
        let Leg { start, end, from, to, .. } = self.leg;
        let share = nanos(time - *start) as f64 / nanos(end.saturating_sub(*start)).max(1) as f64;
        let (truth, shown) = (motion.pose_at(time), from.lerp(to, share));
        let metres = truth.position.distance(shown.position);
        (metres / self.tolerance.metres)
            .max(self.degrees(&truth, &shown, share) / self.tolerance.degrees)
    }

    fn degrees(&self, truth: &Pose, shown: &Pose, share: f64) -> f32 {
        match self.arc {
            // Exact for one axis, and an upper bound for more.
            None => (truth.rotation - shown.rotation).abs().element_sum(),
            Some((from, to)) => {
                let truth = truth.quaternion();
                let on_arc = from.slerp(to, share as f32).normalize();
                degrees_between(truth, shown.quaternion()).max(degrees_between(truth, on_arc))
            }
        }
    }
}
