//! The quality that every engine must reach in a judged workload. The measures are defined in
//! `benches/src/workloads`, in the same order.

use anyhow::{Result, ensure};
use serde::ser::{Serialize, SerializeMap, Serializer};

pub struct Measure {
    /// The name in the output of `--json`.
    key: &'static str,
    heading: &'static str,
    unit: Unit,
    /// The largest value that is good enough.
    limit: f64,
}

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    /// A fraction, shown with this many decimals.
    Percent(usize),
    Count,
    Metres,
    Speed,
}

const NO_LIMIT: f64 = f64::INFINITY;
const FINAL_SPEED: Measure = measure("final_speed", "Final speed", Unit::Speed, NO_LIMIT);

pub const RIGID_BODIES: &[Measure] = &[
    measure("overlap", "Overlap", Unit::Percent(2), 0.01),
    measure("worst_overlap", "At worst", Unit::Percent(2), NO_LIMIT),
    // This is 1% of the height of a stack of ten, which is what ten overlaps at the limit add up to.
    measure("drift", "Drift", Unit::Percent(2), 0.1),
    measure("lost", "Lost", Unit::Count, 0.0),
    FINAL_SPEED,
];

pub const PENDULUMS: &[Measure] = &[
    measure("energy", "Energy", Unit::Percent(3), 0.001),
    measure("rod", "Rod", Unit::Percent(3), 0.001),
    measure("path", "Path", Unit::Percent(3), 0.05),
];

pub const CLOTH: &[Measure] = &[
    measure("stretch", "Stretch", Unit::Percent(2), 0.03),
    measure("diagonal_stretch", "Diagonals", Unit::Percent(0), NO_LIMIT),
    measure("depth", "Depth", Unit::Metres, 0.001),
    measure("off_top", "Off the top", Unit::Metres, 0.05),
    FINAL_SPEED,
];

const fn measure(key: &'static str, heading: &'static str, unit: Unit, limit: f64) -> Measure {
    Measure { key, heading, unit, limit }
}

#[derive(Clone)]
pub struct Quality {
    measures: &'static [Measure],
    values: Vec<f64>,
}

impl Quality {
    pub fn from_answer(measures: &'static [Measure], answer: &[f64]) -> Result<Self> {
        let (actual, expected) = (answer.len(), measures.len());
        ensure!(actual == expected, "a quality has {expected} values, not {actual}");
        Ok(Self { measures, values: answer.to_vec() })
    }

    /// The first measure, which is the one that an engine's settings trade for time.
    pub fn error(&self) -> f64 {
        self.values[0]
    }

    pub fn is_enough(&self) -> bool {
        self.measured().all(|(measure, value)| value <= measure.limit)
    }

    /// The head of a Markdown table whose rows are the columns `first`, and then `cells`.
    pub fn table_head(&self, first: &[&str]) -> String {
        let measures = self.measures.iter().map(|measure| measure.heading);
        let headings = Vec::from_iter(first.iter().copied().chain(measures).chain(["Good enough"]));
        format!("| {} |\n|{}", headings.join(" | "), "---|".repeat(headings.len()))
    }

    pub fn cells(&self) -> String {
        let cells = self.measured().map(|(measure, value)| match measure.unit {
            Unit::Percent(decimals) => format!("{:.decimals$}% | ", 100.0 * value),
            Unit::Count => format!("{value} | "),
            Unit::Metres => format!("{:.1} mm | ", 1e3 * value),
            Unit::Speed => format!("{:.0} mm/s | ", 1e3 * value),
        });
        String::from_iter(cells) + if self.is_enough() { "yes" } else { "**no**" }
    }

    fn measured(&self) -> impl Iterator<Item = (&Measure, f64)> {
        self.measures.iter().zip(self.values.iter().copied())
    }
}

impl Serialize for Quality {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(Some(self.values.len()))?;
        for (measure, value) in self.measured() {
            match measure.unit == Unit::Count {
                true => map.serialize_entry(measure.key, &(value as usize))?,
                false => map.serialize_entry(measure.key, &value)?,
            }
        }
        map.end()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_enough(measures: &'static [Measure], answer: &[f64]) -> bool {
        Quality::from_answer(measures, answer).unwrap().is_enough()
    }

    #[test]
    fn a_deep_overlap_a_fallen_stack_or_a_lost_body_is_not_enough() {
        assert!(is_enough(RIGID_BODIES, &[0.009, 0.3, 0.09, 0.0, 0.1]));
        assert!(!is_enough(RIGID_BODIES, &[0.011, 0.3, 0.09, 0.0, 0.1]));
        assert!(!is_enough(RIGID_BODIES, &[0.009, 0.3, 0.11, 0.0, 0.1]));
        assert!(!is_enough(RIGID_BODIES, &[0.009, 0.3, 0.09, 1.0, 0.1]));
        assert!(Quality::from_answer(RIGID_BODIES, &[]).is_err());
    }

    #[test]
    fn a_pendulum_that_loses_energy_or_stands_still_is_not_enough() {
        assert!(is_enough(PENDULUMS, &[0.0009, 0.0, 0.001]));
        assert!(!is_enough(PENDULUMS, &[0.0011, 0.0, 0.001]));
        assert!(!is_enough(PENDULUMS, &[0.0, 0.0, 2.0]));
    }

    #[test]
    fn a_cloth_that_stretches_sinks_or_slides_off_is_not_enough() {
        assert!(is_enough(CLOTH, &[0.029, 0.4, 0.0, 0.01, 0.1]));
        assert!(!is_enough(CLOTH, &[0.031, 0.4, 0.0, 0.01, 0.1]));
        assert!(!is_enough(CLOTH, &[0.029, 0.4, 0.002, 0.01, 0.1]));
        assert!(!is_enough(CLOTH, &[0.029, 0.4, 0.0, 1.4, 0.1]));
    }

    #[test]
    fn the_json_names_each_measure_and_keeps_a_count_whole() {
        let quality = Quality::from_answer(RIGID_BODIES, &[0.5, 0.75, 0.0, 2.0, 1.5]).unwrap();
        assert_eq!(
            serde_json::to_string(&quality).unwrap(),
            r#"{"overlap":0.5,"worst_overlap":0.75,"drift":0.0,"lost":2,"final_speed":1.5}"#
        );
    }
}
