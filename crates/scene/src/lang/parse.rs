//! The entry points of the language: reading a file, and parsing it.

use super::decode::{MAX_FILE_BYTES, Source};
use super::files::{NoFiles, SceneFiles, read_up_to};
use super::{SceneError, blocks::Document, lower::lower};
use crate::model::{FileEncoding, Scene, builder::Limits};
use std::{io, path::Path};

impl Scene {
    /// The size of the largest file that can be parsed: 1 GiB.
    pub const MAX_BYTES: usize = MAX_FILE_BYTES;

    /// Parses a file's contents, with any line endings. UTF-8 and UTF-16 are read exactly, and a
    /// Windows code page is [detected](Self::encoding).
    ///
    /// The time that it takes is proportional to the size of the file plus the number of objects
    /// that it generates, however many errors the file has.
    ///
    /// # Errors
    /// If the file is not a valid scene, or exceeds a limit such as 5,000,000 objects or 20,000,000
    /// connections. The error lists what is wrong, with lines and columns.
    pub fn parse(bytes: impl AsRef<[u8]>) -> Result<Self, SceneError> {
        Self::parse_bounded(bytes, usize::MAX)
    }

    /// Like [`parse`](Self::parse), but limits the memory that a short, untrusted file can demand.
    ///
    /// The file's ropes, cloths, lattices and clouds may make `max_generated` objects in total.
    /// Copies of its animations may take 32 KiB times `max_generated`. All other memory is
    /// proportional to the size of the file, which the caller can limit.
    ///
    /// ```
    /// use motile_scene::Scene;
    ///
    /// let cloth = "cloth { size { 1 1 } count { 100 100 } }";
    /// assert!(Scene::parse_bounded(cloth, 10_000).is_ok());
    /// assert!(Scene::parse_bounded(cloth, 9_999).is_err());
    /// ```
    pub fn parse_bounded(
        bytes: impl AsRef<[u8]>,
        max_generated: usize,
    ) -> Result<Self, SceneError> {
        Self::parse_with(bytes, max_generated, &mut NoFiles)
    }

    /// Like [`parse_bounded`](Self::parse_bounded), for a scene that may name other files, as a
    /// `map` block does. The other two methods read no file, and report such a name as a mistake.
    ///
    /// ```no_run
    /// use motile_scene::{Scene, SceneFolder, read_file};
    ///
    /// let path = std::path::Path::new("scenes/gate.scene");
    /// let scene = Scene::parse_with(read_file(path)?, usize::MAX, &mut SceneFolder::of(path))?;
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn parse_with(
        bytes: impl AsRef<[u8]>,
        max_generated: usize,
        files: &mut dyn SceneFiles,
    ) -> Result<Self, SceneError> {
        let source = Source::decode(bytes.as_ref())?;
        let uncertain_word = source.uncertain_word().map(Box::from);
        let file_encoding = FileEncoding { encoding: source.encoding, uncertain_word };
        match parse_text(
            &source.text,
            Limits { generated: max_generated, ..Limits::DEFAULT },
            files,
        ) {
            Ok(scene) => Ok(Self { file_encoding, ..scene }),
            Err(error) => Err(error.with_encoding_help(file_encoding.warning())),
        }
    }
}

fn parse_text(
    source: &str,
    limits: Limits,
    files: &mut dyn SceneFiles,
) -> Result<Scene, SceneError> {
    let (document, log) = Document::read(source, limits);
    if log.is_closed() {
        return Err(log.finish(source).expect_err("a fatal error closed the log"));
    }
    lower(document, source, log, limits, files)
}

/// Reads a file for [`Scene::parse`], like [`std::fs::read`] but with a limit on its size.
///
/// A pipe or a device has no known size. It is read up to one byte past [`Scene::MAX_BYTES`], which
/// `parse` then refuses.
///
/// # Errors
/// If the file cannot be read, memory for it cannot be allocated, or it is larger than
/// [`Scene::MAX_BYTES`]. In the last case nothing is read.
pub fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    read_up_to(path, MAX_FILE_BYTES, || "it is larger than 1 GiB, the most for a scene".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    const SMALL: Limits = Limits { objects: 30, connections: 200, generated: 28 };
    const PAIR: &str = "object { id { a } } object { id { b } }\n";
    const LINK: &str = "connection { connect { a b } }\n";
    /// 27 objects, with 54 edges and 72 diagonals.
    const CUBE: &str = "lattice { size { 1 1 1 } count { 3 3 3 } }\n";

    /// The line and the message of the error, if there is one. There must not be more.
    fn only_error(text: &str) -> Option<(usize, String)> {
        let error = parse_text(text, SMALL, &mut NoFiles).err()?;
        assert_eq!(error.count(), 1, "{error}");
        Some((error.mistakes()[0].line(), error.mistakes()[0].to_string()))
    }

    #[test]
    fn written_blocks_reach_each_limit_and_no_further() {
        assert_eq!(only_error(&"object { }\n".repeat(30)), None);
        assert_eq!(only_error(&(PAIR.to_owned() + &LINK.repeat(200))), None);
        // A reference to a block past the limit is not a further error.
        let objects = "object { }\n".repeat(40) + PAIR + LINK;
        assert_eq!(only_error(&objects), Some((31, "a scene has at most 30 objects".into())));
        let links = PAIR.to_owned() + &LINK.repeat(210);
        assert_eq!(only_error(&links), Some((202, "a scene has at most 200 connections".into())));
    }

    #[test]
    fn generated_items_count_with_the_written_ones() {
        let full = format!("{CUBE}{PAIR}object {{ }}{}", LINK.repeat(200 - 126));
        assert_eq!(only_error(&full), None);
        for (more, total) in [("object { }", "31 objects"), (LINK, "201 connections")] {
            let message = format!("with this `lattice` the scene has {total}");
            assert_eq!(only_error(&format!("{full}{more}")), Some((1, message)));
        }
        let generated = format!("{CUBE}cloud {{ radius {{ 1 }} count {{ 2 }} }}");
        let message = "with this `cloud` the scene has 29 built objects";
        assert_eq!(only_error(&generated), Some((2, message.into())));
    }
}
