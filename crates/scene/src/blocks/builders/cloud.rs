//! Scatters objects through a ball, the same way on every machine.

use crate::Object;
use glam::{DVec3, I64Vec3};
use oorandom::Rand64;
use std::collections::HashMap;

/// Spheres dropped at random jam at 38% of a volume, and get slow to place well before that.
const MOST_FILLED: f64 = 0.2;
const MOST_TRIES: usize = 1000;

pub struct Cloud {
    pub centre: DVec3,
    pub radius: f64,
    pub speed: f64,
    pub seed: u64,
}

impl Cloud {
    /// Places the objects with no overlap, as that would blow the cloud apart, and adds a velocity
    /// of up to `speed` to each. Returns false if they do not fit.
    pub fn scatter(&self, objects: &mut [Object]) -> bool {
        let largest = objects.iter().map(Object::radius).fold(0.0, f64::max);
        let filled: f64 = objects.iter().map(|_| (largest / (self.radius + largest)).powi(3)).sum();
        if objects.len() > 1 && filled > MOST_FILLED {
            return false;
        }
        let mut random = Rand64::new(self.seed.into());
        // The floor on the gap keeps the numbers of the cells in range.
        let mut room = Room { gap: (2.0 * largest).max(1e-15 * self.radius), ..Room::default() };
        for object in objects {
            let mut tries = (0..MOST_TRIES).map(|_| in_unit_ball(&mut random) * self.radius);
            let Some(offset) = tries.find(|&offset| largest == 0.0 || room.take(offset)) else {
                return false;
            };
            object.position = self.centre + offset;
            object.body.velocity += in_unit_ball(&mut random) * self.speed;
        }
        true
    }
}

/// By rejection, since sines and cube roots differ between machines in the last bit.
fn in_unit_ball(random: &mut Rand64) -> DVec3 {
    loop {
        let point = DVec3::from_array([(); 3].map(|()| 2.0 * random.rand_float() - 1.0));
        if point.length_squared() <= 1.0 {
            return point;
        }
    }
}

/// The points taken so far, in cells twice as wide as the gap to be kept between them.
#[derive(Default)]
struct Room {
    gap: f64,
    cells: HashMap<I64Vec3, Vec<DVec3>>,
}

impl Room {
    /// Takes `point` if no other is within the gap.
    fn take(&mut self, point: DVec3) -> bool {
        let cell = |point: DVec3| (point / (2.0 * self.gap)).floor().as_i64vec3();
        let lowest = cell(point - self.gap);
        let near = (0..8).map(|bits| lowest + I64Vec3::new(bits & 1, bits >> 1 & 1, bits >> 2));
        let mut others = near.filter_map(|cell| self.cells.get(&cell)).flatten();
        let is_free = others.all(|other| other.distance(point) >= self.gap);
        if is_free {
            self.cells.entry(cell(point)).or_default().push(point);
        }
        is_free
    }
}
