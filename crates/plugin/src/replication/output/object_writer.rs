//! Sends one object's legs and poses through `MoveObject`, `StopObject`, `SetObjectPos` and
//! `SetObjectRot`, or their counterparts for player objects and Streamer objects.

use crate::host::{Entity, Host, KEEP_ANGLE, TICK};
use crate::replication::client_model::{ClientMove, Replica};
use crate::replication::euler::{
    is_sendable, nearest_euler, round_trip_stable_euler, wrap_large_angles,
};
use crate::replication::fitting::{QuantisedMove, min_travel, smallest_nudge};
use motile_timeline::{Leg, Pose, Vec3};
use std::time::Duration;

/// This is shorter than any tick, so the server never shows the middle of such a move.
const MIN_MOVE_TIME: Duration = Duration::from_micros(500);
/// Moves arrive this early. If the server has finished one move, the next needs no stop message.
const EARLY_ARRIVAL: Duration = Duration::from_micros(250);
/// A player who has just joined gets a move a second late, and so may finish it this much later.
const MAX_CLIENT_DELAY: Duration = Duration::from_secs(2);
/// Angles that differ by less than this many degrees count as equal.
const ANGLE_EPSILON: f32 = 0.001;
/// The game reads messages between frames, so at 30 frames a second a move may start this late.
const SLOW_FRAME_SECONDS: f32 = 1.0 / 30.0;
/// If Streamer's own position may lag by more metres than this, it is set before the next move.
const MAX_STREAMER_LAG: f32 = 1.0;

#[derive(Clone, Copy, Default)]
pub struct MoveOptions {
    /// The object stands still after this move.
    pub ends_at_rest: bool,
    /// The budget can spare messages to correct the error that stopping the previous move causes.
    pub may_correct: bool,
    /// Only what players see counts, so the move may have any angles that give the orientation.
    pub is_spinning: bool,
}

/// Sends one update of one object, and keeps its replica in step with what was sent.
pub struct ObjectWriter<'a> {
    pub object: Entity,
    pub now: Duration,
    pub replica: &'a mut Replica,
    /// Whether a move is in progress, so that a stop must come before the pose is set.
    pub is_moving: bool,
    /// How many messages each viewer has been sent in this update.
    pub messages: u32,
    pub has_sent_move: bool,
    host: &'a mut dyn Host,
}

impl<'a> ObjectWriter<'a> {
    pub fn new(
        object: Entity,
        now: Duration,
        replica: &'a mut Replica,
        host: &'a mut dyn Host,
    ) -> Self {
        debug_assert!(object.is_object(), "only objects can be sent legs");
        let is_moving = host.is_moving(object);
        let mut writer =
            Self { object, now, replica, is_moving, messages: 0, has_sent_move: false, host };
        writer.update_rotation_lag();
        writer.repair_nan_angles();
        writer
    }

    fn update_rotation_lag(&mut self) {
        let replica = &mut *self.replica;
        if self.is_moving || self.now < replica.client_move.end {
            replica.may_lag_in_rotation |= replica.client_move.rotates();
        } else if replica.server_has_angles && !replica.client_move.end.is_zero() {
            replica.may_lag_in_rotation = false;
        }
    }

    /// open.mp's angles become NaN (0/0) if they reach their target before the position does. A
    /// move that finishes repairs them. One that is cut short leaves them so, and players would be
    /// sent NaN.
    fn repair_nan_angles(&mut self) {
        if self.is_moving && !self.object.is_dynamic() && self.host.rotation(self.object).is_nan() {
            let Pose { position, rotation } = self.client_pose();
            self.set_pose(Some(position), Some(rotation));
        }
    }

    /// Where clients show the object now.
    pub fn client_pose(&self) -> Pose {
        self.replica.client_move.pose_at(self.now)
    }

    fn is_client_moving(&self) -> bool {
        self.now < self.replica.client_move.end
    }

