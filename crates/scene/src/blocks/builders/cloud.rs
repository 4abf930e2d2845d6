//! Scatters objects through a ball, the same way on every machine.

use crate::Object;
use glam::{DVec3, I64Vec3};
use oorandom::Rand64;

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
        let spheres = if largest > 0.0 { objects.len() } else { 0 };
        let mut room = Room::new((2.0 * largest).max(1e-15 * self.radius), spheres);
        for object in objects {
            let mut tries = (0..MOST_TRIES).map(|_| in_unit_ball(&mut random) * self.radius);
            let Some(offset) = tries.find(|&offset| largest == 0.0 || room.take(offset)) else {
                return false;
            };
            object.position = self.centre + offset;
            object.velocity += in_unit_ball(&mut random) * self.speed;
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
///
/// Each lies in the first free slot from its cell's hash on. So a cell's points lie together, and a
/// look at it misses the processor's cache about once.
struct Room {
    gap: f64,
    /// A quarter full at most. A free slot is NaN.
    slots: Vec<DVec3>,
}

impl Room {
    fn new(gap: f64, count: usize) -> Self {
        Self { gap, slots: vec![DVec3::NAN; 4 * count + 1] }
    }

    fn home(&self, cell: I64Vec3) -> usize {
        // Fibonacci hashing, whose high bits are the well-mixed ones.
        let mix = |hash: u64, part: i64| {
            (hash.rotate_left(32) ^ part as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        let hash = cell.to_array().into_iter().fold(0, mix);
        ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize
    }

    /// Takes `point` if no other is within the gap.
    fn take(&mut self, point: DVec3) -> bool {
        let cell = |point: DVec3| (point / (2.0 * self.gap)).floor().as_i64vec3();
        let lowest = cell(point - self.gap);
        // All eight are fetched before any is judged, so that the misses overlap.
        let firsts: [_; 8] = std::array::from_fn(|bits| {
            let step = I64Vec3::from([bits & 1, bits >> 1 & 1, bits >> 2].map(|bit| bit as i64));
            let home = self.home(lowest + step);
            (home, self.slots[home])
        });
        let next = |slot: usize| if slot + 1 == self.slots.len() { 0 } else { slot + 1 };
        for (mut slot, mut other) in firsts {
            while !other.x.is_nan() {
                if other.distance(point) < self.gap {
                    return false;
                }
                slot = next(slot);
                other = self.slots[slot];
            }
        }
        let mut slot = self.home(cell(point));
        while !self.slots[slot].x.is_nan() {
            slot = next(slot);
        }
        self.slots[slot] = point;
        true
    }
}
