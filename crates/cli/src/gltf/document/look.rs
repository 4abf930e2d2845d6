//! The sizes that a scene leaves open, chosen to suit its own.

use crate::gltf::recorder::Recording;
use glam::DVec3;
use motile_scene::Scene;

/// The size of a scene in which there is only a point, in metres.
const SIZE_OF_NOTHING: f64 = 10.0;

pub struct Look {
    /// The box about the whole motion, with Y up, and its diagonal.
    pub centre: DVec3,
    pub sides: DVec3,
    pub size: f64,
    /// That of an object with none.
    pub marker_radius: f64,
    pub rod_radius: f64,
}

impl Look {
    pub fn new(scene: &Scene, recording: &Recording) -> Self {
        let (mut least, mut most) = (DVec3::MAX, DVec3::MIN);
        for (object, track) in scene.objects().iter().zip(&recording.tracks) {
            for place in &track.places.values {
                (least, most) =
                    (least.min(place - object.radius()), most.max(place + object.radius()));
            }
        }
        let sides = (most - least).max(DVec3::ZERO);
        let size = if sides.length() > 0.0 { sides.length() } else { SIZE_OF_NOTHING };

        // Markers in a fine mesh must not swallow its connections.
        let start = |object: usize| recording.tracks[object].places.first();
        let ends = scene.connections().iter().map(|it| it.ends().map(start));
        let mut lengths: Vec<_> = ends.map(|[a, b]| a.distance(b)).filter(|&it| it > 0.0).collect();
        lengths.sort_unstable_by(f64::total_cmp);
        let median = lengths.get(lengths.len() / 2).unwrap_or(&size);
        let marker_radius = (0.012 * size).min(0.1 * median);
        Self {
            centre: least.midpoint(most),
            sides,
            size,
            marker_radius,
            rod_radius: 0.3 * marker_radius,
        }
    }
}
