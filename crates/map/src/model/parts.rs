//! A model's faces, boxes and spheres, as the file has them.

use crate::edit::is_in_range;
use crate::ray::{Crossing, Ray};
use glam::{DVec3, Vec3};
use motile_math::mesh::box_corners;

/// A box that is thinner than this is a sheet, and a sphere that is smaller is nothing.
const MIN_SIZE: f32 = 1e-3;
/// A face with less area, in m², has none. The least on the file's grid of 1/128 m is 3e-5.
const MIN_AREA: f64 = 1e-10;

/// Parts are numbered in the order of these fields.
#[derive(Debug, Default)]
pub(crate) struct Parts {
    pub faces: Vec<[Vec3; 3]>,
    /// The centre and the half extents.
    pub boxes: Vec<[Vec3; 2]>,
    /// The centre and the radius.
    pub spheres: Vec<(Vec3, f32)>,
}

impl Parts {
    /// Whether the corners are in range. One that has no area is still valid.
    pub fn is_valid_face(face: &[Vec3; 3]) -> bool {
        face.iter().all(|corner| is_in_range(corner.as_dvec3()))
    }

    /// Returns false if the face has no area.
    pub fn add_face(&mut self, face: [Vec3; 3]) -> bool {
        let has_area = area_vector(face).length_squared() > MIN_AREA * MIN_AREA;
        self.faces.extend(has_area.then_some(face));
        has_area
    }

    /// Returns false if the box is out of range, or is only a line or a point.
    pub fn add_box(&mut self, center: Vec3, half: Vec3) -> bool {
        if !is_in_range(center.as_dvec3()) || !is_in_range(half.as_dvec3()) {
            return false;
        }
        let half = half.abs();
        let is_thin = half.cmplt(Vec3::splat(MIN_SIZE / 2.0));
        match is_thin.bitmask().count_ones() {
            0 => self.boxes.push([center, half]),
            1 => {
                let along = |step| Vec3::AXES[(half.min_position() + step) % 3] * half;
                let (u, v) = (along(1), along(2));
                let [a, b, c, d] = [u + v, v - u, -u - v, u - v].map(|corner| center + corner);
                return self.add_face([a, b, c]) | self.add_face([a, c, d]);
            }
            _ => return false,
        }
        true
    }

    /// Returns false if the sphere is out of range, or has no size.
    pub fn add_sphere(&mut self, center: Vec3, radius: f32) -> bool {
        let is_valid = is_in_range(center.as_dvec3())
            && is_in_range(DVec3::splat(radius.into()))
            && radius >= MIN_SIZE / 2.0;
        self.spheres.extend(is_valid.then_some((center, radius)));
        is_valid
    }

    pub fn len(&self) -> usize {
        self.faces.len() + self.boxes.len() + self.spheres.len()
    }

    /// The lowest and the highest corner of each part.
    pub fn bounds(&self) -> impl Iterator<Item = [DVec3; 2]> {
        let faces = self.faces.iter().map(|&[a, b, c]| [a.min(b).min(c), a.max(b).max(c)]);
        let spheres = self.spheres.iter().map(|&(center, radius)| [center, Vec3::splat(radius)]);
        let solids = self.boxes.iter().copied().chain(spheres).map(box_bounds);
        faces.map(|bounds| bounds.map(|corner| corner.as_dvec3())).chain(solids)
    }

    /// The corners of the faces and the boxes.
    pub fn corners(&self) -> impl Iterator<Item = DVec3> {
        let of_boxes = self.boxes.iter().flat_map(|&cuboid| box_corners(box_bounds(cuboid)));
        self.faces.iter().flatten().map(|corner| corner.as_dvec3()).chain(of_boxes)
    }

    #[inline]
    pub fn cross(&self, index: usize, ray: &Ray) -> Option<Crossing> {
        if let Some(&[a, b, c]) = self.faces.get(index) {
            return ray.cross_face([a.as_dvec3(), b.as_dvec3(), c.as_dvec3()]);
        }
        let index = index - self.faces.len();
        if let Some(&cuboid) = self.boxes.get(index) {
            return ray.cross_box(box_bounds(cuboid));
        }
        let (center, radius) = self.spheres[index - self.boxes.len()];
        ray.cross_sphere(center.as_dvec3(), radius.into())
    }
}

/// The normal, with the face's area as its length.
pub(super) fn area_vector([a, b, c]: [Vec3; 3]) -> DVec3 {
    (b.as_dvec3() - a.as_dvec3()).cross(c.as_dvec3() - a.as_dvec3()) / 2.0
}

fn box_bounds([center, half]: [Vec3; 2]) -> [DVec3; 2] {
    [center.as_dvec3() - half.as_dvec3(), center.as_dvec3() + half.as_dvec3()]
}
