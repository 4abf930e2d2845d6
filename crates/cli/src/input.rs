//! Reads a scene from a file, and sets it up.

use crate::failure::{Failure, say};
use anyhow::{Context, ensure};
use motile_scene::{Scene, Stage};
use std::io::{self, Read};
use std::{fs::File, path::Path};

pub fn load(path: &Path) -> Result<Stage, Failure> {
    let bytes = read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let name = path.to_string_lossy();
    let scene = Scene::parse(&bytes).map_err(|error| Failure::Scene(error.report(&name)))?;
    // The text may be as large as the world that is about to be built.
    drop(bytes);
    if scene.objects().is_empty() {
        say(&format!("{name}: warning: the scene has no `object`, so there is nothing to move"));
    }
    Stage::new(scene).map_err(|error| Failure::stopped(path, &error))
}

fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    const MOST: u64 = Scene::MAX_BYTES as u64;
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    let size = file.metadata()?.len();
    ensure!(size <= MOST, "it is larger than 1 GiB, the most for a scene");
    bytes.try_reserve_exact(size as usize).map_err(io::Error::from)?;
    // A pipe or a device tells no size. One byte too many is enough for the reader to refuse.
    file.take(MOST + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}
