//! The result of the prepass: the bounding box of a scene's motion, and the scales that it implies.

use super::scenery::{OrientedBox, Scenery};
use crate::draw_list::RenderSpace;
use glam::DVec3;
use motile_scene::{Plane, Scene};

/// The fraction of the simulated positions, at each end of each axis, that may be outliers.
const OUTLIER_FRACTION: f64 = 0.03;

/// A centre and a radius. The radius is 0 at a corner of a shape, and `None` for a marker.
type SampledSphere = (DVec3, Option<f64>);

/// What the prepass has sampled.
#[derive(Debug, Default)]
pub struct PrepassSamples {
    /// Where objects start, and where scripts move them. All of these must be in view.
    pub authored: Vec<SampledSphere>,
    /// Where physics moves objects. Outliers among these may be out of view.
    pub simulated: Vec<SampledSphere>,
    /// The fixed shapes other than spheres, with the indices of their objects.
    pub fixed_shapes: Vec<(usize, OrientedBox)>,
    /// The radii of the spheres, and half the mean width of the other shapes that move.
    pub radii: Vec<f64>,
    /// The origin and the vector of each arrow.
    pub arrows: Vec<(DVec3, DVec3)>,
    /// The absolute strains of connections, where they are above rounding error.
    pub strains: Vec<f64>,
    /// The absolute forces of rods and strings, where they are not 0.
    pub forces: Vec<f64>,
    /// The rest lengths of connections, where they are not 0.
    pub rest_lengths: Vec<f64>,
}

/// The region in which a scene moves, and the scales for drawing it. Lengths are in metres.
#[derive(Clone, Debug, PartialEq)]
pub struct SceneExtent {
    /// The minimum corner of the axis-aligned bounding box.
    pub(crate) min: DVec3,
    /// The maximum corner.
    pub(crate) max: DVec3,
    /// The z of the highest floor. Without a floor, a z for the grid that is under the objects.
    pub(crate) ground_z: f64,
    /// The strain at which a connection's colour saturates: the 97th percentile of those sampled.
    pub full_scale_strain: f64,
    /// The same for the force of a rod or a string, in newtons.
    pub full_scale_force: f64,
    /// The radius with which an object of radius 0 is drawn.
    pub(crate) marker_radius: f64,
    /// It is infinite if no connection has a rest length.
    pub(crate) median_rest_length: f64,
    /// The sum of the planes' normals, which points away from their solid sides.
    pub(crate) plane_normal_sum: DVec3,
    /// The median of [`PrepassSamples::radii`], if there are any.
    median_radius: Option<f64>,
    /// The indices of the fixed shapes that are too large to frame, in increasing order.
    backdrops: Vec<usize>,
    /// Whether there is such a shape, or a map.
    has_backdrop: bool,
    /// The samples that the box encloses. There is at least one.
    spheres: Vec<SampledSphere>,
}

impl SceneExtent {
    pub(super) fn new(scene: &Scene, samples: &PrepassSamples) -> Self {
        let mut spheres = without_outliers(samples);
        let motion = (!spheres.is_empty()).then(|| bounding_box(&spheres));
        let mut scenery = Scenery::new(&samples.fixed_shapes, motion);
        scene.map().into_iter().for_each(|map| scenery.add_map(map, motion));
        spheres.extend(scenery.framed_points.iter().map(|&point| (point, Some(0.0))));
        if spheres.is_empty() {
            spheres.push((DVec3::ZERO, None));
        }
        // The force of an impact is brief and huge, so arrows are clamped to the objects' extent.
        let (min, max) = bounding_box(&spheres);
        let max_arrow = Some(min.distance(max)).filter(|&diagonal| diagonal > 0.0).unwrap_or(1.0);
        let tip = |&(from, vector): &(DVec3, DVec3)| from + vector.clamp_length_max(max_arrow);
        let tips = samples.arrows.iter().map(tip).filter(|tip| tip.is_finite());
        spheres.extend(tips.map(|tip| (tip, None)));
        let (min, max) = bounding_box(&spheres);

        let mut extent = Self {
            min,
            max,
            ground_z: 0.0,
            full_scale_strain: quantile(samples.strains.clone(), 0.97).unwrap_or(0.1),
            full_scale_force: quantile(samples.forces.clone(), 0.97).unwrap_or(1.0),
            marker_radius: 0.0,
            median_rest_length: quantile(samples.rest_lengths.clone(), 0.5)
                .unwrap_or(f64::INFINITY),
            plane_normal_sum: scene.planes().iter().map(|plane| plane.up()).sum(),
            median_radius: quantile(samples.radii.clone(), 0.5),
            has_backdrop: scenery.backdrop_bottom.is_some(),
            backdrops: scenery.backdrops,
            spheres,
        };
        extent.marker_radius = extent.choose_marker_radius(scene);
        extent.ground_z = extent.choose_ground_z(scene, scenery.backdrop_bottom);
        extent
    }

    /// The centre of the bounding box.
    pub fn center(&self) -> DVec3 {
        self.min.midpoint(self.max)
    }

