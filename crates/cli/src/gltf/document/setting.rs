//! The planes and the camera.

use super::meshes::{Color, Sides, VERTICES, primitive};
use super::{Document, Look};
use crate::gltf::axes;
use glam::{DMat3, DQuat, DVec3};
use gltf_json::camera::{Perspective, Type};
use gltf_json::mesh::{Mode, Semantic};
use gltf_json::scene::UnitQuaternion;
use gltf_json::validation::Checked::Valid;
use gltf_json::{Camera, Index, Node};
use motile_scene::{Graphics, Plane};

const PLANE_COLOR: Color = [0.8, 0.8, 0.78];
/// How far a plane reaches past the motion, as a share of its size.
const MARGIN: f64 = 0.05;
/// From the bottom of the picture to its top.
const FIELD_OF_VIEW: f64 = 40_f64.to_radians();
/// Where a camera that frames the scene stands, seen from its middle: in front, right and above.
const VANTAGE: DVec3 = DVec3::new(0.4, 0.45, 0.8);

/// Just the part of it that lies under the motion, and only its front, so that walls hide little.
pub fn add_plane(document: &mut Document, plane: &Plane, number: usize, look: &Look) {
    let (point, up) = (axes::point(plane.position()), axes::point(plane.up()));
    let file = &mut document.file;
    let translation = Some(file.narrow(look.centre - up * up.dot(look.centre - point)));
    let turn = DQuat::from_rotation_arc(DVec3::Y, up);
    let rotation = Some(UnitQuaternion(file.narrow(turn)));
    let reach = |axis: DVec3| (turn * axis).abs().dot(look.sides) / 2.0 + MARGIN * look.size;
    let corners = [[-1., -1.], [-1., 1.], [1., 1.], [1., -1.]]
        .map(|[x, z]| file.narrow([x * reach(DVec3::X), 0.0, z * reach(DVec3::Z)]));
    let vertices = [(Semantic::Positions, file.bounded_accessor(&corners, VERTICES))];
    let indices = document.indices(&[0, 1, 2, 0, 2, 3]);
    let material = document.material(PLANE_COLOR, Sides::Front);
    let mesh =
        document.mesh("plane", vec![primitive(Mode::Triangles, vertices, indices, material)]);
    let name = Some(format!("plane #{number}"));
    document.add_root(Node { name, mesh: Some(mesh), translation, rotation, ..Node::default() });
}

/// A mounted camera is a child of its object's node, and is placed in that object's frame.
pub fn add_camera(
    document: &mut Document,
    graphics: &Graphics,
    objects: &[Index<Node>],
    look: &Look,
) {
    let camera = graphics.camera();
    let (place, turn) = pose(camera, look);
    let file = &mut document.file;
    let depth =
        look.size + if camera.mount().is_some() { 0.0 } else { place.distance(look.centre) };
    let [yfov, near, far] = file.narrow([FIELD_OF_VIEW, 1e-3 * look.size, 10.0 * depth]);
    let lens = file.root.push(Camera {
        type_: Valid(Type::Perspective),
        perspective: Some(Perspective {
            aspect_ratio: graphics.window().map(|[width, height]| width as f32 / height as f32),
            yfov,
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
        camera: Some(lens),
        translation: Some(file.narrow(place)),
        rotation: Some(UnitQuaternion(file.narrow(turn))),
        ..Node::default()
    };
    match camera.mount() {
        Some(mount) => {
            let child = file.root.push(node);
            file.root.nodes[objects[mount].value()].children = Some(vec![child]);
        }
        None => document.add_root(node),
    }
}

fn pose(camera: &motile_scene::Camera, look: &Look) -> (DVec3, DQuat) {
    let [place, target, up] =
        [camera.position(), camera.look_at(), camera.up()].map(|it| it.map(axes::point));
    let turn = camera.orientation().map(axes::turn);
    let distance = 0.55 * look.size / (FIELD_OF_VIEW / 2.0).sin();
    if camera.mount().is_some() && target.is_none() {
        return (place.unwrap_or_default(), turn.unwrap_or_default());
    }
    let centre = target.unwrap_or(look.centre);
    let back = turn.map_or(VANTAGE.normalize(), |turn| turn * DVec3::Z);
    let usual = if camera.mount().is_some() { DVec3::ZERO } else { centre + back * distance };
    let place = place.unwrap_or(usual);
    (place, turn.filter(|_| target.is_none()).unwrap_or_else(|| facing(centre - place, up)))
}

/// A glTF camera looks along its −Z, with its Y up.
fn facing(sight: DVec3, up: Option<DVec3>) -> DQuat {
    let back = -(sight / sight.abs().max_element()).normalize_or(DVec3::NEG_Z);
    let right = up.unwrap_or(DVec3::Y).cross(back).try_normalize();
    let right = right.unwrap_or_else(|| DVec3::X.reject_from(back).normalize_or(DVec3::Z));
    DQuat::from_mat3(&DMat3::from_cols(right, back.cross(right), back)).normalize()
}
