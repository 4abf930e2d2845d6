//! Plans the update of an object: its next leg while it moves, and its exact pose when it stops.
//!
//! Errors in this file are multiples of the object's tolerance.

use super::update::{GroupSync, JoinPause, NextUpdate, UpdateConstraints};
use crate::host::TICK;
use crate::motion::Trajectory;
use crate::replication::bandwidth::Congestion;
use crate::replication::client_model::Replica;
use crate::replication::fitting::{
    CATCH_UP_LEG, CHORD_FRACTION, LegFitter, has_ended, is_rotation_loose, shown_target, spin_at,
};
use crate::replication::output::{MoveOptions, ObjectWriter};
use motile_timeline::{Leg, Motion, Pose};
use std::time::Duration;

/// Under congestion, the server is given this long to finish a final leg by itself.
const MAX_ARRIVAL_WAIT: Duration = Duration::from_secs(1);
const ARRIVAL_POLL_INTERVAL: Duration = Duration::from_millis(50);
/// A final leg that is shorter than this is not split in two to undo its nudge.
const MIN_SPLIT_LEG: Duration = Duration::from_millis(60);
/// An error up to this fits in the part of the tolerance that chords leave unused.
const NEGLIGIBLE_ERROR: f32 = 1.0 - CHORD_FRACTION;
/// A larger error at the start of a leg gets a catch-up leg of its own.
const LARGE_ERROR: f32 = 0.75;
/// A live world's legs are often cut short, at an error of up to 1. Up to this error, the next leg
/// simply makes it up, because a catch-up leg would cost three messages more.
const LIVE_LARGE_ERROR: f32 = 4.0;
const CONGESTED_CATCH_UP_LEG: Duration = Duration::from_millis(500);

pub struct PlannedLeg {
    pub leg: Leg,
    /// How long it would have been with an unlimited budget.
    pub unthrottled_length: Duration,
    /// Its error, if the budget has lengthened it.
    pub budget_error: Option<f32>,
}

/// Brings an object whose animation has ended or paused to its exact pose.
pub fn settle(writer: &mut ObjectWriter, pose: Pose, congestion: Congestion) -> NextUpdate {
    (writer.replica.leg, writer.replica.is_settling) = (None, true);
    if should_await_arrival(writer, pose, congestion) {
        let next_poll = writer.now + ARRIVAL_POLL_INTERVAL;
        return NextUpdate::idle_until(writer.replica.client_move.end.max(next_poll));
    }
    writer.rest_at(pose);
    NextUpdate::Never
}

/// Whether the server is about to reach `pose` by itself, and there are no messages to spare to
/// force it.
fn should_await_arrival(writer: &ObjectWriter, pose: Pose, congestion: Congestion) -> bool {
    let arrival = writer.replica.client_move.end;
    let is_heading_there = writer.replica.client_error(&pose, arrival) <= NEGLIGIBLE_ERROR;
    let is_soon = writer.now.abs_diff(arrival) < MAX_ARRIVAL_WAIT;
    writer.is_moving && is_heading_there && is_soon && !congestion.has_spare
}

/// Sends the next leg of an object whose animator is moving.
pub fn send_next_leg(
    writer: &mut ObjectWriter,
    trajectory: Trajectory,
    UpdateConstraints { congestion, group_sync, join_pause }: UpdateConstraints,
) -> NextUpdate {
    let (now, tolerance) = (writer.now, writer.replica.tolerance);
    if let Some(pause) = join_pause.filter(|pause| has_ended(pause.start, now)) {
        writer.halt();
        writer.replica.leg = None;
        return NextUpdate::idle_until(pause.end);
    }

    // Fit the leg that the tolerance alone asks for.
    let sync_end = group_sync.map(|sync| sync.end);
    let horizon = sync_end.into_iter().chain(join_pause.map(JoinPause::midpoint)).min();
    let fitter = writer.replica.fitter(trajectory, now).ending_by(horizon.unwrap_or(Duration::MAX));
    let (leg, skipped_jump) = fitter.next_leg(writer.replica.fit_start(now), 1.0);
    let has_jumped = std::mem::take(&mut writer.replica.has_jumped) || skipped_jump;
    let is_throttled = !congestion.min_leg.is_zero();

    // A wait needs no move. Under congestion, a short one is merged into a longer leg below.
    if leg.from == leg.to {
        if should_await_arrival(writer, leg.to, congestion) {
            let next_poll = leg.end.min(now + ARRIVAL_POLL_INTERVAL);
            (writer.replica.leg, writer.replica.next_leg_start) = (None, next_poll);
            return NextUpdate::idle_until(next_poll);
        }
        if !is_throttled
            || leg.end >= now + congestion.min_leg / 2
            || writer.replica.client_error(&leg.to, now) <= NEGLIGIBLE_ERROR
        {
            writer.rest_at(leg.to);
            record_leg(writer.replica, leg);
            return NextUpdate::idle_until(leg.end);
        }
    }

    // Correct the pose from which the leg will start.
    let mut slerp_error = writer.replica.client_move.slerp_deviation(now) / tolerance.degrees();
    if has_jumped {
        // Under congestion, the rotation is left to the next leg, which saves a message.
        let source = if congestion.min_leg > TICK { writer.client_pose() } else { leg.from };
        writer.snap_to(Pose::new(leg.from.position, source.rotation));
    }
    if congestion.has_spare {
        writer.resynchronise(leg.from);
    }
    // The server's angles do not follow a spinning body, and what players see may be behind.
    let spin = spin_at(&trajectory, leg.start);
    let shown_rotation = writer.replica.client_move.slerp_at(now);
    let mut leg = leg;
    if spin.is_some() {
        (leg.from.rotation, slerp_error) = (writer.client_pose().rotation, 0.0);
    }
    let mut start_error = writer.replica.client_error(&leg.from, now) + slerp_error;
    if trajectory.is_live() && start_error < LIVE_LARGE_ERROR {
        start_error = 0.0;
    }
    if spin.is_none() && writer.needs_angle_reset(&leg, start_error <= 1.0) {
        let stays_put = start_error > 1.0 && is_throttled;
        writer.reset_angles(if stays_put { writer.client_pose() } else { trajectory.pose_at(now) });
        let replica = &mut *writer.replica;
        (replica.leg, replica.next_leg_start, replica.has_priority) = (None, now, true);
        return NextUpdate::At {
            time: replica.client_move.end,
            unthrottled_length: leg.end - leg.start,
            budget_error: 0.0,
        };
    }

    // Adjust the leg to the group or to the budget, and send it.
    let synced = group_sync.and_then(|sync| align_with_group(sync, &fitter, &leg, writer.replica));
    let PlannedLeg { mut leg, unthrottled_length, budget_error } =
        synced.unwrap_or_else(|| adjust_leg(&fitter, leg, writer.replica, start_error, congestion));
    let mut ends_at_rest = fitter.rests_after(&leg);
    // Undoing a nudge at rest costs a Streamer object five messages. If the leg is split instead,
    // its second half undoes the nudge of the first.
    if ends_at_rest
        && writer.object.is_dynamic()
        && !is_throttled
        && leg.end > now + MIN_SPLIT_LEG
        && writer.would_end_nudged(leg.to, leg.end)
    {
        (leg, ends_at_rest) = (fitter.chord_until(now + (leg.end - now) / 2), false);
    }
    let arrival = join_pause.map_or(leg.end, |pause| pause.start.min(leg.end));
    let is_loose = spin.is_some_and(is_rotation_loose);
    let may_correct = congestion.has_spare && !is_throttled && !is_loose;
    let mut target = leg.to;
    if is_loose && !ends_at_rest {
        target.rotation = shown_target(&trajectory, &leg, shown_rotation);
    }
    writer.move_to(
        target,
        arrival,
        MoveOptions { ends_at_rest, may_correct, is_spinning: spin.is_some() },
    );
    record_leg(writer.replica, leg);
    NextUpdate::At { time: arrival, unthrottled_length, budget_error: budget_error.unwrap_or(0.0) }
}

