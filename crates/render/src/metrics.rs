//! Numbers that are derived from a scene: the cost of its steps, and the strain of its connections.

use motile_scene::{
    Collider, Connection, ConnectionLaw, ConnectionState, DVec3, Geometry, Object, Scene, Stage,
};

/// This many work units take a few milliseconds.
const WORK_PER_SLICE: usize = 50_000;
/// A step with hard contacts takes about 1 µs for each awake body, and a work unit about 20 ns.
const WORK_PER_RIGID_BODY: usize = 50;
/// The number of rigid bodies is estimated from about this many objects.
const MAX_OBJECTS_EXAMINED: usize = 251;

/// An object's collider, unless the object is a point or a sphere.
pub(crate) fn solid_shape(object: &Object) -> Option<&Collider> {
    object.collider().filter(|collider| !matches!(collider.geometry(), Geometry::Sphere { .. }))
}

/// Whether a connection keeps its length, so that its load shows in its force and not its strain.
pub(crate) fn is_inextensible(connection: &Connection) -> bool {
    matches!(connection.law(), ConnectionLaw::Rod | ConnectionLaw::String)
}

/// The number of objects and connections, or 1 if there are none.
pub(crate) fn item_count(scene: &Scene) -> usize {
    (scene.objects().len() + scene.connections().len()).max(1)
}

/// The cost of the stage's latest step in work units. A body that is exactly at rest is asleep.
pub(crate) fn work_of_step(stage: &Stage) -> usize {
    work_per_step(stage.scene(), |index| {
        let state = stage.object(index).map(|(_, state)| state);
        state.is_some_and(|state| state.velocity != DVec3::ZERO || state.spin != DVec3::ZERO)
    })
}

/// One unit for each object and each connection, and more for each joint and for each rigid body
/// that is awake. An object of a rope or a surface that collides counts as a rigid body.
fn work_per_step(scene: &Scene, is_awake: impl Fn(usize) -> bool) -> usize {
    let objects = scene.objects();
    // In a cloth or a lattice, the springs set the number of steps and most of their cost.
    let spheres_count = scene.connections().len() < objects.len();
    let is_rigid = |object: &Object| {
        let has_shape = object.collider().is_some() || (spheres_count && object.radius() > 0.0);
        has_shape && object.is_free() && object.is_solid()
    };
    let is_on_surface = |index: usize| {
        let bodies = scene.soft_bodies();
        let body = bodies.get(bodies.partition_point(|body| body.objects().end <= index));
        body.is_some_and(|body| body.objects().contains(&index) && body.has_surface())
    };
    let stride = objects.len().div_ceil(MAX_OBJECTS_EXAMINED).max(1);
    let examined = (0..objects.len()).step_by(stride);
    let rigid = examined.filter(|&index| is_rigid(&objects[index]) || is_on_surface(index));
    let awake = rigid.filter(|&index| is_awake(index)).count();
    item_count(scene) + (awake * stride + scene.joints().len()) * WORK_PER_RIGID_BODY
}

/// The number of physics steps that take a few milliseconds, for a loop that must stay responsive.
pub fn steps_per_slice(scene: &Scene) -> u64 {
    (WORK_PER_SLICE / work_per_step(scene, |_| true)).max(1) as u64
}

/// The engineering strain of a connection: (length − rest length) / rest length.
///
/// It is 0 if the connection carries no force, as a slack rope does. If the rest length is 0, the
/// present length is the divisor, so the strain is 1.
pub fn strain(state: &ConnectionState) -> f64 {
    let base = if state.rest_length > 0.0 { state.rest_length } else { state.length };
    if state.force == 0.0 || base == 0.0 { 0.0 } else { (state.length - state.rest_length) / base }
}
