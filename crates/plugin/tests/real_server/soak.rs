//! Twenty minutes of hard use: `cargo xtask bench soak`.

use crate::client::Message;
use crate::harness::{Server, Setup, script};
use crate::watcher::visit;
use std::thread::{scope, sleep};
use std::time::Duration;

const ROUND: Duration = Duration::from_secs(30);
const ROUNDS: usize = 40;
/// A leak of four bytes for each animator would exceed this.
const FLAT_KILOBYTES: usize = 2000;

#[test]
#[ignore = "takes 20 minutes: cargo xtask bench soak"]
fn twenty_minutes() {
    let plugins = &["ObjectAnimator", "streamer"];
    let setup = Setup { filterscript: Some(script("churn")), plugins, ..Setup::default() };
    let mut server = Server::start(&script("churn"), setup);
    server.wait_for("Legacy Network started");
    let (port, mut memory, mut visits, mut spoilt) = (server.port, Vec::new(), 0, 0);
    for round in 0..ROUNDS {
        scope(|scope| {
            let players = [(1, 24), (5, 8), (9, 12)].map(|(after, stay)| {
                scope.spawn(move || {
                    sleep(Duration::from_secs(after));
                    // The headless player's handshake now and then gets no answer. The game retries too.
                    let retry = || {
                        println!("a handshake failed");
                        visit(port, stay)
                    };
                    visit(port, stay).or_else(retry).filter(|visit| visit.messages.len() > 100)
                })
            });
            sleep(ROUND / 2);
            server.command(if round % 4 == 3 { "gmx" } else { "reloadfs side" });
            sleep(ROUND / 2);
            for visit in players.into_iter().filter_map(|it| it.join().unwrap()) {
                let is_spoilt = |it: &_| matches!(it, Message::Create(it) if it.rotation.is_nan());
                spoilt += visit.messages.iter().filter(|it| is_spoilt(&it.2)).count();
                visits += 1;
            }
        });
        let made = 1000 * server.news().iter().filter(|it| it.contains("made 1000 more")).count();
        assert!(made > 0, "the server stands still");
        memory.push(server.resident_kilobytes());
        println!(
            "round {round}: {made} made, {} kB; so far {visits} visits and {spoilt} spoilt angles",
            memory[round]
        );
    }

    let log = server.finish();
    let made = 1000 * log.matches("made 1000 more").count();
    let [early, late] =
        [1, 3].map(|quarter| memory.chunks(ROUNDS / 4).nth(quarter).unwrap().iter().max().unwrap());
    println!(
        "{made} animators, {visits} visits; {early} kB in the second quarter, {late} kB in the last"
    );
    assert!(!log.contains("ackslimit"), "a player was kicked");
    assert!(made >= 1_000_000 && visits == 3 * ROUNDS);
    assert!(*late <= early + FLAT_KILOBYTES);
}
