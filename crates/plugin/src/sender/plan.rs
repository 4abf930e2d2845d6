//! What to do with an object whose turn has come.

use super::budget::Pressure;
use super::players::TICK;
use super::wire::{Wire, nearest_spelling};
use motile_timeline::{Animator, Leg, Motion, Pose, Tolerance};
use std::time::Duration;

/// What ends this soon counts as ended.
pub const SLACK: Duration = Duration::from_micros(100);
/// After a tick this late, the object catches up at once and not over the next leg.
const LONGEST_LAG: Duration = Duration::from_millis(50);
/// The leg that closes a gap. No chord across a gap can be trusted, so it is far less than a tick.
const CATCH_UP: Duration = Duration::from_micros(750);
const LONGEST_LEG: Duration = Duration::from_secs(3600);
/// How long a server short of messages is given to land a last leg by itself.
const LANDING_TIME: Duration = Duration::from_secs(1);
const LANDING_CHECK: Duration = Duration::from_millis(50);
/// Legs are fitted to this share of the tolerance. The rest is room for a nudge or a small gap.
const FITTED_SHARE: f32 = 0.875;
const ON_TRACK: f32 = 1.0 - FITTED_SHARE;
/// A start further off than this gets a leg of its own to catch up.
const WIDE_GAP: f32 = 0.75;
/// Bounds the work for a timeline with very short nodes or a very high speed.
const MOST_STEPS: usize = 16;

pub enum Served {
    Until {
        alarm: Duration,
        /// How long the leg would have been with no budget.
        natural: Duration,
        /// The error that the budget caused, in tolerances.
        stretch: f32,
    },
    ForGood,
}

fn idle_until(alarm: Duration) -> Served {
    Served::Until { alarm, natural: Duration::ZERO, stretch: 0.0 }
}

/// Brings an object whose animation is over or paused to its exact pose.
pub fn settle(wire: &mut Wire, goal: Pose, pressure: Pressure) -> Served {
    (wire.track.leg, wire.track.is_settling) = (None, true);
    if is_worth_waiting(wire, goal, pressure) {
        return idle_until(wire.track.flight.end.max(wire.now + LANDING_CHECK));
    }
    wire.rest_at(goal);
    Served::ForGood
}

/// Whether the server will reach `goal` by itself, while the messages to force it are scarce.
fn is_worth_waiting(wire: &Wire, goal: Pose, pressure: Pressure) -> bool {
    let flight = &wire.track.flight;
    let is_heading_there = wire.track.tolerance.measure(&flight.to, &goal) <= ON_TRACK;
    let is_near = wire.now.abs_diff(flight.end) < LANDING_TIME;
    wire.is_moving && is_heading_there && is_near && !pressure.has_spare
}

/// Sends the next leg of an animator that is playing.
pub fn play(wire: &mut Wire, animator: &Animator, pressure: Pressure) -> Served {
    let (now, tolerance) = (wire.now, wire.track.tolerance);
    let horizon = animator.finish_time().unwrap_or(Duration::MAX).min(now + LONGEST_LEG);
    let fitter =
        Fitter { animator, now, horizon, tolerance: fitting_tolerance(tolerance, animator.pose()) };

    let is_late = now > wire.track.resume_at + LONGEST_LAG;
    let (mut leg, passed_a_jump) =
        fitter.next(if is_late { now } else { wire.track.resume_at }, fitter.tolerance);
    let has_jumped = std::mem::take(&mut wire.track.has_jumped) || passed_a_jump;
    let is_pressed = !pressure.shortest_leg.is_zero();

    if leg.from == leg.to {
        if is_worth_waiting(wire, leg.to, pressure) {
            (wire.track.leg, wire.track.resume_at) = (None, leg.end.min(now + LANDING_CHECK));
            return idle_until(wire.track.resume_at);
        }
        if !is_pressed
            || leg.end >= now + pressure.shortest_leg / 2
            || tolerance.measure(&wire.shown(), &leg.to) <= ON_TRACK
        {
            wire.rest_at(leg.to);
            return finish(wire, leg, Duration::ZERO, 0.0);
        }
    }
    let doubt = wire.track.flight.degrees_of_doubt(now) / tolerance.degrees();
    if has_jumped {
        wire.jump_to(leg.from);
    }
    if pressure.has_spare {
        wire.gather_stragglers(leg.from);
    }

    let gap = tolerance.measure(&wire.shown(), &leg.from) + doubt;
    if wire.must_respell(&leg, gap <= 1.0) {
        wire.respell(if gap > 1.0 && is_pressed { wire.shown() } else { animator.pose() });
        (wire.track.leg, wire.track.resume_at) = (None, now);
        return Served::Until {
            alarm: wire.track.flight.end,
            natural: leg.end - leg.start,
            stretch: 0.0,
        };
    }

    let natural = leg.end - leg.start;
    let mut stretch = if is_late && is_pressed { gap } else { 0.0 };
    if leg.end < now + pressure.shortest_leg && pressure.shortest_leg > TICK {
        leg = fitter.stretched(pressure.shortest_leg, wire.shown());
        stretch = stretch.max(leg.stray(animator, tolerance));
    } else if gap > WIDE_GAP {
        leg = fitter.until(leg.end.min(now + CATCH_UP.max(pressure.shortest_leg)));
    } else if gap > ON_TRACK {
        // The gap fades over the leg, and meanwhile uses up some of the tolerance.
        leg = fitter.next(leg.start, scaled(fitter.tolerance, 1.0 - gap)).0;
    }
    wire.fly_to(leg.to, leg.end);
    finish(wire, leg, natural, stretch)
}

