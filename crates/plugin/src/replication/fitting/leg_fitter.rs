//! Finds where an entity's next leg should end.
//!
//! [`Leg::fit`] gives the longest chord within a tolerance. This adds the game's own limits: its
//! `f32` quantisation, and its rotation along the shortest arc.

use super::quantisation::{CHORD_FRACTION, QUANTISATION_FRACTION, QuantisedMove};
use super::spin::{fit_spinning, spin_at};
use crate::host::TICK;
use crate::motion::Trajectory;
use crate::replication::euler::nearest_euler;
use motile_timeline::{Leg, Motion, Pose, Tolerance, Vec3};
use std::time::Duration;

/// The length of a leg that only removes a large error at its start. No part of such a leg is
/// within the tolerance, so it is much shorter than a tick.
pub const CATCH_UP_LEG: Duration = Duration::from_micros(750);
/// Anything that ends within this time from now counts as ended.
pub const END_EPSILON: Duration = Duration::from_micros(100);
const MAX_LEG: Duration = Duration::from_secs(3600);
/// These two bound the work for a timeline with very short nodes or a very high speed.
const MAX_FITS_PER_UPDATE: usize = 4;
const MAX_CORNERS: usize = 16;

/// Quantisation never shortens a leg below this length.
const MIN_SHORTENED_LEG: Duration = Duration::from_millis(50);
const MAX_SHORTENINGS: usize = 12;
/// The game rotates along the shortest arc, from wherever a stop has left the object. A stop may
/// leave this much time of the previous leg unplayed. That remainder and the next leg together must
/// rotate by less than 180 degrees, or the object would go round the wrong way.
const MAX_UNPLAYED_TIME: Duration = Duration::from_millis(120);
const MAX_LEG_DEGREES: f32 = 175.0;

pub fn has_ended(end: Duration, now: Duration) -> bool {
    end <= now + END_EPSILON
}

/// Fits legs to one trajectory at one instant.
pub struct LegFitter<'a> {
    pub trajectory: Trajectory<'a>,
    pub now: Duration,
    /// No leg ends later than this.
    horizon: Duration,
    /// The animator's tolerance.
    full_tolerance: Tolerance,
    /// The part of it that chords are fitted to.
    chord_tolerance: Tolerance,
    /// The nudge that the previous leg left behind.
    start_nudge: Vec3,
    /// A length that legs should reach, and how many metres they may deviate to reach it.
    preferred: Option<(Duration, f32)>,
}

impl<'a> LegFitter<'a> {
    pub fn new(trajectory: Trajectory<'a>, now: Duration, tolerance: Tolerance) -> Self {
        let horizon = trajectory.moves_until(now).unwrap_or(now).min(now + MAX_LEG);
        // The tolerance cannot be finer than `f32` is at this distance from the origin.
        let resolution = 4.0 * f32::EPSILON * trajectory.pose_at(now).position.abs().max_element();
        let full_tolerance =
            Tolerance::new(tolerance.metres().max(resolution), tolerance.degrees())
                .unwrap_or(tolerance);
        Self {
            trajectory,
            now,
            horizon,
            full_tolerance,
            chord_tolerance: scaled(full_tolerance, CHORD_FRACTION),
            start_nudge: Vec3::ZERO,
            preferred: None,
        }
    }

    pub fn with_start_nudge(self, start_nudge: Vec3) -> Self {
        Self { start_nudge, ..self }
    }

    pub fn with_preferred_length(self, length: Duration, max_metres: f32) -> Self {
        Self { preferred: Some((length, max_metres)), ..self }
    }

    pub fn ending_by(self, end: Duration) -> Self {
        Self { horizon: self.horizon.min(end), ..self }
    }

    /// The chord from `start` to the horizon, and whether it is within the tolerance.
    pub fn chord_to_horizon(&self, start: Duration) -> (Leg, bool) {
        let leg = Leg::chord(&self.trajectory, start..self.horizon, self.chord_tolerance);
        (leg, leg.error_ratio(&self.trajectory, self.chord_tolerance) <= 1.0)
    }

