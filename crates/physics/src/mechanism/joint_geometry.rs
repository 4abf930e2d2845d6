//! What each row of a joint measures, and how that changes with the motion of its two sides.
//!
//! Each side carries a frame whose Z is the axis. A row that locks a rotation keeps an axis of one
//! frame perpendicular to an axis of the other.

use std::f64::consts::TAU;

use glam::{DMat3, DQuat, DVec3};

use crate::JointKind;
use crate::storage::JointData;
use crate::twist::Twist;

/// A value, and its rate for a unit of each side's motion.
pub(super) type Measure = (f64, [Twist; 2]);

/// A joint with its sides at given poses.
pub(crate) struct JointPose {
    kind: JointKind,
    /// From each centre of mass to the joint's point, and that point.
    pub arms: [DVec3; 2],
    pub points: [DVec3; 2],
    rotations: [DQuat; 2],
    pub frames: [DMat3; 2],
}

/// The numbers of rows that lock a translation and a rotation.
pub(super) fn lock_counts(kind: JointKind) -> [usize; 2] {
    match kind {
        JointKind::Hinge => [3, 2],
        JointKind::Slider => [2, 3],
        JointKind::Ball => [3, 0],
        JointKind::Weld => [3, 3],
    }
}

impl JointPose {
    #[inline]
    pub fn new(joint: &JointData, poses: [(DVec3, DQuat); 2]) -> Self {
        let arms = [0, 1].map(|side| poses[side].1 * joint.anchors[side]);
        let rotations = [0, 1].map(|side| poses[side].1 * joint.frames[side]);
        let points = [0, 1].map(|side| poses[side].0 + arms[side]);
        Self { kind: joint.kind, arms, points, rotations, frames: rotations.map(DMat3::from_quat) }
    }

    /// One of the rows that [`lock_counts`] counts, translations first.
    #[inline(always)]
    pub(super) fn lock(&self, row: usize) -> Measure {
        let ([first, last], [translations, _]) = (&self.frames, lock_counts(self.kind));
        let perpendicular =
            |of_last: DVec3, of_first: DVec3| about(of_last.dot(of_first), of_last.cross(of_first));
        match row.checked_sub(translations) {
            None if self.kind == JointKind::Slider => self.along(first.col(row), true),
            None => self.along(DVec3::AXES[row], false),
            Some(0) => perpendicular(last.z_axis, first.x_axis),
            Some(1) => perpendicular(last.z_axis, first.y_axis),
            Some(_) => perpendicular(last.x_axis, first.y_axis),
        }
    }

    /// The joint's position. A hinge's angle is the one within half a turn of `near`.
    #[inline]
    pub fn position(&self, near: f64) -> Measure {
        let [first, last] = &self.frames;
        match self.kind {
            JointKind::Hinge => {
                let angle = last.x_axis.dot(first.y_axis).atan2(last.x_axis.dot(first.x_axis));
                about(angle + ((near - angle) / TAU).round() * TAU, first.z_axis)
            }
            JointKind::Slider => self.along(first.z_axis, true),
            JointKind::Ball => {
                let normal = first.z_axis.cross(last.z_axis);
                about(
                    normal.length().atan2(first.z_axis.dot(last.z_axis)),
                    normal.normalize_or_zero(),
                )
            }
            JointKind::Weld => about(0.0, DVec3::ZERO),
        }
    }

    /// How far the last side has turned against the first, as an axis times an angle.
    pub fn rotation_vector(&self) -> DVec3 {
        let turn = self.rotations[1] * self.rotations[0].inverse();
        (if turn.w < 0.0 { -turn } else { turn }).to_scaled_axis()
    }

    /// The offset of the last side's point along `direction`, which may turn with the first side.
    #[inline(always)]
    fn along(&self, direction: DVec3, is_carried: bool) -> Measure {
        let offset = self.points[1] - self.points[0];
        let first_arm = if is_carried { self.arms[0] + offset } else { self.arms[0] };
        let at = |arm: DVec3| Twist { linear: direction, angular: arm.cross(direction) };
        (offset.dot(direction), [at(first_arm) * -1.0, at(self.arms[1])])
    }
}

#[inline(always)]
pub(super) fn about(value: f64, axis: DVec3) -> Measure {
    (value, [-axis, axis].map(|angular| Twist { linear: DVec3::ZERO, angular }))
}
