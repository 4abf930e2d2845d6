//! The camera. Whatever the scene leaves unspecified is chosen to frame the whole motion.

use super::builder::DocumentBuilder;
use super::dimensions::SceneDimensions;
use crate::keyframes::rotation_from_euler;
use glam::{DMat3, DQuat, DVec3};
use gltf_json::camera::{Perspective, Type};
use gltf_json::scene::UnitQuaternion;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Index, Node};
use motile_math::y_up;
use motile_scene::{Camera, Graphics};

const VERTICAL_FIELD_OF_VIEW: f64 = 40_f64.to_radians();
/// The default direction from the scene's centre to the camera: right, above and in front.
const DEFAULT_DIRECTION: DVec3 = DVec3::new(0.4, 0.45, 0.8);

/// Adds the node `scene camera`. A mounted camera is a child of its object's node, and its pose is
/// relative to that object.
pub fn add(
    document: &mut DocumentBuilder,
    graphics: &Graphics,
    object_nodes: &[Index<Node>],
    dimensions: &SceneDimensions,
) {
    let camera = graphics.camera();
    let (position, rotation) = pose(camera, dimensions);
    let distance =
        if camera.mount().is_some() { 0.0 } else { position.distance(dimensions.center) };
    let depth = dimensions.diagonal + distance;
    let container = &mut document.container;
    let [yfov, near, far] =
        container.narrow([VERTICAL_FIELD_OF_VIEW, 1e-3 * dimensions.diagonal, 10.0 * depth]);
    let projection = container.json.push(gltf_json::Camera {
        type_: Valid(Type::Perspective),
        perspective: Some(Perspective {
            aspect_ratio: graphics.window().map(|[width, height]| width as f32 / height as f32),
            yfov,
            // glTF requires 0 < znear < zfar, even in a scene so small that both round to 0.
            znear: near.max(f32::MIN_POSITIVE),
            zfar: Some(far.max(2.0 * f32::MIN_POSITIVE)),
            extensions: None,
            extras: Default::default(),
        }),
        orthographic: None,
        name: None,
        extensions: None,
        extras: Default::default(),
    });
    let node = Node {
        name: Some("scene camera".into()),
        camera: Some(projection),
        translation: Some(container.narrow(position)),
        rotation: Some(UnitQuaternion(container.narrow(rotation))),
        ..Node::default()
    };
    match camera.mount() {
        Some(object) => {
            let child = document.add_node(node);
            document.node_mut(object_nodes[object]).children.get_or_insert_default().push(child);
        }
        None => document.add_root_node(node),
    }
}

/// The camera's position and rotation, with Y up. `lookat` takes precedence over `orientation`.
fn pose(camera: &Camera, dimensions: &SceneDimensions) -> (DVec3, DQuat) {
    let [position, look_at, up] =
        [camera.position(), camera.look_at(), camera.up()].map(|vector| vector.map(y_up::vector));
    let rotation = camera.orientation().map(rotation_from_euler);
    let is_mounted = camera.mount().is_some();
    if is_mounted && look_at.is_none() {
        return (position.unwrap_or_default(), rotation.unwrap_or_default());
    }
    // From this distance the scene's bounding sphere, enlarged by 10%, fills the view's height.
    let distance = 0.55 * dimensions.diagonal / (VERTICAL_FIELD_OF_VIEW / 2.0).sin();
    let target = look_at.unwrap_or(dimensions.center);
    let back = rotation.map_or(DEFAULT_DIRECTION.normalize(), |rotation| rotation * DVec3::Z);
    let default_position = if is_mounted { DVec3::ZERO } else { target + back * distance };
    let position = position.unwrap_or(default_position);
    let rotation = rotation.filter(|_| look_at.is_none());
    (position, rotation.unwrap_or_else(|| look_rotation(target - position, up)))
}

/// The rotation that points a camera along `direction`. A glTF camera looks along its −Z axis,
/// and its +Y axis is up.
fn look_rotation(direction: DVec3, up: Option<DVec3>) -> DQuat {
    // Scaling first keeps the squared length from overflowing or underflowing.
    let back = -(direction / direction.abs().max_element()).normalize_or(DVec3::NEG_Z);
    let right = up.unwrap_or(DVec3::Y).cross(back).try_normalize();
    let right = right.unwrap_or_else(|| DVec3::X.reject_from(back).normalize_or(DVec3::Z));
    DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back)).normalize()
}