    /// The chord from now to `end`, whatever its error.
    pub fn chord_until(&self, end: Duration) -> Leg {
        Leg::chord(&self.trajectory, self.now..end.min(self.horizon), self.chord_tolerance)
    }

    /// Fits legs from `start` on, within this fraction of the tolerance. Returns the first that has
    /// not ended yet, and whether the motion jumped before it.
    ///
    /// `start` is usually up to a tick in the past. The leg is then played a little faster, and
    /// still arrives on time.
    pub fn next_leg(&self, mut start: Duration, tolerance_fraction: f32) -> (Leg, bool) {
        let mut has_jumped = false;
        for _ in 0..MAX_FITS_PER_UPDATE {
            let leg = self.fit(start, tolerance_fraction);
            if !has_ended(leg.end, self.now) || leg.end >= self.horizon {
                return (leg, has_jumped);
            }
            has_jumped |= leg.ends_in_jump;
            start = leg.end;
        }
        (self.chord_until(self.now + CATCH_UP_LEG), has_jumped)
    }

    fn fit(&self, start: Duration, tolerance_fraction: f32) -> Leg {
        let tolerance = self.chord_tolerance;
        let (during, allowed) = (start..self.horizon, scaled(tolerance, tolerance_fraction));
        if let Some(spin) = spin_at(&self.trajectory, start) {
            return fit_spinning(&self.trajectory, during, spin, allowed);
        }
        let leg = Leg::fit(&self.trajectory, during, allowed);
        if leg.from == leg.to {
            return leg;
        }
        match self.preferred {
            Some((length, max_metres)) if leg.end < start + length => {
                let loose = Tolerance::new(max_metres.max(tolerance.metres()), tolerance.degrees());
                let interval = start..self.horizon.min(start + length);
                loose.map_or(leg, |loose| Leg::fit(&self.trajectory, interval, loose))
            }
            _ => self.shorten_for_quantisation(self.limit_rotation(leg), tolerance_fraction),
        }
    }

    /// Shortens a leg that would break the rule given at [`MAX_UNPLAYED_TIME`].
    fn limit_rotation(&self, leg: Leg) -> Leg {
        let length = leg.end - leg.start;
        let degrees = (leg.to.rotation - leg.from.rotation).length();
        if degrees * (length + MAX_UNPLAYED_TIME).as_secs_f32()
            <= MAX_LEG_DEGREES * length.as_secs_f32()
        {
            return leg;
        }
        let time_to_limit = length.mul_f32(MAX_LEG_DEGREES / degrees);
        let allowed =
            time_to_limit.saturating_sub(MAX_UNPLAYED_TIME).max(time_to_limit / 3).min(length);
        Leg::fit(&self.trajectory, leg.start..leg.start + allowed, self.chord_tolerance)
    }

    /// Whether the entity stands still after this leg.
    pub fn rests_after(&self, leg: &Leg) -> bool {
        self.trajectory.pose_at(leg.end + TICK) == self.trajectory.pose_at(leg.end)
    }

