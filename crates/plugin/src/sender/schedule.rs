//! Whose turn it is. Entries are not removed when plans change; they are checked when they come up.

use super::track::Track;
use crate::host::Object;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};
use std::time::Duration;

#[derive(Default)]
pub struct Schedule {
    alarms: BinaryHeap<Reverse<(Duration, Object)>>,
    /// Objects that are due, first come first served, each with its ticket.
    pub line: VecDeque<(u64, Object)>,
    /// Objects to put right for a newcomer, when there are messages to spare.
    pub chores: VecDeque<Object>,
    /// Whether the last round left anyone in line.
    pub is_backed_up: bool,
    tickets: u64,
}

impl Schedule {
    pub fn set_alarm(&mut self, object: Object, track: &mut Track, time: Duration) {
        track.alarm = Some(time);
        self.alarms.push(Reverse((time, object)));
    }

    pub fn next_alarm(
        &mut self,
        now: Duration,
        tracks: &FxHashMap<Object, Track>,
    ) -> Option<Object> {
        while let Some(&Reverse((time, object))) = self.alarms.peek().filter(|it| it.0.0 <= now) {
            self.alarms.pop();
            if tracks.get(&object).is_some_and(|track| track.alarm == Some(time)) {
                return Some(object);
            }
        }
        None
    }

    pub fn join_line(&mut self, object: Object, track: &mut Track) {
        self.tickets += 1;
        (track.alarm, track.ticket) = (None, Some(self.tickets));
        if std::mem::take(&mut track.is_owed_a_turn) {
            self.line.push_front((self.tickets, object));
        } else {
            self.line.push_back((self.tickets, object));
        }
    }

    pub fn add_chore(&mut self, object: Object, track: &mut Track) {
        if !std::mem::replace(&mut track.has_chore, true) {
            self.chores.push_back(object);
        }
    }

    /// Keeps the entries of changed plans from piling up, and makes room so that ticks need none.
    pub fn tidy(&mut self, tracks: &FxHashMap<Object, Track>) {
        let most = 2 * tracks.len() + 64;
        if self.alarms.len() > most {
            let live =
                tracks.iter().filter_map(|(&object, track)| Some(Reverse((track.alarm?, object))));
            self.alarms.clear();
            self.alarms.extend(live);
        }
        if self.line.len() > most {
            self.line.retain(|(ticket, object)| {
                tracks.get(object).is_some_and(|it| it.ticket == Some(*ticket))
            });
        }
        if self.chores.len() > most {
            self.chores.clear();
            self.chores.extend(
                tracks.iter().filter(|(_, track)| track.has_chore).map(|(object, _)| object),
            );
        }
        self.alarms.reserve((most + tracks.len()).saturating_sub(self.alarms.len()));
        self.line.reserve((most + tracks.len()).saturating_sub(self.line.len()));
    }
}
