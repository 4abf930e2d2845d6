//! A folder, packed as its system's users expect. The same files give the same bytes.

use crate::platform::Platform;
use anyhow::{Context, Result};
use flate2::{Compression, write::GzEncoder};
use std::io::{Cursor, Write};
use std::{fs, path::Path};
use zip::{ZipWriter, write::SimpleFileOptions};

/// The start of 1980, which is also a zip file's default. GNU tar warns of a time of zero.
const MODIFIED: u64 = 315_532_800;

pub struct File {
    pub name: String,
    bytes: Vec<u8>,
    mode: u32,
}

pub struct Archive {
    folder: &'static str,
    platform: Platform,
    pub files: Vec<File>,
}

impl Archive {
    pub fn new(folder: &'static str, platform: Platform) -> Self {
        Self { folder, platform, files: Vec::new() }
    }

    pub fn file_name(&self) -> String {
        let ending = if self.platform.is_windows() { "zip" } else { "tar.gz" };
        format!("{}-{}.{ending}", self.folder, self.platform)
    }

    pub fn add_program(&mut self, name: &str, source: &Path) -> Result<()> {
        self.add_file(name, source, 0o755)
    }

    pub fn add_text(&mut self, name: &str, text: String) {
        self.push(name, text.into_bytes(), 0o644);
    }

    /// A file, or a folder without the scripts that were compiled in it.
    pub fn add(&mut self, name: &str, source: &Path) -> Result<()> {
        if !source.is_dir() {
            return self.add_file(name, source, 0o644);
        }
        let mut entries = fs::read_dir(source)?.collect::<Result<Vec<_>, _>>()?;
        entries.retain(|entry| entry.path().extension().is_none_or(|it| it != "amx"));
        entries.sort_by_key(fs::DirEntry::file_name);
        entries.iter().try_for_each(|entry| {
            self.add(&format!("{name}/{}", entry.file_name().display()), &entry.path())
        })
    }

    fn add_file(&mut self, name: &str, source: &Path, mode: u32) -> Result<()> {
        let bytes =
            fs::read(source).with_context(|| format!("cannot read {}", source.display()))?;
        self.push(name, bytes, mode);
        Ok(())
    }

    fn push(&mut self, name: &str, bytes: Vec<u8>, mode: u32) {
        self.files.push(File { name: format!("{}/{name}", self.folder), bytes, mode });
    }

    pub fn pack(&self) -> Result<Vec<u8>> {
        if self.platform.is_windows() { self.zip() } else { self.tar() }
    }

    fn tar(&self) -> Result<Vec<u8>> {
        let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::best()));
        for file in &self.files {
            let mut header = tar::Header::new_gnu();
            header.set_size(file.bytes.len() as u64);
            header.set_mode(file.mode);
            header.set_mtime(MODIFIED);
            header.set_uid(0);
            header.set_gid(0);
            tar.append_data(&mut header, &file.name, &file.bytes[..])?;
        }
        Ok(tar.into_inner()?.finish()?)
    }

    fn zip(&self) -> Result<Vec<u8>> {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        for file in &self.files {
            zip.start_file(&file.name, SimpleFileOptions::default().unix_permissions(file.mode))?;
            zip.write_all(&file.bytes)?;
        }
        Ok(zip.finish()?.into_inner())
    }
}
