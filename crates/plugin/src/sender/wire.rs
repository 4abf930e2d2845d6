//! Legs and poses as the server's natives, with a count of the messages that they cause.

use super::players::TICK;
use super::spelling::{is_in_range, lasting_spelling, nearest_spelling, plain_spelling};
use super::track::{Flight, Track};
use crate::host::{Host, KEEP_ANGLE, Object};
use motile_timeline::{Leg, Pose, Tolerance, Vec3};
use std::time::Duration;

/// Shorter than any tick, so that the server never shows the middle of such a leg.
const SHORTEST_FLIGHT: Duration = Duration::from_micros(500);
/// Legs land this early. One that the server has finished saves the next one a stop message.
const HEAD_START: Duration = Duration::from_micros(250);
/// A newcomer gets a move a second late, and so may still be making it.
const LATEST_LANDING: Duration = Duration::from_secs(2);
const SAME_DEGREES: f32 = 0.001;

/// The game turns an object only while it travels, so a turn on the spot is given this far to go.
fn nudge_length(tolerance: Tolerance) -> f32 {
    (tolerance.metres() / 10.0).min(0.002)
}

pub struct Wire<'a> {
    pub now: Duration,
    pub track: &'a mut Track,
    /// Whether the server has a move in progress.
    pub is_moving: bool,
    pub messages: u32,
    pub has_moved: bool,
    object: Object,
    host: &'a mut dyn Host,
}

impl<'a> Wire<'a> {
    pub fn new(
        object: Object,
        now: Duration,
        track: &'a mut Track,
        host: &'a mut dyn Host,
    ) -> Self {
        let is_moving = host.is_moving(object);
        let mut wire = Self { now, track, is_moving, messages: 0, has_moved: false, object, host };
        wire.note_unfinished_turn();
        wire.mend_spoilt_angles();
        wire
    }

    fn note_unfinished_turn(&mut self) {
        let track = &mut *self.track;
        if self.is_moving || self.now < track.flight.end {
            track.may_owe_turn |= track.flight.turns();
        } else if track.server_has_angles && !track.flight.end.is_zero() {
            track.may_owe_turn = false;
        }
    }

    /// open.mp's angles become 0/0 if they reach their target before the position does. A move that
    /// lands mends them. One that is cut short leaves them so for good, and players would be sent them.
    fn mend_spoilt_angles(&mut self) {
        if self.is_moving && !self.object.is_dynamic() && self.host.rotation(self.object).is_nan() {
            let Pose { position, rotation } = self.shown();
            self.place(Some(position), Some(rotation));
        }
    }

    /// Where players have the object.
    pub fn shown(&self) -> Pose {
        self.track.flight.pose_at(self.now)
    }

    /// Leaves the object still, at exactly this pose, on the server and for every player.
    pub fn rest_at(&mut self, pose: Pose) {
        let straggler = self.track.straggler.take();
        self.is_moving |= self.now < self.track.flight.end;
        let is_cut_short = self.is_moving;
        let turn_is_off = self.track.may_owe_turn
            || straggler.is_some_and(|it| it.has_turned)
            || self.shown().angle_to(&pose) > SAME_DEGREES;
        let position_is_off =
            is_cut_short || straggler.is_some() || self.host.position(self.object) != pose.position;
        // A player may be later to land than the server, and would go on to the flight's end.
        let Flight { end, to, .. } = self.track.flight;
        let may_be_landing = !end.is_zero() && self.now < end + LATEST_LANDING;
        self.is_moving |= may_be_landing && (turn_is_off || to.position != pose.position);
        if self.is_moving && self.track.tolerance.measure(&to, &pose) > 1.0 {
            self.give_streamer_a_move_to_stop();
        }
        let position = (position_is_off || self.is_moving).then_some(pose.position);
        self.place(position, turn_is_off.then_some(pose.rotation));
    }

    /// Streamer passes a stop on only while it has a move of its own.
    fn give_streamer_a_move_to_stop(&mut self) {
        if self.object.is_dynamic() && !self.host.is_moving(self.object) {
            let position = self.shown().position;
            let nudge = self.nudge(position);
            let target = Pose::new(position + nudge, Vec3::splat(KEEP_ANGLE));
            self.host.start_move(self.object, target, nudge.length());
            self.messages += 2;
        }
    }

    /// Sets whichever of position and rotation is beyond the tolerance.
    pub fn jump_to(&mut self, pose: Pose) {
        let (shown, tolerance) = (self.shown(), self.track.tolerance);
        self.place(
            (shown.position.distance(pose.position) > tolerance.metres()).then_some(pose.position),
            (shown.angle_to(&pose) > tolerance.degrees()).then_some(pose.rotation),
        );
    }

    /// Sets the pose if a player who got the object in mid-move, or the server itself, has fallen
    /// behind. A move starts from wherever its receiver has the object, so no leg would mend that.
    pub fn gather_stragglers(&mut self, pose: Pose) {
        let (flight, tolerance) = (self.track.flight, self.track.tolerance);
        let mut position_is_off = false;
        let mut turn_is_off = false;
        if let Some(straggler) = self.track.straggler.take() {
            let is_old = straggler.since < flight.start;
            let left_at = flight.pose_at(straggler.since);
            position_is_off = is_old
                || left_at.position.distance(self.shown().position) > tolerance.metres() / 2.0;
            turn_is_off = straggler.has_turned
                && (is_old || left_at.angle_to(&self.shown()) > tolerance.degrees() / 2.0);
            self.track.server_has_angles &= !turn_is_off;
        }
        // Far from the origin, the server's f32 steps round a slow move down, or to nothing.
        if (self.is_moving || self.now < flight.end) && !self.object.is_dynamic() {
            let lately = flight.pose_at(self.now.saturating_sub(2 * TICK)).position;
            let allowed = tolerance.metres() + lately.distance(self.shown().position);
            position_is_off |=
                self.host.position(self.object).distance(self.shown().position) > allowed;
        }
        self.place(position_is_off.then_some(pose.position), turn_is_off.then_some(pose.rotation));
    }

