//! Tests of joints and strings that scripts make.

use crate::mock::{Cell, MockScript, MockServer};
use crate::support::*;
use glam::Vec3;

fn joint_position(script: &MockScript, joint: Cell) -> f32 {
    f32::from_bits(call!(script, OA_JointGetPosition(joint)) as u32)
}

#[test]
fn a_motor_opens_a_door_to_its_limit() {
    let (server, script) = MockServer::start();
    server.add_established_player();
    let world = floor_world(&script);
    let door = add_box(&script, world, above(0.5, 0.0, 1.1), Vec3::new(1.0, 0.1, 2.0), 20.0);
    let id = show(&script, door, false).0;
    assert_fails!(
        script,
        OA_WorldAddHinge(world, door, 0, 0, 0, 0, 0, 0, 1.0, 10.0, 90.0, 0),
        INVALID_PARAMETER
    );
    let hinge = ok!(
        script,
        OA_WorldAddHinge(world, door, 0, 0.0, 0.0, GROUND, 0.0, 0.0, 1.0, 0.0, 90.0, 0.0)
    );
    ok!(script, OA_JointSetMotor(hinge, 30.0, 5000.0));
    for _ in 0..2 {
        server.run_ms(2000);
        assert!(
            (joint_position(&script, hinge) - 60.0).abs() < 0.5,
            "{}",
            joint_position(&script, hinge)
        );
        server.run_ms(2000);
        assert!((joint_position(&script, hinge) - 90.0).abs() < 0.1);
        assert_near(seen_position(id), above(0.0, 0.5, 1.1), 0.005);
        ok!(script, OA_WorldReset(world));
    }

    ok!(script, OA_JointDestroy(hinge));
    assert_fails!(script, OA_JointSetMotor(hinge, 1.0, 0.0), INVALID_HANDLE);
    server.run_ms(1000);
    assert_near(position(&script, door), above(0.5, 0.0, 1.0), 0.005);
}

#[test]
fn a_slider_lifts_only_what_its_motor_is_strong_enough_for() {
    let (server, script) = MockServer::start();
    let world = floor_world(&script);
    let load = add_box(&script, world, above(0.0, 0.0, 5.0), Vec3::ONE, 10.0);
    let slider = ok!(script, OA_WorldAddSlider(world, load, 0, 0.0, 0.0, 1.0, -2.0, 3.0, 0.0));
    ok!(script, OA_JointSetMotor(slider, 1.0, 88.1));
    server.run_ms(1000);
    assert!(
        (joint_position(&script, slider) + 0.5).abs() < 0.01,
        "{}",
        joint_position(&script, slider)
    );
    ok!(script, OA_JointSetMotor(slider, 1.0, 0.0));
    server.run_ms(1000);
    assert!((joint_position(&script, slider) - 0.5).abs() < 0.02);
    ok!(script, OA_JointStopMotor(slider));
    server.run_ms(3000);
    assert_near(position(&script, load), above(0.0, 0.0, 3.0), 0.005);
}

#[test]
fn a_ball_joint_keeps_to_its_cone_and_a_weld_breaks_at_its_strength() {
    let (server, script) = MockServer::start();
    let world = floor_world(&script);
    let bob = add_ball(&script, world, above(0.0, 0.0, 3.0));
    ok!(
        script,
        OA_WorldAddBallJoint(world, bob, 0, 0.0, 0.0, GROUND + 5.0, 0.0, 0.0, 1.0, 30.0, 0.0)
    );
    set_velocity(&script, bob, [6.0, 0.0, 0.0]);
    let swings = (0..200).map(|_| (server.run_ms(5), position(&script, bob).x).1);
    assert!((swings.fold(0.0, f32::max) - 1.0).abs() < 0.02);

    let wall = add_box(&script, world, above(9.0, 0.0, 3.0), Vec3::ONE, 0.0);
    let [(held, _), (fallen, weak)] = [(1.0, 11.0), (-1.0, 9.0)].map(|(y, strength)| {
        let shelf = add_crate(&script, world, above(9.0, 1.1 * y, 3.0));
        (shelf, ok!(script, OA_WorldAddWeld(world, shelf, wall, strength)))
    });
    ok!(script, OA_JointSetData(weak, 7));
    server.run_ms(2000);
    assert_eq!(take_calls(&script, "OnOAJointBreak"), [(weak, 0, 0.0)]);
    assert_eq!(call!(script, OA_JointGetData(weak)), 7);
    assert!(
        (position(&script, held).z - GROUND - 3.0).abs() < 0.002
            && position(&script, fallen).z < GROUND + 1.0
    );
    ok!(script, OA_BodyDestroy(wall));
    assert_fails!(script, OA_JointGetData(weak), INVALID_HANDLE);
}

#[test]
fn a_rope_with_no_stiffness_does_not_stretch_and_can_be_destroyed() {
    let (server, script) = MockServer::start();
    let world = floor_world(&script);
    let hook =
        ok!(script, OA_WorldAddBody(world, 0.0, 0.0, GROUND + 9.0, 0.0, 0.0, 0.0, -1.0, -1.0));
    let load = add_box(&script, world, above(0.0, 0.0, 5.0), Vec3::ONE, 1000.0);
    let rope = ok!(script, OA_WorldAddRope(world, hook, load, 0.0, 20.0, 0.0, 0.0));
    let animator = empty_animator(&script);
    ok!(script, OA_TieToLink(animator, rope));
    server.run_ms(2000);
    assert_near(position(&script, load), above(0.0, 0.0, 5.0), 0.001);
    assert_eq!(take_calls(&script, "OnOARest"), [(load, 0, 0.0)]);
    ok!(script, OA_LinkDestroy(rope));
    server.run_ms(500);
    assert_near(velocity(&script, load), Vec3::Z * -4.905, 0.001);
    assert_near(get_pose(&script, animator).position, Vec3::ZERO, 0.001);
}

#[test]
fn a_joint_of_a_scene_file_can_be_found_and_driven() {
    let text = "object { id { wheel } box { 1 1 1 } } joint { id { axle } type { hinge } connect { wheel } }";
    let _folder = use_scriptfiles(&[("wheel.scene", text)]);
    let (server, script) = MockServer::start();
    let world = ok!(script, OA_WorldLoad("wheel.scene", 5.0, 0.0, 0.0));
    let axle = ok!(script, OA_WorldFindJoint(world, "axle"));
    ok!(script, OA_WorldStart(world));
    ok!(script, OA_JointSetMotor(axle, 200.0, 0.0));
    server.run_ms(2000);
    assert!((joint_position(&script, axle) - 400.0).abs() < 2.0);
}
