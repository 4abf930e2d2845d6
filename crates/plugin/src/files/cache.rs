//! The scene files that were loaded last, so that an unchanged one is simulated once.

use super::SceneFile;
use super::simulated::Simulated;
use crate::failure::Failure;
use crate::host::Host;
use crate::text::Name;
use motile_timeline::Timeline;

/// Holds the frames of the largest scene, which take 61 MiB, beside many timelines.
const MAX_BYTES: usize = 96 << 20;
const MAX_FILES: usize = 256;

/// A file is read at every load and compared byte for byte, since its time and length can stay the
/// same through a change.
#[derive(Default)]
pub struct FileCache {
    /// The most recently used last.
    files: Vec<Simulated>,
}

impl FileCache {
    pub fn timeline(
        &mut self,
        name: &str,
        id: &Name,
        host: &dyn Host,
    ) -> Result<Timeline, Failure> {
        let file = SceneFile::read(name)?;
        let index = self.files.iter().position(|it| it.file.name == file.name);
        let known = index.map(|index| self.files.remove(index)).filter(|it| it.file == file);
        // A parsed scene does not tell its size, so only one is kept.
        self.files.last_mut().map(Simulated::forget_scene);
        let mut simulated = known.unwrap_or_else(|| Simulated::new(file));
        let timeline = simulated.timeline(id, host);
        self.files.push(simulated);
        self.shrink(MAX_BYTES);
        timeline
    }

    /// Frames go first: they are large, and needed only for an id that has not been loaded yet. Those
    /// of the newest file stay, as its other ids are likely to come next.
    fn shrink(&mut self, most: usize) {
        let is_over =
            |files: &[Simulated]| files.iter().map(Simulated::bytes).sum::<usize>() > most;
        for index in 0..self.files.len() - 1 {
            if !is_over(&self.files) {
                break;
            }
            self.files[index].forget_frames();
        }
        while self.files.len() > MAX_FILES || (self.files.len() > 1 && is_over(&self.files)) {
            self.files.remove(0);
        }
        if is_over(&self.files) {
            self.files[0].forget_timelines();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_oldest_files_go_when_there_are_too_many_or_they_are_too_large() {
        let file = |number: usize| SceneFile { name: number.to_string(), bytes: vec![b' '; 1000] };
        let mut cache = FileCache { files: (0..300).map(file).map(Simulated::new).collect() };
        cache.shrink(MAX_BYTES);
        assert_eq!(cache.files.len(), MAX_FILES);
        cache.shrink(2500);
        assert_eq!(Vec::from_iter(cache.files.iter().map(|it| &it.file.name)), ["298", "299"]);
    }
}
