//! A model, with what is built from it on first use.

use super::parts::Parts;
use super::weld::Surface;
use super::{colliders, hull};
use crate::bvh::Bvh;
use crate::ray::Ray;
use glam::DVec3;
use motile_physics::{Collider, ShapeError};
use std::fmt;
use std::sync::OnceLock;

/// The collision of one of the game's models, in its own coordinates. It has at least one part.
///
/// Its search tree, its colliders and its hull are each built on first use, and then shared. So a
/// server pays only for the places where something happens.
pub struct Model {
    id: i32,
    parts: Parts,
    bounds: [DVec3; 2],
    tree: OnceLock<Bvh>,
    colliders: OnceLock<Vec<Collider>>,
    merged: OnceLock<Result<Collider, ShapeError>>,
    hull: OnceLock<Result<Collider, ShapeError>>,
}

impl Model {
    /// `None` if there are no parts.
    pub(crate) fn new(id: i32, parts: Parts) -> Option<Self> {
        let bounds = parts.bounds().reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
        let (tree, colliders, merged, hull) = Default::default();
        Some(Self { id, parts, bounds, tree, colliders, merged, hull })
    }

    /// The game's model id.
    pub fn id(&self) -> i32 {
        self.id
    }

    /// The lowest and the highest corner of a box that contains it.
    pub fn bounds(&self) -> [DVec3; 2] {
        self.bounds
    }

    /// The number of faces, boxes and spheres. Building its colliders takes time in proportion.
    pub fn part_count(&self) -> usize {
        self.parts.len()
    }

    pub(crate) fn face_count(&self) -> usize {
        self.parts.faces.len()
    }

    /// Its exact shape: a mesh of the faces, a compound of the boxes and spheres, or both, because
    /// a compound cannot hold a mesh. Each needs a fixed object of its own.
    pub fn colliders(&self) -> &[Collider] {
        self.colliders.get_or_init(|| {
            let colliders = colliders::exact(&self.parts);
            debug_assert!(colliders.is_ok(), "the reader keeps only parts that the engine takes");
            colliders.unwrap_or_default()
        })
    }

    /// Its shape as one collider, for a fixed or driven object. If it has several
    /// [`colliders`](Self::colliders), this is a mesh of its [`surface`](Self::surface).
    pub fn merged_collider(&self) -> Result<Collider, ShapeError> {
        match self.colliders() {
            [only] => Ok(only.clone()),
            _ => self.merged.get_or_init(|| colliders::mesh(self.surface())).clone(),
        }
    }

    /// Its convex hull, for a free body, with the model's origin. A lone sphere or box stays exact,
    /// and a flat model is made at least 2 cm thick.
    ///
    /// # Errors
    /// If the model is like a wire: thousands of times longer than it is wide.
    pub fn hull(&self) -> Result<Collider, ShapeError> {
        if self.parts.len() == 1 && self.parts.faces.is_empty() {
            return self.merged_collider();
        }
        self.hull.get_or_init(|| hull::hull(&self.parts, self.bounds)).clone()
    }

    /// All its parts as triangles. It is built anew for each call.
    pub fn surface(&self) -> Surface {
        colliders::surface(&self.parts)
    }

    /// An upper bound on the triangles of its [`surface`](Self::surface), found without building it.
    pub fn triangle_count(&self) -> usize {
        colliders::triangle_count(&self.parts)
    }

    /// If the ray hits within `limit`, lowers that to the distance and returns a normal.
    pub(crate) fn cast(&self, ray: &Ray, limit: &mut f64) -> Option<DVec3> {
        let mut found = None;
        let tree = self.tree.get_or_init(|| Bvh::new(self.parts.bounds()));
        tree.cast(ray, limit, |index, limit| {
            if let Some((distance, normal)) = self.parts.cross(index, ray)
                && distance <= *limit
            {
                (*limit, found) = (distance, Some(normal));
            }
        });
        found
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "Model({}, {} parts)", self.id, self.parts.len())
    }
}
