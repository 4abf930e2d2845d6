//! What a player of a real server is sent, as the game would draw it.

use crate::client::{Client, Id, Message};
use crate::harness::{Server, Setup, script};
use crate::watcher::{CLOCK_OBJECT, visit};
use std::{f32::consts::PI, time::Duration};

/// Nobody is kicked in a server's first 5 s, so the player comes later.
const GRACE: &str = "second 6";
const STAY: u32 = 30;
/// The connection has settled by now.
const MEASURE_FROM: Duration = Duration::from_secs(15);
const NEWCOMER_INTERVAL: Duration = Duration::from_secs(4);
const FRAME_RATE: u32 = 60;

#[derive(Debug)]
struct Figures {
    messages_a_second: f32,
    busiest_second: usize,
    mean_error: f32,
    worst_error: f32,
}

/// The script's own formula, for the object of this index.
fn true_height(index: i32, seconds: f32) -> f32 {
    let pass = (2000 + index * 37 % 1000) as f32 / 1000.0;
    10.0 + 2.0 * (1.0 - (PI * seconds / pass).cos())
}

fn measure(count: i32, mode: &str, newcomers: u32) -> Result<Figures, &'static str> {
    let constants = vec![format!("COUNT={count}"), format!("{mode}=1")];
    let plugins = if mode == "DYNAMIC" { &["streamer", "ObjectAnimator"][..] } else { &[] };
    let mut server =
        Server::start(&script("crowd"), Setup { constants, plugins, ..Setup::default() });
    server.wait_for(GRACE);
    let port = server.port;
    let others = Vec::from_iter((1..=newcomers).map(|rank| {
        std::thread::spawn(move || {
            std::thread::sleep(NEWCOMER_INTERVAL * rank);
            visit(port, 10).is_some_and(|visit| visit.stayed_connected)
        })
    }));
    let visit = visit(server.port, STAY).ok_or("the player could not join")?;
    let all_stayed = others.into_iter().all(|other| other.join().unwrap());
    if server.finish().contains("ackslimit") {
        return Err("the player was kicked");
    }
    assert!(visit.stayed_connected && all_stayed, "a player was lost, though not kicked");

    let (offset, end) = (visit.clock_offset(), Duration::from_secs(STAY.into()));
    let (mut client, mut objects, mut errors) = (Client::default(), Vec::new(), Vec::new());
    for &(time, id, message) in
        visit.messages.iter().filter(|it| it.1 != CLOCK_OBJECT && it.0 < end)
    {
        match message {
            Message::Create(pose) => objects.push((id, (pose.position.x * 10.0).round() as i32)),
            _ => client.received.push((time, id, message)),
        }
    }
    assert!(objects.len() == count as usize, "{} objects arrived", objects.len());
    visit.replay(FRAME_RATE, end, |game| {
        let error = |&(id, index)| {
            let truth = true_height(index, game.now.as_secs_f32() + offset);
            (game.pose(id).unwrap().0.z - truth).abs()
        };
        errors.extend(objects.iter().filter(|_| game.now >= MEASURE_FROM).map(error));
    });
    let measured = client.received.iter().filter(|it| it.0 >= MEASURE_FROM).count();
    Ok(Figures {
        messages_a_second: measured as f32 / (end - MEASURE_FROM).as_secs_f32(),
        busiest_second: client.busiest_second(MEASURE_FROM, end),
        mean_error: (errors.iter().copied().map(f64::from).sum::<f64>() / errors.len() as f64)
            as f32,
        worst_error: errors.iter().copied().fold(0.0, f32::max),
    })
}

/// `mean_error` is the bound that docs/performance.md gives.
fn assert_survives(mode: &str, count: i32, newcomers: u32, mean_error: f32) {
    let figures = measure(count, mode, newcomers).unwrap();
    assert!(figures.busiest_second <= 1500, "{figures:?}");
    println!("{count} {mode} objects, {newcomers} newcomers: {figures:?}");
    assert!(figures.mean_error <= mean_error, "{figures:?}");
}

#[test]
#[ignore = "needs PAWNCC, PAWN_INCLUDE, OMP_SERVER and WATCH_PYTHON"]
fn with_a_player_900_objects_kick_nobody() {
    assert_survives("GLOBAL", 900, 0, 0.12);
}

#[test]
#[ignore = "needs PAWNCC, PAWN_INCLUDE, OMP_SERVER and WATCH_PYTHON"]
fn with_a_player_900_objects_and_a_stream_of_newcomers() {
    assert_survives("GLOBAL", 900, 6, 0.3);
}

#[test]
#[ignore = "needs PAWNCC, PAWN_INCLUDE, OMP_SERVER, WATCH_PYTHON and STREAMER"]
fn with_both_450_streamer_objects_kick_nobody() {
    assert_survives("DYNAMIC", 450, 0, 0.11);
}

#[test]
#[ignore = "needs PAWNCC, PAWN_INCLUDE, OMP_SERVER and WATCH_PYTHON"]
fn with_a_player_the_gate_takes_at_most_26_messages() {
    let mut server = Server::start(&script("gate"), Setup::default());
    server.wait_for("READY");
    let messages = visit(server.port, 7).unwrap().messages;
    server.wait_for("DONE");
    server.finish();
    let mut client = Client::default();
    messages.iter().for_each(|&(time, id, message)| client.apply(time, id, message));
    println!("The gate took {} messages.", messages.len() - 1);
    assert!((18..=26).contains(&(messages.len() - 1)), "{messages:?}");
    assert_eq!(client.sees(Id::Global(1), Duration::from_secs(7)).0.z, 13.0);
}

#[test]
#[ignore = "a measurement: cargo xtask bench network"]
fn table() {
    println!("objects  method  messages/s  mean error  worst error");
    for count in [1, 10, 100, 900] {
        for mode in ["GLOBAL", "NAIVE"] {
            let outcome = measure(count, mode, 0);
            assert!(mode == "NAIVE" || outcome.is_ok());
            let row = outcome.map_or_else(str::to_owned, |it| {
                format!(
                    "{:>10.0}  {:>8.3} m  {:>9.3} m",
                    it.messages_a_second, it.mean_error, it.worst_error
                )
            });
            println!("{count:>7}  {mode:<6}  {row}");
        }
    }
}
