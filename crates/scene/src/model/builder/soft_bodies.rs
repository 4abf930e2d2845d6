//! Describes each rope, cloth and lattice as a whole, once the scene's objects are known.

use super::scene_builder::GeneratedConnections;
use crate::model::{Object, Settings, SoftBody, SoftBodyKind};
use std::sync::Arc;

impl GeneratedConnections {
    /// `None` if the generator has only one object.
    pub fn soft_body(
        &self,
        first_connection: usize,
        objects: &[Object],
        settings: &Settings,
    ) -> Option<SoftBody> {
        let (grid, given_thickness) = (self.grid, self.surface.thickness);
        let nodes = &objects[self.first_object..][..grid.len()];
        // This is 0 if neighbours coincide, and then no thickness gives a surface.
        let default = motile_physics::SoftBody::default_thickness(grid.counts, self.surface.size);
        let thickness = given_thickness.unwrap_or(default);
        Some(SoftBody {
            id: Arc::clone(&self.generator_id),
            kind: SoftBodyKind::of(grid)?,
            grid,
            first_object: self.first_object,
            first_connection,
            given_thickness,
            thickness,
            has_surface: thickness > 0.0
                && default > 0.0
                && nodes.iter().any(Object::is_free)
                && (given_thickness.is_some() || has_surface_by_default(nodes, settings)),
        })
    }
}

/// The rule of [`motile_physics`], which leaves other shapes and spring contacts as they are.
fn has_surface_by_default(nodes: &[Object], settings: &Settings) -> bool {
    let is_plain = |node: &Object| {
        node.is_solid()
            && (node.is_point() || node.radius > 0.0)
            && node.properties.physical.contact.stiffness.or(settings.contact.stiffness).is_none()
    };
    nodes.iter().all(is_plain)
}
