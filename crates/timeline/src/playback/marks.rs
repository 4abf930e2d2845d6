//! Marks order what happens at one instant. Node i begins at mark 2i and ends at mark 2i + 1.
//!
//! A place among the marks is the number of them on its earlier side, whichever way play goes.

use crate::Timeline;

pub fn count(timeline: &Timeline) -> u32 {
    2 * timeline.len() as u32
}

pub fn time(timeline: &Timeline, mark: u32) -> u64 {
    let entry = &timeline.entries()[mark as usize / 2];
    if mark.is_multiple_of(2) { entry.start } else { entry.end }
}

/// The place of a playhead that has crossed every mark up to and at `time`.
pub fn past(timeline: &Timeline, time: u64, backward: bool) -> u32 {
    let is_earlier = |mark_time: u64| mark_time < time || (mark_time == time && !backward);
    let entries = timeline.entries();
    let whole = entries.partition_point(|entry| is_earlier(entry.end));
    let inside = entries.get(whole).is_some_and(|entry| is_earlier(entry.start));
    2 * whole as u32 + u32::from(inside)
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
    if backward {
        past(timeline, timeline.length(), true) + 1
    } else {
        past(timeline, 0, false) - 1
    }
}
