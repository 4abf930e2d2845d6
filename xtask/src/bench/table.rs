//! The results as Markdown, for docs/performance.md.

use super::compare::{Figure, Row};

pub fn print(rows: &[Row]) {
    println!("| Workload | Unit | Motile | Peers | Ratio | Target | AVX2 alone | Two threads |");
    println!("|---|---|---|---|---|---|---|---|");
    for row in rows {
        let peer = |it: &Figure| format!("{} {}", it.name, three_digits(it.time));
        let cells = [
            format!("`{}`", row.workload),
            row.unit.to_owned(),
            three_digits(row.ours.time),
            Vec::from_iter(row.peers.iter().map(peer)).join(", "),
            format!("**{:.1}**", row.ratio),
            row.target.to_string(),
            row.ratio_with_avx2.map(|ratio| format!("{ratio:.1}")).unwrap_or_default(),
            row.gain_on_two_threads.map(|gain| format!("{gain:.2}×")).unwrap_or_default(),
        ];
        println!("| {} |", cells.join(" | "));
    }
}

fn three_digits(value: f64) -> String {
    let decimals = (2.0 - value.log10().floor()).max(0.0) as usize;
    format!("{value:.decimals$}")
}
