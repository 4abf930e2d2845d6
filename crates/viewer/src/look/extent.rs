//! How large a scene's action is, and the sizes that follow from that.

use super::survey::Sightings;
use crate::drawing::Setting;
use glam::DVec3;
use motile_scene::Scene;

/// The share of the thrown positions, at each end of each axis, that may be stray debris.
const STRAYS: f64 = 0.03;

#[derive(Clone, Debug, PartialEq)]
pub struct Extent {
    /// The corners of a box round the action.
    pub low: DVec3,
    pub high: DVec3,
    /// The z of the highest level plane, or else of a place for the grid under the action.
    pub ground: f64,
    /// The strain that gets the fullest colour.
    pub full_strain: f64,
    /// The radius of an object that has none.
    pub marker_radius: f64,
    /// The usual length of a connection, or infinity.
    pub usual_length: f64,
    /// The sum of the planes' normals, which points to their open side.
    pub open_side: DVec3,
    /// Never empty.
    spheres: Vec<(DVec3, f64)>,
}

impl Extent {
    pub fn new(scene: &Scene, seen: &Sightings) -> Self {
        let mut spheres = without_strays(seen);
        let (low, high) = bounds(&spheres);
        // A blow's force is brief and huge, so an arrow gets no more room than the objects have.
        let longest = Some(low.distance(high)).filter(|&it| it > 0.0).unwrap_or(1.0);
        let tips = seen.arrows.iter().map(|&(foot, it)| (foot + it.clamp_length_max(longest), 0.0));
        spheres.extend(tips.filter(|(tip, _)| tip.is_finite()));
        let (low, high) = bounds(&spheres);

        let mut extent = Self {
            low,
            high,
            ground: 0.0,
            full_strain: quantile(seen.strains.clone(), 0.97).unwrap_or(0.1),
            marker_radius: 0.0,
            open_side: scene.planes().iter().map(|plane| plane.up()).sum(),
            usual_length: quantile(seen.lengths.clone(), 0.5).unwrap_or(f64::INFINITY),
            spheres,
        };
        let size = extent.size();
        let crowding = (scene.objects().len().max(1) as f64).cbrt();
        let radii =
            extent.spheres.iter().map(|&(_, radius)| radius).filter(|&it| it > 0.0).collect();
        let beside_spheres = quantile(radii, 0.5).map_or(size, |it| (0.6 * it).max(0.005 * size));
        extent.marker_radius =
            (0.06 * size / crowding).min(0.07 * extent.usual_length).min(beside_spheres);
        let floors = scene.planes().iter().filter(|plane| is_level(plane));
        let floor = floors.map(|plane| plane.position().z).reduce(f64::max);
        let has_points = extent.spheres.iter().any(|&(_, radius)| radius == 0.0);
        let bottom = low.z - if has_points { extent.marker_radius } else { 0.0 };
        let stands_on_zero = (-1e-3 * size..size / 2.0).contains(&bottom);
        extent.ground = floor.unwrap_or(if stands_on_zero { 0.0 } else { bottom - 0.02 * size });
        extent
    }

    pub fn center(&self) -> DVec3 {
        self.low.midpoint(self.high)
    }

    /// The box's diagonal. A lone point gets a metre, or what its coordinates can tell apart.
    pub fn size(&self) -> f64 {
        let least = self.center().abs().max_element() * 1e-12;
        Some(self.low.distance(self.high)).filter(|&size| size > least).unwrap_or(least.max(1.0))
    }

    /// Whether a view of one would do for the other.
    pub fn is_like(&self, other: &Self) -> bool {
        let moved = self.low.distance(other.low).max(self.high.distance(other.high));
        moved <= 0.25 * self.size().min(other.size())
    }

    pub fn setting(&self) -> Setting {
        Setting { origin: self.center(), unit: self.size(), ground: self.ground }
    }

    /// Spheres that are to be in the picture: the action, and its shadows unless they are far below.
    pub fn landmarks(&self) -> impl Iterator<Item = (DVec3, f64)> {
        let spheres = self.spheres.iter().map(|&(center, radius)| match radius {
            0.0 => (center, self.marker_radius * 1.5),
            _ => (center, radius),
        });
        let is_near = (self.low.z - self.ground).abs() < self.size();
        let shadows = self.spheres.iter().map(|(center, _)| (center.with_z(self.ground), 0.0));
        spheres.chain(shadows.filter(move |_| is_near))
    }
}

pub fn is_level(plane: &motile_scene::Plane) -> bool {
    plane.up().z > 1.0 - 1e-12
}

/// Leaves out what flies well beyond the bulk of the action, or all else would be a speck.
fn without_strays(seen: &Sightings) -> Vec<(DVec3, f64)> {
    let corner = |share| {
        let along =
            |axis: usize| quantile(seen.thrown.iter().map(|it| it.0[axis]).collect(), share);
        Some((DVec3::new(along(0)?, along(1)?, along(2)?), 0.0))
    };
    let mut spheres = seen.placed.clone();
    if spheres.is_empty() {
        return vec![(DVec3::ZERO, 0.0)];
    }
    let bulk: Vec<_> = [STRAYS, 1.0 - STRAYS].into_iter().filter_map(corner).collect();
    let (low, high) = bounds(&[&spheres[..], &bulk].concat());
    let margin = 0.15 * low.distance(high);
    spheres.extend(seen.thrown.iter().filter(|(it, _)| it.distance(it.clamp(low, high)) <= margin));
    spheres
}

fn bounds(spheres: &[(DVec3, f64)]) -> (DVec3, DVec3) {
    spheres.iter().fold((DVec3::INFINITY, DVec3::NEG_INFINITY), |(low, high), &(center, radius)| {
        (low.min(center - radius), high.max(center + radius))
    })
}

fn quantile(mut values: Vec<f64>, share: f64) -> Option<f64> {
    let index = (values.len().checked_sub(1)? as f64 * share).round() as usize;
    Some(*values.select_nth_unstable_by(index, f64::total_cmp).1)
}