    /// Shortens a leg until the errors of quantisation, the nudge and the chord together are within
    /// the tolerance.
    fn shorten_for_quantisation(&self, mut leg: Leg, tolerance_fraction: f32) -> Leg {
        let full = self.full_tolerance;
        // The errors in position and in angle, as fractions of the tolerance.
        let errors = |leg: &Leg| {
            let from = Pose::new(leg.from.position + self.start_nudge, leg.from.rotation);
            let seconds = (leg.end - leg.start).as_secs_f32();
            let quantised = QuantisedMove::new(&from, &leg.to, seconds, full, false);
            let nudge_length = quantised.nudge.length().max(self.start_nudge.length());
            let metres = quantised.error_metres + nudge_length;
            [metres / full.metres(), quantised.error_degrees / full.degrees()]
        };
        let [mut position, mut angle] = errors(&leg);
        if position.max(angle) <= 1.0 - CHORD_FRACTION {
            return leg;
        }
        let original_length = leg.end - leg.start;
        for _ in 0..MAX_SHORTENINGS {
            let length = leg.end - leg.start;
            if position.max(angle) <= QUANTISATION_FRACTION || length <= MIN_SHORTENED_LEG {
                break;
            }
            // Drift grows linearly with the length. The error of a nudged rotation grows with its
            // square or its cube.
            let factor =
                (QUANTISATION_FRACTION / position).min((QUANTISATION_FRACTION / angle).cbrt());
            let length = length.mul_f32((0.95 * factor).clamp(0.001, 0.9)).max(MIN_SHORTENED_LEG);
            leg = Leg::chord(&self.trajectory, leg.start..leg.start + length, self.chord_tolerance);
            [position, angle] = errors(&leg);
        }
        // Divide the original leg evenly, so that no very short leg is left before a corner.
        let pieces = original_length.div_duration_f64(leg.end - leg.start).ceil();
        leg.end = leg.start + original_length.div_f64(pieces);
        let unused = |used: f32| {
            tolerance_fraction * (1.0 - used).clamp(1.0 - QUANTISATION_FRACTION, CHORD_FRACTION)
        };
        Tolerance::new(full.metres() * unused(position), full.degrees() * unused(angle))
            .map_or(leg, |remaining| Leg::fit(&self.trajectory, leg.start..leg.end, remaining))
    }

    /// A leg that lasts about `length` whatever the tolerance, for when the budget is congested.
    ///
    /// It tries several ends, and takes the one with the least error for its length. So legs tend
    /// to end at the motion's corners, and a loop whose period equals `length` does not alias into
    /// standing still.
    pub fn throttled_leg(&self, length: Duration, client_pose: Pose) -> Leg {
        let at = |fraction: f32| self.now + length.mul_f32(fraction);
        let corners =
            std::iter::successors(Some(self.now), |&time| self.trajectory.corner_after(time));
        let corners = corners.skip(1).take(MAX_CORNERS).take_while(|&corner| corner < at(1.5));
        let starts_rest =
            |&corner: &Duration| corner < at(1.0) && self.rests_between(corner, at(1.0));
        if let Some(rest) = corners.clone().find(starts_rest) {
            return self.chord_until(rest);
        }
        let late_corners = corners.filter(|&corner| corner >= at(0.5));
        let ends = [1.0, 1.17, 1.37].map(at).into_iter().chain(late_corners);
        ends.map(|end| self.chord_until(end))
            .map(|leg| (self.cost(&leg, client_pose), leg))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or_else(|| self.chord_until(at(1.0)), |(_, leg)| leg)
    }

    /// The leg's error divided by its length: a longer leg saves messages, so it may deviate more.
    /// A leg that ends where the client already is has infinite cost.
    fn cost(&self, leg: &Leg, client_pose: Pose) -> f32 {
        if self.chord_tolerance.error_ratio(&client_pose, &leg.to) <= 1.0 {
            return f32::INFINITY;
        }
        let length = leg.end - leg.start;
        let target =
            Pose::new(leg.to.position, nearest_euler(leg.to.rotation, client_pose.rotation));
        let error = |t: f64| {
            let true_pose = self.trajectory.pose_at(leg.start + length.mul_f64(t));
            self.chord_tolerance.error_ratio(&true_pose, &client_pose.lerp(&target, t))
        };
        [0.1, 0.3, 0.5, 0.7, 0.9].map(error).iter().sum::<f32>() / length.as_secs_f32()
    }

    fn rests_between(&self, start: Duration, end: Duration) -> bool {
        let pose = self.trajectory.pose_at(start);
        (1..=4).all(|quarter| self.trajectory.pose_at(start + (end - start) * quarter / 4) == pose)
    }
}

fn scaled(tolerance: Tolerance, factor: f32) -> Tolerance {
    Tolerance::new(tolerance.metres() * factor, tolerance.degrees() * factor).unwrap_or(tolerance)
}
