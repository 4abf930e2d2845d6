//! Decides when a body has come to rest, and records where the free bodies are.
//!
//! The engine's sleep is not enough for `OnOARest`. A body on a spring never sleeps, and a player
//! who walks past wakes bodies that then do not move.

use super::carrier::BodyTransform;
use motile_timeline::Vec3;
use rustc_hash::FxHashMap;
use std::time::Duration;

/// A body rests once it has stayed within this distance and this angle for this long.
const STILL_METRES: f32 = 0.002;
const STILL_DEGREES: f32 = 0.2;
const STILL_TIME: Duration = Duration::from_millis(500);
/// The width of a cell of [`Occupancy`], in metres.
const CELL_SIZE: f32 = 8.0;

pub struct RestDetector {
    /// The body has been near this since `since`, in the world's time.
    anchor: BodyTransform,
    since: Duration,
    is_resting: bool,
}

impl RestDetector {
    /// For a body that is not at rest.
    pub fn new(anchor: BodyTransform, since: Duration) -> Self {
        Self { anchor, since, is_resting: false }
    }

    pub fn is_resting(&self) -> bool {
        self.is_resting
    }

    /// Where the body was last seen, to within a few millimetres.
    pub fn position(&self) -> Vec3 {
        self.anchor.position
    }

    pub fn observe(&mut self, transform: BodyTransform, time: Duration, is_asleep: bool) {
        if !transform.is_near(self.anchor, STILL_METRES, STILL_DEGREES) {
            *self = Self::new(transform, time);
        }
        self.is_resting |= is_asleep || time >= self.since + STILL_TIME;
    }
}

/// Counts the free bodies in each cell of a horizontal grid.
#[derive(Default)]
pub struct Occupancy(FxHashMap<[i32; 2], u32>);

fn cell_of(position: Vec3) -> [i32; 2] {
    [position.x, position.y].map(|it| (it / CELL_SIZE).floor() as i32)
}

impl Occupancy {
    pub fn insert(&mut self, position: Vec3) {
        *self.0.entry(cell_of(position)).or_default() += 1;
    }

    pub fn remove(&mut self, position: Vec3) {
        let cell = cell_of(position);
        match self.0.get_mut(&cell) {
            Some(count @ 2..) => *count -= 1,
            _ => _ = self.0.remove(&cell),
        }
    }

    pub fn shift(&mut self, from: Vec3, to: Vec3) {
        if cell_of(from) != cell_of(to) {
            self.remove(from);
            self.insert(to);
        }
    }

    /// Whether a body may be within `reach` of a position. It is never false if one is.
    pub fn has_any_near(&self, position: Vec3, reach: f32) -> bool {
        let [[left, near], [right, far]] = [position - reach, position + reach].map(cell_of);
        (left..=right).any(|x| (near..=far).any(|y| self.0.contains_key(&[x, y])))
    }
}