fn finish(wire: &mut Wire, leg: Leg, natural: Duration, stretch: f32) -> Served {
    let track = &mut *wire.track;
    (track.leg, track.resume_at, track.has_jumped) = (Some(leg), leg.end, leg.ends_in_jump);
    Served::Until { alarm: leg.end, natural, stretch }
}

/// Asks no more than `f32` can give at this distance from the origin.
fn fitting_tolerance(tolerance: Tolerance, pose: Pose) -> Tolerance {
    let grain = 4.0 * f32::EPSILON * pose.position.abs().max_element();
    let metres = (tolerance.metres() * FITTED_SHARE).max(grain);
    Tolerance::new(metres, tolerance.degrees() * FITTED_SHARE).unwrap_or(tolerance)
}

fn scaled(tolerance: Tolerance, factor: f32) -> Tolerance {
    Tolerance::new(tolerance.metres() * factor, tolerance.degrees() * factor).unwrap_or(tolerance)
}

struct Fitter<'a> {
    animator: &'a Animator<'a>,
    now: Duration,
    horizon: Duration,
    tolerance: Tolerance,
}

impl Fitter<'_> {
    fn until(&self, end: Duration) -> Leg {
        Leg::across(self.animator, self.now..end.min(self.horizon), self.tolerance)
    }

    /// The first leg from `start` on that is not over yet, and whether a jump came before it.
    ///
    /// `start` lies up to a tick in the past. The leg is flown a little faster, and arrives on time.
    fn next(&self, mut start: Duration, tolerance: Tolerance) -> (Leg, bool) {
        let mut has_jumped = false;
        for _ in 0..MOST_STEPS {
            let leg = Leg::fit(self.animator, start..self.horizon, tolerance);
            if leg.end > self.now + SLACK || leg.end >= self.horizon {
                return (leg, has_jumped);
            }
            has_jumped |= leg.ends_in_jump;
            start = leg.end;
        }
        (self.until(self.now + CATCH_UP), has_jumped)
    }

    /// A leg of about `length`, from where players have the object. Of several ends, it takes the
    /// one with the least error for its length. So legs tend to end where the motion turns, and a
    /// loop as long as the leg does not seem to stand still.
    fn stretched(&self, length: Duration, shown: Pose) -> Leg {
        let at = |share: f32| self.now + length.mul_f32(share);
        let corners =
            std::iter::successors(Some(self.now), |&time| self.animator.corner_after(time));
        let corners = corners.skip(1).take(MOST_STEPS).take_while(|&corner| corner < at(1.5));
        if let Some(rest) =
            corners.clone().find(|&it| it < at(1.0) && self.rests_between(it, at(1.0)))
        {
            return self.until(rest);
        }
        let ends = [1.0, 1.17, 1.37].map(at).into_iter().chain(corners.filter(|&it| it >= at(0.5)));
        let scored = ends.map(|end| self.until(end)).map(|leg| (self.cost(&leg, shown), leg));
        scored
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or_else(|| self.until(at(1.0)), |(_, leg)| leg)
    }

    /// Error over length: a longer leg may stray more, as it saves messages. One that goes nowhere
    /// comes last.
    fn cost(&self, leg: &Leg, shown: Pose) -> f32 {
        if self.tolerance.measure(&shown, &leg.to) <= 1.0 {
            return f32::INFINITY;
        }
        let length = leg.end - leg.start;
        let glide_to =
            Pose::new(leg.to.position, nearest_spelling(leg.to.rotation, shown.rotation));
        let error = |share: f64| {
            let truth = self.animator.pose_at(leg.start + length.mul_f64(share));
            self.tolerance.measure(&truth, &shown.lerp(&glide_to, share))
        };
        [0.1, 0.3, 0.5, 0.7, 0.9].map(error).iter().sum::<f32>() / length.as_secs_f32()
    }

    fn rests_between(&self, start: Duration, end: Duration) -> bool {
        let pose = self.animator.pose_at(start);
        (1..=4).all(|quarter| self.animator.pose_at(start + (end - start) * quarter / 4) == pose)
    }
}
