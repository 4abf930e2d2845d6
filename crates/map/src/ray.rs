//! A ray against one face, box or sphere.

use glam::DVec3;

/// How far outside a face a ray may pass and still hit it, as a fraction of the face's size. With
/// none, rounding would let a ray slip through the edge between two faces.
const EDGE_SLACK: f64 = 1e-7;

#[derive(Clone, Copy)]
pub(crate) struct Ray {
    pub origin: DVec3,
    /// A unit vector.
    pub direction: DVec3,
}

/// A distance above 0, and a normal of any length that faces the ray's origin.
pub(crate) type Crossing = (f64, DVec3);

impl Ray {
    pub fn at(&self, distance: f64) -> DVec3 {
        self.origin + self.direction * distance
    }

    /// Both sides count. By Möller and Trumbore, "Fast, minimum storage ray-triangle
    /// intersection" (1997), with the triple products arranged to share the normal.
    #[inline]
    pub fn cross_face(&self, [a, b, c]: [DVec3; 3]) -> Option<Crossing> {
        let (first, second, offset) = (b - a, c - a, self.origin - a);
        let normal = first.cross(second);
        let scale = -1.0 / self.direction.dot(normal);
        let moment = offset.cross(self.direction);
        let (u, v) = (second.dot(moment) * scale, -first.dot(moment) * scale);
        let distance = offset.dot(normal) * scale;
        // A parallel ray makes these infinite or NaN, and fails one of the tests.
        let is_inside = u >= -EDGE_SLACK && v >= -EDGE_SLACK && u + v <= 1.0 + EDGE_SLACK;
        (is_inside && distance > 0.0).then(|| (distance, normal * scale.signum()))
    }

    /// A ray that starts inside does not hit.
    pub fn cross_box(&self, [min, max]: [DVec3; 2]) -> Option<Crossing> {
        let (mut entry, mut exit, mut normal) = (0.0, f64::INFINITY, None);
        for (axis, unit) in DVec3::AXES.into_iter().enumerate() {
            let (origin, direction) = (self.origin[axis], self.direction[axis]);
            if direction == 0.0 {
                if origin < min[axis] || origin > max[axis] {
                    return None;
                }
                continue;
            }
            let [low, high] = [min, max].map(|corner| (corner[axis] - origin) / direction);
            if low.min(high) > entry {
                (entry, normal) = (low.min(high), Some(unit * -direction));
            }
            exit = low.max(high).min(exit);
        }
        normal.filter(|_| entry <= exit).map(|normal| (entry, normal))
    }

    /// A ray that starts inside does not hit.
    pub fn cross_sphere(&self, center: DVec3, radius: f64) -> Option<Crossing> {
        // Going by the nearest point of the line avoids cancellation for a distant sphere.
        let ahead = (center - self.origin).dot(self.direction);
        let half_chord = (radius * radius - self.at(ahead).distance_squared(center)).sqrt();
        let distance = ahead - half_chord;
        (distance > 0.0).then(|| (distance, self.at(distance) - center))
    }
}
