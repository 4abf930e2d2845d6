//! Scatters objects through a ball, the same way on every machine.

use crate::Object;
use glam::{DVec3, I64Vec3};
use oorandom::Rand64;
use std::{iter, num::NonZeroU32};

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
        let mut room = Room::new((2.0 * largest).max(1e-15 * self.radius), objects.len());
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
/// Cells are hashed to buckets, and those that share one only cost a few more distances.
struct Room {
    gap: f64,
    /// The last point of each bucket, counted from 1.
    buckets: Vec<Option<NonZeroU32>>,
    /// Each with the one before it in its bucket.
    points: Vec<(DVec3, Option<NonZeroU32>)>,
}

impl Room {
    fn new(gap: f64, count: usize) -> Self {
        Self { gap, buckets: vec![None; (2 * count).next_power_of_two()], points: Vec::new() }
    }

    /// Neighbours along x lie side by side, which halves the misses of the cache.
    fn bucket(&self, cell: I64Vec3) -> usize {
        let row = cell.y.wrapping_mul(73_856_093).wrapping_add(cell.z.wrapping_mul(19_349_663));
        row.wrapping_add(cell.x) as usize & (self.buckets.len() - 1)
    }

    /// Takes `point` if no other is within the gap.
    fn take(&mut self, point: DVec3) -> bool {
        let cell = |point: DVec3| (point / (2.0 * self.gap)).floor().as_i64vec3();
        let (lowest, own) = (cell(point - self.gap), self.bucket(cell(point)));
        let lasts: [_; 8] = std::array::from_fn(|bits| {
            let step = I64Vec3::from([bits & 1, bits >> 1 & 1, bits >> 2].map(|bit| bit as i64));
            self.buckets[self.bucket(lowest + step)]
        });
        let entry = |number: Option<NonZeroU32>| Some(self.points[number?.get() as usize - 1]);
        let chain = |last| iter::successors(entry(last), |&(_, before)| entry(before));
        let is_free = lasts.into_iter().flat_map(chain).all(|it| it.0.distance(point) >= self.gap);
        if is_free {
            self.points.push((point, self.buckets[own]));
            self.buckets[own] = NonZeroU32::new(self.points.len() as u32);
        }
        is_free
    }
}
