//! Keeps a quick drag from being lost in a slow frame.
//!
//! egui judges the pointer by its state at the end of a frame. If a press, a move and a release all
//! fall in one, as they may with a software driver, it sees no drag at all.

use eframe::egui::Event;

/// Input that waits for a later frame.
#[derive(Default)]
pub struct Backlog(Vec<Event>);

impl Backlog {
    /// Leaves in `events` what this frame is to have: a button's change never shares a frame with
    /// another, or with a move. It says whether any are held back.
    pub fn deal(&mut self, events: &mut Vec<Event>) -> bool {
        self.0.append(events);
        let is_button = |event: &Event| matches!(event, Event::PointerButton { .. });
        let is_move = |event: &Event| matches!(event, Event::PointerMoved(_));
        let count = match self.0.iter().position(is_button) {
            Some(button) if self.0[..button].iter().any(is_move) => button,
            Some(button) => button + 1,
            None => self.0.len(),
        };
        events.extend(self.0.drain(..count));
        !self.0.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use eframe::egui::{Modifiers, PointerButton, Pos2};

    #[test]
    fn a_whole_drag_is_spread_over_frames_in_its_order() {
        let (pos, button, modifiers) = (Pos2::ZERO, PointerButton::Primary, Modifiers::NONE);
        let [down, up] =
            [true, false].map(|pressed| Event::PointerButton { pos, button, pressed, modifiers });
        let (moved, typed) = (Event::PointerMoved(pos), Event::Text("a".into()));
        let frames =
            [vec![moved.clone()], vec![down], vec![moved.clone(), moved], vec![up], vec![typed]];

        let (mut backlog, mut events) = (Backlog::default(), frames.concat());
        for (index, frame) in frames.iter().enumerate() {
            assert_eq!(backlog.deal(&mut events), index < 4);
            assert_eq!(&std::mem::take(&mut events), frame);
        }
    }
}