    /// Leaves the object at rest in exactly this pose, on the server and for every player.
    pub fn rest_at(&mut self, pose: Pose) {
        let late_viewer = self.replica.late_viewer.take();
        self.is_moving |= self.is_client_moving();
        let is_cut_short = self.is_moving;
        let mut needs_rotation = self.replica.may_lag_in_rotation
            || late_viewer.is_some_and(|viewer| viewer.has_rotated)
            || self.client_pose().angle_to(&pose) > ANGLE_EPSILON;
        let needs_position = is_cut_short
            || late_viewer.is_some()
            || self.host.position(self.object) != pose.position;
        // A client may finish later than the server. Without a stop it would go on to the old
        // target.
        let last_move @ ClientMove { end, to, .. } = self.replica.client_move;
        let may_be_finishing = !end.is_zero() && self.now < end + MAX_CLIENT_DELAY;
        self.is_moving |= may_be_finishing && (needs_rotation || to.position != pose.position);
        // A stop cuts such a client's rotation short. Without one, a new position would rotate it
        // back.
        let cuts_rotation = self.is_moving && last_move.rotates();
        needs_rotation |= cuts_rotation;
        if cuts_rotation || (self.is_moving && self.replica.tolerance.error_ratio(&to, &pose) > 1.0)
        {
            self.make_streamer_forward_stop();
        }
        let position = (needs_position || self.is_moving).then_some(pose.position);
        self.set_pose(position, needs_rotation.then_some(pose.rotation));
    }

    /// Streamer forwards a stop to players only while it has a move of its own, so this starts one.
    fn make_streamer_forward_stop(&mut self) {
        if self.object.is_dynamic() && !self.host.is_moving(self.object) {
            let position = self.client_pose().position;
            let nudge = smallest_nudge(position, self.replica.tolerance);
            let target = Pose::new(position + nudge, Vec3::splat(KEEP_ANGLE));
            self.host.start_move(self.object, target, nudge.length());
            self.messages += 2;
        }
    }

    /// Ends the server's move, and leaves the object where clients show it.
    pub fn halt(&mut self) {
        if self.is_client_moving() {
            self.set_pose(Some(self.client_pose().position), None);
        } else if self.is_moving {
            self.stop();
        }
    }

    /// Sets the position, the rotation or both, whichever is off by more than the tolerance.
    pub fn snap_to(&mut self, pose: Pose) {
        let (shown, tolerance) = (self.client_pose(), self.replica.tolerance);
        self.set_pose(
            (shown.position.distance(pose.position) > tolerance.metres()).then_some(pose.position),
            (shown.angle_to(&pose) > tolerance.degrees()).then_some(pose.rotation),
        );
    }

    /// Sets the pose if a late viewer, or the server itself, has fallen behind. A move starts from
    /// wherever its receiver has the object, so another leg would not correct that.
    pub fn resynchronise(&mut self, pose: Pose) {
        let (last_move, tolerance) = (self.replica.client_move, self.replica.tolerance);
        let mut needs_position = false;
        let mut needs_rotation = false;
        if let Some(viewer) = self.replica.late_viewer.take() {
            let is_unknown =
                viewer.since < last_move.start || self.replica.streamer.position_lag > 0.0;
            let (received, shown) = (last_move.pose_at(viewer.since), self.client_pose());
            needs_position =
                is_unknown || received.position.distance(shown.position) > tolerance.metres() / 2.0;
            needs_rotation = viewer.has_rotated
                && (is_unknown || received.angle_to(&shown) > tolerance.degrees() / 2.0);
            self.replica.server_has_angles &= !needs_rotation;
        }
        // Far from the origin, the server's own f32 steps slow a move down or stall it.
        if (self.is_moving || self.is_client_moving()) && !self.object.is_dynamic() {
            let shown = self.client_pose().position;
            let two_ticks_ago = last_move.pose_at(self.now.saturating_sub(2 * TICK)).position;
            let allowed = tolerance.metres() + two_ticks_ago.distance(shown);
            needs_position |= self.host.position(self.object).distance(shown) > allowed;
        }
        self.set_pose(
            needs_position.then_some(pose.position),
            needs_rotation.then_some(pose.rotation),
        );
    }

