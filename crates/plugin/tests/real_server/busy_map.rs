//! What a map full of moving Streamer objects costs a real server, beside a script that moves them itself.

use crate::harness::{Server, Setup, script};
use crate::watcher::visit;
use std::time::Instant;

/// The player has joined and settled by the first.
const MEASURED_SECONDS: (usize, usize) = (10, 26);

struct Cost {
    share_of_a_core: f64,
    micros_a_tick: f64,
}

fn measure(mover: &str, count: usize, in_view: usize) -> Cost {
    let constants =
        vec![format!("COUNT={count}"), format!("IN_VIEW={in_view}"), format!("{mover}=1")];
    let is_plain = ["NOTHING", "SCRIPT"].contains(&mover);
    let plugins = &["streamer", "ObjectAnimator"][..if is_plain { 1 } else { 2 }];
    let mut server =
        Server::start(&script("busy_map"), Setup { constants, plugins, ..Setup::default() });
    server.wait_for("second 1:");
    let (port, (first, last)) = (server.port, MEASURED_SECONDS);
    let player = std::thread::spawn(move || visit(port, last as u32));
    server.wait_for(&format!("second {first}:"));
    let (began, used) = (Instant::now(), server.processor_time());
    let ticks = (first + 1..=last).map(|second| {
        server.wait_for(&format!("second {second}: {in_view} in view"));
        server.log.last().unwrap().rsplit(' ').next().unwrap().parse::<f64>().unwrap()
    });
    let micros_a_tick = ticks.sum::<f64>() / (last - first) as f64;
    let share_of_a_core = (server.processor_time() - used).div_duration_f64(began.elapsed());
    let visit = player.join().unwrap().expect("the player joins");
    assert!(visit.stayed_connected && !server.finish().contains("ackslimit"));
    assert!(mover == "NOTHING" || visit.messages.len() >= 10 * in_view, "nothing moved");
    Cost { share_of_a_core, micros_a_tick }
}

#[test]
#[ignore = "a measurement: cargo xtask bench busy-map"]
fn table() {
    println!(
        "\n| 10,000 objects, 100 in view | Share of a core | Against the script | The plugin's tick |"
    );
    println!("|---|---|---|---|");
    let mut script = None;
    for mover in ["SCRIPT", "NOTHING", "EASED", "HINGES", "PATHS", "GROUPS"] {
        let Cost { share_of_a_core, micros_a_tick } = measure(mover, 10_000, 100);
        let ratio = share_of_a_core / *script.get_or_insert(share_of_a_core);
        println!(
            "| {mover} | {:.1}% | {ratio:.2} | {micros_a_tick:.0} µs |",
            100.0 * share_of_a_core
        );
    }
    println!("\n| 1,000 objects, none in view | The plugin's time in 20 ms |\n|---|---|");
    for mover in ["EASED", "HINGES", "PATHS", "GROUPS"] {
        println!("| {mover} | {:.0} µs |", 4.0 * measure(mover, 1000, 0).micros_a_tick);
    }
}
