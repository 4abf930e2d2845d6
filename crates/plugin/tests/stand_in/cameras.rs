//! Cameras, vehicles and actors.

use crate::host::{Cell, Id, Server, ms, world};
use crate::rig::assert_rests_at;
use crate::support::*;
use glam::Vec3;
use motile_timeline::Pose;

fn camera_view() -> [Vec3; 2] {
    world(|world| world.players[&0].camera_at(world.now).unwrap())
}

fn camera_messages() -> usize {
    world(|world| world.players[&0].camera_messages)
}

#[test]
fn a_camera_orbits_its_point_in_few_legs() {
    let (server, script) = Server::start();
    let player = server.add_settled_player() as Cell;
    let camera = ok!(script, OA_CreateCamera(player, 30.0, 0.0, 20.0));
    ok!(script, OA_LookAt(camera, 0.0, 0.0, 5.0, 0, 0));
    ok!(script, OA_Orbit(camera, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 360.0, 36_000, 0));
    ok!(script, OA_Together(camera, 18_000));
    ok!(script, OA_LookAt(camera, 0.0, 0.0, 23.0, 18_000, 0));
    ok!(script, OA_Play(camera));
    for tick in 1..=7200_u16 {
        server.tick(ms(5));
        let (sin, cos) = (f32::from(tick) / 20.0).to_radians().sin_cos();
        let (eye, aim) = (
            Vec3::new(30.0 * cos, 30.0 * sin, 20.0),
            Vec3::Z * (f32::from(tick) / 200.0 - 13.0).max(5.0),
        );
        let [seen_eye, seen_aim] = camera_view();
        // The tolerance, and a tick at 5.2 m/s.
        assert!(seen_eye.distance(eye) < 0.02 + 0.0262, "{seen_eye} at {tick}");
        assert!((seen_aim - seen_eye).angle_between(aim - eye).to_degrees() < 1.0);
    }
    server.run(50);
    assert!(camera_view()[0].distance(Vec3::new(30.0, 0.0, 20.0)) < 1e-5);
    // A chord of angle θ strays by r·θ²/8, so a turn takes 86 legs or more, of two messages.
    assert!((172..220).contains(&camera_messages()), "{}", camera_messages());
}

#[test]
fn a_camera_pauses_rides_a_group_and_is_given_back() {
    let (server, script) = Server::start();
    let player = server.add_settled_player() as Cell;
    let (lift, camera) = (riser(&script), ok!(script, OA_CreateCamera(player, 1.0, 0.0, 0.0)));
    server.run(100);
    assert_eq!(camera_messages(), 0);
    ok!(script, OA_Attach(camera, lift));
    ok!(script, OA_Play(lift));
    server.run(1000);
    ok!(script, OA_Pause(lift));
    server.run(1000);
    assert_eq!(camera_view(), [Vec3::new(1.0, 0.0, 1.0), Vec3::new(1.0, 10.0, 1.0)]);

    // Also while it stands still, when the plugin has nothing to send it.
    ok!(script, SetCameraBehindPlayer(player));
    ok!(script, OA_Resume(lift));
    server.run(5000);
    assert!(world(|world| world.players[&0].camera_at(world.now).is_none()));
}

#[test]
fn a_camera_stops_when_it_is_given_back_or_its_player_leaves() {
    let (server, script) = Server::start();
    let player = server.add_settled_player() as Cell;
    refused!(script, OA_CreateCamera(player + 1, 0.0, 0.0, 0.0), OBJECT_NOT_FOUND);
    let camera = ok!(script, OA_CreateCamera(player, 0.0, 0.0, 0.0));
    ok!(script, OA_MoveBy(camera, 9.0, 0.0, 0.0, 4000, 15));
    ok!(script, OA_Play(camera));
    server.run(1000);
    ok!(script, SetCameraBehindPlayer(player));
    server.run(1000);
    assert!(world(|world| world.players[&0].camera_at(world.now).is_none()));
    assert_eq!(script.take_heard(), "Start NodeStart(0) Stop");

    ok!(script, OA_Play(camera));
    server.run(1000);
    world(|world| world.disconnect(0));
    server.run(100);
    world(|world| world.connect());
    server.run(1000);
    assert_eq!((camera_messages(), script.take_heard().as_str()), (0, "Start NodeStart(0) Stop"));
}

#[test]
fn vehicles_and_actors_follow_in_small_jumps_and_end_exactly() {
    for (kind, id) in [("Vehicle", Id::Vehicle(1)), ("Actor", Id::Actor(1))] {
        let (server, script) = Server::start();
        let (near, far) = (server.add_settled_player(), server.add_settled_player());
        let number = script.call(
            &format!("Create{kind}"),
            &[&[411][..], &crate::rig::floats(&[0.0, 0.0, 3.0, 90.0])].concat(),
        );
        world(|world| world.stream_in(near, id));
        let animator = script.call(&format!("OA_Create{kind}"), &[number]);
        ok!(script, OA_TransformBy(animator, 6.0, 0.0, 0.0, 0.0, 0.0, -180.0, 3000, 0));
        ok!(script, OA_Wait(animator, 9000));
        ok!(script, OA_Play(animator));
        for tick in 1..600_u16 {
            server.tick(ms(5));
            let behind = f32::from(tick) / 100.0
                - world(|world| world.players[&near].sees(id, world.now).0.x);
            assert!((-1e-4..0.0601).contains(&behind), "{behind} m, where 30 ms are 0.06");
        }
        server.run(5000);
        assert_rests_at(id, Pose::new([6.0, 0.0, 3.0], [0.0, 0.0, 270.0]));
        let counts = world(|world| [near, far].map(|player| world.players[&player].received.len()));
        assert!((190..=202).contains(&counts[0]) && counts[1] == 0, "{counts:?}");

        script.call(&format!("Destroy{kind}"), &[number]);
        script.call(&format!("Create{kind}"), &[411, 0, 0, 0, 0]);
        refused!(script, OA_Play(animator), OBJECT_NOT_FOUND);
    }
}

#[test]
fn many_vehicles_keep_to_the_budget() {
    let (server, script) = Server::start();
    let player = server.add_settled_player();
    for _ in 0..200 {
        let number = ok!(script, CreateVehicle(411, 0.0, 0.0, 3.0, 0.0));
        world(|world| world.stream_in(player, Id::Vehicle(number)));
        let animator = ok!(script, OA_CreateVehicle(number));
        ok!(script, OA_TransformBy(animator, 20.0, 0.0, 0.0, 0.0, 0.0, 720.0, 10_000, 0));
        ok!(script, OA_Play(animator));
    }
    server.run(5000);
    world(|world| {
        assert!((1000..=1500).contains(&world.players[&player].busiest_second(ms(0), world.now)));
        // 400 messages a round, at 1,176 a second, leave each 0.34 s old at 2 m/s.
        assert!(world.objects.values().all(|it| it.pose.position.x > 9.0));
    });
}