    /// Whether the server's Euler angles must be reset before this leg. The server interpolates the
    /// numbers that it holds, so from equivalent but different angles the object would tumble.
    pub fn needs_angle_reset(&self, leg: &Leg, is_within_tolerance: bool) -> bool {
        let shown = self.client_pose().rotation;
        let target = nearest_euler(leg.to.rotation, shown);
        let mismatch = (nearest_euler(leg.from.rotation, shown) - shown).abs().max_element();
        // The orientation is right although the numbers differ by more than whole revolutions.
        let has_other_angles = is_within_tolerance
            && mismatch > 2.0 * self.replica.tolerance.degrees() + ANGLE_EPSILON;
        !target.abs_diff_eq(shown, ANGLE_EPSILON)
            && (!self.replica.server_has_angles || !is_sendable(target) || has_other_angles)
    }

    /// Makes the server hold exactly these angles. Only a move stores angles as they are given, so
    /// this sends one that is over at once.
    pub fn reset_angles(&mut self, pose: Pose) {
        let target = Pose::new(pose.position, wrap_large_angles(pose.rotation));
        self.send_move(target, Some(target.rotation), self.now, MoveOptions::default());
        self.replica.client_move.from.rotation = target.rotation;
        (self.replica.server_has_angles, self.replica.may_lag_in_rotation) = (true, true);
    }

    /// Whether a final leg to this pose would need a nudge, and so end beside the pose.
    pub fn would_end_nudged(&self, pose: Pose, arrival: Duration) -> bool {
        let (shown, tolerance) = (self.client_pose(), self.replica.tolerance);
        let seconds = arrival.saturating_sub(self.now).as_secs_f32();
        let to = Pose::new(pose.position, nearest_euler(pose.rotation, shown.rotation));
        !to.rotation.abs_diff_eq(shown.rotation, ANGLE_EPSILON)
            && QuantisedMove::new(&shown, &to, seconds, tolerance, true).nudge != Vec3::ZERO
    }

    /// Sends a move from where clients show the object, which reaches `pose` at `arrival`.
    pub fn move_to(&mut self, pose: Pose, arrival: Duration, options: MoveOptions) {
        let shown = self.client_pose();
        let angles = nearest_euler(pose.rotation, shown.rotation);
        let rotates = !angles.abs_diff_eq(shown.rotation, ANGLE_EPSILON);
        if !rotates && pose.position.distance(shown.position) < min_travel(self.replica.tolerance) {
            // The move is too small to see, so it is left to the next leg.
            self.set_pose(self.is_client_moving().then_some(shown.position), None);
        } else if options.is_spinning && rotates {
            let angles = if is_sendable(angles) { angles } else { wrap_large_angles(angles) };
            self.send_move(Pose::new(pose.position, angles), Some(angles), arrival, options);
            self.replica.server_has_angles = true;
        } else if self.replica.server_has_angles && is_sendable(angles) {
            self.send_move(Pose::new(pose.position, angles), Some(angles), arrival, options);
        } else {
            self.send_move(Pose::new(pose.position, shown.rotation), None, arrival, options);
        }
    }

    /// With no `angles`, the move leaves the rotation as it is.
    fn send_move(
        &mut self,
        mut target: Pose,
        angles: Option<Vec3>,
        arrival: Duration,
        MoveOptions { ends_at_rest, may_correct, .. }: MoveOptions,
    ) {
        let (shown, tolerance) = (self.client_pose(), self.replica.tolerance);
        let time = arrival.saturating_sub(self.now + EARLY_ARRIVAL).max(MIN_MOVE_TIME);
        let QuantisedMove { nudge, time_fraction, .. } =
            QuantisedMove::new(&shown, &target, time.as_secs_f32(), tolerance, ends_at_rest);
        let time = time.mul_f64(time_fraction.into()).max(MIN_MOVE_TIME);
        target.position += nudge;
        let next = ClientMove { start: self.now, end: self.now + time, from: shown, to: target };

        // The server sends a stop before a move that interrupts another, and Streamer before every
        // move.
        let sends_stop = self.is_moving || self.object.is_dynamic();
        let client_may_be_moving = self.now
            < self.replica.client_move.end + Duration::from_secs_f32(3.0 * SLOW_FRAME_SECONDS);
        if !sends_stop || !client_may_be_moving {
            self.replica.peak_speed = 0.0;
        } else if may_correct {
            self.correct_for_stop(&next, nudge);
        }
        if self.replica.streamer.position_lag > MAX_STREAMER_LAG {
            self.set_position(shown.position);
        }

        // A move at speed 0 never ends.
        let speed = next.speed().clamp(1e-9, f32::MAX);
        let sent = Pose::new(target.position, angles.unwrap_or(Vec3::splat(KEEP_ANGLE)));
        self.host.start_move(self.object, sent, speed);
        self.messages += 1 + u32::from(sends_stop);
        (self.is_moving, self.has_sent_move) = (true, true);
        let replica = &mut *self.replica;
        (replica.client_move, replica.nudge, replica.ends_at_rest) = (next, nudge, ends_at_rest);
        replica.peak_speed = replica.peak_speed.max(speed);
        if let Some(viewer) = &mut replica.late_viewer {
            viewer.has_rotated |= next.rotates();
        }
    }

