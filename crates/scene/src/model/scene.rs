//! The scene and its global settings.

use super::{
    Connection, ContactProperties, FileEncoding, Graphics, Joint, MapRegion, Object, Plane,
    SoftBody, Stagger,
};
use glam::DVec3;
use motile_timeline::Timeline;
use std::time::Duration;

/// A valid scene, from [`Scene::parse`] or [`Scene::builder`]. A [`Stage`](crate::Stage) runs it.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub(crate) settings: Settings,
    pub(crate) objects: Vec<Object>,
    pub(crate) connections: Vec<Connection>,
    pub(crate) joints: Vec<Joint>,
    pub(crate) soft_bodies: Vec<SoftBody>,
    pub(crate) planes: Vec<Plane>,
    pub(crate) map: Option<MapRegion>,
    pub(crate) graphics: Graphics,
    /// The animations that have an id.
    pub(crate) animations: Vec<(Box<str>, Timeline)>,
    /// Sorted by object index, and disjoint.
    pub(crate) staggers: Vec<Stagger>,
    pub(crate) file_encoding: FileEncoding,
}

impl Scene {
    /// The encoding that the file was read in, by its name in the WHATWG Encoding Standard, such as
    /// `UTF-8` or `windows-1251`. It is `UTF-8` for a scene from a builder.
    ///
    /// A code page is a guess from the file's letters. If an id or a name depends on the guess, a
    /// [`Stage`](crate::Stage) starts with a
    /// [`GuessedEncoding`](crate::NoticeKind::GuessedEncoding) notice.
    pub fn encoding(&self) -> &'static str {
        self.file_encoding.encoding.name()
    }

    /// The timeline of the animation with this id.
    pub fn animation(&self, id: &str) -> Option<&Timeline> {
        self.animations.iter().find(|(name, _)| **name == *id).map(|(_, timeline)| timeline)
    }

    /// The objects, in the order in which they were added. A file adds its `object` blocks first,
    /// and then the objects of each `rope`, `cloth`, `lattice` and `cloud`.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// The single connections in the order in which they were added, and then the connections of
    /// each rope, cloth and lattice.
    pub fn connections(&self) -> &[Connection] {
        &self.connections
    }

    /// The joints, in the order in which they were added.
    pub fn joints(&self) -> &[Joint] {
        &self.joints
    }

    /// Each rope, cloth and lattice of two objects or more, in the order in which they were added.
    pub fn soft_bodies(&self) -> &[SoftBody] {
        &self.soft_bodies
    }

    /// The planes, in the order in which they were added.
    pub fn planes(&self) -> &[Plane] {
        &self.planes
    }

    /// The region of the game's map, if the scene has one.
    pub fn map(&self) -> Option<&MapRegion> {
        self.map.as_ref()
    }

    /// How the scene should be drawn.
    pub fn graphics(&self) -> &Graphics {
        &self.graphics
    }
}

/// The settings of the `global` block. `None` leaves a setting to the stage or the physics.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Settings {
    pub duration: Option<Duration>,
    pub max_step: Option<Duration>,
    pub air: Option<f64>,
    pub gravity: Option<DVec3>,
    pub gravitational_constant: Option<f64>,
    pub gravity_accuracy: Option<f64>,
    /// For every object and plane that does not give its own.
    pub contact: ContactProperties,
}
