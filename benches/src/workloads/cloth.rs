//! The `cloth` workload: a level square of cloth falls on a fixed ball above a floor, for 4 s.

use super::judged::{FRAME_RATE, FRICTION, GRAVITY, Judged};
use parry3d_f64::math::Vector;
use parry3d_f64::query::PointQuery;
use parry3d_f64::shape::Triangle;
use std::f64::consts::SQRT_2;
use std::io::{self, Write};

/// The cloth starts this many metres above the top of the ball.
const DROP: f64 = 0.2;

/// A state is the position of each node, in rows along y.
#[derive(Clone, Copy)]
pub struct Cloth {
    /// The number of nodes along each side.
    pub count: usize,
    pub width: f64,
}

pub const TABLECLOTH: Cloth = Cloth { count: 64, width: 1.4 };

impl Cloth {
    pub fn spacing(&self) -> f64 {
        self.width / (self.count - 1) as f64
    }

    /// The ball grows with the cloth, so the same share of it touches, and it clears the floor.
    pub fn ball_radius(&self) -> f64 {
        0.4 * self.width / TABLECLOTH.width
    }

    pub fn ball_centre(&self) -> Vector {
        Vector::Z * self.width / TABLECLOTH.width
    }

    /// The height at which the cloth starts.
    pub fn height(&self) -> f64 {
        self.ball_centre().z + self.ball_radius() + DROP
    }

    fn node(&self, state: &[f64], i: usize, j: usize) -> Vector {
        Vector::from_slice(&state[3 * (i * self.count + j)..])
    }
}

impl Judged for Cloth {
    fn frames(&self) -> u32 {
        4 * FRAME_RATE
    }

    fn replays(&self) -> usize {
        2
    }

    fn state_len(&self) -> usize {
        3 * self.count * self.count
    }

    fn write_scene(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{GRAVITY} {FRICTION} {} {}", self.ball_radius(), self.ball_centre().z)?;
        writeln!(out, "{} {} {}", self.count, self.width, self.height())
    }

    /// The worst stretch of an edge and of a diagonal, the deepest that a triangle gets in the ball,
    /// how far the middle ends from the top of the ball, and the final RMS speed.
    fn quality(&self, states: &[Vec<f64>]) -> Vec<f64> {
        let (mut edge, mut diagonal, mut depth) = (0.0_f64, 0.0_f64, 0.0_f64);
        let (cells, centre) = (self.count - 1, self.ball_centre());
        for state in states {
            for (i, j) in (0..cells * cells).map(|cell| (cell / cells, cell % cells)) {
                let [a, b, c, d] =
                    [(0, 0), (1, 0), (1, 1), (0, 1)].map(|(u, v)| self.node(state, i + u, j + v));
                edge = [a - b, b - c, c - d, d - a]
                    .map(Vector::length)
                    .into_iter()
                    .fold(edge, f64::max);
                diagonal = diagonal.max(a.distance(c)).max(b.distance(d));
                for triangle in [Triangle::new(a, b, c), Triangle::new(a, c, d)] {
                    let distance = triangle.distance_to_local_point(centre, true);
                    depth = depth.max(self.ball_radius() - distance);
                }
            }
        }
        let [.., previous, last] = states else { panic!("a scene has at least two frames") };
        let (low, high) = (cells / 2, self.count / 2);
        let middle = self.node(last, low, low).midpoint(self.node(last, high, high));
        let squared_moves = last.iter().zip(previous).map(|(a, b)| (a - b).powi(2)).sum::<f64>();
        vec![
            edge / self.spacing() - 1.0,
            diagonal / (SQRT_2 * self.spacing()) - 1.0,
            depth,
            middle.distance(centre + Vector::Z * self.ball_radius()),
            squared_moves.sqrt() / self.count as f64 * f64::from(FRAME_RATE),
        ]
    }
}
