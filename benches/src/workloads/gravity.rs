//! A Plummer sphere of equal point masses, with G, its mass and its scale radius all 1.

use std::f64::consts::TAU;

pub const DIRECT: usize = 4096;
pub const FAR: usize = 100_000;
/// The answer is the acceleration at the start of this many bodies, the first ones.
pub const SAMPLE: usize = 4096;

/// The endless tail is cut at this share of the mass, 39 scale radii out.
const MASS_KEPT: f64 = 0.999;

pub struct Body {
    pub position: [f64; 3],
    pub velocity: [f64; 3],
    pub mass: f64,
}

/// By the recipe of Aarseth, Hénon and Wielen (1974).
pub fn plummer_sphere(count: usize) -> Vec<Body> {
    let mut random = fastrand::Rng::with_seed(1);
    Vec::from_iter((0..count).map(|_| {
        let radius = ((MASS_KEPT * random.f64()).powf(-2.0 / 3.0) - 1.0).powf(-0.5);
        let escape_speed = (2.0 / radius.hypot(1.0)).sqrt();
        let share = loop {
            let share = random.f64();
            if 0.1 * random.f64() < share * share * (1.0 - share * share).powf(3.5) {
                break share;
            }
        };
        Body {
            position: any_direction(&mut random, radius),
            velocity: any_direction(&mut random, share * escape_speed),
            mass: 1.0 / count as f64,
        }
    }))
}

fn any_direction(random: &mut fastrand::Rng, length: f64) -> [f64; 3] {
    let (z, (sin, cos)) = (2.0 * random.f64() - 1.0, (TAU * random.f64()).sin_cos());
    let across = (1.0 - z * z).sqrt();
    [across * cos, across * sin, z].map(|part| part * length)
}

/// For the peers in Python: seven `f64` for each body, in the order of its fields.
pub fn write(bodies: &[Body]) -> std::io::Result<()> {
    let values = bodies.iter().flat_map(|it| [&it.position[..], &it.velocity, &[it.mass]].concat());
    std::fs::write("bodies.f64", Vec::from_iter(values.flat_map(f64::to_ne_bytes)))
}
