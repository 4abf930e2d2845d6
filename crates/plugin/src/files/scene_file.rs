//! Reads and parses one scene file, and formats its errors for the server's log.

use super::confined::FileName;
use super::named_files::{Dependencies, NamedFiles};
use crate::error::NativeError;
use crate::worlds::is_crowded;
use motile_map::Map;
use motile_scene::{Collider, Geometry, MapRegion, Mistake, Object, Scene};

const MAX_FILE_BYTES: usize = 1 << 20;
const MAX_LOGGED_DIAGNOSTICS: usize = 5;
/// The cost of a contact grows with the corners of its shapes, and a step cannot be interrupted.
const MAX_HULL_CORNERS: usize = 256;
/// The server is blocked while the colliders of a scene's `map` are built.
const MAX_MAP_TRIANGLES: usize = 100_000;
const MAX_BUILDINGS: usize = 10_000;

/// How many of each kind of thing a scene may have.
pub struct SceneSizeLimit {
    /// Each piece of a compound counts as one.
    pub objects: usize,
    /// The pieces of all compounds together.
    pub pieces: usize,
    pub connections: usize,
    pub joints: usize,
    pub planes: usize,
    /// The pairs of free objects that start inside each other.
    pub overlaps: usize,
}

/// A file that has been read.
#[derive(PartialEq)]
pub struct SceneFile {
    pub(super) name: FileName,
    pub(super) bytes: Vec<u8>,
}

impl SceneFile {
    pub fn read(name: &str) -> Result<Self, NativeError> {
        let name = FileName::new(name);
        Ok(Self { bytes: name.read(MAX_FILE_BYTES)?, name })
    }

    /// `map` is the server's, if it has loaded one.
    pub fn parse(
        &self,
        limit: &SceneSizeLimit,
        map: Option<&Map>,
    ) -> Result<(Scene, Dependencies), NativeError> {
        let mut files = NamedFiles::new(&self.name, map);
        let scene = Scene::parse_with(&self.bytes, limit.objects, &mut files).map_err(|error| {
            let shown = error.mistakes().iter().take(MAX_LOGGED_DIAGNOSTICS);
            let lines = shown.map(|diagnostic| self.format_diagnostic(diagnostic));
            let omitted = error.count().saturating_sub(MAX_LOGGED_DIAGNOSTICS);
            let last_line = (omitted > 0).then(|| format!("and {omitted} more"));
            NativeError::BadFile(lines.chain(last_line).collect::<Vec<_>>().join("\n"))
        })?;
        let colliders = || scene.objects().iter().filter_map(Object::collider);
        let extra_pieces: usize = colliders().map(|it| piece_count(it) - 1).sum();
        let pieces = colliders().map(piece_count).filter(|&count| count > 1).sum();
        let corners = colliders().map(max_hull_corners).max().unwrap_or(0);
        let counts = [
            ("objects", scene.objects().len(), limit.objects),
            ("objects and pieces", scene.objects().len() + extra_pieces, limit.objects),
            ("pieces", pieces, limit.pieces),
            ("corners in one hull", corners, MAX_HULL_CORNERS),
            ("connections", scene.connections().len(), limit.connections),
            ("joints", scene.joints().len(), limit.joints),
            ("planes", scene.planes().len(), limit.planes),
            (
                "buildings in its `map`",
                scene.map().map_or(0, |it| it.buildings().len()),
                MAX_BUILDINGS,
            ),
            (
                "triangles in its `map`",
                scene.map().map_or(0, MapRegion::triangle_count),
                MAX_MAP_TRIANGLES,
            ),
        ];
        match counts.into_iter().find(|(_, count, max)| count > max) {
            Some((what, count, max)) => {
                Err(self.error(format!("it has {count} {what}, and there is room for {max}")))
            }
            None if is_crowded(&scene, limit.overlaps) => Err(self.error(format!(
                "more than {} pairs of its objects start inside each other; set them apart",
                limit.overlaps
            ))),
            None => Ok((scene, files.used)),
        }
    }

    /// An error whose message starts with this file's name.
    pub fn error(&self, reason: impl std::fmt::Display) -> NativeError {
        self.name.error(reason)
    }

    fn format_diagnostic(&self, diagnostic: &Mistake) -> String {
        let help = diagnostic.help().map(|help| format!(" ({})", help.replace('\n', " ")));
        let (name, line, column) = (&self.name, diagnostic.line(), diagnostic.column());
        format!("{name}:{line}:{column}: {diagnostic}{}", help.unwrap_or_default())
    }
}

fn piece_count(collider: &Collider) -> usize {
    if let Geometry::Compound(pieces) = collider.geometry() { pieces.len() } else { 1 }
}

fn max_hull_corners(collider: &Collider) -> usize {
    match collider.geometry() {
        Geometry::Hull { vertices, .. } => vertices.len(),
        Geometry::Compound(pieces) => {
            pieces.iter().map(|piece| max_hull_corners(&piece.collider)).max().unwrap_or(0)
        }
        _ => 0,
    }
}
