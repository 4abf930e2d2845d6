//! What is under the pointer, and where a part is on the screen.

use crate::camera::Lens;
use crate::look::Frame;
use crate::player::Part;
use eframe::egui::{Pos2, Rect, vec2};
use glam::{DVec2, DVec3};

/// How many points the pointer may miss by.
const SLACK: f32 = 6.0;

/// A lens, and the place in the window that its picture fills.
pub struct Screen {
    pub lens: Lens,
    pub rect: Rect,
}

/// A sphere as it is seen.
pub struct Spot {
    pub center: Pos2,
    pub radius: f32,
    pub depth: f64,
}

impl Screen {
    pub fn spot(&self, center: DVec3, radius: f64) -> Option<Spot> {
        let (place, depth) = self.lens.project(center).filter(|&(_, depth)| depth > radius)?;
        let half = self.rect.size() / 2.0;
        let center = self.rect.center() + vec2(place.x as f32, -place.y as f32) * half;
        Some(Spot {
            center,
            radius: (radius / (depth * self.lens.spread.y)) as f32 * half.y,
            depth,
        })
    }

    pub fn point(&self, at: Pos2, depth: f64) -> DVec3 {
        let place = (at - self.rect.center()) / (self.rect.size() / 2.0);
        self.lens.unproject(DVec2::new(place.x.into(), (-place.y).into()), depth)
    }

    /// An object that is pointed at wins over a connection, and a near miss comes after either.
    pub fn part_at(&self, frame: &Frame, at: Pos2) -> Option<Part> {
        let object = self.best_object(frame, at).map(|(rank, it)| (rank, Part::Object(it)));
        let line = self.best_connection(frame, at).map(|(rank, it)| (rank, Part::Connection(it)));
        let misses = |(rank, _): &(Rank, Part)| rank.miss;
        object.into_iter().chain(line).min_by(|a, b| misses(a).total_cmp(&misses(b))).map(|it| it.1)
    }

    pub fn object_at(&self, frame: &Frame, at: Pos2) -> Option<usize> {
        self.best_object(frame, at).map(|(_, object)| object)
    }

    /// An object without a sphere can be caught by any shape that is mounted on it.
    fn best_object(&self, frame: &Frame, at: Pos2) -> Option<(Rank, usize)> {
        let look = &frame.look;
        let balls = look.balls.iter().map(|ball| (ball.object, ball.radius));
        let points = (look.lines.iter().flat_map(|line| line.ends))
            .chain(look.triangles.iter().flat_map(|triangle| triangle.corners))
            .chain(look.arrows.iter().map(|arrow| arrow.object));
        best(balls.chain(points.map(|object| (object, 0.0))).filter_map(|(object, radius)| {
            let spot = self.spot(frame.positions[object], radius)?;
            let miss = spot.center.distance(at) - spot.radius.max(SLACK / 2.0);
            Some((Rank { miss: miss.max(0.0), depth: spot.depth - radius }, object))
        }))
    }

    fn best_connection(&self, frame: &Frame, at: Pos2) -> Option<(Rank, usize)> {
        best(frame.look.lines.iter().filter_map(|line| {
            let connection = line.connection.filter(|&it| frame.strains[it].is_some())?;
            let [a, b] = line.ends.map(|end| self.spot(frame.positions[end], line.radius));
            let (a, b) = (a?, b?);
            let along = b.center - a.center;
            let share = ((at - a.center).dot(along) / along.length_sq().max(1e-6)).clamp(0.0, 1.0);
            let miss = (a.center + along * share).distance(at) - a.radius.max(b.radius);
            let depth = a.depth + (b.depth - a.depth) * f64::from(share);
            Some((Rank { miss: miss.max(0.0), depth }, connection))
        }))
    }
}

/// The smaller miss wins, and then the nearer part.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Rank {
    miss: f32,
    depth: f64,
}

fn best(candidates: impl Iterator<Item = (Rank, usize)>) -> Option<(Rank, usize)> {
    let near = candidates.filter(|(rank, _)| rank.miss <= SLACK);
    near.reduce(|best, other| if other.0 < best.0 { other } else { best })
}
