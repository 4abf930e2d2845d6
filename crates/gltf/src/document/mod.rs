//! Builds the glTF document of a scene and its recording: nodes, meshes, skins, a camera and one
//! animation.

mod builder;
mod camera;
mod derived_motion;
mod dimensions;
mod fittings;
mod map;
mod planes;
mod routes;
mod skinned_shapes;
mod skins;
mod soft_bodies;
mod solids;
mod spheres;
mod tubes;

use crate::container::GlbContainer;
use crate::extent::solid_shape;
use crate::recording::RecordedMotion;
use builder::DocumentBuilder;
use dimensions::SceneDimensions;
use motile_scene::Scene;
use solids::SolidMeshCache;
use spheres::{SphereMeshCache, SurfaceStyle, spheres_by_object};

/// `name` is for the glTF scene and its animation.
///
/// The objects' nodes come first, in the scene's order, so an object's index is its node's index.
pub fn build(scene: &Scene, recording: &RecordedMotion, name: &str) -> GlbContainer {
    debug_assert_eq!(recording.tracks.len(), scene.objects().len(), "one track for each object");
    let mut document = DocumentBuilder::default();
    let dimensions = SceneDimensions::new(scene, recording);

    let (mut sphere_cache, mut solid_cache) =
        (SphereMeshCache::default(), SolidMeshCache::default());
    let (mut nodes, mut translations) = (Vec::new(), Vec::new());
    let objects = scene.objects().iter().zip(&recording.tracks);
    for ((object, track), spheres) in objects.zip(spheres_by_object(scene, recording, &dimensions))
    {
        let translation = document.add_translation(&track.translation);
        let node = document.add_moving_node(translation, object.id().into());
        debug_assert_eq!(node.value(), nodes.len(), "the objects' nodes come first");
        let rotation = document.add_rotation(&track.rotation);
        document.set_rotation(node, rotation);
        let mesh = match solid_shape(object) {
            None => sphere_cache.mesh(&mut document, &spheres),
            Some(collider) => {
                let style = SurfaceStyle::new(track, scene.graphics().is_wireframe());
                let appearance = solid_cache.appearance(&mut document, (object, collider), style);
                let mounted_spheres = sphere_cache.primitives(&mut document, &spheres);
                solid_cache.mesh(&mut document, appearance, mounted_spheres)
            }
        };
        document.node_mut(node).mesh = mesh;
        document.make_root(node);
        nodes.push(node);
        translations.push(translation);
    }

    skinned_shapes::add(&mut document, scene, recording, &translations, &dimensions);
    fittings::add(&mut document, scene, recording, &nodes, dimensions.diagonal);
    for (plane, number) in scene.planes().iter().zip(1..) {
        planes::add(&mut document, plane, number, &dimensions);
    }
    scene.map().into_iter().for_each(|region| map::add(&mut document, region));
    camera::add(&mut document, scene.graphics(), &nodes, &dimensions);

    // An animation needs a channel, and lasts until its last keyframe. If nothing moves, the first
    // object gets a constant one. A scene with no objects has no animation.
    if let Some((&node, translation)) = nodes.first().zip(translations.first())
        && !document.has_channels()
    {
        document.add_constant_channel(node, translation.start, recording.duration);
    }
    document.finish(name)
}
