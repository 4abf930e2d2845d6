//! Poses for a world with Y up.

use crate::support::*;
use glam::Affine3A;
use motile_timeline::Pose;
use proptest::prelude::*;

const MATRIX_ROUNDING: f32 = 1e-4;

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn it_is_the_whole_world_tipped_back_about_x(pose in any_pose(10.0, 900.0)) {
        let tip = Affine3A::from_rotation_x(-90_f32.to_radians());
        let (position, quaternion) = pose.to_y_up();
        let got = Affine3A::from_rotation_translation(quaternion, position);
        prop_assert!(got.abs_diff_eq(tip * matrix(pose) * tip.inverse(), MATRIX_ROUNDING));
    }

    #[test]
    fn there_and_back_is_the_same_pose(pose in any_pose(10.0, 900.0)) {
        let (position, quaternion) = pose.to_y_up();
        let back = Pose::from_y_up(position, quaternion);
        prop_assert!(matrix(back).abs_diff_eq(matrix(pose), MATRIX_ROUNDING));
    }
}
