//! The `pendulums` workload: 100 double pendulums swing for 20 s. Each is two points on two rods,
//! and hangs in the x-z plane from its own pivot.

use super::judged::{FRAME_RATE, GRAVITY, Judged};
use parry3d_f64::math::Vector;
use std::io::{self, Write};

pub const MASS: f64 = 1.0;
pub const LENGTH: f64 = 1.0;
/// The position from the pivot and the velocity of the upper point, and then of the lower.
const VALUES_PER_PENDULUM: usize = 12;
/// The number of steps that the reference solution takes for the first second.
const REFERENCE_STEPS: u32 = 2_000;

pub struct Pendulums {
    /// The angle of each rod from straight down toward +x, in radians. All start at rest.
    pub angles: Vec<[f64; 2]>,
}

pub fn scene() -> Pendulums {
    let spread = |index: u32, range: f64| (90.0 + range * f64::from(index) / 9.0).to_radians();
    Pendulums { angles: (0..100).map(|n| [spread(n / 10, 85.0), spread(n % 10, 180.0)]).collect() }
}

/// The positions of both points, from the pivot.
pub fn positions(angles: [f64; 2]) -> [Vector; 2] {
    let [upper, lower] = angles.map(|angle| LENGTH * Vector::new(angle.sin(), 0.0, -angle.cos()));
    [upper, upper + lower]
}

impl Judged for Pendulums {
    fn frames(&self) -> u32 {
        20 * FRAME_RATE
    }

    fn replays(&self) -> usize {
        3
    }

    fn state_len(&self) -> usize {
        VALUES_PER_PENDULUM * self.angles.len()
    }

    fn write_scene(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "{GRAVITY} {MASS} {LENGTH}")?;
        self.angles.iter().try_for_each(|[upper, lower]| writeln!(out, "{upper} {lower}"))
    }

    /// The worst error in energy over m·g·L, in a rod's length over L, and in a position after one
    /// second over L. The last shows that the motion is right, before chaos parts the solutions.
    fn quality(&self, states: &[Vec<f64>]) -> Vec<f64> {
        let (mut energy_error, mut rod_error, mut path_error) = (0.0_f64, 0.0_f64, 0.0_f64);
        for (frame, state) in (1..).zip(states) {
            for (values, &angles) in state.chunks(VALUES_PER_PENDULUM).zip(&self.angles) {
                let [upper, upper_velocity, lower, lower_velocity] =
                    [0, 3, 6, 9].map(|index| Vector::from_slice(&values[index..]));
                let rise = upper.z + lower.z - positions(angles).iter().sum::<Vector>().z;
                let squares = upper_velocity.length_squared() + lower_velocity.length_squared();
                energy_error = energy_error.max((rise + squares / (2.0 * GRAVITY)).abs());
                for length in [upper.length(), upper.distance(lower)] {
                    rod_error = rod_error.max((length - LENGTH).abs());
                }
                if frame == FRAME_RATE {
                    let [a, b] = positions(angles_after_one_second(angles));
                    path_error = path_error.max(upper.distance(a)).max(lower.distance(b));
                }
            }
        }
        [energy_error, rod_error, path_error].map(|metres| metres / LENGTH).to_vec()
    }
}

/// Integrates Lagrange's equations with the classical Runge–Kutta method.
fn angles_after_one_second([upper, lower]: [f64; 2]) -> [f64; 2] {
    let advance = |y: [f64; 4], k: [f64; 4], dt: f64| std::array::from_fn(|i| y[i] + dt * k[i]);
    let dt = 1.0 / f64::from(REFERENCE_STEPS);
    let end = (0..REFERENCE_STEPS).fold([upper, lower, 0.0, 0.0], |y, _| {
        let k1 = rates(y);
        let k2 = rates(advance(y, k1, dt / 2.0));
        let k3 = rates(advance(y, k2, dt / 2.0));
        let k4 = rates(advance(y, k3, dt));
        advance(y, std::array::from_fn(|i| k1[i] + 2.0 * (k2[i] + k3[i]) + k4[i]), dt / 6.0)
    });
    [end[0], end[1]]
}

/// For equal masses and rods, with d = a − b:
/// 2a″ + b″ cos d = −b′² sin d − 2(g/L) sin a, and a″ cos d + b″ = a′² sin d − (g/L) sin b.
fn rates([a, b, a_rate, b_rate]: [f64; 4]) -> [f64; 4] {
    let (sin, cos) = (a - b).sin_cos();
    let first = -b_rate * b_rate * sin - 2.0 * GRAVITY / LENGTH * a.sin();
    let second = a_rate * a_rate * sin - GRAVITY / LENGTH * b.sin();
    let determinant = 2.0 - cos * cos;
    [
        a_rate,
        b_rate,
        (first - cos * second) / determinant,
        (2.0 * second - cos * first) / determinant,
    ]
}
