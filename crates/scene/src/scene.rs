//! What a file describes, with every id and template resolved.

use crate::{SceneError, blocks, syntax};
use glam::DVec3;
use motile_timeline::Timeline;
use std::time::Duration;

/// A scene without mistakes. A [`Stage`](crate::Stage) runs it.
#[derive(Clone, Debug, PartialEq)]
pub struct Scene {
    pub(crate) duration: Option<Duration>,
    pub(crate) objects: Vec<Object>,
}

impl Scene {
    /// The size of the largest file that is read: 1 GiB.
    pub const MAX_BYTES: usize = 1 << 30;

    /// Reads a file's contents, in UTF-8, UTF-16 or Windows-1252 and with any line endings.
    ///
    /// It takes time in proportion to the file, however many mistakes that holds.
    pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Self, SceneError> {
        blocks::read(&syntax::decode(bytes.as_ref())?)
    }

    /// The objects, in the order of the file.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }
}

/// An object as the file describes it. [`Stage::objects`](crate::Stage::objects) tells where it is.
#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub(crate) id: Box<str>,
    pub(crate) position: DVec3,
    pub(crate) orientation: DVec3,
    pub(crate) color: Option<[f32; 3]>,
    pub(crate) playback: Option<Playback>,
}

impl Object {
    /// The id, or `#n` for the nth object if it has none. No two objects share one.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Red, green and blue from 0 to 1, if the file gives them.
    pub fn color(&self) -> Option<[f32; 3]> {
        self.color
    }
}

/// What an object plays, and how.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Playback {
    /// Never empty.
    pub timeline: Timeline,
    pub looping: Looping,
    pub ping_pong: bool,
    pub speed: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Looping {
    #[default]
    Off,
    /// This many passes in all. 0 is for ever.
    Passes(u32),
}