    /// A stop leaves a client up to one frame short of the previous leg's end in position, and two
    /// in rotation. The next leg has to cover that too. If it is much slower that would take long,
    /// so this sets the pose first.
    fn correct_for_stop(&mut self, next: &ClientMove, nudge: Vec3) {
        let falls_behind = |last_speed: f32, next_speed: f32, frames: f32, allowed: f32| {
            last_speed > 2.0 * next_speed
                && (last_speed - next_speed) * frames * SLOW_FRAME_SECONDS > allowed
        };
        let Replica { client_move: last, tolerance, peak_speed, .. } = *self.replica;
        // If the travel is only a nudge, what matters is the rotation that it paces.
        let is_nudged = nudge != Vec3::ZERO || self.replica.nudge != Vec3::ZERO;
        let degrees = (peak_speed / next.speed() - 1.0) * SLOW_FRAME_SECONDS * next.angular_speed();
        if falls_behind(peak_speed, next.speed(), 1.0, tolerance.metres())
            || (is_nudged && degrees > tolerance.degrees() / 2.0)
        {
            self.set_position(next.from.position);
        }
        // Only Streamer stores angles exactly as they are set.
        if self.object.is_dynamic()
            && falls_behind(last.angular_speed(), next.angular_speed(), 2.0, tolerance.degrees())
        {
            self.host.set_rotation(self.object, next.from.rotation);
            self.messages += 1;
        }
    }

    fn set_position(&mut self, position: Vec3) {
        self.host.set_position(self.object, position);
        self.messages += 1;
        (self.replica.peak_speed, self.replica.streamer.position_lag) = (0.0, 0.0);
    }

    fn stop(&mut self) {
        if std::mem::take(&mut self.is_moving) {
            self.host.stop(self.object);
            self.messages += 1;
            // An angle reset that is stopped in the instant it was sent has had no effect.
            self.replica.server_has_angles &= self.replica.client_move.start < self.now;
        }
        self.replica.client_move = ClientMove::stationary(self.client_pose());
    }

    /// Stops the object and sets the parts of the pose that are given. With neither, it does
    /// nothing.
    fn set_pose(&mut self, position: Option<Vec3>, rotation: Option<Vec3>) {
        if position.is_none() && rotation.is_none() {
            return;
        }
        // Setting the pose does not end a move, and a stop alone leaves each client in a different
        // place.
        let position = position.or(self.is_client_moving().then(|| self.client_pose().position));
        self.stop();
        let mut pose = self.client_pose();
        if let Some(position) = position {
            if position != pose.position {
                self.replica.nudge = Vec3::ZERO;
            }
            pose.position = position;
            self.set_position(position);
        }
        if let Some(rotation) = rotation {
            let stable = round_trip_stable_euler(rotation).filter(|_| !self.object.is_dynamic());
            pose.rotation = stable.unwrap_or(wrap_large_angles(rotation));
            self.host.set_rotation(self.object, pose.rotation);
            self.messages += 1;
            self.replica.may_lag_in_rotation = false;
            self.replica.server_has_angles = self.object.is_dynamic() || stable.is_some();
        }
        self.replica.client_move = ClientMove::stationary(pose);
    }
}
