//! A least-recently-used cache of scene files, so that an unchanged file is simulated only once.

use super::baking::BakedFile;
use super::scene_file::SceneFile;
use crate::error::NativeError;
use crate::host::Host;
use crate::pawn::text::ScriptName;
use motile_map::Map;
use motile_timeline::Timeline;

/// This holds the frames of the largest scene, which take 61 MiB, and many timelines as well.
const MAX_BYTES: usize = 96 << 20;
const MAX_FILES: usize = 256;

/// A file is read at every load and compared byte for byte, because an edit need not change its
/// modification time or its length.
#[derive(Default)]
pub struct FileCache {
    /// The most recently used is last.
    files: Vec<BakedFile>,
}

impl FileCache {
    pub fn load_timeline(
        &mut self,
        name: &str,
        id: &ScriptName,
        map: Option<&Map>,
        host: &dyn Host,
    ) -> Result<Timeline, NativeError> {
        let file = SceneFile::read(name)?;
        let index = self.files.iter().position(|baked| baked.file.name == file.name);
        let cached = index
            .map(|index| self.files.remove(index))
            .filter(|baked| baked.file == file && baked.dependencies.are_current(map));
        // The size of a parsed scene is not known, so only one is kept.
        self.files.last_mut().map(BakedFile::evict_scene);
        let mut baked = cached.unwrap_or_else(|| BakedFile::new(file));
        let timeline = baked.timeline(id, map, host);
        self.files.push(baked);
        self.evict_down_to(MAX_BYTES);
        timeline
    }

    /// Frames are evicted first: they are large, and are needed only for an id that has not been
    /// loaded yet. Those of the newest file stay, since its other ids are likely to be loaded next.
    fn evict_down_to(&mut self, max_bytes: usize) {
        let is_too_large =
            |files: &[BakedFile]| files.iter().map(BakedFile::bytes).sum::<usize>() > max_bytes;
        for index in 0..self.files.len() - 1 {
            if !is_too_large(&self.files) {
                break;
            }
            self.files[index].evict_frames();
        }
        while self.files.len() > MAX_FILES || (self.files.len() > 1 && is_too_large(&self.files)) {
            self.files.remove(0);
        }
        if is_too_large(&self.files) {
            self.files[0].evict_timelines();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::FileName;

    #[test]
    fn the_oldest_files_are_evicted_by_count_and_by_size() {
        let file = |number: usize| SceneFile {
            name: FileName(number.to_string()),
            bytes: vec![b' '; 1000],
        };
        let mut cache = FileCache { files: (0..300).map(file).map(BakedFile::new).collect() };
        cache.evict_down_to(MAX_BYTES);
        assert_eq!(cache.files.len(), MAX_FILES);
        cache.evict_down_to(2500);
        assert_eq!(Vec::from_iter(cache.files.iter().map(|it| &it.file.name.0)), ["298", "299"]);
    }
}
