//! Everything that players are sent: constant-speed legs, within a budget of messages.
//!
//! An object that needs attention has a [`Track`]. It sleeps until its leg ends, waits in line for
//! the budget, and is then served: `plan` picks the next leg, and `wire` puts it into messages.
//! Cameras, and the vehicles and actors that must be teleported, have simpler plans of their own.

mod beat;
mod budget;
mod camera;
mod demand;
mod fitter;
mod meter;
mod notes;
mod plan;
mod players;
mod schedule;
mod serve;
mod spelling;
mod teleport;
mod track;
mod wire;

pub use budget::LEAST_BUDGET;
pub use meter::Readings;

use crate::host::{Host, Object, Sighting};
use crate::movers::Movers;
use beat::Beat;
use budget::Budget;
use meter::Meter;
use motile_timeline::{Handle, Pose, Tolerance};
use notes::Notes;
use players::{Roster, Turnover};
use rustc_hash::FxHashMap;
use schedule::Schedule;
use std::time::Duration;
use track::{Source, Track};

/// What a call did to an animator.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// It began to play. This waits for the tick, as more calls often follow.
    Start,
    /// Its pose may have jumped.
    Jump,
    /// It goes on differently from this pose, or not at all.
    Course,
    /// Only what comes later may differ.
    Future,
}

/// What sending found out.
pub enum News {
    Gone(Object),
    Left(usize),
    /// The server will not move this animator's target.
    Refused(Handle),
}

#[derive(Default)]
pub struct Sender {
    tracks: FxHashMap<Object, Track>,
    /// The object that each animator last drove.
    driven: FxHashMap<Handle, Object>,
    /// By the animator that leads them.
    beats: FxHashMap<Handle, Beat>,
    schedule: Schedule,
    roster: Roster,
    budget: Budget,
    notes: Notes,
    meter: Meter,
    news: Vec<News>,
    /// The clock at which Streamer last brought its positions up to date for us.
    streamer_refreshed: Option<Duration>,
}

impl Sender {
    /// The animator that the object is following, if players are still to be told of it.
    pub fn driver(&self, object: Object) -> Option<Handle> {
        match self.tracks.get(&object)?.source {
            Source::Animator(handle) => Some(handle),
            Source::Rest(_) => None,
        }
    }

    /// Where the object is meant to be now, in the angles that scripts know it by.
    pub fn present_pose(&self, object: Object, movers: &Movers, host: &mut dyn Host) -> Pose {
        match self.tracks.get(&object) {
            Some(track) => track.goal(movers),
            None => Pose::new(host.position(object), self.notes.angles(object, host).spelling),
        }
    }

    /// Has the object follow an animator that was just changed. It waits for the next round.
    pub fn follow(
        &mut self,
        object: Object,
        handle: Handle,
        tolerance: Tolerance,
        change: Change,
        movers: &Movers,
        host: &mut dyn Host,
    ) {
        // A new track reads the object's pose.
        if !self.tracks.contains_key(&object) && !host.exists(object) {
            return self.news.push(News::Gone(object));
        }
        let source = Source::Animator(handle);
        let track = self.tracks.entry(object).or_insert_with(|| {
            let angles = self.notes.angles(object, host);
            let pose = Pose::new(host.position(object), angles.raw.unwrap_or(angles.spelling));
            self.notes.reserve(object, angles);
            let mut track = Track::new(object, source, pose, angles.raw.is_some());
            if object.is_moved_by_legs() {
                track.flight.end = self.notes.landing(object);
            }
            track
        });
        self.driven.insert(handle, object);
        if change == Change::Future && track.leg_still_holds(movers) {
            return;
        }
        (track.source, track.tolerance) = (source, tolerance);
        track.interrupt(movers.clock(), matches!(change, Change::Start | Change::Jump));
        if let Some(player) = object.owner() {
            // It may have connected since the last look.
            self.look_at(player, movers.clock(), host);
        }
        self.line_up(object);
    }

    /// For an animator that is about to go. Its object halts where it has it, if it was driving.
    pub fn release(&mut self, handle: Handle, movers: &Movers) {
        self.beats.remove(&handle);
        let Some(object) = self.driven.remove(&handle) else { return };
        if let Some(track) =
            self.tracks.get_mut(&object).filter(|it| it.source == Source::Animator(handle))
        {
            track.source = Source::Rest(track.goal(movers));
            self.line_up(object);
        }
    }

    /// Drops all that is known of an object which no longer exists.
    pub fn forget(&mut self, object: Object) {
        self.end_track(object);
        self.notes.remove(object);
    }

    pub fn note(&mut self, object: Object, sighting: Sighting) {
        self.notes.record(object, sighting);
        // A script that takes over an object at rest must not have a late correction undo that.
        if matches!(sighting, Sighting::Moved { .. })
            && self.tracks.get(&object).is_some_and(|track| track.is_settling)
        {
            self.end_track(object);
        }
    }

    pub fn is_own_move(&self, object: Object, host: &mut dyn Host) -> bool {
        self.notes.is_own_move(object, host)
    }

    pub fn set_budget(&mut self, messages_a_second: u32) {
        self.budget.set_limit(messages_a_second);
    }

    pub fn readings(&self) -> Readings {
        self.meter.readings()
    }

    pub fn next_news(&mut self) -> Option<News> {
        self.news.pop()
    }

    pub fn watch_players(&mut self, now: Duration, host: &mut dyn Host) {
        for player in self.roster.next_slots(host) {
            self.look_at(player, now, host);
        }
    }

    pub fn count_tick(&mut self, spent: Duration, host: &mut dyn Host) {
        self.meter.count_tick(spent, &mut self.budget, host);
    }

    fn look_at(&mut self, player: usize, now: Duration, host: &mut dyn Host) {
        match self.roster.look_at(player, host) {
            Some(Turnover::Joined) => {
                self.budget.open(player, host.now());
                // The server sends a newcomer its objects at once, but their moves a second later.
                let since = now.saturating_sub(self.roster.longest_unseen());
                for (&object, track) in &mut self.tracks {
                    if matches!(object, Object::Global(_)) && track.miss(since) {
                        self.schedule.add_chore(object, track);
                    }
                }
            }
            Some(Turnover::Left) => {
                self.budget.close(player);
                self.notes.remove_all_of(player);
                self.news.push(News::Left(player));
            }
            None => {}
        }
    }
}
