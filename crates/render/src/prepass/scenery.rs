//! Decides which fixed shapes the camera frames. A ramp belongs in the picture, but a floor that is
//! far larger than the motion would shrink it to a dot.

use glam::{DQuat, DVec3};
use motile_math::mesh::box_corners;
use motile_scene::MapRegion;

/// A fixed shape is a backdrop if its diagonal is over this many times that of the motion.
const MAX_FRAMED_RATIO: f64 = 2.0;

/// A shape's bounding box in its own coordinates, and its pose.
#[derive(Clone, Copy, Debug)]
pub struct OrientedBox {
    pub bounds: [DVec3; 2],
    pub position: DVec3,
    pub rotation: DQuat,
}

impl OrientedBox {
    pub fn corners(&self) -> [DVec3; 8] {
        box_corners(self.bounds).map(|corner| self.position + self.rotation * corner)
    }

    fn nearest_point(&self, point: DVec3) -> DVec3 {
        let local = self.rotation.inverse() * (point - self.position);
        self.position + self.rotation * local.clamp(self.bounds[0], self.bounds[1])
    }
}

/// The fixed shapes, divided by their size.
#[derive(Debug, Default)]
pub struct Scenery {
    /// The points that must be in view.
    pub framed_points: Vec<DVec3>,
    /// The indices of the objects that are too large to frame, in increasing order.
    pub backdrops: Vec<usize>,
    /// The lowest z of those objects.
    pub backdrop_bottom: Option<f64>,
}

impl Scenery {
    /// `shapes` have their objects' indices. `motion` is the bounding box of all other objects.
    pub fn new(shapes: &[(usize, OrientedBox)], motion: Option<(DVec3, DVec3)>) -> Self {
        let (min, max) = motion.unwrap_or_default();
        let (center, size) = (min.midpoint(max), min.distance(max));
        let mut scenery = Self::default();
        for (object, shape) in shapes {
            if size == 0.0 || shape.bounds[0].distance(shape.bounds[1]) <= MAX_FRAMED_RATIO * size {
                scenery.framed_points.extend(shape.corners());
                continue;
            }
            // The part of a floor that is under the motion stays in view.
            let nearest = shape.nearest_point(center);
            scenery.framed_points.extend(Some(nearest).filter(|it| it.distance(center) < size));
            scenery.backdrops.push(*object);
            let heights = shape.corners().map(|corner| corner.z).into_iter();
            scenery.backdrop_bottom = heights.chain(scenery.backdrop_bottom).reduce(f64::min);
        }
        scenery
    }

    /// The game's map is a backdrop, unless there is nothing else to frame.
    pub fn add_map(&mut self, map: &MapRegion, motion: Option<(DVec3, DVec3)>) {
        let bounds = map.buildings().iter().map(|building| building.bounds);
        let Some([min, max]) = bounds.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) else {
            return;
        };
        self.backdrop_bottom = Some(self.backdrop_bottom.map_or(min.z, |z| z.min(min.z)));
        if motion.is_none() && self.framed_points.is_empty() {
            let region =
                [-1.0, 1.0].map(|side| (map.center() + side * map.radius()).clamp(min, max));
            self.framed_points.extend(box_corners(region));
        }
    }
}
