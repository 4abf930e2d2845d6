//! Decides which ropes, cloths and lattices are drawn as tubes and surfaces.

use crate::model::{Object, Scene, SoftBody, SoftBodyKind};

/// The bodies that are drawn smooth, in place of their points and connections.
///
/// Most of a body's objects must be points, or spheres in a rope or a cloth. A lattice of spheres
/// is a truss or a crystal, and a grid of boxes is a wall, so a skin would hide what matters.
pub fn smooth_bodies(scene: &Scene) -> impl Iterator<Item = &SoftBody> {
    let is_enabled = scene.graphics().draws_everything() && !scene.graphics().is_wireframe();
    scene.soft_bodies().iter().filter(move |body| {
        let allows_spheres = body.kind() != SoftBodyKind::Lattice;
        let is_node = |it: &&Object| is_point(it) || (allows_spheres && it.radius() > 0.0);
        let objects = &scene.objects()[body.objects()];
        is_enabled
            && body.thickness() > 0.0
            && 2 * objects.iter().filter(is_node).count() >= objects.len()
    })
}

/// How many pieces of tube lie between two objects of a rope. A long rope is smooth with fewer.
pub fn pieces_per_segment(objects: usize) -> usize {
    if objects <= 256 { 4 } else { 1 }
}

/// Whether an object has no shape. In a smooth body, such an object gets no marker.
pub fn is_point(object: &Object) -> bool {
    object.is_point()
}