/// The leg that [`send_next_leg`] would choose if the object were not in a group. It sends nothing.
pub fn preview_leg(replica: &Replica, fitter: &LegFitter, congestion: Congestion) -> PlannedLeg {
    let now = fitter.now;
    let (leg, skipped_jump) = fitter.next_leg(replica.fit_start(now).min(now), 1.0);
    let start_error = replica.client_error(&leg.from, now);
    // After a jump, the update will remove an error above the tolerance by setting the pose.
    let will_snap = (replica.has_jumped || skipped_jump) && start_error > 1.0;
    adjust_leg(fitter, leg, replica, if will_snap { 0.0 } else { start_error }, congestion)
}

/// Lengthens a leg if the budget requires it, or else shortens it to allow for the error at its
/// start.
fn adjust_leg(
    fitter: &LegFitter,
    leg: Leg,
    replica: &Replica,
    start_error: f32,
    congestion: Congestion,
) -> PlannedLeg {
    let (now, unthrottled_length) = (fitter.now, leg.end - leg.start);
    if leg.end < now + congestion.min_leg && congestion.min_leg > TICK {
        let leg = fitter.throttled_leg(congestion.min_leg, replica.client_move.pose_at(now));
        let budget_error = Some(leg.error_ratio(&fitter.trajectory, replica.tolerance));
        return PlannedLeg { leg, unthrottled_length, budget_error };
    }
    let leg = if start_error > LARGE_ERROR {
        // All objects in a long queue fall behind. An extra short leg for each would keep it long.
        let length = if congestion.has_spare { CATCH_UP_LEG } else { CONGESTED_CATCH_UP_LEG };
        fitter.chord_until(leg.end.min(now + length.max(congestion.min_leg)))
    } else if start_error > NEGLIGIBLE_ERROR {
        // The error fades over the leg, and meanwhile uses up part of the tolerance.
        fitter.next_leg(leg.start, 1.0 - start_error).0
    } else {
        leg
    };
    PlannedLeg { leg, unthrottled_length, budget_error: None }
}

/// The leg that ends together with the group's other parts. `None` if this part needs its `own`
/// shorter leg, and the budget allows that.
fn align_with_group(
    sync: GroupSync,
    fitter: &LegFitter,
    own: &Leg,
    replica: &Replica,
) -> Option<PlannedLeg> {
    let (leg, fits) =
        if own.end == sync.end { (*own, true) } else { fitter.chord_to_horizon(own.start) };
    // A fit stops a few percent short of the longest leg, and the remainder is not worth another
    // leg.
    let is_close = fits && own.end - own.start >= (leg.end - leg.start).mul_f32(0.8);
    let planned = PlannedLeg {
        leg,
        unthrottled_length: sync.unthrottled_length.min(own.end - own.start),
        budget_error: (sync.is_throttled)
            .then(|| leg.error_ratio(&fitter.trajectory, replica.tolerance)),
    };
    (sync.is_throttled || is_close && !own.ends_in_jump).then_some(planned)
}

fn record_leg(replica: &mut Replica, leg: Leg) {
    replica.leg = Some(leg);
    (replica.next_leg_start, replica.has_jumped) = (leg.end, leg.ends_in_jump);
}