    /// Whether the server's angles must be put in order before this leg. It interpolates the raw
    /// numbers, so from another spelling of the same orientation the object would tumble.
    pub fn must_respell(&self, leg: &Leg, is_on_track: bool) -> bool {
        let shown = self.shown().rotation;
        let target = nearest_spelling(leg.to.rotation, shown);
        let mismatch = (nearest_spelling(leg.from.rotation, shown) - shown).abs().max_element();
        let is_other_spelling =
            is_on_track && mismatch > 2.0 * self.track.tolerance.degrees() + SAME_DEGREES;
        !target.abs_diff_eq(shown, SAME_DEGREES)
            && (!self.track.server_has_angles || !is_in_range(target) || is_other_spelling)
    }

    /// Only a move stores angles as they are given, so this is one that is over at once.
    pub fn respell(&mut self, pose: Pose) {
        let target = Pose::new(pose.position, plain_spelling(pose.rotation));
        self.send_move(target, Some(target.rotation), self.now);
        self.track.flight.from.rotation = target.rotation;
        (self.track.server_has_angles, self.track.may_owe_turn) = (true, true);
    }

    pub fn fly_to(&mut self, pose: Pose, arrival: Duration) {
        let shown = self.shown();
        let angles = nearest_spelling(pose.rotation, shown.rotation);
        let turns = !angles.abs_diff_eq(shown.rotation, SAME_DEGREES);
        if !turns
            && pose.position.distance(shown.position) < self.nudge(pose.position).length() / 2.0
        {
            // Too little to see, and left to the next leg.
            self.place((self.now < self.track.flight.end).then_some(shown.position), None);
        } else if self.track.server_has_angles && is_in_range(angles) {
            self.send_move(Pose::new(pose.position, angles), Some(angles), arrival);
        } else {
            self.send_move(Pose::new(pose.position, shown.rotation), None, arrival);
        }
    }

    fn send_move(&mut self, mut target: Pose, angles: Option<Vec3>, arrival: Duration) {
        let shown = self.shown();
        let nudge = self.nudge(target.position);
        if target.position.distance(shown.position) < nudge.length() / 2.0 {
            target.position += nudge;
        }
        // From the rounded ends, as the game will measure it.
        let distance = target.position.as_dvec3().distance(shown.position.as_dvec3());
        let time = arrival.saturating_sub(self.now + HEAD_START).max(SHORTEST_FLIGHT);
        // A move at speed 0 never ends.
        let speed = (distance / time.as_secs_f64()).clamp(1e-9, f32::MAX.into()) as f32;
        let sent = Pose::new(target.position, angles.unwrap_or(Vec3::splat(KEEP_ANGLE)));
        self.host.start_move(self.object, sent, speed);

        // The server puts a stop before a move that cuts in, and Streamer before every move.
        self.messages += 1 + u32::from(self.is_moving || self.object.is_dynamic());
        (self.is_moving, self.has_moved) = (true, true);
        self.track.flight =
            Flight { start: self.now, end: self.now + time, from: shown, to: target };
        if let Some(straggler) = &mut self.track.straggler {
            straggler.has_turned |= self.track.flight.turns();
        }
    }

    /// Along the axis with the smallest coordinate, where `f32` is finest.
    fn nudge(&self, position: Vec3) -> Vec3 {
        let size = position.abs();
        let length = nudge_length(self.track.tolerance)
            .max(8.0 * f32::EPSILON * size.min_element())
            .max(1e-5);
        Vec3::AXES[size.min_position()] * length
    }

    fn stop(&mut self) {
        if std::mem::take(&mut self.is_moving) {
            self.host.stop(self.object);
            self.messages += 1;
            // A respelling that is cut short has not happened.
            self.track.server_has_angles &= self.track.flight.start < self.now;
        }
        self.track.flight = Flight::still(self.shown());
    }

    fn place(&mut self, position: Option<Vec3>, rotation: Option<Vec3>) {
        if position.is_none() && rotation.is_none() {
            return;
        }
        // Setting the pose does not end a move, and a stop alone leaves each player somewhere else.
        let position =
            position.or((self.now < self.track.flight.end).then(|| self.shown().position));
        self.stop();
        let mut pose = self.shown();
        if let Some(position) = position {
            pose.position = position;
            self.host.set_position(self.object, position);
        }
        if let Some(rotation) = rotation {
            let lasting = lasting_spelling(rotation).filter(|_| !self.object.is_dynamic());
            pose.rotation = lasting.unwrap_or(plain_spelling(rotation));
            self.host.set_rotation(self.object, pose.rotation);
            self.track.may_owe_turn = false;
            self.track.server_has_angles = self.object.is_dynamic() || lasting.is_some();
        }
        self.messages += u32::from(position.is_some()) + u32::from(rotation.is_some());
        self.track.flight = Flight::still(pose);
    }
}
