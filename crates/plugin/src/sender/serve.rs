//! Rounds: objects that are due pass the budget, in order, and are served.

use super::budget::{Audience, Pressure};
use super::demand::Wish;
use super::fitter::SLACK;
use super::notes::Angles;
use super::plan::{self, Sent, Served};
use super::track::{Source, Track};
use super::wire::Wire;
use super::{News, Sender, camera, teleport};
use crate::host::{Host, Object};
use crate::movers::Movers;
use std::time::Duration;

/// How often a moving Streamer object is checked for new viewers. Streamer's own idea of its
/// position, from which they start, is up to this old.
const STREAMER_PERIOD: Duration = Duration::from_millis(250);

impl Sender {
    pub fn send_due(&mut self, movers: &Movers, host: &mut dyn Host) {
        let now = movers.clock();
        while let Some(object) = self.schedule.next_alarm(now + SLACK, &self.tracks) {
            self.wake(object, now, host);
        }
        if self.schedule.line.is_empty() && self.schedule.chores.is_empty() {
            return;
        }
        self.budget.begin_round(host.now());
        for _ in 0..self.schedule.line.len() {
            let Some((ticket, object)) = self.schedule.line.pop_front() else { break };
            let is_current = self.tracks.get(&object).is_some_and(|it| it.ticket == Some(ticket));
            if is_current && !self.try_to_serve(object, movers, host) {
                self.tracks.entry(object).and_modify(|track| track.was_held = true);
                self.schedule.line.push_back((ticket, object));
            }
        }
        self.schedule.is_backed_up = !self.schedule.line.is_empty();
        self.do_chores(movers, host);
    }

    /// Serves an object now, unless that would jump the line.
    pub fn hurry(&mut self, object: Object, movers: &Movers, host: &mut dyn Host) {
        if !self.schedule.is_backed_up {
            self.budget.begin_round(host.now());
            self.try_to_serve(object, movers, host);
        }
    }

    /// Puts a changed object in line.
    pub(super) fn line_up(&mut self, object: Object) {
        self.schedule.tidy(&self.tracks);
        self.join_line(object, Some(Wish::UNKNOWN));
    }

    fn join_line(&mut self, object: Object, wish: Option<Wish>) {
        let Some(track) = self.tracks.get_mut(&object).filter(|it| it.ticket.is_none()) else {
            return;
        };
        self.schedule.join_line(object, track);
        let mut wish = wish.unwrap_or(track.wish);
        wish.is_waiting = true;
        Self::rewish(&mut self.budget, track, track.audience, wish);
    }

    pub(super) fn end_track(&mut self, object: Object) {
        if let Some(track) = self.tracks.remove(&object) {
            self.budget.count_wish(&track.audience, track.wish, -1);
        }
    }

    fn rewish(budget: &mut super::Budget, track: &mut Track, audience: Audience, wish: Wish) {
        budget.count_wish(&track.audience, track.wish, -1);
        (track.audience, track.wish) = (audience, wish);
        budget.count_wish(&audience, wish, 1);
    }

    fn wake(&mut self, object: Object, now: Duration, host: &mut dyn Host) {
        let is_mid_leg = |track: &Track| track.leg.is_some() && track.resume_at > now + SLACK;
        if object.is_dynamic() && self.tracks.get(&object).is_some_and(is_mid_leg) {
            self.find_viewers(object, now, host);
            self.sleep(object, now, None);
        } else {
            self.join_line(object, None);
        }
    }

    fn sleep(&mut self, object: Object, now: Duration, until: Option<Duration>) {
        let Some(track) = self.tracks.get_mut(&object) else { return };
        let mut alarm = until.unwrap_or(track.resume_at);
        if object.is_dynamic() && track.flight.end > now {
            alarm = alarm.min(now + STREAMER_PERIOD);
        }
        // Never in this same tick.
        self.schedule.set_alarm(object, track, alarm.max(now + 2 * SLACK));
    }

    fn find_viewers(&mut self, object: Object, now: Duration, host: &mut dyn Host) {
        let Some(track) = self.tracks.get_mut(&object).filter(|_| object.is_streamed()) else {
            return;
        };
        let viewers =
            self.budget.players().iter().filter(|&it| host.has_streamed_in(it, object)).collect();
        let Audience::Only(before) = track.audience else { return };
        let since = now.saturating_sub(STREAMER_PERIOD).max(track.flight.start);
        if before.and(&viewers) != viewers && track.miss(since) {
            self.schedule.add_chore(object, track);
        }
        Self::rewish(&mut self.budget, track, Audience::Only(viewers), track.wish);
    }

