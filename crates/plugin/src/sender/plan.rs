//! What to do with an object whose turn has come.

use super::budget::Pressure;
use super::fitter::{CATCH_UP, FITTED_SHARE, Fitter};
use super::players::TICK;
use super::wire::Wire;
use motile_timeline::{Animator, Leg, Pose};
use std::time::Duration;

/// After a tick this late, the object catches up at once and not over the next leg.
const LONGEST_LAG: Duration = Duration::from_millis(50);
/// How long a server short of messages is given to land a last leg by itself.
const LANDING_TIME: Duration = Duration::from_secs(1);
const LANDING_CHECK: Duration = Duration::from_millis(50);
const ON_TRACK: f32 = 1.0 - FITTED_SHARE;
/// A start further off than this gets a leg of its own to catch up.
const WIDE_GAP: f32 = 0.75;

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
    let fitter = Fitter::new(*animator, now, tolerance);

    let is_late = now > wire.track.resume_at + LONGEST_LAG;
    let (mut leg, passed_a_jump) =
        fitter.next(if is_late { now } else { wire.track.resume_at }, 1.0);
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
        // When messages are scarce, the next leg makes the turn, at no cost.
        let rotation =
            if pressure.shortest_leg > TICK { wire.shown().rotation } else { leg.from.rotation };
        wire.jump_to(Pose::new(leg.from.position, rotation));
    }
    if pressure.has_spare {
        wire.gather_stragglers(leg.from);
    }

    let gap = tolerance.measure(&wire.shown(), &leg.from) + doubt;
    if wire.must_respell(&leg, gap <= 1.0) {
        wire.respell(if gap > 1.0 && is_pressed { wire.shown() } else { animator.pose() });
        (wire.track.leg, wire.track.resume_at, wire.track.is_owed_a_turn) = (None, now, true);
        return Served::Until {
            alarm: wire.track.flight.end,
            natural: leg.end - leg.start,
            stretch: 0.0,
        };
    }

    let natural = leg.end - leg.start;
    let mut stretch = 0.0;
    if leg.end < now + pressure.shortest_leg && pressure.shortest_leg > TICK {
        leg = fitter.stretched(pressure.shortest_leg, wire.shown());
        stretch = leg.stray(animator, tolerance);
    } else if gap > WIDE_GAP {
        leg = fitter.until(leg.end.min(now + CATCH_UP.max(pressure.shortest_leg)));
    } else if gap > ON_TRACK {
        // The gap fades over the leg, and meanwhile uses up some of the tolerance.
        leg = fitter.next(leg.start, 1.0 - gap).0;
    }
    wire.fly_to(leg.to, leg.end);
    finish(wire, leg, natural, stretch)
}

fn finish(wire: &mut Wire, leg: Leg, natural: Duration, stretch: f32) -> Served {
    let track = &mut *wire.track;
    (track.leg, track.resume_at, track.has_jumped) = (Some(leg), leg.end, leg.ends_in_jump);
    Served::Until { alarm: leg.end, natural, stretch }
}
