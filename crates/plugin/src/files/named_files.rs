//! The files that a scene names, and the server's map in place of the first of them.

use super::confined::FileName;
use motile_map::Map;
use motile_scene::{GameMap, SceneFiles};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io;

/// The server is blocked while they are read.
const MAX_TOTAL_BYTES: usize = 160 << 20;

/// What a scene was parsed with, beside its own text. It is empty unless the scene has a `map`.
#[derive(Default)]
pub struct Dependencies {
    /// The revision of the server's map when it was asked for. That is `None` if it had no file.
    map: Option<Option<u64>>,
    /// Each file, its limit and its hash.
    files: Vec<(FileName, usize, u64)>,
}

impl Dependencies {
    /// Whether parsing the scene again would give the same result. It reads every file.
    pub fn are_current(&self, map: Option<&Map>) -> bool {
        let is_same = |(name, max_bytes, old): &(FileName, usize, u64)| {
            name.read(*max_bytes).is_ok_and(|bytes| hash(&bytes) == *old)
        };
        self.map.is_none_or(|revision| revision == map.map(Map::revision))
            && self.files.iter().all(is_same)
    }
}

pub(super) struct NamedFiles<'a> {
    scene: &'a FileName,
    map: Option<&'a Map>,
    total_bytes: usize,
    pub used: Dependencies,
}

impl<'a> NamedFiles<'a> {
    pub fn new(scene: &'a FileName, map: Option<&'a Map>) -> Self {
        Self { scene, map, total_bytes: 0, used: Dependencies::default() }
    }
}

impl SceneFiles for NamedFiles<'_> {
    fn read(&mut self, name: &str, max_bytes: usize) -> io::Result<Vec<u8>> {
        if self.total_bytes > MAX_TOTAL_BYTES {
            let most = MAX_TOTAL_BYTES >> 20;
            return Err(io::Error::other(format!("the scene's files are larger than {most} MiB")));
        }
        let name = self.scene.beside(name);
        let bytes = name.read(max_bytes).map_err(|error| io::Error::other(error.to_string()))?;
        self.total_bytes += bytes.len();
        self.used.files.push((name, max_bytes, hash(&bytes)));
        Ok(bytes)
    }

    fn loaded_map(&mut self) -> Option<GameMap> {
        self.used.map = Some(self.map.map(Map::revision));
        self.map.cloned().map(GameMap::from)
    }
}

fn hash(bytes: &[u8]) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(bytes)
}
