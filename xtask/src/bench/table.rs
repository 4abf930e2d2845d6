//! Prints the comparisons as the Markdown tables in `docs/performance.md`.

use super::compare::{Comparison, Timing};

pub fn print(rows: &[Comparison]) {
    println!("| Workload | Unit | Motile | Peers | Ratio | Target | AVX2 alone | Two threads |");
    println!("|---|---|---|---|---|---|---|---|");
    for row in rows {
        let format_peer = |peer: &Timing| format!("{} {}", peer.name, format_time(peer.time));
        let cells = [
            format!("`{}`", row.workload),
            row.unit.label.to_owned(),
            format_time(row.ours.time),
            Vec::from_iter(row.peers.iter().map(format_peer)).join(", "),
            format!("**{}**", format_ratio(row.ratio)),
            row.target.to_string(),
            row.ratio_with_avx2.map(format_ratio).unwrap_or_default(),
            row.gain_on_two_threads.map(|gain| format!("{gain:.2}×")).unwrap_or_default(),
        ];
        println!("| {} |", cells.join(" | "));
    }
    print_qualities(rows);
}

/// Workloads with the same measures share a table.
fn print_qualities(rows: &[Comparison]) {
    let mut current_head = String::new();
    for row in rows {
        for timing in [&row.ours].into_iter().chain(&row.ours_by_default).chain(&row.peers) {
            let Some(quality) = &timing.quality else { continue };
            let head = quality.table_head(&["Workload", "Engine", "Settings", row.unit.label]);
            if head != current_head {
                println!("\n{head}");
                current_head = head;
            }
            let settings =
                timing.settings.as_ref().map_or("Defaults".into(), |it| format!("`{it}`"));
            let (name, time) = (timing.name, format_time(timing.time));
            println!("| `{}` | {name} | {settings} | {time} | {} |", row.workload, quality.cells());
        }
    }
}

/// A ratio near 1 gets a second decimal, so that a narrow miss is not rounded up to the target.
fn format_ratio(ratio: f64) -> String {
    format!("{ratio:.*}", if ratio < 1.5 { 2 } else { 1 })
}

/// Formats a time with three significant digits, or with all its integer digits if it has more.
fn format_time(time: f64) -> String {
    let decimals = (2.0 - time.log10().floor()).max(0.0) as usize;
    format!("{time:.decimals$}")
}