    fn do_chores(&mut self, movers: &Movers, host: &mut dyn Host) {
        while let Some(&object) = self.schedule.chores.front() {
            if let Some(track) = self.tracks.get_mut(&object) {
                let is_needed =
                    track.straggler.is_some() && track.ticket.is_none() && !track.is_settling;
                if is_needed && !self.budget.pressure(&track.audience).has_spare {
                    self.schedule.chores.rotate_left(1);
                    return;
                }
                track.has_chore = false;
                if is_needed {
                    track.interrupt(movers.clock(), false);
                    self.join_line(object, None);
                    self.try_to_serve(object, movers, host);
                }
            }
            self.schedule.chores.pop_front();
        }
    }

    /// Says whether the object has left the line.
    fn try_to_serve(&mut self, object: Object, movers: &Movers, host: &mut dyn Host) -> bool {
        if self.tracks.get(&object).is_none_or(|track| self.budget.is_held_up(&track.audience)) {
            return false;
        }
        self.find_viewers(object, movers.clock(), host);
        let (track, each) = (&self.tracks[&object], 1 + u32::from(object.is_dynamic()));
        let audience = track.audience;
        if !self.budget.admit(&audience, each * self.company(track, movers)) {
            return false;
        }
        if host.exists(object) {
            self.serve(object, self.budget.pressure(&audience), movers, host);
        } else {
            self.end_track(object);
            self.news.push(News::Gone(object));
        }
        true
    }

    fn serve(&mut self, object: Object, pressure: Pressure, movers: &Movers, host: &mut dyn Host) {
        let now = movers.clock();
        // A move starts from Streamer's own idea of the position, which only a read brings up to date.
        if object.is_dynamic() && self.streamer_refreshed != Some(now) && host.is_moving(object) {
            host.position(object);
            self.streamer_refreshed = Some(now);
        }
        let leader = self.tracks.get(&object).and_then(|track| track.beat_leader(movers));
        let beat = leader
            .filter(|_| object.is_moved_by_legs())
            .map(|it| self.beat_for(it, pressure, movers));
        let Some(track) = self.tracks.get_mut(&object) else { return };
        track.ticket = None;
        let goal = track.goal(movers);
        if std::mem::take(&mut track.was_held) && object.is_moved_by_legs() {
            self.meter.count_stretch(track.tolerance.measure(&track.flight.pose_at(now), &goal));
        }
        let Sent { served, messages, has_moved } = match object {
            Object::Camera(player) => camera::serve(player, track, pressure, movers, host),
            Object::Vehicle(_) | Object::Actor(_) => {
                teleport::serve(object, track, pressure, movers, host)
            }
            _ => {
                let mut wire = Wire::new(object, now, track, host);
                let served = match wire.track.course(movers) {
                    Some(course) => plan::play(&mut wire, course, pressure, beat),
                    None => plan::settle(&mut wire, goal, pressure),
                };
                Sent { served, messages: wire.messages, has_moved: wire.has_moved }
            }
        };

        self.budget.charge(&track.audience, messages);
        if has_moved {
            self.notes.record_leg(object, host.now() + track.flight.end.saturating_sub(now));
        }
        match served {
            Served::Until { alarm, natural, stretch } => {
                let wish = if has_moved { Wish::new(messages, natural) } else { Wish::NOTHING };
                Self::rewish(&mut self.budget, track, track.audience, wish);
                self.meter.count_stretch(stretch);
                // Streamer does not move an object that is attached to something.
                if let Source::Animator(handle) = track.source
                    && has_moved
                    && object.is_dynamic()
                    && !host.is_moving(object)
                {
                    self.end_track(object);
                    self.news.push(News::Refused(handle));
                }
                self.sleep(object, now, Some(alarm));
            }
            Served::ForGood => {
                let raw = track.server_has_angles.then_some(track.flight.to.rotation);
                let angles = Angles { spelling: goal.rotation, raw };
                self.notes.record_rest(object, angles, track.flight.end);
                self.end_track(object);
            }
        }
    }
}
