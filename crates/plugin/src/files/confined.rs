//! Reads a file that a script names, from inside `scriptfiles/` only.

use crate::error::NativeError;
use std::fs::File;
use std::io::Read;
use std::path::{Component, Path, PathBuf};

const FOLDER: &str = "scriptfiles";

/// A path from `scriptfiles/`.
#[derive(Clone, PartialEq)]
pub struct FileName(pub(super) String);

impl FileName {
    pub fn new(name: &str) -> Self {
        // Scripts that were written on Windows use its path separator.
        Self(name.replace('\\', "/"))
    }

    /// The file at a path from this one's folder. A `..` that would leave `scriptfiles/` is kept, and
    /// so is a root, so that reading fails.
    pub fn beside(&self, path: &str) -> Self {
        let mut parts = Vec::from_iter(self.0.split('/').filter(|part| !matches!(*part, "" | ".")));
        parts.pop();
        if path.starts_with('/') {
            return Self(path.into());
        }
        for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
            if part != ".." || parts.pop_if(|last| *last != "..").is_none() {
                parts.push(part);
            }
        }
        Self(parts.join("/"))
    }

    /// An error whose message starts with this name.
    pub fn error(&self, reason: impl std::fmt::Display) -> NativeError {
        NativeError::BadFile(format!("{self}: {reason}"))
    }

    pub fn exists(&self) -> bool {
        self.resolve().is_ok()
    }

    /// `max_bytes` is a whole number of MiB.
    pub fn read(&self, max_bytes: usize) -> Result<Vec<u8>, NativeError> {
        let path = self.resolve().map_err(|reason| self.error(reason))?;
        let too_large = || self.error(format!("it is larger than {} MiB", max_bytes >> 20));
        let file = File::open(path).map_err(|error| self.error(error))?;
        let length = file.metadata().map_err(|error| self.error(error))?.len();
        if length > max_bytes as u64 {
            return Err(too_large());
        }
        // A 32-bit server may well lack this much, and a failed allocation would end it.
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(length as usize).map_err(|error| self.error(error))?;
        file.take(max_bytes as u64 + 1)
            .read_to_end(&mut bytes)
            .map_err(|error| self.error(error))?;
        if bytes.len() > max_bytes { Err(too_large()) } else { Ok(bytes) }
    }

    /// Fails if the path or a symbolic link leads out of `scriptfiles/`.
    fn resolve(&self) -> Result<PathBuf, String> {
        let name = Path::new(&self.0);
        let outside = || format!("only files inside {FOLDER}/ can be read");
        if !name.components().all(|it| matches!(it, Component::Normal(_) | Component::CurDir)) {
            return Err(format!("{}, by a path from there with no `..`", outside()));
        }
        let describe = |error: std::io::Error| error.to_string();
        let folder = Path::new(FOLDER).canonicalize().map_err(describe)?;
        let path = Path::new(FOLDER).join(name).canonicalize().map_err(describe)?;
        if !path.starts_with(folder) {
            return Err(outside());
        }
        // Opening a pipe or a device could block for ever.
        if path.is_file() { Ok(path) } else { Err("it is not a plain file".into()) }
    }
}

/// The name is shortened and has no control characters, so that it is safe to log.
impl std::fmt::Display for FileName {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let printable = |letter: char| if letter.is_control() { '?' } else { letter };
        write!(formatter, "{FOLDER}/{}", String::from_iter(self.0.chars().take(200).map(printable)))
    }
}
