//! Marks order what happens at one instant. Each node has one at its start and one at its end, and
//! they are counted in order of time.
//!
//! A place among the marks is the number of them on its earlier side, whichever way play goes.

use crate::Timeline;

/// A flag on a place: it is inside an event node, whose name has yet to be given.
pub const NAME_DUE: u32 = 1 << 31;

pub fn count(timeline: &Timeline) -> u32 {
    2 * timeline.len() as u32
}

pub fn time(timeline: &Timeline, mark: u32) -> u64 {
    let (node, is_end) = timeline.mark(mark);
    let entry = &timeline.entries()[node];
    if is_end { entry.end } else { entry.start }
}

/// The mark that lies ahead of a place, or `None` at the end of the pass.
pub fn ahead(timeline: &Timeline, place: u32, backward: bool) -> Option<u32> {
    if backward { place.checked_sub(1) } else { (place < count(timeline)).then_some(place) }
}

/// The place of a playhead that has crossed every mark up to and at `at`.
pub fn past(timeline: &Timeline, at: u64, backward: bool) -> u32 {
    let (mut low, mut high) = (0, count(timeline));
    while low < high {
        let middle = low.midpoint(high);
        let time = time(timeline, middle);
        if time < at || (time == at && !backward) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    low
}

/// The place at which a pass begins.
pub fn first(timeline: &Timeline, backward: bool) -> u32 {
    if backward { count(timeline) } else { 0 }
}

/// The place of a playhead put at `time`. What is at that very instant counts as crossed, as it
/// does in the pose, except at the start of a pass.
pub fn landing(timeline: &Timeline, time: u64, backward: bool) -> u32 {
    let pass_start = if backward { timeline.length() } else { 0 };
    if time == pass_start { first(timeline, backward) } else { past(timeline, time, backward) }
}

/// The place at which a pass begins after a ping-pong's turn: beyond the nodes at the turn that
/// take no time, since the pass before has just crossed them.
pub fn after_turn(timeline: &Timeline, backward: bool) -> u32 {
    let takes_time = |mark: &u32| {
        let entry = &timeline.entries()[timeline.mark(*mark).0];
        entry.start < entry.end
    };
    if backward {
        let place = past(timeline, timeline.length(), true);
        place + (place..count(timeline)).take_while(takes_time).count() as u32
    } else {
        let place = past(timeline, 0, false);
        place - (0..place).rev().take_while(takes_time).count() as u32
    }
}
