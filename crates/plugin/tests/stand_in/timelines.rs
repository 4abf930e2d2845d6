//! Corners of the engine's rules, as a script meets them.

use crate::host::{Cell, Id, Script, Server, TICK};
use crate::rig::{assert_rests_at, floats, get_pose};
use crate::support::*;
use glam::Vec3;
use motile_timeline::Pose;

const PATH_FACE: Cell = 2;

fn add_path(script: &Script, animator: Cell, points: &[[f32; 3]], millis: Cell, flags: Cell) {
    let count = points.len() as Cell;
    let rows = (0..count).map(|row| 4 * count + 8 * row);
    let array = script.store(&Vec::from_iter(rows.chain(floats(points.as_flattened()))));
    ok!(script, OA_MovePath(animator, array, millis, 0, flags, 0.0, count));
}

#[test]
fn a_node_that_is_added_to_a_loop_that_carries_on_makes_no_jump() {
    let (server, script) = Server::start();
    server.add_settled_player();
    let animator = blank(&script);
    ok!(script, OA_MoveBy(animator, 1.0, 0.0, 0.0, 100, 0));
    ok!(script, OA_SetCarryOn(animator, 1));
    ok!(script, OA_SetLoop(animator, 1));
    ok!(script, OA_Play(animator));
    server.run(1050);
    ok!(script, OA_MoveBy(animator, 0.0, 10.0, 0.0, 1000, 0));
    assert_eq!(get_pose(&script, animator), Pose::at([10.5, 0.0, 0.0]));
    for _ in 0..240 {
        let before = seen(Id::Global(1));
        server.tick(TICK);
        assert!(seen(Id::Global(1)).distance(before) < 0.25);
    }
    assert_eq!(get_pose(&script, animator), Pose::at([12.0, 10.5, 0.0]));
}

#[test]
fn the_pose_does_not_count_a_jump_until_the_target_makes_it() {
    for has_played in [false, true] {
        let (server, script) = Server::start();
        let animator = blank(&script);
        if has_played {
            ok!(script, OA_MoveBy(animator, 0.0, 0.0, 1.0, 100, 0));
            ok!(script, OA_Play(animator));
            server.run(200);
        }
        let before = get_pose(&script, animator);
        ok!(script, OA_SetPosition(animator, 5.0, 0.0, 0.0));
        server.run(50);
        assert_eq!(get_pose(&script, animator), before);
        assert_rests_at(Id::Global(1), before);
        ok!(script, OA_PlayForward(animator));
        server.run(50);
        assert_eq!(get_pose(&script, animator), Pose::at([5.0, 0.0, 0.0]));
        assert_rests_at(Id::Global(1), Pose::at([5.0, 0.0, 0.0]));
    }
}

#[test]
fn a_jump_at_time_0_waits_for_the_delay() {
    let (server, script) = Server::start();
    server.add_settled_player();
    let all = [(); 3].map(|()| object_at(&script, Vec3::ZERO));
    all.iter().for_each(|it| _ = ok!(script, OA_MoveBy(it.1, 0.0, 0.0, 5.0, 0, 0)));
    ok!(script, OA_PlayStaggered(script.store(&[all[0].1, all[1].1]), 1000, 2));
    ok!(script, OA_PlayAfter(all[2].1, 2000));
    for (millis, heights) in
        [(950, [5.0, 0.0, 0.0]), (100, [5.0, 5.0, 0.0]), (900, [5.0, 5.0, 0.0]), (100, [5.0; 3])]
    {
        server.run(millis);
        assert_eq!(all.map(|it| get_pose(&script, it.1).position.z), heights);
        assert_eq!(all.map(|it| seen(it.0).z), heights);
    }
}

#[test]
fn a_part_turns_with_a_group_that_faces_its_path_from_time_0() {
    // The part is attached before the path is added, or after that.
    for moment in 0..2 {
        let (server, script) = Server::start();
        let (ship, (id, nose)) = (blank(&script), object_at(&script, Vec3::Y));
        let attach = |now| (now == moment).then(|| ok!(script, OA_Attach(nose, ship)));
        attach(0);
        add_path(&script, ship, &[[5.0, 0.0, 0.0], [10.0, 0.0, 0.0]], 2000, PATH_FACE);
        attach(1);
        ok!(script, OA_Play(ship));
        server.run(2100);
        let pose = get_pose(&script, nose);
        assert!(pose.position.distance(Vec3::X * 11.0) < 1e-4, "{pose:?} at {moment}");
        assert_rests_at(id, pose);
    }
}