    /// The diagonal of the bounding box, which is always positive.
    ///
    /// A box that is a single point gets 1 m, or more where `f64` could not resolve that.
    pub fn size(&self) -> f64 {
        let resolution = self.center().abs().max_element() * 1e-12;
        let diagonal = self.min.distance(self.max);
        if diagonal > resolution { diagonal } else { resolution.max(1.0) }
    }

    /// Whether the boxes are so alike that a camera that frames one also suits the other.
    pub fn is_similar_to(&self, other: &Self) -> bool {
        let shift = self.min.distance(other.min).max(self.max.distance(other.max));
        shift <= 0.25 * self.size().min(other.size())
    }

    pub(crate) fn render_space(&self) -> RenderSpace {
        RenderSpace { origin: self.center(), unit: self.size(), ground_z: self.ground_z }
    }

    /// Whether an object is a fixed shape that is too large to frame.
    pub(crate) fn is_backdrop(&self, object: usize) -> bool {
        self.backdrops.binary_search(&object).is_ok()
    }

    /// The width of the blur of the shapes' shadows, in render space.
    pub(crate) fn shadow_blur(&self) -> f64 {
        self.median_radius.map_or(0.01, |radius| (0.25 * radius / self.size()).min(0.015))
    }

    /// What the camera must keep in view: the objects, and their shadows unless those are far
    /// below or under a backdrop.
    pub(crate) fn spheres_to_frame(&self) -> impl Iterator<Item = (DVec3, f64)> {
        let objects = (self.spheres.iter())
            .map(|&(center, radius)| (center, radius.unwrap_or(self.marker_radius * 1.5)));
        let is_ground_near = !self.has_backdrop && (self.min.z - self.ground_z).abs() < self.size();
        let shadows = self.spheres.iter().map(|(center, _)| (center.with_z(self.ground_z), 0.0));
        objects.chain(shadows.filter(move |_| is_ground_near))
    }

    /// A marker is small compared with the spacing of the objects, the connections and the shapes.
    fn choose_marker_radius(&self, scene: &Scene) -> f64 {
        let size = self.size();
        let objects_per_side = (scene.objects().len().max(1) as f64).cbrt();
        let limit_from_shapes =
            self.median_radius.map_or(size, |median| (0.6 * median).max(0.005 * size));
        (0.06 * size / objects_per_side).min(0.07 * self.median_rest_length).min(limit_from_shapes)
    }

    /// Without a floor, the grid is at z = 0 if the objects are on or a little above it, and
    /// otherwise just under them. `marker_radius` must be set first.
    fn choose_ground_z(&self, scene: &Scene, backdrop_bottom: Option<f64>) -> f64 {
        let size = self.size();
        let floors = scene.planes().iter().filter(|plane| is_floor(plane));
        let highest_floor = floors.map(|plane| plane.position().z).reduce(f64::max);
        let has_markers = self.spheres.iter().any(|&(_, radius)| radius.is_none());
        let bottom = self.min.z - if has_markers { self.marker_radius } else { 0.0 };
        let bottom = backdrop_bottom.map_or(bottom, |z| z.min(bottom));
        let stands_on_zero = (-1e-3 * size..size / 2.0).contains(&bottom);
        highest_floor.unwrap_or(if stands_on_zero { 0.0 } else { bottom - 0.02 * size })
    }
}

/// Whether a plane is horizontal and faces up.
pub fn is_floor(plane: &Plane) -> bool {
    plane.up().z > 1.0 - 1e-12
}

/// Drops simulated positions that lie well outside the bulk of the samples. Otherwise one piece of
/// flying debris would shrink the rest of the scene to a dot.
fn without_outliers(samples: &PrepassSamples) -> Vec<SampledSphere> {
    let quantile_corner = |fraction| {
        let on_axis = |axis: usize| {
            quantile(samples.simulated.iter().map(|(center, _)| center[axis]).collect(), fraction)
        };
        Some((DVec3::new(on_axis(0)?, on_axis(1)?, on_axis(2)?), None))
    };
    let mut spheres = samples.authored.clone();
    if spheres.is_empty() {
        return spheres;
    }
    let fractions = [OUTLIER_FRACTION, 1.0 - OUTLIER_FRACTION];
    let bulk: Vec<_> = fractions.into_iter().filter_map(quantile_corner).collect();
    let (min, max) = bounding_box(&[&spheres[..], &bulk].concat());
    let margin = 0.15 * min.distance(max);
    let is_inlier =
        |(center, _): &&SampledSphere| center.distance(center.clamp(min, max)) <= margin;
    spheres.extend(samples.simulated.iter().filter(is_inlier));
    spheres
}

fn bounding_box(spheres: &[SampledSphere]) -> (DVec3, DVec3) {
    spheres.iter().fold((DVec3::INFINITY, DVec3::NEG_INFINITY), |(min, max), &(center, radius)| {
        let radius = radius.unwrap_or(0.0);
        (min.min(center - radius), max.max(center + radius))
    })
}

/// The value whose rank is nearest to `fraction` of the way from the minimum to the maximum.
fn quantile(mut values: Vec<f64>, fraction: f64) -> Option<f64> {
    debug_assert!((0.0..=1.0).contains(&fraction), "a quantile is from 0 to 1");
    let index = (values.len().checked_sub(1)? as f64 * fraction).round() as usize;
    Some(*values.select_nth_unstable_by(index, f64::total_cmp).1)
}
