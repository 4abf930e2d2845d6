use crate::support::*;
use motile_timeline::{Easing, Motion, Node, Pose, State, Vec3};
use proptest::prelude::*;
use std::time::Duration;

#[test]
fn it_is_the_cubic_that_starts_at_the_old_velocity_and_ends_at_rest() {
    let climb =
        Node::transform_by(Pose::new([0.0, 0.0, 8.0], [0.0, 0.0, 120.0]), ms(4000), Easing::Linear);
    let mut called = Solo::playing([climb.clone()]);
    called.tick(1000);
    called.pool.retarget(called.it, [0.0; 3], None, ms(2000)).unwrap();
    let written =
        Solo::playing([climb, Node::retarget([0.0; 3], None, ms(2000)).with_previous(ms(1000))]);
    for solo in [called, written] {
        for tenths in 0..=20 {
            // z(0) = 2, z'(0) = 2 and z(2) = z'(2) = 0. The turn's rate falls as 30·(1 − t/2)².
            let t = tenths as f32 / 10.0;
            let z = 2.0 + 2.0 * t - 3.5 * t * t + t * t * t;
            let angle = 50.0 - 20.0 * (1.0 - t / 2.0).powi(3);
            let pose = solo.pool.get(solo.it).unwrap().pose_at(ms(1000 + 100 * tenths));
            assert_near(pose, Pose::new([0.0, 0.0, z], [0.0, 0.0, angle]));
        }
    }
}

#[test]
fn on_the_spot_its_speed_is_in_degrees() {
    let turn = Node::retarget(Vec3::ZERO, Some(Vec3::Z * 270.0), Duration::ZERO).at_speed(45.0);
    assert_eq!(timeline([turn]).duration(), ms(2000));
}

#[test]
fn it_can_be_reversed_and_a_bad_target_changes_nothing() {
    let mut solo = Solo::playing([rise(4000)]);
    solo.pool.set_looping(solo.it, true).unwrap();
    solo.tick(1000);
    assert!(solo.pool.retarget(solo.it, Vec3::NAN, None, ms(1)).is_err());
    assert_eq!(solo.time(), ms(1000));
    solo.pool.retarget(solo.it, [0.0, 0.0, 9.0], Some(Vec3::Z * 350.0), ms(1000)).unwrap();
    solo.tick(5000);
    assert_eq!(
        solo.pool.get(solo.it).unwrap().pose(),
        Pose::new([0.0, 0.0, 9.0], [0.0, 0.0, -10.0])
    );
    solo.pool.reverse(solo.it).unwrap();
    solo.tick(5000);
    assert_eq!((solo.z(), solo.state()), (1.0, State::Idle));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn neither_position_nor_velocity_jumps(
        (first, axis) in (any_pose(10.0, 100.0), any_axis()),
        (speed, is_reversed) in (0.2..3.0, any::<bool>()),
        targets in prop::collection::vec((any_pose(10.0, 100.0), 1..300_u64), 1..5),
    ) {
        let mut solo = Solo::playing([Node::hinge(first.position, axis, 200.0, ms(9000), Easing::InOutSine)]);
        solo.pool.set_speed(solo.it, speed).unwrap();
        solo.tick(1000);
        if is_reversed {
            solo.pool.reverse(solo.it).unwrap();
        }
        for (target, millis) in targets {
            solo.tick(millis);
            let (now, instant) = (solo.pool.clock(), Duration::from_micros(10));
            let before = solo.pool.get(solo.it).unwrap();
            let (pose, velocity) = (before.pose(), (before.position_at(now) - before.position_at(now - instant)) * 1e5);
            solo.pool.retarget(solo.it, target.position, Some(target.rotation), ms(2000)).unwrap();
            let after = solo.pool.get(solo.it).unwrap();
            prop_assert_eq!(after.pose(), pose);
            let change = (after.position_at(now + instant) - after.position_at(now)) * 1e5 - velocity;
            // Up to 400 m/s² for 10 µs, and the nanosecond to which time is rounded.
            prop_assert!(change.length() < 0.004 + 1e-3 * velocity.length(), "{change} of {velocity}");
        }
    }
}
