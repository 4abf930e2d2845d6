//! What a file describes, with every id, template and builder resolved.

mod amount;
mod batch;
mod connection;
mod graphics;
mod object;

pub use connection::Connection;
pub use graphics::{Camera, Graphics, Shape, ShapeKind};
pub use object::{Object, Plane};

pub(crate) use amount::Amount;
pub(crate) use batch::{Batch, Member, Names};
pub(crate) use connection::{Change, Spring};
pub(crate) use object::{Body, Surface, Traits};

use crate::{SceneError, blocks, syntax};
use glam::DVec3;
use motile_timeline::Timeline;
use serde::{Deserialize, Serialize};
use std::time::Duration;

/// A scene without mistakes. A [`Stage`](crate::Stage) runs it.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub(crate) settings: Settings,
    pub(crate) objects: Vec<Object>,
    pub(crate) connections: Vec<Connection>,
    pub(crate) planes: Vec<Plane>,
    pub(crate) graphics: Graphics,
}

impl Scene {
    /// The size of the largest file that is read: 1 GiB.
    pub const MAX_BYTES: usize = 1 << 30;

    /// The most objects that a file's ropes, cloths, lattices and clouds make between them.
    pub const MAX_BUILT_OBJECTS: usize = 1_000_000;

    /// Reads a file's contents, in UTF-8, UTF-16 or Windows-1252 and with any line endings.
    ///
    /// It takes time in proportion to the file and what its builders make, however many mistakes
    /// it holds.
    pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Self, SceneError> {
        blocks::read(&syntax::decode(bytes.as_ref())?)
    }

    /// The `object` blocks in the order of the file, and then the parts of each builder.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// The `connection` blocks in the order of the file, and then those of each builder.
    pub fn connections(&self) -> &[Connection] {
        &self.connections
    }

    /// The planes, in the order of the file.
    pub fn planes(&self) -> &[Plane] {
        &self.planes
    }

    /// How the file asks to be drawn.
    pub fn graphics(&self) -> &Graphics {
        &self.graphics
    }
}

/// What `global` gives.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Settings {
    pub duration: Option<Duration>,
    pub longest_step: Option<Duration>,
    pub air: Option<f64>,
    pub gravity: Option<DVec3>,
    pub gravitational_constant: Option<f64>,
    pub gravity_accuracy: Option<f64>,
}

/// What an object or a muscle plays, and how.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Playback {
    /// Never empty.
    pub timeline: Timeline,
    pub looping: Looping,
    pub ping_pong: bool,
    pub speed: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Looping {
    #[default]
    Off,
    /// This many passes in all. 0 is for ever.
    Passes(u32),
}
