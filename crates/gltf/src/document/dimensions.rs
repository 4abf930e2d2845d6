//! The bounding box of the whole motion, and the default sizes that follow from it.

use crate::extent::{reach, solid_shape};
use crate::recording::{ObjectTrack, RecordedMotion};
use glam::DVec3;
use motile_math::{mesh::box_corners, y_up};
use motile_scene::{Object, Scene};

/// The diagonal that is assumed for a scene that is empty or a single point, in metres.
const FALLBACK_DIAGONAL: f64 = 10.0;
/// A fixed shape is left out of the box if its diagonal is over this many times that of the motion.
/// Otherwise a huge floor would make everything on it tiny.
const MAX_FRAMED_RATIO: f64 = 2.0;

pub struct SceneDimensions {
    /// The centre of the bounding box, with Y up.
    pub center: DVec3,
    /// The lengths of the bounding box's sides, with Y up.
    pub size: DVec3,
    /// The length of the bounding box's diagonal. It is never 0.
    pub diagonal: f64,
    /// The radius at which an object of radius 0 is drawn.
    pub marker_radius: f64,
    /// The radius of a connection, a line, or an arrow's shaft.
    pub rod_radius: f64,
}

impl SceneDimensions {
    pub fn new(scene: &Scene, recording: &RecordedMotion) -> Self {
        let (mut motion, mut scenery) = ((DVec3::MAX, DVec3::MIN), Vec::new());
        for (object, track) in scene.objects().iter().zip(&recording.tracks) {
            let bounds = swept_bounds(object, track);
            if object.is_free() || object.is_scripted() || solid_shape(object).is_none() {
                motion = union(motion, bounds);
            } else {
                scenery.push(bounds);
            }
        }
        let pulleys = scene.connections().iter().flat_map(|it| it.pulleys()).copied();
        let on_world = scene.joints().iter().filter(|joint| joint.objects().0.is_none());
        let fixed_points =
            pulleys.chain(on_world.map(|joint| joint.anchors()[0])).map(y_up::vector);
        let motion = fixed_points.map(|point| (point, point)).fold(motion, union);
        let limit = MAX_FRAMED_RATIO * (motion.1 - motion.0).max(DVec3::ZERO).length();
        scenery.retain(|(min, max)| limit == 0.0 || min.distance(*max) <= limit);
        let (min, max) = scenery.into_iter().fold(motion, union);
        let size = (max - min).max(DVec3::ZERO);
        let diagonal = if size.length() > 0.0 { size.length() } else { FALLBACK_DIAGONAL };
        // The second limit keeps the markers of a fine mesh from hiding its connections.
        let spacing = median_connection_length(scene, recording).unwrap_or(diagonal);
        let marker_radius = (0.012 * diagonal).min(0.1 * spacing);
        let rod_radius = 0.3 * marker_radius;
        Self { center: min.midpoint(max), size, diagonal, marker_radius, rod_radius }
    }
}

type Bounds = (DVec3, DVec3);

fn union(a: Bounds, b: Bounds) -> Bounds {
    (a.0.min(b.0), a.1.max(b.1))
}

/// The bounding box of an object over its whole motion.
fn swept_bounds(object: &Object, track: &ObjectTrack) -> Bounds {
    let bounds =
        |points: &[DVec3]| points.iter().map(|&it| (it, it)).reduce(union).unwrap_or_default();
    let (near, far) = match solid_shape(object).filter(|_| track.rotation.is_constant()) {
        Some(collider) => bounds(
            &box_corners(collider.bounds()).map(|it| track.rotation.first() * y_up::vector(it)),
        ),
        None => (DVec3::splat(-reach(object)), DVec3::splat(reach(object))),
    };
    let (min, max) = bounds(&track.translation.values);
    (min + near, max + far)
}

/// The lengths are those at time 0, and lengths of 0 are ignored.
fn median_connection_length(scene: &Scene, recording: &RecordedMotion) -> Option<f64> {
    let start = |object: usize| recording.tracks[object].translation.first();
    let ends = scene.connections().iter().map(|connection| connection.ends().map(start));
    let mut lengths: Vec<_> =
        ends.map(|[a, b]| a.distance(b)).filter(|&length| length > 0.0).collect();
    lengths.sort_unstable_by(f64::total_cmp);
    lengths.get(lengths.len() / 2).copied()
}
