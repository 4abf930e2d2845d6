//! Runs a scene with all four CSV outputs, and parses them.

use super::folder::{EXAMPLES, Folder};
use motile_scene::{DQuat, DVec3};
use std::{collections::BTreeMap, fs};

pub const ALL_OUTPUTS: &str = "-o o.csv --events e.csv --readings r.csv --forces f.csv";

/// One object's state in one frame.
#[derive(Clone, Copy, Debug)]
pub struct ObjectSample {
    pub time: f64,
    pub position: DVec3,
    pub rotation: DQuat,
    pub velocity: DVec3,
}

pub struct RunOutput {
    pub folder: Folder,
    tracks: BTreeMap<String, Vec<ObjectSample>>,
}

impl RunOutput {
    /// The run must succeed and print no message.
    pub fn new(scene: &str, args: &str) -> Self {
        let folder = Folder::new().with("a.scene", scene);
        folder.motile(&format!("run a.scene {args} {ALL_OUTPUTS}")).success().stderr("");
        let mut tracks = BTreeMap::<_, Vec<_>>::new();
        for fields in rows(&folder, "o.csv") {
            let number = |column: usize| fields[column].parse().unwrap();
            let vector = |first| DVec3::new(number(first), number(first + 1), number(first + 2));
            let DVec3 { x, y, z } = vector(5).map(f64::to_radians);
            let rotation =
                DQuat::from_rotation_z(z) * DQuat::from_rotation_x(x) * DQuat::from_rotation_y(y);
            let (time, position, velocity) = (number(0), vector(2), vector(8));
            let sample = ObjectSample { time, position, rotation, velocity };
            tracks.entry(fields[1].to_owned()).or_default().push(sample);
        }
        Self { folder, tracks }
    }

    /// The object's sample in each frame.
    pub fn track(&self, id: &str) -> &[ObjectSample] {
        &self.tracks[id]
    }

    /// The tracks of the objects whose ids start with `prefix`. There must be at least one.
    pub fn tracks(&self, prefix: &str) -> Vec<&[ObjectSample]> {
        let matching = self.tracks.iter().filter(|(id, _)| id.starts_with(prefix));
        let tracks: Vec<_> = matching.map(|(_, track)| &track[..]).collect();
        assert!(!tracks.is_empty(), "no id begins with {prefix}");
        tracks
    }

    pub fn at(&self, id: &str, time: f64) -> ObjectSample {
        *self.track(id).iter().find(|sample| sample.time == time).unwrap()
    }

    pub fn last(&self, id: &str) -> ObjectSample {
        last(self.track(id))
    }

    /// The distance between two objects in each frame.
    pub fn distances(&self, a: &str, b: &str) -> Vec<f64> {
        let pairs = self.track(a).iter().zip(self.track(b));
        pairs.map(|(a, b)| a.position.distance(b.position)).collect()
    }

    /// The time and the id of each event of a kind.
    pub fn events(&self, kind: &str) -> Vec<(f64, String)> {
        rows(&self.folder, "e.csv")
            .filter(|row| &row[1] == kind)
            .map(|row| (row[0].parse().unwrap(), row[2].into()))
            .collect()
    }

    /// One column of the forces, for the connections and joints whose ids start with `prefix`.
    /// There must be at least one row.
    pub fn forces(&self, prefix: &str, column: &str) -> Vec<f64> {
        let values = rows(&self.folder, "f.csv").zip(self.series("f.csv", column));
        let matching = values.filter(|(row, _)| row[1].starts_with(prefix));
        let values: Vec<_> = matching.map(|(_, (_, value))| value).collect();
        assert!(!values.is_empty(), "no id begins with {prefix}");
        values
    }

    /// One column of a file, with the time of each row. There must be at least one row.
    pub fn series(&self, file: &str, column: &str) -> Vec<(f64, f64)> {
        let mut csv = csv::Reader::from_path(self.folder.path(file)).unwrap();
        let index = csv.headers().unwrap().iter().position(|header| header == column).unwrap();
        let pair = |row: csv::StringRecord| (row[0].parse().unwrap(), row[index].parse().unwrap());
        let series: Vec<_> = csv.records().map(|row| pair(row.unwrap())).collect();
        assert!(!series.is_empty());
        series
    }
}

fn rows(folder: &Folder, file: &str) -> impl Iterator<Item = csv::StringRecord> + use<> {
    csv::Reader::from_path(folder.path(file)).unwrap().into_records().map(Result::unwrap)
}

pub fn example_text(name: &str) -> String {
    fs::read_to_string(format!("{EXAMPLES}/{name}.scene")).unwrap()
}

pub fn example(name: &str) -> RunOutput {
    RunOutput::new(&example_text(name), "--fps 50")
}

pub fn min_height(track: &[ObjectSample]) -> f64 {
    track.iter().map(|sample| sample.position.z).fold(f64::INFINITY, f64::min)
}

pub fn max_height(track: &[ObjectSample]) -> f64 {
    track.iter().map(|sample| sample.position.z).fold(f64::NEG_INFINITY, f64::max)
}

pub fn last(track: &[ObjectSample]) -> ObjectSample {
    *track.last().unwrap()
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not {expected} ± {tolerance}");
}
