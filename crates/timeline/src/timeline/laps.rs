//! Loops that go on from where the last pass ended.

use super::Timeline;
use crate::Pose;
use crate::node::{Action, Change};
use crate::space::{Exact, Rigid};
use glam::DVec3;

/// Whole turns are taken out twenty at a time. Below that an `f32` keeps a thousandth of a degree.
const LARGEST_TURN: f64 = 7200.0;

/// What a timeline's nodes say about how it repeats.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Habit {
    /// It has nodes that go by the object's axes or about a pivot, so each pass is the first one as
    /// seen from the pose in which it starts. If not, each adds the same six numbers.
    is_rigid: bool,
    /// It opens by jumping to a position, or to angles. Such a jump is no part of a pass's gain.
    sets_position: bool,
    sets_angles: bool,
    /// A path that it faces along leaves no turn to build up.
    faces_path: bool,
}

impl Habit {
    pub fn note(&mut self, action: &Action, end: u64) {
        match action {
            Action::MoveLocal(_) | Action::Turn { .. } => self.is_rigid = true,
            Action::Follow(path) => self.faces_path |= path.front.is_some(),
            Action::LookAt(_) => self.sets_angles |= end == 0,
            Action::Change { position, rotation } if end == 0 => {
                self.sets_position |= !matches!(position, Change::By(_));
                self.sets_angles |= !matches!(rotation, Change::By(_));
            }
            _ => {}
        }
    }
}

impl Timeline {
    /// A pose of the first pass, as it is in the pass that comes `laps` later.
    pub(crate) fn carried(&self, origin: &Pose, pose: Exact, laps: i64) -> Exact {
        if laps == 0 {
            return pose;
        }
        let (habit, laps) = (self.0.habit, laps as f64);
        let (opening, end) = (self.exact(origin, 0), self.exact(origin, self.length()));
        let mut start = Exact::from(*origin);
        if habit.sets_position {
            start.position = opening.position;
        }
        if habit.sets_angles || habit.faces_path {
            start.angles = if habit.faces_path { end.angles } else { opening.angles };
        }
        let turn: DVec3 = (end.angles - start.angles) * laps % LARGEST_TURN;
        if habit.is_rigid {
            return Rigid::between(&start, &end).repeated(laps).apply(&pose, turn);
        }
        let position = pose.position + (end.position - start.position) * laps;
        let mut pose = Exact { position, angles: pose.angles + turn, ..pose };
        pose.face_focus();
        pose
    }
}
