//! Events from steps that have run ahead of the time shown.

use std::time::Duration;

use super::Span;
use crate::laws::Onset;
use crate::{Event, EventKind, ObjectId, Part};

#[derive(Clone, Debug)]
pub(crate) struct Queue {
    events: Vec<Event>,
    pub least_hit_speed: f64,
}

impl Default for Queue {
    fn default() -> Self {
        Self { events: Vec::new(), least_hit_speed: f64::INFINITY }
    }
}

impl Queue {
    pub fn push(&mut self, time: Duration, kind: EventKind) {
        self.events.push(Event { time, kind });
    }

    pub fn hit(
        &mut self,
        span: Span,
        Onset { early, speed }: Onset,
        object: ObjectId,
        partner: Part,
    ) {
        if speed > self.least_hit_speed {
            self.push(span.before_end(early), EventKind::Hit { object, partner, speed });
        }
    }

    /// For a step that is cut short at `now`: drops the later events that are undone with it, and
    /// brings the others forward.
    pub fn cut(&mut self, now: Duration) {
        let undone = |kind| matches!(kind, EventKind::Break(_) | EventKind::Hit { .. });
        self.events.retain(|event| event.time <= now || !undone(event.kind));
        self.events.iter_mut().for_each(|event| event.time = event.time.min(now));
    }

    /// Moves the events that are due at `now` to `due`.
    pub fn release(&mut self, now: Duration, due: &mut Vec<Event>) {
        // Stable, so that events at one time keep their order however they are batched.
        if !self.events.is_sorted_by_key(|event| event.time) {
            self.events.sort_by_key(|event| event.time);
        }
        let count = self.events.partition_point(|event| event.time <= now);
        due.extend(self.events.drain(..count));
    }
}
