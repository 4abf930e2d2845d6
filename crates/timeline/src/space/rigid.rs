//! A turn and then a shift: how a rigid body has moved.

use super::angles::turn;
use super::{Exact, spell};
use glam::{DQuat, DVec2, DVec3};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rigid {
    pub turn: DQuat,
    pub shift: DVec3,
}

impl Rigid {
    /// The movement that takes one pose to the other.
    pub fn between(from: &Exact, to: &Exact) -> Self {
        let turn = if from.angles == to.angles {
            DQuat::IDENTITY
        } else if from.angles.truncate() == to.angles.truncate() {
            turn(DVec3::Z, to.angles.z - from.angles.z)
        } else {
            to.quaternion() * from.quaternion().inverse()
        };
        Self::taking(from.position, to.position, turn)
    }

    /// The movement with this turn that takes one point to the other.
    pub fn taking(from: DVec3, to: DVec3, turn: DQuat) -> Self {
        Self { turn, shift: to - turn * from }
    }

    pub fn point(&self, point: DVec3) -> DVec3 {
        self.turn * point + self.shift
    }

    /// The new angles are spelled near the old ones plus `hint`.
    pub fn apply(&self, pose: &Exact, hint: DVec3) -> Exact {
        let angles = if self.turn == DQuat::IDENTITY {
            pose.angles
        } else if hint.truncate() == DVec2::ZERO && self.turn == turn(DVec3::Z, hint.z) {
            // About the axis of the outermost angle, that angle just grows.
            pose.angles + hint
        } else {
            spell(self.turn * pose.quaternion(), pose.angles + hint)
        };
        Exact {
            position: self.point(pose.position),
            angles,
            focus: pose.focus.map(|focus| self.point(focus)),
        }
    }

    /// This movement made `count` times over, as a screw. Along the axis the shifts add up. Across
    /// it they are chords of a circle, whose sum is sin(nθ/2) / sin(θ/2) times one of them, turned
    /// by (n − 1)θ/2.
    pub fn repeated(&self, count: f64) -> Self {
        let turn = if self.turn.w < 0.0 { -self.turn } else { self.turn };
        let Some(axis) = turn.xyz().try_normalize() else {
            return Self { turn: DQuat::IDENTITY, shift: self.shift * count };
        };
        let half = turn.xyz().length().atan2(turn.w);
        let along = self.shift.project_onto_normalized(axis);
        let across = DQuat::from_axis_angle(axis, (count - 1.0) * half) * (self.shift - along);
        Self {
            turn: DQuat::from_axis_angle(axis, 2.0 * count * half),
            shift: along * count + across * ((count * half).sin() / half.sin()),
        }
    }
}
