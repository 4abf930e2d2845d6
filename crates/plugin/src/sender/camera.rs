//! A player's camera. The game glides its position and its look-at point, each in a straight line.

use super::budget::Pressure;
use super::fitter::Fitter;
use super::plan::{Sent, Served};
use super::track::{Flight, Track};
use crate::cell::Cell;
use crate::host::{Host, Shot};
use crate::movers::{Course, Movers, View};
use motile_timeline::{Leg, Motion, Tolerance};
use std::time::Duration;

/// About a frame of the game.
const SHORTEST_LEG: Duration = Duration::from_millis(15);
/// The game takes whole milliseconds.
const CUT: Duration = Duration::from_millis(1);
const MESSAGES: u32 = 2;

pub fn serve(
    player: Cell,
    track: &mut Track,
    pressure: Pressure,
    movers: &Movers,
    host: &mut dyn Host,
) -> Sent {
    let now = movers.clock();
    let Some(course) = track.course(movers) else {
        // Once its animator is gone, a camera halts where players have it.
        let shot = track.last_course(movers).map(|it| shot(it, now)).or_else(|| track.shot_at(now));
        let messages = shot.map_or(0, |shot| send(player, track, [shot; 2], now..now, host));
        return Sent { served: Served::ForGood, messages, has_moved: false };
    };
    let [eye, aim] = legs(course, track, now);
    let natural = eye.end.min(aim.end) - eye.start;
    let fitter = Fitter::new(course, now, track.tolerance);
    let end =
        fitter.until((eye.start + natural).max(now + SHORTEST_LEG.max(pressure.shortest_leg))).end;
    let [eye, aim] = [View::Eye, View::Aim]
        .map(|view| Leg::across(&course.seen_as(view), eye.start..end, track.tolerance));

    let ends = [(eye.from, aim.from), (eye.to, aim.to)];
    let shots = ends.map(|(eye, aim)| Shot { eye: eye.position, aim: aim.position });
    let messages = send(player, track, shots, now..end, host);
    (track.leg, track.resume_at) =
        (Some(Leg::across(&course, eye.start..end, track.tolerance)), end);
    let is_pressed = pressure.shortest_leg > natural.max(SHORTEST_LEG);
    let stretch =
        if is_pressed { eye.stray(&course.seen_as(View::Eye), track.tolerance) } else { 0.0 };
    Sent {
        served: Served::Until { alarm: end, natural, stretch },
        messages,
        has_moved: messages > 0,
    }
}

/// The look-at point may stray by half the tolerance in angle, as seen from the camera. The other
/// half is for the camera's own position.
fn legs(course: Course, track: &Track, now: Duration) -> [Leg; 2] {
    let tolerance = track.tolerance;
    let fit = |view, tolerance, start| {
        Fitter::new(course.seen_as(view), now, tolerance).next(start, 1.0).0
    };
    let eye = fit(View::Eye, tolerance, track.next_start(now));
    let reach = |time| shot(course, time).aim.distance(shot(course, time).eye);
    let distance =
        reach(eye.start).min(reach(eye.start + (eye.end - eye.start) / 2)).min(reach(eye.end));
    let metres = (distance * tolerance.degrees().to_radians() / 2.0).max(0.001);
    let aim =
        fit(View::Aim, Tolerance::new(metres, tolerance.degrees()).unwrap_or(tolerance), eye.start);
    // After a jump that is already past, both start from there.
    if aim.start > eye.start { [fit(View::Eye, tolerance, aim.start), aim] } else { [eye, aim] }
}

fn shot(course: Course, time: Duration) -> Shot {
    let [eye, aim] = [View::Eye, View::Aim].map(|view| course.seen_as(view).pose_at(time).position);
    Shot { eye, aim }
}

/// Sends nothing for a rest that the player has already.
fn send(
    player: Cell,
    track: &mut Track,
    shots: [Shot; 2],
    during: std::ops::Range<Duration>,
    host: &mut dyn Host,
) -> u32 {
    let has_landed = super::plan::is_over(track.flight.end, during.start);
    if shots[0] == shots[1] && has_landed && track.shots.is_some_and(|sent| sent[1] == shots[0]) {
        return 0;
    }
    let millis = if shots[0] == shots[1] { 0 } else { (during.end - during.start).as_millis() };
    let time = Duration::from_millis(millis as u64).max(CUT);
    host.move_camera(player, shots, time);
    let [from, to] = shots.map(|shot| motile_timeline::Pose::at(shot.eye));
    let end = if millis == 0 { during.start } else { during.start + time };
    (track.flight, track.shots) = (Flight { start: during.start, end, from, to }, Some(shots));
    MESSAGES
}

impl Track {
    fn shot_at(&self, now: Duration) -> Option<Shot> {
        let [from, to] = self.shots?;
        let share = self.flight.share_at(now) as f32;
        Some(Shot { eye: from.eye.lerp(to.eye, share), aim: from.aim.lerp(to.aim, share) })
    }
}
