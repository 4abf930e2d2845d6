//! The search for the next corner: the first time, in the direction of play, at which a smooth
//! piece of the motion has ended.

use super::{Entry, ease_back::Piece};

/// Where a corner lies at a share of a node's way, the easing is taken not to pass it and come back
/// within one of so many parts of the time until the next.
pub const SEARCH_PARTS: u32 = 32;

pub struct Nearest {
    pub time: u64,
    pub backward: bool,
    best: Option<u64>,
}

impl Nearest {
    pub fn new(time: u64, backward: bool) -> Self {
        Self { time, backward, best: None }
    }

    pub fn add(&mut self, corner: u64) {
        let is_ahead = if self.backward { corner < self.time } else { corner > self.time };
        let distance = |corner: u64| corner.abs_diff(self.time);
        if is_ahead && self.best.is_none_or(|best| distance(corner) < distance(best)) {
            self.best = Some(corner);
        }
    }

    /// A node holds its own start, so going back a jump shows one nanosecond later.
    pub fn add_boundary(&mut self, time: u64) {
        self.add(time.saturating_sub(self.backward.into()));
    }

    /// With the piece of it that the time is in, if that is not eased as it is written.
    pub fn add_entry(&mut self, entry: &Entry, piece: Option<Piece>) {
        self.add_boundary(entry.start);
        self.add_boundary(entry.end);
        if let Some(piece) = piece {
            piece.corners_near(self.time).for_each(|corner| self.add(corner));
        } else if (entry.start..entry.end).contains(&self.time) {
            entry.span().corners_near(self.time, self.backward).for_each(|corner| self.add(corner));
        }
    }

    /// With none ahead, it is the end of the pass.
    pub fn found(&self) -> u64 {
        self.best.unwrap_or(if self.backward { 0 } else { self.time })
    }
}
