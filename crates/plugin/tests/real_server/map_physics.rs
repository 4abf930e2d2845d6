//! Tests of live physics on a map, with a player who really walks.

use crate::harness::{RealServer, ServerSetup, script_path};
use crate::headless_client::record_walk;
use crate::message::Message;
use glam::Vec3;
use motile_map::generate::{WALL, yard};
use std::time::Duration;

#[test]
#[ignore = "needs PAWNCC, PAWN_INCLUDE, OMP_SERVER, STREAMER and WATCH_PYTHON"]
fn with_both_a_player_walks_into_a_ball_that_then_bounces_off_the_map() {
    let setup = ServerSetup {
        plugins: &["streamer", "ObjectAnimator"],
        constants: vec![format!("WALL={WALL}")],
        scene_files: &[("colandreas/ColAndreas.cadb", yard().to_bytes())],
        ..ServerSetup::default()
    };
    let mut server = RealServer::start(&script_path("walk_into_ball"), setup);
    server.wait_for("READY");
    let route = [Vec3::new(5.0, 5.0, 11.0), Vec3::new(15.0, 5.0, 11.0)];
    let session = record_walk(server.port, 10, route, 5.0).unwrap();
    server.wait_for("DONE");
    let log = server.finish();
    let number_after = |word: &str| {
        let rest = log.split_once(word).unwrap_or_else(|| panic!("no {word} in {log}")).1;
        rest.split_whitespace().next().unwrap().parse::<f32>().unwrap()
    };
    assert!((number_after("HIT ") - 5.0).abs() < 1.5, "{log}");

    let is_creation = |it: &&(_, _, Message)| matches!(it.2, Message::Create(_));
    let ball = session.messages.iter().find(is_creation).unwrap().1;
    let mut path = Vec::new();
    session.replay(60, Duration::from_secs(10), |client| path.extend(client.pose(ball)));
    let furthest = path.iter().map(|pose| pose.0.x).fold(0.0, f32::max);
    assert!((furthest - (20.0 - 0.11)).abs() < 0.15, "{furthest}");
    assert!((path.last().unwrap().0.x - number_after("REST ")).abs() < 0.002);
    // It moves for about 4 s.
    assert!((10..=60).contains(&session.messages.len()), "{}", session.messages.len());
}
