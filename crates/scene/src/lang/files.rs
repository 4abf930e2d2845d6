//! How the files that a scene names are read.

use crate::model::GameMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

/// Reads the files that a scene names, for [`Scene::parse_with`](crate::Scene::parse_with).
pub trait SceneFiles {
    /// The bytes of a file. `name` is as the scene has it, with `/` for each `\`.
    ///
    /// # Errors
    /// If it cannot or may not be read, or is larger than `max_bytes`. The error's text becomes
    /// part of a mistake in the scene.
    fn read(&mut self, name: &str, max_bytes: usize) -> io::Result<Vec<u8>>;

    /// A map to use in place of the `file` of a `map` block, which is then not read.
    fn loaded_map(&mut self) -> Option<GameMap> {
        None
    }
}

/// Reads files by their paths from a scene's folder. It lets a scene read any plain file, so it is
/// not for scenes from strangers on a server.
#[derive(Clone, Debug)]
pub struct SceneFolder(PathBuf);

impl SceneFolder {
    /// The folder of the scene at this path.
    pub fn of(scene: &Path) -> Self {
        Self(scene.parent().unwrap_or(scene).into())
    }
}

impl SceneFiles for SceneFolder {
    fn read(&mut self, name: &str, max_bytes: usize) -> io::Result<Vec<u8>> {
        let path = self.0.join(name);
        // Opening a pipe or a device could block for ever.
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a plain file"));
        }
        read_up_to(&path, max_bytes, || format!("it is larger than {} MiB", max_bytes >> 20))
    }
}

pub struct NoFiles;

impl SceneFiles for NoFiles {
    fn read(&mut self, _: &str, _: usize) -> io::Result<Vec<u8>> {
        Err(io::Error::other("this scene was given as text, with no folder to read from"))
    }
}

/// A pipe or a device has no known size, and is read up to one byte past the limit.
pub fn read_up_to(
    path: &Path,
    max_bytes: usize,
    too_large: impl FnOnce() -> String,
) -> io::Result<Vec<u8>> {
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    let size = file.metadata()?.len();
    if size > max_bytes as u64 {
        return Err(io::Error::other(too_large()));
    }
    bytes.try_reserve_exact(size as usize)?;
    file.take((max_bytes as u64).saturating_add(1)).read_to_end(&mut bytes)?;
    Ok(bytes)
}
